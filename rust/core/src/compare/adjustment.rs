//! Corrections for testing every pair of several.

use std::str::FromStr;

use crate::error::choose;
use crate::{Error, Result};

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
