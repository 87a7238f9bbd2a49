//! Intervals that nest, from limits that may turn back as the confidence rises.
//!
//! Where two estimates' errors offset each other, a combined limit goes by the gap between their
//! margins, which can close again. So the limits are found at fixed deviates, kept in order
//! outward from the usual one, and joined by straight lines.

use std::sync::OnceLock;

use crate::estimate::{Confidence, Limits, union};

/// The rung of the usual confidence. Every fourth rung doubles the deviate, from 0.24 to 63.
const USUAL: usize = 12;
const RUNGS: usize = 33;

/// The limits at each rung, once found.
pub struct Ladder(Box<[OnceLock<Limits>; RUNGS]>);

fn deviate(rung: usize) -> f64 {
    Confidence::USUAL.z * libm::exp2((rung as f64 - USUAL as f64) / 4.0)
}

impl Ladder {
    pub fn new() -> Self {
        Self(Box::new([const { OnceLock::new() }; RUNGS]))
    }

    /// `value` and `raw` must be the same at every call.
    pub fn limits(
        &self,
        value: f64,
        Confidence { z }: Confidence,
        raw: impl Fn(Confidence) -> Limits,
    ) -> Limits {
        let above = (0..RUNGS).find(|&rung| deviate(rung) > z - 1e-12).unwrap_or(RUNGS - 1);
        let outer = self.at(above, &raw);
        if (deviate(above) - z).abs() < 1e-12 {
            return outer;
        }
        let (from, inner) = match above {
            1.. if z < deviate(above) => (deviate(above - 1), self.at(above - 1, &raw)),
            _ => (0.0, [value; 2]),
        };
        let share = (z - from) / (deviate(above) - from);
        [0, 1].map(|end| match outer[end] {
            endless if endless.is_infinite() => endless,
            outer => inner[end] + share * (outer - inner[end]),
        })
    }

    fn at(&self, rung: usize, raw: &impl Fn(Confidence) -> Limits) -> Limits {
        nested(rung, USUAL, |rung| {
            *self.0[rung].get_or_init(|| raw(Confidence { z: deviate(rung) }))
        })
    }
}

/// A rung's `own` limits, kept in order with those between it and the `usual` rung. That one stays
/// as it is, and needs no other found.
pub fn nested(rung: usize, usual: usize, own: impl Fn(usize) -> Limits) -> Limits {
    let within = (rung..usual).map(&own).fold(own(usual), |a, b| [a[0].max(b[0]), a[1].min(b[1])]);
    (usual + 1..=rung).map(&own).fold(within, union)
}
