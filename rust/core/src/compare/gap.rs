//! The gap between two curves: the area that they enclose, and where they cross.
//!
//! Both are followed by the share of controls plus the share of cases passed. That sum rises on
//! vertical and on level steps alike, and shears the square without changing any area.

use crate::Curve;
use crate::input::{CASE, CONTROL};

/// Gaps this small, in shares of the cases, are rounding.
const TOUCHING: f64 = 1e-12;

/// A curve from its lowest score up.
#[derive(Default)]
pub struct Path {
    /// At the end of each step: the sum, the cases' part of it, and their part of the step.
    steps: Vec<[f64; 3]>,
}

impl Path {
    /// From the controls and the cases of each step, on a scale that both paths share.
    #[inline(always)]
    pub fn trace(&mut self, count: usize, step: impl Fn(usize) -> [f64; 2]) {
        self.steps.resize(count, [0.0; 3]);
        let (steps, mut sum, mut cases, mut kept) = (&mut self.steps[..], 0.0, 0.0, 0);
        for place in 0..count {
            let step = step(place);
            let length = step[CONTROL] + step[CASE];
            (sum, cases) = (sum + length, cases + step[CASE]);
            // An empty step is written over by the next, which spares a branch.
            steps[kept] = [sum, cases, step[CASE] / length];
            kept += usize::from(length > 0.0);
        }
        self.steps.truncate(kept);
    }

    /// From false and true positive rates, which run from (0, 0) to (1, 1).
    pub fn through(points: &[[f64; 2]]) -> Self {
        let (steps, mut path) = (points.len().saturating_sub(1), Self::default());
        path.trace(steps, |step| {
            [CONTROL, CASE].map(|rate| points[steps - step][rate] - points[steps - step - 1][rate])
        });
        path
    }

    pub fn of(curve: &Curve) -> Self {
        let (weights, totals, mut path) =
            (&curve.levels.weights, curve.totals.weights, Self::default());
        path.trace(curve.levels.len(), |level| {
            [CONTROL, CASE].map(|class| weights[class][level] / totals[class])
        });
        path
    }
}

/// Visits every corner of either path, with the sum there and each path's cases.
#[inline(always)]
fn each_corner([first, second]: &[Path; 2], mut visit: impl FnMut(f64, [f64; 2])) {
    let (mut i, mut j) = (0, 0);
    while let (Some(a), Some(b)) = (first.steps.get(i), second.steps.get(j)) {
        let sum = if a[0] < b[0] { a[0] } else { b[0] };
        visit(sum, [a[1] - a[2] * (a[0] - sum), b[1] - b[2] * (b[0] - sum)]);
        (i, j) = (i + usize::from(a[0] <= b[0]), j + usize::from(b[0] <= a[0]));
    }
}

/// The area between two paths, whichever is higher.
pub fn area_between(paths: &[Path; 2]) -> f64 {
    let (mut twice, mut last_sum, mut last_gap) = (0.0, 0.0, 0.0f64);
    each_corner(paths, |sum, [a, b]| {
        let (gap, both) = (a - b, (a - b).abs() + last_gap.abs());
        let crosses = gap * last_gap < 0.0;
        twice += (sum - last_sum) * if crosses { both + 2.0 * gap * last_gap / both } else { both };
        (last_sum, last_gap) = (sum, gap);
    });
    twice / 2.0
}

#[derive(Debug, Clone, Copy)]
pub struct Crossing {
    pub specificity: f64,
    pub sensitivity: f64,
    /// The area by which the first curve is higher, from the crossing before and up to the next.
    pub areas: [f64; 2],
}

/// In order of rising specificity. Curves that run together before they change places cross where
/// they meet, and curves that only touch do not cross.
pub fn crossings(paths: &[Path; 2]) -> Vec<Crossing> {
    let mut found: Vec<Crossing> = vec![];
    let (mut last, mut last_gap, mut met) = ([0.0; 2], 0.0, [0.0; 2]);
    let (mut side, mut area) = (0.0, 0.0);
    each_corner(paths, |sum, [a, b]| {
        // The higher curve has missed fewer cases.
        let gap = if (b - a).abs() > TOUCHING { b - a } else { 0.0 };
        let mut from = last[0];
        if last_gap != 0.0 && gap * last_gap <= 0.0 {
            let share = last_gap / (last_gap - gap);
            met = [last[0] + share * (sum - last[0]), last[1] + share * (a - last[1])];
            area += last_gap * (met[0] - from) / 2.0;
            (from, last_gap) = (met[0], 0.0);
        }
        if gap * side < 0.0 {
            let [specificity, sensitivity] =
                [met[0] - met[1], 1.0 - met[1]].map(|rate| rate.clamp(0.0, 1.0));
            found.push(Crossing {
                specificity,
                sensitivity,
                areas: [std::mem::take(&mut area), 0.0],
            });
        }
        area += (last_gap + gap) * (sum - from) / 2.0;
        (last, last_gap, side) = ([sum, a], gap, if gap == 0.0 { side } else { gap });
    });
    for crossing in found.iter_mut().rev() {
        crossing.areas[1] = std::mem::replace(&mut area, crossing.areas[0]);
    }
    found
}
