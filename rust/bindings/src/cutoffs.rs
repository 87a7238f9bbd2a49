//! Choosing cut-offs, and indicators that need none.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::cutoffs::average::{AVERAGES, Average, every_average};
use rocval_core::cutoffs::best::{self, Choice, Rule};
use rocval_core::estimate::{Confidence, Measure};
use rocval_core::table::Indicator;
use rocval_core::{cutoffs, resample};

use crate::call::{detached, watched};
use crate::curve::Counts;
use crate::inference::Resampling;
use crate::results::{self, EstimateFields};
use crate::table::{Cells, given};

#[pymodule(submodule, name = "cutoffs")]
pub mod module {
    #[pymodule_export]
    use super::{
        averages, averages_by_chance, bin_tables, catalogue, choose, cuts_at_shares,
        isotonic_steps, merged, table_at_share, validate, visible_cuts,
    };
}

type Text = &'static str;
type Levels<'py> = Bound<'py, PyArray1<usize>>;

/// Described as the indicators at a cut-off are.
#[pyfunction]
fn catalogue() -> Vec<(Text, Text, Text, Text, bool, Text, Text)> {
    let fields = |it: &Average| {
        (it.name, it.label, "calibration", it.end.focus(), true, it.meaning, it.limitation)
    };
    AVERAGES.iter().map(fields).collect()
}

#[pyfunction]
fn averages(
    py: Python,
    curve: &Counts,
    prevalence: Option<f64>,
    level: f64,
) -> PyResult<Vec<EstimateFields>> {
    detached(py, || {
        let (found, confidence) =
            (every_average(&curve.0, given(prevalence)?)?, Confidence::new(level)?);
        Ok(found.iter().map(|average| results::estimate(average.estimate(confidence))).collect())
    })
}

#[pyfunction]
fn averages_by_chance(
    py: Python,
    curve: &Counts,
    prevalence: Option<f64>,
    resampling: Resampling,
    advance: Py<PyAny>,
) -> PyResult<Vec<[f64; 4]>> {
    let found = watched(py, &advance, |watcher| {
        resample::averages_by_chance(&curve.0, given(prevalence)?, resampling.options()?, watcher)
    })?;
    Ok(found.iter().map(|it| [it.value, it.expected, it.limit, it.pvalue]).collect())
}

/// A criterion's name, any required value, any cost and any prevalence.
#[derive(FromPyObject)]
struct Criterion(String, Option<f64>, Option<f64>, Option<f64>);

impl Criterion {
    fn rule(&self) -> Result<Rule> {
        Rule::new(&self.0, self.1, self.2, given(self.3)?)
    }
}

#[pyfunction]
fn choose<'py>(
    py: Python<'py>,
    curve: &Counts,
    criterion: Criterion,
) -> PyResult<(Levels<'py>, Option<usize>, bool, Vec<String>)> {
    let choice = detached(py, || Choice::new(&curve.0, &criterion.rule()?))?;
    Ok((choice.ties.into_pyarray(py), choice.cut, choice.beats_chance, choice.notes))
}

type ValidationFields<'py> = (Levels<'py>, Levels<'py>, Vec<f64>, Option<Cells>, Vec<String>);

#[pyfunction]
fn validate<'py>(
    py: Python<'py>,
    curve: &Counts,
    criterion: Criterion,
    cut: usize,
    resampling: Resampling,
    advance: Py<PyAny>,
) -> PyResult<ValidationFields<'py>> {
    let (found, prevalence) = watched(py, &advance, |watcher| {
        let (rule, options) = (criterion.rule()?, resampling.options()?);
        Ok((best::validate(&curve.0, &rule, cut, options, watcher)?, given(criterion.3)?))
    })?;
    let (levels, times): (Vec<_>, Vec<_>) = found.chosen.into_iter().unzip();
    let out_of_bag = |indicator: &Indicator| indicator.value(&found.out_of_bag, prevalence);
    Ok((
        levels.into_pyarray(py),
        times.into_pyarray(py),
        rocval_core::table::INDICATORS.iter().map(out_of_bag).collect(),
        found.corrected.map(Cells),
        found.notes,
    ))
}

#[pyfunction]
fn bin_tables(py: Python, curve: &Counts, cuts: Vec<usize>) -> PyResult<Vec<Cells>> {
    detached(py, || Ok(cutoffs::bin_tables(&curve.0, &cuts)?.into_iter().map(Cells).collect()))
}

#[pyfunction]
fn cuts_at_shares(
    py: Python,
    curve: &Counts,
    shares: Vec<f64>,
    prevalence: Option<f64>,
) -> PyResult<Vec<(usize, f64)>> {
    detached(py, || Ok(cutoffs::cuts_at_shares(&curve.0, &shares, given(prevalence)?)))
}

#[pyfunction]
fn table_at_share(py: Python, curve: &Counts, cut: usize) -> PyResult<Cells> {
    detached(py, || cutoffs::table_at_share(&curve.0, cut).map(Cells))
}

#[pyfunction]
fn isotonic_steps(
    py: Python,
    curve: &Counts,
    prevalence: Option<f64>,
) -> PyResult<Vec<(usize, f64, f64)>> {
    detached(py, || Ok(cutoffs::isotonic_steps(&curve.0, given(prevalence)?)))
}

#[pyfunction]
fn merged(py: Python, curve: &Counts, cuts: Vec<usize>) -> PyResult<Counts> {
    detached(py, || Ok(Counts(cutoffs::merged(&curve.0, &cuts))))
}

#[pyfunction]
fn visible_cuts(py: Python, curve: &Counts, step: f64) -> PyResult<Vec<usize>> {
    detached(py, || Ok(cutoffs::visible_cuts(&curve.0, step)))
}
