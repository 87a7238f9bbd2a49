//! What makes one cut-off better than another. The sample and its replicates use the same loss.

use crate::error::{choose, require};
use crate::input::{CASE, CONTROL};
use crate::machine::lanes::Lanes;
use crate::table::{FN, FP, Prevalence, TN, TP};
use crate::{Curve, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Criterion {
    /// The least sum of the errors, each at its price. Youden's J is one set of prices.
    Errors,
    /// The same for their squares: the distance from the top left corner.
    Corner,
    OddsRatio,
    /// The fewest errors in one cell, while the hits keep a required share against the misses.
    Required {
        hits: usize,
        misses: usize,
        fewest: usize,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct Rule {
    pub(super) criterion: Criterion,
    /// Of a false negative, in false positives. Without it the two error rates count alike.
    pub(super) cost: Option<f64>,
    prevalence: Option<Prevalence>,
    at_least: f64,
}

/// What a rule needs to know of the whole sample, or of each replicate.
pub(super) struct Prices {
    /// Of one control and of one case.
    of_class: [Lanes; 2],
    at_least: f64,
}

impl Rule {
    pub fn new(
        name: &str,
        at_least: Option<f64>,
        cost: Option<f64>,
        prevalence: Option<Prevalence>,
    ) -> Result<Self> {
        let required = |hits, misses, fewest| Criterion::Required { hits, misses, fewest };
        let criteria = [
            ("youden", Criterion::Errors),
            ("closest", Criterion::Corner),
            ("dor", Criterion::OddsRatio),
            ("cost", Criterion::Errors),
            ("sensitivity", required(TP, FN, FP)),
            ("specificity", required(TN, FP, FN)),
            ("ppv", required(TP, FP, FN)),
            ("npv", required(TN, FN, FP)),
        ];
        let criterion = choose("a criterion for a cut-off", name, &criteria)?;
        let is_requirement = matches!(criterion, Criterion::Required { .. });
        require!(
            at_least.is_some() || !is_requirement,
            "The criterion '{name}' needs the value that is required. Give it as at_least, such as 0.9."
        );
        require!(
            at_least.is_none() || is_requirement,
            "The criterion '{name}' has no use for at_least. Leave it out, or choose from 'sensitivity', 'specificity', 'ppv', 'npv'."
        );
        require!(
            cost.is_some() || name != "cost",
            "The criterion 'cost' needs cost: how many false positives are as bad as one false negative."
        );
        require!(
            cost.is_none() || matches!(name, "cost" | "closest"),
            "The criterion '{name}' has no use for cost. Leave it out, or choose from 'cost', 'closest'."
        );
        let at_least = at_least.unwrap_or(1.0);
        require!(
            at_least > 0.0 && at_least <= 1.0,
            "at_least is {at_least}. Give a share above 0 and up to 1, such as 0.9 for 90%."
        );
        require!(
            cost.is_none_or(|cost| (1e-12..=1e12).contains(&cost)),
            "cost is out of range. Give the cost of a false negative in false positives, from 1e-12 to 1e12."
        );
        Ok(Self { criterion, cost, prevalence, at_least })
    }

    /// Whether cases are weighed against controls as people, and not rate against rate.
    fn counts_people(&self) -> bool {
        self.cost.is_some() || self.requires_predictive_value()
    }

    pub(super) fn requires_predictive_value(&self) -> bool {
        matches!(self.criterion, Criterion::Required { hits, misses, .. } if hits % 2 != misses % 2)
    }

    /// Whether it puts one kind of error first, and so tends to leave few of them.
    pub(super) fn is_lopsided(&self) -> bool {
        self.cost.is_some() || matches!(self.criterion, Criterion::Required { .. })
    }

    pub(super) fn depends_on_base_rate(&self) -> bool {
        self.counts_people() && self.prevalence.is_none()
    }

    /// How far apart, relative to their size, rounding can put two values that are equal.
    /// Sums of counts are exact, and sums of sampling weights are not.
    pub(super) fn rounding(curve: &Curve) -> f64 {
        if curve.is_weighted() { 1e-12 } else { 1e-14 }
    }

    /// From the weight of all controls and of all cases.
    #[inline(always)]
    pub(super) fn prices(&self, [controls, cases]: [Lanes; 2], rounding: f64) -> Prices {
        // What the whole of each class stands for. Scaling by the other class's total in place
        // of dividing by its own keeps whole numbers whole, so that ties stay ties.
        let mut of_class = match self.prevalence {
            _ if !self.counts_people() => [cases, controls],
            Some(prevalence) => {
                [cases * prevalence.classes()[CONTROL], controls * prevalence.classes()[CASE]]
            }
            None => [Lanes::splat(1.0); 2],
        };
        of_class[CASE] = of_class[CASE] * self.cost.unwrap_or(1.0);
        match self.criterion {
            Criterion::Corner => {
                let scale = Lanes::splat(1.0) / (controls * cases);
                of_class = [of_class[CONTROL] * cases * scale, of_class[CASE] * controls * scale];
            }
            Criterion::OddsRatio => of_class = [controls, cases].map(|all| Lanes::splat(1.0) / all),
            Criterion::Errors | Criterion::Required { .. } => {}
        }
        Prices { of_class, at_least: self.at_least * (1.0 - rounding) }
    }

    /// Lower is better. Infinite or NaN where the cut-off will not do.
    #[inline(always)]
    pub(super) fn loss(&self, prices: &Prices, cells: &[Lanes; 4]) -> Lanes {
        let priced = |cell: usize| cells[cell] * prices.of_class[cell % 2];
        match self.criterion {
            Criterion::Errors => priced(FP) + priced(FN),
            Criterion::Corner => priced(FP) * cells[FP] + priced(FN) * cells[FN],
            Criterion::OddsRatio => {
                let (wrong, right) = (priced(FP) * priced(FN), priced(TP) * priced(TN));
                let inverse = wrong / right;
                // Infinite ratios come first, and among them `right` is Youden's J.
                Lanes::from_fn(|lane| {
                    if inverse.0[lane] <= 0.0 { -right.0[lane] } else { inverse.0[lane] }
                })
            }
            Criterion::Required { hits, misses, fewest } => {
                let (hits, errors) = (priced(hits), cells[fewest]);
                let needed = (hits + priced(misses)) * prices.at_least;
                Lanes::from_fn(|lane| {
                    let meets = (hits.0[lane] >= needed.0[lane]) & (hits.0[lane] > 0.0);
                    if meets { errors.0[lane] } else { f64::INFINITY }
                })
            }
        }
    }

    /// The loss when nobody is rated high risk. No observed score is that cut-off, and only
    /// costs can make it the best.
    #[inline(always)]
    pub(super) fn loss_of_nobody(&self, prices: &Prices, [controls, cases]: [Lanes; 2]) -> Lanes {
        match self.cost {
            None => Lanes::splat(f64::INFINITY),
            Some(_) => self.loss(prices, &[controls, cases, Lanes::ZERO, Lanes::ZERO]),
        }
    }
}
