//! The likelihood of a table, as a function of a model's two parameters.
//!
//! A threshold touches only the categories on either side of it, so the thresholds' information is
//! tridiagonal. One pass eliminates them, which leaves a quadratic in the two parameters.

use std::array::from_fn;

use super::categories::Categories;
use super::models::{Model, Split, Theta};

pub type Matrix = [[f64; 2]; 2];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Information {
    Expected,
    Observed,
}

#[derive(Clone, Copy)]
pub struct Likelihood<'a> {
    pub model: Model,
    pub table: &'a Categories,
    /// Asked before each pass. Once it says so, every pass fails, and the search soon ends.
    pub is_stopped: &'a dyn Fn() -> bool,
}

/// The likelihood about some parameters and thresholds, to the second order.
#[derive(Debug, Clone)]
pub struct Point {
    pub theta: Theta,
    pub thresholds: Vec<f64>,
    /// The log-likelihood once the thresholds have taken their step, and what that step adds.
    pub height: f64,
    pub gain: f64,
    /// Both allow for the thresholds moving with the parameters.
    pub gradient: [f64; 2],
    pub information: Matrix,
    rows: Vec<Row>,
}

/// A threshold's row of Newton's equations.
#[derive(Debug, Clone, Copy, Default)]
struct Row {
    diagonal: f64,
    /// The information that it shares with the next threshold.
    next: f64,
    /// Its gradient and what it shares with the parameters. Once solved, they are its step and how
    /// far it falls as each parameter rises.
    sides: [f64; 3],
}

/// Keeps a threshold still where there is no density to place it by.
const RIDGE: f64 = 1e-14;

/// One class in one category.
pub struct Cell<'a> {
    pub category: usize,
    pub class: usize,
    pub chance: f64,
    pub ends: [&'a Split<3>; 2],
}

impl Cell<'_> {
    /// The derivatives of ln(chance) by the lower threshold, the upper one and the parameters.
    #[inline(always)]
    pub fn scores(&self) -> [f64; 4] {
        let ([low, high], per) = (self.ends.map(|end| end.below.slope), 1.0 / self.chance);
        [-low[0] * per, high[0] * per, (high[1] - low[1]) * per, (high[2] - low[2]) * per]
    }
}

/// Calls `visit` with every cell, lowest first.
#[inline(always)]
pub fn each_cell(model: Model, theta: Theta, thresholds: &[f64], mut visit: impl FnMut(Cell)) {
    let (latent, mut lower) = (model.latent::<3>(theta), [Split::end(0.0); 2]);
    for category in 0..=thresholds.len() {
        let upper = thresholds.get(category).map_or([Split::end(1.0); 2], |&at| latent.splits(at));
        for class in 0..2 {
            let ends = [&lower[class], &upper[class]];
            visit(Cell { category, class, chance: ends[0].up_to(ends[1]), ends });
        }
        lower = upper;
    }
}

impl<'a> Likelihood<'a> {
    pub fn new(model: Model, table: &'a Categories) -> Self {
        Self { model, table, is_stopped: &|| false }
    }

    /// What rounding leaves unknown of a log-likelihood of this size.
    pub fn noise(&self, height: f64) -> f64 {
        1e-11 + 4e-16 * height.abs() * (self.table.len() as f64).sqrt()
    }

    /// The best thresholds for these parameters, to within `tolerance` of the log-likelihood.
    pub fn at(&self, theta: Theta, near: Option<&Point>, tolerance: f64) -> Option<Point> {
        let followed = near.and_then(|near| self.expand(theta, near.moved(theta, 1.0)));
        let point = match followed.filter(|point| point.gain < 4.0) {
            Some(point) => point,
            None => self.expand(theta, self.pooled_quantiles(theta))?,
        };
        self.settle(point, tolerance)
    }

    pub fn settle(&self, mut point: Point, tolerance: f64) -> Option<Point> {
        for _ in 0..200 {
            let (now, noise) = (point.height - point.gain, self.noise(point.height));
            if point.gain <= tolerance.max(noise) {
                return Some(point);
            }
            let tries = (0..40).map(|halvings| point.moved(point.theta, 0.5f64.powi(halvings)));
            let mut tries = tries.filter_map(|thresholds| self.expand(point.theta, thresholds));
            match tries.find(|next| next.height - next.gain > now) {
                Some(next) => point = next,
                None => return (point.gain < 1e4 * noise).then_some(point),
            }
        }
        None
    }

    /// The thresholds that cut both classes together as the categories do.
    fn pooled_quantiles(&self, theta: Theta) -> Vec<f64> {
        let (latent, mix) = (self.model.latent(theta), self.table.totals);
        let (mut below, mut at) = (0.0, 0.0);
        let locate = |pair: &[[f64; 2]]| {
            let [lower, upper] = [pair[0], pair[1]].map(|counts| counts[0] + counts[1]);
            below += lower;
            let above = (mix[0] + mix[1] - below).max(upper);
            at = latent.locate(mix, [below, above], at, 0.05 * lower.min(upper));
            at
        };
        self.table.counts.windows(2).map(locate).collect()
    }

    /// Newton's equations where they lead uphill, and otherwise Fisher's.
    fn expand(&self, theta: Theta, thresholds: Vec<f64>) -> Option<Point> {
        let mut point = self.assemble(theta, thresholds, Information::Observed)?;
        if point.eliminate() {
            return Some(point);
        }
        self.with(Information::Expected, theta, point.thresholds)
    }

    /// None if that information is not positive for the thresholds.
    pub fn with(&self, kind: Information, theta: Theta, thresholds: Vec<f64>) -> Option<Point> {
        let mut point = self.assemble(theta, thresholds, kind)?;
        point.eliminate().then_some(point)
    }

