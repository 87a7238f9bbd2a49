//! Harrell's and Uno's concordance: the share of pairs in which the earlier event scores higher.
//!
//! A case is paired with every later row, bar the cases at its own time. If competing events are
//! controls it is also paired with the earlier ones (Wolbers and others, 2014).

use std::ops::Range;

use super::censoring::Censoring;
use super::cohort::{Cohort, Fate, Sample};
use super::horizon::Sizes;
use super::influence::Influence;
use super::ranking::Ranking;
use super::rungs::Rungs;
use super::tally::{AHEAD, Tally};
use crate::Result;
use crate::input::{CASE, CONTROL};
use crate::machine::simd::vectorized;
use crate::machine::{memory, threads};

/// Below this many rows, a second thread costs more than it saves.
const LEAST_TO_SHARE: usize = 1 << 12;
const TASK: usize = 1 << 16;

/// Who is paired with a case.
#[derive(Clone, Copy, PartialEq)]
enum Partners {
    Later,
    EarlierCompeting,
}

/// Whose pairs are summed.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Cases,
    Partners,
}

pub struct Pairs<'a> {
    sample: Sample<'a>,
    rungs: Rungs<'a>,
    /// Only events among this many rows are cases.
    ended: usize,
    /// Uno's weights. Harrell has none.
    censoring: Option<Censoring<'a>>,
    tie_credit: f64,
}

impl<'a> Pairs<'a> {
    pub fn new(sample: Sample<'a>, ranking: &'a Ranking, ended: usize, uno: bool) -> Result<Self> {
        let censoring = uno.then(|| Censoring::new(sample, ended)).transpose()?;
        let rungs = Rungs::new(ranking, ended, |row| sample.cohort.fate[row] == Fate::Case)?;
        Ok(Self { sample, rungs, ended, censoring, tie_credit: 0.5 })
    }

