//! Margins that never shrink as the confidence rises.
//!
//! A part's own margins grow by fits and starts. Where two parts move together their difference
//! goes by the gap between those margins, which can close again. So the margins are found at fixed
//! deviates, kept in order outward from the usual one, and joined by straight lines.

use std::sync::OnceLock;

use crate::estimate::{Confidence, Limits};

/// The rung of the usual confidence. Every fourth rung doubles the deviate, from 0.24 to 63.
const USUAL: usize = 12;
const RUNGS: usize = 33;

pub(super) struct Ladder(Box<[OnceLock<Limits>; RUNGS]>);

fn deviate(rung: usize) -> f64 {
    Confidence::USUAL.z * libm::exp2((rung as f64 - USUAL as f64) / 4.0)
}

impl Ladder {
    pub fn new() -> Self {
        Self(Box::new([const { OnceLock::new() }; RUNGS]))
    }

    /// `raw` must be the same function at every call.
    pub fn margins(&self, z: f64, raw: &impl Fn(Confidence) -> Limits) -> Limits {
        let above = (0..RUNGS).find(|&rung| deviate(rung) >= z).unwrap_or(RUNGS);
        if above == 0 || above == RUNGS || deviate(above) == z {
            let rung = above.min(RUNGS - 1);
            return self.at(rung, raw).map(|margin| margin * (z / deviate(rung)));
        }
        let (low, high) = (self.at(above - 1, raw), self.at(above, raw));
        let share = (z - deviate(above - 1)) / (deviate(above) - deviate(above - 1));
        [0, 1].map(|end| low[end] + share * (high[end] - low[end]))
    }

    fn at(&self, rung: usize, raw: &impl Fn(Confidence) -> Limits) -> Limits {
        *self.0[rung].get_or_init(|| {
            let own = raw(Confidence { z: deviate(rung) });
            let (inner, keep): (_, fn(f64, f64) -> f64) = match rung {
                USUAL => return own,
                ..USUAL => (self.at(rung + 1, raw), f64::min),
                _ => (self.at(rung - 1, raw), f64::max),
            };
            [0, 1].map(|end| keep(own[end], inner[end]))
        })
    }
}
