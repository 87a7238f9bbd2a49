//! The allowance for heavy people whom a weighted sample lacks by chance.
//!
//! If weights are heaviest where the score is wrong, a sample without those few people overstates
//! the AUC and understates its variance at once. Its weights still show the trend.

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

    /// What the variance gains for the low limit, and for the high one.
    pub fn variances(self, chance: f64) -> [f64; 2] {
        let odds = chance / (1.0 - chance);
        [self.0[0] * odds, self.0[1] / odds].map(|gain| REACH * REACH * gain)
    }
}
