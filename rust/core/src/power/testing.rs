//! The power of a test of one area, or of the difference between two.
//!
//! Power is searched for as its normal deviate, which is nearly straight in the difference and in
//! the root of the size.

use super::assumptions::variance;
use super::binormal::{fitted_covariance, rating_variance};
use super::search::{Search, reach};
use super::{Allocation, Assumptions, ByClass, Covariance};
use crate::compare::{Alternative, Hypothesis};
use crate::distributions::{normal_cdf, normal_quantile};
use crate::error::{choose, require};
use crate::estimate::{Confidence, Limits};
use crate::input::CASE;
use crate::machine::Watcher;
use crate::{Error, Result};

/// The study as its planner states it.
pub struct Goal<'a> {
    pub hypothesis: Hypothesis,
    pub alpha: f64,
    /// What one curve is tested against. Chance unless given.
    pub null: Option<f64>,
    /// In place of the one that the curves have.
    pub difference: Option<f64>,
    pub allocation: Allocation,
    pub method: &'a str,
}

#[derive(Debug, Clone, Copy)]
pub enum Unknown {
    Power { cases: f64 },
    Cases { power: f64 },
    Difference { cases: f64, power: f64 },
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub power: f64,
    pub sizes: ByClass,
    /// The statistic of the first curve, and that of the second or the null value.
    pub values: [f64; 2],
    /// The whole area under each conjectured curve.
    pub aucs: Vec<f64>,
    /// Before rounding, where a formula gave the size.
    pub exact_cases: Option<f64>,
    /// How many were simulated.
    pub studies: usize,
    pub method: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Method {
    Auto,
    Wald,
    Obuchowski,
    ObuchowskiMcClish,
}

/// The test succeeds if the difference's interval lies within any of the regions.
struct Test {
    regions: Vec<Limits>,
    confidence: Confidence,
    /// The second curve's value, or the null value.
    reference: f64,
    method: Method,
}

/// What a formula needs: the difference, and its variance as it is and as the test takes it.
#[derive(Clone, Copy)]
struct Effect {
    difference: f64,
    actual: ByClass,
    assumed: ByClass,
}

fn deviate(power: f64) -> f64 {
    normal_quantile(power.clamp(1e-300, 1.0 - 1e-16))
}

impl Test {
    fn new(assumed: &Assumptions, goal: &Goal) -> Result<Self> {
        let methods = [
            ("auto", Method::Auto),
            ("wald", Method::Wald),
            ("obuchowski", Method::Obuchowski),
            ("obuchowski-mcclish", Method::ObuchowskiMcClish),
        ];
        let method = choose("a method of planning", goal.method, &methods)?;
        let (part, [lowest, highest], alpha) = (assumed.part, assumed.range(), goal.alpha);
        require!(
            (1e-12..0.5).contains(&alpha),
            "alpha is {alpha}. Give a level below 0.5, such as 0.05."
        );
        let reference =
            assumed.values.get(1).copied().or(goal.null).unwrap_or(part.of_height(part.chance()));
        require!(
            lowest < reference && reference < highest,
            "The value to beat is {reference}, but it must lie strictly between {lowest:.4} and {highest:.4}."
        );
        require!(
            method != Method::Obuchowski
                || (part.is_whole() && matches!(assumed.curves[..], [curve] if curve.sd == 1.0)),
            "The method 'obuchowski' is for the whole area under one curve, with an sd of 1. Use 'obuchowski-mcclish'."
        );
        if !matches!(method, Method::Auto | Method::Wald) {
            goal.hypothesis.refuse_margin("The published formula")?;
        }
        let (above, below) = ([0.0, f64::INFINITY], [f64::NEG_INFINITY, 0.0]);
        let regions = match (
            goal.hypothesis.bounds([lowest - highest, highest - lowest])?,
            goal.hypothesis.alternative,
        ) {
            (Some(bounds), _) => vec![bounds],
            (None, Alternative::Greater) => vec![above],
            (None, Alternative::Less) => vec![below],
            (None, Alternative::TwoSided) => vec![above, below],
        };
        let confidence = Confidence { z: -normal_quantile(alpha / regions.len() as f64) };
        Ok(Self { regions, confidence, reference, method })
    }

