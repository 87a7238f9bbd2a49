//! A curve that is kept in temporary files.

use std::path::PathBuf;

use pyo3::prelude::*;
use rocval_core::area::AreaMethod;
use rocval_core::association::streamed_point_biserial;
use rocval_core::cutoffs::average::every_streamed_average;
use rocval_core::estimate::{Confidence, Measure};
use rocval_core::{Error, Result, stream};

use crate::call::{detached, exception, watched};
use crate::curve::{Counts, score_of};
use crate::results::{self, EstimateFields};
use crate::rows::Columns;
use crate::table::given;

#[pymodule(name = "stream", submodule)]
pub mod module {
    #[pymodule_export]
    use super::{Runs, Streamed};
}

#[pyclass(module = "rocval._core.stream")]
pub struct Runs(Option<stream::Runs>);

#[pymethods]
impl Runs {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        stream::Runs::new(&folder).map(|runs| Self(Some(runs))).map_err(exception)
    }

    fn add(&mut self, py: Python, columns: Columns) -> PyResult<()> {
        let rows = columns.rows()?;
        detached(py, || self.0.as_mut().ok_or(Error::Unclean)?.add(&rows))
    }

    fn merge(&mut self, py: Python, advance: Py<PyAny>) -> PyResult<Streamed> {
        watched(py, &advance, |watcher| {
            let runs = self.0.take().ok_or(Error::Unclean)?;
            runs.merge(watcher)?.map(Streamed).ok_or(Error::Unclean)
        })
    }
}

#[pyclass(frozen, module = "rocval._core.stream")]
pub struct Streamed(stream::Streamed);

impl Streamed {
    fn pass<T: Send>(
        &self,
        py: Python,
        advance: &Py<PyAny>,
        work: impl FnOnce(&stream::Streamed) -> Result<T> + Send,
    ) -> PyResult<T> {
        watched(py, advance, |watcher| self.0.watched(watcher, || work(&self.0)))
    }
}

#[pymethods]
impl Streamed {
    fn __len__(&self) -> usize {
        self.0.n_levels()
    }

    fn score(&self, py: Python, level: usize) -> PyResult<Py<PyAny>> {
        let score =
            detached(py, || (level < self.0.n_levels()).then(|| self.0.score(level)).transpose());
        score_of(py, level, score?)
    }

    fn weight_below(&self, py: Python, level: usize) -> PyResult<f64> {
        detached(py, || self.0.weight_below(level))
    }

    fn outline(&self, py: Python, starts: Vec<usize>, advance: Py<PyAny>) -> PyResult<Counts> {
        self.pass(py, &advance, |curve| curve.outline(&starts).map(Counts))
    }

    fn auc(&self, py: Python, level: f64, advance: Py<PyAny>) -> PyResult<EstimateFields> {
        self.pass(py, &advance, |curve| {
            let confidence = Confidence::new(level)?;
            Ok(results::estimate(curve.area()?.estimate_by(AreaMethod::Auto, confidence)))
        })
    }

    fn averages(
        &self,
        py: Python,
        prevalence: Option<f64>,
        level: f64,
        advance: Py<PyAny>,
    ) -> PyResult<Vec<EstimateFields>> {
        self.pass(py, &advance, |curve| {
            let (found, confidence) =
                (every_streamed_average(curve, given(prevalence)?)?, Confidence::new(level)?);
            Ok(found.iter().map(|it| results::estimate(it.estimate(confidence))).collect())
        })
    }

    /// The correlation, and its largest value for normal scores and for these.
    fn point_biserial(
        &self,
        py: Python,
        level: f64,
        advance: Py<PyAny>,
    ) -> PyResult<(EstimateFields, f64, f64)> {
        self.pass(py, &advance, |curve| {
            let (estimate, [normal, own]) =
                streamed_point_biserial(curve, Confidence::new(level)?)?;
            Ok((results::estimate(estimate), normal, own))
        })
    }
}
