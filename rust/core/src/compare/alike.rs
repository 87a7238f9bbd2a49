//! The margins of a difference between two measures whose own intervals are very lopsided.
//!
//! A part of the curve, or an average over cut-offs, rests on the few people at one end. Its long
//! margin is for a sample that lacks them. Two curves that are truly alike share that skew, and
//! it cancels in their difference. The more they differ, the less of it does. So a difference of 0
//! is judged by evened margins, and one further out by margins that grow back to MOVER's.
//!
//! The shares below were set by simulation, with curves of one shape and of two.

use std::f64::consts::SQRT_2;

use crate::Curve;
use crate::estimate::{Confidence, Limits, Measure};
use crate::partial::Part;
use crate::statistic::Statistic;

/// What a margin regains for each unit that the true difference lies from 0.
const REGROWTH: f64 = 1.0 / 3.0;
/// The share of the doubt about their correlation that two curves need if they are alike.
const DOUBT: f64 = 0.4;

#[derive(Clone, Copy)]
pub(super) struct Alike {
    /// From 1 if both measures have the skew in full, down to 0 if either has none to cancel.
    shared: f64,
    /// How far the two margins then move to their mean.
    evening: f64,
    /// The share of the doubt about their correlation that is left.
    pub doubted: f64,
    /// Whether Wald's margin is a floor. Under a long tail, one person can set two partial areas
    /// far apart, which their variance shows and evened margins do not.
    pub is_floored: bool,
}

impl Alike {
    /// None for the statistics that have no such skew.
    pub fn new(
        measures: [&dyn Measure; 2],
        statistic: Statistic,
        curves: [&Curve; 2],
    ) -> Option<Self> {
        let (skewed, evening) = match statistic {
            Statistic::Partial(part) if !part.is_whole() => {
                let [a, b] = [0, 1].map(|i| owed_to_range(part, measures[i], curves[i]));
                ((a + b) / 2.0, 0.4)
            }
            Statistic::Average { .. } => (1.0, 0.25),
            _ => return None,
        };
        // Beside a measure that is all but known, the other needs its own interval.
        let [a, b] =
            measures.map(|measure| margins(measure, Confidence::USUAL).iter().sum::<f64>());
        let shared = skewed * 2.0 / (a / b + b / a);
        let is_floored = matches!(statistic, Statistic::Partial(part) if !part.is_point());
        // With that floor, the doubt can fade faster as the areas rest on more people.
        let support = measures[0].support() + measures[1].support();
        let doubted = if is_floored { DOUBT / support.max(1.0) } else { DOUBT };
        (shared > 0.0).then_some(Self { shared, evening, doubted, is_floored })
    }

    /// From a measure's `own` margins at this confidence.
    pub fn evened(self, measure: &dyn Measure, own: Limits, confidence: Confidence) -> Limits {
        if !(own[0] + own[1]).is_finite() {
            return own;
        }
        // Each of two equal measures strays by only this part of the deviate, where skew is less.
        let nearer = margins(measure, Confidence { z: confidence.z / SQRT_2 });
        let toward = |from: f64, to: f64, share: f64| from + share * self.shared * (to - from);
        let [down, up] =
            [0, 1].map(|end| toward(own[end], own[end].min(SQRT_2 * nearer[end]), 1.0));
        [down, up].map(|margin| toward(margin, (down + up) / 2.0, self.evening))
    }
}

/// How much of a part's skew comes from having few people in its range. That of few hits or few
/// misses is a plain share's, for which MOVER is right as it stands.
fn owed_to_range(part: Part, measure: &dyn Measure, curve: &Curve) -> f64 {
    let [along, up] = part.focus.classes().map(|class| curve.kish_sizes()[class]);
    let height = (measure.value() - part.of_height(0.0)) / part.per_height();
    ((up * height.min(1.0 - height) + 3.0) / (along * part.share_beyond())).min(1.0)
}

/// How far a measure can fall, and rise.
pub(super) fn margins(measure: &dyn Measure, confidence: Confidence) -> Limits {
    let value = measure.value();
    measure.limits_in_difference(confidence).map(|limit| (limit - value).abs())
}

/// How far below `value` a true difference can lie, given the margin that holds if that is 0.
pub(super) fn regrown(value: f64, at_zero: f64) -> f64 {
    let short = value - at_zero;
    value - short / (1.0 + REGROWTH.copysign(short))
}
