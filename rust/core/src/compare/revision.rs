//! A revised score may leave nearly everybody where they were, and move a few people far.
//!
//! A sample that lacks those few shows little variance or none. So the margin of a difference
//! between the two scores has a floor, by the rule of three.

use crate::Result;
use crate::association::{add, sum_rows};
use crate::curve::{Clusters, People};
use crate::estimate::{copies, correlation};
use crate::input::Weights;
use crate::machine::memory;

/// Below this mean square, two scores differ only by rounding.
pub const ROUNDING: f64 = 1e-20;

/// What a sample shows of the moves between two scores. Distances are in standard deviations.
#[derive(Clone, Copy, Default)]
pub struct Revision {
    /// So many people, who each moved as far as `seen`, would give the same moments.
    moved: f64,
    seen: f64,
    /// For a yes or a no, this is the way from one to the other.
    across: f64,
    /// How far out those who moved lie, against those who make the scores' variance, in squares.
    outlying: f64,
    /// From a distance to a reach.
    scale: f64,
}

impl Revision {
    pub fn new(
        people: &People,
        rows: usize,
        scores: impl Fn(usize) -> [f64; 2] + Sync,
    ) -> Result<Self> {
        Self::among(people.weights(), people.clusters.as_ref(), rows, scores)
    }

    /// How far a person whom the sample lacks may move, in the units of the more spread score,
    /// times the number of rows that would move with them.
    pub fn reach(self) -> f64 {
        self.reach_in_class(0.0)
    }

    /// The same for a class that is this `share` of everybody. A common class has few people far
    /// out, and many moves among the rest say little of theirs.
    pub fn reach_in_class(self, share: f64) -> f64 {
        let moved = self.moved * libm::pow(self.outlying.min(1.0), share);
        self.scale * self.seen.max(self.across / (1.0 + moved))
    }

    fn among(
        weights: Weights,
        clusters: Option<&Clusters>,
        rows: usize,
        scores: impl Fn(usize) -> [f64; 2] + Sync,
    ) -> Result<Self> {
        // About one of the rows, the squares lose few digits to the mean's.
        let pivot = scores(0);
        let [total, squares, a, b, aa, bb, ab] = weighted_sums(weights, rows, |row, weight| {
            let [a, b] = scores(row);
            let (a, b) = (a - pivot[0], b - pivot[1]);
            [1.0, weight, a, b, a * a, b * b, a * b]
        });
        let (people, [a, b]) = (total * (total / squares), [a / total, b / total]);
        let variances @ [of_a, of_b] = [aa / total - a * a, bb / total - b * b];
        let agreement = correlation(ab / total - a * b, variances);
        if agreement <= 0.0 || of_a.min(of_b) < ROUNDING {
            return Ok(Self::default());
        }
        let centres = [pivot[0] + a, pivot[1] + b];
        let scales = variances.map(|variance| 1.0 / variance.sqrt());
        let standard = |row: usize| {
            let [a, b] = scores(row);
            [(a - centres[0]) * scales[0], (b - centres[1]) * scales[1]]
        };
        let sums = weighted_sums(weights, rows, |row, weight| {
            let [a, b] = standard(row);
            let (square, midway) = ((a - b) * (a - b), (a + b) / 2.0);
            let fourths = ((a * a) * (a * a) + (b * b) * (b * b)) / 2.0;
            [square, square * square, fourths, square * midway * midway, weight * square]
        });
        let [second, fourth, kurtosis, outward, scatter] = sums.map(|sum| sum / total);
        let [moved, seen, outlying] = match second > ROUNDING {
            true => [
                people * second * second / fourth,
                (fourth / second).sqrt(),
                outward / second / kurtosis,
            ],
            false => [0.0; 3],
        };
        let mut together = 1.0;
        if let Some(clusters) = clusters {
            let mut sums: Vec<[f64; 2]> = memory::zeros(clusters.bound)?;
            for (row, &id) in clusters.ids.iter().enumerate() {
                let ([a, b], (count, weight)) = (standard(row), weights.of(row));
                let (share, sum) = (count * weight / total, &mut sums[id as usize]);
                *sum = add(*sum, [share, share * (a - b)]);
            }
            let [bunching, shown] = sum_rows(sums.len(), |id| sums[id].map(|sum| sum * sum));
            // Until moves show how alike they are, a cluster's rows count as copies.
            let rows = (people * bunching).max(1.0);
            let shown = if moved > 0.0 { (shown * total / scatter).clamp(1.0, rows) } else { rows };
            together = copies((rows + moved * shown) / (1.0 + moved), rows);
        }
        // Scores that seldom agree are not one revised, and their variance can be trusted.
        let scale = agreement.powi(4) * together * of_a.max(of_b).sqrt();
        Ok(Self { moved, seen, across: (kurtosis + 3.0).sqrt(), outlying, scale })
    }
}

/// The reach of one row, as the share of people that it passes. `level` is below `levels`.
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
    // Looking up a row's levels would miss the cache on every pass.
    let mut of_rows: Vec<[f64; 2]> = memory::zeros(rows)?;
    for (row, own) in of_rows.iter_mut().enumerate() {
        let [a, b] = level(row);
        *own = [ranks[0][a], ranks[1][b]];
    }
    Ok(Revision::among(weights, None, rows, |row| of_rows[row])?.reach())
}

/// Sums over the people. `terms` gets a row, and the weight of each person in it.
fn weighted_sums<const N: usize>(
    weights: Weights,
    rows: usize,
    terms: impl Fn(usize, f64) -> [f64; N] + Sync,
) -> [f64; N] {
    if weights.is_plain() {
        return sum_rows(rows, |row| terms(row, 1.0));
    }
    sum_rows(rows, |row| {
        let (count, weight) = weights.of(row);
        terms(row, weight).map(|term| count * weight * term)
    })
}
