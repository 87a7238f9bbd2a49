//! Sums of products of two readers' pair scores, from which unbiased covariances follow.
//!
//! A pair is a normal and a diseased case, and scores 1, 1/2 or 0. No table of pairs is made:
//! products that share one case come from each case's total, and those that share both from one
//! sweep over a Fenwick tree.

use std::ops::Add;

use super::{Measured, Triangle, shared};
use crate::Result;
use crate::machine::Watcher;
use crate::readers::merit::{Item, NOISE, SIGNAL, Sample};
use crate::readers::work;

/// Over the products whose pairs have the same two cases, the same diseased case, the same normal
/// case, and any cases. Each kind includes the first, and the last includes all.
#[derive(Debug, Clone, Copy, Default)]
pub struct Products {
    pub sums: [f64; 4],
    pub counts: [f64; 4],
}

impl Add for Products {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let add = |a: [f64; 4], b: [f64; 4]| std::array::from_fn(|kind| a[kind] + b[kind]);
        Self { sums: add(self.sums, other.sums), counts: add(self.counts, other.counts) }
    }
}

impl Products {
    /// The same four kinds with no overlap: both cases shared, only the diseased, only the normal, none.
    pub fn exclusive(self) -> Self {
        let part = |[both, diseased, normal, all]: [f64; 4]| {
            [both, diseased - both, normal - both, all - diseased - normal + both]
        };
        Self { sums: part(self.sums), counts: part(self.counts) }
    }

    /// The product of the means, less an unbiased estimate of the product of their expectations.
    pub fn covariance(self) -> f64 {
        let apart = self.exclusive();
        self.sums[3] / self.counts[3] - apart.sums[3] / apart.counts[3]
    }
}

impl Measured<'_> {
    pub fn products(&self, watcher: Watcher) -> Result<Triangle<Products>> {
        let credits = Vec::from_iter(self.samples.iter().map(|sample| self.merit.credits(sample)));
        let sizes = Vec::from_iter(self.samples.iter().map(Sample::sizes));
        let only = self.merit.only_side();
        let of_pair = |a: usize, b: usize| {
            let (samples, all) =
                ([&self.samples[a], &self.samples[b]], credits[a].1 * credits[b].1);
            let places = Vec::from_iter(shared(samples[0], samples[1]));
            let (mut sums, mut cases) = ([0.0; 2], [0.0; 2]);
            for &[i, j] in &places {
                let side = only.unwrap_or(usize::from(samples[0].totals[i][SIGNAL] > 0.0));
                sums[side] += credits[a].0[i][side] * credits[b].0[j][side];
                cases[side] += 1.0;
            }
            // A rate is a mean over single cases, which have no partners.
            let partners = |side: usize| {
                if only.is_some() { 1.0 } else { sizes[a][1 - side] * sizes[b][1 - side] }
            };
            let pairs = cases[NOISE] * cases[SIGNAL];
            let both = if pairs > 0.0 { on_the_same_pairs(samples, &places) } else { 0.0 };
            Products {
                sums: [both, sums[SIGNAL], sums[NOISE], self.values[a] * self.values[b] * all],
                counts: [
                    pairs,
                    cases[SIGNAL] * partners(SIGNAL),
                    cases[NOISE] * partners(NOISE),
                    all,
                ],
            }
        };
        let pairs = Vec::from_iter((0..sizes.len()).flat_map(|a| (0..=a).map(move |b| (a, b))));
        let cost = 60 * self.samples[0].len();
        let mut found =
            work::map(pairs.len(), cost, watcher, |i| of_pair(pairs[i].0, pairs[i].1))?.into_iter();
        Ok((1..=sizes.len()).map(|length| found.by_ref().take(length).collect()).collect())
    }
}

/// The sum, over the pairs that both read, of one reader's score times the other's.
fn on_the_same_pairs([first, second]: [&Sample; 2], places: &[[usize; 2]]) -> f64 {
    // The first reader's levels are swept from the lowest rating. A signal asks twice, before and
    // after the noise that it ties with is entered, which gives that noise half credit.
    let mut by_level = vec![0; first.ratings.len() + 1];
    let joint = || {
        places.iter().flat_map(|&[i, j]| {
            first.items(i).iter().flat_map(move |a| second.items(j).iter().map(move |b| (a, b)))
        })
    };
    joint().for_each(|(a, _)| by_level[a.level as usize + 1] += 1);
    for level in 1..by_level.len() {
        by_level[level] += by_level[level - 1];
    }
    let mut sorted =
        vec![(0, Item { level: 0, side: 0, weight: 0.0 }); by_level[by_level.len() - 1]];
    for (a, b) in joint() {
        sorted[by_level[a.level as usize]] = (a.level, Item { weight: a.weight * b.weight, ..*b });
        by_level[a.level as usize] += 1;
    }
    let (mut noise, mut sum) = (Fenwick::new(second.ratings.len()), 0.0);
    for tied in sorted.chunk_by(|a, b| a.0 == b.0).rev() {
        let of = |side: usize| {
            tied.iter().map(|entry| entry.1).filter(move |b| usize::from(b.side) == side)
        };
        let ask =
            |noise: &Fenwick| of(SIGNAL).map(|b| b.weight * noise.beaten_at(b.level)).sum::<f64>();
        let before = ask(&noise);
        let entered = of(NOISE).map(|b| noise.enter(b.level)).count();
        sum += if entered == 0 { before } else { (before + ask(&noise)) / 2.0 };
    }
    sum
}

/// Counts by level, with sums over the lower ratings in logarithmic time.
struct Fenwick {
    tree: Vec<u32>,
    at: Vec<u32>,
}

impl Fenwick {
    fn new(levels: usize) -> Self {
        Self { tree: vec![0; levels + 1], at: vec![0; levels] }
    }

    fn enter(&mut self, level: u32) {
        self.at[level as usize] += 1;
        let mut node = self.at.len() - level as usize;
        while node < self.tree.len() {
            self.tree[node] += 1;
            node += node & node.wrapping_neg();
        }
    }

    /// Those rated lower, and half of those tied.
    fn beaten_at(&self, level: u32) -> f64 {
        let (mut node, mut lower) = (self.at.len() - 1 - level as usize, 0);
        while node > 0 {
            lower += self.tree[node];
            node &= node - 1;
        }
        f64::from(lower) + f64::from(self.at[level as usize]) / 2.0
    }
}
