//! The tests of a difference: the one that agrees with its default interval, and Wald's.

use std::ops::Deref;

use super::Difference;
use crate::Result;
use crate::compare::Hypothesis;
use crate::compare::test::{Alternative, Test, deviate, overstated};
use crate::estimate::{Confidence, Estimate, Measure, wald};
use crate::roots::root_from;

impl<M: Deref<Target = dyn Measure> + Sync> Difference<M> {
    /// The test that agrees with the default interval: its statistic is the normal deviate of
    /// the confidence at which that interval just reaches 0.
    pub fn test(&self, alternative: Alternative, confidence: Confidence) -> Test {
        let (value, estimate) = (self.value(), self.estimate(confidence));
        let short_of_zero = |z: f64| {
            let [low, high] = self.limits(Confidence { z });
            if value > 0.0 { low } else { -high }
        };
        let deviate = match value {
            _ if estimate.limits[0].is_nan() => f64::NAN,
            0.0 => 0.0,
            _ => root_from(short_of_zero, (0.0, value.abs()), 1.0).copysign(value),
        };
        Test::of_deviate(self.method(), deviate, f64::INFINITY, alternative, estimate)
    }

    /// The default test, with a margin if the hypothesis has one.
    pub fn test_of(&self, hypothesis: Hypothesis, confidence: Confidence) -> Result<Test> {
        let test = self.test(hypothesis.alternative, confidence);
        hypothesis.by_interval(test, self.range(), |confidence| self.limits(confidence))
    }

    /// Wald's test, with a margin if the hypothesis has one.
    pub fn wald_test_of(
        &self,
        name: &str,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        let test = self.wald_test(name, hypothesis.alternative, confidence);
        hypothesis.by_t(test, self.range(), self.wald_df)
    }

    /// The difference over its standard error.
    pub fn wald_test(&self, name: &str, alternative: Alternative, confidence: Confidence) -> Test {
        let (value, se) = (self.value(), self.variance.sqrt());
        let limits = wald(value, se, confidence.with_df(self.wald_df).z, self.range());
        let mut notes = self.notes(limits, confidence);
        notes.extend(overstated(value, se));
        let estimate = Estimate { value, se, limits, method: name.into(), notes };
        Test::of_deviate(name, deviate(value, se), self.wald_df, alternative, estimate)
    }
}
