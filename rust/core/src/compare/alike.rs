//! The margins of a difference between two measures whose own intervals are very lopsided.
//!
//! A part of the curve, or an average over cut-offs, rests on the few people at one end. Its long
//! margin is for a sample that lacks them. Two curves that are truly alike share that skew, and
//! it cancels in their difference. The more they differ, the less of it does. So a difference of 0
//! is judged by narrower margins, and one further out by margins that grow back to MOVER's.
//!
//! The shares below were set by simulation, with curves of one shape and of two.

use std::f64::consts::SQRT_2;

use crate::Curve;
use crate::estimate::{Confidence, Limits, Measure, is_below, margin_of_difference};
use crate::partial::Part;
use crate::statistic::Statistic;

/// What a margin regains for each unit that the true difference lies from 0.
const REGROWTH: f64 = 1.0 / 3.0;
/// The share of the doubt about their correlation that evened margins need.
const DOUBT: f64 = 0.4;
/// The share of the deviate that a prediction needs, since the margins beside it stop some misses.
const PREDICTING: f64 = 0.875;
/// The share of an outward margin that is kept for a tail which only one of the curves has.
const KEPT: f64 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct Alike {
    /// From 1 if both measures have the skew in full, down to 0 if either has none to cancel.
    shared: f64,
    rule: Rule,
    /// The share of the doubt about their correlation that is left.
    pub doubted: f64,
    /// For Wald's margin.
    pub df: f64,
}

/// How a difference of 0 is judged.
#[derive(Clone, Copy)]
enum Rule {
    /// By MOVER, once each measure's two margins have moved this far to their mean.
    Evened(f64),
    /// By how far a second sample of one curve could lie on the `inward` side, where people were
    /// seen. The other side's limit may be open, and each measure has only this share `kept`.
    /// `ratios` has each curve's size over the other's, in the class where that is largest.
    /// Evening the two would fail under a long tail, where one person sets equal areas far apart.
    Predicted { inward: usize, kept: [f64; 2], ratios: [f64; 2] },
}

impl Alike {
    /// None for the statistics that have no such skew.
    pub fn new(
        measures: [&dyn Measure; 2],
        statistic: Statistic,
        curves: [&Curve; 2],
    ) -> Option<Self> {
        let evened = |shared: f64, evening: f64| Self {
            shared,
            rule: Rule::Evened(evening),
            doubted: DOUBT,
            df: f64::INFINITY,
        };
        let owed = |part: Part| {
            let [a, b] = [0, 1].map(|i| owed_to_range(part, measures[i], curves[i]));
            (a + b) / 2.0
        };
        let mut new = match statistic {
            Statistic::Partial(part) if part.is_point() => evened(owed(part), 0.4),
            Statistic::Partial(part) if !part.is_whole() => {
                let [m, n] = curves.map(|curve| curve.people[part.focus.classes()[1]]);
                let kept = curves.map(|curve| {
                    let chance_of_nobody = libm::exp(-2.0 * people_beyond(part, curve));
                    KEPT + (1.0 - KEPT) * chance_of_nobody
                });
                let [a, b] = curves.map(Curve::kish_sizes);
                let ratios = [[a, b], [b, a]].map(|[a, b]| (a[0] / b[0]).max(a[1] / b[1]));
                Self {
                    shared: owed(part),
                    rule: Rule::Predicted {
                        inward: usize::from(!is_below(0.5, part.chance())),
                        kept,
                        ratios,
                    },
                    // With Wald's margin as a floor, the doubt can fade faster.
                    doubted: (1.0 + measures[0].support() + measures[1].support()).recip(),
                    // Their variance rests on the people who make the heights.
                    df: 2.0 * (m.min(n) - 1.0).max(1.0),
                }
            }
            Statistic::Average { .. } => evened(1.0, 0.25),
            _ => return None,
        };
        // Beside a measure that is all but known, the other needs its own interval.
        let [a, b] =
            measures.map(|measure| margins(measure, Confidence::USUAL).iter().sum::<f64>());
        new.shared *= 2.0 / (a / b + b / a);
        (new.shared > 0.0).then_some(new)
    }

