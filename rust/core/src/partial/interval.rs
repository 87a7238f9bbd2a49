//! The default interval of a mean height.
//!
//! The height is a share of one class, and has Wilson's limits. The other class leaves it uncertain
//! where along the curve the range lies: every corner is moved to Wilson's limit for its rate, and
//! the mean height is read again. No density is estimated, and a range that lies beyond the last
//! person seen gets the open limit that it should.
//!
//! The two margins are squared and added, as Newcombe (1998) adds those of two shares. That has
//! both classes at their extremes at once, so it is cut back to what they give when they share the
//! deviate between them, though never to less than either gives alone.

use std::sync::Arc;

use super::course::{Course, Stride};
use super::part::{Part, ROUNDING};
use crate::distributions::lowest_mean;
use crate::estimate::{Confidence, Limits, wilson};

/// Steps closer together than this many standard errors of the rate are kept as one.
const GRAIN: f64 = 1.0 / 16.0;

/// The deviate of one tail over that of two, at the usual confidence.
pub(super) const ONE_SIDED: f64 = 0.84;

/// What one limit is asked for.
#[derive(Clone, Copy)]
pub(super) struct End {
    /// 0 for the low limit, and 1 for the high one.
    pub side: usize,
    pub z: f64,
    /// The share of the deviate that the corners are spared, since the other limit cannot miss.
    pub spared: f64,
    /// How many times as far as its limit each rate and share is moved.
    pub stretch: f64,
}

/// Where the curve falls.
#[derive(Clone)]
pub(super) struct Outline {
    /// The rate at which each step starts and ends, and how far it falls.
    steps: Arc<[[f64; 3]]>,
    /// The numbers of people that the rate, and the height, are as certain as.
    pub people: [f64; 2],
    /// The independent people of the class that makes the height.
    pub size: f64,
    /// The share of each class's weight that may be missing, to judge by the other's weights.
    pub lacking: [f64; 2],
}

impl Outline {
    pub fn new(course: &Course) -> Self {
        let (curve, classes) = (course.curve, course.focus.classes());
        let [per_along, per_up] = classes.map(|class| curve.totals.weights[class].recip());
        let grain = GRAIN / curve.kish_sizes()[classes[0]].sqrt();
        // Up to the rate `reach`, the last step takes in more.
        let (mut steps, mut passed, mut reach) = (Vec::<[f64; 3]>::new(), 0.0, -1.0);
        course.each([0.0, 1.0], |&Stride { weights: [along, up], .. }| {
            let (start, fall) = (passed * per_along, up * per_up);
            let (start, end) = (start.min(1.0), (start + along * per_along).min(1.0));
            passed += along;
            match steps.last_mut() {
                _ if fall == 0.0 => {}
                Some(last) if end <= reach => *last = [last[0], end, last[2] + fall],
                _ => {
                    reach = start + grain * (start * (1.0 - start)).sqrt();
                    steps.push([start, end, fall]);
                }
            }
        });
        Self { steps: steps.into(), people: [f64::NAN; 2], size: f64::NAN, lacking: [0.0; 2] }
    }

    /// How far the mean height moves if each step's ends do, by at most `reach`.
    fn change(&self, part: Part, reach: f64, moved: impl Fn(Limits) -> Limits) -> f64 {
        let credit = |[start, end]: Limits| part.credit(start, end - start);
        let change = |&[start, end, fall]: &[f64; 3]| {
            fall * (credit(moved([start, end])) - credit([start, end]))
        };
        // Only steps that are in the range, or that can be moved into it, change anything.
        let (from, to) = (part.range[0] - reach - ROUNDING, part.range[1] + reach + ROUNDING);
        let steps = &self.steps[self.steps.partition_point(|step| step[1] < from)..];
        steps.iter().take_while(|step| step[0] <= to).map(change).sum::<f64>().abs()
    }

