//! The rows in order of time.

use std::sync::Arc;

use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};

use super::ranking::Ranking;
use crate::count;
use crate::curve::{Clusters, People};
use crate::error::require;
use crate::input::{Numbers, Rows, Weights};
use crate::machine::{memory, threads};
use crate::{Curve, Error, Result};

const TASK: usize = 1 << 16;

/// How a row's follow-up ended. Rows with the same time are in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Zeroable)]
#[repr(u8)]
pub(super) enum Fate {
    Case = 0,
    Competing,
    Censored,
}

/// What time at risk adds to [`Rows`].
#[derive(Clone, Copy)]
pub struct FollowUp<'a> {
    pub time: &'a [f64],
    /// 0 for censored, 1 for the event of interest and 2 for a competing one.
    pub event: &'a [u8],
    /// Each stratum has a censoring curve of its own.
    pub strata: Option<Numbers<'a>>,
    /// Whether people who had a competing event stay on as controls.
    pub competing_are_controls: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    pub(super) time: Vec<f64>,
    pub(super) fate: Vec<Fate>,
    pub(super) strata: Option<Clusters>,
    pub(super) people: Arc<People>,
    pub(super) scores: Vec<Ranking>,
    pub(super) competing_are_controls: bool,
}

/// How many people had met each fate by a horizon, whatever they weigh.
#[derive(Debug, Clone, Copy, Default)]
pub struct Census {
    pub cases: f64,
    pub competing: f64,
    pub censored: f64,
    pub event_free: f64,
}

impl Census {
    pub fn total(&self) -> f64 {
        self.cases + self.competing + self.censored + self.event_free
    }
}

impl Cohort {
    /// `scores` has one set of rows for each score, all of the same people.
    pub fn new(scores: &[Rows], follow_up: FollowUp) -> Result<Self> {
        let FollowUp { time, event, strata, competing_are_controls } = follow_up;
        let aligned = scores.iter().all(|rows| rows.len() == time.len())
            && event.len() == time.len()
            && strata.is_none_or(|strata| strata.len() == time.len());
        let valid =
            time.iter().fold(true, |valid, time| valid & (0.0..f64::INFINITY).contains(time));
        if !aligned || !valid {
            return Err(Error::Unclean);
        }
        require!(!time.is_empty(), "There are no rows to analyse.");
        let of_code =
            |&code: &u8| [Fate::Censored, Fate::Case, Fate::Competing][usize::from(code.min(2))];
        let fate: Vec<Fate> = event.iter().map(of_code).collect();

        let (mut people, mut rankings) = (None, vec![]);
        for mut scale in Curve::count_paired(scores)? {
            let mut units = scale.units.take().ok_or(Error::Unclean)?;
            units.cells.iter_mut().for_each(|cell| *cell /= 2);
            people = Some(units.people);
            rankings.push(Ranking::new(units.cells, Arc::new(scale)));
        }
        let strata = strata.map(count::dense_ranks).transpose()?;
        let as_given = Self {
            time: vec![],
            strata: strata.map(|(ids, bound)| Clusters { ids, bound }),
            people: people.ok_or(Error::Unclean)?,
            scores: rankings,
            fate,
            competing_are_controls,
        };
        as_given.take_with(time, &order_by_time(time, &as_given.fate)?)
    }

    /// Only these rows, which must be in order of time.
    pub(super) fn take(&self, rows: &[u32]) -> Result<Self> {
        self.take_with(&self.time, rows)
    }

