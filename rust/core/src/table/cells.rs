//! The four cells and their covariance.

use serde::{Deserialize, Serialize};

use super::formula::sum_of;
use crate::Result;
use crate::count::Cell;
use crate::curve::{Curve, Unevenness, allowance_for_clusters, bessel, weighted_df};
use crate::estimate::{Estimate, is_below, union};
use crate::input::{CASE, CONTROL};

/// A value for each cell of the table, at `2 * is_positive + class`.
pub type Cells = [f64; 4];

pub const TN: usize = 0;
pub const FN: usize = 1;
pub const FP: usize = 2;
pub const TP: usize = 3;

/// 1 where the rating is right and -1 where it is wrong. Adding these leaves every margin alone.
pub(super) const SIGNS: Cells = [1.0, -1.0, -1.0, 1.0];

/// Where a cell of the curve falls in the table, when levels from `cut` up are positive.
#[inline(always)]
pub fn table_cell(cell: Cell, cut: usize) -> usize {
    2 * usize::from(cell as usize / 2 >= cut) + cell as usize % 2
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Numbers of people, or sums of their sampling weights.
    pub cells: Cells,
    /// Sums of squared weights, which are the cells' variances if people are independent.
    pub squares: Cells,
    /// The design effect that `squares` were multiplied by, which says nothing of the weights.
    pub effect: f64,
    /// See [`Curve::weighted_df`].
    pub weighted_df: [f64; 2],
    /// See [`Curve::excess_weights`].
    pub excess_weights: [f64; 2],
    pub clusters: Option<ClusterSpread>,
    /// Where the cells are themselves in doubt: the other tables that they might be.
    pub rivals: Vec<Table>,
    /// Whether this is one of those.
    pub is_rival: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ClusterSpread {
    /// The sum over clusters of the products of their cells.
    pub products: [Cells; 4],
    /// How many clusters fill each set of cells, a bit for a cell.
    filling: [u32; 16],
    /// Whether people were moved between the cells, which then hold some whom no cluster showed.
    pub is_moved: bool,
}

impl ClusterSpread {
    /// Counts in one more cluster, which has these cells.
    #[inline]
    pub fn add(&mut self, cells: Cells) {
        for (products, a) in self.products.iter_mut().zip(cells) {
            *products = std::array::from_fn(|b| products[b] + a * cells[b]);
        }
        self.filling[(0..4).map(|cell| usize::from(cells[cell] > 0.0) << cell).sum::<usize>()] += 1;
    }

    /// The sum over clusters of their squared weight in these cells.
    pub(super) fn squares(&self, cells: u8) -> f64 {
        sum_of(cells, &self.products.map(|row| sum_of(cells, &row)))
    }

    /// How many clusters have a row in any of these cells.
    pub fn holding(&self, cells: u8) -> f64 {
        (0..16)
            .filter(|set| set & cells != 0)
            .map(|set| f64::from(self.filling[usize::from(set)]))
            .sum()
    }
}

impl Table {
    pub fn from_counts(cells: Cells) -> Self {
        Self {
            cells,
            squares: cells,
            effect: 1.0,
            weighted_df: [f64::INFINITY; 2],
            excess_weights: [0.0; 2],
            clusters: None,
            rivals: vec![],
            is_rival: false,
        }
    }

    /// The table when the levels from `cut` up are positive.
    pub fn at(curve: &Curve, cut: usize) -> Result<Self> {
        let cut = cut.min(curve.levels.len());
        let sum = |values: &[f64]| values.iter().fold(0.0, |sum, value| sum + value);
        let split = |columns: &[Vec<f64>; 2], levels: std::ops::Range<usize>| {
            let side = |range: std::ops::Range<usize>| {
                [CONTROL, CASE].map(|class| sum(&columns[class][range.clone()]))
            };
            let ([tn, fn_], [fp, tp]) = (side(levels.start..cut), side(cut..levels.end));
            [tn, fn_, fp, tp]
        };
        let cells = match curve.totals.blocks.iter().find(|block| cut <= block.levels.end) {
            Some(block) => {
                let (within, outside) = (
                    split(&curve.levels.weights, block.levels.clone()),
                    [block.below, block.above],
                );
                std::array::from_fn(|cell| within[cell] + outside[cell / 2][cell % 2])
            }
            None => [0.0; 4],
        };
        let squares = curve
            .levels
            .squares
            .as_ref()
            .map_or(cells, |squares| split(squares, 0..curve.levels.len()));
        Ok(Self {
            cells,
            squares,
            effect: 1.0,
            weighted_df: curve.weighted_df(),
            excess_weights: curve.excess_weights(),
            clusters: Self::cluster_spread(curve, cut)?,
            rivals: vec![],
            is_rival: false,
        })
    }

    fn cluster_spread(curve: &Curve, cut: usize) -> Result<Option<ClusterSpread>> {
        const ALONE: [Cells; 4] =
            [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.], [0., 0., 0., 1.]];
        let Some((units, clusters)) = curve.clusters() else { return Ok(None) };
        let mut spread = ClusterSpread::default();
        for cells in units.cluster_sums(
            clusters,
            #[inline(always)]
            |cell| ALONE[table_cell(cell, cut)],
        )? {
            spread.add(cells);
        }
        Ok(Some(spread))
    }

    /// This table's estimate, with an interval that takes in those of its rivals.
    pub fn with_rivals(&self, of: impl Fn(&Self) -> Result<Estimate>) -> Result<Estimate> {
        let mut estimate = of(self)?;
        if !self.rivals.is_empty() && !estimate.limits[0].is_nan() {
            for rival in &self.rivals {
                estimate.limits = union(estimate.limits, of(rival)?.limits);
            }
            estimate.method += ", widened";
        }
        Ok(estimate)
    }

    /// Whether the cells count independent people of equal weight, as exact methods need.
    pub fn is_plain(&self) -> bool {
        *self == Self::from_counts(self.cells.map(f64::round))
    }

    /// The numbers of people, if they are independent and all weigh the same, whatever that is.
    pub(crate) fn as_counts(&self) -> Option<Self> {
        let weight = self.total() / self.size();
        let counts = Self::from_counts(self.cells.map(|cell| (cell / weight).round()));
        let fits = |cell: usize| {
            let people = counts.cells[cell];
            let found = [self.cells[cell] / weight, self.squares[cell] / weight / weight];
            found.iter().all(|found| (found - people).abs() <= 1e-9 * people)
        };
        let is_alone = self.clusters.is_none() && self.rivals.is_empty();
        (is_alone && self.weighted_df == counts.weighted_df && (0..4).all(fits)).then_some(counts)
    }

    /// The table without its clusters, and with each rating and each class rescaled until a person
    /// typically weighs 1. That keeps the odds ratio, and turns weights that go by the outcome or by
    /// the rating back into counts.
    pub fn balanced(&self) -> Self {
        let typical = [0, 1, 2, 3].map(|cell| self.squares[cell] / self.cells[cell]);
        let people = [0, 1, 2, 3].map(|cell| (self.cells[cell] / typical[cell]).max(0.0));
        // What no rescaling removes goes mostly to the small cells, and wholly to an empty one.
        let per_person =
            dot(SIGNS, typical.map(f64::ln)) / people.iter().map(|n| n.recip()).sum::<f64>();
        let left = |cell: usize| match per_person.is_nan() {
            true => 1.0,
            false => (SIGNS[cell] * per_person / people[cell]).exp(),
        };
        let [cells, squares] =
            [1, 2].map(|power| [0, 1, 2, 3].map(|cell| people[cell] * left(cell).powi(power)));
        let new = Self { cells, squares, clusters: None, ..self.clone() };
        let (before, after) = (self.kish_sizes(), new.kish_sizes());
        let rows = |class: usize| 1.0 / (1.0 / before[class] - 1.0 / self.weighted_df[class]);
        Self { weighted_df: [0, 1].map(|class| weighted_df(after[class], rows(class))), ..new }
    }

    pub fn total(&self) -> f64 {
        self.cells.iter().sum()
    }

    /// Kish's size: as many people of equal weight would give a mean the same precision.
    pub fn size(&self) -> f64 {
        self.total() * (self.total() / self.squares.iter().sum::<f64>())
    }

    /// Kish's size of the controls and of the cases, by their weights alone.
    pub(crate) fn kish_sizes(&self) -> [f64; 2] {
        [CONTROL, CASE].map(|class| {
            let [weight, squares] = [self.cells, self.squares].map(|it| it[class] + it[class + 2]);
            self.effect * weight * (weight / squares)
        })
    }

    /// Whether the people of each class all weigh the same.
    pub(super) fn has_even_weights(&self) -> bool {
        self.weighted_df == [f64::INFINITY; 2]
    }

    pub(super) fn unevenness(&self) -> Unevenness {
        Unevenness::new(self.kish_sizes(), self.weighted_df).with_excess(self.excess_weights)
    }

    /// Those rated low and high risk, then the controls and the cases.
    pub fn margins(&self) -> [[f64; 2]; 2] {
        let [tn, fn_, fp, tp] = self.cells;
        [[tn + fn_, fp + tp], [tn + fp, fn_ + tp]]
    }

    /// Whether it holds both ratings and both outcomes, without which it says nothing of their link.
    pub fn has_margins(&self) -> bool {
        !self.margins().as_flattened().contains(&0.0)
    }

    /// The factor by which clusters raise a variance, and its degrees of freedom, which go by the
    /// class with fewer clusters. `measured` is the variance with clusters over that without. If
    /// it is undefined, a cluster's rows are taken as copies.
    pub fn design_effect(&self, measured: f64) -> (f64, f64) {
        let (effect, df, _) = self.shown_design_effect(measured);
        (if effect < 1.0 { 1.0 } else { effect }, df)
    }

    /// The same, where it is below 1 too, and then the class that it goes by.
    pub(super) fn shown_design_effect(&self, measured: f64) -> (f64, f64, usize) {
        let Some(spread) = &self.clusters else { return (1.0, f64::INFINITY, CASE) };
        let [controls, cases] = [1 << TN | 1 << FP, 1 << FN | 1 << TP].map(|class| {
            let kish = sum_of(class, &self.cells).powi(2) / spread.squares(class);
            allowance_for_clusters(spread.holding(class), kish)
        });
        let class = usize::from(is_below(cases.0, controls.0));
        let (df, inflation) = [controls, cases][class];
        let as_copies = spread.squares(0b1111) / sum_of(0b1111, &self.squares);
        let effect = if measured.is_finite() { inflation * measured } else { as_copies };
        if df > 0.0 { (effect, df, class) } else { (f64::NAN, 0.0, class) }
    }

    /// How much counts of a correlation that narrows an interval. Few clusters can show one by
    /// chance, so it is shrunk as if two more had shown none.
    pub(super) fn trust_in_correlation(&self) -> f64 {
        let clusters = self.clusters.as_ref().map(|spread| spread.holding(0b1111));
        clusters.map_or(1.0, |clusters| (clusters - 1.0) / (clusters + 1.0))
    }

    /// The covariance of two indicators, from their derivatives by the cells. No mean has to be
    /// taken out, because scaling all four cells changes no indicator.
    pub fn covariance(&self, a: Cells, b: Cells) -> f64 {
        match &self.clusters {
            None => self.covariance_of_people(a, b),
            Some(spread) => {
                bessel(spread.holding(0b1111)) * dot(a, spread.products.map(|row| dot(row, b)))
            }
        }
    }

    pub fn variance(&self, slopes: Cells) -> f64 {
        let variance = self.covariance(slopes, slopes);
        // Rounding leaves a sum over identical clusters a hair to either side of zero.
        let is_rounding =
            self.clusters.is_some() && variance < 1e-12 * self.covariance_of_people(slopes, slopes);
        if is_rounding { 0.0 } else { variance }
    }

    /// The same if clusters are ignored.
    pub fn covariance_of_people(&self, a: Cells, b: Cells) -> f64 {
        (0..4).map(|cell| a[cell] * self.squares[cell] * b[cell]).sum()
    }
}

pub fn dot(a: Cells, b: Cells) -> f64 {
    (0..4).map(|cell| a[cell] * b[cell]).sum()
}
