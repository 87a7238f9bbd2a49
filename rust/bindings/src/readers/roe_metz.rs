//! Simulated reader studies.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::random::Seed;
use rocval_core::readers;

use super::request::Asked;
use crate::arrays::NewFloats;
use crate::call::{detached, exception, watched};

/// Readers, then normal and diseased cases.
type Size = (usize, [usize; 2]);

#[pyclass(frozen, module = "rocval._core.readers")]
pub struct RoeMetz(readers::RoeMetz);

#[pymethods]
impl RoeMetz {
    #[new]
    fn new(separations: Vec<f64>, variances: [f64; 6], sd: f64) -> PyResult<Self> {
        readers::RoeMetz::new(separations, variances, sd).map(Self).map_err(exception)
    }

    fn areas(&self) -> Vec<f64> {
        self.0.areas()
    }

    /// The first of the studies that `analyses` draws with this seed.
    fn ratings<'py>(&self, py: Python<'py>, size: Size, seed: u64) -> PyResult<NewFloats<'py>> {
        Ok(detached(py, || self.0.ratings(size.0, size.1, Seed(seed).child(0)))?.into_pyarray(py))
    }

    fn analyses<'py>(
        &self,
        py: Python<'py>,
        size: Size,
        asked: Asked,
        studies: usize,
        seed: u64,
        advance: Py<PyAny>,
    ) -> PyResult<Vec<NewFloats<'py>>> {
        let columns = watched(py, &advance, |watcher| {
            self.0.analyses(size.0, size.1, &asked.request()?, (studies, Seed(seed)), watcher)
        })?;
        Ok(columns.into_iter().map(|column| column.into_pyarray(py)).collect())
    }
}
