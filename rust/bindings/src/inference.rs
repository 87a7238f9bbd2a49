//! Comparisons and resampling.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use rocval_core::compare::{Method, Samples};
use rocval_core::estimate::Confidence;
use rocval_core::partial::Band;
use rocval_core::random::Seed;
use rocval_core::resample::{self, Bootstrap, BootstrapMethod, FunctionBootstrap, Options};
use rocval_core::statistic::Statistic;
use rocval_core::{Curve, Error, Result};

use crate::arrays::{Floats, NewFloats, slice};
use crate::call::{Raised, exception, interruptible, watched};
use crate::curve::Counts;
use crate::hypothesis::Stated;
use crate::partial::Stretch;
use crate::results::{self, BootstrapFields, TestFields};

/// Where on the curve a statistic is read: at some kind of cut, or over a part.
#[derive(FromPyObject)]
pub enum Place<Cut> {
    Cut(Cut),
    Part(Stretch),
}

/// A statistic's name, its place if it has one, and any prevalence.
#[derive(FromPyObject)]
pub struct Request(String, Option<Place<usize>>, Option<f64>);

impl Request {
    pub fn statistic(&self) -> Result<Statistic> {
        match &self.1 {
            Some(Place::Part(stretch)) => stretch.part().map(Statistic::Partial),
            Some(Place::Cut(cut)) => Statistic::named(&self.0, Some(*cut), self.2),
            None => Statistic::named(&self.0, None, self.2),
        }
    }
}

/// The number of resamples, the seed, `stratify` and the confidence level.
#[derive(FromPyObject)]
pub struct Resampling(usize, u64, Option<bool>, f64);

impl Resampling {
    pub fn options(&self) -> Result<Options> {
        let Self(replicates, seed, stratify, level) = *self;
        Ok(Options { replicates, seed: Seed(seed), stratify, confidence: Confidence::new(level)? })
    }
}

/// Curves, with a statistic for each, and whether they are of the same people.
#[derive(FromPyObject)]
pub struct Subject(pub Vec<Py<Counts>>, pub Vec<Request>, pub bool);

impl Subject {
    /// For one curve or two.
    pub fn unpack(&self) -> Result<(Samples<'_>, Vec<Statistic>)> {
        let Self(curves, requests, paired) = self;
        let samples = match &curves[..] {
            _ if curves.len() != requests.len() => return Err(Error::Unclean),
            [curve] => Samples::One(&curve.get().0),
            [a, b] if *paired => Samples::Paired([&a.get().0, &b.get().0]),
            [a, b] => Samples::Independent([&a.get().0, &b.get().0]),
            _ => return Err(Error::Unclean),
        };
        Ok((samples, requests.iter().map(Request::statistic).collect::<Result<_>>()?))
    }
}

/// The columns of replicates that other processes drew, if they did.
type Drawn<'py> = Option<Vec<Floats<'py>>>;

fn owned(drawn: Drawn) -> PyResult<Option<Vec<Vec<f64>>>> {
    drawn
        .map(|columns| columns.iter().map(|column| Ok(slice(column)?.to_vec())).collect())
        .transpose()
}

fn targets(requests: &[Request]) -> Result<Vec<Vec<Statistic>>> {
    requests.iter().map(|request| Ok(vec![request.statistic()?])).collect()
}

#[pyfunction]
pub fn bootstrap<'py>(
    py: Python<'py>,
    curve: &Counts,
    requests: Vec<Request>,
    method: &str,
    resampling: Resampling,
    advance: Py<PyAny>,
    drawn: Drawn,
) -> PyResult<Vec<BootstrapFields<'py>>> {
    let drawn = owned(drawn)?;
    let answers = watched(py, &advance, |watcher| {
        let (targets, options) = (targets(&requests)?, resampling.options()?);
        let plan = Bootstrap::new(Samples::One(&curve.0), &targets, method.parse()?, options)?;
        plan.summarise(drawn.map_or_else(|| plan.draw(0..options.replicates, watcher), Ok)?)
    })?;
    Ok(answers.into_iter().map(|answer| results::bootstrapped(py, answer)).collect())
}

#[pyfunction]
pub fn bootstrap_function<'py>(
    py: Python<'py>,
    curve: &Counts,
    function: Py<PyAny>,
    method: &str,
    resampling: Resampling,
    advance: Py<PyAny>,
    drawn: Drawn,
) -> PyResult<BootstrapFields<'py>> {
    let (drawn, mut raised) = (owned(drawn)?.map(|columns| columns.concat()), Raised::default());
    let answer = watched(py, &advance, |watcher| {
        let (mut call, options) = (calling(&function, &mut raised), resampling.options()?);
        let plan = FunctionBootstrap::new(&curve.0, method.parse()?, options)?;
        let value = call(curve.0.clone())?;
        let replicates =
            drawn.map_or_else(|| plan.draw(0..options.replicates, &mut call, watcher), Ok)?;
        plan.summarise(value, replicates, call)
    });
    Ok(results::bootstrapped(py, raised.or(answer)?))
}

