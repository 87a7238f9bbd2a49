//! The table that counting produces.

use serde::{Deserialize, Serialize};

use crate::input::Key;

/// The distinct scores, least risky first. Each has some weight. Pairs are `[controls, cases]`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    pub keys: Vec<Key>,
    /// The number of people, or the sum of their sampling weights.
    pub weights: [Vec<f64>; 2],
    /// The sum of squared sampling weights, if there are any.
    pub squares: Option<[Vec<f64>; 2]>,
}

/// One row of [`Levels`].
#[derive(Debug, Clone, Copy, Default)]
pub struct Level {
    pub key: Key,
    pub weights: [f64; 2],
    pub squares: [f64; 2],
}

impl Level {
    /// With another's people too.
    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        let add = |own: [f64; 2], more: [f64; 2]| [own[0] + more[0], own[1] + more[1]];
        Self {
            key: self.key,
            weights: add(self.weights, other.weights),
            squares: add(self.squares, other.squares),
        }
    }
}

impl Levels {
    /// Orders the rows of a table, adds those with equal keys and drops the empty ones.
    pub fn from_table(mut table: Vec<Level>, keep_squares: bool) -> Self {
        table.retain(|level| level.weights != [0.0; 2]);
        // Stable, so that sums have a fixed order and joining two tables takes linear time.
        table.sort_by_key(|level| level.key);
        table.dedup_by(|next, kept| {
            let same = next.key == kept.key;
            if same {
                *kept = kept.joined(*next);
            }
            same
        });
        let columns = |pair: fn(&Level) -> [f64; 2]| {
            [0, 1].map(|class| table.iter().map(|level| pair(level)[class]).collect())
        };
        Self {
            keys: table.iter().map(|level| level.key).collect(),
            weights: columns(|level| level.weights),
            squares: keep_squares.then(|| columns(|level| level.squares)),
        }
    }

    #[inline(always)]
    pub fn row(&self, level: usize) -> Level {
        let pair = |[controls, cases]: &[Vec<f64>; 2]| [controls[level], cases[level]];
        Level { key: self.keys[level], weights: pair(&self.weights), squares: pair(self.squares()) }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Sums of squared weights. Without sampling weights each person weighs 1, so these are counts.
    pub fn squares(&self) -> &[Vec<f64>; 2] {
        self.squares.as_ref().unwrap_or(&self.weights)
    }
}
