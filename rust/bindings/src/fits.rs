//! Fitted curves.

use std::sync::Arc;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::estimate::Confidence;
use rocval_core::fit::{self, Compared, Method, Model, Quantity, Question, Shape, Target};
use rocval_core::partial::Part;
use rocval_core::{Error, Result};

use crate::arrays::{NewFloats, unclean};
use crate::call::{detached, exception, interruptible};
use crate::curve::Counts;
use crate::hypothesis::Stated;
use crate::partial::Stretch;
use crate::results::{self, EstimateFields, TestFields};

#[pymodule(submodule, name = "fits")]
pub mod module {
    #[pymodule_export]
    use super::{Fit, Given, Kernel, compare_independent, compare_paired, parameter_names};
}

type Named = (&'static str, f64);

fn part(stretch: &Option<Stretch>) -> Result<Option<Part>> {
    stretch.as_ref().map(Stretch::part).transpose()
}

fn flat<const N: usize>(py: Python, rows: Vec<[f64; N]>) -> NewFloats {
    rows.into_flattened().into_pyarray(py)
}

/// The sensitivity and its limits at each specificity.
fn band<'py>(
    py: Python<'py>,
    specificities: &[f64],
    level: f64,
    row: impl Fn(f64, Confidence) -> Result<[f64; 3]> + Sync,
) -> PyResult<NewFloats<'py>> {
    let rows = interruptible(py, |watcher| {
        let confidence = Confidence::new(level)?;
        specificities.iter().map(|&at| watcher(0.0).and_then(|()| row(at, confidence))).collect()
    });
    Ok(flat(py, rows?))
}

#[pyclass(frozen, module = "rocval._core.fits")]
pub struct Fit {
    fit: Arc<fit::Fit>,
    curve: Py<Counts>,
}

#[pymethods]
impl Fit {
    #[new]
    fn new(
        py: Python,
        curve: Py<Counts>,
        model: &str,
        method: &str,
        information: &str,
    ) -> PyResult<Self> {
        let fit = interruptible(py, |watcher| {
            fit::Fit::new(
                &curve.get().0,
                model.parse()?,
                Method::named(method, information)?,
                watcher,
            )
        })?;
        Ok(Self { fit: Arc::new(fit), curve })
    }

    fn indices(&self) -> Vec<Named> {
        self.fit.indices()
    }

    fn covariance(&self) -> [[f64; 2]; 2] {
        self.fit.parameter_covariance()
    }

    fn log_likelihood(&self) -> f64 {
        self.fit.log_likelihood()
    }

    fn notes(&self) -> Vec<String> {
        self.fit.notes()
    }

    fn estimate(
        &self,
        py: Python,
        stretch: Option<Stretch>,
        method: &str,
        level: f64,
    ) -> PyResult<EstimateFields> {
        detached(py, || self.read(Quantity::Curve(part(&stretch)?), method, level))
    }

    fn index_estimates(
        &self,
        py: Python,
        method: &str,
        level: f64,
    ) -> PyResult<Vec<EstimateFields>> {
        let indices = (0..self.fit.indices().len()).map(Quantity::Index);
        detached(py, || indices.map(|index| self.read(index, method, level)).collect())
    }

    fn points<'py>(&self, py: Python<'py>) -> NewFloats<'py> {
        flat(py, self.fit.shape.points())
    }

    fn band<'py>(
        &self,
        py: Python<'py>,
        specificities: Vec<f64>,
        simultaneous: bool,
        level: f64,
    ) -> PyResult<NewFloats<'py>> {
        band(py, &specificities, level, |at, confidence| {
            Ok(self.fit.band_at(at, simultaneous, confidence))
        })
    }

    fn operating_points<'py>(
        &self,
        py: Python<'py>,
    ) -> (Bound<'py, PyArray1<usize>>, NewFloats<'py>) {
        (
            PyArray1::from_slice(py, self.fit.cuts()),
            flat(py, py.detach(|| self.fit.operating_points())),
        )
    }

    fn goodness(&self, py: Python, method: &str, level: f64) -> PyResult<TestFields> {
        detached(py, || self.fit.goodness(&self.curve.get().0, method, Confidence::new(level)?))
            .map(results::test)
    }
}

impl Fit {
    fn read(&self, quantity: Quantity, method: &str, level: f64) -> Result<EstimateFields> {
        Ok(results::estimate(self.fit.estimate(quantity, method.parse()?, Confidence::new(level)?)))
    }
}

