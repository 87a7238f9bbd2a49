//! Observed against expected, among the people at some consecutive levels.

use std::ops::Range;

use super::mean::{Mean, without_interval};
use super::risks::{Risks, Side, clustered_units, sums};
use crate::Result;
use crate::count::Levels;
use crate::estimate::{Estimate, union};
use crate::input::{CASE, CONTROL};
use crate::table::{PPV, Proportion, ProportionMethod, Table};

/// A level with more than this share of the people can sway a side's ratio by changing sides.
const SWAYING: f64 = 0.06;

#[derive(Debug, Clone)]
pub struct Observed {
    /// The number of people, or the sum of their sampling weights, as are the next two.
    pub people: f64,
    pub cases: f64,
    pub expected: f64,
    pub rate: Estimate,
    /// Observed over expected.
    pub ratio: Estimate,
}

impl Risks<'_> {
    /// The weight of these levels, of their cases, and of the cases that their risks foretell.
    pub(super) fn tally(&self, levels: Range<usize>) -> [f64; 3] {
        sums(levels, |level| {
            [self.weight(level), self.at(level)[CASE], self.weight(level) * self.stated[level]]
        })
    }

    pub fn mean_risk(&self) -> Result<Estimate> {
        self.mean_of([0.0, 1.0], |level| [self.stated[level]; 2])
    }

    /// The base rate that parts the sides is itself an estimate, and the ratio's interval allows
    /// for that. Where a well-filled level may truly lie on the other side, it holds both ratios.
    pub fn side(&self, side: Side) -> Result<Observed> {
        let (split, all) = (self.levels(Side::High).start, self.stated.len());
        let mut observed = self.observed(self.levels(side))?;
        let Estimate { value, limits, .. } = &mut observed.ratio;
        if side == Side::Both || limits[0].is_nan() {
            return Ok(observed);
        }
        let [low, high] =
            self.share(0..all)?.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let part = |split: usize| if side == Side::Low { 0..split } else { split..all };
        let mut is_swayed = false;
        for (level, other) in [(split.wrapping_sub(1), split.wrapping_sub(1)), (split, split + 1)] {
            if level < all
                && self.weight(level) > SWAYING * self.total()
                && (low..=high).contains(&self.stated[level])
            {
                *limits = union(*limits, self.observed(part(other))?.ratio.limits);
                is_swayed = true;
            }
        }
        if !is_swayed && *value > 0.0 {
            let [at_low, at_high] = [low, high].map(|rate| {
                let [_, cases, expected] =
                    self.tally(part(self.stated.partition_point(|&risk| risk < rate)));
                cases / expected
            });
            let stretch = self.stretch(part(split), (at_high - at_low) / (high - low))?;
            let stretched = limits.map(|limit| *value * (limit / *value).powf(stretch));
            // No more cases than people.
            *limits =
                union(*limits, stretched.map(|it| it.min(observed.people / observed.expected)));
        }
        Ok(observed)
    }

    /// How many times larger the standard error of these levels' ratio is, if the ratio also moves
    /// with the base rate at this slope.
    fn stretch(&self, levels: Range<usize>, slope: f64) -> Result<f64> {
        let [_, cases, expected] = self.tally(levels.clone());
        let variance = |slope: f64| {
            let influence = self.mean(self.levels(Side::Both), |level| {
                let hold = f64::from(levels.contains(&level)) * self.total() / expected;
                [0.0, 1.0].map(|y| hold * (y - cases / expected * self.stated[level]) + slope * y)
            });
            influence.map(|it| it.variance)
        };
        let stretch = (variance(slope)? / variance(0.0)?).sqrt();
        Ok(if stretch.is_finite() { stretch } else { 1.0 })
    }

    pub fn observed(&self, levels: Range<usize>) -> Result<Observed> {
        let [people, cases, expected] = self.tally(levels.clone());
        if levels.is_empty() {
            let nobody = without_interval(f64::NAN, "Nobody has a stated risk in this range.");
            return Ok(Observed { people, cases, expected, rate: nobody.clone(), ratio: nobody });
        }
        let share = self.share(levels.clone())?;
        let limits = share.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let rate = self.estimate(share.value, share.variance.sqrt(), limits, "Agresti-Coull");
        let ratio = match cases / expected {
            ratio if ratio.is_finite() => self.ratio(levels, share, ratio, expected / people)?,
            ratio => {
                without_interval(ratio, "Every stated risk here is 0, so no case is expected.")
            }
        };
        Ok(Observed { people, cases, expected, rate, ratio })
    }

    /// The rate's interval over the mean risk. Where the risks differ they foretell part of the
    /// rate's variation, and the ratio is as precise as a rate among more people.
    fn ratio(
        &self,
        levels: Range<usize>,
        share: Proportion,
        ratio: f64,
        risk: f64,
    ) -> Result<Estimate> {
        let outcomes = self.mean(levels.clone(), |_| [0.0, 1.0])?;
        let residuals =
            self.mean(levels.clone(), |level| [0.0, 1.0].map(|y| y - ratio * self.stated[level]))?;
        let gain = outcomes.cautious_variance() / residuals.cautious_variance();
        let limit = |share: Proportion, end: usize| {
            let sharper =
                Proportion { hits: gain * share.hits, misses: gain * share.misses, ..share };
            sharper.limits(ProportionMethod::BoundedAgrestiCoull, self.confidence)[end] / risk
        };
        let limits = [limit(self.with_fewer_cases(share, levels, &residuals), 0), limit(share, 1)];
        Ok(self.estimate(
            ratio,
            residuals.variance.sqrt() / risk,
            limits,
            "Agresti-Coull, rescaled",
        ))
    }

    /// The share as its lower limit should judge it. Chance cases may be heavy, and
    /// would then excuse themselves by the very variance that they add.
    fn with_fewer_cases(&self, share: Proportion, levels: Range<usize>, mean: &Mean) -> Proportion {
        if self.curve.clusters().is_some() || !self.curve.is_weighted() {
            return share;
        }
        let typical = self.comparable_weights();
        let [heft] = sums(levels, |level| [self.heft(level, typical)]);
        let [controls, cases] = typical.map(|weight| mean.weight * (mean.weight / weight) / heft);
        let (hits, misses) = (cases * share.value, controls * (1.0 - share.value));
        Proportion { hits, misses, tilt: controls / cases, ..share }
    }

    /// The share of cases at these levels: the PPV of a test that is positive just there.
    pub(super) fn share(&self, levels: Range<usize>) -> Result<Proportion> {
        let split = |columns: &[Vec<f64>; 2]| {
            let sum = |part: Range<usize>| sums(part, |i| [columns[CONTROL][i], columns[CASE][i]]);
            let inside = sum(levels.clone());
            // Counts subtract exactly, which saves a pass over every level for each bin.
            if !self.curve.is_weighted() {
                let all = self.curve.totals.weights;
                return [CONTROL, CASE]
                    .map(|class| vec![all[class] - inside[class], inside[class]]);
            }
            let [below, above] =
                [0..levels.start, levels.end..self.levels(Side::Both).end].map(sum);
            [CONTROL, CASE].map(|class| vec![below[class] + above[class], inside[class]])
        };
        let Levels { weights, squares, .. } = &self.curve.levels;
        let outside_and_inside = self.curve.with_levels(
            Levels {
                keys: vec![0, 1],
                weights: split(weights),
                squares: squares.as_ref().map(split),
            },
            self.curve.people,
            clustered_units(self.curve, |level| u32::from(levels.contains(&level))),
        );
        Ok(Proportion::new(&Table::at(&outside_and_inside, 1)?, PPV))
    }
}
