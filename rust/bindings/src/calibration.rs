//! Whether stated risks are right.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::calibration::{self, Binned, Decomposition, Observed, Risks, Side, Weighing};
use rocval_core::estimate::Confidence;
use rocval_core::random::Seed;
use rocval_core::{Error, Result};

use crate::arrays::{Floats, NewFloats, slice};
use crate::call::{detached, exception, watched};
use crate::curve::Counts;
use crate::results::{self, EstimateFields, TestFields};

/// People, cases, expected cases, the observed rate, and observed over expected.
type ObservedFields = (f64, f64, f64, EstimateFields, EstimateFields);

fn observed(Observed { people, cases, expected, rate, ratio }: Observed) -> ObservedFields {
    (people, cases, expected, results::estimate(rate), results::estimate(ratio))
}

/// A curve with a risk for each level.
#[pyclass(frozen, module = "rocval._core")]
pub struct Stated {
    counts: Py<Counts>,
    risks: Vec<f64>,
    confidence: Confidence,
    weighing: Weighing,
}

impl Stated {
    fn risks(&self) -> Risks<'_> {
        Risks::again(&self.counts.get().0, &self.risks, self.confidence, self.weighing)
    }

    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(Risks) -> Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, || question(self.risks()))
    }

    fn binned<'a>(&'a self, ends: &'a [usize]) -> Result<Binned<'a>> {
        self.check_ends(ends)?;
        Ok(Binned { risks: self.risks(), ends })
    }

    fn check_ends(&self, ends: &[usize]) -> Result<()> {
        let covers = ends.is_sorted() && ends.last() == Some(&self.risks.len());
        if covers { Ok(()) } else { Err(Error::Unclean) }
    }
}

#[pymethods]
impl Stated {
    /// Without `risks`, the scores are the risks.
    #[new]
    fn new(py: Python, counts: Py<Counts>, risks: Option<Floats>, level: f64) -> PyResult<Self> {
        let risks = match risks {
            Some(risks) => slice(&risks)?.to_vec(),
            None => detached(py, || calibration::of_scores(&counts.get().0))?,
        };
        let confidence = Confidence::new(level).map_err(exception)?;
        let weighing =
            detached(py, || Ok(Risks::new(&counts.get().0, &risks, confidence)?.weighing))?;
        Ok(Self { counts, risks, confidence, weighing })
    }

    fn restated(&self, py: Python) -> PyResult<Counts> {
        detached(py, || calibration::restated(&self.counts.get().0, &self.risks).map(Counts))
    }

    fn estimate(&self, py: Python, name: &str) -> PyResult<EstimateFields> {
        let estimate = self.ask(py, |risks| match name {
            "brier" => risks.brier(),
            "brier_skill" => risks.brier_skill(),
            "log_loss" => risks.log_loss(),
            "log_likelihood" => risks.log_likelihood(),
            "nagelkerke" => risks.nagelkerke(),
            "nagelkerke_recalibrated" => risks.recalibrated_nagelkerke(),
            "discrimination_slope" => risks.discrimination_slope(),
            "expected" => risks.mean_risk(),
            "discrimination" => Decomposition::new(risks).discrimination(),
            "miscalibration" => Decomposition::new(risks).miscalibration_by_side()?(Side::Both),
            "uncertainty" => risks.uncertainty(),
            coefficient => risks.coefficient(coefficient.parse()?),
        });
        estimate.map(results::estimate)
    }

    fn miscalibration(&self, py: Python) -> PyResult<[EstimateFields; 3]> {
        Ok(self.ask(py, |risks| Decomposition::new(risks).miscalibration())?.map(results::estimate))
    }

    fn pools(&self, py: Python) -> PyResult<Vec<(usize, f64, f64)>> {
        let pools = self.ask(py, |risks| Ok(risks.isotonic()))?;
        Ok(pools.iter().map(|pool| (pool.end, pool.weight, pool.cases)).collect())
    }

    fn side(&self, py: Python, side: &str) -> PyResult<ObservedFields> {
        self.ask(py, |risks| risks.side(side.parse()?)).map(observed)
    }

    fn ends_of_bins(&self, py: Python, bins: Option<usize>) -> PyResult<Vec<usize>> {
        self.ask(
            py,
            |risks| Ok(bins.map_or_else(|| risks.usual_bins(), |n| risks.quantile_bins(n))),
        )
    }

    fn bin(&self, py: Python, start: usize, end: usize) -> PyResult<ObservedFields> {
        self.ask(py, |risks| {
            self.check_ends(&[start, end, self.risks.len()])?;
            risks.observed(start..end)
        })
        .map(observed)
    }

    fn hosmer_lemeshow(&self, py: Python, ends: Vec<usize>, fitted: bool) -> PyResult<TestFields> {
        self.ask(py, |risks| {
            self.check_ends(&ends)?;
            risks.hosmer_lemeshow(&ends, fitted)
        })
        .map(results::test)
    }

    fn likelihood_ratio_test(&self, py: Python) -> PyResult<TestFields> {
        self.ask(py, |risks| risks.likelihood_ratio_test()).map(results::test)
    }

    fn spiegelhalter(&self, py: Python) -> PyResult<TestFields> {
        self.ask(py, |risks| risks.spiegelhalter()).map(results::test)
    }

    fn score_test(&self, py: Python) -> PyResult<TestFields> {
        self.ask(py, |risks| risks.score_test(Side::Both)).map(results::test)
    }

    fn default_test(&self, py: Python, of: &Self, ends: Vec<usize>) -> PyResult<TestFields> {
        self.ask(py, |risks| risks.default_test(of.binned(&ends)?)).map(results::test)
    }

    fn robust_test(
        &self,
        py: Python,
        side: &str,
        of: &Self,
        ends: Vec<usize>,
    ) -> PyResult<TestFields> {
        self.ask(py, |risks| risks.robust_test(side.parse()?, of.binned(&ends)?)).map(results::test)
    }

    fn contradiction(&self, py: Python) -> PyResult<Option<&'static str>> {
        self.ask(py, |risks| Ok(risks.contradiction()))
    }

    fn null(
        &self,
        py: Python,
        replicates: usize,
        seed: u64,
        advance: Py<PyAny>,
    ) -> PyResult<[(f64, f64); 3]> {
        let nulls =
            watched(py, &advance, |watcher| self.risks().null(replicates, Seed(seed), watcher))?;
        Ok(nulls.map(|null| (null.value, null.pvalue)))
    }

    fn smooth(&self, py: Python) -> PyResult<(Vec<[f64; 4]>, [EstimateFields; 4])> {
        let smooth = self.ask(py, |risks| risks.smooth())?;
        Ok((smooth.points, smooth.distances.map(results::estimate)))
    }

    fn predictiveness<'py>(
        &self,
        py: Python<'py>,
        shares: Option<Floats>,
    ) -> PyResult<[NewFloats<'py>; 5]> {
        let shares = shares.as_ref().map(slice).transpose()?;
        let columns = self.ask(py, |risks| Ok(risks.predictiveness(shares)))?;
        Ok(columns.map(|column| column.into_pyarray(py)))
    }
}

#[pyfunction]
fn boundary(base_rate: f64) -> f64 {
    calibration::boundary(base_rate)
}

#[pymodule(submodule, name = "calibration")]
pub mod module {
    #[pymodule_export]
    use super::{Stated, boundary};
}
