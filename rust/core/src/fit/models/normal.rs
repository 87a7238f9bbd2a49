//! The binormal model and its proper form, in Metz and Pan's (1999) parameters d_a and c.
//!
//! With r = d_a √(1 + c²), a threshold v stands at the deviate (1 - c) v + r / 2 among the controls
//! and (1 + c) v - r / 2 among the cases. The proper model ranks by the likelihood ratio, which
//! folds that axis at r / 4c.

use std::f64::consts::SQRT_2;

use super::Domain::{Positive, Real, Signed};
use super::{Index, Jet, SHAPE, Split, Theta, Traits};
use crate::bivariate::bivariate_normal_cdf;
use crate::distributions::normal_cdf;

/// b runs from 1/999 to 999.
const MOST_C: f64 = 0.998;

pub static BINORMAL: Traits = Traits {
    name: "binormal",
    bounds: [[-12.0, 12.0], [-MOST_C, MOST_C]],
    reach: [2.0, 0.5],
    chance: [0.0, 0.0],
    plainest: (SHAPE, 0.0),
    plainest_name: "equal variances (b = 1)",
    indices: &[
        Index { name: "a", domain: Real, of: a },
        Index { name: "b", domain: Positive, of: b },
        Index { name: "d_a", domain: Real, of: |[d_a, _]| d_a },
        Index { name: "d_e", domain: Real, of: r },
        Index { name: "delta_m", domain: Real, of: |theta| r(theta) / (1.0 + theta[SHAPE]) },
    ],
    theta: binormal_theta,
    allowed: "b from 0.002 to 999, and an a for which d_a is from -12 to 12",
    area: |[d_a, _]| normal_cdf(d_a / SQRT_2),
    axis: |theta, v| (1.0 - theta[SHAPE]) * v + r(theta) / 2.0,
};

pub static PROPER: Traits = Traits {
    name: "proper",
    bounds: [[0.0, 12.0], [-MOST_C, MOST_C]],
    plainest_name: "equal variances (c = 0)",
    indices: &[
        Index { name: "d_a", domain: Positive, of: |[d_a, _]| d_a },
        Index { name: "c", domain: Signed, of: |[_, c]| c },
        Index { name: "a", domain: Positive, of: a },
        Index { name: "b", domain: Positive, of: b },
    ],
    theta: |published| published,
    allowed: "d_a from 0 to 12, and c from -0.998 to 0.998",
    area: |[d_a, c]| {
        let gained = bivariate_normal_cdf(-d_a / SQRT_2, 0.0, (c * c - 1.0) / (1.0 + c * c));
        normal_cdf(d_a / SQRT_2) + 2.0 * gained
    },
    axis: |_, v| v,
    ..BINORMAL
};

/// This is also the index d_e' = 2a / (1 + b).
fn r([d_a, c]: Theta) -> f64 {
    d_a * c.hypot(1.0)
}

fn a(theta: Theta) -> f64 {
    r(theta) / (1.0 - theta[SHAPE])
}

fn b([_, c]: Theta) -> f64 {
    (1.0 + c) / (1.0 - c)
}

pub fn binormal_theta([a, b]: [f64; 2]) -> Theta {
    [SQRT_2 * a / b.hypot(1.0), (b - 1.0) / (b + 1.0)]
}

pub struct Normals<const N: usize> {
    scales: [Jet<N>; 2],
    offsets: [Jet<N>; 2],
    /// r / 2c and the sign of c, if the axis is folded.
    mirror: Option<(Jet<N>, f64)>,
}

impl<const N: usize> Normals<N> {
    pub fn new([d_a, c]: [Jet<N>; 2], is_folded: bool) -> Self {
        let half = d_a * (c * c + 1.0).sqrt() * 0.5;
        let mirror = (is_folded && c.value.abs() > 1e-9).then(|| (half / c, c.value.signum()));
        Self { scales: [-c + 1.0, c + 1.0], offsets: [half, -half], mirror }
    }

    /// Where a threshold stands in a class, if the axis is not folded.
    pub fn deviate(&self, class: usize, v: Jet<N>) -> Jet<N> {
        self.scales[class] * v + self.offsets[class]
    }

    #[inline(always)]
    pub fn splits(&self, v: Jet<N>) -> [Split<N>; 2] {
        [self.split(0, v), self.split(1, v)]
    }

    #[inline(always)]
    fn split(&self, class: usize, v: Jet<N>) -> Split<N> {
        let scaled = self.scales[class] * v;
        let split = Split::normal(scaled + self.offsets[class]);
        let Some((mirror, sign)) = self.mirror else { return split };
        let beyond = Split::normal((scaled - mirror) * sign).below * sign;
        Split { below: split.below + beyond, above: split.above - beyond.value }
    }
}
