//! Planning a study.

use pyo3::prelude::*;
use rocval_core::estimate::Confidence;
use rocval_core::input::{CASE, CONTROL};
use rocval_core::power::{self, Allocation, Assumptions, Binormal, ByClass, Goal, Unknown};
use rocval_core::{Error, Result};

use crate::call::{exception, interruptible};
use crate::hypothesis::Stated;
use crate::inference::Subject;
use crate::partial::Stretch;

#[pymodule(submodule, name = "power")]
pub mod module {
    #[pymodule_export]
    use super::{fitted_covariance, plan, precision};
}

#[derive(FromPyObject)]
enum Source {
    /// Each curve's AUC and standard deviation, and their correlation if they are paired.
    Conjecture(Vec<[f64; 2]>, Option<ByClass>),
    #[pyo3(transparent)]
    Pilot(Subject),
}

fn binormal(curves: &[[f64; 2]]) -> Vec<Binormal> {
    curves.iter().map(|&[auc, sd]| Binormal { auc, sd }).collect()
}

impl Source {
    fn assumptions(&self, part: &Stretch) -> Result<Assumptions> {
        match self {
            Self::Conjecture(curves, correlation) => {
                Assumptions::conjectured(part.part()?, binormal(curves), *correlation)
            }
            Self::Pilot(subject) => Assumptions::of_pilot(part.part()?, subject.unpack()?.0),
        }
    }
}

/// The hypothesis, alpha, the null value, the difference, the ratio and the method.
#[derive(FromPyObject)]
struct Asked(Stated, f64, Option<f64>, Option<f64>, f64, String);

/// Power, sizes, values, AUCs, the exact number of cases, studies simulated and the method.
type PlanFields = (f64, ByClass, [f64; 2], Vec<f64>, Option<f64>, usize, &'static str);

#[pyfunction]
fn plan(
    py: Python,
    source: Source,
    part: Stretch,
    asked: Asked,
    cases_and_power: (Option<f64>, Option<f64>),
) -> PyResult<PlanFields> {
    let Asked(stated, alpha, null, difference, ratio, method) = asked;
    let plan = interruptible(py, |watcher| {
        let (hypothesis, allocation) = (stated.hypothesis()?, Allocation::new(ratio)?);
        let unknown = match cases_and_power {
            (Some(cases), None) => Unknown::Power { cases },
            (None, Some(power)) => Unknown::Cases { power },
            (Some(cases), Some(power)) => Unknown::Difference { cases, power },
            (None, None) => return Err(Error::Unclean),
        };
        let goal = Goal { hypothesis, alpha, null, difference, allocation, method: &method };
        power::plan(&source.assumptions(&part)?, &goal, unknown, watcher)
    })?;
    Ok((
        plan.power,
        plan.sizes,
        plan.values,
        plan.aucs,
        plan.exact_cases,
        plan.studies,
        plan.method,
    ))
}

#[derive(FromPyObject)]
enum Measured {
    Area(Source, Stretch),
    /// Whether it is a share of the cases, its value, and the design effect.
    Share(bool, f64, f64),
}

/// Width, sizes, value, the exact number of cases, studies simulated and the method.
type PrecisionFields = (f64, ByClass, f64, Option<f64>, usize, &'static str);

#[pyfunction]
fn precision(
    py: Python,
    measured: Measured,
    cases_and_width: (Option<f64>, Option<f64>),
    ratio: f64,
    method: &str,
    level: f64,
) -> PyResult<PrecisionFields> {
    let found = interruptible(py, |watcher| {
        let subject = match measured {
            Measured::Area(source, part) => power::Subject::Area(source.assumptions(&part)?),
            Measured::Share(of_cases, value, design_effect) => power::Subject::Share {
                class: if of_cases { CASE } else { CONTROL },
                value,
                design_effect,
            },
        };
        let (allocation, confidence) = (Allocation::new(ratio)?, Confidence::new(level)?);
        power::precision(&subject, cases_and_width, allocation, method, confidence, watcher)
    })?;
    Ok((found.width, found.sizes, found.value, found.exact_cases, found.studies, found.method))
}

/// The two variances and the covariance, each by class and for one person of it.
#[pyfunction]
fn fitted_covariance(
    curves: Vec<[f64; 2]>,
    correlation: ByClass,
    part: Stretch,
) -> PyResult<[ByClass; 3]> {
    let (part, curves) = (part.part().map_err(exception)?, binormal(&curves));
    Assumptions::conjectured(part, curves.clone(), Some(correlation)).map_err(exception)?;
    let found = power::fitted_covariance(&curves, correlation, part);
    Ok([found.first, found.second, found.between])
}
