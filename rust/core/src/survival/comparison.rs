//! Two scores on the same people. Their targets differ only in the score and the cut-off.

use super::cohort::Cohort;
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::statistic::{Method, NO_FORMULA, Statistic, Target};
use crate::compare::{Difference, Hypothesis, Test, doubt_at_cuts, doubt_of_areas};
use crate::distributions::t_cdf;
use crate::estimate::{Confidence, Estimate, Measure};
use crate::machine::Watcher;
use crate::resample::{BootstrapMethod, Bootstrapped, Options};
use crate::{Error, Result};

impl Cohort {
    /// The first target minus the second.
    pub fn compare(
        &self,
        targets: [Target; 2],
        method: Method,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        let (ended, statistic) = (targets[0].prepare(self)?, targets[0].statistic);
        let design = Design::new(self, ended);
        let (mut difference, influence) = self
            .difference(targets, ended, &design)?
            .ok_or_else(|| Error::Input(NO_FORMULA.into()))?;
        let published = statistic.published_variance(&design, &influence)?;
        let mut test = match method {
            Method::Auto => difference.test(hypothesis.alternative, confidence),
            Method::Wald => {
                difference.variance = published;
                difference.wald_test("Wald", hypothesis.alternative, confidence)
            }
        };
        if matches!((statistic, method), (Statistic::Brier, Method::Auto)) {
            test.estimate.method = difference.measures[0].estimate(confidence).method;
        }
        test.estimate = targets[0].labelled(Estimate { se: published.sqrt(), ..test.estimate });
        let test = Test { method: test.estimate.method.clone(), ..test };
        match method {
            Method::Auto => {
                hypothesis.by_interval(test, difference.range(), |level| difference.limits(level))
            }
            Method::Wald => hypothesis.by_t(test, difference.range(), difference.wald_df),
        }
    }

    /// The difference over its bootstrap standard error. Where the bootstrap interval gives way
    /// to the analytic one, the test is the analytic one too.
    pub fn bootstrap_test(
        &self,
        targets: [Target; 2],
        hypothesis: Hypothesis,
        options: Options,
        watcher: Watcher,
    ) -> Result<(Test, Bootstrapped)> {
        let resampled = self.bootstrap(&targets, BootstrapMethod::Auto, options, watcher)?;
        let (estimate, ended) = (resampled.estimate.clone(), targets[0].prepare(self)?);
        let notes = estimate.notes.clone();
        let analytic = self.difference(targets, ended, &Design::new(self, ended))?;
        let lacks_se = !estimate.se.is_finite() && !hypothesis.has_margin();
        if analytic.is_some() && (resampled.is_analytic || lacks_se) {
            let test = self.compare(targets, Method::Auto, hypothesis, options.confidence)?;
            let of_margin = test.notes.last().filter(|_| hypothesis.has_margin()).cloned();
            return Ok((Test { estimate, notes, ..test }.noting(of_margin), resampled));
        }
        let statistic = match estimate.value {
            0.0 => 0.0,
            _ if estimate.limits[0].is_nan() => f64::NAN,
            value => value / estimate.se,
        };
        let (df, range) = analytic.map_or((f64::INFINITY, [-1.0, 1.0]), |(difference, _)| {
            (difference.df(), difference.range())
        });
        let pvalue = hypothesis.alternative.pvalue(t_cdf(statistic, df), t_cdf(-statistic, df));
        let method = format!("{}, bootstrap", targets[0].statistic.name());
        let test =
            Test { statistic, pvalue, df: df.is_finite().then_some(df), estimate, method, notes };
        Ok((resampled.with_margin(test, hypothesis, range)?, resampled))
    }

    /// None for the estimators that have no influence function.
    pub(super) fn difference(
        &self,
        targets: [Target; 2],
        ended: usize,
        design: &Design,
    ) -> Result<Option<(Difference, Influence)>> {
        if matches!(targets[0].statistic, Statistic::Brier) {
            return self.difference_of_losses(targets, ended, design).map(Some);
        }
        let [a, b] = targets.map(|target| target.measure(self, ended, design));
        let (Some(a), Some(b)) = (a?, b?) else { return Ok(None) };
        let value = a.influence.value - b.influence.value;
        let influence = Influence::combined(value, [(&a.influence, 1.0), (&b.influence, -1.0)]);
        let both = [&*a.measure, &*b.measure];
        let doubt =
            a.pairs.map_or_else(|| doubt_at_cuts(both), |pairs| doubt_of_areas(both, pairs));
        let variance = design.variance(&influence, targets[0].statistic.correction())?;
        let measures = [a.measure, b.measure];
        Ok(Some((Difference { measures, variance, doubt, wald_df: f64::INFINITY }, influence)))
    }

    /// Two Brier scores differ by a mean, which has an interval of its own.
    fn difference_of_losses(
        &self,
        targets: [Target; 2],
        ended: usize,
        design: &Design,
    ) -> Result<(Difference, Influence)> {
        let (a, b) = (self.ranking(targets[0].score)?, self.ranking(targets[1].score)?);
        let at = Horizon::new(self.sample(), ended)?.of_everyone();
        let gaps = |row: usize| {
            [0, 1].map(|class| a.squared_errors(row)[class] - b.squared_errors(row)[class])
        };
        let stated = |row: usize| (a.risk(row) + b.risk(row)) / 2.0;
        let (gap, influence) =
            at.linearised(design, at.brier(a) - at.brier(b), [-1.0, 1.0], stated, gaps)?;
        let measures: [Box<dyn Measure>; 2] =
            [Box::new(gap.for_a_difference()), Box::new(gap.exactly_zero())];
        Ok((
            Difference { measures, variance: gap.variance(), doubt: 0.0, wald_df: f64::INFINITY },
            influence,
        ))
    }
}
