//! Hanley and McNeil's (1983) test of two AUCs.
//!
//! The paper averages the two scores' correlation among cases and among controls, and looks up
//! in a table how closely the AUCs are then correlated.

use super::methods::Question;
use super::test::{deviate, overstated};
use super::{Samples, Test};
use crate::area::{Area, AreaMethod};
use crate::count::Cell;
use crate::curve::Units;
use crate::distributions::normal_quantile;
use crate::estimate::{Estimate, joint_margin, wald};
use crate::input::{CASE, CONTROL, Score};
use crate::machine::{memory, threads};
use crate::{Curve, Result};

/// The correlation of two scores within one class. NaN if either does not vary there.
type Correlation = fn([&Curve; 2], usize) -> Result<f64>;

pub(super) fn by_pearson(question: &Question) -> Result<Test> {
    test(question, "Pearson's r", pearson)
}

/// For ratings.
pub(super) fn by_kendall(question: &Question) -> Result<Test> {
    test(question, "Kendall's tau", kendall)
}

fn test(question: &Question, name: &str, correlation: Correlation) -> Result<Test> {
    let area = |i: usize| Area::by(AreaMethod::HanleyMcNeil, question.samples.curves()[i]);
    let (a, b, mut notes) = (area(0)?, area(1)?, vec![]);
    let mut between = 0.0;
    if let Samples::Paired(curves) = question.samples {
        let within = (correlation(curves, CONTROL)? + correlation(curves, CASE)?) / 2.0;
        between = of_areas(within.clamp(-1.0, 1.0), (a.value + b.value) / 2.0);
        notes.push(if within.is_nan() {
            format!("There is no test: {name} is undefined among the cases or the controls, where a score is constant or infinite.")
        } else {
            format!("Within the classes {name} averages {within:.3}, so the AUCs are taken to correlate {between:.3}.")
        });
    }
    let (value, se) =
        (a.value - b.value, joint_margin(a.variance.sqrt(), b.variance.sqrt(), -between));
    notes.extend(overstated(value, se));
    let limits = wald(value, se, question.confidence.z, [-1.0, 1.0]);
    let estimate = Estimate { value, se, limits, method: "Hanley-McNeil".into(), notes };
    let (hypothesis, df) = (question.hypothesis, f64::INFINITY);
    let test =
        Test::of_deviate("Hanley-McNeil", deviate(value, se), df, hypothesis.alternative, estimate);
    hypothesis.by_t(test, [-1.0, 1.0], df)
}

/// The correlation of two AUCs of this size, from binormal scores with this correlation.
///
/// With 50 cases and 50 controls this gives the paper's Table I, and carries it on past its edges.
fn of_areas(correlation: f64, area: f64) -> f64 {
    const OTHERS: f64 = 2.0 * 49.0;
    const STEPS: usize = 64;
    let squared = normal_quantile(area.clamp(1e-12, 1.0 - 1e-12)).powi(2);
    // The covariance of two wins whose margins are so correlated: Sheppard's integral, by
    // Simpson's rule, less a constant factor.
    let of_wins = |correlation: f64| {
        let step = correlation.asin() / STEPS as f64;
        let term = |i: usize| {
            let weight = if i.is_multiple_of(STEPS) { 1 } else { 2 + 2 * (i % 2) };
            let above = 1.0 + (step * i as f64).sin();
            if above > 0.0 { weight as f64 * (-squared / above).exp() } else { 0.0 }
        };
        step * (0..=STEPS).map(term).sum::<f64>()
    };
    // Two pairs of people share both members, one or none.
    let covariance = |correlation: f64| of_wins(correlation) + OTHERS * of_wins(correlation / 2.0);
    covariance(correlation) / covariance(1.0)
}

/// The rows of a class: the level of each score, and the number of people.
fn rows_of([a, b]: [&Units; 2], class: usize) -> impl Iterator<Item = ([Cell; 2], f64)> {
    let rows = a.cells.iter().zip(&b.cells).enumerate();
    rows.filter(move |(_, (cell, _))| **cell as usize % 2 == class)
        .map(move |(row, (first, second))| ([first / 2, second / 2], a.people.weights().of(row).0))
}

