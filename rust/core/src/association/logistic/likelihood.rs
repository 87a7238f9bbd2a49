//! One pass over the rows: the log-likelihood with its first and second derivatives.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};

use super::link::chances_and_losses;
use super::{Failure, Regression, TASK};
use crate::input::{CASE, CONTROL};
use crate::machine::simd::vectorized;
use crate::machine::threads;

/// Rows at a time: few enough that every term's values stay in the first-level cache.
const BATCH: usize = 256;

/// The likelihood at some coefficients of the scaled terms.
#[derive(Debug, Clone)]
pub struct Point {
    pub log_likelihood: f64,
    pub gradient: Vec<f64>,
    /// Minus the second derivatives. Only the lower triangle is filled.
    pub information: Vec<f64>,
}

impl Point {
    fn zero(size: usize) -> Self {
        Self { log_likelihood: 0.0, gradient: vec![0.0; size], information: vec![0.0; size * size] }
    }

    #[inline(always)]
    fn inform(&mut self, a: usize, b: usize, amount: f64) {
        self.information[a.max(b) * self.gradient.len() + a.min(b)] += amount;
    }

    fn plus(mut self, other: Self) -> Self {
        self.log_likelihood += other.log_likelihood;
        self.gradient.iter_mut().zip(other.gradient).for_each(|(sum, part)| *sum += part);
        self.information.iter_mut().zip(other.information).for_each(|(sum, part)| *sum += part);
        self
    }
}

impl Regression<'_> {
    pub(super) fn evaluate(&self, coefficients: &[f64]) -> Result<Point, Failure> {
        if (self.is_stopped)() {
            return Err(Failure::Interrupted);
        }
        // Each task has a matrix of its own, so a wide model gets fewer and longer ones.
        let tasks = threads::ranges(self.rows(), TASK.max(self.size * self.size));
        let parts = threads::map(tasks, |task| {
            let mut point = Point::zero(self.size);
            let mut columns = vec![[1.0; BATCH]; 1 + self.numbers.len()];
            vectorized!(simd => for start in task.clone().step_by(BATCH) {
                let rows = start..task.end.min(start + BATCH);
                self.add_batch(simd, rows, coefficients, &mut columns, &mut point);
            });
            point
        });
        parts.into_iter().reduce(Point::plus).ok_or(Failure::OneClass)
    }

    /// `columns` is room for the intercept's ones and then each scaled term.
    #[inline(always)]
    fn add_batch(
        &self,
        simd: impl Simd,
        rows: Range<usize>,
        coefficients: &[f64],
        columns: &mut [[f64; BATCH]],
        point: &mut Point,
    ) {
        let len = rows.len().min(BATCH);
        let [mut log_odds, mut losses, mut residuals, mut variances, mut weighted] =
            [[0.0; BATCH]; 5];
        self.combine(rows.start, coefficients, &mut log_odds[..len]);
        self.add_offset(rows.start, &mut log_odds[..len]);
        let (controls, cases) =
            (&self.weights[CONTROL][rows.start..][..len], &self.weights[CASE][rows.start..][..len]);
        for i in 0..len {
            let (chance, loss) = chances_and_losses(log_odds[i]);
            losses[i] = controls[i] * loss[CONTROL] + cases[i] * loss[CASE];
            residuals[i] = cases[i] * chance[CONTROL] - controls[i] * chance[CASE];
            variances[i] = (controls[i] + cases[i]) * (chance[CONTROL] * chance[CASE]);
        }
        for (column, (_, term)) in columns[1..].iter_mut().zip(&self.numbers) {
            for (scaled, &value) in column.iter_mut().zip(&term.values[rows.clone()]) {
                *scaled = term.of(value);
            }
        }
        point.log_likelihood -= dot(simd, &losses, &columns[0], len);
        let place = |column: usize| if column == 0 { 0 } else { self.numbers[column - 1].0 };
        for (a, column) in columns.iter().enumerate() {
            point.gradient[place(a)] += dot(simd, &residuals, column, len);
            for i in 0..len {
                weighted[i] = variances[i] * column[i];
            }
            for (b, other) in columns[..=a].iter().enumerate() {
                point.inform(place(a), place(b), dot(simd, &weighted, other, len));
            }
        }
        // A row is in one category of each factor, so the number of categories costs nothing.
        for (f, factor) in self.factors.iter().enumerate() {
            for (i, row) in rows.clone().enumerate() {
                let Some(category) = factor.place(row) else { continue };
                point.gradient[category] += residuals[i];
                for (a, column) in columns.iter().enumerate() {
                    point.inform(category, place(a), variances[i] * column[i]);
                }
                for other in self.factors[..=f].iter().filter_map(|other| other.place(row)) {
                    point.inform(category, other, variances[i]);
                }
            }
        }
    }

    /// The sum of the scaled terms times these coefficients, for the rows from `start` on.
    #[inline(always)]
    pub(super) fn combine(&self, start: usize, coefficients: &[f64], sums: &mut [f64]) {
        sums.fill(coefficients[0]);
        for &(place, term) in &self.numbers {
            let coefficient = coefficients[place];
            for (sum, &value) in sums.iter_mut().zip(&term.values[start..]) {
                *sum += coefficient * term.of(value);
            }
        }
        for factor in &self.factors {
            for (sum, row) in sums.iter_mut().zip(start..) {
                *sum += factor.place(row).map_or(0.0, |place| coefficients[place]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_offset(&self, start: usize, log_odds: &mut [f64]) {
        if let Some(offset) = self.offset {
            log_odds.iter_mut().zip(&offset[start..]).for_each(|(sum, offset)| *sum += offset);
        }
    }
}

/// Summed in sixteen lanes, whatever the vector width. `a` is zero from `len` on.
#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[f64; BATCH], b: &[f64; BATCH], len: usize) -> f64 {
    // Left to itself, the optimiser takes these two at a time.
    let (mut low, mut high) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
    for (a, b) in a.as_chunks::<16>().0[..len.div_ceil(16)].iter().zip(b.as_chunks::<16>().0) {
        low += f64x8::from_slice(simd, &a[..8]) * f64x8::from_slice(simd, &b[..8]);
        high += f64x8::from_slice(simd, &a[8..]) * f64x8::from_slice(simd, &b[8..]);
    }
    let (low, high) = (low.as_slice(), high.as_slice());
    let mut quarters = [0.0; 4];
    for lane in 0..4 {
        quarters[lane] = (low[lane] + low[lane + 4]) + (high[lane] + high[lane + 4]);
    }
    (quarters[0] + quarters[1]) + (quarters[2] + quarters[3])
}