#[pyclass(frozen, module = "rocval._core.fits")]
pub struct Kernel {
    kernel: fit::Kernel,
    curve: Py<Counts>,
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(py: Python, curve: Py<Counts>, bandwidth: Option<f64>) -> PyResult<Self> {
        Ok(Self { kernel: detached(py, || fit::Kernel::new(&curve.get().0, bandwidth))?, curve })
    }

    fn indices(&self) -> Vec<Named> {
        vec![("bandwidth", self.kernel.bandwidth)]
    }

    fn estimate(
        &self,
        py: Python,
        stretch: Option<Stretch>,
        method: &str,
        level: f64,
    ) -> PyResult<EstimateFields> {
        let estimate = || {
            self.kernel.estimate(
                &self.curve.get().0,
                part(&stretch)?,
                method.parse()?,
                Confidence::new(level)?,
            )
        };
        detached(py, estimate).map(results::estimate)
    }

    fn points<'py>(&self, py: Python<'py>) -> NewFloats<'py> {
        flat(py, py.detach(|| self.kernel.points()))
    }

    fn band<'py>(
        &self,
        py: Python<'py>,
        specificities: Vec<f64>,
        simultaneous: bool,
        level: f64,
    ) -> PyResult<NewFloats<'py>> {
        if simultaneous {
            return Err(exception(Error::Input("A kernel fit has no simultaneous band. Take the empirical curve's, or fit a model such as 'binormal'.".into())));
        }
        band(py, &specificities, level, |at, confidence| {
            self.kernel.band_at(&self.curve.get().0, at, confidence)
        })
    }
}

/// A model's curve at given parameters.
#[pyclass(frozen, module = "rocval._core.fits")]
pub struct Given(Shape);

#[pymethods]
impl Given {
    #[new]
    fn new(model: &str, parameters: [f64; 2]) -> PyResult<Self> {
        let shape = |model: Model| Ok(Self(Shape::Smooth(model, model.theta(parameters)?)));
        model.parse().and_then(shape).map_err(exception)
    }

    fn value(&self, stretch: Option<Stretch>) -> PyResult<f64> {
        Ok(self.0.value(part(&stretch).map_err(exception)?))
    }

    fn points<'py>(&self, py: Python<'py>) -> NewFloats<'py> {
        flat(py, self.0.points())
    }
}

#[pyfunction]
fn parameter_names(model: &str) -> PyResult<[&'static str; 2]> {
    let indices = model.parse::<Model>().map_err(exception)?.traits().indices;
    Ok([indices[0].name, indices[1].name])
}

/// The part, whether the whole curve is tested instead, the method, the hypothesis and the level.
#[derive(FromPyObject)]
pub struct Asked(Option<Stretch>, bool, String, Stated, f64);

impl Asked {
    fn question(&self) -> Result<Question<'_>> {
        let Self(stretch, is_whole_curve, method, stated, level) = self;
        let target =
            if *is_whole_curve { Target::Curve } else { Target::Statistic(part(stretch)?) };
        Ok(Question {
            target,
            method,
            hypothesis: stated.hypothesis()?,
            confidence: Confidence::new(*level)?,
        })
    }
}

type JointFields = ([f64; 2], [Vec<f64>; 2], f64);
type ComparedFields = (TestFields, [EstimateFields; 2], f64, [[Named; 2]; 2], Option<JointFields>);

fn compared(
    Compared { test, estimates, correlation, parameters, correlated }: Compared,
) -> ComparedFields {
    let joint = correlated.map(|fit| (fit.correlations, fit.thresholds, fit.log_likelihood));
    (results::test(test), estimates.map(results::estimate), correlation, parameters, joint)
}

#[pyfunction]
fn compare_independent(
    py: Python,
    first: &Fit,
    second: &Fit,
    asked: Asked,
) -> PyResult<ComparedFields> {
    let curves = [first, second].map(|fit| &fit.curve.get().0);
    detached(py, || fit::compare_independent(curves, [&first.fit, &second.fit], asked.question()?))
        .map(compared)
}

#[pyfunction]
fn compare_paired(
    py: Python,
    curves: [Py<Counts>; 2],
    rated: Option<[PyReadonlyArray1<bool>; 2]>,
    model: &str,
    asked: Asked,
) -> PyResult<ComparedFields> {
    let rated = match &rated {
        Some([first, second]) => {
            Some([first.as_slice().map_err(unclean)?, second.as_slice().map_err(unclean)?])
        }
        None => None,
    };
    let curves = curves.each_ref().map(|curve| &curve.get().0);
    interruptible(py, |watcher| {
        fit::compare_paired(curves, rated, model.parse()?, asked.question()?, watcher)
    })
    .map(compared)
}
