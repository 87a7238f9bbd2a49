//! Intervals for indicators. Each is built from the intervals of the one or two shares in it.

use std::str::FromStr;

use super::formula::{ACCURACY, Formula, NPV, SENSITIVITY, SPECIFICITY, Share};
use super::{Proportion, ProportionMethod, Reading};
use crate::error::choose;
use crate::estimate::{Confidence, Limits, Measure, NO_LIMITS, correlation, joint_margin, wald};
use crate::ladder::Ladder;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TableMethod {
    Auto,
    /// For a share, or what is a function of one. Wald's also serves a difference.
    Share(ProportionMethod),
    /// Wald's interval for the logarithm of a ratio.
    Log,
    /// Newcombe's hybrid of Wilson intervals, for a difference.
    Newcombe,
    /// For the odds ratio: its estimate and exact limits, given the margins.
    Exact,
}

const METHODS: [(&str, TableMethod); 10] = [
    ("auto", TableMethod::Auto),
    ("agresti-coull", TableMethod::Share(ProportionMethod::AgrestiCoull)),
    ("wilson", TableMethod::Share(ProportionMethod::Wilson)),
    ("wilson-cc", TableMethod::Share(ProportionMethod::WilsonCorrected)),
    ("clopper-pearson", TableMethod::Share(ProportionMethod::ClopperPearson)),
    ("jeffreys", TableMethod::Share(ProportionMethod::Jeffreys)),
    ("wald", TableMethod::Share(ProportionMethod::Wald)),
    ("log", TableMethod::Log),
    ("newcombe", TableMethod::Newcombe),
    ("exact", TableMethod::Exact),
];

impl FromStr for TableMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a method for an indicator's interval", name, &METHODS)
    }
}

