//! The predictiveness curve (Pepe and others 2008): how the risks are spread over the people.

use super::isotonic::fitted;
use super::risks::{Risks, Side, running_sums};
use crate::curve::{RunningSum, first_level};
use crate::input::{CASE, CONTROL};

impl Risks<'_> {
    /// Five columns, with a row for each level: the share of people with that risk or a lower one,
    /// the risk, its isotonic fit, and the same share among cases and among controls.
    ///
    /// Given shares of people, there is a row for each, at the lowest level that reaches it.
    pub fn predictiveness(&self, shares: Option<&[f64]>) -> [Vec<f64>; 5] {
        if let Some(shares) = shares {
            return self.predictiveness_at(shares);
        }
        let running = |weight: &dyn Fn(usize) -> f64| {
            let mut sums = running_sums(self.levels(Side::Both).map(weight));
            let total = sums[sums.len() - 1];
            sums.iter_mut().for_each(|sum| *sum /= total);
            sums
        };
        [
            running(&|level| self.weight(level)),
            self.stated.to_vec(),
            fitted(&self.isotonic()),
            running(&|level| self.at(level)[CASE]),
            running(&|level| self.at(level)[CONTROL]),
        ]
    }

    fn predictiveness_at(&self, shares: &[f64]) -> [Vec<f64>; 5] {
        let (len, pools) = (self.stated.len(), self.isotonic());
        let people = RunningSum::new(len, |level| self.weight(level));
        let levels =
            Vec::from_iter(shares.iter().map(|share| {
                first_level(len, |level| people.share_below(level + 1) >= share - 1e-12)
            }));
        let column = |value: &dyn Fn(usize) -> f64| levels.iter().copied().map(value).collect();
        let within = |class: usize| {
            let sum = RunningSum::new(len, |level| self.at(level)[class]);
            column(&|level| sum.share_below(level + 1))
        };
        [
            shares.to_vec(),
            column(&|level| self.stated[level]),
            column(&|level| pools[pools.partition_point(|pool| pool.end <= level)].rate()),
            within(CASE),
            within(CONTROL),
        ]
    }
}
