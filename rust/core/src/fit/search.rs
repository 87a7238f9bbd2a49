//! Finding the likelihood's peaks.

use std::array::from_fn;
use std::f64::consts::{PI, SQRT_2};

use super::likelihood::{Likelihood, Point, times};
use super::models::{HEIGHT, Model, SHAPE, Theta};
use crate::distributions::normal_quantile;
use crate::estimate::Limits;

pub const BOTH: [bool; 2] = [true, true];
pub const ONLY_HEIGHT: [bool; 2] = [true, false];

/// The shapes that are tried in a search for every peak, less one.
const SLICES: usize = 18;
/// A log-likelihood that changes by no more than this is level.
const LEVEL: f64 = 1e-3;

/// From one end to the other in so many steps, which are shortest at the ends.
pub fn cosine_steps([from, to]: Limits, steps: usize) -> impl Iterator<Item = f64> {
    let share = move |step: usize| (1.0 - (PI * step as f64 / steps as f64).cos()) / 2.0;
    (0..=steps).map(share).map(move |share| from * (1.0 - share) + to * share)
}

impl Likelihood<'_> {
    /// Goes uphill in the free parameters until no more than `tolerance` is left to gain. These are
    /// Newton's steps, each kept inside a box that shrinks when the quadratic proves wrong.
    pub fn climb(&self, mut point: Point, is_free: [bool; 2], tolerance: f64) -> Option<Point> {
        let mut radius = 1.0;
        for _ in 0..400 {
            if is_free[SHAPE] && self.is_diagonal(&point) {
                return self.settle(point, tolerance);
            }
            let enough = tolerance.max(self.noise(point.height));
            let (theta, rise) = self.best_step(&point, is_free, radius);
            if rise <= enough && point.gain > enough {
                point = self.settle(point, tolerance)?;
                if point.gain <= enough {
                    continue;
                }
            }
            if rise <= enough {
                // A box that has shrunk to nothing on a slope is a failure, not a peak.
                let is_level = self.best_step(&point, is_free, 1e-4).1 < 1e-5 + 100.0 * enough;
                let last = (tolerance == 0.0).then(|| self.at(theta, Some(&point), 0.0)).flatten();
                let last = last.filter(|last| last.height >= point.height - enough);
                return is_level.then(|| last.unwrap_or(point));
            }
            let reach = self.model.traits().reach;
            let [x, y] = from_fn(|axis| (theta[axis] - point.theta[axis]).abs() / reach[axis]);
            match self.at(theta, Some(&point), (rise / 20.0).min(0.1)) {
                Some(next) if next.height > point.height => {
                    let kept = (next.height - point.height) / rise;
                    radius = if kept > 0.25 { radius.max(2.0 * x.max(y)) } else { x.max(y) / 2.0 };
                    point = next;
                }
                _ => {
                    radius = x.max(y) / 4.0;
                    point = self.settle(point, rise / 1e3)?;
                }
            }
        }
        None
    }

    /// The top of the quadratic within the bounds and `radius` times the reach, and its rise.
    fn best_step(&self, point: &Point, is_free: [bool; 2], radius: f64) -> (Theta, f64) {
        let (traits, from) = (self.model.traits(), point.theta);
        let within: [Limits; 2] = from_fn(|axis| {
            let reach = if is_free[axis] { radius * traits.reach[axis] } else { 0.0 };
            let [low, high] = traits.bounds[axis];
            [low.max(from[axis] - reach), high.min(from[axis] + reach)]
        });
        let clamped =
            |axis: usize, step: f64| (from[axis] + step).max(within[axis][0]).min(within[axis][1]);
        let along_edge = |axis: usize, end: usize| {
            let (other, mut theta) = (1 - axis, from);
            theta[other] = within[other][end];
            let shared = point.information[axis][other] * (theta[other] - from[other]);
            theta[axis] =
                clamped(axis, (point.gradient[axis] - shared) / point.information[axis][axis]);
            theta
        };
        let newton = point.inverse(is_free).map(|inverse| times(inverse, point.gradient));
        let inside = newton.map(|step| from_fn(|axis| clamped(axis, step[axis])));
        let on_sides = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .into_iter()
            .flat_map(|(i, j)| [along_edge(i, j), [within[0][i], within[1][j]]]);
        inside.into_iter().chain(on_sides).fold((from, 0.0), |best, theta| {
            let rise = point.rise([theta[0] - from[0], theta[1] - from[1]]);
            if rise > best.1 { (theta, rise) } else { best }
        })
    }

    /// Parameters of this shape whose area is near the table's.
    pub fn guess(&self, shape: f64) -> Theta {
        let area = self.table.area().clamp(0.001, 0.999);
        let height = match self.model {
            Model::Binormal => SQRT_2 * normal_quantile(area),
            Model::Proper | Model::Bigamma => (SQRT_2 * normal_quantile(area)).max(0.3),
            Model::Contaminated => (2.0 * area - 1.0).clamp(0.1, 0.9),
        };
        [height, shape]
    }

    /// The best point at each of many shapes, in order.
    pub fn ridge(&self) -> Vec<Point> {
        let slice = |shape| self.climb(self.at(self.guess(shape), None, 0.1)?, ONLY_HEIGHT, 1e-4);
        cosine_steps(self.model.traits().bounds[SHAPE], SLICES).filter_map(slice).collect()
    }

    /// The peaks that lie uphill from the ridge's own peaks, and from their neighbours.
    pub fn peaks_of(&self, ridge: &[Point]) -> Vec<Point> {
        let around = |index: usize| index.saturating_sub(1)..ridge.len().min(index + 2);
        let is_peak =
            |index: usize| around(index).all(|other| ridge[other].height <= ridge[index].height);
        let starts = (0..ridge.len()).filter(|&index| around(index).any(is_peak));
        let others = self.hidden_starts().into_iter().filter_map(|theta| self.at(theta, None, 0.1));
        self.peaks_from(starts.map(|index| ridge[index].clone()).chain(others))
    }

    /// Peaks that can lie between two slices. The proper model has two at d_a = 0, where the area is
    /// 1/2 + (2/π) atan |c|, and some close about the diagonal. The contaminated has one at alpha = 1.
    fn hidden_starts(&self) -> Vec<Theta> {
        let area = self.table.area();
        match self.model {
            Model::Proper => {
                let c = (PI / 2.0 * (area - 0.5)).tan().clamp(0.02, 0.99);
                let starts = [[0.0, -c], [0.0, c], [0.1, -0.03], [0.1, 0.03]];
                starts[..if area < 0.6 { 4 } else { 2 }].to_vec()
            }
            Model::Contaminated => {
                let mu = SQRT_2 * normal_quantile(area.clamp(0.51, 0.999));
                Vec::from_iter(self.model.theta([mu, 1.0]))
            }
            _ => vec![],
        }
    }

    /// The proper model is level at d_a = 0, peak or not. If not, this is the peak beyond.
    fn off_ledge(&self, point: &Point) -> Option<Point> {
        let [d_a, c] = point.theta;
        if self.model != Model::Proper || d_a > 0.1 * c.abs() || self.is_diagonal(point) {
            return None;
        }
        let probe = self.at([0.5 * c.abs(), c], Some(point), 0.1)?;
        let probe = self.climb(probe, [false, true], 0.0)?;
        (probe.height > point.height).then(|| self.climb(probe, BOTH, 0.0))?
    }

    /// Whether a proper curve has all but become the diagonal, where its shape means nothing.
    fn is_diagonal(&self, point: &Point) -> bool {
        self.model.is_proper()
            && point.theta[HEIGHT] < 0.01
            && (self.model.traits().area)(point.theta) < 0.5 + 1e-6
    }

    /// The distinct peaks that lie uphill from these points, highest first.
    pub fn peaks_from(&self, starts: impl Iterator<Item = Point>) -> Vec<Point> {
        let peaks = starts.filter_map(|start| self.climb(start, BOTH, 0.0));
        let mut peaks = Vec::from_iter(peaks.map(|peak| self.off_ledge(&peak).unwrap_or(peak)));
        peaks.sort_by(|a, b| b.height.total_cmp(&a.height));
        peaks.dedup_by(|a, b| b.height - a.height < 1e3 * self.noise(a.height));
        peaks.into_iter().map(|peak| self.onto_edge(peak)).collect()
    }

    /// Where the likelihood is level all the way to a bound, the bound is the answer.
    fn onto_edge(&self, peak: Point) -> Point {
        let (bounds, inverse) = (self.model.traits().bounds, peak.inverse(BOTH));
        let at_edge = |(axis, end): (usize, usize)| {
            let mut theta = peak.theta;
            theta[axis] = bounds[axis][end];
            let distance = (theta[axis] - peak.theta[axis]).abs();
            if distance == 0.0
                || inverse.is_some_and(|inverse| distance.powi(2) > LEVEL * inverse[axis][axis])
            {
                return None;
            }
            let is_free = [axis != HEIGHT, axis != SHAPE];
            let edge = self.climb(self.at(theta, Some(&peak), 0.1)?, is_free, 0.0)?;
            // An edge that is plainly higher lies on another hill.
            let level = -100.0 * self.noise(peak.height)..=LEVEL;
            level.contains(&(edge.height - peak.height)).then_some(edge)
        };
        [(HEIGHT, 0), (HEIGHT, 1), (SHAPE, 0), (SHAPE, 1)]
            .into_iter()
            .find_map(at_edge)
            .unwrap_or(peak)
    }
}
