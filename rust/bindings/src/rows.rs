//! The functions that take rows.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::area::{self, Area, AreaMethod};
use rocval_core::estimate::Confidence;
use rocval_core::input::{self, Matrix, Rows, Scores, Weights};
use rocval_core::{Curve, count as counting};

use crate::arrays::{Array, Floats, NewFloats, slice};
use crate::call::detached;
use crate::curve::Counts;

/// Outcome, scores, whether lower is riskier, count, sampling weight and cluster.
#[derive(FromPyObject)]
pub struct Columns<'py>(
    Array<'py>,
    Array<'py>,
    bool,
    Option<Floats<'py>>,
    Option<Floats<'py>>,
    Option<Array<'py>>,
);

impl Columns<'_> {
    pub fn rows(&self) -> PyResult<Rows<'_>> {
        let Self(outcome, scores, lower_is_riskier, count, sampling, cluster) = self;
        Ok(Rows {
            outcome: outcome.numbers()?,
            scores: Scores { values: scores.numbers()?, lower_is_riskier: *lower_is_riskier },
            weights: Weights {
                count: count.as_ref().map(slice).transpose()?,
                sampling: sampling.as_ref().map(slice).transpose()?,
            },
            cluster: cluster.as_ref().map(Array::numbers).transpose()?,
        })
    }
}

/// The AUC of two clean arrays, or None. Raising would cost more than a small call does.
#[pyfunction]
pub fn plain_auc(py: Python, outcome: &Bound<PyAny>, scores: &Bound<PyAny>) -> Option<f64> {
    let (outcome, scores): (Array, Array) = (outcome.extract().ok()?, scores.extract().ok()?);
    let rows = Rows::plain(outcome.numbers().ok()?, scores.numbers().ok()?);
    py.detach(|| counting::auc(&rows)).ok().filter(|area| !area.is_nan())
}

#[pyfunction]
pub fn auc(py: Python, columns: Columns) -> PyResult<f64> {
    let rows = columns.rows()?;
    detached(py, || counting::auc(&rows))
}

#[pyfunction]
pub fn auc_columns<'py>(
    py: Python<'py>,
    matrix: Columns,
    columns: usize,
) -> PyResult<NewFloats<'py>> {
    let matrix = Matrix { rows: matrix.rows()?, columns };
    Ok(detached(py, || matrix.map(counting::auc))?.into_pyarray(py))
}

/// Value, standard error and limits of each column in turn, and the notes of those that have any.
#[pyfunction]
pub fn auc_intervals<'py>(
    py: Python<'py>,
    matrix: Columns,
    columns: usize,
    method: &str,
    level: f64,
) -> PyResult<(NewFloats<'py>, Vec<(usize, String)>)> {
    let matrix = Matrix { rows: matrix.rows()?, columns };
    let estimates = detached(py, || {
        let (method, confidence): (AreaMethod, _) = (method.parse()?, Confidence::new(level)?);
        matrix.map(|rows| {
            let area = Area::by(method, &Curve::count(rows)?)?;
            Ok((area.numbers(method, confidence), area.note(method)))
        })
    })?;
    let (numbers, notes): (Vec<_>, Vec<_>) = estimates.into_iter().unzip();
    let notes = notes.into_iter().enumerate().filter_map(|(column, note)| Some((column, note?)));
    Ok((numbers.into_flattened().into_pyarray(py), notes.collect()))
}

#[pyfunction]
pub fn count(py: Python, columns: Columns) -> PyResult<Counts> {
    let rows = columns.rows()?;
    detached(py, || Curve::count(&rows).map(Counts))
}

#[pyfunction]
pub fn count_paired(py: Python, scores: Vec<Columns>) -> PyResult<Vec<Counts>> {
    let rows = scores.iter().map(Columns::rows).collect::<PyResult<Vec<_>>>()?;
    Ok(detached(py, || Curve::count_paired(&rows))?.into_iter().map(Counts).collect())
}

#[pyfunction]
pub fn auc_components<'py>(py: Python<'py>, counts: &Counts) -> PyResult<NewFloats<'py>> {
    Ok(detached(py, || area::components(&counts.0))?.into_pyarray(py))
}

#[pyfunction]
pub fn text_codes<'py>(
    py: Python<'py>,
    text: PyReadonlyArray1<u8>,
    width: usize,
) -> PyResult<(Bound<'py, PyArray1<i64>>, Vec<usize>)> {
    let bytes = slice(&text)?;
    let (codes, first_rows) = detached(py, || input::text_codes(bytes, width))?;
    Ok((codes.into_pyarray(py), first_rows))
}
