//! The parameters that the likelihood-ratio test does not reject. The least and the most that any
//! quantity takes there are its profile-likelihood limits.
//!
//! The region's outline is traced once for each level, shape by shape, so it may be bent, meet a
//! bound or come in pieces.

use std::sync::OnceLock;

use super::categories::Categories;
use super::likelihood::{Likelihood, Point, each_cell};
use super::maximum::{Finding, Maximum};
use super::models::{Domain, HEIGHT, Model, SHAPE, Theta};
use super::search::{ONLY_HEIGHT, cosine_steps};
use super::void::Void;
use crate::estimate::{Limits, union};
use crate::ladder::nested;

/// The deviates at which outlines are traced, those of 90%, 95% and 99% among them. Limits at
/// other levels are interpolated.
const DEVIATES: [f64; 7] = [0.0, 1.0, 1.644853626951, 1.959963984540, 2.575829303549, 3.5, 5.0];
/// The place among them of 95%.
const USUAL: usize = 3;
/// The steps across one piece of the region.
const STEPS: usize = 10;
const HALVINGS: usize = 5;
/// How much of the log-likelihood a point on the outline may leave to its quadratic.
const LOOSE: f64 = 0.003;
/// Each threshold raises the deviance above chi-square by about this over the smaller class's people.
const BARTLETT: f64 = 0.2;

pub struct Region {
    model: Model,
    table: Categories,
    pub maximum: Maximum,
    /// The factor on chi-square's points.
    pub bartlett: f64,
    /// The best point at each of some shapes, in order, the peaks among them.
    ridge: Vec<Point>,
    /// For each deviate, a ring of parameters around each piece.
    outlines: [OnceLock<Vec<Vec<Theta>>>; DEVIATES.len()],
}

impl Region {
    /// `people` are those of the smaller class.
    pub fn new(model: Model, table: Categories, mut maximum: Maximum, people: f64) -> Self {
        let mut ridge = std::mem::take(&mut maximum.ridge);
        let is_one_peak = model == Model::Binormal && maximum.finding == Finding::Peak;
        if ridge.is_empty() && !is_one_peak && maximum.finding != Finding::NoPoint {
            ridge = Likelihood::new(model, &table).ridge();
        }
        ridge.extend(maximum.peaks.iter().cloned());
        ridge.sort_by(|a, b| a.theta[SHAPE].total_cmp(&b.theta[SHAPE]));
        let bartlett = 1.0 + BARTLETT * (table.len() as f64 - 1.0) / people;
        Self { model, table, maximum, bartlett, ridge, outlines: Default::default() }
    }

