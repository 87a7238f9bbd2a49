//! The calls that simulations repeat on small, clean arrays, where the gate would take longer than
//! the kernel. Whatever is unusual or wrong gives None, and then goes through the gate.

use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};
use rocval_core::compare::{Alternative, Method, Samples};
use rocval_core::curve::first_level;
use rocval_core::estimate::Confidence;
use rocval_core::input::{Numbers, Rows};
use rocval_core::statistic::Statistic;
use rocval_core::{Curve, count};

use crate::arrays::Array;
use crate::results::{self, TestFields};

/// With more, the gate costs little beside counting the rows a second time.
const MOST_PAIRED_ROWS: usize = 10_000;

#[pyfunction]
pub fn plain_auc(py: Python, outcome: &Bound<PyAny>, scores: &Bound<PyAny>) -> Option<f64> {
    let (outcome, scores): (Array, Array) = (outcome.extract().ok()?, scores.extract().ok()?);
    let rows = Rows::plain(outcome.numbers().ok()?, scores.numbers().ok()?);
    py.detach(|| count::auc(&rows)).ok().filter(|area| !area.is_nan())
}

/// A two-sided test that draws no resamples. `question` has the statistic, the threshold, the
/// method, the alternative and the confidence level.
#[pyfunction]
pub fn plain_paired<'py>(
    py: Python<'py>,
    columns: [Bound<'py, PyAny>; 3],
    question: [Bound<'py, PyAny>; 5],
) -> Option<TestFields> {
    let [outcome, a, b] = columns.each_ref().map(|column| column.extract::<Array>().ok());
    let (outcome, a, b) = (outcome?, a?, b?);
    let (outcome, scores) = (outcome.numbers().ok()?, [a.numbers().ok()?, b.numbers().ok()?]);
    let [statistic, threshold, method, alternative, level] = &question;
    let (statistic, method): (&str, &str) = (statistic.extract().ok()?, method.extract().ok()?);
    let threshold = if threshold.is_none() { None } else { Some(exact_number(threshold)?) };
    let level = level.cast_exact::<PyFloat>().ok()?.value();
    // Whoever types 0.7 means the single-precision score that prints so.
    let is_rounded = threshold.is_some() && scores.iter().any(|it| matches!(it, Numbers::F32(_)));
    let is_usual = alternative.extract::<&str>().ok()? == "two-sided" && level >= 0.5;
    if is_rounded || !is_usual || outcome.len() > MOST_PAIRED_ROWS {
        return None;
    }
    py.detach(|| {
        let curves = Curve::count_paired(&scores.map(|it| Rows::plain(outcome, it))).ok()?;
        // An area below a half needs a note, and that of a single class is NaN.
        if !curves.iter().all(|curve| curve.totals.area >= 0.5) {
            return None;
        }
        let at = |curve| Statistic::named(statistic, threshold.map(|it| cut(curve, it)), None).ok();
        let target = [at(&curves[0])?, at(&curves[1])?];
        let (samples, hypothesis) =
            (Samples::Paired([&curves[0], &curves[1]]), Alternative::TwoSided.into());
        let method = Method::for_two(method, samples, target[0], hypothesis).ok()?;
        let test = method.test(samples, &target, hypothesis, Confidence::new(level).ok()?)?;
        test.ok().map(results::test)
    })
}

/// Small enough that rounding an integer score cannot carry it across.
fn exact_number(number: &Bound<PyAny>) -> Option<f64> {
    let is_plain =
        number.is_exact_instance_of::<PyFloat>() || number.is_exact_instance_of::<PyInt>();
    is_plain.then(|| number.extract().ok())?.filter(|number: &f64| number.abs() < 1e15)
}

/// The lowest level that is positive.
fn cut(curve: &Curve, threshold: f64) -> usize {
    first_level(curve.levels.len() + 1, |level| curve.score(level).as_float() >= threshold)
}
