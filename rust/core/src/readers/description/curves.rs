//! Each reader's operating points, from the very samples that the figures of merit summarise.

use super::average::{Line, vertical_mean};
use crate::Result;
use crate::error::choose;
use crate::machine::Watcher;
use crate::readers::merit::{Sample, View, false_marks};
use crate::readers::{Ratings, Session, work};

/// A session's curve: the origin, and a point for each rating that moves it.
#[derive(Debug)]
pub struct Operating {
    pub session: Session,
    /// NaN at the origin, where nothing is positive.
    pub threshold: Vec<f64>,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

fn view(kind: &str) -> Result<View> {
    let afroc = |weighted, all_cases| View::Afroc { weighted, all_cases };
    let kinds = [
        ("roc", View::Roc),
        ("lroc", View::Lroc),
        ("froc", View::Froc { all_cases: true }),
        ("afroc", afroc(false, false)),
        ("wafroc", afroc(true, false)),
        ("afroc1", afroc(false, true)),
        ("wafroc1", afroc(true, true)),
    ];
    choose("a kind of curve", kind, &kinds)
}

/// None if an axis has nothing to be a share of.
fn points(session: &Session, sample: &Sample, view: View) -> Option<Operating> {
    let (levels, mut totals) = sample.tally(|_| 1.0);
    if totals.contains(&0.0) {
        return None;
    }
    if matches!(view, View::Afroc { weighted: true, .. }) {
        // Every lesion is on the curve, and their weights' own sum ends it at exactly 1.
        totals[1] = levels.iter().map(|level| level[1]).sum();
    }
    let [mut threshold, mut x, mut y] = [f64::NAN, 0.0, 0.0].map(|origin| {
        let mut column = Vec::with_capacity(levels.len() + 1);
        column.push(origin);
        column
    });
    let (mut noise, mut signals) = (0.0, 0.0);
    for (&rating, level) in sample.ratings.iter().zip(levels).filter(|(_, it)| *it != [0.0; 2]) {
        (noise, signals) = (noise + level[0], signals + level[1]);
        threshold.push(rating);
        x.push(noise / totals[0]);
        y.push(signals / totals[1]);
    }
    Some(Operating { session: session.clone(), threshold, x, y })
}

/// The curves in the study's order, and the readers who lack one.
pub fn curves(
    study: &Ratings,
    kind: &str,
    watcher: Watcher,
) -> Result<(Vec<Operating>, Vec<String>)> {
    let view = view(kind)?;
    let (sessions, false_marks) = (study.sessions()?, false_marks(study));
    let cost = 40 * study.case.len() / sessions.len().max(1);
    let found = work::map(sessions.len(), cost, watcher, |number| -> Result<_> {
        let session = &sessions[number];
        Ok(points(session, &Sample::new(study, &false_marks, session, view, None)?, view))
    })?;
    let (mut curves, mut lacking) = (vec![], vec![]);
    for (session, curve) in sessions.iter().zip(found) {
        match curve? {
            Some(curve) => curves.push(curve),
            None => lacking.push(study.names.place(session.modality, session.reader)),
        }
    }
    Ok((curves, lacking))
}

/// Each modality's mean curve. Readers count equally, and a reader's occasions by their cases.
pub fn averaged(curves: &[Operating]) -> Vec<(usize, [Vec<f64>; 2])> {
    let cases = |curve: &Operating| curve.session.readings.len() as f64;
    let mean = |of_modality: &[Operating]| {
        let mut lines = vec![];
        for own in of_modality.chunk_by(|a, b| a.session.reader == b.session.reader) {
            let all: f64 = own.iter().map(cases).sum();
            lines.extend(own.iter().map(|it| Line { x: &it.x, y: &it.y, weight: cases(it) / all }));
        }
        (of_modality[0].session.modality, vertical_mean(&lines))
    };
    curves.chunk_by(|a, b| a.session.modality == b.session.modality).map(mean).collect()
}
