//! The least that reaches a goal, when each look is costly but a formula comes close.

use super::ByClass;
use crate::error::require;
use crate::roots::root;
use crate::{Error, Result};

const MOST_CASES: f64 = 1e10;
/// After so many looks the formula is plainly no guide, and the search halves or doubles.
const PATIENCE: usize = 6;

/// The number of controls for each case.
#[derive(Debug, Clone, Copy)]
pub struct Allocation(f64);

impl Allocation {
    pub fn new(ratio: f64) -> Result<Self> {
        require!(
            (1e-5..=1e5).contains(&ratio),
            "The ratio is {ratio}. Give the number of controls for each case, from 0.00001 to 100000."
        );
        Ok(Self(ratio))
    }

    pub(super) fn exact(self, cases: f64) -> ByClass {
        [self.0 * cases, cases]
    }

    /// With the controls rounded up, to two at least.
    pub(super) fn whole(self, cases: f64) -> ByClass {
        [(self.0 * cases * (1.0 - 1e-14)).ceil().max(2.0), cases]
    }

    /// The number of cases at which a rising formula reaches its goal.
    pub(super) fn solve(self, formula: impl Fn(ByClass) -> f64, goal: f64) -> f64 {
        let ends = [1e-3, MOST_CASES].map(f64::ln);
        reach(|log_cases| formula(self.exact(log_cases.exp())), goal, ends).exp()
    }

    /// The fewest cases, to within 1% where it is simulated, for which `measure` reaches the goal.
    pub(super) fn fewest<Found>(
        self,
        formula: impl Fn(ByClass) -> f64,
        mut measure: impl FnMut(ByClass) -> Result<(f64, Found)>,
        goal: f64,
    ) -> Result<Found> {
        let search = Search {
            ends: [2.0, MOST_CASES],
            propose: &|goal| self.solve(&formula, goal),
            formula: &|cases| formula(self.exact(cases)),
            settle: f64::ceil,
            grain: |cases| (0.01 * cases).floor().max(1.0),
        };
        let found = search.run(|cases| measure(self.whole(cases)), goal)?;
        found.ok_or_else(|| {
            Error::Input(format!("Not even {MOST_CASES:e} cases would be enough. Ask for less."))
        })
    }
}

/// Where a rising function reaches a goal, or the end that is nearer to that.
pub(super) fn reach(function: impl Fn(f64) -> f64, goal: f64, ends: [f64; 2]) -> f64 {
    match ends.map(|end| (end, goal - function(end))) {
        [(low, short), _] if short <= 0.0 => low,
        [_, (high, short)] if short > 0.0 => high,
        ends => root(|x| goal - function(x), ends),
    }
}

pub(super) struct Search<'a> {
    pub ends: [f64; 2],
    /// Rises from the first end to the second. `propose` is its inverse.
    pub formula: &'a dyn Fn(f64) -> f64,
    pub propose: &'a dyn Fn(f64) -> f64,
    /// Rounds up to what can be tried.
    pub settle: fn(f64) -> f64,
    /// The smallest step that is worth another look.
    pub grain: fn(f64) -> f64,
}

impl Search<'_> {
    /// What `measure` found at about the lowest point where it reaches the goal, if it ever does.
    /// Each look corrects the formula by how far it was out there.
    pub fn run<Found>(
        &self,
        mut measure: impl FnMut(f64) -> Result<(f64, Found)>,
        goal: f64,
    ) -> Result<Option<Found>> {
        let [mut lowest, end] = self.ends;
        let (mut best, mut error): (Option<(f64, Found)>, _) = (None, 0.0);
        for look in 0.. {
            let highest = best.as_ref().map_or(end, |&(at, _)| at - (self.grain)(at));
            let proposed = match &best {
                _ if look < PATIENCE => (self.propose)(goal - error),
                Some(_) => (lowest + highest) / 2.0,
                None => 2.0 * lowest,
            };
            let at = (self.settle)(proposed).max(lowest);
            if at > highest && best.is_some() {
                break;
            }
            let at = at.min(highest);
            let (measured, found) = measure(at)?;
            error = measured - (self.formula)(at);
            if measured >= goal {
                best = Some((at, found));
            } else if at < end {
                lowest = at + (self.grain)(at);
            } else {
                break;
            }
        }
        Ok(best.map(|(_, found)| found))
    }
}
