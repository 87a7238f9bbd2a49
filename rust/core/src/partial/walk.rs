//! The mean height's derivatives by each level's weights, for one curve or for `N` side by side.
//!
//! Someone of the class that makes the height adds their own credit. Someone of the class that
//! runs along the range moves everyone beyond them further along it, which counts for as much as
//! the curve falls there (Dodd and Pepe 2003).

use std::array::from_fn;

use super::part::{Part, ROUNDING};
use crate::estimate::Limits;

/// A curve's steepness at a point is read over this many standard errors of the rate each way.
const REACH: f64 = 2.0;

/// Levels come twice, in the order of the rate: to [`Self::add`], then to [`Self::slopes`].
/// Pairs are the class that runs along the range, then the one that makes the height.
pub struct Walk<const N: usize> {
    part: Part,
    per_total: [[f64; N]; 2],
    /// A range narrower than the rate's standard error is too short to show a steepness.
    pub(super) is_narrow: [bool; N],
    /// The range, or what stands in for a narrow one.
    window: [[f64; N]; 2],
    passed: [f64; N],
    pub height: [f64; N],
    /// How far the curve falls in the window, and that weighted by where it falls.
    fall: [f64; N],
    moment: [f64; N],
    fallen: [f64; N],
}

impl<const N: usize> Walk<N> {
    /// `people` is Kish's size of the class that runs along the range.
    pub fn new(part: Part, totals: [[f64; N]; 2], people: [f64; N]) -> Self {
        let middle = 1.0 - part.chance();
        let se = people.map(|people| (middle * (1.0 - middle) / people).sqrt());
        let is_narrow = se.map(|se| part.width() <= se);
        let end = |side: usize, sign: f64| {
            from_fn(|lane| match is_narrow[lane] {
                true => (middle + sign * REACH * se[lane]).clamp(0.0, 1.0),
                false => part.range[side],
            })
        };
        let (per_total, zeros) = (totals.map(|totals| totals.map(f64::recip)), [0.0; N]);
        Self {
            part,
            per_total,
            is_narrow,
            window: [end(0, -1.0), end(1, 1.0)],
            passed: zeros,
            height: zeros,
            fall: zeros,
            moment: zeros,
            fallen: zeros,
        }
    }

    /// Where the level starts, how far it runs along, and how far it falls.
    #[inline(always)]
    fn step(&mut self, lane: usize, [along, up]: [&[f64; N]; 2]) -> [f64; 3] {
        let start = self.passed[lane] * self.per_total[0][lane];
        self.passed[lane] += along[lane];
        [start, along[lane] * self.per_total[0][lane], up[lane] * self.per_total[1][lane]]
    }

    #[inline(always)]
    pub fn add(&mut self, weights: [&[f64; N]; 2]) {
        for lane in 0..N {
            let [start, span, fall] = self.step(lane, weights);
            let [share, depth] = inside([self.window[0][lane], self.window[1][lane]], start, span);
            self.height[lane] += fall * self.part.credit(start, span);
            self.fall[lane] += fall * share;
            self.moment[lane] += fall * share * (start + depth * span);
        }
    }

    /// Between the two passes.
    pub fn rewind(&mut self) {
        self.passed = [0.0; N];
    }

    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "the lane indexes a dozen arrays alike")]
    pub fn slopes(&mut self, weights: [&[f64; N]; 2]) -> [[f64; N]; 2] {
        let (mut slopes, chance) = ([[0.0; N]; 2], self.part.chance());
        for lane in 0..N {
            let [start, span, fall] = self.step(lane, weights);
            let window @ [low, high] = [self.window[0][lane], self.window[1][lane]];
            let ([share, depth], credit) =
                (inside(window, start, span), self.part.credit(start, span));
            self.fallen[lane] += fall * share;
            let beyond = self.fall[lane] - self.fallen[lane] + fall * share * depth;
            let pull = if self.is_narrow[lane] {
                self.fall[lane] * (chance - credit)
            } else {
                beyond - self.moment[lane]
            };
            // At either end of the curve the window has no width, and nobody moves the point.
            let steepness = if high - low > ROUNDING { tidy(pull) / (high - low) } else { 0.0 };
            slopes[0][lane] = steepness * self.per_total[0][lane];
            slopes[1][lane] = tidy(credit - self.height[lane]) * self.per_total[1][lane];
        }
        slopes
    }
}

impl Walk<1> {
    /// The rates outside which all levels on one side have the same slopes.
    pub(super) fn extent(&self) -> Limits {
        [self.window[0][0].min(self.part.range[0]), self.window[1][0].max(self.part.range[1])]
    }
}

/// So that what cannot vary has a variance of exactly 0.
#[inline(always)]
fn tidy(share: f64) -> f64 {
    if share.abs() < ROUNDING { 0.0 } else { share }
}

/// The share of a level that lies in the window, and how far into the level that part's middle is.
/// A vertical step on the window's edge counts half.
#[inline(always)]
pub(super) fn inside([low, high]: Limits, start: f64, span: f64) -> [f64; 2] {
    let end = start + span;
    let (from, to) = (start.max(low), end.min(high));
    let clearance = (start - low).min(high - start);
    let of_step = 0.5 * (f64::from(clearance > -ROUNDING) + f64::from(clearance > ROUNDING));
    let per_span = 1.0 / (end - start);
    let share = if end > start { (to - from).max(0.0) * per_span } else { of_step };
    [share, if to > from { ((from + to) / 2.0 - start) * per_span } else { 0.0 }]
}