type Interval = (Limits, &'static str);

impl Reading {
    pub(super) fn interval(&self, method: TableMethod, confidence: Confidence) -> Result<Interval> {
        let whole = |(limits, name): Interval| {
            (if limits[0] <= limits[1] { limits } else { NO_LIMITS }, name)
        };
        self.interval_if_it_applies(method, confidence).map(whole).ok_or_else(|| {
            let applies = |(_, method): &&(_, _)| {
                self.is_conditional(*method) && self.table.as_counts().is_some()
                    || self.interval_if_it_applies(*method, confidence).is_some()
            };
            let names: Vec<_> =
                METHODS.iter().filter(applies).map(|(name, _)| format!("'{name}'")).collect();
            let restated = if self.prevalence.is_some() { " at a given prevalence" } else { "" };
            Error::Input(format!(
                "That method does not apply to {}{restated}. Choose from {}.",
                self.indicator.name,
                names.join(", ")
            ))
        })
    }

    fn interval_if_it_applies(
        &self,
        method: TableMethod,
        confidence: Confidence,
    ) -> Option<Interval> {
        use {Formula as F, TableMethod as M};
        if self.prevalence.is_some() {
            return self.restated_interval(method, confidence);
        }
        Some(match (self.indicator.formula, method) {
            // The table that it rivals is guarded for few people, and once is enough.
            (F::Share(_) | F::Reciprocal(_) | F::Odds(_), M::Auto) if self.table.is_rival => {
                self.of_one_share(ProportionMethod::AgrestiCoull, confidence)
            }
            (F::Share(_) | F::Reciprocal(_) | F::Odds(_), M::Auto) => {
                let (limits, name) = self.parts()[0].default_interval(confidence);
                (self.of_share(limits), name)
            }
            (F::Share(_) | F::Reciprocal(_) | F::Odds(_), M::Share(method)) => {
                self.of_one_share(method, confidence)
            }
            (F::Difference(..), M::Auto) => (
                self.recovered(ProportionMethod::AgrestiCoull, confidence, |p, q| p - q),
                "MOVER, Agresti-Coull",
            ),
            (F::Difference(..), M::Newcombe) => {
                (self.recovered(ProportionMethod::Wilson, confidence, |p, q| p - q), "Newcombe")
            }
            (F::Difference(..), M::Share(ProportionMethod::Wald)) => (
                wald(
                    self.value(),
                    self.variance().sqrt(),
                    confidence.with_df(self.df()).z,
                    self.range(),
                ),
                "Wald",
            ),
            (F::Ratio(above, below), M::Auto | M::Log) => {
                self.of_ratio([above, below], method, confidence)
            }
            (F::OddsRatio(..), M::Auto) if self.table.cells.contains(&0.0) => {
                let (value, [low, high]) = (self.value(), self.woolf(0.5, confidence).2);
                let limits =
                    if low.is_nan() { NO_LIMITS } else { [low.min(value), high.max(value)] };
                (limits, "Woolf, +0.5 to each cell for the finite limit")
            }
            (F::OddsRatio(..), M::Auto | M::Log) => (self.woolf(0.0, confidence).2, "Woolf"),
            _ => return None,
        })
    }

    /// The two shares that the indicator is a function of, which may be the same one twice.
    fn shares(&self) -> [Share; 2] {
        let (first, second) = self.indicator.formula.shares();
        if self.prevalence.is_some() {
            [SENSITIVITY, SPECIFICITY.complement()]
        } else {
            [first, second.unwrap_or(first)]
        }
    }

    pub(super) fn parts(&self) -> [Proportion; 2] {
        let [first, second] = self.shares();
        let part = self.part(first);
        [part, if second == first { part } else { self.part(second) }]
    }

    fn part(&self, share: Share) -> Proportion {
        let part = Proportion::new(&self.table, share);
        let is_as_seen = self.table.clusters.as_ref().is_some_and(|spread| !spread.is_moved);
        if is_as_seen { part.relieved() } else { part }
    }

    /// Two shares of different people are correlated only through clusters. A positive correlation
    /// narrows every interval here.
    fn correlation(&self, shares: [Share; 2]) -> f64 {
        let [a, b] = shares.map(|share| Formula::Share(share).slopes(self.table.cells));
        let variances = [self.table.variance(a), self.table.variance(b)];
        let seen = correlation(self.table.covariance(a, b), variances);
        seen.min(seen * self.table.trust_in_correlation())
    }

    fn of_one_share(&self, method: ProportionMethod, confidence: Confidence) -> Interval {
        let name = match method {
            ProportionMethod::AgrestiCoull | ProportionMethod::BoundedAgrestiCoull => {
                "Agresti-Coull"
            }
            ProportionMethod::Wilson => "Wilson",
            ProportionMethod::WilsonCorrected => "Wilson, continuity corrected",
            ProportionMethod::ClopperPearson => "Clopper-Pearson",
            ProportionMethod::Jeffreys => "Jeffreys",
            ProportionMethod::Wald => "Wald",
        };
        (self.of_share(self.parts()[0].limits(method, confidence)), name)
    }

    fn of_share(&self, limits: Limits) -> Limits {
        self.of_odds(limits.map(|p| p / (1.0 - p)))
    }

    /// The indicator's limits from those of its share's odds.
    fn of_odds(&self, [low, high]: Limits) -> Limits {
        match self.indicator.formula {
            Formula::Reciprocal(_) => [high, low].map(|odds| 1.0 + 1.0 / odds),
            Formula::Odds(_) => [low, high],
            _ => [low, high].map(|odds| 1.0 / (1.0 + 1.0 / odds)),
        }
    }

    /// MOVER for a function that rises with the first share and falls with the second.
    fn recovered(
        &self,
        method: ProportionMethod,
        confidence: Confidence,
        function: impl Fn(f64, f64) -> f64,
    ) -> Limits {
        let parts = self.parts();
        let [p, q] = parts.map(|part| part.value);
        let (value, correlation) = (function(p, q), self.correlation(self.shares()));
        let at = |confidence| {
            let [p_limits, q_limits] = parts.map(|part| part.limits(method, confidence));
            [(0, -1.0), (1, 1.0)].map(|(end, sign)| {
                let (p_end, q_end) = (p_limits[end], q_limits[1 - end]);
                let (by_p, by_q) =
                    ((function(p_end, q) - value).abs(), (function(p, q_end) - value).abs());
                let limit = value + sign * joint_margin(by_p, by_q, -correlation);
                // Where the function has no finite slope, moving both shares at once is the safe limit.
                if limit.is_finite() { limit } else { function(p_end, q_end) }
            })
        };
        in_order(value, correlation, confidence, at)
    }

    fn of_ratio(
        &self,
        shares: [Share; 2],
        method: TableMethod,
        confidence: Confidence,
    ) -> Interval {
        let parts = shares.map(|share| self.part(share));
        if method == TableMethod::Log {
            let formula = Formula::Ratio(shares[0], shares[1]);
            let (ratio, slopes) =
                (formula.value(&self.table.cells), formula.slopes(self.table.cells));
            let margin =
                confidence.with_df(self.df()).z * self.table.variance(slopes).sqrt() / ratio;
            return ([-margin, margin].map(|shift| ratio * shift.exp()), "log, Wald");
        }
        let correlation = self.correlation(shares);
        // Donner and Zou (2012): the ratio r at which the interval of p - r q just reaches 0.
        let lowest = |(p, [p_low, _]): (f64, Limits), (q, [_, q_high]): (f64, Limits)| {
            let (middle, p_term) =
                (p * q - correlation * (p - p_low) * (q_high - q), p_low * (2.0 * p - p_low));
            if p_term == 0.0 {
                0.0
            } else {
                p_term
                    / (middle
                        + (middle * middle - p_term * q_high * (2.0 * q - q_high)).abs().sqrt())
            }
        };
        let at = |confidence| {
            let [above, below] = parts.map(|part| {
                (part.value, part.limits(ProportionMethod::BoundedAgrestiCoull, confidence))
            });
            [lowest(above, below), 1.0 / lowest(below, above)]
        };
        let ratio = parts[0].value / parts[1].value;
        (in_order(ratio, correlation, confidence, at), "MOVER, Agresti-Coull")
    }

    /// Woolf's odds ratio with `added` people in every cell, the standard error of its
    /// logarithm, and its limits.
    pub(super) fn woolf(&self, added: f64, confidence: Confidence) -> (f64, f64, Limits) {
        let parts = self.parts();
        let of_people = confidence.with_df(self.df()).z;
        let opposed = -self.correlation(self.shares());
        let of = |parts: [Proportion; 2]| {
            let [above_z, below_z] = parts.map(|part| match self.table.clusters {
                Some(_) => part.confidence(confidence).z,
                None => of_people,
            });
            let [(above, above_se), (below, below_se)] = parts.map(|part| {
                let (hits, misses) = (part.hits + added, part.misses + added);
                (part.tilt * hits / misses, (1.0 / hits + 1.0 / misses).sqrt())
            });
            let margin = joint_margin(above_z * above_se, below_z * below_se, opposed);
            (above / below, joint_margin(above_se, below_se, opposed), margin)
        };
        let seen @ (ratio, log_se, _) = of(parts);
        let is_whole = parts.iter().all(Proportion::is_same_for_both_limits);
        let limit = |(end, sign): (usize, f64)| {
            let (ratio, _, margin) = if is_whole {
                seen
            } else {
                of([parts[0].towards(end), parts[1].towards(1 - end)])
            };
            ratio * (sign * margin).exp()
        };
        let limits = if log_se.is_finite() { [(0, -1.0), (1, 1.0)].map(limit) } else { NO_LIMITS };
        (ratio, log_se, limits)
    }

    /// With the base rate known, only sensitivity and specificity are uncertain.
    fn restated_interval(&self, method: TableMethod, confidence: Confidence) -> Option<Interval> {
        let [controls, cases] = self.prevalence?.classes();
        let value_at = |tpr: f64, fpr: f64| {
            self.indicator.value(&[1.0 - fpr, 1.0 - tpr, fpr, tpr], self.prevalence)
        };
        Some(match (self.indicator.formula, method) {
            (_, TableMethod::Auto) if self.is_given() => ([cases; 2], "given"),
            _ if self.is_given() => return None,
            (Formula::Share(ACCURACY), TableMethod::Auto) => (
                self.recovered(ProportionMethod::AgrestiCoull, confidence, value_at),
                "MOVER, Agresti-Coull",
            ),
            (Formula::Ratio(..), TableMethod::Auto) => {
                let limits = self.recovered(
                    ProportionMethod::BoundedAgrestiCoull,
                    confidence,
                    |tpr, fpr| value_at(tpr, fpr).ln(),
                );
                (limits.map(f64::exp), "MOVER, Agresti-Coull")
            }
            (Formula::Share(ACCURACY) | Formula::Ratio(..), _) => return None,
            (formula, TableMethod::Auto | TableMethod::Log) => {
                // The odds of a predictive value are the prior odds times a likelihood ratio.
                let (shares, prior) = match formula.shares().0 {
                    NPV => ([SPECIFICITY, SENSITIVITY.complement()], controls / cases),
                    _ => ([SENSITIVITY, SPECIFICITY.complement()], cases / controls),
                };
                let (limits, name) = self.of_ratio(shares, method, confidence);
                let name = if method == TableMethod::Log { "Mercaldo" } else { name };
                (self.of_odds(limits.map(|ratio| prior * ratio)), name)
            }
            _ => return None,
        })
    }
}

/// Limits from two shares that nest as the confidence rises. Where the shares' errors offset each
/// other, the shorter margin's growth would shorten the joint one.
fn in_order(
    value: f64,
    correlation: f64,
    confidence: Confidence,
    at: impl Fn(Confidence) -> Limits,
) -> Limits {
    match correlation > 0.0 && value.is_finite() {
        true => Ladder::new().limits(value, confidence, at),
        false => at(confidence),
    }
}
