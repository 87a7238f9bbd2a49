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

/// A risk past each end of a sample's, where a few people of any population may lie.
#[derive(Debug, Clone, Copy)]
pub struct Beyond([f64; 2]);

impl Beyond {
    /// As far past each end in log odds as that end is from the next risk. A sample that holds a
    /// single risk says nothing of the others, which may be anything.
    pub fn new(levels: usize, risk: impl Fn(usize) -> f64) -> Self {
        if levels < 2 {
            return Self([0.0, 1.0]);
        }
        Self([[0, 1], [levels - 1, levels - 2]].map(|levels| {
            let [end, next] = levels.map(&risk);
            let [odds_for, against] = [end * end * (1.0 - next), (1.0 - end).powi(2) * next];
            if odds_for + against > 0.0 { odds_for / (odds_for + against) } else { end }
        }))
    }

    /// The most that one such person would raise a mean by, if their risk is right. `departure` is
    /// a control's and a case's term less the mean, and `shares` is what each weighs in it.
    pub fn leap(self, shares: [f64; 2], departure: impl Fn(f64) -> [f64; 2]) -> f64 {
        let rise = |risk: f64| {
            let (chances, departure) = ([1.0 - risk, risk], departure(risk));
            let possible = || [CONTROL, CASE].into_iter().filter(|&class| chances[class] > 0.0);
            let expected: f64 = possible().map(|class| chances[class] * departure[class]).sum();
            let sampled: f64 = possible().map(|class| chances[class] / shares[class]).sum();
            expected / sampled
        };
        self.0.map(rise).into_iter().fold(0.0, f64::max)
    }
}
