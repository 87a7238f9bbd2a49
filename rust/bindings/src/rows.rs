//! The functions that take rows.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::area::{self, Area, AreaMethod};
use rocval_core::estimate::Confidence;
use rocval_core::input::{Matrix, Rows, Scores, Weights};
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

/// The number of columns, and whether the outcomes and the scores are stored row by row.
type Layout = (usize, [bool; 2]);

#[pyfunction]
pub fn auc(py: Python, columns: Columns) -> PyResult<f64> {
    let rows = columns.rows()?;
    detached(py, || counting::auc(&rows))
}

#[pyfunction]
pub fn auc_columns<'py>(
    py: Python<'py>,
    matrix: Columns,
    layout: Layout,
) -> PyResult<NewFloats<'py>> {
    let matrix = Matrix { rows: matrix.rows()?, columns: layout.0, by_row: layout.1 };
    Ok(detached(py, || matrix.map(counting::auc))?.into_pyarray(py))
}

/// Value, standard error and limits of each column in turn, and the notes of those that have any.
#[pyfunction]
pub fn auc_intervals<'py>(
    py: Python<'py>,
    matrix: Columns,
    layout: Layout,
    method: &str,
    level: f64,
) -> PyResult<(NewFloats<'py>, Vec<(usize, String)>)> {
    let matrix = Matrix { rows: matrix.rows()?, columns: layout.0, by_row: layout.1 };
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
