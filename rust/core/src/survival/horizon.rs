//! The cohort as cases and controls at one horizon, weighted to stand in for the censored.

use std::ops::Range;
use std::sync::Arc;

use super::censoring::Censoring;
use super::cohort::{Census, Cohort, Fate, Sample};
use super::influence::Influence;
use super::ranking::Ranking;
use super::tally::AHEAD;
use crate::curve::{Headcount, People, Units, excess_weight, powers};
use crate::error::require;
use crate::input::{CASE, CONTROL};
use crate::machine::memory;
use crate::{Curve, Result, area};

impl Cohort {
    /// How many rows' follow-up ends by the horizon. An error if the data do not reach it.
    pub(super) fn ended_by(&self, horizon: f64) -> Result<usize> {
        let last = self.last_time();
        require!(
            horizon <= last,
            "The horizon {horizon} is past the last follow-up, at {last}. Choose an earlier one."
        );
        let mut seen = self.for_each_stratum(false);
        let mut unseen = seen.len();
        for row in (0..self.len()).rev() {
            if std::mem::replace(&mut seen[self.stratum(row)], true) {
                continue;
            }
            let (time, is_censored) = (self.time[row], self.fate[row] == Fate::Censored);
            require!(
                !is_censored || time >= horizon,
                "The horizon {horizon} is past the last follow-up in one censoring stratum, at {time}. Choose an earlier horizon, or join strata."
            );
            unseen -= 1;
            if unseen == 0 {
                break;
            }
        }
        Ok(self.rows_ended(horizon, self.closes_at(horizon)))
    }

    /// Whether, in some stratum, more people are censored exactly at the horizon than are followed
    /// past it, as when a study lasts 52 weeks. The few could not stand in for the many.
    pub fn closes_at(&self, horizon: f64) -> bool {
        let (tied, weights) = (self.censored_at(horizon), self.people.weights());
        if tied.is_empty() {
            return false;
        }
        let mut excess = self.for_each_stratum(0.0);
        for row in tied.start..self.len() {
            let people = weights.of(row).0;
            excess[self.stratum(row)] += if row < tied.end { people } else { -people };
        }
        excess.iter().any(|&excess| excess > 0.0)
    }

    /// If follow-up `closes` at the horizon, all who are censored exactly then are event-free.
    pub(super) fn rows_ended(&self, horizon: f64, closes: bool) -> usize {
        let tied = self.censored_at(horizon);
        if closes { tied.start } else { tied.end }
    }

    fn censored_at(&self, time: f64) -> Range<usize> {
        let (start, end) = (self.time.partition_point(|&own| own < time), self.rows_until(time));
        start + self.fate[start..end].partition_point(|&fate| fate != Fate::Censored)..end
    }

    pub fn census(&self, horizon: f64) -> Result<Census> {
        Ok(self.census_of(self.ended_by(horizon)?))
    }

    /// An error unless there are both cases and controls at the horizon.
    pub fn require_both_classes(&self, horizon: f64) -> Result<()> {
        let ended = self.ended_by(horizon)?;
        let any = |fate| self.fate[..ended].contains(&fate);
        require!(
            any(Fate::Case),
            "Nobody had the event by the horizon {horizon}, so there are no cases. Choose a later one."
        );
        require!(
            ended < self.len() || (self.competing_are_controls && any(Fate::Competing)),
            "Nobody is event-free at the horizon {horizon}, so there are no controls. Choose an earlier one."
        );
        Ok(())
    }

    #[inline(always)]
    pub(super) fn class(&self, row: usize, ended: usize) -> usize {
        usize::from((row < ended) & (self.fate[row] == Fate::Case))
    }

    pub(super) fn at(&self, horizon: f64) -> Result<Horizon<'_>> {
        Horizon::new(self.sample(), self.ended_by(horizon)?)
    }

    /// The ROC curve at the horizon. Its levels are everyone's scores, so some may be empty.
    pub fn curve(&self, score: usize, horizon: f64) -> Result<Curve> {
        let ranking = self.ranking(score)?;
        self.at(horizon)?.curve(ranking, |row| ranking.level(row))
    }
}

pub struct Horizon<'a> {
    pub sample: Sample<'a>,
    pub ended: usize,
    pub censoring: Censoring<'a>,
    counts_competing: bool,
}

impl<'a> Horizon<'a> {
    pub fn new(sample: Sample<'a>, ended: usize) -> Result<Self> {
        let counts_competing = sample.cohort.competing_are_controls;
        Ok(Self { sample, ended, censoring: Censoring::new(sample, ended)?, counts_competing })
    }

    /// A risk is of everyone, so competing events count whatever a control is taken to be.
    pub fn of_everyone(self) -> Self {
        Self { counts_competing: true, ..self }
    }

    pub fn rows(&self) -> Range<usize> {
        0..self.sample.cohort.len()
    }

    #[inline(always)]
    pub fn class(&self, row: usize) -> usize {
        self.sample.cohort.class(row, self.ended)
    }

