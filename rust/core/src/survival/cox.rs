//! Estimators that take the hazard to rise exponentially with the score, as Cox's model does.

use std::array::from_fn;
use std::ops::Range;

use super::cohort::{Cohort, Fate, Sample, gather};
use super::ranking::Ranking;
use super::tally::{AHEAD, Tally};
use crate::error::require;
use crate::machine::elementary::exp;
use crate::machine::simd::vectorized;
use crate::{Error, Result};

/// Beyond this many tied events, Efron's sum over them is taken by the midpoint rule.
const MOST_TERMS: f64 = 4096.0;
/// The logarithm of the largest hazard that is summed, in the unit of the moment.
const HEADROOM: f64 = 200.0;
/// Each change of that unit costs a pass over the levels. Only a near-perfect order needs many.
const MOST_RESCALINGS: usize = 1000;
const NO_COEFFICIENT: &str = "The Cox model has no finite coefficient: the score orders the events perfectly, or nearly so. Use the 'ipcw' AUC at a horizon, or Harrell's concordance, which need no model.";

#[derive(Clone, Copy, PartialEq)]
enum Ties {
    Breslow,
    Efron,
}

/// The rows at each time, latest first: those with the event, and the others.
fn moments(cohort: &Cohort) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
    let mut end = cohort.len();
    cohort.time.chunk_by(|a, b| a == b).rev().map(move |tied| {
        let rows = end - tied.len()..end;
        let others =
            rows.start + cohort.fate[rows.clone()].partition_point(|&fate| fate == Fate::Case);
        end = rows.start;
        (rows.start..others, others..rows.end)
    })
}

/// Hazards are taken relative to a `top` score within each risk set, so that one outlying score
/// does not make the others' vanish once it has left.
struct Cox<'a> {
    sample: Sample<'a>,
    ranking: &'a Ranking,
    /// Each row's, since looking up its level's would miss the cache on every pass.
    scores: Vec<f64>,
    slope: f64,
}

impl<'a> Cox<'a> {
    /// By Newton's method with a bend, kept within the bracket that the gradient's signs give.
    fn fit(sample: Sample<'a>, ranking: &'a Ranking, ties: Ties) -> Result<Self> {
        let scores = gather(&standardized(ranking)?, &ranking.levels)?;
        let mut model = Self { sample, ranking, scores, slope: 0.0 };
        match model.cases_are_extreme() {
            // Every risk set holds a single score, so no slope fits better than another.
            [true, true] => return Ok(model),
            [false, false] => {}
            _ => return Err(Error::Input(NO_COEFFICIENT.into())),
        }
        let mut bracket = [f64::NEG_INFINITY, f64::INFINITY];
        for _ in 0..200 {
            let ([newton, step], slope) =
                (steps(vectorized!(model.derivatives(ties))), model.slope);
            // What a step leaves of the error is about its cube.
            if newton.abs() < 1e-6 * (1.0 + slope.abs()) {
                return Ok(Self { slope: slope + step, ..model });
            } else if bracket[1] - bracket[0] < 1e-11 * (1.0 + slope.abs()) {
                return Ok(model);
            }
            bracket[usize::from(step < 0.0)] = slope;
            model.slope += step.clamp(-5.0 - slope.abs(), 5.0 + slope.abs());
            if !(bracket[0] < model.slope && model.slope < bracket[1]) {
                model.slope = (bracket[0] + bracket[1]) / 2.0;
            }
        }
        Err(Error::Input(NO_COEFFICIENT.into()))
    }

    /// Whether every case has the lowest score of its risk set, and whether the highest. The
    /// likelihood has a maximum just when neither holds.
    fn cases_are_extreme(&self) -> [bool; 2] {
        let (mut lowest, mut highest, mut always) = (f64::INFINITY, f64::NEG_INFINITY, [true; 2]);
        for (cases, others) in moments(self.sample.cohort) {
            for score in self.scores_of(cases.start..others.end) {
                (lowest, highest) = (lowest.min(score), highest.max(score));
            }
            for score in self.scores_of(cases) {
                always = [always[0] && score == lowest, always[1] && score == highest];
            }
        }
        always
    }

    fn score(&self, row: usize) -> f64 {
        self.scores[row]
    }

    /// Without the rows that a resample left out.
    fn scores_of(&self, rows: Range<usize>) -> impl DoubleEndedIterator<Item = f64> {
        rows.filter(|&row| self.sample.weight(row) > 0.0).map(|row| self.score(row))
    }

    /// Where `top` starts: the score of whoever is followed longest.
    fn last_score(&self) -> f64 {
        self.scores_of(0..self.sample.cohort.len()).next_back().unwrap_or(0.0)
    }

    /// The score with the highest hazard, of `top` and these rows'.
    fn riskiest(&self, rows: Range<usize>, top: f64) -> f64 {
        let scores = self.scores_of(rows);
        match self.slope < 0.0 {
            true => scores.fold(top, |top, own| if own < top { own } else { top }),
            false => scores.fold(top, |top, own| if own > top { own } else { top }),
        }
    }

