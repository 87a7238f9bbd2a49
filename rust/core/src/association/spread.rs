//! Sandwich variances, with the allowances that few, unequal or skewed units call for.
//!
//! A unit is a person or a cluster, and its pull is how far it moves the statistic.

use super::sample::{Sample, sum_rows};
use crate::Result;
use crate::count::Cell;
use crate::estimate::{Confidence, Limits, NO_LIMITS, joint_margin};
use crate::input::{CASE, CONTROL};

#[derive(Debug, Clone, Copy)]
pub struct Spread {
    /// The sum of squared pulls.
    pub plain_variance: f64,
    /// The same, once each pull is made up for the unit's own hold on the estimate.
    pub variance: f64,
    pub df: f64,
    /// Kish's number of units among the controls and among the cases.
    pub sizes: [f64; 2],
    pub skew: f64,
}

/// Sums over units: of the squared pull, of that pull made up to the powers 2, 3 and 4, and of
/// the squared leverage and shares of each class.
pub(super) type Moments = [f64; 7];

impl Spread {
    pub(super) fn new(classes: &[usize], moments: Moments) -> Self {
        let [plain, second, third, fourth, leverages, concentration @ ..] = moments;
        let sizes = concentration.map(|squares| 1.0 / squares);
        let fewest = classes.iter().map(|&class| sizes[class]).fold(1.0 / leverages, f64::min);
        // Satterthwaite's rule. For n normal pulls it gives n, and for heavy tails less.
        let by_tails = 3.0 * second * (second / fourth);
        let skew = third / second / second.sqrt();
        Self {
            plain_variance: plain,
            variance: if fewest > 1.0 + 1e-8 { second } else { f64::NAN },
            df: (fewest - 1.0).min(by_tails).max(1.0),
            sizes,
            skew: if skew.is_finite() { skew } else { 0.0 },
        }
    }

    pub fn se(&self) -> f64 {
        self.variance.sqrt()
    }

    /// Student's interval, stretched on the side to which the pulls are skewed by the first term
    /// of the Edgeworth series of a studentized mean.
    pub fn limits(&self, value: f64, se: f64, confidence: Confidence) -> Limits {
        if self.variance.is_nan() {
            return NO_LIMITS;
        }
        let t = confidence.with_df(self.df).z;
        let square = confidence.z * confidence.z;
        let stretch = self.skew * (2.0 * square + square.min(1.0)) / 6.0;
        [value - (t - stretch.min(0.0)) * se, value + (t + stretch.max(0.0)) * se]
    }

    pub fn note(&self) -> Option<String> {
        self.variance.is_nan().then(|| {
            "There is no interval: one person or cluster holds all the cases, all the controls or all that is known of this.".into()
        })
    }
}

impl Sample<'_> {
    /// For a statistic made of means within these classes. `slope` is its derivative by a cell's
    /// weight. With equal weights each class's part gets the usual n / (n - 1).
    pub(super) fn spread(
        &self,
        classes: &[usize],
        slope: impl Fn(Cell) -> f64 + Sync,
    ) -> Result<Spread> {
        Ok(Spread::new(classes, self.moments(slope)?))
    }

    pub(super) fn moments(&self, slope: impl Fn(Cell) -> f64 + Sync) -> Result<Moments> {
        let parts = |cell| of_class(cell, slope(cell));
        self.summarise(parts, |pulls, shares| {
            let made_up = |class: usize| pulls[class] / (1.0 - shares[class]).max(1e-9).sqrt();
            [pulls[CONTROL] + pulls[CASE], made_up(CONTROL) + made_up(CASE), 0.0]
        })
    }

    /// For a regression coefficient. `of_cell` gives the slope, and the leverage: a cell's share
    /// of the information, for each unit of weight. Dividing by what is left mimics the jackknife.
    pub(super) fn spread_with_leverage(
        &self,
        of_cell: impl Fn(Cell) -> [f64; 2] + Sync,
    ) -> Result<Spread> {
        let moments = self.summarise(of_cell, |[pull, leverage], _| {
            [pull, pull / (1.0 - leverage).max(1e-9), leverage]
        })?;
        Ok(Spread::new(&[CONTROL, CASE], moments))
    }

    /// `judge` gets a unit's sums of `of_cell` and its share of each class. It gives the unit's
    /// pull, that pull made up, and its leverage.
    fn summarise(
        &self,
        of_cell: impl Fn(Cell) -> [f64; 2] + Sync,
        judge: impl Fn([f64; 2], [f64; 2]) -> [f64; 3] + Sync,
    ) -> Result<Moments> {
        let per_weight = self.totals.map(|total| 1.0 / total);
        let with_shares = |cell: Cell| {
            let ([a, b], [controls, cases]) =
                (of_cell(cell), of_class(cell, per_weight[cell as usize % 2]));
            [a, b, controls, cases]
        };
        self.sum_units(with_shares, |[a, b, controls, cases]| {
            let [pull, made_up, leverage] = judge([a, b], [controls, cases]);
            let square = made_up * made_up;
            [
                pull * pull,
                square,
                square * made_up,
                square * square,
                leverage * leverage,
                controls * controls,
                cases * cases,
            ]
        })
    }

    /// Adds up `of_unit`, which gets each unit's weighted sums of `of_cell`.
    fn sum_units<const N: usize>(
        &self,
        of_cell: impl Fn(Cell) -> [f64; 4] + Sync,
        of_unit: impl Fn([f64; 4]) -> [f64; N] + Sync,
    ) -> Result<[f64; N]> {
        if let Some((units, clusters)) = self.clusters() {
            let sums = units.cluster_sums(clusters, of_cell)?;
            return Ok(sum_rows(sums.len(), |cluster| of_unit(sums[cluster])));
        }
        let of_people = |cell: Cell, (people, weight): (f64, f64)| {
            of_unit(of_cell(cell).map(|part| weight * part)).map(|term| people * term)
        };
        Ok(match &self.units {
            Some(units) => {
                let design = units.people.weights();
                sum_rows(units.cells.len(), |row| of_people(units.cells[row], design.of(row)))
            }
            None => {
                let classes = self.classes();
                sum_rows(2 * self.len(), |cell| match classes[cell % 2][cell / 2] {
                    0.0 => [0.0; N],
                    people => of_people(cell as Cell, (people, 1.0)),
                })
            }
        })
    }
}

/// MOVER's margin of a sum, from its two terms' margins at any confidence.
///
/// If their errors partly cancel and one margin stops at the edge of its range, MOVER's shrinks as
/// the other grows. So they are taken to cancel as far as they do at the usual confidence.
pub(super) fn margin_of_sum(
    margins: impl Fn(Confidence) -> [f64; 2],
    correlation: f64,
    confidence: Confidence,
) -> f64 {
    let [a, b] = margins(confidence);
    if correlation >= 0.0 || a.hypot(b) == 0.0 {
        return joint_margin(a, b, correlation);
    }
    let [c, d] = margins(Confidence::USUAL);
    a.hypot(b) * (joint_margin(c, d, correlation) / c.hypot(d))
}

#[inline(always)]
fn of_class(cell: Cell, value: f64) -> [f64; 2] {
    let case = f64::from(cell % 2);
    [value * (1.0 - case), value * case]
}
