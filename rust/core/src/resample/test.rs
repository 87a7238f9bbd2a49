//! The bootstrap test of a difference.

use super::Options;
use super::bootstrap::{Bootstrapped, bootstrap};
use super::interval::BootstrapMethod;
use super::quantiles::Spread;
use crate::Result;
use crate::compare::{Difference, Hypothesis, Samples, Test};
use crate::distributions::normal_quantile;
use crate::estimate::{Confidence, Limits, Measure, NO_LIMITS};
use crate::machine::Watcher;
use crate::statistic::Statistic;

pub fn bootstrap_test(
    samples: Samples,
    target: Vec<Statistic>,
    method: BootstrapMethod,
    hypothesis: Hypothesis,
    options: Options,
    watcher: Watcher,
) -> Result<(Test, Bootstrapped)> {
    let difference = samples.difference(&target)?;
    let resampled = bootstrap(samples, &[target], method, options, watcher)?.remove(0);
    Ok((resampled.test(Some(&difference), hypothesis, options.confidence)?, resampled))
}

impl Bootstrapped {
    /// The difference over its bootstrap standard error. Where the bootstrap interval gives way to
    /// the analytic one, the test does too. Two areas with no formula have no `analytic` difference.
    pub fn test(
        &self,
        analytic: Option<&Difference>,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        let (estimate, alternative) = (self.estimate.clone(), hypothesis.alternative);
        let (df, range) = analytic.map_or((f64::INFINITY, [-1.0, 1.0]), |it| (it.df(), it.range()));
        let test = match analytic {
            Some(difference) if self.is_analytic || !estimate.se.is_finite() => {
                let notes = estimate.notes.clone();
                Test { estimate, notes, ..difference.test(alternative, confidence) }
            }
            _ => {
                let statistic = match estimate.value {
                    0.0 => 0.0,
                    _ if estimate.limits[0].is_nan() => f64::NAN,
                    value => value / estimate.se,
                };
                Test::of_deviate("bootstrap", statistic, df, alternative, estimate)
            }
        };
        match analytic.filter(|_| self.is_analytic) {
            Some(difference) => {
                hypothesis.by_interval(test, range, |level| difference.limits(level))
            }
            None => self.with_margin(test, hypothesis, range),
        }
    }

    /// `test` as it is without a margin, and otherwise the test that agrees with the interval.
    fn with_margin(&self, test: Test, hypothesis: Hypothesis, range: Limits) -> Result<Test> {
        if !hypothesis.has_margin() {
            return Ok(test);
        }
        let (value, replicates) = (self.estimate.value, &self.replicates[..]);
        let spread = Spread::new(replicates, value);
        let limits = |confidence| match &self.rule {
            Some(rule) => rule.interval(value, replicates, spread, confidence).limits,
            None => NO_LIMITS,
        };
        let test = hypothesis.by_interval(test, range, limits)?;
        if !test.statistic.is_infinite() {
            return Ok(test);
        }
        // The margin lies beyond every replicate, and they can show no more than that.
        let tail = (1.0 / (spread.defined + 1) as f64).min(0.5);
        let pvalue = if test.statistic > 0.0 { tail } else { 1.0 - tail };
        Ok(Test { statistic: -normal_quantile(pvalue), pvalue, ..test })
    }
}
