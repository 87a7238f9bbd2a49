//! A curve, and the risk that is stated for each of its levels.

use std::ops::Range;
use std::str::FromStr;

use super::weighing::Weighing;
use crate::curve::Units;
use crate::error::{choose, require};
use crate::estimate::Confidence;
use crate::input::{CASE, CONTROL, Numbers, Score, Scores};
use crate::machine::{memory, threads};
use crate::{Curve, Error, Result};

/// Levels that one task reads.
pub(super) const TASK: usize = 1 << 15;

/// Rates that differ by less than this share of themselves differ only by the rounding of weights.
pub(super) const TIED: f64 = 1e-12;

/// The lowest risk of the high side: the base rate, however it was rounded.
pub fn boundary(base_rate: f64) -> f64 {
    base_rate * (1.0 - TIED)
}

#[derive(Clone, Copy)]
pub struct Risks<'a> {
    pub(super) curve: &'a Curve,
    /// One for each level. They rise with the levels, except where only bins are asked for.
    pub(super) stated: &'a [f64],
    pub(super) confidence: Confidence,
    pub weighing: Weighing,
}

/// People whose stated risk is below the base rate, at or above it, or either.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Low,
    High,
    Both,
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a side", name, &[("both", Self::Both), ("high", Self::High), ("low", Self::Low)])
    }
}

impl<'a> Risks<'a> {
    pub fn new(curve: &'a Curve, stated: &'a [f64], confidence: Confidence) -> Result<Self> {
        require!(stated.len() == curve.levels.len(), "Each level needs one risk.");
        require!(!curve.people.contains(&0.0), "Calibration needs both cases and controls.");
        Ok(Self::of_any_class(curve, stated, confidence))
    }

    /// What [`Self::new`] made of these same arguments, from the weighing that it found.
    pub fn again(
        curve: &'a Curve,
        stated: &'a [f64],
        confidence: Confidence,
        weighing: Weighing,
    ) -> Self {
        Self { curve, stated, confidence, weighing }
    }

    /// For means over people alone, which need neither class.
    pub(crate) fn of_any_class(
        curve: &'a Curve,
        stated: &'a [f64],
        confidence: Confidence,
    ) -> Self {
        Self::again(curve, stated, confidence, Weighing::by_class(curve)).weighed_by_risk()
    }

    pub fn levels(&self, side: Side) -> Range<usize> {
        let split = || self.stated.partition_point(|&risk| risk < self.boundary());
        match side {
            Side::Low => 0..split(),
            Side::High => split()..self.stated.len(),
            Side::Both => 0..self.stated.len(),
        }
    }

    pub fn base_rate(&self) -> f64 {
        self.curve.totals.weights[CASE] / self.total()
    }

    /// Of two equal classes, rounding must not choose one.
    pub(super) fn has_fewer_cases(&self) -> bool {
        self.base_rate() < 0.5 - TIED
    }

    pub fn boundary(&self) -> f64 {
        boundary(self.base_rate())
    }

    /// From 0 if the classes are as common as each other, towards 1.
    pub(super) fn rarity(&self) -> f64 {
        (1.0 - 2.0 * self.base_rate()).abs()
    }

    pub(super) fn total(&self) -> f64 {
        self.curve.totals.weights.iter().sum()
    }

    pub(super) fn people(&self) -> f64 {
        self.curve.people.iter().sum()
    }

    /// The weight of controls and of cases at a level.
    #[inline(always)]
    pub(super) fn at(&self, level: usize) -> [f64; 2] {
        let [controls, cases] = &self.curve.levels.weights;
        [controls[level], cases[level]]
    }

    #[inline(always)]
    pub(super) fn weight(&self, level: usize) -> f64 {
        self.at(level).iter().sum()
    }

    /// The weight of all levels up to and including each.
    pub(super) fn cumulative(&self) -> Vec<f64> {
        running_sums(self.levels(Side::Both).map(|level| self.weight(level)))
    }

    /// How many people of equal weight weigh so much.
    pub(super) fn heads(&self, weight: f64) -> f64 {
        weight * self.curve.people_per_weight()
    }

    pub(super) fn require_plain(&self, what: &str) -> Result<()> {
        require!(
            self.curve.is_plain(),
            "{what} assumes independent rows of equal weight. Leave the method out to get the robust score test."
        );
        Ok(())
    }

    /// Whether a risk of exactly 0 or 1, at either end of these levels, met the opposite outcome.
    pub(super) fn is_contradicted(&self, levels: Range<usize>) -> bool {
        let rules_out = |level: Option<usize>, risk: f64, class: usize| {
            level.is_some_and(|level| self.stated[level] == risk && self.at(level)[class] > 0.0)
        };
        rules_out(levels.clone().next(), 0.0, CASE) || rules_out(levels.last(), 1.0, CONTROL)
    }
}

/// Adds up several terms over some levels, in an order that no number of threads changes.
pub(super) fn sums<const N: usize>(
    levels: Range<usize>,
    terms: impl Fn(usize) -> [f64; N] + Sync,
) -> [f64; N] {
    let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|i| a[i] + b[i]);
    let parts = threads::map(threads::ranges(levels.len(), TASK), |part| {
        part.map(|offset| terms(levels.start + offset)).fold([0.0; N], add)
    });
    parts.into_iter().fold([0.0; N], add)
}

pub(super) fn running_sums(terms: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sum = 0.0;
    terms
        .map(|term| {
            sum += term;
            sum
        })
        .collect()
}

/// A value for each of so many levels.
pub(super) fn column(len: usize, of_level: impl Fn(usize) -> f64 + Sync) -> Result<Vec<f64>> {
    let mut values = memory::zeros(len)?;
    threads::map(values.chunks_mut(TASK).enumerate(), |(task, values)| {
        values.iter_mut().zip(task * TASK..).for_each(|(value, level)| *value = of_level(level));
    });
    Ok(values)
}

/// The curve's own scores, read as risks.
pub fn of_scores(curve: &Curve) -> Result<Vec<f64>> {
    column(curve.levels.len(), |level| match curve.score(level) {
        Score::Float(score) => score,
        Score::Signed(score) => score as f64,
        Score::Unsigned(score) => score as f64,
    })
}

/// The same people, scored by the risk that is given for each level. Equal risks become one level.
pub fn restated(curve: &Curve, risks: &[f64]) -> Result<Curve> {
    fn pair(columns: &[Vec<f64>; 2]) -> [&[f64]; 2] {
        [&columns[CONTROL], &columns[CASE]]
    }
    let scores = Scores { values: Numbers::F64(risks), lower_is_riskier: false };
    let sampling = curve.levels.squares.as_ref().map(|squares| (pair(squares), curve.headcount()));
    let mut restated = Curve::from_table(&scores, pair(&curve.levels.weights), sampling)?;
    if curve.clusters().is_some() {
        let distinct = of_scores(&restated)?;
        let level = |&risk: &f64| distinct.partition_point(|&other| other < risk) as u32;
        let levels: Vec<u32> = risks.iter().map(level).collect();
        restated.units = clustered_units(curve, |level| levels[level]);
    }
    Ok(restated)
}

/// The rows of a clustered curve, each moved to a new level.
pub(super) fn clustered_units(curve: &Curve, new_level: impl Fn(usize) -> u32) -> Option<Units> {
    let (units, _) = curve.clusters()?;
    let cells = units.cells.iter().map(|&cell| 2 * new_level(cell as usize / 2) + cell % 2);
    Some(Units { cells: cells.collect(), people: units.people.clone() })
}