    pub fn likelihood(&self) -> Likelihood<'_> {
        Likelihood::new(self.model, &self.table)
    }

    /// The limits at the deviate `z` of a quantity whose estimate is `centre`.
    pub fn limits(&self, of: impl Fn(Theta) -> f64, centre: f64, domain: Domain, z: f64) -> Limits {
        let traced = |knot: usize| {
            self.outline(knot)
                .iter()
                .map(|ring| self.extremes(ring, &of))
                .fold([centre; 2], union)
                .map(|limit| domain.clamp(limit))
        };
        // An outline can miss a corner of a wide, flat region that a smaller one found.
        let at_knot = |knot: usize| match knot {
            0 if !centre.is_nan() => [domain.clamp(centre); 2],
            // With no estimate to close in on, the limits stop at the smallest outline.
            _ => nested(knot.max(1), USUAL, traced),
        };
        if let Some(knot) = DEVIATES.iter().position(|deviate| (deviate - z).abs() < 1e-9) {
            return at_knot(knot);
        }
        let next = DEVIATES.partition_point(|&deviate| deviate < z).clamp(1, DEVIATES.len() - 1);
        let share = (z - DEVIATES[next - 1]) / (DEVIATES[next] - DEVIATES[next - 1]);
        let [inner, outer] = [next - 1, next].map(at_knot);
        [0, 1].map(|end| {
            let [inner, outer] = [inner[end], outer[end]].map(|limit| domain.level(limit));
            domain.restore(inner + share * (outer - inner))
        })
    }

    /// At each of a quantity's limits, the share of the deviance that comes from expecting people in
    /// a void. The usual limit may lie another way than one as far out as the void could take it.
    pub fn shares_of(&self, void: &Void, of: impl Fn(Theta) -> f64) -> [f64; 2] {
        let peak = self.maximum.peaks.first();
        let cell = void.cell(self.table.len());
        let expected = |point: &Point| {
            let mut chance = 0.0;
            each_cell(self.model, point.theta, &point.thresholds, |it| {
                chance += if [it.category, it.class] == cell { it.chance } else { 0.0 };
            });
            chance * self.table.totals[void.class]
        };
        let share = |knot: usize, sign: f64| {
            let outline = self.outline(knot).iter().flatten().map(|&theta| (theta, of(theta)));
            let limit = outline.max_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
            let limit = limit.and_then(|limit| self.likelihood().at(limit.0, peak, LOOSE));
            let gained = limit.map_or(0.0, |it| expected(&it) - peak.map_or(0.0, expected));
            (gained / self.drop(DEVIATES[knot])).clamp(0.0, 1.0)
        };
        let furthest = DEVIATES[USUAL] * void.heaviness.sqrt();
        let far = DEVIATES.iter().rposition(|&deviate| deviate <= furthest).unwrap_or(USUAL);
        [-1.0, 1.0].map(|sign| share(USUAL, sign).max(share(far, sign)))
    }

    fn outline(&self, knot: usize) -> &[Vec<Theta>] {
        self.outlines[knot].get_or_init(|| self.trace(DEVIATES[knot]))
    }

    /// How far the log-likelihood has fallen at this deviate.
    fn drop(&self, z: f64) -> f64 {
        z * z / 2.0 * self.bartlett
    }

    /// The least and the most along a ring, with a parabola laid through the vertices about each.
    fn extremes(&self, ring: &[Theta], of: impl Fn(Theta) -> f64) -> Limits {
        let (values, bounds) =
            (Vec::from_iter(ring.iter().map(|&theta| of(theta))), self.model.traits().bounds);
        let is_inside = |at: usize| (0..2).all(|axis| !bounds[axis].contains(&ring[at][axis]));
        [-1.0, 1.0].map(|sign| {
            let by_value =
                |&a: &usize, &b: &usize| (sign * values[a]).total_cmp(&(sign * values[b]));
            let Some(best) = (0..ring.len()).max_by(by_value) else { return f64::NAN };
            let around = [ring.len() - 1, 0, 1].map(|step| (best + step) % ring.len());
            let [before, at, after] = around.map(|index| values[index]);
            let beyond = (after - before).powi(2) / (8.0 * (2.0 * at - before - after));
            // A ring has corners on a bound, and where it is cut off at one shape, as by the crease.
            let is_cut = [0, 2].iter().any(|&side| ring[around[side]][SHAPE] == ring[best][SHAPE]);
            let is_smooth = around.into_iter().all(is_inside) && !is_cut;
            if is_smooth && beyond.is_finite() { at + beyond } else { at }
        })
    }

    fn trace(&self, z: f64) -> Vec<Vec<Theta>> {
        let level = self.maximum.log_likelihood - self.drop(z);
        let tracer = Tracer { likelihood: self.likelihood(), level };
        let is_inside = |point: &Point| z > 0.0 && point.height > level;
        let [lowest, highest] = self.model.traits().bounds[SHAPE];
        let shape_at = |index: usize| self.ridge.get(index).map(|point| point.theta[SHAPE]);
        let (mut rings, mut passed) = (vec![], 0usize);
        for piece in self.ridge.chunk_by(|a, b| is_inside(a) == is_inside(b)) {
            let before = passed.checked_sub(1).and_then(shape_at).unwrap_or(lowest);
            passed += piece.len();
            if is_inside(&piece[0]) {
                rings.extend(tracer.rings(piece, [before, shape_at(passed).unwrap_or(highest)]));
            }
        }
        rings
    }
}