    fn kinds(&self) -> &'static [Partners] {
        let cohort = self.sample.cohort;
        if cohort.competing_are_controls && cohort.fate[..self.ended].contains(&Fate::Competing) {
            &[Partners::Later, Partners::EarlierCompeting]
        } else {
            &[Partners::Later]
        }
    }

    /// A pair weighs the product of its rows' weights, each times 1 / G(T-) to this power.
    /// None if the row has no part on this side.
    #[inline(always)]
    fn power(&self, row: usize, partners: Partners, side: Side) -> Option<u8> {
        let had = |fate| (row < self.ended) & (self.sample.cohort.fate[row] == fate);
        match (partners, side) {
            (Partners::Later, Side::Cases) => had(Fate::Case).then_some(2),
            (Partners::Later, Side::Partners) => Some(0),
            (Partners::EarlierCompeting, Side::Cases) => had(Fate::Case).then_some(1),
            (Partners::EarlierCompeting, Side::Partners) => had(Fate::Competing).then_some(1),
        }
    }

    #[inline(always)]
    fn factor(&self, row: usize, partners: Partners, side: Side) -> f64 {
        match (self.power(row, partners, side), &self.censoring) {
            (None, _) => 0.0,
            (Some(1), Some(censoring)) => censoring.inverse(row),
            (Some(2), Some(censoring)) => censoring.inverse(row).powi(2),
            _ => 1.0,
        }
    }

    /// Tells `found` of each row on one side: the weight of its pairs that are concordant and of
    /// all of them, for each unit of its own weight.
    #[inline(always)]
    fn sweep(
        &self,
        partners: Partners,
        side: Side,
        mut found: impl FnMut(usize, [f64; 2]),
    ) -> Result<()> {
        let cohort = self.sample.cohort;
        let backwards = (partners == Partners::Later) == (side == Side::Cases);
        let other = if side == Side::Cases { Side::Partners } else { Side::Cases };
        let row_at = |step: usize| if backwards { cohort.len() - 1 - step } else { step };
        let rungs = &self.rungs.of_rows[..];
        let rung = |row: usize| rungs[row] as usize;
        let mut passed = Tally::new(self.rungs.len, self.tie_credit)?;
        let mut waiting = 0;
        for step in 0..cohort.len() {
            let row = row_at(step);
            passed.prefetch(rung(row_at((step + AHEAD).min(cohort.len() - 1))));
            // Tied cases wait for one another, so that they form no pair.
            if step > 0 && (row > self.ended || !cohort.is_tied_case(row.max(row_at(step - 1)))) {
                for waited in waiting..step {
                    // Thousands of them push one another out of the cache.
                    if waited + AHEAD < step {
                        passed.prefetch(rung(row_at(waited + AHEAD)));
                    }
                    let row = row_at(waited);
                    let weight = self.sample.weight(row) * self.factor(row, partners, other);
                    if weight > 0.0 {
                        passed.add(rung(row), weight);
                    }
                }
                waiting = step;
            }
            if side == Side::Cases && row >= self.ended {
                continue;
            }
            let (factor, below) = (self.factor(row, partners, side), passed.below(rung(row)));
            let concordant = if side == Side::Cases { below } else { passed.total - below };
            found(row, [factor * concordant, factor * passed.total]);
        }
        Ok(())
    }

    /// The weight of the concordant pairs and of all pairs.
    fn sums(&self) -> Result<[f64; 2]> {
        let mut sums = [0.0; 2];
        for &partners in self.kinds() {
            vectorized!(self.sweep(
                partners,
                Side::Cases,
                #[inline(always)]
                |row, own| sums = [0, 1].map(|i| sums[i] + self.sample.weight(row) * own[i])
            ))?;
        }
        Ok(sums)
    }

    pub fn value(&self) -> Result<f64> {
        self.sums().map(share)
    }

    fn of_each_row(&self, (partners, side): (Partners, Side)) -> Result<Vec<[f64; 2]>> {
        let mut pairs = memory::zeros(self.sample.cohort.len())?;
        vectorized!(self.sweep(
            partners,
            side,
            #[inline(always)]
            |row, own| pairs[row] = own
        ))?;
        Ok(pairs)
    }

    pub fn influence(&self) -> Result<(Influence, Sizes)> {
        let len = self.sample.cohort.len();
        let sides = |&partners| [(partners, Side::Cases), (partners, Side::Partners)];
        let parts: Vec<_> = self.kinds().iter().flat_map(sides).collect();
        let found: Result<Vec<_>> = if len < LEAST_TO_SHARE {
            parts.iter().map(|&part| self.of_each_row(part)).collect()
        } else {
            threads::map(&parts, |&part| self.of_each_row(part)).into_iter().collect()
        };
        let (found, mut sums) = (found?, [0.0; 2]);
        for of_cases in found.iter().step_by(2) {
            for (row, own) in of_cases.iter().enumerate() {
                sums = [0, 1].map(|i| sums[i] + self.sample.weight(row) * own[i]);
            }
        }
        let value = share(sums);
        let per_pair = if value == 0.0 || value == 1.0 { 0.0 } else { 1.0 / sums[1] };
        let slope = |[concordant, all]: [f64; 2]| (concordant - value * all) * per_pair;
        let mut rows: Vec<f64> = memory::zeros(len)?;
        let holds = threads::map(rows.chunks_mut(TASK).enumerate(), |(task, rows)| {
            let start = task * TASK;
            for pairs in &found {
                rows.iter_mut().zip(&pairs[start..]).for_each(|(row, &own)| *row += slope(own));
            }
            self.holds(&found, start..start + rows.len(), 1.0 / sums[1])
        });
        let [people, squares] = [0, 1].map(|sum| {
            [CONTROL, CASE].map(|class| holds.iter().map(|part| part[sum][class]).sum::<f64>())
        });
        if let Some(censoring) = &self.censoring {
            censoring.add_influence(&mut rows, |row, _| {
                let pulls = parts.iter().zip(&found).map(|(&(partners, side), pairs)| {
                    f64::from(self.power(row, partners, side).unwrap_or(0)) * slope(pairs[row])
                });
                self.sample.weight(row) * pulls.sum::<f64>()
            });
        }
        Ok((
            Influence { value, rows },
            Sizes { people, kish: squares.map(f64::recip), typical: squares },
        ))
    }

    /// A row's hold on the share is its pairs as a case less those as a partner, out of all pairs.
    /// The squared holds give the variance for a useless score. So rows that hold more as cases
    /// stand for the AUC's cases and the rest for its controls, which gives the AUC Kish's sizes.
    /// This gives the people and the squared holds of some rows.
    fn holds(&self, found: &[Vec<[f64; 2]>], rows: Range<usize>, per_pair: f64) -> [[f64; 2]; 2] {
        let (mut people, mut squares) = ([0.0; 2], [0.0; 2]);
        for row in rows {
            let net: f64 = found.chunks(2).map(|sides| sides[0][row][1] - sides[1][row][1]).sum();
            let (count, weight) = self.sample.weights.of(row);
            // The sign is as good as random, so nothing here may branch on it.
            let hold = weight * net * per_pair;
            let as_case = (hold + hold.abs()) / 2.0;
            squares[CASE] += count * as_case * as_case;
            squares[CONTROL] += count * (hold - as_case).powi(2);
            people[CONTROL] += count;
            people[CASE] += count * self.sample.cohort.class(row, self.ended) as f64;
        }
        [people, squares]
    }
}

/// With every pair won the share is 1, whatever rounding says.
fn share([concordant, all]: [f64; 2]) -> f64 {
    if concordant > all * (1.0 - 1e-14) { 1.0 } else { concordant / all }
}

impl Cohort {
    /// The weight of Harrell's concordant, discordant and tied pairs.
    pub fn pairs(&self, score: usize, horizon: f64) -> Result<[f64; 3]> {
        self.require_no_strata()?;
        let pairs =
            Pairs::new(self.sample(), self.ranking(score)?, self.cases_by(horizon)?, false)?;
        let [with_half_ties, all] = pairs.sums()?;
        let [concordant, _] = Pairs { tie_credit: 0.0, ..pairs }.sums()?;
        let tied = 2.0 * (with_half_ties - concordant);
        Ok([concordant, (all - concordant - tied).max(0.0), tied])
    }

    /// How many rows may be cases. An infinite horizon stands for none.
    pub(super) fn cases_by(&self, horizon: f64) -> Result<usize> {
        if horizon == f64::INFINITY { Ok(self.len()) } else { self.ended_by(horizon) }
    }
}
