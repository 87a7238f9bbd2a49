//! The volume under the ROC surface: the chance that one person from each class come in order.
//!
//! A triple in order but for one tie counts 1/2, and one of three equal scores 1/6, which is
//! what breaking the ties at random would give. A person's placement is the chance of that with
//! the other two drawn at random, and two running sums give all of them.

use super::surface::Triple;
use crate::Result;
use crate::estimate::deviation;
use crate::machine::memory;

pub const BY_LUCK: f64 = 1.0 / 6.0;

/// The volume, and its derivative by the weight of each class at each level.
pub fn with_slopes(weights: &[Triple], totals: Triple) -> Result<(f64, Vec<Triple>)> {
    let mut slopes: Vec<Triple> = memory::zeros(weights.len())?;
    // Downwards: the last class above each level, and the ordered pairs of the upper two.
    let (mut above, mut pairs) = (0.0, 0.0);
    for (slope, &[_, middle, last]) in slopes.iter_mut().zip(weights).rev() {
        (slope[0], slope[1]) = (pairs + middle * (above / 2.0 + last / 6.0), above);
        pairs += middle * (above + last / 2.0);
        above += last;
    }
    let (mut below, mut pairs, mut triples) = (0.0, 0.0, 0.0);
    for (slope, &[first, middle, last]) in slopes.iter_mut().zip(weights) {
        let above = slope[1];
        slope[1] = below * (above + last / 2.0) + first * (above / 2.0 + last / 6.0);
        slope[2] = pairs + middle * (below / 2.0 + first / 6.0);
        triples += middle * slope[1];
        pairs += middle * (below + first / 2.0);
        below += first;
    }
    let all = totals[0] * totals[2] * totals[1];
    let volume = if is_in_order(weights) { 1.0 } else { (triples / all).min(1.0) };
    // With the classes wholly apart or wholly tied every slope is 0, whatever rounding says.
    let varies = f64::from(volume > 0.0 && volume < 1.0 && weights.len() > 1);
    let (scale, centres) = (varies / all, totals.map(|total| varies * volume / total));
    for slope in &mut slopes {
        *slope = [0, 1, 2].map(|class| deviation(scale * slope[class], centres[class]));
    }
    Ok((volume, slopes))
}

fn is_in_order(weights: &[Triple]) -> bool {
    let only_class = |level: &Triple| match level.map(|weight| weight > 0.0) {
        [true, false, false] => Some(0),
        [false, true, false] => Some(1),
        [false, false, true] => Some(2),
        _ => None,
    };
    weights.len() > 1 && weights.iter().map(only_class).is_sorted_by(|a, b| a.is_some() && a <= b)
}
