//! The core's values in a pickle, to pass between processes of one version.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::call::InputError;
use crate::curve::Counts;
use crate::multiclass::Surface;
use crate::survival::{Cohort, HorizonTable};
use crate::table::Cells;

/// What `__reduce__` returns: [`unpickle`] and its arguments.
pub type Reduced = (Py<PyAny>, (&'static str, Vec<u8>));

pub fn reduce(py: Python, kind: &'static str, value: &impl Serialize) -> PyResult<Reduced> {
    let bytes =
        postcard::to_allocvec(value).map_err(|error| InputError::new_err(error.to_string()))?;
    Ok((py.import("rocval._core")?.getattr("unpickle")?.unbind(), (kind, bytes)))
}

#[pyfunction]
pub fn unpickle(py: Python, kind: &str, bytes: &[u8]) -> PyResult<Py<PyAny>> {
    match kind {
        "Cells" => Cells(read(bytes)?).into_py_any(py),
        "Cohort" => Cohort(read(bytes)?).into_py_any(py),
        "Counts" => Counts(read(bytes)?).into_py_any(py),
        "HorizonTable" => HorizonTable(read(bytes)?).into_py_any(py),
        "Surface" => Surface(read(bytes)?).into_py_any(py),
        _ => Err(damaged()),
    }
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> PyResult<T> {
    postcard::from_bytes(bytes).map_err(|_| damaged())
}

fn damaged() -> PyErr {
    InputError::new_err("This pickle is damaged, or comes from another version of rocval.")
}
