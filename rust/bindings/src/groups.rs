//! Subgroups.

use std::collections::BTreeMap;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::count;
use rocval_core::estimate::Confidence;
use rocval_core::groups::{self, Across, Contrast, Headcount, Study, Withheld};
use rocval_core::survival::FollowUp;

use crate::arrays::{Array, Codes, Floats, NewFloats, slice};
use crate::call::{detached, exception, watched};
use crate::results::{self, EstimateFields};
use crate::rows::Columns;
use crate::table::given;

#[pymodule(submodule, name = "groups")]
pub mod module {
    #[pymodule_export]
    use super::{analyse, cells, ranks};

    #[pymodule_export]
    const MOST_GROUPS_PAIRED: usize = super::groups::MOST_GROUPS_PAIRED;
}

type NewCodes<'py> = Bound<'py, PyArray1<u32>>;

#[pyfunction]
fn cells<'py>(py: Python<'py>, columns: Columns) -> PyResult<NewCodes<'py>> {
    let rows = columns.rows()?;
    Ok(detached(py, || count::levels_and_cells(&rows))?.1.into_pyarray(py))
}

#[pyfunction]
fn ranks<'py>(py: Python<'py>, values: Array) -> PyResult<(NewCodes<'py>, usize)> {
    let values = values.numbers()?;
    let (ranks, count) = detached(py, || count::dense_ranks(values))?;
    Ok((ranks.into_pyarray(py), count))
}

#[derive(FromPyObject)]
enum Points<'py> {
    Numbers(Floats<'py>),
    Lacking(String),
}

/// See `Score` in the stubs.
#[derive(FromPyObject)]
struct Score<'py>(Codes<'py>, Vec<usize>, PyReadonlyArray1<'py, bool>, bool, Points<'py>);

impl Score<'_> {
    fn score(&self) -> PyResult<groups::Score<'_>> {
        let Self(cells, cuts, are_shown, are_asked_for, points) = self;
        Ok(groups::Score {
            cells: slice(cells)?,
            cuts: cuts.clone(),
            are_shown: slice(are_shown)?,
            are_asked_for: *are_asked_for,
            points: match points {
                Points::Numbers(points) => Ok(slice(points)?),
                Points::Lacking(reason) => Err(reason.clone()),
            },
        })
    }
}

/// Times, fates, censoring strata, whether competing events are controls, and the horizon.
#[derive(FromPyObject)]
struct Timing<'py>(Floats<'py>, PyReadonlyArray1<'py, u8>, Option<Array<'py>>, bool, f64);

impl Timing<'_> {
    fn follow_up(&self) -> PyResult<(FollowUp<'_>, f64)> {
        let Self(time, event, strata, competing_are_controls, horizon) = self;
        let follow_up = FollowUp {
            time: slice(time)?,
            event: slice(event)?,
            strata: strata.as_ref().map(Array::numbers).transpose()?,
            competing_are_controls: *competing_are_controls,
        };
        Ok((follow_up, *horizon))
    }
}

/// See `Request` in the stubs.
#[derive(FromPyObject)]
struct Request<'py> {
    groups: Codes<'py>,
    n_groups: usize,
    withheld: BTreeMap<u32, (String, bool)>,
    design: Columns<'py>,
    scores: Vec<Score<'py>>,
    risks: Vec<Floats<'py>>,
    timing: Option<Timing<'py>>,
    prevalence: Option<f64>,
    level: f64,
}

impl Request<'_> {
    fn study(&self) -> PyResult<Study<'_>> {
        let design = self.design.rows()?;
        let withheld = self.withheld.clone().into_iter();
        Ok(Study {
            groups: slice(&self.groups)?,
            n_groups: self.n_groups,
            withheld: withheld
                .map(|(group, (reason, keeps_ranking))| (group, Withheld { reason, keeps_ranking }))
                .collect(),
            scores: self.scores.iter().map(Score::score).collect::<PyResult<_>>()?,
            risks: self.risks.iter().map(slice).collect::<PyResult<_>>()?,
            weights: design.weights,
            cluster: design.cluster,
            follow_up: self.timing.as_ref().map(Timing::follow_up).transpose()?,
            prevalence: given(self.prevalence).map_err(exception)?,
            confidence: Confidence::new(self.level).map_err(exception)?,
        })
    }
}

type ContrastFields = ([u32; 2], EstimateFields, f64, f64);

#[derive(IntoPyObject)]
struct AcrossFields {
    source: usize,
    cut: Option<usize>,
    name: &'static str,
    groups: Vec<u32>,
    n_compared: usize,
    test: ([f64; 4], Vec<String>),
    mean: EstimateFields,
    spread: [f64; 4],
    contrasts: Vec<ContrastFields>,
}

fn across(
    Across { subject, groups, n_compared, test, summary, contrasts }: Across,
) -> AcrossFields {
    let contrast = |Contrast { groups, test, adjusted_pvalue }| {
        (groups, results::estimate(test.estimate), test.pvalue, adjusted_pvalue)
    };
    let [low, high] = summary.prediction;
    AcrossFields {
        source: subject.source,
        cut: subject.cut,
        name: subject.name,
        groups,
        n_compared,
        test: ([test.statistic, test.df[0], test.df[1], test.pvalue], test.notes),
        mean: results::estimate(summary.mean),
        spread: [summary.tau, summary.i_squared, low, high],
        contrasts: contrasts.into_iter().map(contrast).collect(),
    }
}

#[derive(IntoPyObject)]
struct Found<'py> {
    headcounts: NewFloats<'py>,
    reasons: Vec<Option<String>>,
    tables: NewFloats<'py>,
    places: NewCodes<'py>,
    numbers: NewFloats<'py>,
    words: NewCodes<'py>,
    texts: Vec<String>,
    across: Vec<AcrossFields>,
}

#[pyfunction]
fn analyse<'py>(py: Python<'py>, request: Request, advance: Py<PyAny>) -> PyResult<Found<'py>> {
    let study = request.study()?;
    let found = watched(py, &advance, |watcher| study.analyse(watcher))?;
    let headcount = |Headcount { total, cases, controls, censored, competing, clusters }| {
        [total, cases, controls, censored, competing, clusters]
    };
    let headcounts = Vec::from_iter(found.headcounts.into_iter().flat_map(headcount));
    Ok(Found {
        headcounts: headcounts.into_pyarray(py),
        reasons: found.reasons,
        tables: found.tables.into_flattened().into_pyarray(py),
        places: found.findings.places.into_flattened().into_pyarray(py),
        numbers: found.findings.numbers.into_flattened().into_pyarray(py),
        words: found.findings.words.into_flattened().into_pyarray(py),
        texts: found.findings.texts,
        across: found.across.into_iter().map(across).collect(),
    })
}
