//! A revised score may leave nearly everybody where they were, and move a few people far.
//!
//! A sample that lacks those few shows little variance or none. So the margin of a difference
//! between the two scores has a floor, by the rule of three.

use crate::Result;
use crate::association::{add, sum_rows};
use crate::curve::{Clusters, People};
use crate::estimate::correlation;
use crate::input::Weights;
use crate::machine::memory;

/// Below this mean square, two scores differ only by rounding.
const ROUNDING: f64 = 1e-20;

/// How far a person whom these `rows` lack may move between their two `scores`, in the units of
/// the more spread one, times the number of rows that would move with them.
pub fn reach(
    people: &People,
    rows: usize,
    scores: impl Fn(usize) -> [f64; 2] + Sync,
) -> Result<f64> {
    reach_among(people.weights(), people.clusters.as_ref(), rows, scores)
}

/// The same for one row, as the share of people that it passes. `level` is below `levels`.
pub(super) fn reach_in_ranks(
    weights: Weights,
    rows: usize,
    levels: [usize; 2],
    level: impl Fn(usize) -> [usize; 2] + Sync,
) -> Result<f64> {
    let mut ranks: [Vec<f64>; 2] = [memory::zeros(levels[0])?, memory::zeros(levels[1])?];
    let mut total = 0.0;
    for row in 0..rows {
        let (count, weight) = weights.of(row);
        ranks.iter_mut().zip(level(row)).for_each(|(ranks, level)| ranks[level] += count * weight);
        total += count * weight;
    }
    for ranks in &mut ranks {
        let mut below = 0.0;
        for rank in ranks {
            (*rank, below) = ((below + *rank / 2.0) / total, below + *rank);
        }
    }
    reach_among(weights, None, rows, |row| [0, 1].map(|i| ranks[i][level(row)[i]]))
}

fn reach_among(
    weights: Weights,
    clusters: Option<&Clusters>,
    rows: usize,
    scores: impl Fn(usize) -> [f64; 2] + Sync,
) -> Result<f64> {
    let [total, squares, a, b] = sum_rows(rows, |row| {
        let ((count, weight), [a, b]) = (weights.of(row), scores(row));
        times(count * weight, [1.0, weight, a, b])
    });
    let (centres, people) = ([a / total, b / total], total * (total / squares));
    let per_weight = 1.0 / total;
    let share = |row: usize| weights.of(row).0 * weights.of(row).1 * per_weight;
    let centred = |row: usize| {
        let [a, b] = scores(row);
        [a - centres[0], b - centres[1]]
    };
    let [of_a, of_b, covariance] = sum_rows(rows, |row| {
        let [a, b] = centred(row);
        times(share(row), [a * a, b * b, a * b])
    });
    let agreement = correlation(covariance, [of_a, of_b]);
    if agreement <= 0.0 || of_a.min(of_b) < ROUNDING {
        return Ok(0.0);
    }
    let scales = [of_a, of_b].map(|variance| 1.0 / variance.sqrt());
    let standard = |row: usize| {
        let [a, b] = centred(row);
        [a * scales[0], b * scales[1]]
    };
    let [second, fourth, kurtosis, scatter] = sum_rows(rows, |row| {
        let [a, b] = standard(row);
        let (square, own) = ((a - b).powi(2), weights.of(row).1 * per_weight);
        times(share(row), [square, square * square, (a.powi(4) + b.powi(4)) / 2.0, own * square])
    });
    // So many people, who each moved so far, would give the same moments.
    let (moved, seen) = match second > ROUNDING {
        true => (people * second * second / fourth, (fourth / second).sqrt()),
        false => (0.0, 0.0),
    };
    // For a yes or a no, this is the way from one to the other.
    let across = (kurtosis + 3.0).sqrt();
    let mut together = 1.0;
    if let Some(clusters) = clusters {
        let mut sums: Vec<[f64; 2]> = memory::zeros(clusters.bound)?;
        for (row, &id) in clusters.ids.iter().enumerate() {
            let ([a, b], sum) = (standard(row), &mut sums[id as usize]);
            *sum = add(*sum, [share(row), share(row) * (a - b)]);
        }
        let [bunching, shown] = sum_rows(sums.len(), |id| sums[id].map(|sum| sum * sum));
        let others = (people * bunching - 1.0).max(ROUNDING);
        // Until moves show how alike they are, a cluster's rows count as copies. Rows that are only
        // a little alike drift together, which the variance shows, and do not leap together.
        let shown =
            if moved > 0.0 { ((shown / scatter - 1.0) / others).clamp(0.0, 1.0) } else { 1.0 };
        together += others * ((1.0 + moved * shown) / (1.0 + moved)).powi(2);
    }
    // Scores that seldom agree are not one revised, and their variance can be trusted.
    Ok(agreement.powi(4) * together * seen.max(across / (1.0 + moved)) * of_a.max(of_b).sqrt())
}

#[inline(always)]
fn times<const N: usize>(factor: f64, mut terms: [f64; N]) -> [f64; N] {
    terms.iter_mut().for_each(|term| *term *= factor);
    terms
}
