//! Odds ratios, correlations and what one score adds to others.
//!
//! Scores come beside the rows or the curve as floats, turned so that higher is riskier.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::association::correlations;
use rocval_core::association::logistic::{Stop, Term};
use rocval_core::association::net_benefit as benefit;
use rocval_core::association::odds::{self, Predictor};
use rocval_core::association::reclassification::{self, Improvement, Moves, Risks};
use rocval_core::association::reported::{Relation, Reported};
use rocval_core::association::{Sample, biserial, convert};
use rocval_core::compare::{Alternative, Hypothesis};
use rocval_core::estimate::Confidence;
use rocval_core::{Error, Result};

use crate::arrays::{Codes, Floats, NewFloats, slice};
use crate::call::{Raised, detached, exception};
use crate::curve::Counts;
use crate::hypothesis::Stated;
use crate::results::{self, EstimateFields, TestFields};
use crate::rows::Columns;
use crate::table::given;

#[pymodule(submodule, name = "association")]
pub mod module {
    #[pymodule_export]
    use super::{
        compare_groups, compare_paired, compare_reported, net_benefit, normal, odds_ratio,
        point_biserial, reclassify,
    };
}

/// Method, alternative and confidence level.
#[derive(FromPyObject)]
struct Asked(String, Stated, f64);

impl Asked {
    fn parsed(&self) -> Result<(&str, Alternative, Confidence)> {
        let (method, hypothesis, confidence) = self.of_difference()?;
        Ok((method, hypothesis.alternative, confidence))
    }

    fn of_difference(&self) -> Result<(&str, Hypothesis, Confidence)> {
        Ok((&self.0, self.1.hypothesis()?, Confidence::new(self.2)?))
    }
}

#[derive(FromPyObject)]
enum Source<'py> {
    Curve(Py<Counts>),
    Rows(Columns<'py>),
}

#[derive(FromPyObject)]
enum Values<'py> {
    Numbers(Floats<'py>),
    Codes(Codes<'py>),
}

/// A name, the values and the categories' labels.
#[derive(FromPyObject)]
struct Named<'py>(String, Values<'py>, Vec<String>);

impl Named<'_> {
    fn predictor(&self) -> PyResult<Predictor<'_>> {
        let Self(name, values, labels) = self;
        let term = match values {
            Values::Numbers(values) => Term::Numbers(slice(values)?),
            Values::Codes(codes) => Term::Categories { codes: slice(codes)?, count: labels.len() },
        };
        Ok(Predictor { term, name, labels })
    }
}

/// Work that asks now and then whether Ctrl-C was pressed.
fn stoppable<T: Send>(py: Python, work: impl FnOnce(Stop) -> Result<T> + Send) -> PyResult<T> {
    let raised = Mutex::new(Raised::default());
    let is_stopped =
        || raised.lock().is_ok_and(|mut raised| raised.during(|py| py.check_signals()).is_err());
    let answer = detached(py, || work(&is_stopped));
    raised.into_inner().unwrap_or_default().or(answer)
}

#[pyfunction]
fn odds_ratio<'py>(
    py: Python<'py>,
    source: Source,
    predictors: Vec<Named>,
    asked: Asked,
) -> PyResult<(TestFields, EstimateFields, f64, NewFloats<'py>)> {
    let predictors = predictors.iter().map(Named::predictor).collect::<PyResult<Vec<_>>>()?;
    let sample = match &source {
        Source::Curve(counts) => Sample::of_curve(&counts.get().0).map_err(exception)?,
        Source::Rows(columns) => sample_of(py, columns)?,
    };
    let found = stoppable(py, |is_stopped| {
        let (method, hypothesis, confidence) = asked.of_difference()?;
        let question =
            odds::Question { method: method.parse()?, hypothesis, confidence, is_stopped };
        odds::odds_ratio(&sample, &predictors, question)
    })?;
    let coefficients = found.coefficients.into_flattened().into_pyarray(py);
    Ok((
        results::test(found.test),
        results::estimate(found.per_deviation),
        found.deviation,
        coefficients,
    ))
}

fn sample_of(py: Python, columns: &Columns) -> PyResult<Sample<'static>> {
    let rows = columns.rows()?;
    detached(py, || Sample::of_rows(&rows))
}

