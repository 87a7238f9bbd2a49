//! Parts of the curve, and where two curves cross.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::compare::{self, Path};
use rocval_core::estimate::Confidence;
use rocval_core::partial::{Part, Partial};

use crate::arrays::{Floats, NewFloats, slice};
use crate::call::{detached, exception};
use crate::curve::Counts;
use crate::results::{self, EstimateFields};

#[pymodule(submodule, name = "partial")]
pub mod module {
    #[pymodule_export]
    use super::{chance, crossings, estimate};
}

/// The rate that is held, its low and its high end, and the scale.
#[derive(FromPyObject)]
pub struct Stretch(String, f64, f64, String);

impl Stretch {
    pub fn part(&self) -> Result<Part> {
        Part::named(&self.0, [self.1, self.2], &self.3)
    }
}

/// What a useless score gives.
#[pyfunction]
fn chance(part: Stretch) -> PyResult<f64> {
    part.part().map(|part| part.of_height(part.chance())).map_err(exception)
}

/// A curve, or the false and true positive rate of one point after another.
#[derive(FromPyObject)]
enum Line<'py> {
    Counted(Py<Counts>),
    Points(Floats<'py>),
}

impl Line<'_> {
    fn path(&self, py: Python) -> PyResult<Path> {
        Ok(match self {
            Self::Counted(counts) => py.detach(|| Path::of(&counts.get().0)),
            Self::Points(rates) => Path::through(slice(rates)?.as_chunks().0),
        })
    }
}

/// Row after row: specificity, sensitivity, and the areas before and after.
#[pyfunction]
fn crossings<'py>(py: Python<'py>, first: Line, second: Line) -> PyResult<NewFloats<'py>> {
    let paths = [first.path(py)?, second.path(py)?];
    let found = py.detach(|| compare::crossings(&paths));
    let rows =
        found.iter().flat_map(|at| [at.specificity, at.sensitivity, at.areas[0], at.areas[1]]);
    Ok(Vec::from_iter(rows).into_pyarray(py))
}

#[pyfunction]
fn estimate(
    py: Python,
    curve: &Counts,
    part: Stretch,
    method: &str,
    level: f64,
) -> PyResult<EstimateFields> {
    detached(py, || {
        Partial::new(&curve.0, part.part()?)?.estimate_by(method, Confidence::new(level)?)
    })
    .map(results::estimate)
}
