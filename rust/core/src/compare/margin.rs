//! Equivalence and non-inferiority, for any comparison that has an interval.
//!
//! The test is that interval turned round: p is the tail beyond the limit at the confidence with
//! which the interval just clears the margin. Equivalence is two such tests (Schuirmann 1987).

use super::test::{Alternative, Test, deviate};
use crate::Result;
use crate::distributions::t_cdf;
use crate::error::require;
use crate::estimate::{Confidence, Limits};
use crate::roots::root_from;

/// What a comparison sets out to show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hypothesis {
    pub alternative: Alternative,
    margin: Option<Margin>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Margin {
    /// As far each way from no difference.
    Even(f64),
    Between(Limits),
}

impl From<Alternative> for Hypothesis {
    fn from(alternative: Alternative) -> Self {
        Self { alternative, margin: None }
    }
}

impl Hypothesis {
    /// `margin` is empty, one size, or the two bounds of equivalence.
    pub fn new(alternative: Alternative, margin: &[f64]) -> Result<Self> {
        let margin = match *margin {
            [] => None,
            [size] => {
                require!(
                    size > 0.0 && size.is_finite(),
                    "The margin is {size}. Give its size as a positive number, such as 0.05; the alternative says on which side it lies."
                );
                Some(Margin::Even(size))
            }
            _ => {
                require!(
                    margin.len() == 2 && alternative == Alternative::TwoSided,
                    "Two bounds are for equivalence, which is two-sided. For a one-sided test, give the margin as one number."
                );
                Some(Margin::Between([margin[0], margin[1]]))
            }
        };
        Ok(Self { alternative, margin })
    }

    pub fn has_margin(self) -> bool {
        self.margin.is_some()
    }

    /// For a test, named by `what`, that has no interval to turn round.
    pub fn refuse_margin(self, what: &str) -> Result<()> {
        require!(
            !self.has_margin(),
            "{what} tests only for no difference, so it takes no margin. Leave the margin out, or compare one statistic by the default method."
        );
        Ok(())
    }

    /// Where a difference that can lie in `range` is to be shown to lie. An open side is infinite.
    pub fn bounds(self, range: Limits) -> Result<Option<Limits>> {
        self.bounds_about(0.0, range, |size| [-size, size])
    }

    fn bounds_about(
        self,
        none: f64,
        [lowest, highest]: Limits,
        even: impl Fn(f64) -> Limits,
    ) -> Result<Option<Limits>> {
        let [low, high] = match self.margin {
            None => return Ok(None),
            Some(Margin::Even(size)) => even(size),
            Some(Margin::Between(bounds)) => bounds,
        };
        require!(
            low < none && none < high,
            "The margin runs from {low} to {high}. It must begin below {none} and end above it, since {none} is no difference here."
        );
        require!(
            lowest < low && high < highest,
            "The margin runs from {low} to {high}, but the estimate can only lie between {} and {}. Give a smaller margin, in the statistic's own units: 0.05 for five points of a share.",
            short(lowest),
            short(highest)
        );
        Ok(Some(match self.alternative {
            Alternative::TwoSided => [low, high],
            Alternative::Greater => [low, f64::INFINITY],
            Alternative::Less => [f64::NEG_INFINITY, high],
        }))
    }

    /// `test` as it is without a margin, and otherwise the test that agrees with `limits`.
    pub fn by_interval(
        self,
        test: Test,
        range: Limits,
        limits: impl Fn(Confidence) -> Limits,
    ) -> Result<Test> {
        let Some(bounds) = self.bounds(range)? else { return Ok(test) };
        self.finish(test, bounds, f64::INFINITY, |bound| Ok(deviate_above(bound, &limits)))
    }

    /// The same for an interval that is the estimate plus or minus so many standard errors.
    pub fn by_t(self, test: Test, range: Limits, df: f64) -> Result<Test> {
        let Some(bounds) = self.bounds(range)? else { return Ok(test) };
        let (value, se) = (test.estimate.value, test.estimate.se);
        self.finish(test, bounds, df, |bound| Ok(deviate(value - bound, se)))
    }

    /// The same for a ratio, with the standard error of its logarithm.
    pub fn by_log_ratio(self, test: Test, se: f64) -> Result<Test> {
        let value = test.estimate.value;
        self.by_ratio(test, f64::INFINITY, |bound| Ok(deviate((value / bound).ln(), se)))
    }

    /// The same for a ratio with these limits.
    pub fn by_ratio_interval(
        self,
        test: Test,
        limits: impl Fn(Confidence) -> Limits,
    ) -> Result<Test> {
        self.by_ratio(test, f64::INFINITY, |bound| Ok(deviate_above(bound, &limits)))
    }

    /// The same for a ratio that lies so many deviates `above` a bound. One size is a factor.
    pub fn by_ratio(self, test: Test, df: f64, above: impl Fn(f64) -> Result<f64>) -> Result<Test> {
        // Read as a factor, a margin meant as a difference would let almost anything pass.
        if let Some(Margin::Even(size)) = self.margin {
            require!(
                size >= 0.5,
                "The estimate is a ratio, so the margin is a factor, and {size} would allow {size} to {}. Give {} for a change of that share, or a factor above 1.",
                short(1.0 / size),
                short(1.0 + size)
            );
        }
        let even = |factor: f64| [factor.min(1.0 / factor), factor.max(1.0 / factor)];
        let Some(bounds) = self.bounds_about(1.0, [0.0, f64::INFINITY], even)? else {
            return Ok(test);
        };
        self.finish(test, bounds, df, above)
    }

    /// `above` says by how many deviates the estimate lies above a bound.
    fn finish(
        self,
        test: Test,
        [low, high]: Limits,
        df: f64,
        above: impl Fn(f64) -> Result<f64>,
    ) -> Result<Test> {
        let inside = |bound: f64, sign: f64| {
            if bound.is_finite() { above(bound).map(|by| sign * by) } else { Ok(f64::INFINITY) }
        };
        let statistic = match [inside(low, 1.0)?, inside(high, -1.0)?] {
            [a, b] if a.is_nan() || b.is_nan() || test.estimate.limits[0].is_nan() => f64::NAN,
            [a, b] => a.min(b),
        };
        let (kind, place) = match self.alternative {
            Alternative::TwoSided => {
                ("equivalence", format!("between {} and {}", short(low), short(high)))
            }
            Alternative::Greater => ("non-inferiority", format!("above {}", short(low))),
            Alternative::Less => ("non-inferiority", format!("below {}", short(high))),
        };
        let mut notes = test.estimate.notes.clone();
        notes.push(format!(
            "The alternative is that the true value lies {place}. The 95% interval lies there when p is below 0.025, and the 90% interval when p is below 0.05."
        ));
        Ok(Test {
            statistic,
            pvalue: t_cdf(-statistic, df),
            df: df.is_finite().then_some(df),
            method: format!("{}, {kind}", test.estimate.method),
            notes,
            estimate: test.estimate,
        })
    }
}

/// The normal deviate of the confidence at which an interval just reaches `bound`. It is negative
/// if that is its upper end.
fn deviate_above(bound: f64, limits: impl Fn(Confidence) -> Limits) -> f64 {
    let clearance = |z: f64| limits(Confidence { z: z.abs() })[usize::from(z < 0.0)] - bound;
    match clearance(0.0) {
        0.0 => 0.0,
        start => root_from(clearance, (0.0, start), 1.0),
    }
}

/// Without the digits that rounding adds.
fn short(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}
