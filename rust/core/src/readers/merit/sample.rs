//! Every paradigm as the same two weighted samples: noise, which should be rated low, and signals.
//!
//! A case adds rated items to either side, and something to the total that each side is divided by.
//! A signal that counts in the total and has no item is never found, at any threshold.

use crate::Result;
use crate::count::ranks_and_keys;
use crate::input::{Numbers, float_of_key};
use crate::readers::ratings::{Marks, Ratings, Session};

pub const NOISE: usize = 0;
pub const SIGNAL: usize = 1;

/// Which ratings are the noise and which the signals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum View {
    /// Normal cases against diseased ones.
    Roc,
    /// The same, with no credit for disease that was put in the wrong place.
    Lroc,
    /// Each case's highest false mark against each lesion. What is unmarked is rated lowest.
    Afroc { weighted: bool, all_cases: bool },
    /// Every false mark, for each case, against the lesions that were marked.
    Froc { all_cases: bool },
}

#[derive(Debug, Clone, Copy)]
pub struct Item {
    /// Level 0 is the highest rating.
    pub level: u32,
    pub side: u8,
    pub weight: f64,
}

/// One session's items, case by case. A case's items run from the highest, signals first in a tie.
#[derive(Debug, Default)]
pub struct Sample {
    pub cases: Vec<u32>,
    pub totals: Vec<[f64; 2]>,
    /// The rating of each level.
    pub ratings: Vec<f64>,
    starts: Vec<usize>,
    items: Vec<Item>,
}

/// The false marks in order of their readings.
pub fn false_marks(ratings: &Ratings) -> Vec<(u32, f64)> {
    let Some(Marks { false_reading, false_rating, .. }) = ratings.marks else { return vec![] };
    let mut marks = Vec::from_iter(false_reading.iter().copied().zip(false_rating.iter().copied()));
    marks.sort_by_key(|&(reading, _)| reading);
    marks
}

impl Sample {
    /// With `only` one side, the cases that add nothing to it are left out.
    pub fn new(
        study: &Ratings,
        false_marks: &[(u32, f64)],
        session: &Session,
        view: View,
        only: Option<usize>,
    ) -> Result<Self> {
        let count = session.readings.len();
        let mut rated = Vec::with_capacity(count);
        let mut sample = Self {
            cases: Vec::with_capacity(count),
            totals: Vec::with_capacity(count),
            ratings: vec![],
            starts: Vec::with_capacity(count + 1),
            items: Vec::with_capacity(count),
        };
        sample.starts.push(0);
        let earlier =
            false_marks.partition_point(|mark| (mark.0 as usize) < session.readings.start);
        let (mut false_marks, mut lesion) = (&false_marks[earlier..], session.first_lesion);
        for reading in session.readings.clone() {
            let case = study.case[reading];
            let diseased = study.truth[case as usize];
            let mut add = |side: usize, rating: f64, weight: f64| {
                if only.is_none_or(|only| only == side) {
                    rated.push(rating);
                    sample.items.push(Item { level: 0, side: side as u8, weight });
                }
            };
            let totals = match (view, &study.marks) {
                (View::Afroc { all_cases, .. } | View::Froc { all_cases }, Some(marks)) => {
                    let own = false_marks.iter().take_while(|mark| mark.0 as usize == reading);
                    false_marks = &false_marks[own.clone().count()..];
                    let (own, has_noise) = (own.map(|mark| mark.1), all_cases || !diseased);
                    let is_froc = matches!(view, View::Froc { .. });
                    if has_noise && is_froc {
                        own.for_each(|rating| add(NOISE, rating, 1.0));
                    } else if has_noise {
                        add(NOISE, own.fold(f64::NEG_INFINITY, f64::max), 1.0);
                    }
                    let weighted = matches!(view, View::Afroc { weighted: true, .. });
                    let weights = &marks.lesion_weight[marks.lesions(case)];
                    for (&rating, &weight) in marks.lesion_rating[lesion..].iter().zip(weights) {
                        if !is_froc || rating > f64::NEG_INFINITY {
                            add(SIGNAL, rating, if weighted { weight } else { 1.0 });
                        }
                    }
                    lesion += weights.len();
                    let signals = if weighted { f64::from(diseased) } else { weights.len() as f64 };
                    [f64::from(has_noise), signals]
                }
                _ => {
                    let misplaced = view == View::Lroc
                        && study.localized.is_some_and(|localized| !localized[reading]);
                    if !(diseased && misplaced) {
                        add(usize::from(diseased), study.rating[reading], 1.0);
                    }
                    [f64::from(!diseased), f64::from(diseased)]
                }
            };
            if only.is_none_or(|side| totals[side] > 0.0) {
                sample.cases.push(case);
                sample.totals.push(totals);
                sample.starts.push(sample.items.len());
            }
        }
        sample.rank(&rated)?;
        Ok(sample)
    }

    fn rank(&mut self, rated: &[f64]) -> Result<()> {
        let (ranks, keys) = ranks_and_keys(Numbers::F64(rated))?;
        self.ratings = keys.into_iter().rev().map(float_of_key).collect();
        for (item, rank) in self.items.iter_mut().zip(ranks) {
            item.level = self.ratings.len() as u32 - 1 - rank;
        }
        for own in self.starts.windows(2).filter(|own| own[1] - own[0] > 1) {
            self.items[own[0]..own[1]].sort_by_key(|item| (item.level, !item.side));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    pub fn items(&self, place: usize) -> &[Item] {
        &self.items[self.starts[place]..self.starts[place + 1]]
    }

    /// How many cases count on each side.
    pub fn sizes(&self) -> [f64; 2] {
        [NOISE, SIGNAL].map(|side| self.totals.iter().filter(|own| own[side] > 0.0).count() as f64)
    }

    /// How many levels are at or above a threshold.
    pub fn cut(&self, threshold: f64) -> usize {
        self.ratings.partition_point(|&rating| rating >= threshold)
    }

    /// Each side's weight at each level, and its total, with each case taken so many times.
    pub fn tally(&self, times: impl Fn(u32) -> f64) -> (Vec<[f64; 2]>, [f64; 2]) {
        let (mut weights, mut totals) = (vec![[0.0; 2]; self.ratings.len()], [0.0; 2]);
        for (place, (&case, own)) in self.cases.iter().zip(&self.totals).enumerate() {
            let times = times(case);
            totals = [NOISE, SIGNAL].map(|side| totals[side] + times * own[side]);
            for item in self.items(place) {
                weights[item.level as usize][usize::from(item.side)] += times * item.weight;
            }
        }
        (weights, totals)
    }
}
