//! Covariances from resampled cases. Every reader gets the same resample.

use rand::Rng;

use super::{Measured, Triangle};
use crate::Result;
use crate::association::linear::dot;
use crate::error::require;
use crate::machine::Watcher;
use crate::random::{Seed, share};
use crate::readers::work;

impl Measured<'_> {
    /// Cases are drawn within their `strata`. Gives also how many resamples had an undefined value.
    pub fn bootstrap(
        &self,
        strata: &[Vec<u32>],
        resamples: usize,
        seed: Seed,
        watcher: Watcher,
    ) -> Result<(Triangle<f64>, usize)> {
        let cost = self.samples.iter().map(|sample| self.merit.cost(sample.len())).sum();
        let mut columns = work::columns(resamples, self.samples.len(), cost, watcher, |number| {
            let (mut generator, mut times) =
                (seed.child(number).generator(), vec![0u32; self.cases]);
            for stratum in strata {
                for _ in stratum {
                    let drawn = (share(generator.next_u64()) * stratum.len() as f64) as usize;
                    times[stratum[drawn.min(stratum.len() - 1)] as usize] += 1;
                }
            }
            let value = |sample| self.merit.value(sample, |case| f64::from(times[case as usize]));
            Ok(self.samples.iter().map(value).collect())
        })?;
        let is_defined =
            |resample: usize| columns.iter().all(|column| column[resample].is_finite());
        let defined = Vec::from_iter((0..resamples).filter(|&resample| is_defined(resample)));
        require!(
            2 * defined.len() > resamples.max(2),
            "In most resamples some reader is left with no value. Use `covariance=jackknife`."
        );
        for column in &mut columns {
            let mean = work::mean(defined.iter().map(|&resample| column[resample]));
            *column = defined.iter().map(|&resample| column[resample] - mean).collect();
        }
        let df = defined.len() as f64 - 1.0;
        let covariances = work::map(columns.len(), columns.len() * resamples, watcher, |row| {
            Vec::from_iter(columns[..=row].iter().map(|other| dot(&columns[row], other) / df))
        })?;
        Ok((covariances, resamples - defined.len()))
    }
}
