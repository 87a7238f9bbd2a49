//! Dorfman and Berbaum's (2000) contaminated binormal model: a share alpha of the cases is shifted
//! by mu, and the others look like controls.
//!
//! The working parameters are alpha and mu / (mu + 3).

use std::f64::consts::SQRT_2;

use super::Domain::{Positive, Share};
use super::{HEIGHT, Index, Jet, SHAPE, Split, Theta, Traits};
use crate::distributions::normal_cdf;

pub static CONTAMINATED: Traits = Traits {
    name: "contaminated",
    bounds: [[0.0, 1.0], [0.0, 15.0 / 18.0]],
    reach: [0.5, 0.15],
    chance: [0.0, 0.0],
    plainest: (HEIGHT, 1.0),
    plainest_name: "that every case is shifted (alpha = 1)",
    indices: &[
        Index { name: "mu", domain: Positive, of: mu },
        Index { name: "alpha", domain: Share, of: |[alpha, _]| alpha },
    ],
    theta: |[mu, alpha]| [alpha, mu / (mu + 3.0)],
    allowed: "mu from 0 to 15, and alpha from 0 to 1",
    area: |theta| 0.5 + theta[HEIGHT] * (normal_cdf(mu(theta) / SQRT_2) - 0.5),
    axis: |_, threshold| threshold,
};

fn mu(theta: Theta) -> f64 {
    3.0 * theta[SHAPE] / (1.0 - theta[SHAPE])
}

pub struct Contaminated<const N: usize> {
    alpha: Jet<N>,
    mu: Jet<N>,
}

impl<const N: usize> Contaminated<N> {
    pub fn new([alpha, shape]: [Jet<N>; 2]) -> Self {
        Self { alpha, mu: shape * 3.0 / (-shape + 1.0) }
    }

    #[inline(always)]
    pub fn splits(&self, threshold: Jet<N>) -> [Split<N>; 2] {
        let (plain, shifted) = (Split::normal(threshold), Split::normal(threshold - self.mu));
        let rest = -self.alpha + 1.0;
        let below = rest * plain.below + self.alpha * shifted.below;
        [plain, Split { below, above: rest.value * plain.above + self.alpha.value * shifted.above }]
    }
}
