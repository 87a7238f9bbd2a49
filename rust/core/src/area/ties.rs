//! The allowance for a score on which many people tie, such as a rare yes/no marker.
//!
//! An area then moves in steps, each a person who differs from the crowd. Its variance is that of
//! a small count, and is too low just when the count is.

use super::Area;
use crate::estimate::Confidence;
use crate::input::{CASE, CONTROL};
use crate::{Curve, Result};

/// From this many steps on, their count is not small.
const MANY: f64 = 20.0;

/// How far a placement moves as its person leaves the crowd, given the chance that two people tie.
/// On a yes/no score it is a half, and it is never more.
pub fn gap(ties: f64) -> f64 {
    ties.min(0.5)
}

impl Area {
    /// Given the chance that two people tie, which is found only if it could matter.
    pub fn with_ties(self, chance: impl FnOnce() -> Result<f64>) -> Result<Self> {
        if (Self { gap: gap(1.0), ..self }).steps() >= MANY {
            return Ok(self);
        }
        Ok(Self { gap: gap(chance()?), ..self })
    }

    /// How many steps by people of the smaller class would make the variance, if they are few.
    pub(super) fn steps(&self) -> f64 {
        match self.variance / self.step().powi(2) {
            steps if steps < MANY => steps,
            _ => f64::INFINITY,
        }
    }

    /// How far the area moves as someone of the smaller class leaves the crowd.
    pub fn step(&self) -> f64 {
        self.gap / self.smaller_size()
    }
}

/// What a variance that is made of such steps gains: z²/2 more of them, as Agresti and Coull add to
/// a count. Each of the sample's own stands in for half of one.
pub fn unseen_variance(variance: f64, step: f64, confidence: Confidence) -> f64 {
    ((confidence.z * step).powi(2) - variance).max(0.0) / 2.0
}

/// The chance that two people tie at one of these levels, if each is as likely to be a case as a
/// control. What one class weighs against the other then changes nothing.
pub fn chance_of_a_tie(levels: impl Iterator<Item = [f64; 2]>, totals: [f64; 2]) -> f64 {
    let per = totals.map(|total| 0.5 / total);
    levels.map(|level| (level[CONTROL] * per[CONTROL] + level[CASE] * per[CASE]).powi(2)).sum()
}

impl Curve {
    /// It adds up over the parts of a curve.
    pub fn chance_of_a_tie(&self) -> f64 {
        let [controls, cases] = &self.levels.weights;
        let levels = controls.iter().zip(cases).map(|(&controls, &cases)| [controls, cases]);
        chance_of_a_tie(levels, self.totals.weights)
    }
}
