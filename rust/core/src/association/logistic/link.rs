//! From log odds to risk.

use crate::machine::elementary::{atanh, exp};

/// The chances of being a control and a case, and minus their logarithms.
#[inline(always)]
pub fn chances_and_losses(log_odds: f64) -> ([f64; 2], [f64; 2]) {
    let odds = exp(-log_odds.abs());
    let shared = 1.0 / ((1.0 + odds) * (2.0 + odds));
    let likelier = (2.0 + odds) * shared;
    let rarer = odds * likelier;
    // ln(1 + x) = 2 atanh(x / (2 + x))
    let least_loss = 2.0 * atanh(odds * (1.0 + odds) * shared);
    let most_loss = least_loss + log_odds.abs();
    let by_class = |likelier, rarer| {
        let is_case = log_odds > 0.0;
        [if is_case { rarer } else { likelier }, if is_case { likelier } else { rarer }]
    };
    (by_class(likelier, rarer), by_class(least_loss, most_loss))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_maths_library_far_into_the_tails() {
        for step in -40_000..=40_000 {
            let log_odds = f64::from(step) * 0.0113;
            let (chances, losses) = chances_and_losses(log_odds);
            for (class, against) in [log_odds.exp(), (-log_odds).exp()].into_iter().enumerate() {
                assert!((chances[class] * (1.0 + against) - 1.0).abs() < 2e-15, "{log_odds}");
                assert!((losses[class] / against.ln_1p() - 1.0).abs() < 2e-15, "{log_odds}");
            }
        }
    }
}
