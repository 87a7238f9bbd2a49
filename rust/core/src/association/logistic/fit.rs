//! Newton's method with step halving, and what its answer says.

use std::ops::Range;

use super::likelihood::Point;
use super::link::chances_and_losses;
use super::{Failure, Regression, TASK};
use crate::association::linear::{Cholesky, Dependent, dot};
use crate::input::{CASE, CONTROL};
use crate::machine::simd::vectorized;
use crate::machine::{memory, sum_over_pairs, threads};

/// Where a maximum exists, each step cuts the pull of a wild value by a factor of e. So these
/// are enough for values some 1e30 times as far out as the rest.
const MOST_STEPS: usize = 100;

/// A term is collinear when the others leave less than this share of its sum of squares.
const COLLINEAR: f64 = 1e-10;
const SINGULAR: f64 = 1e-12;

#[derive(Clone)]
pub struct Fit<'a> {
    pub log_likelihood: f64,
    pub(super) regression: &'a Regression<'a>,
    /// The coefficients of the scaled terms.
    pub(super) scaled: Vec<f64>,
    pub(super) point: Point,
    /// The places of the coefficients that were fitted, and the information about them.
    free: Vec<usize>,
    information: Cholesky,
}

impl<'a> Regression<'a> {
    pub fn fit(&'a self) -> Result<Fit<'a>, Failure> {
        self.fit_without(0..0)
    }

    /// The nested model in which the coefficients at these places are zero.
    pub fn fit_without(&'a self, places: Range<usize>) -> Result<Fit<'a>, Failure> {
        let mut start = vec![0.0; self.size];
        let offset = self.offset.map_or(0.0, |offset| {
            let sums = self.weights.map(|class| sum_over_pairs(class, offset, |w, o| w * o));
            (sums[CONTROL] + sums[CASE]) / (self.totals[CONTROL] + self.totals[CASE])
        });
        start[0] = libm::log(self.totals[CASE] / self.totals[CONTROL]) - offset;
        self.ascend(start, places, 1e-8)
    }

    /// Maximises over all but the `held` coefficients, until they change by less than `precision`.
    ///
    /// The test is on the coefficients because under separation the likelihood settles too.
    pub(super) fn ascend(
        &'a self,
        mut scaled: Vec<f64>,
        held: Range<usize>,
        precision: f64,
    ) -> Result<Fit<'a>, Failure> {
        let free: Vec<_> = (0..self.size).filter(|place| !held.contains(place)).collect();
        let mut point = self.evaluate(&scaled)?;
        let (mut step, mut last_change) = (vec![], f64::INFINITY);
        for steps in 0..MOST_STEPS {
            let information =
                match factorise(&point, &free, if steps == 0 { COLLINEAR } else { SINGULAR }) {
                    Ok(information) => information,
                    Err(Dependent(row)) if steps == 0 => return Err(Failure::Collinear(free[row])),
                    Err(_) => break,
                };
            step = solve(&information, &free, &point.gradient);
            let changes = step.iter().zip(&scaled).map(|(step, at)| step.abs() / (1.0 + at.abs()));
            let change = changes.fold(0.0, f64::max);
            // Nearly collinear terms leave rounding noise that no further step removes.
            let has_settled = change < precision || (change < 1e-4 && change >= last_change);
            // A small share of a huge coefficient can still be too far for a parabola to hold.
            let gain = dot(&step, &point.gradient) / 2.0;
            let is_near = step.iter().all(|step| step.abs() < 1e-3)
                || gain < 1e-8 - 1e-14 * point.log_likelihood;
            if has_settled && is_near {
                let log_likelihood = point.log_likelihood + gain;
                let scaled = moved(&scaled, &step, 1.0);
                return Ok(Fit {
                    log_likelihood,
                    regression: self,
                    scaled,
                    point,
                    free,
                    information,
                });
            }
            last_change = change;
            let floor = point.log_likelihood * (1.0 + 1e-12);
            let mut length = (1e3 / change).min(1.0);
            for _ in 0..40 {
                let trial = moved(&scaled, &step, length);
                let there = self.evaluate(&trial)?;
                if there.log_likelihood >= floor {
                    (scaled, point) = (trial, there);
                    break;
                }
                length /= 2.0;
            }
        }
        let fastest = (1..self.size).max_by(|&a, &b| step[a].abs().total_cmp(&step[b].abs()));
        Err(Failure::Separated(fastest.unwrap_or(0)))
    }
}

pub(super) fn moved(from: &[f64], direction: &[f64], length: f64) -> Vec<f64> {
    from.iter().zip(direction).map(|(from, direction)| from + length * direction).collect()
}

pub(super) fn factorise(
    point: &Point,
    free: &[usize],
    tolerance: f64,
) -> Result<Cholesky, Dependent> {
    let row =
        |&a: &usize| free.iter().map(move |b| point.information[a * point.gradient.len() + b]);
    Cholesky::new(&free.iter().flat_map(row).collect::<Vec<_>>(), free.len(), tolerance)
}

/// Solves for the free coefficients, and leaves zero for the others.
fn solve(information: &Cholesky, free: &[usize], right: &[f64]) -> Vec<f64> {
    let solved = information.solve(&free.iter().map(|&place| right[place]).collect::<Vec<_>>());
    let mut all = vec![0.0; right.len()];
    free.iter().zip(solved).for_each(|(&place, value)| all[place] = value);
    all
}

impl Fit<'_> {
    pub fn coefficient(&self, place: usize) -> f64 {
        dot(&self.regression.contrast(place), &self.scaled)
    }

