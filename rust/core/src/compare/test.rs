//! What every test gives, and how a statistic becomes a p-value.

use std::str::FromStr;

use crate::distributions::t_cdf;
use crate::error::choose;
use crate::estimate::Estimate;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Alternative {
    TwoSided,
    Greater,
    Less,
}

impl FromStr for Alternative {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose(
            "an alternative",
            name,
            &[("two-sided", Self::TwoSided), ("greater", Self::Greater), ("less", Self::Less)],
        )
    }
}

impl Alternative {
    /// From the chances, under the null, of a result at most and at least as high as this one.
    pub fn pvalue(self, at_most: f64, at_least: f64) -> f64 {
        match self {
            Self::Less => at_most,
            Self::Greater => at_least,
            Self::TwoSided if at_most.is_nan() => f64::NAN,
            Self::TwoSided => (2.0 * at_most.min(at_least)).min(1.0),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Test {
    pub statistic: f64,
    pub pvalue: f64,
    /// None unless the reference is Student's t or chi-square.
    pub df: Option<f64>,
    pub estimate: Estimate,
    pub method: String,
    pub notes: Vec<String>,
}

impl Test {
    /// A test that takes over its estimate's notes.
    pub fn new(
        name: &str,
        statistic: f64,
        pvalue: f64,
        df: Option<f64>,
        estimate: Estimate,
    ) -> Self {
        Self { statistic, pvalue, df, method: name.into(), notes: estimate.notes.clone(), estimate }
    }

    /// Refers the statistic to Student's t, which with infinite `df` is the normal.
    pub fn of_deviate(
        name: &str,
        statistic: f64,
        df: f64,
        alternative: Alternative,
        estimate: Estimate,
    ) -> Self {
        let pvalue = alternative.pvalue(t_cdf(statistic, df), t_cdf(-statistic, df));
        Self::new(name, statistic, pvalue, df.is_finite().then_some(df), estimate)
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

/// Observed minus expected, which is what a chi-square with one degree of freedom squares.
#[derive(Debug, Clone, Copy)]
pub struct Departure {
    pub value: f64,
    pub variance: f64,
    /// A correction for continuity, in the units of `value`.
    pub continuity: f64,
    /// Of the variance. Infinite unless clusters make them few.
    pub df: f64,
}

impl Departure {
    pub fn new(value: f64, variance: f64) -> Self {
        Self { value, variance, continuity: 0.0, df: f64::INFINITY }
    }

    /// The statistic is the chi-square, as published. A one-sided p-value goes by its signed root.
    pub fn test(self, name: &str, alternative: Alternative, estimate: Estimate) -> Test {
        let Self { value, variance, continuity, df } = self;
        let deviate = |value: f64| deviate(value, variance.sqrt());
        let pvalue = alternative
            .pvalue(t_cdf(deviate(value + continuity), df), t_cdf(deviate(continuity - value), df));
        let corrected = value - value.clamp(-continuity, continuity);
        Test::new(name, deviate(corrected).powi(2), pvalue, Some(1.0), estimate)
            .noting(few_clusters(df))
    }
}

/// No difference is no evidence, even where nothing varies.
pub(super) fn deviate(value: f64, se: f64) -> f64 {
    if value == 0.0 && se == 0.0 { 0.0 } else { value / se }
}

pub(super) fn overstated(difference: f64, se: f64) -> Option<String> {
    (se == 0.0 && difference != 0.0).then(|| "The estimated variance is 0, so this test overstates the evidence. The default method allows for that.".into())
}

pub(super) fn few_clusters(df: f64) -> Option<String> {
    match df {
        f64::INFINITY => None,
        0.0 => {
            Some("There is no test: all the cases, or all the controls, are in one cluster.".into())
        }
        _ => Some(format!(
            "The p-value is from F, with {df:.1} degrees of freedom for the clusters."
        )),
    }
}
