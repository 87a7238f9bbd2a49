//! One binormal curve for two tables, from which the test that they share it is made.
//!
//! A fit's own covariance can be far too small for that, since one stray person can reshape it.

use std::array::from_fn;

use super::categories::{Categories, plus};
use super::fitted::Fit;
use super::influence::Influence;
use super::likelihood::{Information, Likelihood, Matrix, Point, each_cell, times};
use super::models::{Model, Theta};
use crate::Curve;
use crate::curve::bessel;
use crate::input::{CASE, CONTROL};

/// Where one of Fisher's steps from the common curve takes a table's parameters.
pub struct Step {
    pub theta: Theta,
    /// Not centred, since each class's mean is 0 if the curve is right.
    pub influence: [Influence; 2],
    /// The covariance if each cell held as many people as the curve expects.
    pub expected: Matrix,
}

impl Step {
    pub fn of_both(curves: [&Curve; 2], fits: [&Fit; 2]) -> Option<[Self; 2]> {
        let tables = fits.map(|fit| fit.table.coarse().unwrap_or_else(|| fit.table.clone()));
        let common = common_curve(tables.each_ref())?;
        Some(from_fn(|i| Self::new(curves[i], fits[i], &tables[i], &common[i])))
    }

    fn new(
        curve: &Curve,
        fit: &Fit,
        table: &Categories,
        (point, inverse): &(Point, Matrix),
    ) -> Self {
        let (design, ranges) = (&fit.design, Vec::from_iter(table.ranges(curve.levels.len())));
        let (squares, kish) = (curve.levels.squares(), curve.kish_sizes());
        let typical = [CONTROL, CASE].map(|class| table.totals[class] / kish[class]);
        // No mean is taken out, so this undoes the sandwich's allowance for one.
        let scales = curve.people.map(|people| design.scale / bessel(people).sqrt());
        let mut slopes = [(); 2].map(|()| vec![0.0; 2 * curve.levels.len()]);
        let mut expected = [[0.0; 2]; 2];
        each_cell(Model::Binormal, point.theta, &point.thresholds, |cell| {
            if cell.chance < 1e-100 {
                return;
            }
            let (class, levels) = (cell.class, ranges[cell.category].clone());
            let pulls = times(*inverse, point.efficient_score(&cell));
            for (slopes, pull) in slopes.iter_mut().zip(pulls) {
                levels.clone().for_each(|level| slopes[2 * level + class] = pull * scales[class]);
            }
            // What those people would weigh, and how much alike their clusters would make them.
            let own = squares[class][levels].iter().sum::<f64>() * design.scale.powi(2)
                / table.counts[cell.category][class];
            let voids =
                design.voids.iter().filter(|void| void.cell(table.len()) == [cell.category, class]);
            let weight =
                voids.fold(typical[class], |weight, void| weight * void.heaviness).max(own);
            let squares =
                table.totals[class] * cell.chance * weight * kish[class] / design.sizes[class];
            expected = from_fn(|i| from_fn(|j| expected[i][j] + squares * pulls[i] * pulls[j]));
        });
        let theta = plus(point.theta, times(*inverse, point.gradient));
        Self { theta, influence: slopes.map(Influence), expected }
    }
}

/// Each table's likelihood about the curve that fits both best, with its inverse information.
/// None if that curve is degenerate, or a table has too few categories to tell its shape.
fn common_curve(tables: [&Categories; 2]) -> Option<[(Point, Matrix); 2]> {
    if tables.iter().any(|table| table.len() < 3) {
        return None;
    }
    let each = tables.map(|table| Likelihood::new(Model::Binormal, table));
    let at = |theta: Theta, near: Option<&[Point; 2]>| {
        let bounds = Model::Binormal.traits().bounds;
        let is_inside = (0..2).all(|i| bounds[i][0] < theta[i] && theta[i] < bounds[i][1]);
        let point = |i: usize| each[i].at(theta, near.map(|near| &near[i]), 0.0);
        if is_inside { Some([point(0)?, point(1)?]) } else { None }
    };
    let expected = |points: &[Point; 2]| {
        let point = |i: usize| {
            each[i].with(Information::Expected, points[i].theta, points[i].thresholds.clone())
        };
        Some([point(0)?, point(1)?])
    };
    let height = |[a, b]: &[Point; 2]| a.height + b.height;
    let guesses = each.map(|likelihood| likelihood.guess(0.0));
    let mut points = at(from_fn(|i| guesses[0][i].midpoint(guesses[1][i])), None)?;
    for _ in 0..100 {
        let (step, rise) = newton(&points).or_else(|| newton(&expected(&points)?))?;
        if rise < 1e3 * each[0].noise(height(&points)) {
            let [a, b] =
                expected(&points)?.map(|it| it.inverse([true; 2]).map(|inverse| (it, inverse)));
            return Some([a?, b?]);
        }
        let moved = |halvings| from_fn(|i| points[0].theta[i] + step[i] * 0.5f64.powi(halvings));
        let mut tries = (0..20).filter_map(|halvings| at(moved(halvings), Some(&points)));
        points = tries.find(|next| height(next) > height(&points))?;
    }
    None
}

/// The step to the top of the two quadratics' sum, and what it gains.
fn newton([a, b]: &[Point; 2]) -> Option<([f64; 2], f64)> {
    let mut sum = a.clone();
    sum.gradient = from_fn(|i| a.gradient[i] + b.gradient[i]);
    sum.information = from_fn(|i| from_fn(|j| a.information[i][j] + b.information[i][j]));
    let step = times(sum.inverse([true; 2])?, sum.gradient);
    Some((step, sum.rise(step)))
}
