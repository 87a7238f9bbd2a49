//! The table that counting produces.

use serde::{Deserialize, Serialize};

use crate::input::{CASE, CONTROL, Key};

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
        // Stable, so that sums have a fixed order.
        table.sort_by_key(|level| level.key);
        Self::from_ordered(table.into_iter(), keep_squares)
    }

    /// Both sets of people, by one walk up the two tables.
    pub fn joined(&self, other: &Self) -> Self {
        let mut next = [0; 2];
        let lowest_left = |_| {
            let side = match (self.keys.get(next[0]), other.keys.get(next[1])) {
                (Some(own), Some(others)) => usize::from(others < own),
                (own, _) => usize::from(own.is_none()),
            };
            next[side] += 1;
            [self, other][side].row(next[side] - 1)
        };
        Self::from_ordered((0..self.len() + other.len()).map(lowest_left), self.squares.is_some())
    }

    fn from_ordered(table: impl ExactSizeIterator<Item = Level>, keep_squares: bool) -> Self {
        let pair = || [0, 1].map(|_| Vec::with_capacity(table.len()));
        let (mut keys, mut weights) = (Vec::with_capacity(table.len()), pair());
        let (mut squares, mut table) = (keep_squares.then(pair), table.peekable());
        while let Some(mut level) = table.next() {
            while let Some(tied) = table.next_if(|next| next.key == level.key) {
                level = level.joined(tied);
            }
            keys.push(level.key);
            for class in [CONTROL, CASE] {
                weights[class].push(level.weights[class]);
                squares.iter_mut().for_each(|squares| squares[class].push(level.squares[class]));
            }
        }
        keys.shrink_to_fit();
        weights.iter_mut().chain(squares.iter_mut().flatten()).for_each(Vec::shrink_to_fit);
        Self { keys, weights, squares }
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
