//! A 2x2 table, and the list of indicators.

use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::estimate::Confidence;
use rocval_core::table::{
    Agreement, FN, FP, INDICATORS, Indicator, Prevalence, Reading, TN, TP, Table,
};

use crate::call::{detached, exception};
use crate::pickle::{Reduced, reduce};
use crate::results::{self, EstimateFields, TestFields};

pub fn given(prevalence: Option<f64>) -> Result<Option<Prevalence>> {
    prevalence.map(Prevalence::new).transpose()
}

#[pyclass(frozen, eq, module = "rocval._core")]
#[derive(PartialEq)]
pub struct Cells(pub Table);

#[pymethods]
impl Cells {
    fn __reduce__(&self, py: Python) -> PyResult<Reduced> {
        reduce(py, "Cells", &self.0)
    }

    #[staticmethod]
    fn from_counts(tp: f64, fn_: f64, fp: f64, tn: f64) -> Self {
        Self(Table::from_counts([tn, fn_, fp, tp]))
    }

    #[getter]
    fn weights(&self) -> [f64; 4] {
        [TP, FN, FP, TN].map(|cell| self.0.cells[cell])
    }

    fn estimate(
        &self,
        py: Python,
        name: &str,
        method: &str,
        level: f64,
        prevalence: Option<f64>,
        zero_cell: Option<f64>,
    ) -> PyResult<EstimateFields> {
        let estimate = |table: &Table| {
            let reading = Reading::new(table.clone(), Indicator::named(name)?, given(prevalence)?);
            let (method, confidence) = (method.parse()?, Confidence::new(level)?);
            match zero_cell {
                None => reading.estimate_by(method, confidence),
                Some(added) => reading.corrected_estimate(added, method, confidence),
            }
        };
        detached(py, || self.0.with_rivals(estimate)).map(results::estimate)
    }

    fn agreement(
        &self,
        name: &str,
        method: &str,
        level: f64,
        prevalence: Option<f64>,
    ) -> PyResult<EstimateFields> {
        let estimate = |table: &Table| {
            let prevalence = given(prevalence)?;
            name.parse::<Agreement>()?.estimate(
                table,
                prevalence,
                method.parse()?,
                Confidence::new(level)?,
            )
        };
        self.0.with_rivals(estimate).map(results::estimate).map_err(exception)
    }

    fn test(
        &self,
        py: Python,
        method: &str,
        alternative: &str,
        level: f64,
    ) -> PyResult<TestFields> {
        detached(py, || self.0.test(method.parse()?, alternative.parse()?, Confidence::new(level)?))
            .map(results::test)
    }
}

type Text = &'static str;
type IndicatorFields = (Text, Text, Text, Text, bool, Text, Text, bool);

#[pyfunction]
pub fn indicators() -> Vec<IndicatorFields> {
    let fields = |it: &Indicator| {
        (
            it.name,
            it.label,
            it.facet,
            it.focus,
            it.depends_on_base_rate,
            it.meaning,
            it.limitation,
            it.share().is_some(),
        )
    };
    INDICATORS.iter().map(fields).collect()
}
