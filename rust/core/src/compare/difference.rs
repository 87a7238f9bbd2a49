//! The difference between a statistic on two curves, of the same people or of different ones.

use std::ops::Deref;

use super::Hypothesis;
use super::alike::{self, Alike};
use super::doubt::{Doubt, distinct_pairs, least_margin, rise_by_steps};
use super::paired::{shared_people, tango};
use super::revision::reach_in_ranks;
use super::test::{Alternative, Test, deviate};
use crate::estimate::{Confidence, Estimate, Limits, Measure, correlation, is_below, wald};
use crate::ladder::Ladder;
use crate::machine::simd::vectorized;
use crate::machine::threads;
use crate::roots::root_from;
use crate::statistic::Statistic;
use crate::{Curve, Error, Result};

/// Below this many degrees of freedom, Student's t soon takes a limit to the end of its range.
const FEW_DF: f64 = 5.0;

#[derive(Clone, Copy)]
pub enum Samples<'a> {
    One(&'a Curve),
    /// Two scores on the same people.
    Paired([&'a Curve; 2]),
    Independent([&'a Curve; 2]),
}

/// A `target` has one statistic for each curve.
impl Samples<'_> {
    pub fn curves(&self) -> &[&Curve] {
        match self {
            Self::One(curve) => std::slice::from_ref(curve),
            Self::Paired(curves) | Self::Independent(curves) => curves,
        }
    }

    pub fn measure(self, target: &[Statistic]) -> Result<Box<dyn Measure>> {
        match self {
            Self::One(curve) => target[0].measure(curve),
            _ => Ok(Box::new(self.difference(target)?)),
        }
    }

    pub fn difference(self, target: &[Statistic]) -> Result<Difference> {
        let (&[first, second], &[a, b]) = (self.curves(), target) else {
            return Err(Error::Input("A difference needs two curves.".into()));
        };
        let measures = [a.measure(first)?, b.measure(second)?];
        Ok(match self {
            Self::Paired(_) => Difference::paired(
                measures,
                a,
                [first, second],
                [&a.components(first)?, &b.components(second)?],
            )?,
            _ => Difference::independent(measures, a, [first, second]),
        })
    }
}

/// The first measure minus the second. It owns them, or borrows them if they are in other pairs.
pub struct Difference<M = Box<dyn Measure>> {
    pub(crate) measures: [M; 2],
    pub(crate) variance: f64,
    doubt: Doubt,
    /// For the Wald test: Welch's for independent AUCs, as pROC has it, and otherwise infinite.
    wald_df: f64,
    /// How many people there are, if both measures are shares of the same independent ones.
    shared_people: Option<f64>,
    /// Set if the measures have a skew that cancels where they are alike.
    alike: Option<Alike>,
    /// Set where the intervals would not nest without it: for paired parts of the curve, and for
    /// correlated measures of which one can run out of range while the other's margin still grows.
    ladder: Option<Ladder>,
}

impl<M: Deref<Target = dyn Measure> + Sync> Difference<M> {
    pub(crate) fn new(measures: [M; 2], variance: f64, doubt: Doubt) -> Self {
        let new = Self {
            measures,
            variance,
            doubt,
            wald_df: f64::INFINITY,
            shared_people: None,
            alike: None,
            ladder: None,
        };
        let may_turn = is_below(new.df(), FEW_DF) && new.correlation() > 0.0;
        Self { ladder: may_turn.then(Ladder::new), ..new }
    }

    pub(super) fn paired(
        measures: [M; 2],
        statistic: Statistic,
        curves: [&Curve; 2],
        [a, b]: [&[f64]; 2],
    ) -> Result<Self> {
        let both = [&*measures[0], &*measures[1]];
        let variance = sum_over_pairs(a, b, |a, b| (a - b) * (a - b));
        let support = both[0].support() + both[1].support();
        let is_whole = matches!(statistic, Statistic::Partial(part) if part.is_whole());
        let sizes = [0, 1].map(|i| both[i].sizes().unwrap_or(curves[i].kish_sizes()));
        let mean = |of: &dyn Fn(usize) -> f64| (of(0) * of(1)).sqrt();
        let pairs = mean(&|i| distinct_pairs(sizes[i], curves[i].levels.len()));
        let people = mean(&|i| sizes[i][0].min(sizes[i][1]));
        let doubt = match if is_whole { Statistic::Auc } else { statistic } {
            Statistic::Auc => {
                Doubt::of_areas(both, pairs).with_leap_in_ranks(both, (variance, people), || {
                    let units = [curves[0].paired_units()?, curves[1].paired_units()?];
                    let level = |row: usize| units.map(|units| units.cells[row] as usize / 2);
                    let levels = curves.map(|curve| curve.levels.len());
                    reach_in_ranks(units[0].people.weights(), units[0].cells.len(), levels, level)
                })?
            }
            Statistic::AtCut { indicator, prevalence, .. } => {
                Doubt::of_indicator(both, indicator, prevalence, variance)
            }
            Statistic::Average { .. } => Doubt::of_correlation(1.0 / support),
            Statistic::Partial(_) => Doubt::of_parts(both, pairs, people),
        };
        let alike = Alike::new(both, statistic, curves);
        let mut new = Self::new(measures, variance, doubt);
        if matches!(statistic, Statistic::Partial(_)) && !is_whole {
            new.ladder.get_or_insert_with(Ladder::new);
        }
        Ok(Self { shared_people: shared_people(statistic, curves[0]), alike, ..new })
    }

    pub(super) fn independent(measures: [M; 2], statistic: Statistic, curves: [&Curve; 2]) -> Self {
        let variance = measures[0].variance() + measures[1].variance();
        let uncertainty = |i: usize| {
            let df = measures[i].df().min(curves[i].people[0] + curves[i].people[1] - 1.0);
            measures[i].variance().powi(2) / df
        };
        let welch = matches!(statistic, Statistic::Auc) && variance > 0.0;
        let wald_df = if welch {
            variance.powi(2) / (uncertainty(0) + uncertainty(1))
        } else {
            f64::INFINITY
        };
        let alike = Alike::new([&*measures[0], &*measures[1]], statistic, curves);
        Self { wald_df, alike, ..Self::new(measures, variance, Doubt::default()) }
    }

    /// Of the default interval and test.
    fn method(&self) -> &'static str {
        if self.shared_people.is_some() { "Tango" } else { "MOVER" }
    }

    pub(super) fn values(&self) -> [f64; 2] {
        self.measures.each_ref().map(|measure| measure.value())
    }

    fn variances(&self) -> [f64; 2] {
        self.measures.each_ref().map(|measure| measure.variance())
    }

    /// Between the two measures.
    pub(super) fn correlation(&self) -> f64 {
        let variances = self.variances();
        correlation((variances[0] + variances[1] - self.variance) / 2.0, variances)
    }

    /// The same, less this share of the doubt about it.
    fn doubted_correlation(&self, share: f64) -> f64 {
        let correlation = self.correlation();
        correlation.min((correlation - share * self.doubt.correlation).max(0.0))
    }

    /// How far the difference can fall and rise.
    fn margins(&self, confidence: Confidence) -> Limits {
        let (measures, value) = (self.measures.each_ref().map(|measure| &**measure), self.value());
        let own = measures.map(|measure| alike::margins(measure, confidence));
        let by_steps = |[fall, rise]: Limits, step: f64| {
            // Tools that agree only by chance have the allowances of their own intervals.
            let step = step * self.correlation().max(0.0);
            [(-value, fall), (value, rise)]
                .map(|(value, plain)| rise_by_steps(value, plain, step, confidence))
        };
        let mut margins =
            by_steps(alike::combined(own, self.doubted_correlation(1.0)), self.doubt.step);
        if margins[0].is_nan() {
            return margins;
        }
        if let Some(alike) = self.alike {
            let wald = confidence.with_df(self.df().min(alike.df)).z * self.variance.sqrt();
            let correlation = self.doubted_correlation(alike.doubted);
            let at_zero = alike.at_zero(measures, own, (correlation, wald), confidence);
            for (end, value) in [value, -value].into_iter().enumerate() {
                // A limit that the end of its range has cut short leaves the other measure no room.
                margins[end] = margins[end].max(wald).min(alike::regrown(value, at_zero[end]));
            }
        }
        if self.doubt.step_of_floor > 0.0 {
            let floor = by_steps([0.0; 2], self.doubt.step_of_floor);
            margins = [0, 1].map(|end| margins[end].max(floor[end]));
        }
        margins.map(|margin| margin.max(least_margin(self.doubt.leap, confidence)))
    }

    /// The variance of the difference on another scale, which has these slopes at the two values.
    pub(super) fn variance_on(&self, [a, b]: [f64; 2]) -> f64 {
        let [of_a, of_b] = self.variances();
        // In this form, two measures that always agree give exactly 0.
        (a * b * self.variance + (a - b) * (a * of_a - b * of_b)).abs()
    }

    /// The test that agrees with the default interval: its statistic is the normal deviate of
    /// the confidence at which that interval just reaches 0.
    pub fn test(&self, alternative: Alternative, confidence: Confidence) -> Test {
        let (value, estimate) = (self.value(), self.estimate(confidence));
        let short_of_zero = |z: f64| {
            let [low, high] = self.limits(Confidence { z });
            if value > 0.0 { low } else { -high }
        };
        let deviate = match value {
            _ if estimate.limits[0].is_nan() => f64::NAN,
            0.0 => 0.0,
            _ => root_from(short_of_zero, (0.0, value.abs()), 1.0).copysign(value),
        };
        Test::of_deviate(self.method(), deviate, f64::INFINITY, alternative, estimate)
    }

    /// The default test, with a margin if the hypothesis has one.
    pub fn test_of(&self, hypothesis: Hypothesis, confidence: Confidence) -> Result<Test> {
        let test = self.test(hypothesis.alternative, confidence);
        hypothesis.by_interval(test, self.range(), |confidence| self.limits(confidence))
    }

    /// Wald's test, with a margin if the hypothesis has one.
    pub fn wald_test_of(
        &self,
        name: &str,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        let test = self.wald_test(name, hypothesis.alternative, confidence);
        hypothesis.by_t(test, self.range(), self.wald_df)
    }

    /// The difference over its standard error.
    pub fn wald_test(&self, name: &str, alternative: Alternative, confidence: Confidence) -> Test {
        let (value, se) = (self.value(), self.variance.sqrt());
        let limits = wald(value, se, confidence.with_df(self.wald_df).z, self.range());
        let mut notes = self.notes(limits, confidence);
        notes.extend(overstated(value, se));
        let estimate = Estimate { value, se, limits, method: name.into(), notes };
        Test::of_deviate(name, deviate(value, se), self.wald_df, alternative, estimate)
    }

    /// Why something is missing, in the words of the two measures.
    pub(super) fn notes(&self, limits: Limits, confidence: Confidence) -> Vec<String> {
        let mut notes = vec![];
        if limits[0].is_nan() || self.variance.is_nan() {
            for (which, measure) in ["First", "Second"].iter().zip(&self.measures) {
                notes.extend(
                    measure
                        .estimate(confidence)
                        .notes
                        .iter()
                        .map(|note| format!("{which}: {note}")),
                );
            }
        }
        notes
    }
}

pub(super) fn overstated(difference: f64, se: f64) -> Option<String> {
    (se == 0.0 && difference != 0.0).then(|| "The estimated variance is 0, so this test overstates the evidence. The default method allows for that.".into())
}

impl<M: Deref<Target = dyn Measure> + Sync> Measure for Difference<M> {
    fn value(&self) -> f64 {
        self.measures[0].value() - self.measures[1].value()
    }

    fn variance(&self) -> f64 {
        self.variance
    }

    fn range(&self) -> Limits {
        let [lowest, highest] = self.measures[0].range();
        [lowest - highest, highest - lowest]
    }

    /// Zou and Donner's (2008) MOVER, so that the difference inherits the small-sample care of
    /// each measure's own interval. Shares of the same people have a narrower score interval.
    fn limits(&self, confidence: Confidence) -> Limits {
        if let Some(people) = self.shared_people {
            // The mean and the variance of a win, a draw or a loss say how many there are of each.
            let lead = (people * self.value()).round();
            let decided = (people * people * self.variance + lead * lead / people).round();
            return tango((decided + lead) / 2.0, (decided - lead) / 2.0, people, confidence.z);
        }
        let (measures, value) = (self.measures.each_ref().map(|measure| &**measure), self.value());
        if value.is_infinite() {
            let [a, b] = measures.map(|measure| measure.limits_in_difference(confidence));
            return [a[0] - b[1], a[1] - b[0]];
        }
        let raw = |confidence| {
            let [fall, rise] = self.margins(confidence);
            [value - fall, value + rise]
        };
        let limits = match &self.ladder {
            Some(ladder) => ladder.limits(value, confidence, raw),
            None => raw(confidence),
        };
        let [lowest, highest] = self.range();
        limits.map(|limit| limit.clamp(lowest, highest))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let limits = self.limits(confidence);
        let notes = self.notes(limits, confidence);
        Estimate {
            value: self.value(),
            se: self.variance.sqrt(),
            limits,
            method: self.method().into(),
            notes,
        }
    }

    fn support(&self) -> f64 {
        self.measures[0].support().min(self.measures[1].support())
    }

    fn df(&self) -> f64 {
        self.measures[0].df().min(self.measures[1].df())
    }
}

/// The sum of `term` over two vectors, in an order that no processor or thread count changes.
pub fn sum_over_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64 + Sync) -> f64 {
    const TASK: usize = 1 << 17;
    let parts = threads::map(a.chunks(TASK).zip(b.chunks(TASK)), |(a, b)| {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        let mut sums = [0.0; 16];
        vectorized!(for (a, b) in a.iter().zip(b) {
            (0..16).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
        });
        sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
    });
    parts.iter().sum()
}
