//! An indicator as read from one table, with what a reader should know about it.

use super::formula::{BASE_RATE, Formula, Share, sum_of};
use super::{Cells, FN, FP, Indicator, Prevalence, TN, TP, Table, TableMethod};
use crate::Result;
use crate::error::require;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, union};

#[derive(Clone)]
pub struct Reading {
    pub table: Table,
    pub indicator: &'static Indicator,
    /// None if the indicator does not depend on the base rate.
    pub prevalence: Option<Prevalence>,
}

const ONE_CLUSTER: &str = "There is no interval: all the rows that count here are in one cluster.";

impl Reading {
    pub fn new(
        table: Table,
        indicator: &'static Indicator,
        prevalence: Option<Prevalence>,
    ) -> Self {
        Self { table, indicator, prevalence: indicator.restated_by(prevalence) }
    }

    pub fn odds_ratio(table: &Table) -> Self {
        Self::new(table.clone(), Indicator::named("dor").expect("it is in the catalogue"), None)
    }

    pub fn slopes(&self) -> Cells {
        self.indicator.slopes(self.table.cells, self.prevalence)
    }

    pub(super) fn is_given(&self) -> bool {
        self.prevalence.is_some() && self.indicator.formula == Formula::Share(BASE_RATE)
    }

    /// Whether the method has an estimate of its own, and not only limits.
    pub(super) fn is_conditional(&self, method: TableMethod) -> bool {
        matches!((method, self.indicator.formula), (TableMethod::Exact, Formula::OddsRatio(..)))
    }

    fn is_ratio(&self) -> bool {
        matches!(self.indicator.formula, Formula::Ratio(..) | Formula::OddsRatio(..))
    }

    pub fn estimate_by(&self, method: TableMethod, confidence: Confidence) -> Result<Estimate> {
        if self.is_conditional(method) {
            let (value, se, limits) = self.table.conditional_odds_ratio(confidence)?;
            let notes = Vec::from_iter(self.why_undefined());
            return Ok(Estimate { value, se, limits, method: "conditional, exact".into(), notes });
        }
        let (limits, method) = self.interval(method, confidence)?;
        let (value, mut notes) = (self.value(), Vec::from_iter(self.why_undefined()));
        let limits = around(value, limits);
        if !value.is_nan() && self.df() == 0.0 {
            notes.push(ONE_CLUSTER.into());
        } else if !value.is_nan() && limits[0].is_nan() {
            notes.push(
                "This method gives no interval when a cell is empty. The default does.".into(),
            );
        } else if limits[0] == limits[1] && !self.is_given() {
            notes.push("This interval has no width and understates the uncertainty. The default method allows for that.".into());
        }
        notes.extend(self.prevalence.filter(|_| !self.is_given()).map(Prevalence::note));
        Ok(Estimate { value, se: self.variance().sqrt(), limits, method: method.into(), notes })
    }

    /// The odds ratio with some people added to every cell, if one is empty.
    pub fn corrected_estimate(
        &self,
        added: f64,
        method: TableMethod,
        confidence: Confidence,
    ) -> Result<Estimate> {
        require!(
            added > 0.0 && added.is_finite(),
            "The zero-cell correction is {added}. Give 0.5 (Haldane) or 1 (Singh)."
        );
        require!(
            matches!(method, TableMethod::Auto | TableMethod::Log),
            "A zero-cell correction goes with the methods 'auto' and 'log' only."
        );
        let mut estimate = self.estimate_by(method, confidence)?;
        if self.table.cells.contains(&0.0) && self.parts().iter().all(|part| !part.value.is_nan()) {
            let (value, log_se, limits) = self.woolf(added, confidence);
            let source =
                [(0.5, " (Haldane)"), (1.0, " (Singh)")].iter().find(|(usual, _)| *usual == added);
            let method =
                format!("Woolf, +{added} to each cell{}", source.map_or("", |(_, name)| name));
            let mut notes =
                vec![format!("A cell is empty, so {added} was added to each of the four.")];
            notes.extend((self.df() == 0.0).then(|| ONE_CLUSTER.into()));
            estimate = Estimate { value, se: value * log_se, limits, method, notes };
        }
        Ok(estimate)
    }

    fn why_undefined(&self) -> Option<String> {
        const NOBODY: [(u8, &str); 8] = [
            (1 << TP | 1 << FN, "nobody had the outcome"),
            (1 << TN | 1 << FP, "everybody had the outcome"),
            (1 << TP | 1 << FP, "nobody is rated high risk"),
            (1 << TN | 1 << FN, "nobody is rated low risk"),
            (1 << FP, "there are no false positives"),
            (1 << FN, "there are no false negatives"),
            (1 << TP, "there are no true positives"),
            (1 << TN, "there are no true negatives"),
        ];
        let value = self.value();
        let (first, second) = self.indicator.formula.shares();
        let among = |share: Share| share.hits | share.misses;
        let used = if self.prevalence.is_some() && value.is_nan() {
            0b1111
        } else {
            among(first) | second.map_or(0, among)
        };
        let (state, reasons) = match value {
            0.0 if self.is_ratio() => return Some("A ratio of 0 has no standard error.".into()),
            _ if value.is_finite() => return None,
            _ if value.is_nan() => ("undefined", &NOBODY[..4]),
            _ => ("infinite", &NOBODY[4..]),
        };
        let divisor = match self.indicator.formula {
            _ if value.is_nan() => used,
            Formula::Ratio(_, below) => below.hits,
            Formula::OddsRatio(above, below) => above.misses | below.hits,
            _ => used,
        };
        let empty = reasons
            .iter()
            .find(|&&(set, _)| set & !divisor == 0 && sum_of(set, &self.table.cells) == 0.0);
        let reason = empty.map_or("the table is empty", |(_, reason)| reason);
        Some(format!("{} is {state}: {reason}.", self.indicator.label))
    }
}

/// A share within 1e-16 of 0 or 1 is rounded to it, which can carry a limit past the value.
fn around(value: f64, limits: Limits) -> Limits {
    if value.is_nan() || limits[0].is_nan() { NO_LIMITS } else { union(limits, [value; 2]) }
}

impl Measure for Reading {
    fn value(&self) -> f64 {
        self.indicator.value(&self.table.cells, self.prevalence)
    }

    fn variance(&self) -> f64 {
        match () {
            () if self.is_given() => 0.0,
            () if self.df() == 0.0 || !self.value().is_finite() => f64::NAN,
            // A ratio of 0 has no logarithm to take the error of.
            () if self.value() == 0.0 && self.is_ratio() => f64::NAN,
            () => self.table.variance(self.slopes()),
        }
    }

    fn range(&self) -> Limits {
        self.indicator.formula.range()
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        let interval = self.interval(TableMethod::Auto, confidence);
        interval.map_or(NO_LIMITS, |(limits, _)| around(self.value(), limits))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        self.estimate_by(TableMethod::Auto, confidence)
            .expect("every indicator has a default interval")
    }

    fn support(&self) -> f64 {
        self.parts().iter().map(|part| part.support()).fold(f64::INFINITY, f64::min)
    }

    fn df(&self) -> f64 {
        if self.is_given() {
            return f64::INFINITY;
        }
        self.parts().iter().map(|part| part.df).fold(f64::INFINITY, f64::min)
    }
}
