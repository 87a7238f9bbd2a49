//! The default interval of a mean height.
//!
//! The height is a share of one class, and has Wilson's limits. The other class leaves it uncertain
//! where along the curve the range lies: every corner is moved to Wilson's limit for its rate, and
//! the mean height is read again. The two margins are squared and added, as Newcombe (1998) adds
//! those of two shares. No density is estimated, and a range that lies beyond the last person seen
//! gets the open limit that it should.

use super::Part;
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

    pub fn limits(&self, part: Part, height: f64, confidence: Confidence) -> Limits {
        let (z, mut heights) = (confidence.z, [0.0; 3]);
        for &[start, end, fall] in &self.steps {
            let starts = wilson(start, self.people[0], z);
            let ends = if end > start { wilson(end, self.people[0], z) } else { starts };
            let moved = [[starts[0], ends[0]], [starts[1], ends[1]], [start, end]];
            for (height, [start, end]) in heights.iter_mut().zip(moved) {
                *height += fall * part.credit(start, end - start);
            }
        }
        let by_height = wilson(height, self.people[1], z);
        let margin = |side: usize| (heights[side] - heights[2]).hypot(by_height[side] - height);
        [(height - margin(0)).max(0.0), (height + margin(1)).min(1.0)]
    }
}
