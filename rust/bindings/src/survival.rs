//! Validity when follow-up differs from person to person.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::estimate::Confidence;
use rocval_core::survival::{self, Bin, Binning, Census, FollowUp, Statistic, Target};
use rocval_core::table::Indicator;
use rocval_core::{Error, Result};

use crate::arrays::{Array, Floats, NewFloats, slice};
use crate::call::{detached, exception, watched};
use crate::curve::Counts;
use crate::hypothesis::Stated;
use crate::inference::Resampling;
use crate::pickle::{Reduced, reduce};
use crate::results::{self, BootstrapFields, EstimateFields, TestFields};
use crate::rows::Columns;
use crate::table::{Cells, given};

#[pymodule(submodule, name = "survival")]
pub mod module {
    #[pymodule_export]
    use super::{Cohort, HorizonTable};
}

/// A statistic's name, the score's index, the horizon, any cut, and a prevalence or a span.
#[derive(FromPyObject)]
pub struct Request(String, usize, f64, Option<usize>, Option<f64>);

impl Request {
    fn target(&self) -> Result<Target> {
        let Self(name, score, horizon, cut, share) = self;
        let statistic = match (name.as_str(), *cut, *share) {
            (_, Some(cut), _) => Statistic::AtCut {
                indicator: Indicator::named(name)?,
                cut,
                prevalence: given(*share)?,
            },
            ("ipcw", ..) => Statistic::Auc,
            ("kaplan-meier", ..) => Statistic::KaplanMeier,
            ("nearest-neighbour", _, Some(span)) => Statistic::NearestNeighbour { span },
            ("chambless-diao", ..) => Statistic::ChamblessDiao,
            ("harrell", ..) => Statistic::Harrell,
            ("uno", ..) => Statistic::Uno,
            ("heagerty-zheng", ..) => Statistic::HeagertyZheng,
            ("brier", ..) => Statistic::Brier,
            _ => return Err(Error::Unclean),
        };
        Ok(Target { statistic, score: *score, horizon: *horizon })
    }
}

type CensusFields = (f64, f64, f64, f64);
type BinFields = (f64, f64, CensusFields, f64, [EstimateFields; 2]);

fn census(Census { cases, competing, censored, event_free }: Census) -> CensusFields {
    (cases, competing, censored, event_free)
}

#[pyclass(frozen, eq, module = "rocval._core.survival")]
#[derive(PartialEq)]
pub struct Cohort(pub survival::Cohort);

#[pymethods]
impl Cohort {
    fn __reduce__(&self, py: Python) -> PyResult<Reduced> {
        reduce(py, "Cohort", &self.0)
    }

    #[staticmethod]
    fn order(
        py: Python,
        scores: Vec<Columns>,
        time: Floats,
        event: PyReadonlyArray1<u8>,
        strata: Option<Array>,
        competing_are_controls: bool,
    ) -> PyResult<Self> {
        let rows = scores.iter().map(Columns::rows).collect::<PyResult<Vec<_>>>()?;
        let follow_up = FollowUp {
            time: slice(&time)?,
            event: slice(&event)?,
            strata: strata.as_ref().map(Array::numbers).transpose()?,
            competing_are_controls,
        };
        detached(py, || survival::Cohort::new(&rows, follow_up).map(Self))
    }

    #[getter]
    fn last_time(&self) -> f64 {
        self.0.last_time()
    }

    fn n_clusters(&self) -> Option<usize> {
        self.0.n_clusters()
    }

    fn census(&self, py: Python, horizon: f64) -> PyResult<CensusFields> {
        detached(py, || self.0.census(horizon).map(census))
    }

    fn closes_at(&self, horizon: f64) -> bool {
        self.0.closes_at(horizon)
    }

    fn require_both_classes(&self, horizon: f64) -> PyResult<()> {
        self.0.require_both_classes(horizon).map_err(exception)
    }

    fn curve(&self, py: Python, score: usize, horizon: f64) -> PyResult<Counts> {
        detached(py, || self.0.curve(score, horizon).map(Counts))
    }

    fn table(&self, py: Python, horizon: f64, cut: usize) -> PyResult<HorizonTable> {
        detached(py, || self.0.table(0, horizon, cut).map(HorizonTable))
    }

    fn table_of_everyone(&self, py: Python, horizon: f64) -> PyResult<HorizonTable> {
        detached(py, || self.0.table_of_everyone(horizon).map(HorizonTable))
    }

    fn pairs(&self, py: Python, horizon: f64) -> PyResult<[f64; 3]> {
        detached(py, || self.0.pairs(0, horizon))
    }

