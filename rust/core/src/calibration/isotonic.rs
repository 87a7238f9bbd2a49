//! The rising step function of the risks that is closest to the outcomes.

use super::risks::{Risks, TASK, TIED};
use crate::input::CASE;
use crate::machine::threads;

/// Levels that are pooled at a time, in the first-level cache.
const TILE: usize = 1 << 10;

/// Consecutive levels that share one fitted rate. It begins where the pool before it ends.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pool {
    pub end: usize,
    pub weight: f64,
    pub cases: f64,
}

impl Pool {
    #[inline(always)]
    pub fn rate(&self) -> f64 {
        self.cases / self.weight
    }

    /// Equal rates are pooled, whatever the scale of the weights.
    #[inline(always)]
    fn is_below(&self, next: &Self) -> bool {
        self.cases * next.weight < (1.0 - TIED) * next.cases * self.weight
    }
}

/// Pools adjacent violators: takes in the next pool, and leaves the rates strictly rising.
#[inline(always)]
pub(super) fn push(pools: &mut Vec<Pool>, mut next: Pool) {
    while let Some(last) = pools.pop_if(|last| !last.is_below(&next)) {
        next = Pool {
            end: next.end,
            weight: last.weight + next.weight,
            cases: last.cases + next.cases,
        };
    }
    pools.push(next);
}

/// Merges each run of rates that do not rise, and says how many pools are left at the front.
///
/// Violators may be pooled in any order. This order has no branch for chance to mislead.
#[inline(always)]
fn merge_descents(pools: &mut [Pool]) -> usize {
    let (mut kept, mut previous, mut run) = (0, pools[0], pools[0]);
    for index in 1..pools.len() {
        let next = pools[index];
        let rises = previous.is_below(&next);
        pools[kept] = run;
        kept += usize::from(rises);
        let carried = |sum: f64| f64::from_bits(sum.to_bits() & u64::from(rises).wrapping_sub(1));
        run = Pool {
            end: next.end,
            weight: carried(run.weight) + next.weight,
            cases: carried(run.cases) + next.cases,
        };
        previous = next;
    }
    pools[kept] = run;
    kept + 1
}

/// Takes in more levels, each given as a pool of its own.
pub(crate) fn extend(pools: &mut Vec<Pool>, mut levels: impl ExactSizeIterator<Item = Pool>) {
    let mut tile = Vec::with_capacity(levels.len().min(TILE));
    while levels.len() > 0 {
        tile.clear();
        tile.extend(levels.by_ref().take(TILE));
        let mut left = tile.len();
        for _ in 0..3 {
            left = merge_descents(&mut tile[..left]);
        }
        tile[..left].iter().for_each(|&pool| push(pools, pool));
    }
}

impl Risks<'_> {
    /// The isotonic regression of the outcome on the risk. Tied risks are one level already.
    pub fn isotonic(&self) -> Vec<Pool> {
        let parts = threads::map(threads::ranges(self.stated.len(), TASK), |levels| {
            let alone = |level| Pool {
                end: level + 1,
                weight: self.weight(level),
                cases: self.at(level)[CASE],
            };
            let mut pools = vec![];
            extend(&mut pools, levels.map(alone));
            pools
        });
        let mut pools = vec![];
        parts.into_iter().flatten().for_each(|pool| push(&mut pools, pool));
        pools
    }
}

/// Each level's fitted rate.
pub(super) fn fitted(pools: &[Pool]) -> Vec<f64> {
    let mut rates = Vec::with_capacity(pools.last().map_or(0, |pool| pool.end));
    pools.iter().for_each(|pool| rates.resize(pool.end, pool.rate()));
    rates
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn merging_descents_first_changes_nothing(
            counts in prop::collection::vec((0..3u8, 0..3u8), 1..3000),
        ) {
            let levels = (1..).zip(counts).map(|(end, (cases, controls))| Pool {
                end,
                weight: f64::from(cases + controls).max(1.0),
                cases: f64::from(cases),
            });
            let levels: Vec<Pool> = levels.collect();
            let (mut quick, mut plain) = (vec![], vec![]);
            extend(&mut quick, levels.iter().copied());
            levels.iter().for_each(|&level| push(&mut plain, level));
            prop_assert_eq!(quick, plain);
        }
    }
}
