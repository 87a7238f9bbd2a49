//! Bootstrap intervals for statistics and for their differences.

use std::ops::Range;

use super::draw::{Draw, Sampler, as_block};
use super::frame::{Detail, Frame, Merging};
use super::interval::{BootstrapMethod, Interval, Rule, acceleration};
use super::quantiles::Spread;
use super::statistics::{TIE, Target, studentize};
use super::{Options, first_block};
use crate::compare::Samples;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS};
use crate::machine::Watcher;
use crate::machine::lanes::{Lanes, Times};
use crate::machine::replicate::{replicate, require_room};
use crate::statistic::Statistic;
use crate::{Curve, Error, Result};

/// With less support or fewer degrees of freedom, BCa intervals fall short of their level.
const LEAST_SUPPORT: f64 = 10.0;
/// Replicates know nothing of heavy weights that the sample missed, and these take more to outgrow.
const LEAST_WEIGHTED_SUPPORT: f64 = 50.0;
pub(super) const LEAST_DF: f64 = 30.0;
/// An analytic interval that is so many times Wald's allows for people whom no replicate can hold,
/// such as the few on whom two scores differ.
const MOST_WIDENING: f64 = 1.1;

/// Whether the default bootstrap gives way to the analytic interval.
pub fn is_thin(measure: &dyn Measure, is_weighted: bool) -> bool {
    let least_support = if is_weighted { LEAST_WEIGHTED_SUPPORT } else { LEAST_SUPPORT };
    let is_widened = || {
        let [low, high] = measure.limits(Confidence::USUAL);
        high - low > MOST_WIDENING * 2.0 * Confidence::USUAL.z * measure.variance().sqrt()
    };
    measure.support_of_bootstrap() < least_support || measure.df() < LEAST_DF || is_widened()
}

impl Samples<'_> {
    pub(super) fn frame(
        self,
        mut mergings: Vec<Merging>,
        stratify: Option<bool>,
        by_default: bool,
    ) -> Result<Frame> {
        let Self::Independent([a, b]) = self else {
            return Frame::new(self.curves(), mergings, stratify, by_default);
        };
        let second = Frame::new(&[b], mergings.split_off(1), stratify, by_default)?;
        Ok(Frame::new(&[a], mergings, stratify, by_default)?.beside(second))
    }
}

#[derive(Debug, Clone)]
pub struct Bootstrapped {
    pub estimate: Estimate,
    pub replicates: Vec<f64>,
    pub monte_carlo_error: Limits,
    /// The replicates gave no interval that could be trusted.
    pub is_analytic: bool,
    /// None if the interval is analytic.
    pub rule: Option<Rule>,
}

#[derive(Default)]
pub(super) struct Scratch {
    pub times: Vec<Times>,
    pub influence: Vec<Lanes>,
}

/// An interval for each target, all from the same replicates.
pub fn bootstrap(
    samples: Samples,
    targets: &[Vec<Statistic>],
    method: BootstrapMethod,
    options: Options,
    watcher: Watcher,
) -> Result<Vec<Bootstrapped>> {
    let plan = Bootstrap::new(samples, targets, method, options)?;
    plan.summarise(plan.draw(0..options.replicates, watcher)?)
}

/// A bootstrap in two steps, so that other processes can draw some of the replicates.
pub struct Bootstrap<'a> {
    frame: Frame,
    measures: Vec<Box<dyn Measure>>,
    targets: Vec<Target<'a>>,
    method: BootstrapMethod,
    options: Options,
    /// A column for each target, and then one for its pivots if it is studentized.
    outputs: usize,
    is_weighted: bool,
}

