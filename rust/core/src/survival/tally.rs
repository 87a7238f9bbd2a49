//! Weights that are added at levels one by one, with the weight below any level always at hand.
//!
//! This is a Fenwick tree made eight wide. Each node holds the running sums of its children, so
//! adding is one vector operation a tier, reading is one load a tier, and neither branches.

use std::array::from_fn;

use bytemuck::Zeroable;

use crate::Result;
use crate::machine::memory;

/// How many rows ahead a sweep asks for the memory that it will need.
pub const AHEAD: usize = 32;

const WIDTH: usize = 8;

/// One line of the cache.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct Node([f64; WIDTH]);

impl Node {
    #[inline(always)]
    fn add(&mut self, shares: Self, weight: f64) {
        let mut sums = self.0;
        sums.iter_mut().zip(shares.0).for_each(|(sum, share)| *sum += share * weight);
        self.0 = sums;
    }
}

pub struct Tally {
    nodes: Vec<Node>,
    /// Where each tier but the leaves starts.
    tiers: Vec<usize>,
    /// For each child, 1 in the lanes after it.
    after: [Node; WIDTH],
    /// The same, with the credit for a tie in its own lane.
    after_leaf: [Node; WIDTH],
    pub total: f64,
}

impl Tally {
    pub fn new(levels: usize, tie_credit: f64) -> Result<Self> {
        let mut width = levels.div_ceil(WIDTH);
        let (mut tiers, mut nodes) = (vec![], width);
        while width > 1 {
            tiers.push(nodes);
            width = width.div_ceil(WIDTH);
            nodes += width;
        }
        let masks = |own: f64| {
            let share = |lane, child| if lane == child { own } else { f64::from(lane > child) };
            from_fn(|child: usize| Node(from_fn(|lane| share(lane, child))))
        };
        let (after, after_leaf) = (masks(0.0), masks(tie_credit));
        Ok(Self { nodes: memory::zeros(nodes)?, tiers, after, after_leaf, total: 0.0 })
    }

    #[inline(always)]
    pub fn add(&mut self, mut level: usize, weight: f64) {
        self.total += weight;
        self.nodes[level / WIDTH].add(self.after_leaf[level % WIDTH], weight);
        for &start in &self.tiers {
            level /= WIDTH;
            self.nodes[start + level / WIDTH].add(self.after[level % WIDTH], weight);
        }
    }

    /// Asks for the level's leaf and the two nodes above it ahead of their use. With millions of
    /// levels, none of those tiers fits in the nearer caches.
    #[inline(always)]
    pub fn prefetch(&self, mut level: usize) {
        memory::prefetch(self.nodes.as_ptr().wrapping_add(level / WIDTH));
        for &start in self.tiers.iter().take(2) {
            level /= WIDTH;
            memory::prefetch(self.nodes.as_ptr().wrapping_add(start + level / WIDTH));
        }
    }

    /// Multiplies every weight so far.
    pub fn scale(&mut self, factor: f64) {
        self.total *= factor;
        self.nodes.iter_mut().flat_map(|node| &mut node.0).for_each(|sum| *sum *= factor);
    }

    /// The weight below the level, and the credit for that at it.
    #[inline(always)]
    pub fn below(&self, mut level: usize) -> f64 {
        let mut below = self.nodes[level / WIDTH].0[level % WIDTH];
        for &start in &self.tiers {
            level /= WIDTH;
            below += self.nodes[start + level / WIDTH].0[level % WIDTH];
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
