//! Is the odds ratio the same in every stratum?

use std::str::FromStr;

use super::Strata;
use super::clusters::{Inflation, clusters_in};
use super::common::products;
use crate::compare::Test;
use crate::compare::test::few_clusters;
use crate::distributions::f_tail;
use crate::error::{choose, require};
use crate::estimate::Confidence;
use crate::table::{Expected, Table};
use crate::{Error, Result};

/// With clusters, every two strata have a covariance.
const MOST_CLUSTERED_STRATA: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HomogeneityMethod {
    /// Tarone's, made to allow for sparse strata, weights and clusters where there are any.
    Auto,
    Tarone,
    BreslowDay,
    Woolf,
}

impl FromStr for HomogeneityMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("auto", Self::Auto),
            ("tarone", Self::Tarone),
            ("breslow-day", Self::BreslowDay),
            ("woolf", Self::Woolf),
        ];
        choose("a test of equal odds ratios", name, &methods)
    }
}

/// A statistic that is a chi-square, or with few clusters `df` times an F.
struct Found {
    statistic: f64,
    df: f64,
    clusters_df: f64,
    is_sparse: bool,
}

type Used<'a> = [(usize, &'a Table)];

impl Strata {
    /// The estimate is the common odds ratio.
    pub fn homogeneity(&self, method: HomogeneityMethod, confidence: Confidence) -> Result<Test> {
        use HomogeneityMethod as M;
        require!(
            method == M::Auto || self.is_plain(),
            "That test needs independent rows of equal weight. With clusters or sampling weights, use the default method."
        );
        let (used, alone): (Vec<_>, Vec<_>) =
            self.informative().partition(|(_, table)| clusters_in(table) > 1.0);
        // Given its margins, a small stratum varies as counts do, and not as sums of weights.
        let balanced = Vec::from_iter(used.iter().map(|(_, table)| table.balanced()));
        let used = Vec::from_iter(used.iter().map(|&(stratum, _)| stratum).zip(&balanced));
        let estimate = self.odds_ratio(confidence);
        let mut notes = Vec::from_iter((!alone.is_empty()).then(|| {
            format!("Left out of this test, since one cluster cannot show how clusters vary: {} of the strata.", alone.len())
        }));
        let [right, wrong] = products(used.iter().map(|&(_, table)| table));
        let lack = match () {
            () if used.len() < 2 => Some("it needs two strata that each have an odds ratio".into()),
            () if right == 0.0 || wrong == 0.0 => {
                Some("every stratum's odds ratio is 0, or every one is infinite".into())
            }
            () if method == M::Woolf
                && used.iter().any(|(_, table)| table.cells.contains(&0.0)) =>
            {
                Some("Woolf's needs people in every cell, which the default does not".into())
            }
            () if self.clusters.is_some() && used.len() > MOST_CLUSTERED_STRATA => {
                Some(format!("with clusters it takes at most {MOST_CLUSTERED_STRATA} strata"))
            }
            () => None::<String>,
        };
        let plain = |statistic| Found {
            statistic,
            df: used.len().saturating_sub(1) as f64,
            clusters_df: f64::INFINITY,
            is_sparse: false,
        };
        let fitted =
            || Vec::from_iter(used.iter().map(|(_, table)| Expected::new(table, right / wrong)));
        let found = match method {
            _ if lack.is_some() => plain(f64::NAN),
            M::Auto => self.by_design(&used, fitted(), right / wrong),
            M::Tarone => plain(scatter(&fitted())),
            M::BreslowDay => {
                plain(fitted().iter().map(|it| it.residual.powi(2) / it.variance).sum())
            }
            M::Woolf => plain(woolf(&used)),
        };
        let rounded = || "the cells differ in size by more than floats can follow".to_string();
        let lack = lack.or_else(|| found.statistic.is_nan().then(rounded));
        notes.extend(lack.map(|lack| format!("There is no test of equal odds ratios: {lack}.")));
        notes.extend(few_clusters(found.clusters_df));
        let mut name = String::from(match method {
            M::Auto | M::Tarone => "Breslow-Day-Tarone",
            M::BreslowDay => "Breslow-Day",
            M::Woolf => "Woolf",
        });
        name += if self.is_plain() { "" } else { ", design-adjusted" };
        name += if found.is_sparse { ", adjusted for sparse strata" } else { "" };
        let pvalue = if found.statistic.is_nan() {
            f64::NAN
        } else {
            f_tail(found.statistic / found.df, found.df, found.clusters_df)
        };
        Ok(Test::new(&name, found.statistic, pvalue, Some(found.df), estimate).noting(notes))
    }

