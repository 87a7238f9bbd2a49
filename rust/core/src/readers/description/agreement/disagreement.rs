//! How far two series of ratings are apart: on the same case, and on any two cases.

use std::str::FromStr;

use crate::error::choose;
use crate::{Error, Result};

/// Each is one less the ratio of the disagreement seen to that expected by chance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Coefficient {
    /// Quadratic kappa in which chance never pairs a case with itself. In a complete table that is
    /// the two-way intraclass correlation for absolute agreement of single ratings.
    Intraclass,
    QuadraticKappa,
    LinearKappa,
    Kappa,
}

impl FromStr for Coefficient {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("icc", Self::Intraclass),
            ("quadratic_kappa", Self::QuadraticKappa),
            ("linear_kappa", Self::LinearKappa),
            ("kappa", Self::Kappa),
        ];
        choose("a measure of agreement", name, &choices)
    }
}

/// Disagreement, summed over cases.
#[derive(Debug, Clone, Copy, Default)]
pub struct Disagreement {
    pub seen: f64,
    pub by_chance: f64,
}

impl std::ops::AddAssign for Disagreement {
    fn add_assign(&mut self, other: Self) {
        self.seen += other.seen;
        self.by_chance += other.by_chance;
    }
}

impl Coefficient {
    pub fn is_squared(self) -> bool {
        matches!(self, Self::Intraclass | Self::QuadraticKappa)
    }

    pub fn distance(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Intraclass | Self::QuadraticKappa => (a - b) * (a - b),
            Self::LinearKappa => (a - b).abs(),
            Self::Kappa => f64::from(a != b),
        }
    }

    /// For each of `these`, the sum of its distances to all of `those`.
    fn distances(self, these: &[f64], those: &[f64]) -> Vec<f64> {
        let n = those.len() as f64;
        if self.is_squared() {
            // Measured from one of them, ratings that are all equal have no spread at all.
            let mean = those[0] + those.iter().map(|b| b - those[0]).sum::<f64>() / n;
            let spread: f64 = those.iter().map(|&b| self.distance(b, mean)).sum();
            return these.iter().map(|&a| n * self.distance(a, mean) + spread).collect();
        }
        let mut sorted = those.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let mut sums = vec![0.0];
        for (index, b) in sorted.iter().enumerate() {
            sums.push(sums[index] + (b - sorted[0]));
        }
        let to_all = |&a: &f64| {
            let (below, up_to) =
                (sorted.partition_point(|&b| b < a), sorted.partition_point(|&b| b <= a));
            let above = sorted.len() - up_to;
            if self == Self::Kappa {
                return (below + above) as f64;
            }
            (below as f64 - above as f64) * (a - sorted[0]) - sums[below]
                + (sums[sorted.len()] - sums[up_to])
        };
        these.iter().map(to_all).collect()
    }

    /// The disagreement of two sessions on three cases or more, and what each case adds to it.
    pub fn between(self, first: &[f64], second: &[f64]) -> (Disagreement, Vec<Disagreement>) {
        let summed = |n: usize, seen: f64, all_pairs: f64| {
            let by_chance = match self {
                Self::Intraclass => (all_pairs - seen) / (n - 1) as f64,
                _ => all_pairs / n as f64,
            };
            Disagreement { seen, by_chance }
        };
        let n = first.len();
        let (rows, columns) = (self.distances(first, second), self.distances(second, first));
        let seen = |case: usize| self.distance(first[case], second[case]);
        let all_pairs = rows.iter().sum();
        let whole = summed(n, (0..n).map(seen).sum(), all_pairs);
        let share = |case: usize| {
            let others = all_pairs - rows[case] - columns[case] + seen(case);
            let without = summed(n - 1, whole.seen - seen(case), others);
            Disagreement { seen: seen(case), by_chance: whole.by_chance - without.by_chance }
        };
        (whole, (0..n).map(share).collect())
    }
}