    /// How far the difference can fall and rise if it is 0, from the measures' `own` margins.
    pub fn at_zero(
        self,
        measures: [&dyn Measure; 2],
        own: [Limits; 2],
        (correlation, wald): (f64, f64),
        confidence: Confidence,
    ) -> Limits {
        match self.rule {
            Rule::Evened(evening) => {
                let evened = [0, 1].map(|i| self.evened(measures[i], own[i], evening, confidence));
                combined(evened, correlation)
            }
            Rule::Predicted { inward, kept, ratios } => {
                // Only the part of the deviate that the two do not share can set them apart.
                let together = correlation.max(0.0);
                let apart = (1.0 - together).sqrt();
                let nearer = Confidence { z: PREDICTING * apart * confidence.z };
                let margin = |i: usize, side: usize| match side == inward {
                    true => measures[i].margin_to_another(side, ratios[i], nearer),
                    false => kept[i] * apart * own[i][side],
                };
                let whole = combined(own, correlation);
                [[0, 1], [1, 0]].map(|[falling, rising]| {
                    let facing = margin(falling, 0).max(margin(rising, 1));
                    // What they do share still parts them, if it moves one further than the other.
                    let [a, b] = [own[falling], own[rising]];
                    let unlike = together * together * (a[0] - b[0]).max(b[1] - a[1]).max(0.0);
                    self.toward(whole[falling], facing.hypot(unlike), 1.0).max(wald)
                })
            }
        }
    }

    fn evened(
        self,
        measure: &dyn Measure,
        own: Limits,
        evening: f64,
        confidence: Confidence,
    ) -> Limits {
        if !(own[0] + own[1]).is_finite() {
            return own;
        }
        // Each of two equal measures strays by only this part of the deviate, where skew is less.
        let nearer = margins(measure, Confidence { z: confidence.z / SQRT_2 });
        let [down, up] =
            [0, 1].map(|end| self.toward(own[end], own[end].min(SQRT_2 * nearer[end]), 1.0));
        [down, up].map(|margin| self.toward(margin, (down + up) / 2.0, evening))
    }

    fn toward(self, from: f64, to: f64, share: f64) -> f64 {
        from + share * self.shared * (to - from)
    }
}

/// How much of a part's skew comes from having few people in its range. That of few hits or few
/// misses is a plain share's, for which MOVER is right as it stands.
fn owed_to_range(part: Part, measure: &dyn Measure, curve: &Curve) -> f64 {
    let (up, beyond) = (curve.kish_sizes()[part.focus.classes()[1]], people_beyond(part, curve));
    let height = (measure.value() - part.of_height(0.0)) / part.per_height();
    // A range with less than one person is read from someone outside it, and needs its open limit.
    ((up * height.min(1.0 - height) + 3.0) / beyond).min(1.0).min(4.0 * beyond * beyond)
}

/// Between the middle of the range and the nearer end of the curve.
fn people_beyond(part: Part, curve: &Curve) -> f64 {
    curve.kish_sizes()[part.focus.classes()[0]] * part.share_beyond()
}

/// How far a measure can fall, and rise.
pub(super) fn margins(measure: &dyn Measure, confidence: Confidence) -> Limits {
    let value = measure.value();
    measure.limits_in_difference(confidence).map(|limit| (limit - value).abs())
}

/// How far the difference can fall and rise, given how far each measure can.
pub(super) fn combined([a, b]: [Limits; 2], correlation: f64) -> Limits {
    [margin_of_difference(a, b, correlation), margin_of_difference(b, a, correlation)]
}

/// How far below `value` a true difference can lie, given the margin that holds if that is 0.
pub(super) fn regrown(value: f64, at_zero: f64) -> f64 {
    let short = value - at_zero;
    value - short / (1.0 + REGROWTH.copysign(short))
}
