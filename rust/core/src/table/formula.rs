//! The few forms that indicators take: one share of the table, or two combined.

use super::cells::{Cells, FN, FP, TN, TP};
use crate::machine::lanes::Real;

/// Hits over hits and misses. Each is a set of cells, a bit for a cell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Share {
    pub hits: u8,
    pub misses: u8,
}

pub const SENSITIVITY: Share = Share { hits: 1 << TP, misses: 1 << FN };
pub const SPECIFICITY: Share = Share { hits: 1 << TN, misses: 1 << FP };
pub const PPV: Share = Share { hits: 1 << TP, misses: 1 << FP };
pub const NPV: Share = Share { hits: 1 << TN, misses: 1 << FN };
pub const ACCURACY: Share = Share { hits: 1 << TP | 1 << TN, misses: 1 << FP | 1 << FN };
pub const BASE_RATE: Share = Share { hits: 1 << TP | 1 << FN, misses: 1 << FP | 1 << TN };

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Formula {
    Share(Share),
    Reciprocal(Share),
    Odds(Share),
    Difference(Share, Share),
    Ratio(Share, Share),
    OddsRatio(Share, Share),
}

#[inline(always)]
pub fn sum_of<T: Real>(set: u8, cells: &[T; 4]) -> T {
    let first = set.trailing_zeros() as usize % 4;
    let mut sum = cells[first];
    for (cell, &value) in cells.iter().enumerate().skip(first + 1) {
        if set >> cell & 1 == 1 {
            sum = sum + value;
        }
    }
    sum
}

impl Share {
    pub const fn complement(self) -> Self {
        Self { hits: self.misses, misses: self.hits }
    }

    /// The weight of the hits, of the misses and of both.
    #[inline(always)]
    pub fn sums<T: Real>(self, cells: &[T; 4]) -> (T, T, T) {
        let (hits, misses) = (sum_of(self.hits, cells), sum_of(self.misses, cells));
        (hits, misses, hits + misses)
    }
}

impl Formula {
    /// One division at the end, so that equal ratios of counts give equal floats.
    #[inline(always)]
    pub fn value<T: Real>(self, cells: &[T; 4]) -> T {
        let (first, second) = self.shares();
        let (hits, misses, total) = first.sums(cells);
        let (other_hits, other_misses, other_total) = second.unwrap_or(first).sums(cells);
        match self {
            Self::Share(_) => hits / total,
            Self::Reciprocal(_) => total / hits,
            Self::Odds(_) => hits / misses,
            Self::Difference(..) => {
                (hits * other_total - other_hits * total) / (total * other_total)
            }
            Self::Ratio(..) => (hits * other_total) / (other_hits * total),
            Self::OddsRatio(..) => (hits * other_misses) / (other_hits * misses),
        }
    }

    /// The derivatives by the four cells.
    pub fn slopes(self, cells: Cells) -> Cells {
        let of_share = |share: Share| {
            let (hits, misses, total) = share.sums(&cells);
            let slope = |cell: usize| {
                f64::from(share.hits >> cell & 1) * misses
                    - f64::from(share.misses >> cell & 1) * hits
            };
            (hits / total, misses / total, [0, 1, 2, 3].map(|cell| slope(cell) / total / total))
        };
        let (first, second) = self.shares();
        let of_first @ (p, not_p, p_slopes) = of_share(first);
        let (q, not_q, q_slopes) = second.map_or(of_first, of_share);
        let (by_p, by_q) = match self {
            Self::Share(_) => (1.0, 0.0),
            Self::Reciprocal(_) => (-1.0 / (p * p), 0.0),
            Self::Odds(_) => (1.0 / (not_p * not_p), 0.0),
            Self::Difference(..) => (1.0, -1.0),
            Self::Ratio(..) => (1.0 / q, -p / (q * q)),
            Self::OddsRatio(..) => (not_q / (q * not_p * not_p), -p / (not_p * q * q)),
        };
        [0, 1, 2, 3].map(|cell| by_p * p_slopes[cell] + by_q * q_slopes[cell])
    }

    #[inline(always)]
    pub fn shares(self) -> (Share, Option<Share>) {
        match self {
            Self::Share(share) | Self::Reciprocal(share) | Self::Odds(share) => (share, None),
            Self::Difference(a, b) | Self::Ratio(a, b) | Self::OddsRatio(a, b) => (a, Some(b)),
        }
    }

    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Share(_) => [0.0, 1.0],
            Self::Difference(..) => [-1.0, 1.0],
            Self::Reciprocal(_) => [1.0, f64::INFINITY],
            Self::Odds(_) | Self::Ratio(..) | Self::OddsRatio(..) => [0.0, f64::INFINITY],
        }
    }
}
