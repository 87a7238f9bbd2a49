//! A reader study's curves, and its readers' agreement.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use rocval_core::estimate::Confidence;
use rocval_core::readers::description::agreement::{self, Agreement};
use rocval_core::readers::description::curves::{self as operating, Operating};
use rocval_core::readers::{Names, Ratings};

use super::analysis::Study;
use crate::arrays::{Floats, NewFloats, slice};
use crate::call::interruptible;

type Labels = (Vec<String>, Vec<String>);
type Indices<'py> = Bound<'py, PyArray1<usize>>;

/// The curves, and who has none.
fn each_curve(
    py: Python,
    study: &Study,
    (modalities, readers): Labels,
    kind: &str,
) -> PyResult<(Vec<Operating>, Vec<String>)> {
    let names = Names { modalities, readers };
    let ratings = study.ratings(&names)?;
    interruptible(py, |watcher| operating::curves(&ratings, kind, watcher))
}

#[pyfunction]
pub fn curves<'py>(
    py: Python<'py>,
    study: Study,
    labels: Labels,
    kind: &str,
) -> PyResult<(Indices<'py>, NewFloats<'py>, NewFloats<'py>, NewFloats<'py>, Vec<String>)> {
    let (found, lacking) = each_curve(py, &study, labels, kind)?;
    let column = |of: fn(&Operating) -> &Vec<f64>| {
        Vec::from_iter(found.iter().map(|it| &of(it)[..])).concat().into_pyarray(py)
    };
    let mut rows = Vec::with_capacity(found.iter().map(|it| it.x.len()).sum());
    found.iter().for_each(|it| rows.resize(rows.len() + it.x.len(), it.session.readings.start));
    let (x, y) = (column(|it| &it.x), column(|it| &it.y));
    Ok((rows.into_pyarray(py), column(|it| &it.threshold), x, y, lacking))
}

#[pyfunction]
pub fn mean_curves<'py>(
    py: Python<'py>,
    study: Study,
    labels: Labels,
    kind: &str,
) -> PyResult<(Indices<'py>, NewFloats<'py>, NewFloats<'py>, Vec<String>)> {
    let (found, lacking) = each_curve(py, &study, labels, kind)?;
    let (mut modalities, mut xs, mut ys) = (vec![], vec![], vec![]);
    for (modality, [x, y]) in py.detach(|| operating::averaged(&found)) {
        modalities.extend(vec![modality; x.len()]);
        xs.extend(x);
        ys.extend(y);
    }
    Ok((modalities.into_pyarray(py), xs.into_pyarray(py), ys.into_pyarray(py), lacking))
}

#[pyfunction]
pub fn agreements<'py>(
    py: Python<'py>,
    study: Study,
    labels: Labels,
    ratings: Floats,
    measure: &str,
    level: f64,
) -> PyResult<NewFloats<'py>> {
    let names = Names { modalities: labels.0, readers: labels.1 };
    let study = Ratings { rating: slice(&ratings)?, ..study.ratings(&names)? };
    let found = interruptible(py, |watcher| {
        agreement::agreements(&study, measure.parse()?, Confidence::new(level)?, watcher)
    })?;
    let numbers = found.into_iter().flat_map(|(of, agreement)| {
        let Agreement { value, se, limits: [low, high], n_cases } = agreement;
        let [first, second] = of.readers.map_or([-1.0; 2], |readers| readers.map(|it| it as f64));
        [
            of.modality as f64,
            first,
            second,
            f64::from(of.within),
            value,
            se,
            low,
            high,
            n_cases as f64,
        ]
    });
    Ok(Vec::from_iter(numbers).into_pyarray(py))
}
