//! Quantiles of the risks, and the bins that they make.

use super::risks::Risks;

/// Lets sums of fractional weights that should be whole numbers of people count as such.
pub(super) const ROUNDING: f64 = 1e-7;

/// By default each of so few risks is a bin.
pub const MOST_RISKS_APART: usize = 20;

pub const NOBODY_IN_RANGE: &str = "Nobody has a stated risk in this range.";

/// Values in order, with the running sum of their weights, seen as so many people in a row.
pub(super) struct Ranked {
    /// How many people have each value or a lower one.
    pub up_to: Vec<f64>,
    pub people: f64,
}

impl Ranked {
    pub fn new(mut cumulative: Vec<f64>, people: f64) -> Self {
        let scale = people / cumulative.last().unwrap_or(&people);
        cumulative.iter_mut().for_each(|sum| *sum *= scale);
        Self { up_to: cumulative, people }
    }

    /// The places of the two values around a quantile, and how far it lies from the first to the
    /// second. This is the usual definition, Hyndman and Fan's seventh.
    pub fn around(&self, share: f64) -> ([usize; 2], f64) {
        let position = (self.people - 1.0) * share;
        let before = (position + ROUNDING).floor();
        let place = |person: f64| {
            self.up_to.partition_point(|&sum| sum <= person + ROUNDING).min(self.up_to.len() - 1)
        };
        let fraction = if position - before > ROUNDING { position - before } else { 0.0 };
        ([place(before), place(before + 1.0)], fraction)
    }
}

impl Risks<'_> {
    /// The level at which each bin ends, if the user does not say.
    pub fn usual_bins(&self) -> Vec<usize> {
        let levels = self.stated.len();
        if levels <= MOST_RISKS_APART { (1..=levels).collect() } else { self.quantile_bins(10) }
    }

    pub(super) fn ranked(&self) -> Ranked {
        Ranked::new(self.cumulative(), self.people())
    }

    /// The level at which each bin ends, for Hosmer and Lemeshow's bins of about equal size.
    ///
    /// A bin includes its upper quantile, so tied risks stay together and bins may be fewer.
    pub fn quantile_bins(&self, bins: usize) -> Vec<usize> {
        let ranked = self.ranked();
        let quantiles = (1..bins).map(|bin| ranked.around(bin as f64 / bins as f64));
        // A quantile that is the lowest risk itself opens the first bin, and closes none.
        let above_lowest =
            quantiles.filter(|&([a, b], fraction)| a > 0 || (b > 0 && fraction > 0.0));
        let mut ends: Vec<usize> = above_lowest.map(|([level, _], _)| level + 1).collect();
        ends.push(self.stated.len());
        ends.dedup();
        ends
    }
}
