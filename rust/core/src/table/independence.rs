//! Is the rating unrelated to the outcome?

use std::str::FromStr;

use super::exact::MOST_VARIANCE;
use super::proportion::LEAST_EFFECT;
use super::{Expected, Reading, TP, Table};
use crate::compare::{Alternative, Departure, Test};
use crate::curve::{bessel, df_of_sharing};
use crate::error::{choose, require};
use crate::estimate::{Confidence, Measure};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IndependenceMethod {
    /// Fisher's where it applies, and otherwise a chi-square that allows for the design.
    Auto,
    Fisher,
    Pearson,
    Yates,
}

impl FromStr for IndependenceMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("auto", Self::Auto),
            ("fisher", Self::Fisher),
            ("chi-square", Self::Pearson),
            ("yates", Self::Yates),
        ];
        choose("a test of a 2x2 table", name, &methods)
    }
}

impl Table {
    /// The estimate is the odds ratio, with its default interval.
    pub fn test(
        &self,
        method: IndependenceMethod,
        alternative: Alternative,
        confidence: Confidence,
    ) -> Result<Test> {
        use IndependenceMethod as M;
        if let Some(counts) = self.as_counts().filter(|_| !self.is_plain()) {
            return counts.test(method, alternative, confidence);
        }
        require!(
            method == M::Auto || self.is_plain(),
            "That test needs independent rows of equal weight. With clusters or unequal weights, use the default method."
        );
        let mut estimate = Reading::odds_ratio(self).estimate(confidence);
        estimate.method = format!("odds ratio, {}", estimate.method);
        if !self.has_margins() {
            return Ok(Test::new("No test", f64::NAN, f64::NAN, None, estimate));
        }
        let expected = Expected::new(self, 1.0);
        let pearson = Departure::new(expected.residual, expected.variance);
        let small = expected.cells.iter().any(|&cell| cell < 5.0).then(|| {
            "Fewer than 5 people are expected in a cell, so the chi-square is rough. Fisher's test is exact.".into()
        });
        Ok(match method {
            M::Auto if !self.is_plain() => {
                self.departure_by_design().test("Design-adjusted chi-square", alternative, estimate)
            }
            M::Fisher | M::Auto if method == M::Fisher || expected.variance <= MOST_VARIANCE => {
                let chances = self.null_chances()?;
                let [at_most, at_least] = chances.tails(1.0);
                let pvalue = match alternative {
                    Alternative::TwoSided => chances.as_rare(),
                    one_sided => one_sided.pvalue(at_most, at_least),
                };
                Test::new("Fisher's exact test", self.cells[TP], pvalue, None, estimate)
            }
            M::Yates => Departure { continuity: 0.5, ..pearson }
                .test("Yates's chi-square", alternative, estimate)
                .noting(small),
            _ => pearson.test("Pearson's chi-square", alternative, estimate).noting(small),
        })
    }

    /// After Rao and Scott (1981): the variance under the null, times the clusters' design effect.
    fn departure_by_design(&self) -> Departure {
        let expected = Expected::conditional(self, 1.0);
        let independent = Departure::new(expected.residual, expected.variance);
        let Some(spread) = &self.clusters else { return independent };
        let slopes = expected.slopes(expected.residual / self.total());
        let of_people = bessel(self.size()) * self.covariance_of_people(slopes, slopes);
        // In a perfect table of equal classes, both variances are nothing but rounding.
        let is_shown = of_people > 1e-20 * expected.variance;
        let measured = if is_shown { self.variance(slopes) / of_people } else { f64::NAN };
        let (effect, df, class) = self.shown_design_effect(measured);
        let effect = if effect < LEAST_EFFECT { LEAST_EFFECT } else { effect };
        let df = df_of_sharing(df, self.kish_sizes()[class]).min(spread.holding(0b1111) - 1.0);
        Departure { df, variance: effect * expected.variance, ..independent }
    }
}