struct Tracer<'a> {
    likelihood: Likelihood<'a>,
    level: f64,
}

impl Tracer<'_> {
    /// The outlines around some points of the ridge, which end within these shapes. The proper
    /// model has a crease at c = 0, so each side of that gets its own.
    fn rings(&self, piece: &[Point], [from, to]: Limits) -> Vec<Vec<Theta>> {
        let crease = piece.iter().position(|point| point.theta[SHAPE].abs() < 1e-9);
        match crease.filter(|_| self.likelihood.model == Model::Proper) {
            None => vec![self.ring(piece, [from, to])],
            Some(at) => {
                let shape = piece[at].theta[SHAPE];
                vec![self.ring(&piece[..=at], [from, shape]), self.ring(&piece[at..], [shape, to])]
            }
        }
    }

    fn ring(&self, piece: &[Point], within: Limits) -> Vec<Theta> {
        let heights = self.likelihood.model.traits().bounds[HEIGHT];
        let tips = [
            self.crossing(&piece[0], SHAPE, within[0]),
            self.crossing(&piece[piece.len() - 1], SHAPE, within[1]),
        ];
        let mut last = None::<Point>;
        // The lowest and the highest point of the region at one shape.
        let mut slice = |shape: f64| {
            let tip = tips.iter().find(|tip| tip[SHAPE] == shape && !within.contains(&shape));
            if let Some(&tip) = tip {
                return Some([tip; 2]);
            }
            let distance = |point: &&Point| (point.theta[SHAPE] - shape).abs();
            let known = piece.iter().chain(&last);
            let nearest = known.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            let top = self.moved(nearest, SHAPE, shape)?;
            let ends = heights.map(|limit| self.crossing(&top, HEIGHT, limit));
            last = Some(top);
            Some(ends)
        };
        let shapes = cosine_steps(tips.map(|tip| tip[SHAPE]), STEPS);
        let mut slices = Vec::from_iter(shapes.filter_map(&mut slice));
        // Where the outline leaves a bound it has a corner, which halving closes in on.
        let on_bounds = |ends: &[Theta; 2]| ends.map(|end| heights.contains(&end[HEIGHT]));
        for _ in 0..HALVINGS {
            for index in (1..slices.len()).rev() {
                let [before, after] = [slices[index - 1], slices[index]];
                if on_bounds(&before) != on_bounds(&after) {
                    let between = slice((before[0][SHAPE] + after[0][SHAPE]) / 2.0);
                    slices.splice(index..index, between);
                }
            }
        }
        let upper = slices.iter().rev().filter(|[low, high]| low != high).map(|ends| ends[1]);
        slices.iter().map(|ends| ends[0]).chain(upper).collect()
    }

    /// The point with one parameter changed. A change of shape takes the best height with it.
    fn moved(&self, from: &Point, axis: usize, to: f64) -> Option<Point> {
        let point = self.likelihood.at(self.path(from, axis).leading_to(to), Some(from), LOOSE);
        if axis == HEIGHT {
            return point;
        }
        let point = point.or_else(|| self.likelihood.at(self.likelihood.guess(to), None, LOOSE))?;
        self.likelihood.climb(point, ONLY_HEIGHT, LOOSE)
    }

    fn path(&self, point: &Point, axis: usize) -> Path {
        let traits = self.likelihood.model.traits();
        let (gradient, information, from) = (point.gradient, point.information, point.theta);
        let [low, high] = traits.bounds[HEIGHT];
        let reach = traits.reach[HEIGHT];
        let mut path = Path {
            axis,
            from,
            heights: [low.max(from[HEIGHT] - reach), high.min(from[HEIGHT] + reach)],
            follow: [0.0; 2],
            terms: [point.height - self.level, gradient[axis], information[axis][axis]],
        };
        let own = information[HEIGHT][HEIGHT];
        let [step, drift] = [gradient[HEIGHT] / own, -information[HEIGHT][SHAPE] / own];
        let is_free = |height: f64| low < height && height < high;
        if axis == SHAPE && own > 0.0 && step.abs() < reach && is_free(from[HEIGHT] + step) {
            path.follow = [step, drift];
            path.terms[0] += gradient[HEIGHT] * step / 2.0;
            path.terms[1] += gradient[HEIGHT] * drift;
            path.terms[2] -= own * drift * drift;
        }
        path
    }

    /// Where the likelihood falls to the level on the way to `limit`, or the limit if it does not.
    fn crossing(&self, inside: &Point, axis: usize, limit: f64) -> Theta {
        let reach = self.likelihood.model.traits().reach[axis];
        let sign = (limit - inside.theta[axis]).signum();
        let (mut inner, mut outer) = (self.path(inside, axis), None::<f64>);
        let mut last = None::<Point>;
        if inner.terms[0] <= 0.0 {
            return inner.from;
        }
        for step in 0..60 {
            let (near, far) = (inner.from[axis], outer.unwrap_or(limit));
            if (far - near).abs() < 1e-9 {
                break;
            }
            let from = last.as_ref().unwrap_or(inside);
            let path = self.path(from, axis);
            let root = path.root(sign).filter(|to| (to - near) * (far - to) >= 0.0);
            let short = |to: &f64| (to - from.theta[axis]).abs() < reach / 20.0;
            if let Some(to) = root.filter(|to| path.terms[0].abs() < 30.0 * LOOSE && short(to)) {
                return path.leading_to(to);
            }
            let to = match (root.filter(|_| step < 12), outer) {
                (Some(to), _) => to,
                (None, Some(_)) => (near + far) / 2.0,
                (None, None) => limit,
            };
            let to = to.clamp(near - reach, near + reach);
            let point = self.moved(from, axis, to);
            match point.as_ref().map(|point| self.path(point, axis)) {
                Some(path) if path.terms[0] > 0.0 => inner = path,
                _ => outer = Some(to),
            }
            last = point;
        }
        inner.from
    }
}

