//! Hanley and McNeil's (1982) variance of the AUC.
//!
//! It rests on two chances: Q1, that two cases both outscore one control, and Q2, that one case
//! outscores two controls.

use crate::error::require;
use crate::input::{CASE, CONTROL};
use crate::machine::threads;
use crate::{Curve, Result};

/// With the Q1 and Q2 that exponential scores of this AUC have.
pub fn exponential_variance(curve: &Curve) -> Result<f64> {
    let (area, rest) = (curve.totals.area, 1.0 - curve.totals.area);
    variance(curve, area * rest * rest / (2.0 - area), area * area * rest / (1.0 + area))
}

/// With Q1 and Q2 from the data, taking tied scores as evenly spread.
pub fn empirical_variance(curve: &Curve) -> Result<f64> {
    let (area, totals) = (curve.totals.area, curve.totals.weights);
    // A placement averages the AUC among cases, and one minus it among controls.
    let means = [1.0 - area, area];
    let parts = threads::map(&curve.totals.blocks, |block| {
        [CONTROL, CASE].map(|class| {
            let (other, mut sum) = (1 - class, 0.0);
            let mut below = block.below[other];
            for level in block.levels.clone() {
                let [own, tied] = [class, other].map(|class| curve.levels.weights[class][level]);
                let deviation = (below + tied / 2.0) / totals[other] - means[class];
                sum += own * (deviation * deviation + (tied / totals[other]).powi(2) / 12.0);
                below += tied;
            }
            sum / totals[class]
        })
    });
    let [q1, q2] = [CONTROL, CASE].map(|class| parts.iter().map(|sums| sums[class]).sum());
    variance(curve, q1, q2)
}

/// From the amounts by which Q1 and Q2 exceed the squared AUC.
fn variance(curve: &Curve, q1: f64, q2: f64) -> Result<f64> {
    require!(
        curve.is_plain(),
        "Hanley and McNeil's variance needs independent rows of equal weight. With clusters or sampling weights, use the default method."
    );
    let (area, [controls, cases]) = (curve.totals.area, curve.people);
    Ok((area * (1.0 - area) + (cases - 1.0) * q1 + (controls - 1.0) * q2) / (cases * controls))
}
