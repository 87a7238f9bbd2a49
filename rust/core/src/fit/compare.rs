//! Do two fitted curves differ, on different people or on the same ones?

use std::sync::Arc;

use super::correlated::Correlated;
use super::fitted::{Fit, Method};
use super::joint::Joint;
use super::likelihood::Information;
use super::models::Model;
use super::reading::{IntervalMethod, Quantity, Reading};
use crate::compare::{Alternative, Difference, Doubt, Hypothesis, Test};
use crate::count::{Level, Levels};
use crate::curve::{People, Units};
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, correlation, wald};
use crate::machine::Watcher;
use crate::partial::Part;
use crate::{Curve, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    /// The whole area for no part.
    Statistic(Option<Part>),
    /// Both parameters at once.
    Curve,
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub target: Target,
    pub method: &'a str,
    pub hypothesis: Hypothesis,
    pub confidence: Confidence,
}

pub struct Compared {
    pub test: Test,
    /// The statistic on each curve, and the correlation between the two.
    pub estimates: [Estimate; 2],
    pub correlation: f64,
    /// Each curve's two published parameters, by name.
    pub parameters: [[(&'static str, f64); 2]; 2],
    pub correlated: Option<Correlated>,
}

pub fn compare_independent(
    curves: [&Curve; 2],
    fits: [&Arc<Fit>; 2],
    question: Question,
) -> Result<Compared> {
    let methods = [("auto", None), ("wald", Some("Wald")), ("indroc", Some("INDROC"))];
    let wald_name = choose("a method for fits of different people", question.method, &methods)?;
    let [first, second] = fits.map(|fit| fit.model.name());
    require!(
        first == second,
        "One fit is {first} and the other {second}, so they could differ by their models alone. Fit one model to both."
    );
    require!(
        fits.iter().all(|fit| fit.method != Method::LeastSquares),
        "Only fits by maximum likelihood can be compared. Fit again without the method."
    );
    question.check(fits[0].model)?;
    question.between(curves, fits, Joint::independent(fits), wald_name, false)
}

/// `rated` says which rows have each score, if not all do.
pub fn compare_paired(
    curves: [&Curve; 2],
    rated: Option<[&[bool]; 2]>,
    model: Model,
    question: Question,
    watcher: Watcher,
) -> Result<Compared> {
    let methods = [
        ("auto", None),
        ("wald", Some("Wald")),
        ("corroc", Some("CORROC")),
        ("rockit", Some("ROCKIT")),
    ];
    let wald_name = choose("a method for fits of the same people", question.method, &methods)?;
    question.check(model)?;
    let parts = rated
        .map(|[a, b]| Ok::<_, crate::Error>([only(curves[0], a)?, only(curves[1], b)?]))
        .transpose()?;
    let curves = parts.as_ref().map_or(curves, |parts| parts.each_ref());
    require!(
        curves.iter().all(|curve| !curve.people.contains(&0.0)),
        "Each score needs both cases and controls. Check the outcome, and which scores are missing."
    );
    if let Some(name @ ("CORROC" | "ROCKIT")) = wald_name {
        return question.bivariate(name, Correlated::new(curves, watcher)?);
    }
    let mut fit = |curve| {
        Fit::new(curve, model, Method::Likelihood(Information::Expected), watcher).map(Arc::new)
    };
    let fits = [fit(curves[0])?, fit(curves[1])?];
    let fits = fits.each_ref();
    question.between(curves, fits, Joint::paired(curves, fits)?, wald_name, true)
}

/// The curve of the rated rows. The others stay in line with the other score's, as nobody.
fn only(curve: &Curve, rated: &[bool]) -> Result<Curve> {
    let units = curve.paired_units()?;
    require!(rated.len() == units.cells.len(), "Say of every row whether it has each score.");
    let weights = units.people.weights();
    let count =
        Vec::from_iter((0..rated.len()).map(|row| weights.of(row).0 * f64::from(rated[row])));
    let mut table =
        Vec::from_iter(curve.levels.keys.iter().map(|&key| Level { key, ..Level::default() }));
    for (row, &cell) in units.cells.iter().enumerate() {
        let (level, class, weight) =
            (&mut table[cell as usize / 2], cell as usize % 2, weights.of(row).1);
        level.weights[class] += count[row] * weight;
        level.squares[class] += count[row] * weight * weight;
    }
    let levels = Levels::from_table(table, curve.is_weighted());
    let renumbered = |&cell: &u32| {
        2 * levels.keys.binary_search(&curve.levels.keys[cell as usize / 2]).unwrap_or(0) as u32
            + cell % 2
    };
    let people = Arc::new(People { count: Some(count), ..(*units.people).clone() });
    let units = Units { cells: units.cells.iter().map(renumbered).collect(), people };
    Ok(curve.with_people(levels, units.headcount(), Some(units)))
}

impl Question<'_> {
    fn check(self, model: Model) -> Result<()> {
        require!(
            model == Model::Binormal || ["auto", "wald"].contains(&self.method),
            "The method '{}' is for the binormal model. Leave it out for the {} model.",
            self.method,
            model.name()
        );
        if self.target == Target::Curve {
            require!(
                model == Model::Binormal,
                "The test of the whole curve is for the binormal model, whose parameters have no bounds. Fit that, or compare areas."
            );
            require!(
                self.hypothesis.alternative == Alternative::TwoSided,
                "The test of the whole curve has no direction. Leave the alternative out."
            );
            self.hypothesis.refuse_margin("The test of the whole curve")?;
        }
        Ok(())
    }

    /// A test of the whole curve comes with the difference in area.
    fn quantity(self) -> Quantity {
        Quantity::Curve(if let Target::Statistic(part) = self.target { part } else { None })
    }

    fn between(
        self,
        curves: [&Curve; 2],
        fits: [&Arc<Fit>; 2],
        joint: Joint,
        wald_name: Option<&str>,
        paired: bool,
    ) -> Result<Compared> {
        let (quantity, confidence) = (self.quantity(), self.confidence);
        let measures = fits.map(|fit| Box::new(Reading::new(fit, quantity)) as Box<dyn Measure>);
        let ([a, b], [[of_a, shared], [_, of_b]]) =
            (measures.each_ref().map(|it| it.variance()), joint.covariance_of(quantity));
        let alike = correlation(shared, [of_a, of_b]);
        let variance = (a + b - 2.0 * alike * (a * b).sqrt()).abs();
        // Part of a curve rests on fewer of the people.
        let is_part = matches!(quantity, Quantity::Curve(Some(part)) if part.width() < 1.0);
        let doubt =
            if is_part { 0.5 } else { 0.1 } / (measures[0].support() + measures[1].support());
        let difference = Difference::new(measures, variance, Doubt::of_correlation(doubt));
        let (mut test, interval) = match wald_name {
            None => (difference.test_of(self.hypothesis, confidence)?, IntervalMethod::Auto),
            Some(name) => {
                (difference.wald_test_of(name, self.hypothesis, confidence)?, IntervalMethod::Wald)
            }
        };
        if self.target == Target::Curve {
            test = match wald_name {
                Some(name) => joint.by_a_and_b(name, test.estimate),
                None => joint.by_score(curves, fits, paired, test.estimate)?,
            };
        }
        test.method = format!("{} fits, {}", joint.model.name(), test.method);
        for (which, fit) in ["First", "Second"].iter().zip(fits) {
            let notes = fit.notes().into_iter().map(|note| format!("{which}: {note}"));
            test.notes.extend(Vec::from_iter(notes.filter(|note| !test.notes.contains(note))));
        }
        let estimates = fits.map(|fit| fit.estimate(quantity, interval, confidence));
        let correlation = if paired && shared.is_nan() { f64::NAN } else { alike };
        Ok(Compared {
            test,
            estimates,
            correlation,
            parameters: joint.parameters(),
            correlated: None,
        })
    }

    /// Wald's tests in the bivariate model, with expected information, as published.
    fn bivariate(
        self,
        name: &str,
        fitted: std::result::Result<Correlated, String>,
    ) -> Result<Compared> {
        let (model, quantity, z) = (Model::Binormal, self.quantity(), self.confidence.z);
        let joint = Joint::bivariate(fitted.as_ref().ok());
        let notes = fitted.as_ref().map_or_else(|why| vec![why.clone()], |it| it.notes.clone());
        let values = joint.thetas.map(|theta| {
            if fitted.is_ok() { quantity.reported(quantity.at(model, theta)) } else { f64::NAN }
        });
        let [[a, shared], [_, b]] =
            joint.covariance_of(quantity).map(|row| row.map(|it| it * quantity.stretch().powi(2)));
        let estimate = |value: f64, variance: f64, range: Limits| {
            let se = variance.abs().sqrt();
            let limits = if value.is_nan() { NO_LIMITS } else { wald(value, se, z, range) };
            Estimate { value, se, limits, method: name.into(), notes: notes.clone() }
        };
        let range @ [lowest, highest] = quantity.range(model);
        let apart = [lowest - highest, highest - lowest];
        let difference = estimate(values[0] - values[1], a + b - 2.0 * shared, apart);
        let test = if self.target == Target::Curve {
            joint.by_a_and_b(name, difference)
        } else {
            let deviate =
                if difference.value == 0.0 { 0.0 } else { difference.value / difference.se };
            let test = Test::of_deviate(
                name,
                deviate,
                f64::INFINITY,
                self.hypothesis.alternative,
                difference,
            );
            self.hypothesis.by_t(test, apart, f64::INFINITY)?
        };
        let estimates = [estimate(values[0], a, range), estimate(values[1], b, range)];
        let (correlation, parameters) = (shared / (a * b).sqrt(), joint.parameters());
        Ok(Compared { test, estimates, correlation, parameters, correlated: fitted.ok() })
    }
}