    fn take_with(&self, time: &[f64], rows: &[u32]) -> Result<Self> {
        let groups =
            |groups: &Clusters| Ok(Clusters { ids: gather(&groups.ids, rows)?, ..*groups });
        let ranking = |score: &Ranking| Ok(score.on_rows(gather(&score.levels, rows)?));
        let People { count, sampling, clusters } = &*self.people;
        Ok(Self {
            time: gather(time, rows)?,
            fate: gather(&self.fate, rows)?,
            strata: self.strata.as_ref().map(groups).transpose()?,
            people: Arc::new(People {
                count: count.as_ref().map(|count| gather(count, rows)).transpose()?,
                sampling: sampling.as_ref().map(|sampling| gather(sampling, rows)).transpose()?,
                clusters: clusters.as_ref().map(groups).transpose()?,
            }),
            scores: self.scores.iter().map(ranking).collect::<Result<_>>()?,
            competing_are_controls: self.competing_are_controls,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.time.len()
    }

    pub(super) fn sample(&self) -> Sample<'_> {
        Sample { cohort: self, weights: self.people.weights() }
    }

    pub(super) fn ranking(&self, score: usize) -> Result<&Ranking> {
        self.scores.get(score).ok_or(Error::Unclean)
    }

    #[inline(always)]
    pub(super) fn stratum(&self, row: usize) -> usize {
        self.strata.as_ref().map_or(0, |strata| strata.ids[row] as usize)
    }

    pub(super) fn for_each_stratum<T: Clone>(&self, start: T) -> Vec<T> {
        vec![start; self.strata.as_ref().map_or(1, |strata| strata.bound)]
    }

    /// Whether both this row and the one before it are events of interest, at one time.
    #[inline(always)]
    pub(super) fn is_tied_case(&self, row: usize) -> bool {
        row > 0 && (self.time[row - 1] == self.time[row]) & (self.fate[row] == Fate::Case)
    }

    /// How many rows have a time up to this one.
    pub(super) fn rows_until(&self, time: f64) -> usize {
        self.time.partition_point(|&own| own <= time)
    }

    pub fn last_time(&self) -> f64 {
        self.time.last().copied().unwrap_or(f64::NAN)
    }

    pub fn n_clusters(&self) -> Option<usize> {
        self.people.clusters.as_ref().map(Clusters::count)
    }

    /// The rows from `ended` on count as event-free.
    pub(super) fn census_of(&self, ended: usize) -> Census {
        let (weights, mut people) = (self.people.weights(), [0.0; 4]);
        for (row, &fate) in self.fate.iter().enumerate() {
            people[if row < ended { fate as usize } else { 3 }] += weights.of(row).0;
        }
        let [cases, competing, censored, event_free] = people;
        Census { cases, competing, censored, event_free }
    }
}

/// A cohort with its own weights, or with those of a resample, where some are 0.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub cohort: &'a Cohort,
    pub weights: Weights<'a>,
}

impl Sample<'_> {
    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        let (people, weight) = self.weights.of(row);
        people * weight
    }

    pub fn weight_by_level(&self, ranking: &Ranking) -> Vec<f64> {
        let mut weights = vec![0.0; ranking.n_levels()];
        (0..self.cohort.len()).for_each(|row| weights[ranking.level(row)] += self.weight(row));
        weights
    }

    /// See [`Curve::chance_of_a_tie`]. The cases are among the first `ended` rows.
    pub fn chance_of_a_tie(&self, ranking: &Ranking, ended: usize) -> Result<f64> {
        let mut weights = [memory::zeros(ranking.n_levels())?, memory::zeros(ranking.n_levels())?];
        for row in 0..self.cohort.len() {
            weights[self.cohort.class(row, ended)][ranking.level(row)] += self.weight(row);
        }
        Ok(ranking.bare_curve(weights)?.chance_of_a_tie())
    }
}

/// A counting sort on the times' ranks, and then on fate.
fn order_by_time(time: &[f64], fate: &[Fate]) -> Result<Vec<u32>> {
    let (moments, n_moments) = count::dense_ranks(Numbers::F64(time))?;
    let places =
        || moments.iter().zip(fate).map(|(&moment, &fate)| (moment as usize, fate as usize));
    let mut next: Vec<[u32; 3]> = memory::zeros(n_moments)?;
    places().for_each(|(moment, fate)| next[moment][fate] += 1);
    let mut before = 0;
    for count in next.as_flattened_mut() {
        (*count, before) = (before, before + *count);
    }
    let mut order = memory::zeros(time.len())?;
    for (row, (moment, fate)) in (0..).zip(places()) {
        order[next[moment][fate] as usize] = row;
        next[moment][fate] += 1;
    }
    Ok(order)
}

pub(super) fn gather<T: Zeroable + Copy + Send + Sync>(
    values: &[T],
    rows: &[u32],
) -> Result<Vec<T>> {
    let mut gathered = memory::zeros(rows.len())?;
    threads::map(gathered.chunks_mut(TASK).zip(rows.chunks(TASK)), |(gathered, rows)| {
        gathered.iter_mut().zip(rows).for_each(|(to, &row)| *to = values[row as usize]);
    });
    Ok(gathered)
}