    #[inline(always)]
    fn hazard_ratio(&self, score: f64, top: f64) -> f64 {
        exp((self.slope * (score - top)).min(HEADROOM))
    }

    #[inline(always)]
    fn hazard(&self, row: usize, top: f64) -> f64 {
        self.sample.weight(row) * self.hazard_ratio(self.score(row), top)
    }

    /// Adds each row's hazard times the powers 0 to 3 of its score, as measured from `top`.
    #[inline(always)]
    fn add_powers(&self, mut sums: [f64; 4], rows: Range<usize>, top: f64) -> [f64; 4] {
        for row in rows {
            let (hazard, x) = (self.hazard(row, top), self.score(row) - top);
            let powers = [1.0, x, x * x, x * x * x];
            (0..4).for_each(|i| sums[i] += hazard * powers[i]);
        }
        sums
    }

    /// The log partial likelihood's gradient, its information, and the information's slope.
    #[inline(always)]
    fn derivatives(&self, ties: Ties) -> [f64; 3] {
        let (mut at_risk, mut top) = ([0.0; 4], self.last_score());
        let (mut gradient, mut information, mut skew) = (0.0, 0.0, 0.0);
        for (cases, others) in moments(self.sample.cohort) {
            let new_top = self.riskiest(cases.start..others.end, top);
            if new_top != top {
                let ratio = self.hazard_ratio(top, new_top);
                at_risk = shifted(at_risk, top - new_top).map(|sum| sum * ratio);
                top = new_top;
            }
            let survivors = self.add_powers(at_risk, others, top);
            let failing = self.add_powers([0.0; 4], cases.clone(), top);
            let (mut people, mut weight) = (0.0, 0.0);
            for row in cases {
                people += self.sample.weights.of(row).0;
                weight += self.sample.weight(row);
                gradient += self.sample.weight(row) * (self.score(row) - top);
            }
            // Breslow takes the tied events as one, and Efron as leaving the risk set by turns.
            let turns = if ties == Ties::Efron { people } else { people.min(1.0) };
            let terms = turns.min(MOST_TERMS);
            for term in 0..terms as u32 {
                let left = 1.0 - (f64::from(term) + 0.5) / terms + 0.5 / turns;
                let sums: [f64; 4] = from_fn(|i| survivors[i] + left * failing[i]);
                let powers: [f64; 4] = from_fn(|i| sums[i] / sums[0]);
                let [.., variance, third] = shifted(powers, -powers[1]);
                gradient -= weight / terms * powers[1];
                information += weight / terms * variance;
                skew += weight / terms * third;
            }
            at_risk = from_fn(|i| survivors[i] + failing[i]);
        }
        [gradient, information, skew]
    }
}

/// From sums of the powers 0 to 3 of x to those of x + `by`.
#[inline(always)]
fn shifted([total, first, second, third]: [f64; 4], by: f64) -> [f64; 4] {
    [
        total,
        first + by * total,
        second + by * (2.0 * first + by * total),
        third + by * (3.0 * second + by * (3.0 * first + by * total)),
    ]
}

/// Newton's step, and the step to the root if the information is exponential in the slope. That is
/// so where a few extreme scores hold most of the hazard, and Newton's steps would crawl.
fn steps([gradient, information, skew]: [f64; 3]) -> [f64; 2] {
    let newton = gradient / information.max(f64::MIN_POSITIVE);
    // Below -1 there would be no root. This allows some five of Newton's steps at once.
    let bend = (newton * skew / information).max(-0.99);
    [newton, if bend.is_normal() { newton * (libm::log1p(bend) / bend) } else { newton }]
}

/// Each level's score, rising with risk over a range of 1, with the middle level at 0.
fn standardized(ranking: &Ranking) -> Result<Vec<f64>> {
    let [first, last] = [0, ranking.n_levels() - 1].map(|level| ranking.number(level));
    require!(
        (last - first).is_finite(),
        "This estimator fits a Cox model to the score, which must be finite. The 'ipcw' AUC at a horizon and Harrell's concordance need only its ranks."
    );
    let range = if last == first { 1.0 } else { last - first };
    let middle = ranking.number(ranking.n_levels() / 2);
    Ok((0..ranking.n_levels()).map(|level| (ranking.number(level) - middle) / range).collect())
}

/// Chambless and Diao's (2006) model-based AUC: everyone is a case to the extent of their risk.
pub fn chambless_diao(sample: Sample, ranking: &Ranking, ended: usize) -> Result<f64> {
    let model = Cox::fit(sample, ranking, Ties::Breslow)?;
    let (mut at_risk, mut top) = (0.0, model.last_score());
    // The cumulative hazard of the score `base`, which is the top at the last event that counts.
    let (mut baseline, mut base) = (0.0, top);
    for (cases, others) in moments(sample.cohort) {
        let rows = cases.start..others.end;
        let old_top = top;
        top = model.riskiest(rows.clone(), top);
        at_risk *= model.hazard_ratio(old_top, top);
        at_risk += rows.map(|row| model.hazard(row, top)).sum::<f64>();
        if cases.start < ended && !cases.is_empty() && at_risk > 0.0 {
            base = if baseline == 0.0 { top } else { base };
            let failing: f64 = cases.map(|row| sample.weight(row)).sum();
            baseline += failing / at_risk * model.hazard_ratio(base, top);
        }
    }
    let risk = |score: f64| -libm::expm1(-baseline * model.hazard_ratio(score, base));
    let risks = standardized(ranking)?.into_iter().map(risk);
    Ok(ranking.area_of_risks(&sample.weight_by_level(ranking), risks))
}

