//! Weights that are added at levels one by one, with the weight below any level always at hand.
//!
//! This is a Fenwick tree made sixteen wide. Each node holds the running sums of its children, so
//! adding is one vector operation a tier, reading is one load a tier, and neither branches.

use crate::Result;
use crate::machine::lanes::{LANES, Lanes};
use crate::machine::memory;

/// How many rows ahead a sweep asks for the memory that it will need.
pub const AHEAD: usize = 32;

pub struct Tally {
    nodes: Vec<Lanes>,
    /// Where each tier but the leaves starts.
    tiers: Vec<usize>,
    /// For each child, 1 in the lanes after it.
    after: [Lanes; LANES],
    /// The same, with the credit for a tie in its own lane.
    after_leaf: [Lanes; LANES],
    pub total: f64,
}

impl Tally {
    pub fn new(levels: usize, tie_credit: f64) -> Result<Self> {
        let mut width = levels.div_ceil(LANES);
        let (mut tiers, mut nodes) = (vec![], width);
        while width > 1 {
            tiers.push(nodes);
            width = width.div_ceil(LANES);
            nodes += width;
        }
        let masks = |own: f64| {
            std::array::from_fn(|child| {
                Lanes::from_fn(
                    |lane| if lane == child { own } else { f64::from(u8::from(lane > child)) },
                )
            })
        };
        let (after, after_leaf) = (masks(0.0), masks(tie_credit));
        Ok(Self { nodes: memory::zeros(nodes)?, tiers, after, after_leaf, total: 0.0 })
    }

    #[inline(always)]
    pub fn add(&mut self, mut level: usize, weight: f64) {
        self.total += weight;
        self.nodes[level / LANES] += self.after_leaf[level % LANES] * weight;
        for &start in &self.tiers {
            level /= LANES;
            self.nodes[start + level / LANES] += self.after[level % LANES] * weight;
        }
    }

    /// Asks for the level's leaf and its parent ahead of their use. With millions of levels,
    /// neither tier fits in the nearer caches.
    #[inline(always)]
    pub fn prefetch(&self, level: usize) {
        let parent = self.tiers.first().map_or(0, |start| start + level / (LANES * LANES));
        for node in [level / LANES, parent] {
            let sums = &self.nodes[node].0;
            memory::prefetch(&sums[0]);
            memory::prefetch(&sums[LANES / 2]);
        }
    }

    /// Multiplies every weight so far.
    pub fn scale(&mut self, factor: f64) {
        self.total *= factor;
        self.nodes.iter_mut().for_each(|node| *node = *node * factor);
    }

    /// The weight below the level, and the credit for that at it.
    #[inline(always)]
    pub fn below(&self, mut level: usize) -> f64 {
        let mut below = self.nodes[level / LANES].0[level % LANES];
        for &start in &self.tiers {
            level /= LANES;
            below += self.nodes[start + level / LANES].0[level % LANES];
        }
        below
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn matches_adding_up(levels in 1..5000usize, added in vec((0..5000usize, 0..9u8), 1..60)) {
            let added: Vec<_> = added.iter().map(|&(at, n)| (at % levels, f64::from(n))).collect();
            let mut tally = Tally::new(levels, 0.5).unwrap();
            added.iter().for_each(|&(level, weight)| tally.add(level, weight));
            for &(asked, _) in &added {
                let credit = |level: usize| f64::from(u8::from(level < asked) + u8::from(level <= asked));
                let below: f64 = added.iter().map(|&(level, weight)| weight * credit(level) / 2.0).sum();
                prop_assert_eq!(tally.below(asked), below);
            }
        }
    }
}
