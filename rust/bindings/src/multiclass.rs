//! Three classes and more.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use rocval_core::area::AreaMethod;
use rocval_core::estimate::Confidence;
use rocval_core::multiclass::{self, Areas, BestCuts, ChanceMethod, Model, Trinormal};
use rocval_core::{Error, count as counting};

use crate::arrays::{Array, Floats, NewFloats, slice};
use crate::call::{detached, interruptible, watched};
use crate::curve::{Counts, score_of};
use crate::hypothesis::Stated;
use crate::inference::Resampling;
use crate::pickle::{Reduced, reduce};
use crate::results::{self, EstimateFields, TestFields};
use crate::rows::Columns;

#[pyo3::pymodule(submodule, name = "multiclass")]
pub mod module {
    #[pymodule_export]
    use super::{Surface, areas, compare, count, ranks};
}

#[pyclass(frozen, eq, module = "rocval._core.multiclass")]
#[derive(PartialEq)]
pub struct Surface(pub multiclass::Surface);

/// A value and its standard error.
type WithError = (f64, f64);

#[pymethods]
impl Surface {
    fn __reduce__(&self, py: Python) -> PyResult<Reduced> {
        reduce(py, "Surface", &self.0)
    }

    fn __len__(&self) -> usize {
        self.0.weights.len()
    }

    #[getter]
    fn people(&self) -> Vec<f64> {
        self.0.members.sizes.iter().map(|size| size.people).collect()
    }

    #[getter]
    fn is_weighted(&self) -> bool {
        self.0.members.people.sampling.is_some()
    }

    fn n_clusters(&self) -> Option<usize> {
        self.0.members.people.clusters.as_ref().map(|clusters| clusters.count())
    }

    fn score(&self, py: Python, level: usize) -> PyResult<Py<PyAny>> {
        score_of(py, level, (level < self.__len__()).then(|| self.0.score(level)))
    }

    fn score_bits<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u64>> {
        PyArray1::from_iter(py, (0..self.__len__()).map(|level| self.0.score(level).bits()))
    }

    fn weights<'py>(&self, py: Python<'py>) -> NewFloats<'py> {
        PyArray1::from_slice(py, self.0.weights.as_flattened())
    }

    fn volume(
        &self,
        py: Python,
        model: &str,
        method: &str,
        level: f64,
    ) -> PyResult<EstimateFields> {
        detached(py, || {
            let (method, confidence) = (method.parse()?, Confidence::new(level)?);
            Ok(results::estimate(self.0.volume(model.parse()?)?.estimate_by(method, confidence)))
        })
    }

    fn heights<'py>(
        &self,
        py: Python<'py>,
        model: &str,
        shares: Floats,
    ) -> PyResult<NewFloats<'py>> {
        let shares = slice(&shares)?;
        Ok(detached(py, || self.0.heights(model.parse()?, shares))?.into_pyarray(py))
    }

    fn class_on(&self, py: Python, class: usize, start: usize, stop: usize) -> PyResult<Counts> {
        detached(py, || self.0.class_on(class, start..stop).map(Counts))
    }

    fn best_cuts(&self, py: Python) -> (Vec<[usize; 2]>, bool, [f64; 3]) {
        let BestCuts { pairs, has_more, shares } = py.detach(|| BestCuts::new(&self.0));
        (pairs, has_more, shares)
    }

    fn neighbours(&self, py: Python) -> [f64; 2] {
        py.detach(|| self.0.neighbours())
    }

    fn corrected_youden(
        &self,
        py: Python,
        resampling: Resampling,
        advance: Py<PyAny>,
    ) -> PyResult<EstimateFields> {
        watched(py, &advance, |watcher| {
            multiclass::corrected_youden(&self.0, resampling.options()?, watcher)
        })
        .map(results::estimate)
    }

    fn normal_cuts(
        &self,
        py: Python,
        model: &str,
    ) -> PyResult<([WithError; 2], WithError, [f64; 3])> {
        detached(py, || {
            let likeliest = model.parse::<Model>()? == Model::Trinormal { likeliest: true };
            let found = Trinormal::new(&self.0, likeliest)?.best_cuts();
            Ok((found.thresholds, found.youden, found.shares))
        })
    }
}

/// Each value's place among the distinct values, and a row that holds each of those.
#[pyfunction]
fn ranks<'py>(py: Python<'py>, values: Array) -> PyResult<(Bound<'py, PyArray1<u32>>, Vec<usize>)> {
    let values = values.numbers()?;
    let (ranks, rows) = detached(py, || {
        let (ranks, distinct) = counting::dense_ranks(values)?;
        let mut rows = vec![0; distinct];
        ranks.iter().enumerate().for_each(|(row, &rank)| rows[rank as usize] = row);
        Ok((ranks, rows))
    })?;
    Ok((ranks.into_pyarray(py), rows))
}

#[pyfunction]
fn count(py: Python, scores: Vec<Columns>) -> PyResult<Vec<Surface>> {
    let rows = scores.iter().map(Columns::rows).collect::<PyResult<Vec<_>>>()?;
    Ok(detached(py, || multiclass::Surface::count(&rows))?.into_iter().map(Surface).collect())
}

/// The test, and the two volumes.
#[pyfunction]
fn compare(
    py: Python,
    surfaces: [Py<Surface>; 2],
    paired: bool,
    model: &str,
    method: &str,
    stated: Stated,
    level: f64,
) -> PyResult<(TestFields, [f64; 2])> {
    detached(py, || {
        let [a, b] = surfaces.each_ref().map(|surface| &surface.get().0);
        if paired && !std::sync::Arc::ptr_eq(&a.members, &b.members) {
            return Err(Error::Unclean);
        }
        let (hypothesis, confidence) = (stated.hypothesis()?, Confidence::new(level)?);
        let (difference, volumes) = multiclass::compare([a, b], paired, model.parse()?)?;
        let test = match method.parse()? {
            ChanceMethod::Auto => difference.test_of(hypothesis, confidence),
            ChanceMethod::Wald => difference.wald_test_of("Wald", hypothesis, confidence),
        };
        Ok((results::test(test?), volumes))
    })
}

/// The mean, and the value, standard error and limits of each of its parts in turn.
#[pyfunction]
fn areas<'py>(
    py: Python<'py>,
    columns: Vec<Columns>,
    n_classes: usize,
    averaging: &str,
    method: &str,
    level: f64,
) -> PyResult<(EstimateFields, NewFloats<'py>)> {
    let rows = columns.iter().map(Columns::rows).collect::<PyResult<Vec<_>>>()?;
    let (mean, parts) = interruptible(py, |watcher| {
        let (method, confidence) = (method.parse()?, Confidence::new(level)?);
        let Areas { mean, parts } = Areas::new(&rows, n_classes, averaging.parse()?, watcher)?;
        let of_parts =
            if method == ChanceMethod::Wald { AreaMethod::DeLong } else { AreaMethod::Auto };
        let parts = parts.iter().flat_map(|area| area.numbers(of_parts, confidence));
        Ok((mean.estimate_by(method, confidence), Vec::from_iter(parts)))
    })?;
    Ok((results::estimate(mean), parts.into_pyarray(py)))
}