fn pearson(curves: [&Curve; 2], class: usize) -> Result<f64> {
    let units = [curves[0].paired_units()?, curves[1].paired_units()?];
    let scores = threads::map(curves, |curve| standardized(curve, class));
    let products = rows_of(units, class)
        .map(|([a, b], people)| people * scores[0][a as usize] * scores[1][b as usize]);
    Ok(products.sum())
}

/// Each level's score less the class's mean, scaled so that the class's squares add up to 1.
fn standardized(curve: &Curve, class: usize) -> Vec<f64> {
    let weights = &curve.levels.weights[class];
    let held = |level: &usize| weights[*level] > 0.0;
    let [first, last] = [(0..weights.len()).find(held), (0..weights.len()).rfind(held)]
        .map(|level| curve.score(level.unwrap_or(0)));
    // Measured from one end and in units of the range, scores neither overflow nor lose digits.
    let from_first = |score: Score| match (score, first) {
        (Score::Signed(a), Score::Signed(b)) => a.abs_diff(b) as f64,
        (Score::Unsigned(a), Score::Unsigned(b)) => a.abs_diff(b) as f64,
        (Score::Float(a), Score::Float(b)) => (a / 2.0 - b / 2.0).abs(),
        _ => f64::NAN,
    };
    let range = from_first(last);
    let place = |level| if held(&level) { from_first(curve.score(level)) / range } else { 0.0 };
    let mut scores: Vec<f64> = (0..weights.len()).map(place).collect();
    let sum =
        |of: &dyn Fn(f64) -> f64| scores.iter().zip(weights).map(|(&x, w)| w * of(x)).sum::<f64>();
    let mean = sum(&|score| score) / curve.totals.weights[class];
    let spread = (sum(&|score| (score - mean).powi(2)) * curve.people_per_weight()).sqrt();
    scores.iter_mut().for_each(|score| *score = (*score - mean) / spread);
    scores
}

/// Kendall's tau-b. Going up the first score, a Fenwick tree counts those below on the second.
fn kendall(curves: [&Curve; 2], class: usize) -> Result<f64> {
    let units = [curves[0].paired_units()?, curves[1].paired_units()?];
    let mut rows: Vec<_> = rows_of(units, class).collect();
    threads::sort_by_key(&mut rows, |&(levels, _)| levels);
    let mut tree: Vec<f64> = memory::zeros(curves[1].levels.len() + 1)?;
    let (mut passed, mut lead) = (0.0, 0.0);
    for tied in rows.chunk_by(|a, b| a.0[0] == b.0[0]) {
        let below = |level: usize| {
            let nodes =
                std::iter::successors(Some(level), |&node| (node > 0).then(|| node & (node - 1)));
            nodes.map(|node| tree[node]).sum::<f64>()
        };
        for &([_, level], people) in tied {
            lead += people * (below(level as usize) - (passed - below(level as usize + 1)));
        }
        for &([_, level], people) in tied {
            let mut node = level as usize + 1;
            while let Some(sum) = tree.get_mut(node) {
                *sum += people;
                node += 1 << node.trailing_zeros();
            }
            passed += people;
        }
    }
    let [a, b] = curves.map(|curve| {
        let per_weight = curve.people_per_weight();
        let people = curve.levels.weights[class].iter().map(|weight| (weight * per_weight).round());
        people.map(|tied| tied * (passed - tied) / 2.0).sum::<f64>()
    });
    Ok(lead / (a * b).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_corners_and_the_middle_of_the_published_table() {
        let published = [
            (0.10, 0.700, 0.09),
            (0.10, 0.975, 0.04),
            (0.30, 0.925, 0.21),
            (0.50, 0.850, 0.43),
            (0.70, 0.950, 0.58),
            (0.90, 0.700, 0.88),
            (0.90, 0.975, 0.82),
        ];
        for (correlation, area, entry) in published {
            assert!((of_areas(correlation, area) - entry).abs() < 0.0055);
        }
    }
}
