//! From replicates to an interval, with the Monte Carlo error of its ends.

use std::str::FromStr;

use super::frame::Frame;
use super::quantiles::{Spread, quantiles};
use crate::distributions::{normal_cdf, normal_quantile};
use crate::error::choose;
use crate::estimate::{Confidence, Limits};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BootstrapMethod {
    /// BCa, or the analytic interval where the sample is too thin for resampling to hold its level.
    Auto,
    Percentile,
    Basic,
    Bca,
    Studentized,
}

impl BootstrapMethod {
    /// From "bootstrap", "bootstrap-bca" ..., as they are called among other methods.
    pub fn among_others(name: &str) -> Option<Result<Self>> {
        if name == "bootstrap" {
            Some(Ok(Self::Auto))
        } else {
            name.strip_prefix("bootstrap-").map(str::parse)
        }
    }
}

impl FromStr for BootstrapMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("auto", Self::Auto),
            ("percentile", Self::Percentile),
            ("basic", Self::Basic),
            ("bca", Self::Bca),
            ("studentized", Self::Studentized),
        ];
        choose("a bootstrap method", &name.to_lowercase(), &methods)
    }
}

/// How replicates give an interval, at whatever confidence.
#[derive(Debug, Clone)]
pub enum Rule {
    Percentile,
    Basic,
    Bca { acceleration: f64 },
    Studentized { pivots: Vec<f64>, se: f64 },
}

impl Rule {
    pub fn interval(
        &self,
        value: f64,
        replicates: &[f64],
        spread: Spread,
        confidence: Confidence,
    ) -> Interval {
        let percentile = |values: &[f64]| {
            Interval::percentile(values, spread.defined.min(values.len()), confidence)
        };
        match self {
            Self::Percentile => percentile(replicates),
            Self::Basic => percentile(replicates).reflected(value, value, 1.0),
            Self::Bca { acceleration } => {
                Interval::bca(replicates, spread, *acceleration, confidence)
            }
            Self::Studentized { pivots, se } => percentile(pivots).reflected(0.0, value, *se),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Interval {
    pub limits: Limits,
    /// The standard deviation of each limit between runs with other seeds.
    pub monte_carlo_error: Limits,
    /// An end of the interval is the most extreme replicate, so there were too few.
    pub ran_out: bool,
}

impl Interval {
    /// The replicates' quantiles at two shares, each given with any variance of its own.
    fn at(replicates: &[f64], defined: usize, ends: [(f64, f64); 2]) -> Self {
        let [low, high] = ends.map(|(share, variance)| {
            // A rank is binomial. Two deviations each way span the steps of a discrete statistic.
            let reach = 2.0 * (share * (1.0 - share) / defined as f64 + variance).sqrt();
            let [before, limit, after] =
                quantiles(replicates, defined, [share - reach, share, share + reach]);
            (limit, if before == after { 0.0 } else { (after - before) / 4.0 })
        });
        let ran_out =
            ends.iter().any(|(share, _)| share.min(1.0 - share) * (defined as f64 + 1.0) < 1.0);
        Self { limits: [low.0, high.0], monte_carlo_error: [low.1, high.1], ran_out }
    }

    pub fn percentile(replicates: &[f64], defined: usize, confidence: Confidence) -> Self {
        Self::at(replicates, defined, [(confidence.tail(), 0.0), (1.0 - confidence.tail(), 0.0)])
    }

    /// Turns an interval of departures from `origin` round, as the basic and studentised methods do.
    pub fn reflected(self, origin: f64, value: f64, scale: f64) -> Self {
        let ([low, high], [low_error, high_error]) = (self.limits, self.monte_carlo_error);
        let limits = [high, low].map(|limit| value - scale * (limit - origin));
        Self { limits, monte_carlo_error: [scale * high_error, scale * low_error], ..self }
    }

    /// Efron's (1987) bias-corrected and accelerated interval.
    pub fn bca(
        replicates: &[f64],
        spread: Spread,
        acceleration: f64,
        confidence: Confidence,
    ) -> Self {
        // Replicates that equal the estimate count half.
        let defined = spread.defined as f64;
        let below = (0.5 + (spread.below as f64 - spread.above as f64) / (2.0 * defined))
            .max(0.5 / defined)
            .min(1.0 - 0.5 / defined);
        let (bias, below_sd) = (normal_quantile(below), (below * (1.0 - below) / defined).sqrt());
        let end = |z: f64| {
            let stretch = 1.0 / (1.0 - acceleration * (bias + z)).max(1e-9);
            let deviate = bias + (bias + z) * stretch;
            // The bias is estimated from the same replicates, which adds to the error of the share.
            let by_below =
                (1.0 + stretch * stretch) * ((bias * bias - deviate * deviate) / 2.0).exp();
            let share = normal_cdf(deviate);
            let shared = (share.min(below) - share * below) / defined;
            (share, (by_below * below_sd).powi(2) - 2.0 * by_below * shared)
        };
        Self::at(replicates, spread.defined, [end(-confidence.z), end(confidence.z)])
    }
}

/// For a statistic with no analytic interval to give way to. It allows, as Student's t does, for a
/// spread that is estimated and too small by Bessel's factor (Hesterberg 2015). Clusters take the
/// factor four times, for their sums' long tails.
pub fn expanded(confidence: Confidence, df: f64, is_clustered: bool) -> Confidence {
    let power = if is_clustered { 2.0 } else { 0.5 };
    Confidence { z: confidence.with_df(df).z * (1.0 + 1.0 / df).powf(power) }
}

/// BCa's acceleration, from the value without one member of each unit. NaN if any is undefined.
pub fn acceleration(frame: &Frame, left_out: &[f64]) -> f64 {
    let units = || frame.units.iter().zip(left_out).filter(|(unit, _)| unit.size > 0);
    let (mut sizes, mut sums) = ([0.0; 4], [0.0; 4]);
    for (unit, value) in units() {
        sizes[usize::from(unit.stratum)] += f64::from(unit.size);
        sums[usize::from(unit.stratum)] += f64::from(unit.size) * value;
    }
    let (mut squares, mut cubes) = (0.0, 0.0);
    for (unit, value) in units() {
        let size = sizes[usize::from(unit.stratum)];
        let influence = (size - 1.0) / size * (sums[usize::from(unit.stratum)] / size - value);
        squares += f64::from(unit.size) * influence.powi(2);
        cubes += f64::from(unit.size) * influence.powi(3);
    }
    if squares < 1e-28 { 0.0 } else { cubes / (6.0 * squares * squares.sqrt()) }
}
