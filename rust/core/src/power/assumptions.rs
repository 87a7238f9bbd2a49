//! What a plan takes to be true: conjectured curves, or what a pilot study showed.

use super::Binormal;
use super::binormal::empirical_covariance;
use crate::compare::Samples;
use crate::curve::bessel;
use crate::error::require;
use crate::estimate::{Confidence, Limits, correlation};
use crate::input::{CASE, CONTROL};
use crate::machine::{Watcher, sum_over_pairs};
use crate::partial::{self, Part};
use crate::random::Seed;
use crate::resample::Options;
use crate::simulate::{Design, Method, Question, Scenario, Size};
use crate::statistic::Statistic;
use crate::{Curve, Result};

/// For the controls, then for the cases.
pub type ByClass = [f64; 2];

/// A study is simulated when fewer people than this stand behind its estimate.
const THIN: f64 = 100.0;
/// No more of a class are simulated. Beyond it, the formula says what more would add.
const MOST_SIMULATED: f64 = 5000.0;

/// Each class's part of two estimates' variances and covariance, times that class's size.
#[derive(Debug, Clone, Copy)]
pub struct Covariance {
    pub first: ByClass,
    /// Zero for one curve.
    pub second: ByClass,
    pub between: ByClass,
}

impl Covariance {
    /// Of the first estimate minus the second.
    pub fn of_difference(self) -> ByClass {
        [CONTROL, CASE]
            .map(|class| self.first[class] + self.second[class] - 2.0 * self.between[class])
    }
}

pub(super) fn variance(of_one: ByClass, sizes: ByClass) -> f64 {
    of_one[CONTROL] / sizes[CONTROL] + of_one[CASE] / sizes[CASE]
}

#[derive(Debug, Clone)]
pub struct Assumptions {
    pub(super) part: Part,
    /// One or two. For a pilot, they have its areas and stand in for it in simulations.
    pub(super) curves: Vec<Binormal>,
    /// Of two scores on the same people.
    pub(super) correlation: Option<ByClass>,
    pub(super) values: Vec<f64>,
    pub(super) pilot: Option<Covariance>,
}

impl Assumptions {
    pub fn conjectured(
        part: Part,
        curves: Vec<Binormal>,
        correlation: Option<ByClass>,
    ) -> Result<Self> {
        for curve in &curves {
            require!(
                (0.1..=10.0).contains(&curve.sd),
                "sd is {}. Give a number from 0.1 to 10.",
                curve.sd
            );
        }
        for correlation in correlation.into_iter().flatten() {
            require!(
                correlation.abs() < 1.0,
                "The correlation is {correlation}. Give a number between -1 and 1, such as 0.5."
            );
        }
        let values = curves.iter().map(|curve| curve.value(part)).collect::<Result<_>>()?;
        Ok(Self { part, curves, correlation, values, pilot: None })
    }

    pub fn of_pilot(part: Part, samples: Samples) -> Result<Self> {
        let (statistic, curves) = (statistic(part), samples.curves());
        let (mut values, mut own) = (vec![], [[0.0; 2]; 2]);
        for (curve, own) in curves.iter().zip(&mut own) {
            let measure = statistic.measure(curve)?;
            require!(
                measure.variance() > 0.0,
                "The pilot shows nothing of how the area varies: it is too small, or its classes do not overlap in this range. Plan from conjectured values."
            );
            values.push(measure.value());
            *own = by_class(curve, part, measure.variance())?;
        }
        let mut covariance = Covariance { first: own[0], second: own[1], between: [0.0; 2] };
        let mut linked = None;
        if let Samples::Paired(curves) = samples {
            covariance.between = between(curves, statistic)?;
            let [first, second, between] =
                [own[0], own[1], covariance.between].map(|of| variance(of, curves[0].people));
            require!(
                first + second - 2.0 * between > 1e-9 * first,
                "The pilot's two scores rank its cases and controls alike, so it shows nothing of how their difference varies. Plan from conjectured values."
            );
            linked = Some([correlation(between, [first, second]).clamp(-0.99, 0.99); 2]);
        }
        let like = |&value: &f64| Binormal { auc: 0.5, sd: 1.0 }.with_value(part, value);
        let curves = values.iter().map(like).collect();
        Ok(Self { part, curves, correlation: linked, values, pilot: Some(covariance) })
    }

