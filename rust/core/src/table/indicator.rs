//! An indicator's value and derivatives, at the sample's base rate or at another.

use super::formula::{BASE_RATE, Formula, Share};
use super::{Cells, INDICATORS};
use crate::Result;
use crate::error::{choose, require};
use crate::machine::lanes::Real;

pub struct Indicator {
    pub name: &'static str,
    pub label: &'static str,
    pub(crate) formula: Formula,
    /// "calibration" or "discrimination", in the sense of Singh (2013).
    pub facet: &'static str,
    /// "everyone", "high-risk" or "low-risk".
    pub focus: &'static str,
    pub depends_on_base_rate: bool,
    pub meaning: &'static str,
    pub limitation: &'static str,
}

/// A base rate that is taken as known, in place of the sample's.
#[derive(Debug, Clone, Copy)]
pub struct Prevalence(f64);

impl Prevalence {
    pub fn new(rate: f64) -> Result<Self> {
        require!(
            rate > 0.0 && rate < 1.0,
            "The prevalence is {rate}. Give a share between 0 and 1, such as 0.05 for 5%."
        );
        Ok(Self(rate))
    }

    /// The shares of controls and of cases.
    pub fn classes(self) -> [f64; 2] {
        [1.0 - self.0, self.0]
    }

    /// The table of a population with this base rate and the same sensitivity and specificity.
    #[inline(always)]
    pub fn restate<T: Real>(self, &[tn, fn_, fp, tp]: &[T; 4]) -> [T; 4] {
        let (controls, cases) = (T::from(1.0 - self.0), T::from(self.0));
        [
            controls * (tn / (tn + fp)),
            cases * (fn_ / (fn_ + tp)),
            controls * (fp / (tn + fp)),
            cases * (tp / (fn_ + tp)),
        ]
    }

    /// Derivatives by the cells as observed, from those by the restated cells.
    pub(super) fn slopes(self, cells: Cells, restated: Cells) -> Cells {
        [0, 1, 2, 3].map(|cell| {
            let (other, class_total) = (cell ^ 2, cells[cell] + cells[cell ^ 2]);
            self.classes()[cell % 2]
                * (restated[cell] - restated[other])
                * (cells[other] / class_total)
                / class_total
        })
    }

    pub(super) fn note(self) -> String {
        format!("Restated for a base rate of {}, taken as known.", self.0 as f32)
    }
}

impl Indicator {
    pub fn named(name: &str) -> Result<&'static Self> {
        choose(
            "an indicator",
            name,
            &INDICATORS.each_ref().map(|indicator| (indicator.name, indicator)),
        )
    }

    /// Its hits and misses, if it is a share of some people.
    pub fn share(&self) -> Option<Share> {
        if let Formula::Share(share) = self.formula { Some(share) } else { None }
    }

    /// The prevalence, if this indicator is one that it changes.
    #[inline(always)]
    pub(super) fn restated_by(&self, prevalence: Option<Prevalence>) -> Option<Prevalence> {
        prevalence.filter(|_| self.depends_on_base_rate)
    }

    #[inline(always)]
    pub fn value<T: Real>(&self, cells: &[T; 4], prevalence: Option<Prevalence>) -> T {
        match self.restated_by(prevalence) {
            None => self.formula.value(cells),
            Some(prevalence) if self.formula == Formula::Share(BASE_RATE) => T::from(prevalence.0),
            Some(prevalence) => self.formula.value(&prevalence.restate(cells)),
        }
    }

    /// The derivatives by the four cells.
    pub fn slopes(&self, cells: Cells, prevalence: Option<Prevalence>) -> Cells {
        let Some(prevalence) = self.restated_by(prevalence) else {
            return self.formula.slopes(cells);
        };
        prevalence.slopes(cells, self.formula.slopes(prevalence.restate(&cells)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn slopes_match_finite_differences(
            cells in proptest::array::uniform4(1.0..100.0f64),
            rate in proptest::option::of(0.01..0.99f64),
        ) {
            let prevalence = rate.map(Prevalence);
            for indicator in &INDICATORS {
                for (cell, slope) in indicator.slopes(cells, prevalence).into_iter().enumerate() {
                    let nudged = |by: f64| {
                        let mut cells = cells;
                        cells[cell] += by;
                        indicator.value(&cells, prevalence)
                    };
                    let measured = (nudged(1e-4) - nudged(-1e-4)) / 2e-4;
                    prop_assert!((slope - measured).abs() < 1e-6 * (1.0 + slope.abs()));
                }
            }
        }
    }
}