    /// None if the thresholds are out of order, or leave an occupied cell no chance.
    fn assemble(&self, theta: Theta, thresholds: Vec<f64>, kind: Information) -> Option<Point> {
        if !thresholds.is_sorted() || (self.is_stopped)() {
            return None;
        }
        // With a spare row at each end, the first and the last category are like the others.
        let mut rows = vec![Row::default(); thresholds.len() + 2];
        let (mut height, mut gradient, mut information) = (0.0, [0.0; 2], [[0.0; 2]; 2]);
        each_cell(self.model, theta, &thresholds, |cell| {
            let count = self.table.counts[cell.category][cell.class];
            if count > 0.0 {
                height += count * cell.chance.ln();
            } else if kind == Information::Observed || cell.chance < 1e-300 {
                return;
            }
            let (weight, bending) = match kind {
                Information::Expected => (self.table.totals[cell.class] * cell.chance, 0.0),
                Information::Observed => (count, count / cell.chance),
            };
            let (score, [low, high]) = (cell.scores(), cell.ends.map(|end| &end.below.bend));
            for (end, (bend, bending)) in [(low, bending), (high, -bending)].into_iter().enumerate()
            {
                let row = &mut rows[cell.category + end];
                row.diagonal += weight * score[end] * score[end] + bending * bend[0][0];
                row.sides[0] += count * score[end];
                for i in 1..3 {
                    row.sides[i] += weight * score[end] * score[1 + i] + bending * bend[0][i];
                }
            }
            rows[cell.category].next += weight * score[0] * score[1];
            for i in 0..2 {
                gradient[i] += count * score[2 + i];
                for j in 0..2 {
                    let bend = low[1 + i][1 + j] - high[1 + i][1 + j];
                    information[i][j] += weight * score[2 + i] * score[2 + j] + bending * bend;
                }
            }
        });
        let point = Point { theta, thresholds, height, gain: 0.0, gradient, information, rows };
        (height + gradient[0] + gradient[1]).is_finite().then_some(point)
    }
}

impl Point {
    /// Solves the thresholds' equations, and takes them out of the parameters'.
    fn eliminate(&mut self) -> bool {
        let inner = 1..=self.thresholds.len();
        for index in inner.clone() {
            let (before, row) = (self.rows[index - 1], &mut self.rows[index]);
            let factor = if index > 1 { before.next / before.diagonal } else { 0.0 };
            row.diagonal += RIDGE - factor * before.next;
            row.sides = from_fn(|i| row.sides[i] - factor * before.sides[i]);
            if !(row.diagonal > 0.0 && row.diagonal.is_finite()) {
                return false;
            }
            let [own, shared @ ..] = row.sides;
            self.gain += own * (own / row.diagonal) / 2.0;
            for i in 0..2 {
                let share = shared[i] / row.diagonal;
                self.gradient[i] -= share * own;
                self.information[i] = from_fn(|j| self.information[i][j] - share * shared[j]);
            }
        }
        for index in inner.rev() {
            let (after, row) = (self.rows[index + 1], &mut self.rows[index]);
            row.sides = from_fn(|i| (row.sides[i] - row.next * after.sides[i]) / row.diagonal);
        }
        self.height += self.gain;
        (self.height + self.information.as_flattened().iter().sum::<f64>()).is_finite()
    }

    /// The thresholds after this share of their step, and after following the parameters.
    fn moved(&self, theta: Theta, share: f64) -> Vec<f64> {
        let by = [theta[0] - self.theta[0], theta[1] - self.theta[1]];
        let step = |[own, a, b]: [f64; 3]| share * own - a * by[0] - b * by[1];
        self.thresholds.iter().zip(&self.rows[1..]).map(|(at, row)| at + step(row.sides)).collect()
    }

    /// A cell's score for the parameters, less the part that the thresholds account for.
    pub fn efficient_score(&self, cell: &Cell) -> [f64; 2] {
        let [low, high] = [0, 1].map(|end| self.rows[cell.category + end].sides);
        let score = cell.scores();
        from_fn(|i| score[2 + i] - score[0] * low[1 + i] - score[1] * high[1 + i])
    }

    /// What the quadratic expects of a change in the parameters.
    pub fn rise(&self, [x, y]: [f64; 2]) -> f64 {
        let ([a, b], [[xx, xy], [_, yy]]) = (self.gradient, self.information);
        a * x + b * y - (xx * x * x + yy * y * y) / 2.0 - xy * x * y
    }

    /// The inverse information of the free parameters, with 0 for those held. None unless positive.
    pub fn inverse(&self, is_free: [bool; 2]) -> Option<Matrix> {
        let [[xx, xy], [_, yy]] = self.information;
        let determinant = xx * yy - xy * xy;
        match is_free {
            [true, true] => (xx > 0.0 && determinant > 0.0)
                .then(|| [[yy, -xy], [-xy, xx]].map(|row| row.map(|entry| entry / determinant))),
            [true, false] => (xx > 0.0).then(|| [[1.0 / xx, 0.0], [0.0; 2]]),
            [false, true] => (yy > 0.0).then(|| [[0.0; 2], [0.0, 1.0 / yy]]),
            [false, false] => None,
        }
    }
}

pub fn times(matrix: Matrix, [x, y]: [f64; 2]) -> [f64; 2] {
    matrix.map(|[a, b]| a * x + b * y)
}

pub fn quadratic_form(a: [f64; 2], matrix: Matrix, b: [f64; 2]) -> f64 {
    let [x, y] = times(matrix, b);
    a[0] * x + a[1] * y
}