/// Heagerty and Zheng's (2005) incident/dynamic AUC at each time at which an event occurs.
#[derive(Debug, Clone, Default)]
pub struct IncidentAreas {
    pub times: Vec<f64>,
    /// NaN where nobody is left to be a control.
    pub areas: Vec<f64>,
    /// Each time's part in the integral, f(t) S(t) by Kaplan and Meier. They add up to 1.
    pub shares: Vec<f64>,
}

impl IncidentAreas {
    pub(super) fn new(sample: Sample, ranking: &Ranking, ended: usize) -> Result<Self> {
        let model = Cox::fit(sample, ranking, Ties::Efron)?;
        let tally = || Tally::new(ranking.n_levels(), 0.5);
        let mut risk_set = RiskSet {
            top: model.last_score(),
            model,
            as_cases: tally()?,
            as_controls: tally()?,
            wins: 0.0,
            rescalings: 0,
        };
        let mut found = Self::default();
        vectorized!({
            for (cases, others) in moments(sample.cohort) {
                risk_set.make_room(cases.start..others.end)?;
                for row in (cases.start..others.end).rev() {
                    risk_set.fetch(row.saturating_sub(AHEAD));
                    risk_set.add_case(row);
                    if row >= others.start {
                        risk_set.add_control(row);
                    }
                }
                let failing: f64 = cases.clone().map(|row| sample.weight(row)).sum();
                let controls = risk_set.as_controls.total;
                if failing > 0.0 && cases.start < ended {
                    found.times.push(sample.cohort.time[cases.start]);
                    found.areas.push(risk_set.wins / risk_set.as_cases.total / controls);
                    found.shares.push(failing / (failing + controls));
                }
                for row in cases.clone() {
                    // Thousands of tied cases push one another out of the cache.
                    if row + AHEAD < cases.end {
                        risk_set.fetch(row + AHEAD);
                    }
                    risk_set.add_control(row);
                }
            }
            Ok::<_, Error>(())
        })?;
        for column in [&mut found.times, &mut found.areas, &mut found.shares] {
            column.reverse();
        }
        let mut survival = 1.0;
        for share in &mut found.shares {
            let falls = survival * *share;
            survival -= falls;
            *share = falls * survival;
        }
        let total: f64 = found.shares.iter().sum();
        found.shares.iter_mut().for_each(|share| *share /= total);
        Ok(found)
    }

    pub(super) fn integral(&self) -> f64 {
        let parts = self.areas.iter().zip(&self.shares).filter(|(_, share)| **share != 0.0);
        parts.map(|(area, share)| area * share).reduce(|a, b| a + b).unwrap_or(f64::NAN)
    }
}

/// Those at risk, as it grows going back in time. Each may be the case, as likely as its hazard.
struct RiskSet<'a> {
    model: Cox<'a>,
    as_cases: Tally,
    as_controls: Tally,
    wins: f64,
    top: f64,
    rescalings: usize,
}

impl RiskSet<'_> {
    /// Moves `top` up if these rows' hazards would otherwise be too large.
    fn make_room(&mut self, rows: Range<usize>) -> Result<()> {
        let top = self.model.riskiest(rows, self.top);
        if self.model.slope * (top - self.top) > HEADROOM {
            require!(self.rescalings < MOST_RESCALINGS, "{NO_COEFFICIENT}");
            let factor = self.model.hazard_ratio(self.top, top);
            self.as_cases.scale(factor);
            (self.wins, self.top) = (self.wins * factor, top);
            self.rescalings += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn fetch(&self, row: usize) {
        self.as_cases.prefetch(self.model.ranking.level(row));
        self.as_controls.prefetch(self.model.ranking.level(row));
    }

    #[inline(always)]
    fn add_case(&mut self, row: usize) {
        let (level, hazard) = (self.model.ranking.level(row), self.model.hazard(row, self.top));
        self.wins += hazard * self.as_controls.below(level);
        self.as_cases.add(level, hazard);
    }

    #[inline(always)]
    fn add_control(&mut self, row: usize) {
        let (level, weight) = (self.model.ranking.level(row), self.model.sample.weight(row));
        self.wins += weight * (self.as_cases.total - self.as_cases.below(level));
        self.as_controls.add(level, weight);
    }
}

impl Cohort {
    pub fn incident_areas(&self, score: usize, horizon: f64) -> Result<IncidentAreas> {
        self.require_one_kind_of_event()?;
        self.require_no_strata()?;
        let ended = self.cases_by(horizon)?;
        self.require_pairs(ended)?;
        IncidentAreas::new(self.sample(), self.ranking(score)?, ended)
    }
}
