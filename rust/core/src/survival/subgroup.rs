//! What comparing subgroups asks of a cohort that has one score: above all, its clusters' pulls.

use super::cohort::{Census, Cohort};
use super::concordance::Pairs;
use super::influence::Design;
use super::statistic::{Statistic, Target};
use crate::Result;
use crate::area::Area;
use crate::table::Cells;

impl Cohort {
    /// As [`Self::census`], whether or not follow-up reaches the horizon.
    pub(crate) fn census_by(&self, horizon: f64) -> Census {
        self.census_of(self.rows_ended(horizon, self.closes_at(horizon)))
    }

    /// The AUC or Harrell's C, with the pulls of any clusters.
    pub(crate) fn ranked(&self, target: Target) -> Result<(Area, Vec<f64>)> {
        let (ended, ranking) = (target.prepare(self)?, self.ranking(0)?);
        let (influence, sizes) = if matches!(target.statistic, Statistic::Auc) {
            let at = self.at(target.horizon)?;
            (at.influence_on_area(ranking)?, at.sizes())
        } else {
            Pairs::new(self.sample(), ranking, ended, false)?.influence()?
        };
        let design = Design::new(self, ended);
        let ties = || self.sample().chance_of_a_tie(ranking, ended);
        let area = design.area(&influence, sizes, target.statistic.correction(), ties)?;
        Ok((area, design.pulls(&influence)?))
    }

    /// On a function of the cells at a cut, or without one on a function of everyone's.
    pub(crate) fn pulls_on_cells(
        &self,
        horizon: f64,
        cut: Option<usize>,
        slopes: Cells,
    ) -> Result<Vec<f64>> {
        let at = self.at(horizon)?;
        let at = if cut.is_some() { at } else { at.of_everyone() };
        let influence = at.influence_on_cells(self.ranking(0)?, cut.unwrap_or(0), 0.0, slopes)?;
        Design::new(self, at.ended).pulls(&influence)
    }

    /// On the observed risk over the `expected` one, up to a factor.
    pub(crate) fn pulls_on_ratio(
        &self,
        horizon: f64,
        ratio: f64,
        expected: f64,
    ) -> Result<Vec<f64>> {
        let (at, risks) = (self.at(horizon)?.of_everyone(), self.ranking(0)?);
        let mut influence = at.influence_on_mean(|row| at.class(row) as f64)?;
        let total: f64 = at.rows().map(|row| at.sample.weight(row)).sum();
        for (row, own) in influence.rows.iter_mut().enumerate() {
            *own -= ratio * (risks.risk(row) - expected) / total;
        }
        Design::new(self, at.ended).pulls(&influence)
    }
}
