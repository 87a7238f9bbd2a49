//! A counted curve.

use numpy::{IntoPyArray, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use rocval_core::Curve;
use rocval_core::area::Area;
use rocval_core::curve::Headcount;
use rocval_core::estimate::Confidence;
use rocval_core::input::{Score, Scores};
use rocval_core::table::{self, Indicator, Table};

use crate::arrays::{Array, Floats, NewFloats, slice};
use crate::call::detached;
use crate::pickle::{Reduced, reduce};
use crate::results::{self, EstimateFields};
use crate::table::{Cells, given};

/// A level's score as a Python number, if there is such a level.
pub fn score_of(py: Python, level: usize, score: Option<Score>) -> PyResult<Py<PyAny>> {
    match score {
        Some(Score::Signed(score)) => score.into_py_any(py),
        Some(Score::Unsigned(score)) => score.into_py_any(py),
        Some(Score::Float(score)) => score.into_py_any(py),
        None => Err(PyIndexError::new_err(level)),
    }
}

#[pyclass(frozen, eq, module = "rocval._core")]
#[derive(PartialEq)]
pub struct Counts(pub Curve);

type Columns<'a> = [&'a [f64]; 2];
/// Each class's sums of squares by level, its people, and its sum of cubes.
type Sampling<'py> = ([Floats<'py>; 2], [f64; 2], [f64; 2]);
type Builder = fn(&Scores, Columns, Option<(Columns, Headcount)>) -> rocval_core::Result<Curve>;

impl Counts {
    fn built(
        py: Python,
        build: Builder,
        scores: Array,
        lower_is_riskier: bool,
        weights: [Floats; 2],
        sampling: Option<Sampling>,
    ) -> PyResult<Self> {
        fn pair<'a>([controls, cases]: &'a [Floats; 2]) -> PyResult<[&'a [f64]; 2]> {
            Ok([slice(controls)?, slice(cases)?])
        }
        let (scores, weights) =
            (Scores { values: scores.numbers()?, lower_is_riskier }, pair(&weights)?);
        let sampling = sampling
            .as_ref()
            .map(|&(ref squares, people, cubes)| {
                pair(squares).map(|it| (it, Headcount { people, cubes }))
            })
            .transpose()?;
        detached(py, || build(&scores, weights, sampling).map(Self))
    }
}

#[pymethods]
impl Counts {
    fn __reduce__(&self, py: Python) -> PyResult<Reduced> {
        reduce(py, "Counts", &self.0)
    }

    #[staticmethod]
    fn from_table(
        py: Python,
        scores: Array,
        lower_is_riskier: bool,
        weights: [Floats; 2],
        sampling: Option<Sampling>,
    ) -> PyResult<Self> {
        Self::built(py, Curve::from_table, scores, lower_is_riskier, weights, sampling)
    }

    #[staticmethod]
    fn from_stored(
        py: Python,
        scores: Array,
        lower_is_riskier: bool,
        weights: [Floats; 2],
        sampling: Option<Sampling>,
    ) -> PyResult<Self> {
        Self::built(py, Curve::from_stored, scores, lower_is_riskier, weights, sampling)
    }

    fn joined(&self, py: Python, other: &Self) -> PyResult<Self> {
        detached(py, || self.0.joined(&other.0).map(Self))
    }

    fn __len__(&self) -> usize {
        self.0.levels.len()
    }

    #[getter]
    fn people(&self) -> (f64, f64) {
        self.0.people.into()
    }

    #[getter]
    fn cubes(&self) -> (f64, f64) {
        self.0.headcount().cubes.into()
    }

    #[getter]
    fn area(&self) -> f64 {
        self.0.totals.area
    }

    #[getter]
    fn is_plain(&self) -> bool {
        self.0.is_plain()
    }

    #[getter]
    fn is_weighted(&self) -> bool {
        self.0.is_weighted()
    }

    #[getter]
    fn is_clustered(&self) -> bool {
        self.0.clusters().is_some()
    }

    fn n_clusters(&self) -> Option<usize> {
        self.0.clusters().map(|(_, clusters)| clusters.count())
    }

    fn score(&self, py: Python, level: usize) -> PyResult<Py<PyAny>> {
        score_of(py, level, (level < self.0.levels.len()).then(|| self.0.score(level)))
    }

    fn score_bits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<u64>>> {
        Ok(detached(py, || self.0.score_bits())?.into_pyarray(py))
    }

    fn weights<'py>(&self, py: Python<'py>, of_cases: bool) -> NewFloats<'py> {
        PyArray1::from_slice(py, &self.0.levels.weights[usize::from(of_cases)])
    }

    fn squares<'py>(&self, py: Python<'py>, of_cases: bool) -> NewFloats<'py> {
        PyArray1::from_slice(py, &self.0.levels.squares()[usize::from(of_cases)])
    }

    fn auc(&self, py: Python, method: &str, level: f64) -> PyResult<EstimateFields> {
        detached(py, || {
            let method = method.parse()?;
            Ok(results::estimate(
                Area::by(method, &self.0)?.estimate_by(method, Confidence::new(level)?),
            ))
        })
    }

    fn effective_sizes(&self, py: Python) -> PyResult<(f64, f64)> {
        detached(py, || Ok(Area::new(&self.0)?.sizes.into()))
    }

    fn table(&self, py: Python, cut: usize) -> PyResult<Cells> {
        detached(py, || Table::at(&self.0, cut).map(Cells))
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        column: &str,
        prevalence: Option<f64>,
    ) -> PyResult<NewFloats<'py>> {
        let values = detached(py, || {
            match ["tn", "fn", "fp", "tp"].iter().position(|&cell| cell == column) {
                Some(cell) => table::sweep_cell(&self.0, cell),
                None => table::sweep(&self.0, Indicator::named(column)?, given(prevalence)?),
            }
        });
        Ok(values?.into_pyarray(py))
    }
}
