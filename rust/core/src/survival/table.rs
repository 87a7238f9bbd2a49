//! The 2x2 table at a horizon.

use serde::{Deserialize, Serialize};

use super::cohort::Cohort;
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::ranking::Ranking;
use crate::Result;
use crate::curve::Correction;
use crate::machine::{sum_over_pairs, threads};
use crate::table::{Cells, Indicator, Prevalence, Reading, Table};

/// A table of censoring weights, with what estimating those does to the cells' covariance.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HorizonTable {
    /// As if the weights were known.
    pub table: Table,
    /// None if nobody was censored before the horizon.
    covariance: Option<[Cells; 4]>,
}

impl HorizonTable {
    /// The table, with the spread that gives this indicator its true variance.
    pub fn reading(
        &self,
        indicator: &'static Indicator,
        prevalence: Option<Prevalence>,
    ) -> Reading {
        let reading = Reading::new(self.table.clone(), indicator, prevalence);
        let Some(covariance) = self.covariance else { return reading };
        let slopes = reading.slopes();
        let terms = (0..16).map(|at| slopes[at / 4] * covariance[at / 4][at % 4] * slopes[at % 4]);
        with_variance(reading, terms.sum())
    }
}

/// Applies a design effect, so that every interval follows from its usual definition. A variance
/// of 0 is an accident of a tiny sample, and is not taken over.
pub fn with_variance(mut reading: Reading, variance: f64) -> Reading {
    let effect = variance / reading.table.variance(reading.slopes());
    if effect.is_finite() && effect > 1e-6 {
        let spread = match &mut reading.table.clusters {
            Some(clusters) => clusters.products.as_flattened_mut(),
            None => {
                reading.table.effect *= effect;
                &mut reading.table.squares
            }
        };
        spread.iter_mut().for_each(|square| *square *= effect);
    }
    reading
}

impl Horizon<'_> {
    /// Where a row falls in the table when the levels from `cut` up are positive.
    #[inline(always)]
    fn cell(&self, ranking: &Ranking, cut: usize, row: usize) -> usize {
        2 * usize::from(ranking.level(row) >= cut) + self.class(row)
    }

    pub fn cells(&self, ranking: &Ranking, cut: usize) -> Cells {
        let mut cells = [0.0; 4];
        self.rows().for_each(|row| cells[self.cell(ranking, cut, row)] += self.weight(row));
        cells
    }

    /// The table as if the censoring weights were known.
    pub fn table(&self, ranking: &Ranking, cut: usize) -> Result<Table> {
        let side = |row: usize| usize::from(ranking.level(row) >= cut);
        let table = Table::at(&self.curve(&ranking.two_levels(), side)?, 1)?;
        Ok(Table { excess_weights: self.excess_weights(), ..table })
    }

    /// On a function of the four cells that has these derivatives.
    pub fn influence_on_cells(
        &self,
        ranking: &Ranking,
        cut: usize,
        value: f64,
        slopes: Cells,
    ) -> Result<Influence> {
        self.influence(value, |row| slopes[self.cell(ranking, cut, row)])
    }

    pub(super) fn whole_table(&self, ranking: &Ranking, cut: usize) -> Result<HorizonTable> {
        let table = self.table(ranking, cut)?;
        if !self.censoring.reweights {
            return Ok(HorizonTable { table, covariance: None });
        }
        let design = Design::new(self.sample.cohort, self.ended);
        let of_cell = |cell: usize| {
            if table.cells[cell] == 0.0 {
                return Ok(vec![]);
            }
            let alone = std::array::from_fn(|other| f64::from(u8::from(other == cell)));
            let influence = self.influence_on_cells(ranking, cut, table.cells[cell], alone)?;
            design.components(&influence, Correction::Pooled)
        };
        let components = threads::map(0..4, of_cell).into_iter().collect::<Result<Vec<_>>>()?;
        let product =
            |a: usize, b: usize| sum_over_pairs(&components[a], &components[b], |a, b| a * b);
        let covariance = [0, 1, 2, 3].map(|a| [0, 1, 2, 3].map(|b| product(a, b)));
        Ok(HorizonTable { table, covariance: Some(covariance) })
    }
}

impl Cohort {
    /// The table when the levels from `cut` up are positive.
    pub fn table(&self, score: usize, horizon: f64, cut: usize) -> Result<HorizonTable> {
        self.at(horizon)?.whole_table(self.ranking(score)?, cut)
    }

    /// Its base rate is the risk by the horizon: Kaplan and Meier's, or with competing events
    /// Aalen and Johansen's.
    pub fn table_of_everyone(&self, horizon: f64) -> Result<HorizonTable> {
        self.at(horizon)?.of_everyone().whole_table(self.ranking(0)?, 0)
    }
}
