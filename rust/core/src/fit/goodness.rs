//! Pearson's test of whether a model suits the table.

use std::sync::Arc;

use super::categories::{Categories, plus};
use super::fitted::{Fit, Method};
use super::likelihood::{Likelihood, each_cell};
use super::maximum::{Finding, Maximum};
use super::models::Model;
use super::reading::{IntervalMethod, Quantity};
use super::shape::Shape;
use crate::compare::Test;
use crate::distributions::chi_square_tail;
use crate::error::{choose, require};
use crate::estimate::{Confidence, is_below};
use crate::{Curve, Result};

/// Levels are pooled until each class expects this many.
const LEAST_EXPECTED: f64 = 2.0;
/// More levels than this are pooled into no more groups.
const MOST_GROUPS: usize = 20;

impl Fit {
    /// `"auto"` pools thin categories and fits again. `"pearson"` takes the runs as they are.
    pub fn goodness(
        self: &Arc<Self>,
        curve: &Curve,
        method: &str,
        confidence: Confidence,
    ) -> Result<Test> {
        let pools = choose("a test of fit", method, &[("auto", true), ("pearson", false)])?;
        require!(
            self.design.is_plain,
            "The test of fit needs independent rows of equal weight. Compare the fitted curve with the empirical one by eye."
        );
        require!(
            self.method != Method::LeastSquares,
            "The test of fit needs a fit by maximum likelihood."
        );
        let pooled = pools.then(|| self.pooled(curve)).map(|table| {
            let maximum = Maximum::of(Likelihood::new(self.model, &table), None);
            (table, maximum)
        });
        let (table, maximum) =
            pooled.as_ref().map_or((&self.table, &self.maximum), |(a, b)| (a, b));
        let expected = expected(self.model, table, maximum);
        let cells = || table.counts.iter().flatten().zip(expected.iter().flatten());
        let terms = cells().filter(|(_, e)| **e > 0.0).map(|(seen, e)| (seen - e).powi(2) / e);
        let is_testable = table.len() > 3 && maximum.shape != Shape::Unknown;
        let statistic = if is_testable { terms.sum() } else { f64::NAN };
        // A parameter on a bound has not used up its degree of freedom.
        let held = match maximum.finding {
            Finding::Peak | Finding::Diagonal if pools => {
                maximum.is_free().iter().filter(|free| !**free).count()
            }
            _ => 0,
        };
        let df = if is_testable { (table.len() - 3 + held) as f64 } else { 0.0 };
        let note = if !is_testable {
            let groups =
                if pools { "groups in which both classes expect two people" } else { "categories" };
            Some(format!(
                "There is no test: it needs a fit to four {groups}, and there are {}.",
                table.len()
            ))
        } else if pools {
            (table.len() < curve.levels.len()).then(|| {
                format!("The scores were pooled into {} groups and fitted again.", table.len())
            })
        } else {
            cells().any(|(_, &e)| e < 1.0).then(|| "Some cells expect less than one person, so p is unreliable. The default method pools them.".into())
        };
        let pvalue = if is_testable { chi_square_tail(statistic, df) } else { f64::NAN };
        let area = self.estimate(Quantity::Curve(None), IntervalMethod::Auto, confidence);
        Ok(Test::new("Pearson's chi-square", statistic, pvalue, Some(df), area).noting(note))
    }

    /// The groups end where the expected counts say, not where runs do: those depend on outcomes.
    fn pooled(&self, curve: &Curve) -> Categories {
        let ([controls, cases], levels) = (&curve.levels.weights, curve.levels.len());
        let (all, scale) = (self.table.totals.iter().sum::<f64>(), self.design.scale);
        let least = if levels > MOST_GROUPS { all / MOST_GROUPS as f64 } else { 0.0 };
        let (mut ends, mut open) = (vec![], [0.0; 2]);
        let runs = self.table.ranges(levels).zip(&self.table.counts);
        for ((levels, counts), expected) in
            runs.zip(expected(self.model, &self.table, &self.maximum))
        {
            for level in levels {
                let share = (controls[level] + cases[level]) * scale / (counts[0] + counts[1]);
                open = plus(open, expected.map(|expected| expected * share));
                if open[0].min(open[1]) >= LEAST_EXPECTED && !is_below(open[0] + open[1], least) {
                    ends.push(level);
                    open = [0.0; 2];
                }
            }
        }
        // What is left over goes into the last full group.
        ends.pop();
        let mut before = 0..;
        let counts = controls.iter().zip(cases).map(|(a, b)| [a * scale, b * scale]);
        Categories::joining(counts, |_, _| {
            before.next().is_some_and(|level| ends.binary_search(&level).is_err())
        })
    }
}

fn expected(model: Model, table: &Categories, maximum: &Maximum) -> Vec<[f64; 2]> {
    let (mut expected, totals) = (table.counts.clone(), table.totals);
    if let Some(peak) = maximum.peaks.first() {
        each_cell(model, peak.theta, &peak.thresholds, |cell| {
            expected[cell.category][cell.class] = totals[cell.class] * cell.chance;
        });
    } else if maximum.finding == Finding::Diagonal {
        for counts in &mut expected {
            *counts = totals.map(|total| total * (counts[0] + counts[1]) / (totals[0] + totals[1]));
        }
    }
    expected
}
