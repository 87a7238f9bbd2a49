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

use super::part::{Part, ROUNDING};
use crate::estimate::{Confidence, Limits, wilson};

/// Steps closer together than this many standard errors of the rate are kept as one.
const GRAIN: f64 = 1.0 / 16.0;

/// Where the curve falls.
pub(super) struct Outline {
    /// The rate at which each step starts and ends, and how far it falls.
    steps: Vec<[f64; 3]>,
    /// The rate up to which the last step takes in more.
    reach: f64,
    grain: f64,
    /// The numbers of people that the rate, and the height, are as certain as.
    pub people: [f64; 2],
}

impl Outline {
    /// For a rate that is a share of so many people.
    pub fn new(people: f64) -> Self {
        Self { steps: vec![], reach: -1.0, grain: GRAIN / people.sqrt(), people: [f64::NAN; 2] }
    }

    #[inline(always)]
    pub fn add(&mut self, start: f64, span: f64, fall: f64) {
        let (start, end) = (start.min(1.0), (start + span).min(1.0));
        match self.steps.last_mut() {
            _ if fall == 0.0 => {}
            Some(last) if end <= self.reach => *last = [last[0], end, last[2] + fall],
            _ => {
                self.reach = start + self.grain * (start * (1.0 - start)).sqrt();
                self.steps.push([start, end, fall]);
            }
        }
    }

    /// How far the mean height falls (side 0) or rises (1) with every corner at its limit.
    fn moved(&self, part: Part, side: usize, z: f64) -> f64 {
        let credit = |[start, end]: Limits| part.credit(start, end - start);
        let change = |&[start, end, fall]: &[f64; 3]| {
            let limit = |rate: f64| wilson(rate, self.people[0], z)[side];
            let from = limit(start);
            let to = if end > start { limit(end) } else { from };
            fall * (credit([from, to]) - credit([start, end]))
        };
        // Only steps that are in the range, or that can be moved into it, change anything.
        let reach = z / self.people[0].sqrt() / 2.0 + ROUNDING;
        let (from, to) = (part.range[0] - reach, part.range[1] + reach);
        let steps = &self.steps[self.steps.partition_point(|step| step[1] < from)..];
        steps.iter().take_while(|step| step[0] <= to).map(change).sum::<f64>().abs()
    }

    /// The margin that each class gives on one side, at a deviate of its own.
    fn margins(&self, part: Part, height: f64, side: usize, z: [f64; 2]) -> [f64; 2] {
        [self.moved(part, side, z[0]), (wilson(height, self.people[1], z[1])[side] - height).abs()]
    }

    pub fn limits(&self, part: Part, height: f64, confidence: Confidence) -> Limits {
        let [below, above] = [0, 1].map(|side| {
            let margins = |z: [f64; 2]| self.margins(part, height, side, z);
            // Shares that hold for every confidence keep a wider interval around a narrower one.
            let [along, up] = margins([Confidence::USUAL.z; 2]);
            let (of_up, of_along) = up.atan2(along).sin_cos();
            let together: f64 =
                margins([of_along * confidence.z, of_up * confidence.z]).iter().sum();
            let [along, up] = margins([confidence.z; 2]);
            together.min(along.hypot(up)).max(along.max(up))
        });
        [(height - below).max(0.0), (height + above).min(1.0)]
    }
}
