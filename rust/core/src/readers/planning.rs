//! The power of a fully crossed study of two modalities (Hillis, Obuchowski and Berbaum, 2011).

use statrs::function::gamma::ln_gamma;

use super::Fixed;
use crate::compare::{Alternative, Hypothesis};
use crate::distributions::{f_tail, normal_cdf, normal_quantile, t_of_deviate};
use crate::error::require;
use crate::quadrature::GAUSS_20;
use crate::roots::{root, root_from};
use crate::{Error, Result};

pub const MOST_READERS: usize = 10_000;
pub const MOST_CASES: usize = 100_000_000;

/// How the difference between two modalities varies. The last two are for one case.
#[derive(Debug, Clone, Copy)]
pub struct Variability {
    pub modality_reader: Interaction,
    /// The error that all readers share, and each reader's own.
    pub modality_case: f64,
    pub error: f64,
    pub df: Df,
}

#[derive(Debug, Clone, Copy)]
pub enum Interaction {
    Variance(f64),
    /// Obuchowski's conjecture: the range of accuracy among the study's readers, the range between
    /// two readings by one, and the correlation of a reader's accuracies under the two modalities.
    Ranges {
        between: f64,
        within: f64,
        correlation: f64,
        quarter: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Df {
    Hillis,
    /// The same, but with fixed readers one less than the cases.
    Pseudovalues,
    /// One less than the readers, as in Obuchowski's tables.
    Readers,
}

#[derive(Debug, Clone, Copy)]
pub struct Planner {
    variability: Variability,
    fixed: Fixed,
    alternative: Alternative,
    bounds: [f64; 2],
    alpha: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Power {
    pub power: f64,
    /// Of the difference.
    pub se: f64,
    pub df: f64,
}

impl Interaction {
    pub fn variance(self, readers: f64) -> f64 {
        match self {
            Self::Variance(variance) => variance.max(0.0),
            Self::Ranges { between, within, correlation, quarter } => {
                let sds = |count: f64| if quarter { 4.0 } else { expected_range(count) };
                (between / sds(readers)).powi(2) * (1.0 - correlation) + (within / sds(2.0)).powi(2)
            }
        }
    }
}

/// Of so many standard normal variables.
fn expected_range(count: f64) -> f64 {
    let within = |x: f64| 1.0 - normal_cdf(x).powf(count) - normal_cdf(-x).powf(count);
    2.0 * (0..9)
        .map(f64::from)
        .map(|from| GAUSS_20.integrate([from, from + 1.0], within))
        .sum::<f64>()
}

/// The variance of one reader's AUC, times the diseased cases (Obuchowski, 1994).
pub fn variance_of_area(area: f64, normal_per_diseased: f64) -> f64 {
    let squared = (1.414 * normal_quantile(area)).powi(2);
    0.0099 * (-squared / 2.0).exp() * (5.0 * squared + 8.0 + (squared + 8.0) / normal_per_diseased)
}

impl Planner {
    pub fn new(
        variability: Variability,
        fixed: Fixed,
        hypothesis: Hypothesis,
        alpha: f64,
    ) -> Result<Self> {
        require!(
            (1e-12..0.5).contains(&alpha),
            "alpha is {alpha}. Give a share from 1e-12 to below 0.5, such as 0.05."
        );
        let Variability { modality_case, error, .. } = variability;
        require!(
            error > 0.0 && modality_case >= 0.0 && (error + modality_case).is_finite(),
            "These components leave a reader no error of their own, so no power follows from them. The error variance must exceed cov1 + cov2 - cov3."
        );
        let bounds = hypothesis.bounds([f64::NEG_INFINITY, f64::INFINITY])?.unwrap_or([0.0; 2]);
        Ok(Self { variability, fixed, alternative: hypothesis.alternative, bounds, alpha })
    }

    fn is_equivalence(&self) -> bool {
        self.alternative == Alternative::TwoSided && self.bounds != [0.0; 2]
    }

    pub fn power(&self, readers: f64, cases: f64, difference: f64) -> Power {
        let Variability { modality_reader, modality_case, error, df: rule } = self.variability;
        let (own, shared) = (error / cases, modality_case / cases);
        let spread = || modality_reader.variance(readers) + own;
        let (of_one, df) = match self.fixed {
            Fixed::Readers => (
                own + readers * shared,
                if rule == Df::Pseudovalues { cases - 1.0 } else { f64::INFINITY },
            ),
            Fixed::Cases => (spread(), readers - 1.0),
            Fixed::Nothing => {
                let spread = spread();
                let gain = if rule == Df::Readers {
                    1.0
                } else {
                    (1.0 + readers * shared / spread).powi(2)
                };
                (spread + readers * shared, (readers - 1.0) * gain)
            }
        };
        let (se, [low, high]) = ((2.0 * of_one / readers).sqrt(), self.bounds);
        let both_tails = self.alternative == Alternative::TwoSided && !self.is_equivalence();
        let critical =
            t_of_deviate(-normal_quantile(self.alpha / if both_tails { 2.0 } else { 1.0 }), df);
        let above = || noncentral_t_tail(critical, df, (difference - low) / se);
        let below = || noncentral_t_tail(critical, df, (high - difference) / se);
        let power = match self.alternative {
            Alternative::Greater => above(),
            Alternative::Less => below(),
            // For equivalence both must succeed, and this is a close lower bound on that.
            Alternative::TwoSided => above() + below() - f64::from(self.is_equivalence()),
        };
        Power { power: power.clamp(0.0, 1.0), se, df }
    }

    /// The fewest whole cases, and the fraction at which the power is just reached.
    pub fn cases(&self, readers: f64, difference: f64, target: f64) -> Result<(f64, f64)> {
        let short = |cases: f64| target - self.power(readers, cases, difference).power;
        let whole = fewest("cases", "Use more readers", [4, MOST_CASES], target, short)?;
        let ends = [whole - 1.0, whole].map(|cases| (cases, short(cases)));
        Ok((whole, if ends[0].1 > 0.0 { root(short, ends) } else { whole }))
    }

    pub fn readers(&self, cases: f64, difference: f64, target: f64) -> Result<f64> {
        let short = |readers: f64| target - self.power(readers, cases, difference).power;
        fewest("readers", "Use more cases", [self.fewest_readers(), MOST_READERS], target, short)
    }

    pub fn fewest_readers(&self) -> usize {
        if self.fixed == Fixed::Readers { 1 } else { 2 }
    }

    /// The difference nearest to the null that has this power.
    pub fn difference(&self, readers: f64, cases: f64, target: f64) -> Result<f64> {
        require!(
            !self.is_equivalence(),
            "A test of equivalence has no smallest difference to find. Give the difference that you expect, such as 0."
        );
        require!(target > self.alpha, "The power must be more than alpha. Give one such as 0.8.");
        let (start, sign) = if self.alternative == Alternative::Less {
            (self.bounds[1], -1.0)
        } else {
            (self.bounds[0], 1.0)
        };
        let short = |gap: f64| target - self.power(readers, cases, start + sign * gap).power;
        let gap = root_from(short, (0.0, short(0.0)), self.power(readers, cases, start).se);
        require!(gap.is_finite(), "No difference has that power at this alpha. Use more readers.");
        Ok(start + sign * gap)
    }
}

/// The first whole number that leaves the power `short` of nothing. More cases lower the degrees
/// of freedom, so power can rise and then fall: hence small steps, and bisection only in the last.
fn fewest(
    what: &str,
    remedy: &str,
    [least, most]: [usize; 2],
    target: f64,
    short: impl Fn(f64) -> f64,
) -> Result<f64> {
    let (mut failed, mut tried, mut nearest) = (least - 1, least, f64::INFINITY);
    loop {
        let gap = short(tried as f64);
        if gap <= 0.0 {
            break;
        }
        nearest = nearest.min(gap);
        if tried == most {
            return Err(Error::Input(format!(
                "No number of {what} up to {most} gives a power of {target}: the most is {:.3}. {remedy}, or look for a larger difference.",
                target - nearest
            )));
        }
        (failed, tried) = (tried, (tried + tried.div_ceil(12)).min(most));
    }
    while tried - failed > 1 {
        let middle = (failed + tried) / 2;
        if short(middle as f64) <= 0.0 { tried = middle } else { failed = middle }
    }
    Ok(tried as f64)
}

/// The chance that noncentral t exceeds `t > 0`: a Poisson mixture, in half steps, of central F.
fn noncentral_t_tail(t: f64, df: f64, shift: f64) -> f64 {
    if df > 1e7 {
        return normal_cdf(shift - t);
    }
    // Below -9 there is no chance, and beyond 300 the series would be long and gain nothing.
    if shift < -9.0 {
        return 0.0;
    }
    let squared = shift.clamp(-9.0, 300.0).powi(2).max(f64::MIN_POSITIVE);
    let reach = 14.0 * squared.sqrt() + 30.0;
    let term = |k: usize| {
        let (half, sign) = (k as f64 / 2.0, if k % 2 == 1 { shift.signum() } else { 1.0 });
        let weight = (half * (squared / 2.0).ln() - squared / 2.0 - ln_gamma(half + 1.0)).exp();
        sign * weight * f_tail(t * t / (k + 1) as f64, (k + 1) as f64, df)
    };
    ((squared - reach) as usize..=(squared + reach) as usize).map(term).sum::<f64>() / 2.0
}
