//! Sums over the levels, in blocks, so that later passes can start anywhere and on any thread.

use std::ops::{Add, Range};

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::count::Levels;
use crate::error::require;
use crate::input::{CASE, CONTROL};
use crate::machine::threads;

const BLOCK: usize = 1 << 16;

/// Pairs are `[controls, cases]`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Totals {
    pub weights: [f64; 2],
    pub squares: [f64; 2],
    /// The AUC. NaN if a class is empty.
    pub area: f64,
    pub blocks: Vec<Block>,
}

/// Consecutive levels, and the weight on either side of them. Both sides are sums, never
/// differences, so that an empty side is exactly 0 with fractional weights too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Block {
    pub levels: Range<usize>,
    pub below: [f64; 2],
    pub above: [f64; 2],
}

/// Some levels' weight in each class, and the pairs among them that each class wins.
#[derive(Clone, Copy, Default)]
struct Contest {
    weights: [f64; 2],
    wins: [f64; 2],
}

impl Contest {
    #[inline(always)]
    fn level(controls: f64, cases: f64) -> Self {
        Self { weights: [controls, cases], wins: [controls * cases / 2.0; 2] }
    }

    /// Adds levels that all lie above these.
    #[inline(always)]
    fn then(self, higher: Self) -> Self {
        let won =
            |class: usize| higher.wins[class] + higher.weights[class] * self.weights[1 - class];
        Self {
            weights: [0, 1].map(|class| self.weights[class] + higher.weights[class]),
            wins: [0, 1].map(|class| self.wins[class] + won(class)),
        }
    }
}

impl Totals {
    pub fn new(levels: &Levels) -> Self {
        let [controls, cases] = &levels.weights;
        let parts = threads::map(threads::ranges(levels.len(), BLOCK), |range| {
            let pairs = controls[range.clone()].iter().zip(&cases[range.clone()]);
            let contest = pairs.map(|(&controls, &cases)| Contest::level(controls, cases));
            let contest = contest.fold(Contest::default(), Contest::then);
            let squares = levels.squares.as_ref().map_or(contest.weights, |squares| {
                squares.each_ref().map(|squares| squares[range.clone()].iter().fold(0.0, f64::add))
            });
            (contest, squares, range)
        });
        Self::of_blocks(parts)
    }

    /// Of consecutive parts of a curve, from each one's number of levels and its own totals.
    pub fn joined<'a>(parts: impl Iterator<Item = (usize, &'a Self)>) -> Self {
        let mut end = 0;
        let block = |(len, part): (usize, &Self)| {
            let pairs = part.weights[CONTROL] * part.weights[CASE];
            let won = if pairs > 0.0 { part.area * pairs } else { 0.0 };
            end += len;
            (
                Contest { weights: part.weights, wins: [pairs - won, won] },
                part.squares,
                end - len..end,
            )
        };
        Self::of_blocks(parts.map(block).collect())
    }

    fn of_blocks(parts: Vec<(Contest, [f64; 2], Range<usize>)>) -> Self {
        let (mut all, mut blocks) = (Contest::default(), vec![]);
        for (contest, _, levels) in &parts {
            blocks.push(Block { levels: levels.clone(), below: all.weights, above: [0.0; 2] });
            all = all.then(*contest);
        }
        let squares = [0, 1].map(|class| parts.iter().fold(0.0, |sum, part| sum + part.1[class]));
        for i in (1..blocks.len()).rev() {
            blocks[i - 1].above =
                [0, 1].map(|class| blocks[i].above[class] + parts[i].0.weights[class]);
        }
        let area = all.wins[CASE] / (all.wins[CASE] + all.wins[CONTROL]);
        Self { weights: all.weights, squares, area, blocks }
    }

    /// Refuses weights so extreme that their products would leave the range of a float.
    pub fn checked(levels: &Levels) -> Result<Self> {
        let totals = Self::new(levels);
        for total in totals.weights {
            require!(
                total == 0.0 || (1e-100..=1e100).contains(&total),
                "A class's weights add up to {total:.1e}. Rescale them so that the sum lies between 1e-100 and 1e100."
            );
        }
        Ok(totals)
    }
}