#[pyfunction]
fn point_biserial(
    py: Python,
    counts: &Counts,
    scores: Floats,
    asked: Asked,
) -> PyResult<(TestFields, f64, f64, f64)> {
    let scores = slice(&scores)?;
    let found = detached(py, || {
        let (method, alternative, confidence) = asked.parsed()?;
        biserial::point_biserial(
            &Sample::of_curve(&counts.0)?,
            scores,
            method,
            alternative,
            confidence,
        )
    })?;
    Ok((results::test(found.test), found.base_rate, found.normal_maximum, found.sample_maximum))
}

#[pyfunction]
fn compare_paired(
    py: Python,
    first: Columns,
    second: Option<Columns>,
    scores: [Floats; 2],
    asked: Asked,
) -> PyResult<TestFields> {
    let (first, second) =
        (sample_of(py, &first)?, second.map(|second| sample_of(py, &second)).transpose()?);
    let sides =
        [(&first, slice(&scores[0])?), (second.as_ref().unwrap_or(&first), slice(&scores[1])?)];
    detached(py, || correlations::compare_paired(sides, asked.of_difference()?)).map(results::test)
}

#[pyfunction]
fn compare_groups(
    py: Python,
    columns: Columns,
    scores: Floats,
    in_second: PyReadonlyArray1<bool>,
    asked: Asked,
) -> PyResult<TestFields> {
    let (side, in_second) = ((&sample_of(py, &columns)?, slice(&scores)?), slice(&in_second)?);
    detached(py, || correlations::compare_groups(side, in_second, asked.of_difference()?))
        .map(results::test)
}

#[pyfunction]
fn compare_reported(
    py: Python,
    r: [f64; 2],
    people: [f64; 2],
    between: Vec<f64>,
    asked: Asked,
) -> PyResult<TestFields> {
    let test = detached(py, || {
        let relation = match between[..] {
            [] => Relation::Independent(people[1]),
            [scores] => Relation::Overlapping(scores),
            _ => Relation::Disjoint(between.try_into().map_err(|_| Error::Unclean)?),
        };
        let (method, hypothesis, confidence) = asked.of_difference()?;
        Reported { r, people: people[0], relation }.test(method, hypothesis, confidence)
    });
    test.map(results::test)
}

#[pyfunction]
fn normal<'py>(py: Python<'py>, function: &str, values: Floats) -> PyResult<NewFloats<'py>> {
    let values = slice(&values)?;
    Ok(detached(py, || convert::apply(function, values))?.into_pyarray(py))
}

#[pyfunction]
fn net_benefit<'py>(
    py: Python<'py>,
    counts: &Counts,
    thresholds: Vec<(usize, f64)>,
    prevalence: Option<f64>,
    level: f64,
) -> PyResult<NewFloats<'py>> {
    let rows = stoppable(py, |is_stopped| {
        let (prevalence, confidence) = (given(prevalence)?, Confidence::new(level)?);
        let row = |&(cut, threshold): &(usize, f64)| match is_stopped() {
            true => Err(Error::Interrupted),
            false => benefit::net_benefit(&counts.0, cut, threshold, prevalence, confidence),
        };
        thresholds.iter().map(row).collect::<Result<Vec<_>>>()
    })?;
    Ok(rows.into_flattened().into_flattened().into_pyarray(py))
}

type ImprovementFields = ([EstimateFields; 3], Option<TestFields>);
type MovesFields = (ImprovementFields, [[f64; 2]; 2]);
type ReclassifiedFields = (ImprovementFields, MovesFields, Option<(MovesFields, [Vec<f64>; 2])>);

#[pyfunction]
fn reclassify(
    py: Python,
    columns: Columns,
    risks: [Floats; 2],
    cuts: [Vec<f64>; 2],
    asked: Asked,
) -> PyResult<ReclassifiedFields> {
    let sample = sample_of(py, &columns)?;
    let of = |i: usize| slice(&risks[i]).map(|values| Risks { values, cuts: &cuts[i] });
    let risks = [of(0)?, of(1)?];
    let found =
        detached(py, || reclassification::reclassify(&sample, risks, asked.of_difference()?))?;
    let improvement =
        |Improvement { parts, test }| (parts.map(results::estimate), test.map(results::test));
    let moves = |moves: Moves| (improvement(moves.nri), moves.shares);
    let categorical = found.categorical.map(|(found, tables)| (moves(found), tables));
    Ok((improvement(found.idi), moves(found.continuous), categorical))
}