    fn incident_areas<'py>(&self, py: Python<'py>, horizon: f64) -> PyResult<[NewFloats<'py>; 3]> {
        let found = detached(py, || self.0.incident_areas(0, horizon))?;
        Ok([found.times, found.areas, found.shares].map(|column| column.into_pyarray(py)))
    }

    fn estimates(
        &self,
        py: Python,
        requests: Vec<Request>,
        method: &str,
        level: f64,
    ) -> PyResult<Vec<EstimateFields>> {
        detached(py, || {
            let targets = requests.iter().map(Request::target).collect::<Result<Vec<_>>>()?;
            let found = self.0.estimates(&targets, method.parse()?, Confidence::new(level)?)?;
            Ok(found.into_iter().map(results::estimate).collect())
        })
    }

    fn bootstrap<'py>(
        &self,
        py: Python<'py>,
        request: Request,
        method: &str,
        resampling: Resampling,
        advance: Py<PyAny>,
    ) -> PyResult<BootstrapFields<'py>> {
        let found = watched(py, &advance, |watcher| {
            self.0.bootstrap(&[request.target()?], method.parse()?, resampling.options()?, watcher)
        })?;
        Ok(results::bootstrapped(py, found))
    }

    fn compare<'py>(
        &self,
        py: Python<'py>,
        requests: [Request; 2],
        method: &str,
        stated: Stated,
        resampling: Resampling,
        advance: Py<PyAny>,
    ) -> PyResult<(TestFields, Option<BootstrapFields<'py>>)> {
        let (test, replicates) = watched(py, &advance, |watcher| {
            let targets = [requests[0].target()?, requests[1].target()?];
            let (hypothesis, options) = (stated.hypothesis()?, resampling.options()?);
            if method == "bootstrap" {
                let (test, replicates) =
                    self.0.bootstrap_test(targets, hypothesis, options, watcher)?;
                return Ok((test, Some(replicates)));
            }
            Ok((self.0.compare(targets, method.parse()?, hypothesis, options.confidence)?, None))
        })?;
        Ok((results::test(test), replicates.map(|found| results::bootstrapped(py, found))))
    }

    fn usual_edges(&self, py: Python, horizon: f64) -> PyResult<Vec<f64>> {
        detached(py, || self.0.usual_edges(horizon))
    }

    fn ratios_beside(
        &self,
        py: Python,
        horizon: f64,
        risk: f64,
        level: f64,
    ) -> PyResult<[EstimateFields; 2]> {
        let found = detached(py, || self.0.ratios_beside(horizon, risk, Confidence::new(level)?))?;
        Ok(found.map(results::estimate))
    }

    fn calibration(
        &self,
        py: Python,
        horizon: f64,
        bins: Option<Bins>,
        level: f64,
    ) -> PyResult<([EstimateFields; 4], [f64; 2], Vec<BinFields>)> {
        let binning = match bins {
            None => Binning::Usual,
            Some(Bins::Number(bins)) => Binning::Quantiles(bins.max(1)),
            Some(Bins::Edges(edges)) => Binning::Edges(edges),
        };
        let (found, bins) = detached(py, || {
            let confidence = Confidence::new(level)?;
            Ok((
                self.0.calibration(horizon, confidence)?,
                self.0.bins(horizon, &binning, confidence)?,
            ))
        })?;
        let estimates = [found.brier, found.brier_skill, found.observed.rate, found.observed.ratio];
        let bin = |bin: Bin| {
            (
                bin.risks[0],
                bin.risks[1],
                census(bin.census),
                bin.observed.expected,
                [bin.observed.rate, bin.observed.ratio].map(results::estimate),
            )
        };
        Ok((
            estimates.map(results::estimate),
            [found.null_brier, found.observed.expected],
            bins.into_iter().map(bin).collect(),
        ))
    }
}

#[derive(FromPyObject)]
enum Bins {
    Number(usize),
    Edges(Vec<f64>),
}

#[pyclass(frozen, eq, module = "rocval._core.survival")]
#[derive(PartialEq)]
pub struct HorizonTable(pub survival::HorizonTable);

#[pymethods]
impl HorizonTable {
    fn __reduce__(&self, py: Python) -> PyResult<Reduced> {
        reduce(py, "HorizonTable", &self.0)
    }

    fn cells(&self) -> Cells {
        Cells(self.0.table.clone())
    }

    fn cells_for(&self, indicator: &str, prevalence: Option<f64>) -> PyResult<Cells> {
        let prevalence = given(prevalence).map_err(exception)?;
        Ok(Cells(self.0.reading(Indicator::named(indicator).map_err(exception)?, prevalence).table))
    }
}