impl<'a> Bootstrap<'a> {
    pub fn new(
        samples: Samples,
        targets: &'a [Vec<Statistic>],
        method: BootstrapMethod,
        options: Options,
    ) -> Result<Self> {
        let outputs = targets.len() * if method == BootstrapMethod::Studentized { 2 } else { 1 };
        require_room(options.replicates, outputs)?;
        let merging = |(score, curve): (usize, &&Curve)| {
            let mut detail = Detail::default();
            targets.iter().for_each(|target| target[score].ask_for(&mut detail));
            Merging::new(curve, &detail)
        };
        let free_of_base_rate =
            !targets.iter().flatten().any(|statistic| statistic.depends_on_base_rate());
        let frame = samples.frame(
            samples.curves().iter().enumerate().map(merging).collect(),
            options.stratify,
            free_of_base_rate,
        )?;
        let measures =
            targets.iter().map(|target| samples.measure(target)).collect::<Result<Vec<_>>>()?;
        let targets: Vec<Target> = targets.iter().map(|target| Target(target)).collect();
        let is_weighted = samples.curves().iter().any(|curve| curve.has_unequal_weights());
        Ok(Self { frame, measures, targets, method, options, outputs, is_weighted })
    }

    /// These replicates, the first of which begins a block.
    pub fn draw(&self, replicates: Range<usize>, watcher: Watcher) -> Result<Vec<Vec<f64>>> {
        let Self { frame, measures, targets, method, options, outputs, .. } = self;
        let first = first_block(&replicates)?;
        let (sampler, studentized) =
            (Sampler::bootstrap(frame), *method == BootstrapMethod::Studentized);
        let cost =
            sampler.cost(frame) * if studentized { 3 * targets.len() } else { 1 } + 5 * outputs;
        replicate(
            replicates.len(),
            *outputs,
            cost,
            watcher,
            |scratch: &mut Scratch, block, outputs| {
                sampler.draw(frame, options.seed.child(first + block), &mut scratch.times);
                let draws = Draw::all(frame, &scratch.times);
                for (i, target) in targets.iter().enumerate() {
                    outputs[i] = target.value(&draws);
                    if studentized {
                        let se =
                            target.standard_error(&draws, &scratch.times, &mut scratch.influence);
                        outputs[targets.len() + i] =
                            studentize(outputs[i] - measures[i].value(), se);
                    }
                }
                Ok(())
            },
        )
    }

    pub fn summarise(&self, mut columns: Vec<Vec<f64>>) -> Result<Vec<Bootstrapped>> {
        let Self { ref frame, ref measures, ref targets, method, options, outputs, .. } = *self;
        if columns.len() != outputs
            || columns.iter().any(|column| column.len() != options.replicates)
        {
            return Err(Error::Unclean);
        }
        let mut pivots = columns.split_off(targets.len());
        let summarise = |(i, replicates): (usize, Vec<f64>)| {
            let (target, measure) = (targets[i], &*measures[i]);
            let mut summary = Summary::new(frame, measure.value(), replicates, options.confidence);
            let interval = match method {
                BootstrapMethod::Auto if is_thin(measure, self.is_weighted) => None,
                BootstrapMethod::Studentized => Some(
                    summary
                        .studentized(std::mem::take(&mut pivots[i]), standard_error(frame, target)),
                ),
                _ => Some(summary.interval(method, || Ok(target.leave_one_out(frame)))?),
            };
            Ok(summary.finish(interval, Some(measure)))
        };
        columns.into_iter().enumerate().map(summarise).collect()
    }
}

/// The sample's own, by the formula that its replicates use.
fn standard_error(frame: &Frame, target: Target) -> f64 {
    let times = as_block(frame.units.iter().map(|unit| unit.size));
    target.standard_error(&Draw::all(frame, &times), &times, &mut vec![]).0[0]
}

/// One statistic's replicates, on their way to an estimate.
pub struct Summary<'a> {
    frame: &'a Frame,
    value: f64,
    replicates: Vec<f64>,
    spread: Spread,
    confidence: Confidence,
    rule: Option<Rule>,
    notes: Vec<String>,
}

impl<'a> Summary<'a> {
    pub fn new(frame: &'a Frame, value: f64, replicates: Vec<f64>, confidence: Confidence) -> Self {
        let spread = Spread::new(&replicates, value);
        let notes = Vec::from_iter(undefined_note(replicates.len(), spread.defined));
        Self { frame, value, replicates, spread, confidence, rule: None, notes }
    }

