//! The binormal curve as pROC smooths it: a least-squares line through the operating points, with
//! the deviate of the specificity regressed on that of the sensitivity.

use super::influence::Influence;
use super::models::{Theta, binormal_theta};
use crate::Curve;
use crate::bivariate::normal_density;
use crate::distributions::normal_quantile;
use crate::input::{CASE, CONTROL};

pub struct Line {
    /// The highest negative level of each point inside the unit square, and its two deviates.
    points: Vec<(usize, [f64; 2])>,
    means: [f64; 2],
    /// The sum of squares of the sensitivity's deviates.
    spread: f64,
    slope: f64,
}

impl Line {
    /// None unless the points inside the unit square differ in both rates.
    pub fn new(curve: &Curve) -> Option<Self> {
        let ([controls, cases], totals) = (&curve.levels.weights, curve.totals.weights);
        let first = |weights: &[f64]| weights.iter().position(|&weight| weight > 0.0);
        let last = |weights: &[f64]| weights.iter().rposition(|&weight| weight > 0.0);
        let inside = first(controls)?.max(first(cases)?)..last(controls)?.min(last(cases)?);
        let (mut below, mut points) = ([0.0; 2], vec![]);
        for level in 0..inside.end {
            below = [below[CONTROL] + controls[level], below[CASE] + cases[level]];
            if inside.contains(&level) {
                let [a, b] =
                    [CONTROL, CASE].map(|i| normal_quantile((below[i] / totals[i]).min(1.0)));
                points.push((level, [a, -b]));
            }
        }
        let (lowest, highest) = (points.first()?.1, points.last()?.1);
        let sum = |term: &dyn Fn([f64; 2]) -> f64| points.iter().map(|p| term(p.1)).sum::<f64>();
        let means = [CONTROL, CASE].map(|class| sum(&|z| z[class]) / points.len() as f64);
        let spread = sum(&|z| (z[CASE] - means[CASE]).powi(2));
        let slope = sum(&|z| (z[CASE] - means[CASE]) * (z[CONTROL] - means[CONTROL])) / spread;
        let varies = lowest[CONTROL] != highest[CONTROL] && lowest[CASE] != highest[CASE];
        (varies && slope < 0.0).then_some(Self { points, means, spread, slope })
    }

    pub fn theta(&self) -> Theta {
        self.theta_after([0.0; 2])
    }

    /// With these changes in the intercept and the slope.
    fn theta_after(&self, [intercept, slope]: [f64; 2]) -> Theta {
        let intercept = intercept + self.means[CONTROL] - self.slope * self.means[CASE];
        binormal_theta([intercept, 1.0].map(|term| -term / (self.slope + slope)))
    }

    pub fn influence(&self, curve: &Curve) -> [Influence; 2] {
        const STEP: f64 = 1e-6;
        [0, 1].map(|axis| {
            let [by_intercept, by_slope] = [[STEP, 0.0], [0.0, STEP]].map(|step| {
                (self.theta_after(step)[axis] - self.theta_after(step.map(|x| -x))[axis])
                    / (2.0 * STEP)
            });
            let by_slope = (by_slope - by_intercept * self.means[CASE]) / self.spread;
            let by_mean = by_intercept / self.points.len() as f64;
            let mut slopes = vec![[0.0; 2]; curve.levels.len()];
            for &(level, z) in &self.points {
                let [y, x] = [CONTROL, CASE].map(|class| z[class] - self.means[class]);
                let by_deviate = [
                    by_mean + by_slope * x,
                    self.slope * by_mean - by_slope * (y - 2.0 * self.slope * x),
                ];
                slopes[level] = [CONTROL, CASE]
                    .map(|i| by_deviate[i] / (normal_density(z[i]) * curve.totals.weights[i]));
            }
            // A person counts towards every point at or above their level.
            for level in (1..slopes.len()).rev() {
                slopes[level - 1] = super::categories::plus(slopes[level - 1], slopes[level]);
            }
            Influence::centred(curve, slopes.into_flattened())
        })
    }
}
