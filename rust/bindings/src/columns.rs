//! The gate's loops over rows. A list that is not all of one plain kind is left to Python.

use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList};
use rocval_core::count;

use crate::arrays::{Array, slice};
use crate::call::detached;

/// Booleans, or integers, or floats among which None is NaN.
#[pyfunction]
pub fn list_numbers<'py>(list: &Bound<'py, PyList>) -> Option<Bound<'py, PyAny>> {
    let float = |item: &Bound<PyAny>| match item.is_none() {
        true => Some(f64::NAN),
        false => Some(item.cast_exact::<PyFloat>().ok()?.value()),
    };
    array_of(list, float)
        .or_else(|| array_of::<i64>(list, |item| item.cast_exact::<PyInt>().ok()?.extract().ok()))
        .or_else(|| array_of(list, |item| Some(item.cast_exact::<PyBool>().ok()?.is_true())))
}

fn array_of<'py, T: Element>(
    list: &Bound<'py, PyList>,
    read: impl Fn(&Bound<PyAny>) -> Option<T>,
) -> Option<Bound<'py, PyAny>> {
    let mut values = Vec::new();
    values.try_reserve_exact(list.len()).ok()?;
    for item in list {
        values.push(read(&item)?);
    }
    Some(values.into_pyarray(list.py()).into_any())
}

type Distinct<'py> = (Bound<'py, PyArray1<usize>>, Bound<'py, PyArray1<i64>>);

#[pyfunction]
pub fn distinct_rows<'py>(
    py: Python<'py>,
    columns: Vec<Array>,
    repeats: Option<PyReadonlyArray1<i64>>,
) -> PyResult<Distinct<'py>> {
    let columns = columns.iter().map(Array::numbers).collect::<PyResult<Vec<_>>>()?;
    let repeats = repeats.as_ref().map(slice).transpose()?;
    let (first_rows, sums) = detached(py, || count::distinct_rows(&columns, repeats))?;
    Ok((first_rows.into_pyarray(py), sums.into_pyarray(py)))
}
