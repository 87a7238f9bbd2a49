//! How far noise alone takes the smooth curve from the diagonal, where it goes furthest.

use std::mem::replace;
use std::ops::Mul;

use super::risks::Risks;
use super::smooth::{Fit, Precision};
use crate::bivariate::bivariate_normal_cdf;
use crate::distributions::{normal_cdf, normal_quantile};
use crate::estimate::{Confidence, correlation};
use crate::machine::sum_over_pairs;

impl Fit<'_> {
    /// The distance that the curve of a right risk exceeds, somewhere, one time in twenty.
    pub(super) fn rare_peak(&self, on_grid: &[Precision]) -> f64 {
        let errors = Vec::from_iter(on_grid.iter().map(|point| point.if_right));
        rare_peak(&errors, &self.correlations())
    }

    /// Of the curve's errors at each point of the grid and the next, if the risks are right.
    fn correlations(&self) -> Vec<f64> {
        let (risks, stated) = (&self.risks, self.risks.stated);
        let noise =
            |(level, &risk)| risks.weight(level) * Risks::noise(risk, risks.weighing.typical);
        let spreads = Vec::from_iter(stated.iter().enumerate().map(noise).map(f64::sqrt));
        let mut pulls = self.grid.iter().map(|&point| {
            let (line, mut pulls) = (&self.lines[point], vec![0.0; stated.len()]);
            let within = pulls.iter_mut().zip(stated).zip(&spreads).take(line.levels.end);
            for ((pull, &risk), spread) in within.skip(line.levels.start) {
                *pull = line.say(risk) * spread;
            }
            (sum_over_pairs(&pulls, &pulls, f64::mul), pulls)
        });
        let mut last = pulls.next().unwrap_or_default();
        Vec::from_iter(pulls.map(|own| {
            let shared = sum_over_pairs(&last.1, &own.1, f64::mul);
            correlation(shared, [own.0, replace(&mut last, own).0])
        }))
    }
}

/// For a chain of normal variables with these standard errors, and correlations of neighbours.
fn rare_peak(errors: &[f64], neighbours: &[f64]) -> f64 {
    let largest = errors.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 {
        return 0.0;
    }
    // Hunter's (1976) bound on the probability of such a peak on one side, as a deviate.
    let deviate = |peak: f64| {
        let z = |point: usize| -peak * (largest / errors[point]);
        let each: f64 = (0..errors.len()).map(|point| normal_cdf(z(point))).sum();
        let both = |(point, &rho)| bivariate_normal_cdf(z(point), z(point + 1), rho);
        -normal_quantile(each - neighbours.iter().enumerate().map(both).sum::<f64>())
    };
    // That is nearly straight in the peak, which mostly lies between these two.
    let wanted = Confidence::USUAL.z;
    let [low, high] = [wanted, 2.5];
    let [at_low, at_high] = [low, high].map(deviate);
    largest * (low + (high - low) * (wanted - at_low) / (at_high - at_low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_move_together_are_as_the_noisiest_alone() {
        let peak = rare_peak(&[0.0, 0.1, 0.3, 0.2], &[0.0, 1.0, 1.0]);
        assert!((peak - 0.3 * Confidence::USUAL.z).abs() < 1e-12);
    }

    #[test]
    fn independent_points_share_the_chance() {
        let exact = -normal_quantile((1.0 - 0.95f64.powf(0.25)) / 2.0);
        assert!((rare_peak(&[1.0; 4], &[0.0; 3]) - exact).abs() < 0.01);
    }
}
