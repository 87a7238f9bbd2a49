//! The costly half of an analysis: every reader's figure of merit, and their covariances.

use super::covariance::{Covariance, Figures, Measured, Terms};
use super::design::Design;
use super::inference::Gallas;
use super::merit::{NOISE, SIGNAL, Sample, false_marks};
use super::ratings::{Ratings, Session};
use super::request::{Method, Request};
use super::work;
use crate::error::require;
use crate::machine::Watcher;
use crate::{Error, Result};

pub struct Measurement {
    /// Of the people: an algorithm has no part in it.
    pub design: Design,
    /// The design's cells, and then the algorithm's.
    pub cells: Vec<[usize; 2]>,
    /// One for each cell.
    pub figures: Figures,
    /// The cases that the figure of merit depends on.
    pub cases: f64,
    pub gallas: Option<Gallas>,
    /// For the DBM method: cell after cell, one for each case. NaN where a case has no part.
    pub pseudovalues: Vec<f64>,
    pub notes: Vec<String>,
}

impl Measurement {
    pub fn new(study: &Ratings, request: &Request, watcher: Watcher) -> Result<Self> {
        let (merit, mut notes) = (request.merit, vec![]);
        let is_person = |session: &Session| Some(session.reader) != request.algorithm;
        let mut sessions = study.sessions()?;
        sessions.sort_by_key(|session| !is_person(session));
        let people = sessions.partition_point(is_person);
        require!(
            people > 0,
            "The algorithm is the only reader, so there is nobody to compare it with."
        );
        let design = Design::new(study, &sessions[..people]);
        request.check(&design, study.names)?;

        let (marks, length) = (false_marks(study), study.case.len() / sessions.len());
        let samples =
            work::map(sessions.len(), 40 * length + merit.cost(length), watcher, |number| {
                let sample =
                    Sample::new(study, &marks, &sessions[number], merit.view(), merit.only_side())?;
                let value = merit.value(&sample, |_| 1.0);
                Ok((sample, value))
            })?;
        let samples = samples.into_iter().collect::<Result<_>>()?;
        let (sessions, samples, values) = usable(study, request, sessions, samples, &mut notes)?;
        notes.extend(merit.note(&samples, watcher)?);
        let measured =
            Measured { merit, samples: &samples, values: &values, cases: study.truth.len() };
        let cell = |&session: &usize| [sessions[session].modality, sessions[session].reader];
        let numbers = Vec::from_iter(0..sessions.len());
        let of_cells = Vec::from_iter(numbers.chunk_by(|a, b| cell(a) == cell(b)));
        let means = Vec::from_iter(of_cells.iter().map(|own| over_occasions(own, &samples)));

        let (mut gallas, mut pseudovalues) = (None, vec![]);
        let covariances = match request.covariance {
            Covariance::Jackknife => {
                let changes = measured.changes(watcher)?;
                if request.method == Method::DorfmanBerbaumMetz {
                    let cells = means[..design.cells.len()].iter();
                    pseudovalues
                        .extend(cells.flat_map(|terms| measured.pseudovalues(&changes, terms)));
                }
                measured.jackknife(&changes, watcher)?
            }
            Covariance::DeLong => measured.delong(watcher)?,
            Covariance::Unbiased => {
                let products = measured.products(watcher)?;
                if request.method == Method::Gallas {
                    let of_arm = |arm: &Vec<usize>| {
                        Vec::from_iter(arm.iter().flat_map(|&cell| of_cells[cell]).copied())
                    };
                    let arms = Vec::from_iter(design.arms().iter().map(of_arm));
                    gallas = Some(Gallas::new(&sessions, &values, &products, &arms));
                }
                products.iter().map(|row| row.iter().map(|it| it.covariance()).collect()).collect()
            }
            Covariance::Bootstrap { resamples, seed } => {
                let (covariances, lost) =
                    measured.bootstrap(&design.strata(study.truth), resamples, seed, watcher)?;
                notes.extend((lost > 0).then(|| format!("{lost} of {resamples} resamples left some reader with no value, and were not used.")));
                covariances
            }
        };
        if let Some(session) =
            (0..sessions.len()).find(|&i| !(values[i] + covariances[i][i]).is_finite())
        {
            let [modality, reader] = cell(&session);
            return Err(Error::Input(format!(
                "The figure of merit, or its variance, is undefined for {}. Leave out `model`, for an empirical one.",
                study.names.place(modality, reader)
            )));
        }
        Ok(Self {
            design,
            cells: of_cells.iter().map(|own| cell(&own[0])).collect(),
            figures: measured.figures(&covariances, watcher)?.combine(&means),
            cases: measured.cases_used() as f64,
            gallas,
            pseudovalues,
            notes,
        })
    }
}

/// A reader's occasions count in proportion to their cases.
fn over_occasions(sessions: &[usize], samples: &[Sample]) -> Terms {
    let all: usize = sessions.iter().map(|&session| samples[session].len()).sum();
    sessions.iter().map(|&session| (session, samples[session].len() as f64 / all as f64)).collect()
}

/// Leaves out a repeat reading of too few cases. A reader with no other is an error.
fn usable(
    study: &Ratings,
    request: &Request,
    sessions: Vec<Session>,
    samples: Vec<(Sample, f64)>,
    notes: &mut Vec<String>,
) -> Result<(Vec<Session>, Vec<Sample>, Vec<f64>)> {
    let matters = |side: &usize| request.merit.only_side().is_none_or(|only| only == *side);
    let lack = |sample: &Sample| {
        [NOISE, SIGNAL].into_iter().filter(matters).find(|&side| sample.sizes()[side] < 2.0)
    };
    let all = Vec::from_iter(
        sessions
            .into_iter()
            .zip(samples)
            .map(|(session, (sample, value))| (lack(&sample), session, sample, value)),
    );
    for own in all.chunk_by(|a, b| (a.1.modality, a.1.reader) == (b.1.modality, b.1.reader)) {
        if let (Some(side), session, sample, _) = &own[0]
            && own.iter().all(|it| it.0.is_some())
        {
            return Err(Error::Input(format!(
                "A variance needs at least two {} cases, and {} has {}. Select the other readers, or choose another `metric`.",
                ["normal", "diseased"][*side],
                study.names.place(session.modality, session.reader),
                sample.sizes()[*side]
            )));
        }
    }
    let short = all.iter().filter(|it| it.0.is_some()).count();
    notes.extend((short > 0).then(|| {
        format!("{short} repeat session(s) had too few cases of a class, and were not used.")
    }));
    Ok(all
        .into_iter()
        .filter(|it| it.0.is_none())
        .map(|(_, session, sample, value)| (session, sample, value))
        .collect())
}
