//! The table that its margins and an odds ratio lead one to expect.
//!
//! The chi-square, Cochran-Mantel-Haenszel and Breslow-Day tests all weigh the true positives
//! against this table. Its variance takes each cell's typical weight, so one formula gives the
//! published tests for counts and their counterparts for sampling weights.

use super::cells::{Cells, SIGNS, Table};
use super::proportion::typical_weight;
use crate::curve::{Caution, bessel};
use crate::roots::root;

#[derive(Debug, Clone, Copy)]
pub struct Expected {
    pub cells: Cells,
    /// The true positives observed, less those expected.
    pub residual: f64,
    pub variance: f64,
    /// How fast the expected true positives rise with the log of the odds ratio.
    pub information: f64,
}

impl Expected {
    /// For a large table. It must have all its margins.
    pub fn new(table: &Table, odds_ratio: f64) -> Self {
        let [d, c, b, a] = table.cells;
        // The root r of (a - r)(d - r) = odds_ratio (b + r)(c + r), in a form that nothing cancels in.
        let discriminant = (a - d).powi(2)
            + (odds_ratio * (b - c)).powi(2)
            + odds_ratio * (2.0 * (a + d) * (b + c) + 4.0 * (a * d + b * c));
        let below = a + d + odds_ratio * (b + c) + discriminant.sqrt();
        Self::with_residual(table, 2.0 * (a * d - odds_ratio * b * c) / below)
    }

    /// For a table of any size: McCullagh's (1984) approximation to the mean and variance given
    /// the margins. It is exact for an odds ratio of 1, and for two people.
    pub fn conditional(table: &Table, odds_ratio: f64) -> Self {
        let factor = bessel(table.size());
        let at = |residual: f64| {
            let it = Self::with_residual(table, residual);
            Self { variance: factor * it.variance, information: factor * it.information, ..it }
        };
        if odds_ratio == 1.0 {
            return at(Self::new(table, 1.0).residual);
        }
        let imbalance = |residual: f64| {
            let Self { cells: [d, c, b, a], variance, .. } = at(residual);
            a * d + variance - odds_ratio * (b * c + variance)
        };
        let [d, c, b, a] = table.cells;
        at(root(imbalance, [-b.min(c), a.min(d)].map(|end| (end, imbalance(end)))))
    }

    fn with_residual(table: &Table, residual: f64) -> Self {
        let cells = [0, 1, 2, 3].map(|cell| table.cells[cell] - SIGNS[cell] * residual);
        let information = 1.0 / cells.iter().map(|cell| 1.0 / cell).sum::<f64>();
        let weight = |cell: usize| {
            information / cells[cell] * typical_weight(table, 1 << cell, Caution::TEST)
        };
        let variance =
            if information > 0.0 { information * (0..4).map(weight).sum::<f64>() } else { 0.0 };
        Self { cells, residual, variance, information }
    }

    /// The residual's derivatives by the cells, each less `mean`.
    pub fn slopes(&self, mean: f64) -> Cells {
        let information = 1.0 / self.cells.iter().map(|cell| 1.0 / cell).sum::<f64>();
        [0, 1, 2, 3].map(|cell| SIGNS[cell] * information / self.cells[cell] - mean)
    }

    /// What one person typically weighs, as far as the variance goes.
    pub fn weight(&self) -> f64 {
        self.variance / self.information
    }

    /// The residual's excess kurtosis, which a rare cell makes large.
    pub fn kurtosis(&self) -> f64 {
        let slopes = self.slopes(0.0);
        let skew: f64 = slopes.iter().map(|slope| slope * slope.abs()).sum();
        let cubes: f64 = slopes.iter().map(|slope| slope.abs().powi(3)).sum();
        (3.0 * skew * skew - 2.0 * cubes) * self.weight() / self.information
    }
}