    /// Tarone's statistic, scaled to the chi-square that has its mean and variance.
    fn by_design(&self, used: &Used, mut fitted: Vec<Expected>, odds_ratio: f64) -> Found {
        let contrasts = used.len() as f64 - 1.0;
        // Each large-sample variance runs low by one part in the stratum's size, and that adds up.
        let bias: f64 = used.iter().map(|(_, table)| 1.0 / (table.size() - 1.0)).sum();
        let has_rare_cell = |it: &Expected| it.cells.iter().any(|&cell| cell < 2.0 * it.weight());
        let is_sparse = bias > 0.1 * contrasts.sqrt() || fitted.iter().any(has_rare_cell);
        if is_sparse {
            fitted =
                used.iter().map(|(_, table)| Expected::conditional(table, odds_ratio)).collect();
        }
        let leverages = leverages(&fitted);
        let kurtosis = |(it, leverage): (&Expected, &f64)| it.kurtosis() * (1.0 - leverage).powi(2);
        let excess =
            if is_sparse { fitted.iter().zip(&leverages).map(kurtosis).sum() } else { 0.0 };
        let Inflation { effect, unevenness, df: clusters_df } = match &self.clusters {
            None => Inflation { effect: 1.0, unevenness: 1.0, df: f64::INFINITY },
            Some(clusters) => {
                let slopes = used.iter().zip(&fitted).map(|(&(stratum, table), it)| {
                    let slopes = it.slopes(it.residual / table.total());
                    let scale = |cell: usize| table.cells[cell] / self.tables[stratum].cells[cell];
                    (stratum, [0, 1, 2, 3].map(|cell| slopes[cell] * scale(cell).max(0.0)))
                });
                let common = Vec::from_iter(leverages.iter().map(|leverage| leverage.sqrt()));
                clusters.inflation(&self.tables, &Vec::from_iter(slopes), &common)
            }
        };
        // A few people's residual is bounded, and its square varies less than a chi-square does.
        let df = contrasts / (unevenness + f64::max(excess / (2.0 * contrasts), -0.5));
        Found {
            statistic: scatter(&fitted) / effect * (df / contrasts),
            df,
            clusters_df,
            is_sparse,
        }
    }
}

/// Each stratum's share of what is known about the common odds ratio.
fn leverages(fitted: &[Expected]) -> Vec<f64> {
    let total: f64 = fitted.iter().map(precision).sum();
    fitted.iter().map(|it| precision(it) / total).collect()
}

fn precision(expected: &Expected) -> f64 {
    expected.information / expected.weight()
}

/// Breslow and Day's (1980) sum, about the best common odds ratio: Tarone's (1985) correction.
fn scatter(fitted: &[Expected]) -> f64 {
    weighted_squares(fitted.iter().map(|it| (it.residual / it.information, precision(it))))
}

/// Woolf's (1955) test goes by the logarithms of the odds ratios.
fn woolf(used: &Used) -> f64 {
    weighted_squares(used.iter().map(|(_, table)| {
        let [d, c, b, a] = table.cells;
        ((a * d / (b * c)).ln(), 1.0 / (1.0 / a + 1.0 / b + 1.0 / c + 1.0 / d))
    }))
}

/// The sum of squares of some values about their mean, each with its weight.
fn weighted_squares(terms: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let total: f64 = terms.clone().map(|(_, weight)| weight).sum();
    let mean = terms.clone().map(|(value, weight)| weight * value).sum::<f64>() / total;
    terms.map(|(value, weight)| weight * (value - mean).powi(2)).sum()
}
