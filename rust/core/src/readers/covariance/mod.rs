//! How figures of merit vary together from one sample of cases to the next.

mod bootstrap;
mod figures;
mod products;

pub use figures::{Figures, Terms};
pub use products::Products;

use super::merit::{Merit, NOISE, SIGNAL, Sample};
use super::work;
use crate::Result;
use crate::error::{choose, require};
use crate::machine::Watcher;
use crate::random::Seed;

#[derive(Debug, Clone, Copy)]
pub enum Covariance {
    Jackknife,
    DeLong,
    Unbiased,
    Bootstrap { resamples: usize, seed: Seed },
}

/// One figure of merit on several samples of the same study.
pub struct Measured<'a> {
    pub merit: Merit,
    pub samples: &'a [Sample],
    pub values: &'a [f64],
    /// How many cases the study has.
    pub cases: usize,
}

/// Rows of a symmetric matrix, each as far as the diagonal.
pub type Triangle<T> = Vec<Vec<T>>;

impl Covariance {
    pub fn named(name: &str, resamples: usize, seed: Seed) -> Result<Self> {
        let methods = [
            ("jackknife", Self::Jackknife),
            ("delong", Self::DeLong),
            ("unbiased", Self::Unbiased),
            ("bootstrap", Self::Bootstrap { resamples, seed }),
        ];
        choose("a method for covariances", name, &methods)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Jackknife => "jackknife",
            Self::DeLong => "DeLong",
            Self::Unbiased => "unbiased",
            Self::Bootstrap { .. } => "bootstrap",
        }
    }

    pub(super) fn check(self, merit: &Merit) -> Result<()> {
        require!(
            !matches!(self, Self::DeLong) || merit.is_mean(),
            "DeLong's covariances are for a whole empirical area or a rate at a threshold. Use `covariance=jackknife` or `covariance=bootstrap`."
        );
        require!(
            !matches!(self, Self::Unbiased) || merit.is_u_statistic(),
            "Unbiased covariances and Gallas's method are for U-statistics: the empirical AUC, the whole LROC area, the weighted AFROC, or a rate among cases at a threshold. Use `method=or` with `covariance=jackknife`."
        );
        Ok(())
    }
}

impl Measured<'_> {
    /// How many cases are in any sample.
    pub fn cases_used(&self) -> usize {
        let mut used = vec![false; self.cases];
        self.samples
            .iter()
            .flat_map(|sample| &sample.cases)
            .for_each(|&case| used[case as usize] = true);
        used.iter().filter(|&&used| used).count()
    }

    /// For each sample, how much leaving out each of its cases changes the value.
    pub fn changes(&self, watcher: Watcher) -> Result<Vec<Vec<f64>>> {
        let mut changes = self.merit.leave_one_out(self.samples, watcher)?;
        for (changes, value) in changes.iter_mut().zip(self.values) {
            changes.iter_mut().for_each(|change| *change -= value);
        }
        Ok(changes)
    }

    /// Every case of the study is left out in turn. One that a reader did not read changes nothing.
    pub fn jackknife(&self, changes: &[Vec<f64>], watcher: Watcher) -> Result<Triangle<f64>> {
        let count = self.cases_used() as f64;
        let sums = Vec::from_iter(changes.iter().map(|changes| changes.iter().sum::<f64>()));
        let mut products = self.sums_over_shared_cases(changes, watcher)?;
        for (row, first) in products.iter_mut().zip(&sums) {
            for (product, second) in row.iter_mut().zip(&sums) {
                *product = (*product - first * second / count) * (count - 1.0) / count;
            }
        }
        Ok(products)
    }

    /// For each case of the study, the pseudovalue of a weighted sum of figures, shifted so that
    /// they average to it. NaN for a case that none of them has.
    pub fn pseudovalues(&self, changes: &[Vec<f64>], terms: &Terms) -> Vec<f64> {
        let (mut by_case, mut value) = (vec![None; self.cases], 0.0);
        for &(number, weight) in terms {
            value += weight * self.values[number];
            for (&case, change) in self.samples[number].cases.iter().zip(&changes[number]) {
                *by_case[case as usize].get_or_insert(0.0) += weight * change;
            }
        }
        let (count, mean) =
            (by_case.iter().flatten().count(), work::mean(by_case.iter().flatten().copied()));
        let pseudovalue = |change: f64| value - (count as f64 - 1.0) * (change - mean);
        by_case.into_iter().map(|change| change.map_or(f64::NAN, pseudovalue)).collect()
    }

    /// DeLong's structural components. A case's several lesions are summed, as a cluster's rows are.
    pub fn delong(&self, watcher: Watcher) -> Result<Triangle<f64>> {
        let components = self.samples.iter().zip(self.values).map(|(sample, value)| {
            let ((credits, all), sizes) = (self.merit.credits(sample), sample.sizes());
            let totals =
                [NOISE, SIGNAL].map(|side| sample.totals.iter().map(|own| own[side]).sum::<f64>());
            let component = |(credits, own): (&[f64; 2], &[f64; 2])| -> f64 {
                let sides = [NOISE, SIGNAL].into_iter().filter(|&side| {
                    own[side] > 0.0 && self.merit.only_side().is_none_or(|only| only == side)
                });
                let deviation =
                    |side: usize| credits[side] / all - value * own[side] / totals[side];
                sides.map(|side| deviation(side) * (sizes[side] / (sizes[side] - 1.0)).sqrt()).sum()
            };
            Vec::from_iter(credits.iter().zip(&sample.totals).map(component))
        });
        self.sums_over_shared_cases(&Vec::from_iter(components), watcher)
    }

    /// The sum of the products of two samples' terms, over the cases that both have.
    fn sums_over_shared_cases(
        &self,
        terms: &[Vec<f64>],
        watcher: Watcher,
    ) -> Result<Triangle<f64>> {
        let cost = self.cases + terms.iter().map(Vec::len).sum::<usize>() / 2;
        work::map(terms.len(), cost, watcher, |row| {
            let mut by_case = vec![0.0; self.cases];
            for (&case, &term) in self.samples[row].cases.iter().zip(&terms[row]) {
                by_case[case as usize] = term;
            }
            let product = |(sample, terms): (&Sample, &Vec<f64>)| -> f64 {
                sample
                    .cases
                    .iter()
                    .zip(terms)
                    .map(|(&case, term)| by_case[case as usize] * term)
                    .sum()
            };
            Vec::from_iter(self.samples.iter().zip(terms).take(row + 1).map(product))
        })
    }

    /// Samples with no case in common are independent, whatever an estimate says.
    pub fn figures(&self, covariances: &Triangle<f64>, watcher: Watcher) -> Result<Figures> {
        let grounds = self.samples.iter().map(|sample| self.merit.grounds(sample, watcher));
        Ok(Figures::new(self.values.to_vec(), grounds.collect::<Result<_>>()?, |row, column| {
            let mut shared = shared(&self.samples[row], &self.samples[column]);
            shared.next().map_or(0.0, |_| covariances[row][column])
        }))
    }
}

/// The places, in each of two samples, of the cases that both have.
fn shared<'a>(first: &'a Sample, second: &'a Sample) -> impl Iterator<Item = [usize; 2]> + 'a {
    let (mut a, mut b) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let (own, other) = (first.cases.get(a)?, second.cases.get(b)?);
            (a, b) = (a + usize::from(own <= other), b + usize::from(other <= own));
            if own == other {
                return Some([a - 1, b - 1]);
            }
        }
    })
}