    /// With the pilot's variances if there is one, unless those of the curves are asked for.
    fn effect(&self, assumed: &Assumptions, of_curves: bool) -> Effect {
        let (pilot, correlation) =
            (assumed.pilot.filter(|_| !of_curves), assumed.correlation.unwrap_or_default());
        let fitted = |of: &Assumptions| {
            pilot.unwrap_or_else(|| fitted_covariance(&of.curves, correlation, of.part))
        };
        let [actual, under_null] = match self.method {
            Method::Auto | Method::Wald => {
                [pilot.unwrap_or_else(|| assumed.of_curves()).of_difference(); 2]
            }
            Method::Obuchowski => [assumed.curves[0].auc, self.reference].map(rating_variance),
            Method::ObuchowskiMcClish if assumed.curves.len() == 1 => {
                [assumed, &assumed.with_first(self.reference)].map(|of| fitted(of).first)
            }
            Method::ObuchowskiMcClish => {
                let own = fitted(assumed);
                [own, Covariance { second: own.first, ..own }].map(|of| of.of_difference())
            }
        };
        Effect { difference: assumed.values[0] - self.reference, actual, assumed: under_null }
    }

    fn formula(&self, effect: Effect, sizes: ByClass) -> f64 {
        let se = variance(effect.actual, sizes).sqrt();
        let margin = self.confidence.z * variance(effect.assumed, sizes).sqrt();
        let within = |&[low, high]: &Limits| {
            let [above, below] = [effect.difference - low, high - effect.difference]
                .map(|room| (room - margin) / se);
            (normal_cdf(above.min(below)) - normal_cdf(-above.max(below))).max(0.0)
        };
        let chances = self.regions.iter().map(within);
        match self.method {
            _ if se.is_nan() || margin.is_nan() => f64::NAN,
            Method::Auto | Method::Wald => chances.sum(),
            // The published formulas leave out the far tail.
            _ => chances.fold(0.0, f64::max),
        }
    }

    /// The power at these sizes, as its deviate and in a plan.
    fn measure(
        &self,
        assumed: &Assumptions,
        sizes: ByClass,
        watcher: Watcher,
    ) -> Result<(f64, Plan)> {
        let (mut power, mut studies) = (self.formula(self.effect(assumed, false), sizes), 0);
        require!(
            !power.is_nan(),
            "This formula has no positive variance for these curves and this correlation. Use the default method."
        );
        if let Some(simulated) =
            assumed.simulated_sizes(sizes).filter(|_| self.method == Method::Auto)
        {
            let origin = if assumed.curves.len() == 1 { self.reference } else { 0.0 };
            let succeeds = |[low, high]: &&Limits| {
                self.regions
                    .iter()
                    .any(|region| region[0] < low - origin && high - origin < region[1])
            };
            let intervals = assumed.simulate(simulated, self.confidence, watcher)?;
            studies = intervals.len();
            // Half a study each way keeps the deviate finite.
            let share =
                (intervals.iter().filter(succeeds).count() as f64 + 0.5) / (studies + 1) as f64;
            let expected = self.formula(self.effect(assumed, true), simulated);
            let steady = |power: f64| deviate(power).clamp(-4.0, 4.0);
            power = normal_cdf(deviate(share) + steady(power) - steady(expected));
        }
        let method = match self.method {
            Method::Auto if studies > 0 => "default test, simulated",
            Method::Auto | Method::Wald => "normal approximation",
            Method::Obuchowski => "Obuchowski",
            Method::ObuchowskiMcClish => "Obuchowski-McClish",
        };
        let values = [assumed.values[0], self.reference];
        let aucs = Vec::from_iter(
            assumed.curves.iter().map(|curve| curve.auc).filter(|_| assumed.pilot.is_none()),
        );
        Ok((
            deviate(power),
            Plan { power, sizes, values, aucs, exact_cases: None, studies, method },
        ))
    }