fn calling(function: &Py<PyAny>, raised: &mut Raised) -> impl FnMut(Curve) -> Result<f64> {
    move |curve| raised.during(|py| function.call1(py, (Counts(curve),))?.extract(py))
}

#[derive(FromPyObject)]
pub enum Statistics {
    Named(Vec<Request>),
    Function(Py<PyAny>),
}

/// Some whole blocks of a bootstrap's replicates.
#[pyfunction]
pub fn replicates<'py>(
    py: Python<'py>,
    curve: &Counts,
    statistics: Statistics,
    method: &str,
    resampling: Resampling,
    span: (usize, usize),
) -> PyResult<Vec<NewFloats<'py>>> {
    let mut raised = Raised::default();
    let columns = interruptible(py, |watcher| {
        let (method, options, span) = (method.parse()?, resampling.options()?, span.0..span.1);
        match &statistics {
            Statistics::Named(requests) => {
                Bootstrap::new(Samples::One(&curve.0), &targets(requests)?, method, options)?
                    .draw(span, watcher)
            }
            Statistics::Function(function) => FunctionBootstrap::new(&curve.0, method, options)?
                .draw(span, calling(function, &mut raised), watcher)
                .map(|column| vec![column]),
        }
    });
    Ok(raised.or(columns)?.into_iter().map(|column| column.into_pyarray(py)).collect())
}

/// The test, its replicates if the method is a bootstrap, and whether it rests on permutations.
#[pyfunction]
pub fn compare<'py>(
    py: Python<'py>,
    subject: Subject,
    method: &str,
    stated: Stated,
    resampling: Resampling,
    advance: Py<PyAny>,
) -> PyResult<(TestFields, Option<BootstrapFields<'py>>, bool)> {
    let (test, replicates, is_permuted) = watched(py, &advance, |watcher| {
        let ((samples, target), hypothesis, options) =
            (subject.unpack()?, stated.hypothesis()?, resampling.options()?);
        let method = Method::for_two(method, samples, target[0], hypothesis)?;
        if let Some(test) = method.test(samples, &target, hypothesis, options.confidence) {
            return Ok((test?, None, false));
        }
        match BootstrapMethod::among_others(method.name) {
            Some(method) => {
                resample::bootstrap_test(samples, target, method?, hypothesis, options, watcher)
                    .map(|(test, replicates)| (test, Some(replicates), false))
            }
            None => {
                let alternative = hypothesis.alternative;
                let (test, is_permuted) = match method.name {
                    "venkatraman" => {
                        (resample::venkatraman_test(samples, alternative, options, watcher)?, true)
                    }
                    "permutation" => resample::permutation_unless_thin(
                        samples,
                        &target,
                        alternative,
                        options,
                        watcher,
                    )?,
                    _ => (
                        resample::permutation_test(
                            samples,
                            &target,
                            alternative,
                            options,
                            watcher,
                        )?,
                        true,
                    ),
                };
                Ok((test, None, is_permuted))
            }
        }
    })?;
    let replicates = replicates.map(|replicates| results::bootstrapped(py, replicates));
    Ok((results::test(test), replicates, is_permuted))
}

#[pyfunction]
pub fn permutation_test(
    py: Python,
    subject: Subject,
    alternative: &str,
    resampling: Resampling,
    advance: Py<PyAny>,
) -> PyResult<TestFields> {
    watched(py, &advance, |watcher| {
        let (samples, target) = subject.unpack()?;
        resample::permutation_test(
            samples,
            &target,
            alternative.parse()?,
            resampling.options()?,
            watcher,
        )
        .map(results::test)
    })
}

/// The sensitivities, their limits in pairs, and notes.
#[pyfunction]
pub fn band<'py>(
    py: Python<'py>,
    curve: &Counts,
    specificities: Floats,
    simultaneous: bool,
    resampling: Resampling,
    advance: Py<PyAny>,
) -> PyResult<(NewFloats<'py>, NewFloats<'py>, Vec<String>)> {
    let (specificities, options) =
        (slice(&specificities)?, resampling.options().map_err(exception)?);
    let band = watched(py, &advance, |watcher| {
        if simultaneous {
            resample::band(&curve.0, specificities, options, watcher)
        } else {
            Band::new(&curve.0, specificities, options.confidence, watcher)
        }
    })?;
    Ok((
        band.sensitivity.into_pyarray(py),
        band.limits.into_flattened().into_pyarray(py),
        band.notes,
    ))
}