/// The quadratic along one axis.
struct Path {
    axis: usize,
    from: Theta,
    /// Where the height may go as it follows the shape: at once, and for each unit of shape.
    heights: Limits,
    follow: [f64; 2],
    /// The log-likelihood above the level, its slope and its information.
    terms: [f64; 3],
}

impl Path {
    /// Where it falls through the level, going in the direction of `sign`.
    fn root(&self, sign: f64) -> Option<f64> {
        let [above, slope, information] = self.terms;
        let divisor = (slope * slope + 2.0 * information * above).sqrt() - sign * slope;
        (divisor > 0.0).then(|| self.from[self.axis] + sign * 2.0 * above / divisor)
    }

    fn leading_to(&self, to: f64) -> Theta {
        let followed =
            self.from[HEIGHT] + self.follow[0] + self.follow[1] * (to - self.from[SHAPE]);
        let mut theta = [followed.max(self.heights[0]).min(self.heights[1]), self.from[SHAPE]];
        theta[self.axis] = to;
        theta
    }
}

impl Domain {
    pub fn range(self) -> Limits {
        match self {
            Self::Share => [0.0, 1.0],
            Self::Positive => [0.0, f64::INFINITY],
            Self::Signed => [-1.0, 1.0],
            Self::Real => [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    fn clamp(self, value: f64) -> f64 {
        value.clamp(self.range()[0], self.range()[1])
    }

    /// Onto a scale where limits move about evenly with the deviate.
    pub fn level(self, value: f64) -> f64 {
        match self {
            Self::Share => self.clamp(value).sqrt().asin(),
            Self::Positive => self.clamp(value).sqrt(),
            Self::Signed | Self::Real => value,
        }
    }

    pub fn restore(self, level: f64) -> f64 {
        match self {
            Self::Share => level.clamp(0.0, std::f64::consts::FRAC_PI_2).sin().powi(2),
            Self::Positive => self.clamp(level).powi(2),
            Self::Signed | Self::Real => self.clamp(level),
        }
    }
}
