//! A curve's levels in the order of one rate, laid out once for any number of parts.
//!
//! Everyone before a part's window counts for the same, and so does everyone after it. So there a
//! stretch of levels is taken in one stride, and a point costs about the root of their number.

use std::ops::Range;

use super::Focus;
use super::part::ROUNDING;
use crate::Curve;
use crate::estimate::Limits;
use crate::machine::threads;

/// Pairs are the class that runs along the range, then the one that makes the height.
pub(super) struct Stride {
    pub levels: Range<usize>,
    pub weights: [f64; 2],
    pub squares: [f64; 2],
}

pub(super) struct Course<'a> {
    pub curve: &'a Curve,
    pub focus: Focus,
    strides: Vec<Stride>,
}

impl<'a> Course<'a> {
    pub fn new(curve: &'a Curve, focus: Focus) -> Self {
        let (levels, classes) = (&curve.levels, focus.classes());
        let stride = |own: Range<usize>| {
            let sums =
                |of: &[Vec<f64>; 2]| classes.map(|class| of[class][own.clone()].iter().sum());
            let weights = sums(&levels.weights);
            Stride { weights, squares: levels.squares.as_ref().map_or(weights, sums), levels: own }
        };
        let length = levels.len().isqrt().max(1);
        let mut strides = Vec::from_iter(threads::ranges(levels.len(), length).map(stride));
        if focus == Focus::Sensitivity {
            strides.reverse();
        }
        Self { curve, focus, strides }
    }

    /// Visits the levels one by one within this window of the rate, and in strides outside it.
    #[inline(always)]
    pub fn each(&self, [low, high]: Limits, mut visit: impl FnMut(&Stride)) {
        let (levels, classes) = (&self.curve.levels, self.focus.classes());
        let [weights, squares] =
            [&levels.weights, levels.squares()].map(|of| classes.map(|class| &of[class][..]));
        let at = |[along, up]: [&[f64]; 2], level: usize| [along[level], up[level]];
        let (per_total, mut passed) = (self.curve.totals.weights[classes[0]].recip(), 0.0);
        for stride in &self.strides {
            let start = passed * per_total;
            passed += stride.weights[0];
            if passed * per_total < low - 2.0 * ROUNDING || start > high + 2.0 * ROUNDING {
                visit(stride);
                continue;
            }
            for step in 0..stride.levels.len() {
                let level = stride.levels.start + self.focus.level(step, stride.levels.len());
                let (weights, squares) = (at(weights, level), at(squares, level));
                visit(&Stride { levels: level..level + 1, weights, squares });
            }
        }
    }
}
