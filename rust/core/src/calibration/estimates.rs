//! From a value and its limits to the estimate that is reported.

use super::mean::Mean;
use super::risks::Risks;
use crate::estimate::{Estimate, Limits, NO_LIMITS, union};

impl Risks<'_> {
    /// A statistic whose error is, to first order, that of this mean.
    pub(super) fn linearised(
        &self,
        value: f64,
        range: Limits,
        influence: Mean,
        margins: Limits,
    ) -> Estimate {
        let limits = margins.map(|margin| (value + margin).clamp(range[0], range[1]));
        self.estimate(value, influence.variance.sqrt(), limits, "skew-adjusted Wald")
    }

    /// Names the method in full, and explains an interval that is missing.
    pub(super) fn estimate(&self, value: f64, se: f64, limits: Limits, method: &str) -> Estimate {
        let design = match (self.curve.clusters(), self.curve.has_unequal_weights()) {
            (Some(_), _) => ", clustered",
            (None, true) => ", weighted",
            (None, false) => "",
        };
        let why = match se {
            _ if value.is_finite() && limits[0] <= limits[1] => None,
            se if se.is_nan() && value.is_finite() && self.curve.clusters().is_some() => {
                Some("There is no interval, because all or part of this rests on a single cluster.")
            }
            _ => Some("The risks or the weights are too extreme for this to be held in a float."),
        };
        // Rounding may leave a limit that is the estimate a hair to the wrong side of it.
        let limits = if why.is_some() { NO_LIMITS } else { union(limits, [value; 2]) };
        Estimate {
            value,
            se,
            limits,
            method: format!("{method}{design}"),
            notes: Vec::from_iter(why.map(String::from)),
        }
    }
}

/// A value that has no interval, and why.
pub(super) fn without_interval(value: f64, why: &str) -> Estimate {
    Estimate {
        value,
        se: f64::NAN,
        limits: NO_LIMITS,
        method: "none".into(),
        notes: vec![why.into()],
    }
}

/// A monotone function of an estimate, with its derivative there.
pub(super) fn mapped(estimate: Estimate, slope: f64, function: impl Fn(f64) -> f64) -> Estimate {
    let [a, b] = estimate.limits.map(&function);
    let limits = if slope < 0.0 { [b, a] } else { [a, b] };
    Estimate { value: function(estimate.value), se: estimate.se * slope.abs(), limits, ..estimate }
}
