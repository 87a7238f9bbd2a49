//! How new risks move people beside old ones: the NRI, the IDI and the table of categories.

mod idi;
mod nri;

use super::sample::{Sample, sum_rows};
use super::spread::Spread;
use crate::Result;
use crate::compare::revision::{ROUNDING, Revision};
use crate::compare::{Alternative, Hypothesis, Test};
use crate::count::Cell;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, deviation};
use crate::input::{CASE, CONTROL};

/// Up is better for a case, and down for a control.
const BETTER: [f64; 2] = [-1.0, 1.0];

/// Each row's risk, and the lowest risk of each category but the first.
#[derive(Clone, Copy)]
pub struct Risks<'a> {
    pub values: &'a [f64],
    pub cuts: &'a [f64],
}

impl Risks<'_> {
    #[inline(always)]
    fn category(&self, row: usize) -> usize {
        self.cuts.partition_point(|&cut| cut <= self.values[row])
    }
}

pub struct Improvement {
    /// For the controls, for the cases, and the sum of the two.
    pub parts: [Estimate; 3],
    /// Of the sum against a margin, if there is one.
    pub test: Option<Test>,
}

pub struct Moves {
    pub nri: Improvement,
    /// For each class, the shares that moved up and down.
    pub shares: [[f64; 2]; 2],
}

pub struct Reclassification {
    pub idi: Improvement,
    pub continuous: Moves,
    /// With each class's people by old and then new category.
    pub categorical: Option<(Moves, [Vec<f64>; 2])>,
}

pub fn reclassify(
    sample: &Sample,
    [old, new]: [Risks; 2],
    (method, hypothesis, confidence): (&str, Hypothesis, Confidence),
) -> Result<Reclassification> {
    let is_wald =
        choose("a method for reclassification", method, &[("auto", false), ("wald", true)])?;
    require!(
        hypothesis.has_margin() || hypothesis.alternative == Alternative::TwoSided,
        "Reclassification is tested only against a margin, so the alternative has no use. Give a margin, or leave the alternative out."
    );
    sample.require_both_classes()?;
    let change = |row: usize| new.values[row] - old.values[row];
    let sign = |change: f64| f64::from(change > 0.0) - f64::from(change < 0.0);
    let risks = |row: usize| [old.values[row], new.values[row]];
    let (revision, unseen) = match is_wald {
        true => Default::default(),
        false => (
            Revision::new(&sample.rows()?.people, sample.len(), risks)?,
            unseen_shares(sample, |row| old.values[row] + new.values[row])?,
        ),
    };
    let judge = Judge { sample, unseen, is_wald, hypothesis, confidence };
    let mut categorical = None;
    if !old.cuts.is_empty() {
        let (steps, tables) = nri::cross(sample, old, new)?;
        categorical = Some((judge.moves(|row| f64::from(steps[row]))?, tables));
    }
    Ok(Reclassification {
        idi: judge.idi(change, revision)?,
        continuous: judge.moves(|row| sign(change(row)))?,
        categorical,
    })
}

/// The share of each class's weight that one person whom it lacks may hold. Risks move furthest at
/// their ends, so that person is as heavy as those there, if they are heavier than is typical.
fn unseen_shares(sample: &Sample, risk: impl Fn(usize) -> f64 + Sync) -> Result<[f64; 2]> {
    let typical = sample.kish_sizes().map(|size| 1.0 / size);
    let Some(weights) = &sample.rows()?.people.sampling else { return Ok(typical) };
    Ok([CONTROL, CASE].map(|class| {
        let (own, total) = (sample.classes()[class], sample.totals[class]);
        let mean = sum_rows(sample.len(), |row| [own[row] * risk(row)])[0] / total;
        let [heavy, squares] = sum_rows(sample.len(), |row| {
            let square = own[row] * deviation(risk(row), mean).powi(2);
            [weights[row] * square, square]
        });
        typical[class].max(heavy / squares / total)
    }))
}

/// A mean improvement.
#[derive(Clone, Copy)]
struct Gain {
    value: f64,
    spread: Spread,
    /// See [`Sample::lacking`].
    lacking: Limits,
}

struct Judge<'a> {
    sample: &'a Sample<'a>,
    /// From [`unseen_shares`].
    unseen: [f64; 2],
    is_wald: bool,
    hypothesis: Hypothesis,
    confidence: Confidence,
}

impl Judge<'_> {
    /// From the estimate of each part at any confidence.
    fn improvement(&self, of: impl Fn(usize, Confidence) -> Estimate) -> Result<Improvement> {
        let parts = [0, 1, 2].map(|part| of(part, self.confidence));
        let test = self.hypothesis.has_margin().then(|| {
            let untested = Test::new("", f64::NAN, f64::NAN, None, parts[2].clone());
            self.hypothesis.by_interval(untested, [-2.0, 2.0], |at| of(2, at).limits)
        });
        Ok(Improvement { parts, test: test.transpose()? })
    }

    /// The mean improvement among the controls, among the cases, and their sum.
    fn gains(&self, change: &(impl Fn(usize) -> f64 + Sync)) -> Result<[Gain; 3]> {
        let (sample, classes) = (self.sample, self.sample.classes());
        let sums = sum_rows(sample.len(), |row| classes.map(|class| class[row] * change(row)));
        let means = [CONTROL, CASE].map(|class| sums[class] / sample.totals[class]);
        let gain = |among: &[usize]| {
            let factors = [CONTROL, CASE].map(|class| {
                f64::from(among.contains(&class)) * BETTER[class] / sample.totals[class]
            });
            let slope = |cell: Cell| {
                let gap = change(cell as usize / 2) - means[cell as usize % 2];
                // A class that moves alike has no skew, whatever the rounding of its mean.
                if gap * gap > ROUNDING { factors[cell as usize % 2] * gap } else { 0.0 }
            };
            let value = among.iter().fold(0.0, |sum, &class| sum + BETTER[class] * means[class]);
            let lacking = sample.lacking(slope);
            sample.spread(among, slope).map(|spread| Gain { value, spread, lacking })
        };
        Ok([gain(&[CONTROL])?, gain(&[CASE])?, gain(&[CONTROL, CASE])?])
    }
}

fn by_wald(value: f64, spread: Spread, se: f64, part: usize, confidence: Confidence) -> Estimate {
    let margin = confidence.z * se;
    estimate(value, spread, se, within_range([value - margin, value + margin], part), "Wald")
}

/// Each class's part lies within ±1.
fn within_range(limits: Limits, part: usize) -> Limits {
    let most = [1.0, 1.0, 2.0][part];
    limits.map(|limit| limit.clamp(-most, most))
}

fn estimate(value: f64, spread: Spread, se: f64, limits: Limits, method: &str) -> Estimate {
    let (se, limits) = if spread.variance.is_nan() { (f64::NAN, NO_LIMITS) } else { (se, limits) };
    Estimate { value, se, limits, method: method.into(), notes: Vec::from_iter(spread.note()) }
}