    /// For how many people each person of this row stands. 0 if neither case nor control.
    #[inline(always)]
    pub fn factor(&self, row: usize) -> f64 {
        let left_out = !self.counts_competing
            && (row < self.ended) & (self.sample.cohort.fate[row] == Fate::Competing);
        if left_out { 0.0 } else { self.censoring.inverse(row) }
    }

    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        self.sample.weight(row) * self.factor(row)
    }

    /// Each row's influence on a statistic, from the derivatives by the rows' [`Self::weight`].
    #[inline(always)]
    pub fn influence(&self, value: f64, slope: impl Fn(usize) -> f64) -> Result<Influence> {
        let mut rows: Vec<f64> = memory::zeros(self.rows().len())?;
        // Looking up slopes misses the cache. In a loop of its own, more of the misses overlap.
        rows.iter_mut().enumerate().for_each(|(row, own)| *own = slope(row));
        rows.iter_mut().enumerate().for_each(|(row, own)| *own *= self.factor(row));
        self.censoring.add_influence(&mut rows, |row, direct| self.sample.weight(row) * direct);
        Ok(Influence { value, rows })
    }

    /// The weighted mean of something known of each case and control, and their total weight.
    pub fn mean(&self, of_row: impl Fn(usize) -> f64) -> (f64, f64) {
        let (sum, total) = self.rows().fold((0.0, 0.0), |(sum, total), row| {
            (sum + self.weight(row) * of_row(row), total + self.weight(row))
        });
        (sum / total, total)
    }

    pub fn influence_on_mean(&self, of_row: impl Fn(usize) -> f64) -> Result<Influence> {
        let (mean, total) = self.mean(&of_row);
        self.influence(mean, |row| (of_row(row) - mean) / total)
    }

    /// Enough of the curve for its area and its placements.
    pub fn bare_curve(&self, ranking: &Ranking) -> Result<Curve> {
        let weights = self.by_level(ranking, |row| ranking.level(row), |row| self.weight(row))?;
        ranking.bare_curve(weights)
    }

    pub fn influence_on_area(&self, ranking: &Ranking) -> Result<Influence> {
        let curve = self.bare_curve(ranking)?;
        let slopes = area::slopes(&curve)?;
        self.influence(curve.totals.area, |row| slopes[2 * ranking.level(row) + self.class(row)])
    }

    /// The whole curve, with the censoring weights as sampling weights and each row at `level`.
    pub fn curve(&self, ranking: &Ranking, level: impl Fn(usize) -> usize) -> Result<Curve> {
        let (weights, people) = (self.sample.weights, &self.sample.cohort.people);
        let each_weighs = |row: usize| weights.of(row).1 * self.factor(row);
        let sums = self.by_level(ranking, &level, |row| self.weight(row))?;
        let square = |row| self.weight(row) * each_weighs(row);
        let is_weighted = self.censoring.reweights || weights.sampling.is_some();
        let squares = is_weighted.then(|| self.by_level(ranking, &level, square)).transpose()?;
        let mut curve = ranking.curve(
            sums,
            squares,
            Headcount { people: self.sizes().people, ..Headcount::default() },
        );
        curve.units = people.clusters.as_ref().map(|clusters| Units {
            cells: self.rows().map(|row| (2 * level(row) + self.class(row)) as u32).collect(),
            people: Arc::new(People {
                count: people.count.clone(),
                sampling: Some(self.rows().map(each_weighs).collect()),
                clusters: Some(clusters.clone()),
            }),
        });
        Ok(curve)
    }

    #[inline(always)]
    fn by_level(
        &self,
        ranking: &Ranking,
        level: impl Fn(usize) -> usize,
        amount: impl Fn(usize) -> f64,
    ) -> Result<[Vec<f64>; 2]> {
        let mut sums = [memory::zeros(ranking.n_levels())?, memory::zeros(ranking.n_levels())?];
        // The censored add nothing, so they all go to one level and spare a miss of the cache.
        let fate = &self.sample.cohort.fate;
        let level =
            |row| level(row) * usize::from((row >= self.ended) | (fate[row] != Fate::Censored));
        for row in self.rows() {
            if row + AHEAD < self.rows().end {
                memory::prefetch(&sums[self.class(row + AHEAD)][level(row + AHEAD)]);
            }
            sums[self.class(row)][level(row)] += amount(row);
        }
        Ok(sums)
    }

    /// By the sampling weights alone: censoring makes late cases heavy, but hides no stratum.
    pub(super) fn excess_weights(&self) -> [f64; 2] {
        let mut sums = [[0.0; 4]; 2];
        if self.sample.weights.sampling.is_some() {
            for row in self.rows().filter(|&row| self.weight(row) > 0.0) {
                let ((people, weight), sums) =
                    (self.sample.weights.of(row), &mut sums[self.class(row)]);
                sums.iter_mut().zip(powers(people, weight)).for_each(|(sum, term)| *sum += term);
            }
        }
        sums.map(excess_weight)
    }

    pub fn sizes(&self) -> Sizes {
        let [mut people, mut sums, mut squares] = [[0.0; 2]; 3];
        for row in self.rows() {
            let ((count, weight), factor) = (self.sample.weights.of(row), self.factor(row));
            for class in [CONTROL, CASE] {
                let weight = if class == self.class(row) { weight * factor } else { 0.0 };
                people[class] += if weight > 0.0 { count } else { 0.0 };
                sums[class] += count * weight;
                squares[class] += count * weight * weight;
            }
        }
        Sizes {
            people,
            kish: [CONTROL, CASE].map(|class| sums[class] * (sums[class] / squares[class])),
            typical: [CONTROL, CASE].map(|class| squares[class] / sums[class]),
        }
    }
}

/// How much there is of controls and of cases.
#[derive(Debug, Clone, Copy)]
pub struct Sizes {
    pub people: [f64; 2],
    /// As many people of equal weight would give a mean the same precision.
    pub kish: [f64; 2],
    /// What each of those would weigh.
    pub typical: [f64; 2],
}