    fn cases(
        &self,
        assumed: &Assumptions,
        allocation: Allocation,
        power: f64,
        watcher: Watcher,
    ) -> Result<Plan> {
        let effect = self.effect(assumed, false);
        require!(
            self.regions
                .iter()
                .any(|&[low, high]| low + 1e-12 < effect.difference
                    && effect.difference < high - 1e-12),
            "A difference of {:.4} is not what this test sets out to show, so no size gives it power. Check the two values, the alternative and any margin.",
            effect.difference
        );
        let formula = |sizes| deviate(self.formula(effect, sizes));
        let plan = allocation.fewest(
            formula,
            |sizes| self.measure(assumed, sizes, watcher),
            deviate(power),
        )?;
        let exact_cases = (plan.studies == 0).then(|| allocation.solve(formula, deviate(power)));
        Ok(Plan { exact_cases, ..plan })
    }

    /// Moves the first curve from the edge of what the test would show to where that is plainest.
    fn difference(
        &self,
        assumed: &Assumptions,
        sizes: ByClass,
        power: f64,
        watcher: Watcher,
    ) -> Result<Plan> {
        let [lowest, highest] = assumed.range();
        let [edge, plainest] = match self.regions[0] {
            [low, f64::INFINITY] => [low, f64::INFINITY],
            [f64::NEG_INFINITY, high] => [high, f64::NEG_INFINITY],
            [low, high] => [high, (low + high) / 2.0],
        }
        .map(|difference| {
            let room = 1e-6 * (highest - lowest);
            (self.reference + difference).clamp(lowest + room, highest - room)
        });
        let moved = |share: f64| assumed.with_first(edge + share * (plainest - edge));
        let formula = |share: f64| deviate(self.formula(self.effect(&moved(share), false), sizes));
        let search = Search {
            ends: [0.0, 1.0],
            formula: &formula,
            propose: &|goal| reach(formula, goal, [0.0, 1.0]),
            settle: |share| share * (1.0 + 1e-11),
            grain: |share| 0.005 * share + 1e-9,
        };
        let found =
            search.run(|share| self.measure(&moved(share), sizes, watcher), deviate(power))?;
        found.ok_or_else(|| {
            Error::Input(format!(
                "With {} cases, no difference gives a power of {power}. Plan for more people, or for less power.",
                sizes[CASE]
            ))
        })
    }
}

pub fn plan(
    assumed: &Assumptions,
    goal: &Goal,
    unknown: Unknown,
    watcher: Watcher,
) -> Result<Plan> {
    let (test, [lowest, highest]) = (Test::new(assumed, goal)?, assumed.range());
    let mut assumed = assumed.clone();
    if let Some(value) = goal.difference.map(|difference| test.reference + difference) {
        require!(
            lowest < value && value < highest,
            "That difference would put the first value at {value:.4}, but it must lie between {lowest:.4} and {highest:.4}."
        );
        assumed = assumed.with_first(value);
    }
    if let Unknown::Cases { power } | Unknown::Difference { power, .. } = unknown {
        require!(
            power > goal.alpha,
            "The power is {power}, which is no more than alpha. Give a power such as 0.8."
        );
        require!(
            power <= 0.999 || test.method != Method::Auto,
            "The power is {power}, and a simulation cannot show more than 0.999. Ask for less, or use the method 'wald'."
        );
    }
    match unknown {
        Unknown::Power { cases } => {
            Ok(test.measure(&assumed, goal.allocation.whole(cases), watcher)?.1)
        }
        Unknown::Cases { power } => test.cases(&assumed, goal.allocation, power, watcher),
        Unknown::Difference { cases, power } => {
            test.difference(&assumed, goal.allocation.whole(cases), power, watcher)
        }
    }
}
