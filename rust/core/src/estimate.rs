//! Estimates, and the confidence that their intervals are asked to have.

use crate::Result;
use crate::distributions::{normal_cdf, normal_quantile, t_of_deviate};
use crate::error::require;

/// The low and the high end of an interval.
pub type Limits = [f64; 2];

pub const NO_LIMITS: Limits = [f64::NAN; 2];

#[derive(Debug, Clone, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub se: f64,
    pub limits: Limits,
    pub method: String,
    pub notes: Vec<String>,
}

/// A two-sided confidence level, held as its normal deviate so that far tails stay exact.
#[derive(Debug, Clone, Copy)]
pub struct Confidence {
    pub z: f64,
}

impl Confidence {
    /// 95%.
    pub const USUAL: Self = Self { z: 1.959_963_984_540_054 };

    pub fn new(level: f64) -> Result<Self> {
        // Far below this, an interval is narrower than the rounding of its estimate.
        require!(
            (1e-9..1.0).contains(&level),
            "The confidence level is {level:?}. Give a share between 1e-9 and 1, such as 0.95."
        );
        Ok(Self { z: -normal_quantile((1.0 - level) / 2.0) })
    }

    /// The chance left beyond each end.
    pub fn tail(self) -> f64 {
        normal_cdf(-self.z)
    }

    /// The same confidence when the variance is itself estimated, with these degrees of freedom.
    pub fn with_df(self, df: f64) -> Self {
        Self { z: t_of_deviate(self.z, df) }
    }
}

/// A statistic as measured on a sample. Comparisons and the bootstrap work on any of them.
pub trait Measure: Sync {
    fn value(&self) -> f64;
    fn variance(&self) -> f64;
    /// The values that the statistic can take.
    fn range(&self) -> Limits;
    /// The default interval, which keeps its level in small samples.
    fn limits(&self, confidence: Confidence) -> Limits;
    /// The limits from which a difference's interval is built.
    fn limits_in_difference(&self, confidence: Confidence) -> Limits {
        self.limits(confidence)
    }
    /// How far below (0) or above (1) this estimate that of another sample can lie, if this one
    /// has `ratio` times as many people.
    fn margin_to_another(&self, side: usize, ratio: f64, confidence: Confidence) -> f64 {
        (1.0 + ratio).sqrt() * (self.limits_in_difference(confidence)[side] - self.value()).abs()
    }
    /// The default interval, with its name and whatever a reader should know.
    fn estimate(&self, confidence: Confidence) -> Estimate;
    /// How many people the estimate's variation rests on, such as the rarer of hits and misses.
    fn support(&self) -> f64;
    /// The same, where it decides whether resampling keeps its level.
    fn support_of_bootstrap(&self) -> f64 {
        self.support()
    }
    /// For a share of pairs: as many independent controls and cases of equal weight would say as much.
    fn sizes(&self) -> Option<[f64; 2]> {
        None
    }
    /// The degrees of freedom of the variance. Infinite unless clusters or weights make them few.
    fn df(&self) -> f64;
}

pub fn wald(value: f64, se: f64, z: f64, [lowest, highest]: Limits) -> Limits {
    [value - z * se, value + z * se].map(|limit| limit.clamp(lowest, highest))
}

/// Wilson's interval: every share t with (p - t)² <= z² t (1 - t) / n.
pub fn wilson(p: f64, n: f64, z: f64) -> Limits {
    let pull = z * z / n;
    // The product of the two roots gives the lower one without cancellation.
    let low = |p: f64| p * p / (p + pull / 2.0 + (pull * (p * (1.0 - p) + pull / 4.0)).sqrt());
    if pull == 0.0 { [p, p] } else { [low(p), 1.0 - low(1.0 - p)] }
}

/// How many people of each class a mean's interval imagines beside those who were seen. A small
/// sample may well lack the rare person with a large term, as Agresti and Coull allow for a share.
pub const IMAGINED: f64 = 0.75;

/// From a mean to its lower limit or its upper, as `sign` is -1 or 1. A skewed mean's variance has
/// a `growth` with it, as a Poisson count's does, so the limit is judged by the variance there:
/// Wilson's idea, to first order.
pub fn skewed_margin(sign: f64, variance: f64, growth: f64, z: f64) -> f64 {
    let shift = z * z * growth / 2.0;
    shift + sign * (z * z * variance + shift * shift).sqrt()
}

/// How many of a cluster's `rows` an unseen person moves with, if they act as so many `alike`.
/// Rows that are only a little alike drift together, which the variance shows, and do not leap.
pub fn copies(alike: f64, rows: f64) -> f64 {
    if rows > 1.0 { 1.0 + (alike - 1.0).powi(3) / (rows - 1.0).powi(2) } else { 1.0 }
}

/// The smallest interval that holds both. A missing limit gives way to the other.
pub fn union(a: Limits, b: Limits) -> Limits {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// The margin of a sum, from the margins of its two terms and their correlation.
///
/// This is the step in Zou and Donner's (2008) method of variance estimates recovery, MOVER.
pub fn joint_margin(a: f64, b: f64, correlation: f64) -> f64 {
    if a.is_infinite() || b.is_infinite() {
        return a + b;
    }
    ((a - b).powi(2) + 2.0 * (1.0 + correlation) * a * b).abs().sqrt()
}

/// How far `a - b` can fall, given the margins `[down, up]` of each and their correlation.
///
/// It is the largest fall on the ellipse of two normal deviates, each scaled by the margin on its
/// own side. Uncorrelated, that is MOVER. Two estimates that move together lean the same way,
/// which MOVER would charge for even when they are one and the same.
pub fn margin_of_difference(a: [f64; 2], b: [f64; 2], correlation: f64) -> f64 {
    if !(a[0] + b[1]).is_finite() {
        return a[0] + b[1];
    }
    let moved = |margins: [f64; 2], deviate: f64| margins[usize::from(deviate > 0.0)] * deviate;
    let alone = (1.0 - correlation * correlation).sqrt();
    let mut fall = alone * a[0].max(b[1]);
    for (by_a, by_b) in a.into_iter().flat_map(|by_a| b.map(|by_b| (by_a, by_b))) {
        let length = joint_margin(by_a, by_b, -correlation);
        let (u, v) = ((correlation * by_b - by_a) / length, (by_b - correlation * by_a) / length);
        fall = fall.max(moved(b, v) - moved(a, u));
    }
    fall
}

/// Whether `a` is below a positive `b` by more than the rounding of sums of weights. Sizes often tie
/// exactly, and the weights' scale or the rows' order must not then choose a branch.
pub fn is_below(a: f64, b: f64) -> bool {
    a < (1.0 - 1e-9) * b
}

/// A term less a mean of such terms, and exactly 0 if they are one number but for rounding. Terms
/// that do not vary would otherwise show a variance, and a design effect.
#[inline(always)]
pub fn deviation(term: f64, mean: f64) -> f64 {
    if (term - mean).abs() < 1e-12 * mean.abs() { 0.0 } else { term - mean }
}

/// Zero where either variance is, since nothing is then known, and where only rounding gives a sign.
pub fn correlation(covariance: f64, variances: [f64; 2]) -> f64 {
    let correlation = covariance / (variances[0].sqrt() * variances[1].sqrt());
    let is_shown = correlation.is_finite() && correlation.abs() > 1e-12;
    if is_shown { correlation.clamp(-1.0, 1.0) } else { 0.0 }
}
