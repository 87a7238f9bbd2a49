//! The people whom a sample lacks by chance: where they would be, and what they would change.

use crate::input::{CASE, CONTROL};

/// Where a control and a case who were not seen would be: as likely where the risks say as
/// anywhere at all.
pub struct Whereabouts {
    per_weight: f64,
    per_expected: [f64; 2],
}

impl Whereabouts {
    /// From everyone's weight, and that of the cases whom their risks foretell.
    pub fn new(weight: f64, expected: f64) -> Self {
        let per_expected = [weight - expected, expected]
            .map(|sum| if sum > 1e-9 * weight { 1.0 / sum } else { 0.0 });
        Self { per_weight: 1.0 / weight, per_expected }
    }

    /// The chance that each is among people of this weight and stated risk.
    #[inline(always)]
    pub fn at(&self, weight: f64, risk: f64) -> [f64; 2] {
        let chances = [1.0 - risk, risk];
        [CONTROL, CASE].map(|class| {
            weight * (self.per_weight + chances[class] * self.per_expected[class]) / 2.0
        })
    }
}
