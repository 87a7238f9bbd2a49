//! Two scores on the same people. Their targets differ only in the score and the cut-off.

use super::cohort::Cohort;
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::skewed::Moments;
use super::statistic::{Method, NO_FORMULA, Statistic, Target};
use crate::compare::revision::Revision;
use crate::compare::{Difference, Doubt, Hypothesis, Scales, Test};
use crate::estimate::{Confidence, Measure};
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
            Method::Auto => difference.test_of(hypothesis, confidence)?,
            Method::Wald => {
                difference.variance = published;
                difference.wald_test_of("Wald", hypothesis, confidence)?
            }
        };
        test.estimate.se = published.sqrt();
        statistic.label([&mut test.method, &mut test.estimate.method]);
        Ok(test)
    }

    /// See [`Bootstrapped::test`].
    pub fn bootstrap_test(
        &self,
        targets: [Target; 2],
        hypothesis: Hypothesis,
        options: Options,
        watcher: Watcher,
    ) -> Result<(Test, Bootstrapped)> {
        let resampled = self.bootstrap(&targets, BootstrapMethod::Auto, options, watcher)?;
        let ended = targets[0].prepare(self)?;
        let analytic = self.difference(targets, ended, &Design::new(self, ended))?;
        let difference = analytic.as_ref().map(|(difference, _)| difference);
        let mut test = resampled.test(difference, hypothesis, options.confidence)?;
        targets[0].statistic.label([&mut test.method]);
        Ok((test, resampled))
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
        let variance = design.variance(&influence, targets[0].statistic.correction())?;
        let doubt = match (targets[0].statistic, both[0].sizes().zip(both[1].sizes())) {
            (Statistic::AtCut { indicator, prevalence, .. }, _) => {
                Doubt::of_indicator(both, indicator, prevalence, variance)
            }
            (_, Some((of_a, of_b))) => {
                let ranked = [self.ranking(targets[0].score)?, self.ranking(targets[1].score)?];
                let scales = Scales {
                    sizes: [of_a, of_b],
                    levels: ranked.map(|it| it.n_levels()),
                    weights: self.people.weights(),
                    rows: self.len(),
                    level: |row: usize| ranked.map(|it| it.level(row)),
                };
                Doubt::of_rankings(both, variance, &scales)?
            }
            (_, None) => Doubt::default(),
        };
        let measures = [a.measure, b.measure];
        Ok(Some((Difference::new(measures, variance, doubt), influence)))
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
        let gap = (at.brier(a) - at.brier(b), [-1.0, 1.0]);
        let (gap, influence) = at.linearised(design, gap, Moments::difference, stated, gaps)?;
        let measures: [Box<dyn Measure>; 2] = [Box::new(gap), Box::new(gap.exactly_zero())];
        let risks = |row: usize| [a.risk(row), b.risk(row)];
        let reach = Revision::new(&self.people, self.len(), risks)?.reach();
        // A loss moves by twice the risk's error for each unit that the risk does. The error is
        // largest in the rarer class, and weighs as one of its people.
        let sizes = at.sizes();
        let totals = [0, 1].map(|class| sizes.kish[class] * sizes.typical[class]);
        let total = totals[0] + totals[1];
        let slope = |class: usize| 2.0 * totals[1 - class] / total * sizes.typical[class] / total;
        let leap = reach * slope(0).max(slope(1));
        Ok((Difference::new(measures, gap.variance(), Doubt::of_leap(leap)), influence))
    }
}
