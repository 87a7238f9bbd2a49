//! The gate's loops over text.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};
use rocval_core::input::{self, Texts};

use crate::arrays::slice;
use crate::call::{detached, exception};

type Codes<'py> = Bound<'py, PyArray1<i64>>;
type Places<'py> = Bound<'py, PyArray1<usize>>;
/// Each item's new place, and the items in their new order.
type Sorted<'py> = (Bound<'py, PyArray1<i32>>, Bound<'py, PyList>);

/// Of text of a fixed width, as NumPy holds it.
#[pyfunction]
pub fn text_codes<'py>(
    py: Python<'py>,
    text: PyReadonlyArray1<u8>,
    width: std::num::NonZeroUsize,
) -> PyResult<(Codes<'py>, Places<'py>)> {
    let texts = slice(&text)?.chunks_exact(width.get());
    let (codes, first_rows) = detached(py, || input::text_codes(texts))?;
    Ok((codes.into_pyarray(py), first_rows.into_pyarray(py)))
}

/// Of texts laid end to end, as Arrow holds them. Each runs from its offset to the next.
#[pyfunction]
pub fn arrow_codes<'py>(
    py: Python<'py>,
    text: PyReadonlyArray1<u8>,
    offsets: PyReadonlyArray1<usize>,
) -> PyResult<(Codes<'py>, Places<'py>)> {
    let text = slice(&text)?;
    let texts = slice(&offsets)?.windows(2).map(|ends| &text[ends[0]..ends[1]]);
    let (codes, first_rows) = detached(py, || input::text_codes(texts))?;
    Ok((codes.into_pyarray(py), first_rows.into_pyarray(py)))
}

/// Codes and their labels, if the list holds only text and gaps. A gap's label is "".
#[pyfunction]
pub fn list_codes<'py>(
    list: &Bound<'py, PyList>,
) -> PyResult<Option<(Codes<'py>, Vec<Bound<'py, PyString>>)>> {
    let (py, mut texts) = (list.py(), Texts::default());
    for item in list {
        if let Ok(text) = item.cast_exact() {
            append(&mut texts, text)?;
        } else if item.is_none() || item.cast::<PyFloat>().is_ok_and(|it| it.value().is_nan()) {
            texts.push(b"");
        } else {
            return Ok(None);
        }
    }
    // The GIL is kept, so that no other thread changes the list before its labels are taken.
    let (codes, first_rows) = input::text_codes(texts.iter()).map_err(exception)?;
    let label = |row| Ok(list.get_item(row)?.cast_into().unwrap_or_else(|_| PyString::new(py, "")));
    let labels = first_rows.into_iter().map(label).collect::<PyResult<_>>()?;
    Ok(Some((codes.into_pyarray(py), labels)))
}

/// The places of the texts that may have a space at either end, or accents.
#[pyfunction]
pub fn maybe_untidy(list: &Bound<PyList>) -> Vec<usize> {
    let is_tidy = |text: &str| {
        let ends = [text.as_bytes().first(), text.as_bytes().last()];
        text.is_ascii() && ends.into_iter().all(|end| end.is_some_and(u8::is_ascii_graphic))
    };
    let is_doubtful = |item: &Bound<PyAny>| {
        item.cast::<PyString>().is_ok_and(|text| !text.to_str().is_ok_and(is_tidy))
    };
    list.iter().enumerate().filter(|(_, item)| is_doubtful(item)).map(|(place, _)| place).collect()
}

#[pyfunction]
pub fn in_text_order<'py>(list: &Bound<'py, PyList>) -> PyResult<Sorted<'py>> {
    sorted(list, Texts::order)
}

#[pyfunction]
pub fn in_reading_order<'py>(list: &Bound<'py, PyList>) -> PyResult<Sorted<'py>> {
    sorted(list, Texts::reading_order)
}

/// By each item's `str`, and with 1 before "1" wherever they stand in the list.
fn sorted<'py>(
    list: &Bound<'py, PyList>,
    order: fn(&Texts) -> Vec<usize>,
) -> PyResult<Sorted<'py>> {
    let (py, mut texts) = (list.py(), Texts::default());
    let mut items = Vec::from_iter(list.iter().enumerate());
    items.sort_by_key(|(_, item)| item.is_exact_instance_of::<PyString>());
    let others = items.partition_point(|(_, item)| !item.is_exact_instance_of::<PyString>());
    for (_, item) in &items {
        append(&mut texts, &item.str()?)?;
    }
    let order = py.detach(|| order(&texts));
    let mut places = vec![0; order.len()];
    (0..).zip(&order).for_each(|(place, &item)| places[items[item].0] = place);
    // Texts are made afresh, so that they lie in memory in order. Each later pass over a million
    // ids would otherwise miss the cache at every one.
    let texts = texts.take(&order);
    let label = |(text, &item): (&[u8], &usize)| match str::from_utf8(text) {
        Ok(text) if item >= others => PyString::new(py, text).into_any(),
        _ => items[item].1.clone(),
    };
    Ok((places.into_pyarray(py), PyList::new(py, texts.iter().zip(&order).map(label))?))
}

fn append(texts: &mut Texts, text: &Bound<PyString>) -> PyResult<()> {
    match text.to_str() {
        Ok(text) => texts.push(text.as_bytes()),
        // Python's text may hold half of a surrogate pair, which UTF-8 proper cannot.
        Err(_) => texts.push(text.call_method1("encode", ("utf-8", "surrogatepass"))?.extract()?),
    }
    Ok(())
}
