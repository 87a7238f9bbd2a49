//! The chance that people of different classes come in the right order, and its interval.

use std::str::FromStr;

use super::members::Precision;
use crate::area::logit_limits;
use crate::association::add;
use crate::compare::least_margin;
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, union, wald, wilson};
use crate::{Error, Result};

/// The standard error that a class's missing weight adds, as a share of the way to the end. It is
/// doubled if the class plainly lacks that weight.
const ASTRAY: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ChanceMethod {
    /// The logit interval, widened in small or lopsided samples.
    Auto,
    Wald,
}

impl FromStr for ChanceMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a method here", name, &[("auto", Self::Auto), ("wald", Self::Wald)])
    }
}

#[derive(Debug, Clone)]
pub struct Chance {
    pub value: f64,
    pub precision: Precision,
    /// What a useless score gives.
    pub by_luck: f64,
    /// Of the estimate and its variance.
    pub name: &'static str,
}

impl Chance {
    pub fn estimate_by(&self, method: ChanceMethod, confidence: Confidence) -> Estimate {
        let (se, mut notes) = (self.variance().sqrt(), vec![]);
        let (limits, how) = match method {
            ChanceMethod::Wald => (wald(self.value, se, confidence.z, self.range()), "Wald"),
            _ if self.is_widened() => (self.limits(confidence), "logit, widened"),
            _ => (self.limits(confidence), "logit"),
        };
        if se.is_nan() {
            notes.push("The variance is undefined: it needs two independent people or clusters in each class.".into());
        } else if se == 0.0 && method == ChanceMethod::Wald {
            notes.push("The estimated variance is 0, so this interval has no width and understates the uncertainty. The default method allows for that.".into());
        }
        Estimate { value: self.value, se, limits, method: format!("{}, {how}", self.name), notes }
    }

    fn has_variance(&self) -> bool {
        let room = self.value.min(1.0 - self.value);
        // More than the rounding of weights leaves where everybody is placed alike.
        room > 0.0 && self.variance().sqrt() > 1e-12 * room
    }

    fn is_widened(&self) -> bool {
        // Rounding in sums of weights must not tip a sample that is exactly on the line.
        self.support() < self.precision.few - 1e-9 || !self.has_variance()
    }
}

impl Measure for Chance {
    fn value(&self) -> f64 {
        self.value
    }

    fn variance(&self) -> f64 {
        self.precision.variance
    }

    fn range(&self) -> Limits {
        [0.0, 1.0]
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        let (value, Precision { variance, size, df, inflation, lean, unseen, imagined, .. }) =
            (self.value, self.precision);
        if value.is_nan() {
            return NO_LIMITS;
        }
        // No such chance varies more than a share among the smallest class does.
        let widest = wilson(value, size, confidence.z);
        if !self.has_variance() {
            return widest;
        }
        let seen = lean.variances(value, inflation * variance).map(|it| inflation * variance + it);
        let pulls = [value, 1.0 - value];
        let mut missing = pulls.map(|pull| unseen * pull.powi(2));
        // Heavy people whom only another class shows would be out of order in this one.
        let inward = usize::from(value <= self.by_luck);
        missing[inward] +=
            (ASTRAY * (1.0 + lean.want.powi(2)) * lean.lacking * pulls[inward]).powi(2);
        let (student, variances) = (confidence.with_df(df), add(seen, missing));
        let mut logit = logit_limits(value, variances, student);
        // What is missing does not shrink near 0 or 1, where the logit scale would blow it up. So it
        // adds no more to a margin than on the chance's own scale.
        let most = union(logit_limits(value, seen, student), wilson(value, size, student.z));
        let [down, up] = missing.map(|variance| student.z * variance.sqrt());
        logit = [logit[0].max(most[0] - down), logit[1].min(most[1] + up)];
        if let Some(imagined) = imagined {
            // Nor does theirs.
            let variances = add(variances, imagined.variances);
            let [low, high] = logit_limits(value, variances, student);
            let [lowest, highest] = wilson(value, imagined.size, student.z);
            logit = union(logit, [low.max(lowest), high.min(highest)]);
        }
        // Ties can hold the estimate at one value short of 1, where it seems hardly to vary.
        let least = least_margin(self.precision.step, confidence);
        logit = union(logit, [(value - least).max(0.0), (value + least).min(1.0)]);
        // A sample that lacks the few who are out of order errs towards the nearer end only.
        match self.is_widened() {
            false => logit,
            true if value > self.by_luck => union(logit, [widest[0], value]),
            true => union(logit, [value, widest[1]]),
        }
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        self.estimate_by(ChanceMethod::Auto, confidence)
    }

    fn support(&self) -> f64 {
        let odds_against = (1.0 - self.by_luck) / self.by_luck;
        self.precision.size * (1.0 - self.value).min(odds_against * self.value)
    }

    fn df(&self) -> f64 {
        self.precision.df
    }
}