    /// How far the mean height moves with every corner at its limit.
    fn moved(&self, part: Part, End { side, spared, stretch, .. }: End, z: f64) -> f64 {
        let people = self.people[0];
        let reach = stretch * (z / people.sqrt() / 2.0 + people.recip());
        self.change(part, reach, |[start, end]| {
            // The ends of a tie move by whole people, so their limits miss more often as it is.
            let z = z * (1.0 - if end > start { spared / 2.0 } else { spared });
            // An area averages over the dips in the coverage of Wilson's limits. A point cannot.
            let limit = |rate: f64| match (part.is_point(), side) {
                (false, _) => wilson(rate, people, z)[side],
                (true, 0) => lowest_share(rate, people, z),
                (true, _) => 1.0 - lowest_share(1.0 - rate, people, z),
            };
            let to = |rate: f64| (stretch * limit(rate) - (stretch - 1.0) * rate).clamp(0.0, 1.0);
            let from = to(start);
            [from, if end > start { to(end) } else { from }]
        })
    }

    /// The margin for heavy people whom either class may lack, if they all lie on this side.
    fn for_lacking(&self, part: Part, height: f64, End { side, z, .. }: End) -> f64 {
        let [along, up] = self.lacking.map(|share| (share * z / Confidence::USUAL.z).min(1.0));
        let way = |rate: f64| side as f64 - rate;
        let moved = |step: Limits| step.map(|rate| rate + along * way(rate));
        self.change(part, along, moved).hypot(up * way(height))
    }

    /// The margin that each class gives, at a deviate of its own.
    fn margins(&self, part: Part, height: f64, end: End, z: [f64; 2]) -> [f64; 2] {
        let share = [height, 1.0 - height][end.side];
        let up = (share - lowest_share(share, self.people[1], z[1])).abs();
        [self.moved(part, end, z[0]), end.stretch * up]
    }

    fn is_tied_at(&self, rate: f64) -> bool {
        let place = self.steps.partition_point(|step| step[1] <= rate + ROUNDING);
        self.steps.get(place).is_some_and(|step| step[0] < rate - ROUNDING)
    }

    pub fn limit(&self, part: Part, height: f64, end: End) -> f64 {
        let margins = |z: [f64; 2]| self.margins(part, height, end, z);
        // Shares that hold for every confidence keep a wider interval around a narrower one.
        let [along, up] = margins([Confidence::USUAL.z; 2]);
        let (of_up, of_along) = up.atan2(along).sin_cos();
        let together: f64 = margins([of_along * end.z, of_up * end.z]).iter().sum();
        let [along, up] = margins([end.z; 2]);
        let mut margin = together.min(along.hypot(up)).max(along.max(up));
        // A point in a steep tie may be just short of its top. A small part of the deviate takes
        // it there, and leaves most for the height.
        if end.side == 1 && part.is_point() && self.is_tied_at(part.range[0]) {
            margin =
                margin.max(margins([0.5, 0.75f64.sqrt()].map(|share| share * end.z)).iter().sum());
        }
        // A class that is all in one tie shows no variance, but a few of it may lie outside.
        let unseen = (ONE_SIDED * end.z).powi(2);
        let way = (end.side as f64 - height).abs();
        margin = margin.max(end.stretch * way * unseen / (self.size + unseen));
        if self.lacking != [0.0; 2] {
            margin = margin.hypot(end.stretch * self.for_lacking(part, height, end));
        }
        [(height - margin).max(0.0), (height + margin).min(1.0)][end.side]
    }
}

/// Wilson's low limit. For a count of one to three it is too high, and would miss one time in six,
/// so it gives way to the exact one-sided limit (Brown, Cai and DasGupta 2001).
fn lowest_share(share: f64, people: f64, z: f64) -> f64 {
    let count = share * people;
    // Where Byar's approximation fails, at a small deviate, the limit still closes on the share.
    let rare = lowest_mean(count, ONE_SIDED * z).max(count * (1.0 - z));
    wilson(share, people, z)[0].min(rare / (rare + (people - count)))
}
