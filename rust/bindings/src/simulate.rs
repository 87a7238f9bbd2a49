//! Simulation studies.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::input::{CASE, CONTROL};
use rocval_core::random::Seed;
use rocval_core::simulate::{self, Design, Findings, Method, Question, Size};

use crate::arrays::{Floats, NewFloats, slice};
use crate::call::{detached, exception, interruptible, watched};
use crate::inference::{Place, Resampling, Subject};

#[pyclass(frozen, module = "rocval._core")]
pub struct Population(simulate::Population);

#[pymethods]
impl Population {
    #[staticmethod]
    fn binormal(auc: f64, sd: f64) -> PyResult<Self> {
        simulate::Population::binormal(auc, sd).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn bigamma(auc: f64, shape: f64) -> PyResult<Self> {
        simulate::Population::bigamma(auc, shape).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn ordinal(controls: Vec<f64>, cases: Vec<f64>) -> PyResult<Self> {
        simulate::Population::ordinal([&controls, &cases]).map(Self).map_err(exception)
    }

    #[getter]
    fn auc(&self) -> f64 {
        self.0.auc
    }

    fn at_least(&self, threshold: f64) -> (f64, f64) {
        (self.0.at_least(CONTROL, threshold), self.0.at_least(CASE, threshold))
    }

    fn pooled_quantile(&self, share: f64) -> f64 {
        self.0.pooled_quantile(share)
    }
}

/// A statistic's name, a threshold for each score or a part of the curve, and any prevalence.
#[derive(FromPyObject)]
pub struct Asked(String, Option<Place<[f64; 2]>>, Option<f64>);

impl Asked {
    fn question(&self) -> Result<Question> {
        match &self.1 {
            Some(Place::Part(stretch)) => stretch.part().map(Question::from),
            Some(Place::Cut(thresholds)) => Question::named(&self.0, Some(*thresholds), self.2),
            None => Question::named(&self.0, None, self.2),
        }
    }
}

#[pyclass(frozen, module = "rocval._core")]
pub struct Scenario(simulate::Scenario);

#[pymethods]
impl Scenario {
    /// Two populations are paired if there is a correlation. With a base rate, classes vary in size.
    #[new]
    fn new(
        first: &Population,
        second: Option<&Population>,
        correlation: Option<f64>,
        sizes: [usize; 2],
        base_rate: Option<f64>,
    ) -> Self {
        let design = match (second.map(|second| [first.0.clone(), second.0.clone()]), correlation) {
            (None, _) => Design::One(first.0.clone()),
            (Some(both), Some(correlation)) => Design::Paired(both, correlation),
            (Some(both), None) => Design::Independent(both),
        };
        let size = base_rate.map_or(Size::Fixed(sizes), |base_rate| Size::Cohort {
            people: sizes[0] + sizes[1],
            base_rate,
        });
        Self(simulate::Scenario { design, size })
    }

    fn truth(&self, asked: Asked) -> PyResult<f64> {
        Ok(self.0.truth(asked.question().map_err(exception)?))
    }

    fn generate<'py>(
        &self,
        py: Python<'py>,
        seed: u64,
        number: usize,
    ) -> PyResult<Vec<(Bound<'py, PyArray1<u8>>, NewFloats<'py>)>> {
        let study = detached(py, || self.0.sample(Seed(seed), number))?;
        let scores = study.0.into_iter().take(self.0.populations().len());
        Ok(scores
            .map(|(outcomes, values)| (outcomes.into_pyarray(py), values.into_pyarray(py)))
            .collect())
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        asked: Asked,
        methods: Vec<String>,
        studies: (usize, usize),
        resampling: Resampling,
        advance: Py<PyAny>,
    ) -> PyResult<Vec<NewFloats<'py>>> {
        let columns = watched(py, &advance, |watcher| {
            let (question, is_difference) = (asked.question()?, self.0.populations().len() == 2);
            let methods =
                methods.iter().map(|name| Method::named(name, question.statistic, is_difference));
            self.0.run(
                question,
                &methods.collect::<Result<Vec<_>>>()?,
                studies.0..studies.1,
                resampling.options()?,
                watcher,
            )
        })?;
        Ok(columns.into_iter().map(|column| column.into_pyarray(py)).collect())
    }
}

/// A built-in method on a study that Python generated.
#[pyfunction]
pub fn findings(
    py: Python,
    subject: Subject,
    method: &str,
    resampling: Resampling,
) -> PyResult<Findings> {
    interruptible(py, |watcher| {
        let ((samples, target), options) = (subject.unpack()?, resampling.options()?);
        Method::named(method, target[0], target.len() == 2)?
            .apply(samples, &target, options, watcher)
    })
}

#[pyfunction]
pub fn performance(
    columns: [Floats; 4],
    truth: f64,
    null: f64,
) -> PyResult<[(&'static str, [f64; 2]); 7]> {
    let [values, ses, lows, highs] = &columns;
    Ok(simulate::performance(
        [slice(values)?, slice(ses)?, slice(lows)?, slice(highs)?],
        truth,
        null,
    ))
}

#[pyfunction]
pub fn rejection(pvalues: Floats, alpha: f64) -> PyResult<[(&'static str, [f64; 2]); 2]> {
    Ok(simulate::rejection(slice(&pvalues)?, alpha))
}

#[pyfunction]
pub fn child_seed(seed: u64, number: u64) -> u64 {
    Seed(seed).child(number).0
}