    pub fn interval(
        &mut self,
        method: BootstrapMethod,
        leave_one_out: impl FnOnce() -> Result<Vec<f64>>,
    ) -> Result<(Interval, &'static str)> {
        Ok(match method {
            BootstrapMethod::Percentile => (self.by(Rule::Percentile), "percentile"),
            BootstrapMethod::Basic => (self.by(Rule::Basic), "basic"),
            _ => {
                let mut acceleration = acceleration(self.frame, &leave_one_out()?);
                if !acceleration.is_finite() {
                    self.notes.push("The jackknife is undefined here, so the interval is corrected for bias but not accelerated.".into());
                    acceleration = 0.0;
                }
                (self.by(Rule::Bca { acceleration }), "BCa")
            }
        })
    }

    fn studentized(&mut self, mut pivots: Vec<f64>, se: f64) -> (Interval, &'static str) {
        // Leaving out the replicates that have no standard error would cut off one tail.
        if Spread::new(&pivots, 0.0).defined != self.spread.defined {
            pivots.clear();
        }
        (self.by(Rule::Studentized { pivots, se }), "studentized")
    }

    fn by(&mut self, rule: Rule) -> Interval {
        self.rule.insert(rule).interval(self.value, &self.replicates, self.spread, self.confidence)
    }

    /// Falls back on the analytic interval, if there is one, where resampling gave none of any width.
    pub fn finish(
        mut self,
        interval: Option<(Interval, &str)>,
        measure: Option<&dyn Measure>,
    ) -> Bootstrapped {
        let has_width = |[low, high]: Limits| high - low > TIE * self.value.abs().max(1.0);
        let varies = self.spread.below + self.spread.above > 0;
        let (value, se, replicates) = (self.value, self.spread.sd, self.replicates);
        let Some((interval, name)) =
            interval.filter(|(interval, _)| varies && has_width(interval.limits))
        else {
            let why = if interval.is_none() {
                "There are too few people or clusters behind this estimate for a bootstrap interval to hold its level"
            } else {
                "The replicates are undefined or infinite, or hardly vary"
            };
            let mut estimate = measure.map_or(
                Estimate {
                    value,
                    se,
                    limits: NO_LIMITS,
                    method: "bootstrap".into(),
                    notes: vec![],
                },
                |measure| measure.estimate(self.confidence),
            );
            estimate.notes.push(format!(
                "{why}, so {}.",
                if measure.is_some() { "the analytic interval is given" } else { "none is given" }
            ));
            estimate.notes.extend(undefined_note(replicates.len(), self.spread.defined));
            return Bootstrapped {
                estimate,
                replicates,
                monte_carlo_error: [0.0; 2],
                is_analytic: true,
                rule: None,
            };
        };
        if se.is_infinite() {
            self.notes.push("Some replicates are infinite, and so the standard error is.".into());
        }
        if interval.ran_out {
            self.notes.push(
                "An end of the interval is the most extreme replicate. Ask for more resamples."
                    .into(),
            );
        }
        let [lowest, highest] = measure.map_or([f64::NEG_INFINITY, f64::INFINITY], Measure::range);
        let drawn = if self.frame.clustered { " of clusters" } else { "" };
        let fixed = if self.frame.stratified { ", class sizes fixed" } else { "" };
        let (limits, method) = (
            interval.limits.map(|limit| limit.clamp(lowest, highest)),
            format!("{name} bootstrap{drawn}{fixed}"),
        );
        Bootstrapped {
            estimate: Estimate { value, se, limits, method, notes: self.notes },
            replicates,
            monte_carlo_error: interval.monte_carlo_error,
            is_analytic: false,
            rule: self.rule,
        }
    }
}

pub fn undefined_note(replicates: usize, defined: usize) -> Option<String> {
    (defined < replicates).then(|| {
        format!(
            "{} of {replicates} replicates were undefined and are left out.",
            replicates - defined
        )
    })
}