    /// The values that the statistic can take.
    pub(super) fn range(&self) -> Limits {
        [0.0, 1.0].map(|height| self.part.of_height(height))
    }

    /// The same, but that the first curve has this value.
    pub(super) fn with_first(&self, value: f64) -> Self {
        let mut moved = self.clone();
        (moved.curves[0], moved.values[0]) = (self.curves[0].with_value(self.part, value), value);
        moved
    }

    /// As the binormal curves have it.
    pub(super) fn of_curves(&self) -> Covariance {
        empirical_covariance(&self.curves, self.correlation.unwrap_or_default(), self.part)
    }

    /// The sizes at which to simulate a study of these sizes. None if the formula will do.
    pub(super) fn simulated_sizes(&self, sizes: ByClass) -> Option<ByClass> {
        let ([along, up], [lowest, highest]) = (self.part.focus.classes(), self.range());
        let rarer = |share: f64| share.min(1.0 - share);
        let support = |value: &f64| {
            let of_height = rarer((value - lowest) / (highest - lowest));
            let of_rate = if self.part.is_whole() { of_height } else { rarer(self.part.chance()) };
            (sizes[along] * of_rate).min(sizes[up] * of_height)
        };
        self.values
            .iter()
            .map(support)
            .any(|support| support < THIN)
            .then(|| sizes.map(|size| size.min(MOST_SIMULATED)))
    }

    /// The default intervals of many studies, always the same ones.
    pub(super) fn simulate(
        &self,
        sizes: ByClass,
        confidence: Confidence,
        watcher: Watcher,
    ) -> Result<Vec<Limits>> {
        let first = self.curves[0].population()?;
        let design = match (self.curves.get(1), self.correlation) {
            (None, _) => Design::One(first),
            (Some(second), None) => Design::Independent([first, second.population()?]),
            (Some(second), Some([a, b])) => {
                Design::Paired([first, second.population()?], (a + b) / 2.0)
            }
        };
        let scenario = Scenario { design, size: Size::Fixed(sizes.map(|size| size as usize)) };
        let question = if self.part.is_whole() {
            Question::named("auc", None, None)?
        } else {
            self.part.into()
        };
        let method = Method::named("auto", question.statistic, self.curves.len() == 2)?;
        let options = Options { replicates: 0, seed: Seed(0), stratify: None, confidence };
        let columns =
            scenario.run(question, &[method], 0..self.studies(sizes), options, watcher)?;
        Ok(columns[2].iter().zip(&columns[3]).map(|(&low, &high)| [low, high]).collect())
    }

    /// How many studies are simulated: fewer of large ones, which take longer.
    pub(super) fn studies(&self, sizes: ByClass) -> usize {
        let scores = (sizes[CONTROL] + sizes[CASE]) * self.curves.len() as f64;
        1000 * (1.2e4 / scores).clamp(3.0, 10.0) as usize
    }
}

fn statistic(part: Part) -> Statistic {
    if part.is_whole() { Statistic::Auc } else { Statistic::Partial(part) }
}

/// Clusters can hold both classes, so all of their variance is put down to the cases. It then
/// holds only at the pilot's own ratio of controls to cases.
fn by_class(curve: &Curve, part: Part, variance: f64) -> Result<ByClass> {
    if curve.clusters().is_some() {
        return Ok([0.0, variance * curve.people[CASE]]);
    }
    let slopes = partial::slopes(curve, part)?;
    Ok([CONTROL, CASE].map(|class| {
        let own = slopes.iter().skip(class).step_by(2).zip(&curve.levels.squares()[class][..]);
        let sum: f64 = own.map(|(slope, squares)| squares * slope * slope).sum();
        sum * part.per_height().powi(2) * bessel(curve.people[class]) * curve.people[class]
    }))
}

fn between(curves: [&Curve; 2], statistic: Statistic) -> Result<ByClass> {
    let (a, b) = (statistic.components(curves[0])?, statistic.components(curves[1])?);
    let mut sums = [0.0; 2];
    if curves[0].clusters().is_some() {
        sums[CASE] = sum_over_pairs(&a, &b, |a, b| a * b);
    } else {
        let rows = curves[0].paired_units()?.cells.iter().zip(a.iter().zip(&b));
        rows.for_each(|(cell, (a, b))| sums[*cell as usize % 2] += a * b);
    }
    Ok([CONTROL, CASE].map(|class| sums[class] * curves[0].people[class]))
}