    /// From the information, so for independent people whose weights are counts.
    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        let [a, b] = [a, b].map(|place| self.regression.contrast(place));
        dot(&a, &self.solve(&b))
    }

    /// The root of the variance, which itself may be too small or large for a float.
    pub fn standard_error(&self, place: usize) -> f64 {
        let mut contrast = self.regression.contrast(place);
        let unit = contrast[place];
        contrast.iter_mut().for_each(|weight| *weight /= unit);
        unit * dot(&contrast, &self.solve(&contrast)).sqrt()
    }

    /// Rao's statistic for the coefficients that this fit left out.
    pub fn score_statistic(&self) -> Option<f64> {
        let information = factorise(&self.point, &Vec::from_iter(0..self.scaled.len()), 0.0);
        Some(information.ok()?.quadratic_form(&self.point.gradient))
    }

    pub(super) fn solve(&self, right: &[f64]) -> Vec<f64> {
        solve(&self.information, &self.free, right)
    }

    /// For each row, a coefficient's derivatives by the weight of its controls and of its cases.
    ///
    /// Their weighted squares add up to the sandwich variance. On a curve's levels, the flattened
    /// pairs are the `slope` of each cell that [`crate::curve::Units::components`] takes.
    pub fn influence(&self, place: usize) -> crate::Result<Vec<[f64; 2]>> {
        let direction = self.solve(&self.regression.contrast(place));
        self.for_rows(&direction, |lever, chance| [-lever * chance[CASE], lever * chance[CONTROL]])
    }

    /// Each row's fitted chance of being a case.
    pub fn risks(&self) -> crate::Result<Vec<f64>> {
        self.for_rows(&self.scaled, |_, chance| chance[CASE])
    }

    /// `each` gets a row's terms combined by `direction`, and its chances of being in each class.
    fn for_rows<T: bytemuck::Zeroable + Send>(
        &self,
        direction: &[f64],
        each: impl Fn(f64, [f64; 2]) -> T + Sync,
    ) -> crate::Result<Vec<T>> {
        const BATCH: usize = 512;
        let mut answers = memory::zeros(self.regression.rows())?;
        threads::map(answers.chunks_mut(TASK).enumerate(), |(task, answers)| {
            let [mut log_odds, mut levers] = [[0.0; BATCH]; 2];
            vectorized!(for (batch, answers) in answers.chunks_mut(BATCH).enumerate() {
                let (start, len) = (task * TASK + batch * BATCH, answers.len());
                self.regression.combine(start, &self.scaled, &mut log_odds[..len]);
                self.regression.add_offset(start, &mut log_odds[..len]);
                self.regression.combine(start, direction, &mut levers[..len]);
                for ((answer, &lever), &log_odds) in answers.iter_mut().zip(&levers).zip(&log_odds)
                {
                    *answer = each(lever, chances_and_losses(log_odds).0);
                }
            });
        });
        Ok(answers)
    }
}
