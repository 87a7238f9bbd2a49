//! The observed risk by a horizon, among people of like stated risk.

use std::sync::Arc;

use super::cohort::{Census, Cohort, Fate};
use super::horizon::Horizon;
use super::influence::Design;
use super::observed::{Observed, undefined};
use super::ranking::Ranking;
use crate::calibration::{MOST_RISKS_APART, NOBODY_IN_RANGE};
use crate::count::dense_ranks;
use crate::curve::Clusters;
use crate::estimate::{Confidence, Estimate};
use crate::input::Numbers;
use crate::{Error, Result};

/// A Kaplan-Meier curve of fewer events says little (Demler, Paynter and Cook, 2015).
const LEAST_EVENTS: f64 = 5.0;
const ENDS_EARLY: &str =
    "Follow-up at these risks, or in one of their censoring strata, ends before the horizon.";

#[derive(Debug, Clone)]
pub struct Bin {
    /// The lowest and the highest risk in it.
    pub risks: [f64; 2],
    pub census: Census,
    /// From this bin's follow-up alone, so censoring may depend on the risk.
    pub observed: Observed,
}

impl Bin {
    fn empty() -> Self {
        let rate = undefined(NOBODY_IN_RANGE.into());
        let observed = Observed { ratio: rate.clone(), rate, expected: f64::NAN };
        Self { risks: [f64::NAN; 2], census: Census::default(), observed }
    }
}

#[derive(Debug, Clone)]
pub enum Binning {
    /// At most this many, of about equal weight. Equal risks stay together.
    Quantiles(usize),
    /// The risks at which a new bin starts, in order.
    Edges(Vec<f64>),
    /// Each risk, if they are few. Otherwise tenths, joined where events are few.
    Usual,
}

impl Cohort {
    /// The score must be a risk. Only [`Binning::Edges`] can make an empty bin.
    pub fn bins(
        &self,
        horizon: f64,
        binning: &Binning,
        confidence: Confidence,
    ) -> Result<Vec<Bin>> {
        let (risks, closes) = (self.ranking(0)?, self.closes_at(horizon));
        let starts = self.starts_of_bins(risks, self.ended_by(horizon)?, binning);
        let mut bins = vec![vec![]; starts.len() + 1];
        (0..self.len()).for_each(|row| bins[bin_of(&starts, risks.level(row))].push(row as u32));
        let bin = |rows: &Vec<u32>| match rows.len() {
            0 => Ok(Bin::empty()),
            _ => self.take(rows)?.compacted_clusters()?.as_bin(horizon, closes, confidence),
        };
        bins.iter().map(bin).collect()
    }

    /// The risks at which the usual bins start, bar the first.
    pub fn usual_edges(&self, horizon: f64) -> Result<Vec<f64>> {
        let risks = self.ranking(0)?;
        let starts = self.starts_of_bins(risks, self.ended_by(horizon)?, &Binning::Usual);
        Ok(starts.into_iter().map(|level| risks.number(level)).collect())
    }

    /// Observed over expected among the risks below this one, and among the rest.
    pub fn ratios_beside(
        &self,
        horizon: f64,
        risk: f64,
        confidence: Confidence,
    ) -> Result<[Estimate; 2]> {
        let sides = self.bins(horizon, &Binning::Edges(vec![risk]), confidence)?;
        Ok([&sides[0], &sides[1]].map(|side| match side.census.total() {
            0.0 => undefined("Nobody's risk is on this side.".into()),
            _ => side.observed.ratio.clone(),
        }))
    }

    /// The level at which each bin starts, bar the first.
    fn starts_of_bins(&self, risks: &Ranking, ended: usize, binning: &Binning) -> Vec<usize> {
        let mut starts = match *binning {
            Binning::Edges(ref edges) => {
                return edges.iter().map(|&edge| risks.levels_below(edge)).collect();
            }
            Binning::Quantiles(bins) => quantiles(risks.weights_as_counted(), bins),
            Binning::Usual if risks.n_levels() <= MOST_RISKS_APART => {
                (1..risks.n_levels()).collect()
            }
            Binning::Usual => self.joined_tenths(risks, ended),
        };
        starts.retain(|start| (1..risks.n_levels()).contains(start));
        starts.dedup();
        starts
    }

