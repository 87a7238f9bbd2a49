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
use crate::estimate::{Confidence, Limits, Measure, margin_of_difference};
use crate::partial::Part;
use crate::statistic::Statistic;

/// What a margin regains for each unit that the true difference lies from 0.
const REGROWTH: f64 = 1.0 / 3.0;
/// The share of the doubt about their correlation that evened margins need.
const DOUBT: f64 = 0.4;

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
    /// By the longer of the two margins that face each other, or by Wald's. Under a long tail, one
    /// person sets two equal areas as far apart as an open limit allows, so none may be evened.
    Longer,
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
                Self {
                    shared: owed(part),
                    rule: Rule::Longer,
                    // With Wald's margin as a floor, the doubt can fade faster.
                    doubted: (measures[0].support() + measures[1].support()).max(1.0).recip(),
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
            Rule::Longer => {
                // Only the part of the deviate that the two do not share can set them apart.
                // A margin near a bound shrinks faster than its deviate, which is no gain here.
                let apart = (1.0 - correlation.max(0.0)).sqrt();
                let [a, b] = [0, 1].map(|i| {
                    let nearer = margins(measures[i], Confidence { z: apart * confidence.z });
                    [0, 1].map(|end| nearer[end].max(apart * own[i][end]))
                });
                let (longer, whole) =
                    ([a[0].max(b[1]), b[0].max(a[1])], combined(own, correlation));
                [0, 1].map(|end| self.toward(whole[end], longer[end], 1.0).max(wald))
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
    let [along, up] = part.focus.classes().map(|class| curve.kish_sizes()[class]);
    let height = (measure.value() - part.of_height(0.0)) / part.per_height();
    let beyond = along * part.share_beyond();
    // A range with less than one person is read from someone outside it, and needs its open limit.
    ((up * height.min(1.0 - height) + 3.0) / beyond).min(1.0).min(4.0 * beyond * beyond)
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
