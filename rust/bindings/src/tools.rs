//! Comparisons of several curves, and of strata.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::compare::{Many, Pair, Strata};
use rocval_core::estimate::{Confidence, Estimate, Measure};
use rocval_core::table::{FN, FP, Reading, TN, TP};

use crate::arrays::NewFloats;
use crate::call::{detached, watched};
use crate::curve::Counts;
use crate::hypothesis::Stated;
use crate::inference::{Request, Subject};
use crate::results::{self, TestFields};
use crate::table::Cells;

#[pyo3::pymodule(submodule, name = "tools")]
pub mod module {
    #[pymodule_export]
    use super::{many, strata};
}

/// The numbers of a table, row after row, and the notes of each row.
type Rows<'py> = (NewFloats<'py>, Vec<String>);

/// Each row has its estimate's value, standard error and limits, and then its other numbers.
fn rows<'a, 'py, const N: usize>(
    py: Python<'py>,
    rows: impl Iterator<Item = (&'a Estimate, [f64; N])>,
) -> Rows<'py> {
    let (mut numbers, mut notes) = (vec![], vec![]);
    for (estimate, others) in rows {
        numbers.extend([estimate.value, estimate.se].iter().chain(&estimate.limits).chain(&others));
        notes.push(estimate.notes.join(" "));
    }
    (Vec::<f64>::into_pyarray(numbers, py), notes)
}

/// Statistic, p, df, method and notes.
type Omnibus = (f64, f64, f64, String, Vec<String>);

/// The omnibus test, the curves' estimates, and the pairs with statistic, p and adjusted p.
#[pyfunction]
fn many<'py>(
    py: Python<'py>,
    subject: Subject,
    method: &str,
    correction: &str,
    stated: Stated,
    level: f64,
    advance: Py<PyAny>,
) -> PyResult<(Omnibus, Rows<'py>, Rows<'py>)> {
    let Subject(curves, requests, paired) = subject;
    let found = watched(py, &advance, |watcher| {
        let curves = Vec::from_iter(curves.iter().map(|counts| &counts.get().0));
        let target = requests.iter().map(Request::statistic).collect::<Result<Vec<_>>>()?;
        Many::new(
            &curves,
            &target,
            paired,
            method,
            correction.parse()?,
            (stated.hypothesis()?, Confidence::new(level)?),
            watcher,
        )
    })?;
    let pairs = found.pairs.iter().map(|Pair { test, adjusted_pvalue, .. }| {
        (&test.estimate, [test.statistic, test.pvalue, *adjusted_pvalue])
    });
    Ok((
        (found.statistic, found.pvalue, found.df, found.method, found.notes),
        rows(py, found.estimates.iter().map(|estimate| (estimate, []))),
        rows(py, pairs),
    ))
}

#[derive(FromPyObject)]
enum Stratified {
    Tables(Vec<Py<Cells>>),
    /// A curve, its cut, and the strata counted as a second score.
    Rows(Py<Counts>, usize, Py<Counts>),
}

/// The tests of association and of homogeneity, and each stratum's odds ratio with its cells.
#[pyfunction]
fn strata<'py>(
    py: Python<'py>,
    subject: Stratified,
    method: &str,
    continuity: bool,
    stated: Stated,
    level: f64,
) -> PyResult<(TestFields, TestFields, Rows<'py>)> {
    let (association, homogeneity, each) = detached(py, || {
        let (method, confidence) = (method.parse()?, Confidence::new(level)?);
        let strata = match &subject {
            Stratified::Tables(tables) => {
                Strata::of_tables(tables.iter().map(|cells| cells.get().0.clone()).collect())
            }
            Stratified::Rows(curve, cut, by) => Strata::of_rows(&curve.get().0, *cut, &by.get().0),
        }?;
        let each = strata.tables.iter().map(|table| {
            (
                Reading::odds_ratio(table).estimate(confidence),
                [TP, FN, FP, TN].map(|cell| table.cells[cell]),
            )
        });
        Ok((
            strata.association(continuity, stated.hypothesis()?, confidence)?,
            strata.homogeneity(method, confidence)?,
            Vec::from_iter(each),
        ))
    })?;
    let each = rows(py, each.iter().map(|(estimate, cells)| (estimate, *cells)));
    Ok((results::test(association), results::test(homogeneity), each))
}