    /// Only events among the first `ended` rows count.
    fn joined_tenths(&self, risks: &Ranking, ended: usize) -> Vec<usize> {
        let tenths = quantiles(risks.weights_as_counted(), 10);
        let (mut stated, mut events, mut squares) = ([0.0; 10], [0.0; 10], 0.0);
        for row in 0..self.len() {
            let tenth = bin_of(&tenths, risks.level(row));
            let (people, weight) = self.people.weights().of(row);
            let of_events = people * weight * self.class(row, ended) as f64;
            stated[tenth] += people * weight * risks.risk(row);
            events[tenth] += of_events;
            squares += of_events * weight;
        }
        // Events of unequal weight are worth fewer, by Kish's rule.
        let typical = squares / events.iter().sum::<f64>();
        let bins = joined(stated, events.map(|weight| weight / typical));
        (1..10).filter(|&tenth| bins[tenth] > bins[tenth - 1]).map(|it| tenths[it - 1]).collect()
    }

    /// Numbers the clusters afresh, so that a part costs no more than its own rows.
    fn compacted_clusters(mut self) -> Result<Self> {
        if let Some(clusters) = &mut Arc::make_mut(&mut self.people).clusters {
            let (ids, bound) = dense_ranks(Numbers::U32(&clusters.ids))?;
            *clusters = Clusters { ids, bound };
        }
        Ok(self)
    }

    /// `closes` is the whole cohort's [`Self::closes_at`], so that the bins' counts add up to its own.
    fn as_bin(&self, horizon: f64, closes: bool, confidence: Confidence) -> Result<Bin> {
        let risks = self.ranking(0)?;
        // Where everyone's event came before the horizon, the risk by then is known all the same.
        let known = self.fate.last() != Some(&Fate::Censored);
        let reach = if known { horizon.min(self.last_time()) } else { horizon };
        let ended = self.rows_ended(horizon, closes);
        // The risk is the same either way, but a bin may have nobody to hand weight on to.
        let observed = match self.ended_by(reach) {
            Ok(own) => {
                let at = Horizon::new(self.sample(), own.min(ended))?.of_everyone();
                at.observed(&Design::new(self, at.ended), risks, confidence)?
            }
            Err(Error::Input(_)) => {
                let (rate, expected) = (undefined(ENDS_EARLY.into()), self.expected(risks).value);
                Observed { ratio: rate.clone(), rate, expected }
            }
            Err(other) => return Err(other),
        };
        let ends = [risks.levels.iter().min(), risks.levels.iter().max()];
        Ok(Bin {
            risks: ends.map(|level| level.map_or(f64::NAN, |&level| risks.number(level as usize))),
            census: self.census_of(ended),
            observed,
        })
    }
}

#[inline(always)]
fn bin_of(starts: &[usize], level: usize) -> usize {
    starts.partition_point(|&start| start <= level)
}

/// Where each bin but the first starts, if a level goes where the middle of its weight lies.
fn quantiles(weights: impl ExactSizeIterator<Item = f64> + Clone, bins: usize) -> Vec<usize> {
    let (levels, total) = (weights.len(), weights.clone().sum::<f64>());
    let (mut starts, mut below) = (vec![], 0.0);
    for (level, weight) in weights.enumerate() {
        below += weight;
        // Rounding must not move a level that is on a line.
        let bin = ((below - weight / 2.0) / total * bins as f64 - 1e-9) as usize;
        if bin > starts.len() {
            starts.resize(bin, level);
        }
    }
    starts.resize(bins - 1, levels);
    starts
}

/// The bin of each tenth, when they are joined from the lowest up until each has enough events.
///
/// Going by a tenth's own `events` would single out the unlucky ones, so all the events are shared
/// out by the `stated` risks. Twice enough of its own are hardly luck, and show wrong risks.
fn joined(stated: [f64; 10], events: [f64; 10]) -> [usize; 10] {
    let per_risk = events.iter().sum::<f64>() / stated.iter().sum::<f64>();
    let (mut full, mut due, mut seen) = (0, 0.0, 0.0);
    let bin_of: [usize; 10] = std::array::from_fn(|tenth| {
        let bin = full;
        (due, seen) = (due + per_risk * stated[tenth], seen + events[tenth]);
        if f64::max(due, seen / 2.0) > LEAST_EVENTS - 1e-9 {
            (full, due, seen) = (full + 1, 0.0, 0.0);
        }
        bin
    });
    bin_of.map(|bin| bin.min(full.max(1) - 1))
}
