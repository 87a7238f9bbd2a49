//! Profile-likelihood intervals, which keep their level where Wald's are lopsided.

use super::Failure;
use super::fit::{Fit, moved};
use crate::estimate::{Confidence, Limits};

impl Fit<'_> {
    /// The values of a coefficient that a likelihood-ratio test would not reject.
    ///
    /// The fit must have held no term out, and `place` is the intercept only if it is alone.
    pub fn profile_limits(&self, place: usize, confidence: Confidence) -> Result<Limits, Failure> {
        let unit = self.regression.contrast(place)[place];
        Ok([unit * self.limit(place, -confidence.z)?, unit * self.limit(place, confidence.z)?])
    }

    /// The signed root of the deviance when a coefficient is held at `value`: the deviate of the
    /// confidence at which the lower limit is that value.
    pub fn deviate_above(&self, place: usize, value: f64) -> Result<f64, Failure> {
        let ridge = self.ridge(place);
        let shift = value / self.regression.contrast(place)[place] - self.scaled[place];
        let wald = -shift / ridge[place].sqrt();
        if 1e-15 * self.log_likelihood.abs() > 1e-4 * wald * wald {
            return Ok(wald);
        }
        // Far out, the fit is approached in steps. One that stops short understates the deviate.
        let (mut nearest, mut height) = (self.scaled.clone(), self.log_likelihood);
        let (mut reached, mut step) = (0.0, 1.0f64);
        for _ in 0..40 {
            step = step.min(1.0 - reached);
            let start = moved(&nearest, &ridge, step * shift / ridge[place]);
            match self.regression.ascend(start, place..place + 1, 1e-4) {
                Err(Failure::Interrupted) => return Err(Failure::Interrupted),
                Err(_) => step /= 2.0,
                Ok(held) => {
                    (nearest, height) = (held.scaled, held.log_likelihood);
                    (reached, step) = (reached + step, 2.0 * step);
                }
            }
            if reached >= 1.0 {
                break;
            }
        }
        Ok((2.0 * (self.log_likelihood - height)).max(0.0).sqrt().copysign(wald))
    }

    /// The line along which the other coefficients stay at their best, to first order.
    fn ridge(&self, place: usize) -> Vec<f64> {
        let mut axis = vec![0.0; self.scaled.len()];
        axis[place] = 1.0;
        self.solve(&axis)
    }

    /// Where the signed root of the deviance, which is nearly a straight line, reaches `z`.
    fn limit(&self, place: usize, z: f64) -> Result<f64, Failure> {
        let ridge = self.ridge(place);
        let wald = z * ridge[place].sqrt();
        let at = |reach: f64| self.scaled[place] + reach * wald;
        let rounding = 1e-15 * self.log_likelihood.abs();
        if rounding > 1e-4 * z * z {
            return Ok(at(1.0));
        }
        // Reaches are multiples of Wald's margin.
        let (mut reach, mut inside, mut outside) = (1.0, 0.0, f64::INFINITY);
        let mut start = moved(&self.scaled, &ridge, wald / ridge[place]);
        let mut last_inside = self.scaled.clone();
        for tries in 0..100 {
            start[place] = at(reach);
            let mut next = f64::NAN;
            match self.regression.ascend(start, place..place + 1, 1e-4) {
                Err(Failure::Interrupted) => return Err(Failure::Interrupted),
                // So far out that every risk is 0 or 1. Try again from nearer in.
                Err(_) => {
                    next = (inside + reach) / 2.0;
                    start = moved(&last_inside, &ridge, (next - inside) * wald / ridge[place]);
                }
                Ok(held) => {
                    let root = (2.0 * (self.log_likelihood - held.log_likelihood)).max(0.0).sqrt();
                    *(if root < z.abs() { &mut inside } else { &mut outside }) = reach;
                    let newton = reach + (root - z.abs()) * root / (held.slope(place) * wald);
                    // Where Wald's limit is this close the line is so straight that one step will do.
                    let close = if tries == 0 { 2e-3 } else { 1e-5 };
                    // The step is short on the cliff that an outlier makes, too.
                    let is_near = (root - z.abs()).abs() < 0.01 * z.abs();
                    if is_near && (newton - reach).abs() < (close + rounding) * reach {
                        return Ok(at(newton));
                    }
                    // Newton's steps can cycle around a kink, so halving soon takes every other turn.
                    let may_cycle = tries > 5 && tries % 2 == 0;
                    if inside < newton && newton < outside && !may_cycle {
                        next = newton.min(4.0 * reach);
                    }
                    if root < z.abs() {
                        last_inside.clone_from(&held.scaled);
                    }
                    start = held.scaled;
                }
            }
            reach = if next.is_nan() { ((inside + outside) / 2.0).min(2.0 * reach) } else { next };
        }
        // Where no fit can be made near the limit, the nearest value known to lie beyond it.
        Ok(at(outside))
    }

    /// The derivative of the profile log-likelihood by a coefficient that was held.
    fn slope(&self, place: usize) -> f64 {
        let (point, size) = (&self.point, self.scaled.len());
        let last_step = self.solve(&point.gradient).into_iter().enumerate();
        let shift =
            last_step.map(|(i, step)| step * point.information[i.max(place) * size + i.min(place)]);
        point.gradient[place] - shift.sum::<f64>()
    }
}
