//! The allowance for heavy people whom a weighted sample lacks by chance.
//!
//! If weights are heaviest where the score is wrong, a sample without those few people overstates
//! the AUC and understates its variance at once. Its weights still show the trend.

use crate::input::Weights;

/// Found by simulation, with log-normal weights that trend with the score.
const REACH: f64 = 7.0;

/// How hard the weights' trend pulls a chance down, and up.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lean([f64; 2]);

impl Lean {
    /// A class's trend is the sum over its people of their squared weight times the statistic's
    /// derivative by that weight, over the class's weight. Equal weights make it 0.
    pub fn of_classes(trends: &[f64]) -> Self {
        Self([-1.0, 1.0].map(|end| trends.iter().map(|trend| (end * trend).max(0.0).powi(2)).sum()))
    }

    /// From each row's class, and the statistic's derivative by that row's weight.
    pub fn of_rows(
        weights: Weights,
        classes: usize,
        rows: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        if weights.sampling.is_none() {
            return Self::default();
        }
        // For each class, the sums of weights, their squares, and both times the derivative.
        let mut sums = vec![[0.0; 4]; classes];
        for (row, (class, slope)) in rows.enumerate() {
            let (people, weight) = weights.of(row);
            for (sum, term) in sums[class].iter_mut().zip([1.0, weight, slope, weight * slope]) {
                *sum += people * weight * term;
            }
        }
        // Censoring, a model or pooled classes leave derivatives off centre, which is no trend.
        let trend = |[weight, squares, pull, heavy_pull]: [f64; 4]| {
            (heavy_pull - pull * (squares / weight)) / weight
        };
        Self::of_classes(&Vec::from_iter(sums.into_iter().map(trend)))
    }

    /// What the variance gains for the low limit, and for the high one.
    pub fn variances(self, chance: f64) -> [f64; 2] {
        let odds = chance / (1.0 - chance);
        [self.0[0] * odds, self.0[1] / odds].map(|gain| REACH * REACH * gain)
    }
}
