//! Corrections for testing every pair of several.

use std::str::FromStr;

use super::Test;
use crate::distributions::t_cdf;
use crate::error::choose;
use crate::{Error, Result};

/// The tests of every pair of `count` values of one statistic. Far in the tail, where a correction
/// goes, MOVER is too bold for some statistics, and Student's t takes the normal's place.
#[derive(Clone, Copy)]
pub(crate) struct Family<'a> {
    pub name: &'a str,
    pub count: usize,
    pub has_margin: bool,
}

impl Family<'_> {
    /// The p-value to correct. Some correlation of AUCs from a small class is too high by chance. Its
    /// error is like that of a variance with twice as many degrees of freedom as that class has people.
    pub fn of_same_people(self, test: &Test, [controls, cases]: [f64; 2]) -> f64 {
        self.pvalue(test, &["auc"], 2.0 * controls.min(cases))
    }

    /// The same for a pair that rests on four classes. Each sample's size is 1 / (1/m + 1/n).
    pub fn of_samples(self, test: &Test, [a, b]: [f64; 2]) -> f64 {
        self.pvalue(test, &["auc", "youden"], 4.0 * (a + b))
    }

    /// What a pair of such samples, of so many `people` in all, adds to a test of every pair at once.
    pub fn square(self, test: &Test, [a, b]: [f64; 2], people: f64) -> f64 {
        // How far a square averages above 1, with both shares near a half. That is little for one
        // pair, but adds up over many. Found by simulation.
        let excess = match self.name {
            _ if self.count <= 2 => return test.statistic.powi(2),
            "youden" => 1.0,
            "lr_positive" | "lr_negative" | "risk_ratio" => 0.6,
            _ => 0.0,
        };
        // Opposite extremes have an infinite deviate. No chi-square of a table exceeds its people.
        test.statistic.powi(2).min(people) / (1.0 + excess / (a + b))
    }

    fn pvalue(self, test: &Test, too_bold: &[&str], df: f64) -> f64 {
        match () {
            () if self.count <= 2 || !too_bold.contains(&self.name) => test.pvalue,
            () if self.has_margin => t_cdf(-test.statistic, df).max(test.pvalue),
            () => 2.0 * t_cdf(-test.statistic.abs(), df),
        }
    }
}

/// How the pairs' p-values allow for there being many.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Adjustment {
    Holm,
    Bonferroni,
    BenjaminiHochberg,
    None,
}

impl FromStr for Adjustment {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("holm", Self::Holm),
            ("bonferroni", Self::Bonferroni),
            ("benjamini-hochberg", Self::BenjaminiHochberg),
            ("none", Self::None),
        ];
        choose("a correction for many tests", name, &choices)
    }
}

impl Adjustment {
    /// Adjusts the p-values in place. One that is NaN does not count as a test.
    pub fn apply<'a>(self, pvalues: impl IntoIterator<Item = &'a mut f64>) {
        let mut tested = Vec::from_iter(pvalues.into_iter().filter(|pvalue| !pvalue.is_nan()));
        tested.sort_by(|a, b| a.total_cmp(b));
        let count = tested.len() as f64;
        // Holm steps down from the smallest p-value, and Benjamini and Hochberg up from the largest.
        let steps_up = self == Self::BenjaminiHochberg;
        if steps_up {
            tested.reverse();
        }
        let mut adjusted = f64::from(steps_up);
        for (done, place) in tested.into_iter().enumerate() {
            let (pvalue, left) = (*place, count - done as f64);
            adjusted = match self {
                Self::Holm => adjusted.max(left * pvalue),
                Self::Bonferroni => count * pvalue,
                Self::BenjaminiHochberg => adjusted.min(count / left * pvalue),
                Self::None => pvalue,
            };
            *place = adjusted.min(1.0);
        }
    }
}
