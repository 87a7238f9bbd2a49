//! The bigamma model of Dorfman and others (1997): gamma distributions of one shape k and two scales.
//!
//! The latent axis is ln(x / k), in units of about its standard deviation, so that it stays put as
//! k changes. The working parameters are the logarithm of the scale ratio in the same units, and
//! 1 / (1 + √k).

use std::f64::consts::TAU;

use statrs::function::beta::checked_beta_reg;

use super::Domain::Positive;
use super::{HEIGHT, Index, Jet, SHAPE, Split, Theta, Traits};

pub static BIGAMMA: Traits = Traits {
    name: "bigamma",
    // Shapes from 900 down to 1/49.
    bounds: [[0.0, 12.0], [1.0 / 31.0, 7.0 / 8.0]],
    reach: [2.0, 0.2],
    chance: [0.0, 0.5],
    plainest: (SHAPE, 0.5),
    plainest_name: "exponential scores (shape = 1)",
    indices: &[
        Index { name: "shape", domain: Positive, of: shape },
        Index { name: "scale_ratio", domain: Positive, of: scale_ratio },
    ],
    theta: |[k, ratio]| [ratio.ln() / unit(k), 1.0 / (1.0 + k.sqrt())],
    allowed: "a shape from 0.021 to 900, and a scale_ratio from 1 to exp(12 √(shape + 1) / shape)",
    area: |theta| {
        let (k, lost) = (shape(theta), 1.0 / (1.0 + scale_ratio(theta)));
        1.0 - checked_beta_reg(k, k, lost).unwrap_or(f64::NAN).min(0.5)
    },
    axis: |theta, threshold| shape(theta) * (threshold * unit(shape(theta))).exp(),
};

fn shape(theta: Theta) -> f64 {
    (1.0 / theta[SHAPE] - 1.0).powi(2)
}

fn unit(k: f64) -> f64 {
    (k + 1.0).sqrt() / k
}

fn scale_ratio(theta: Theta) -> f64 {
    (theta[HEIGHT] * unit(shape(theta))).exp()
}

pub struct Gammas<const N: usize> {
    k: Jet<N>,
    unit: Jet<N>,
    shift: Jet<N>,
    /// k ln k - k - ln Γ(k), with its derivatives by k.
    log_peak: Jet<1>,
}

impl<const N: usize> Gammas<N> {
    pub fn new([shift, shape]: [Jet<N>; 2]) -> Self {
        let root = shape.recip() + -1.0;
        let k = root * root;
        let log_peak = log_peak(Jet::variable(k.value, 0));
        Self { k, unit: (k + 1.0).sqrt() / k, shift, log_peak }
    }

    pub fn splits(&self, threshold: Jet<N>) -> [Split<N>; 2] {
        [threshold, threshold - self.shift].map(|at| self.split(at * self.unit))
    }

    /// At x = k exp(y).
    fn split(&self, y: Jet<N>) -> Split<N> {
        let (k, excess) = (Jet::<1>::variable(self.k.value, 0), y.value.exp_m1());
        let log_density = k * (y.value - excess) + self.log_peak;
        if log_density.value.is_nan() || log_density.value < -700.0 {
            return Split::end(f64::from(y.value > 0.0));
        }
        let (density, x) = (log_density.exp(), k * y.value.exp());
        let (below, above) = if x.value < k.value + 4.0 + 2.0 * k.value.sqrt() {
            let below = density * series(k, x);
            (below, 1.0 - below.value)
        } else {
            let above = density * continued_fraction(k, x);
            (-above + 1.0, above.value)
        };
        // The derivatives by y are those of the density, so only those by k needed the sums.
        let by_k = self.k.apply(below.value, below.slope[0], below.bend[0][0]);
        let by_y = y.apply(0.0, density.value, -k.value * excess * density.value);
        let by_both = (self.k + -k.value) * (y + -y.value) * density.slope[0];
        Split { below: by_k + by_y + by_both, above }
    }
}

/// By Stirling's series, twelve steps further up.
fn log_peak(k: Jet<1>) -> Jet<1> {
    const STIRLING: [f64; 5] =
        [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let z = k + 12.0;
    let inverse = z.recip();
    let rest =
        STIRLING.iter().fold(Jet::constant(0.0), |sum, &term| sum * inverse * inverse + term);
    let steps = (0..12).fold(Jet::constant(1.0), |product, step| product * (k + f64::from(step)));
    k * (k * inverse).ln() - z.ln() * 11.5 + steps.ln() - rest * inverse + (12.0 - TAU.ln() / 2.0)
}

/// The lower incomplete gamma function over x^k exp(-x).
fn series(k: Jet<1>, x: Jet<1>) -> Jet<1> {
    let (mut term, mut next) = (k.recip(), k);
    let mut sum = term;
    while term.value > 1e-16 * sum.value {
        next = next + 1.0;
        term = term * (x / next);
        sum = sum + term;
    }
    sum
}

/// The upper one likewise: Legendre's fraction, summed by Steed's method.
fn continued_fraction(k: Jet<1>, x: Jet<1>) -> Jet<1> {
    let mut denominator = x - k + 1.0;
    let mut ratio = denominator.recip();
    let (mut term, mut sum) = (ratio, ratio);
    for step in (1..500).map(f64::from) {
        denominator = denominator + 2.0;
        let pull = (k + -step) * ratio * step;
        ratio = (denominator + pull).recip();
        term = -(term * pull * ratio);
        sum = sum + term;
        // At a whole shape the fraction ends, but its derivative goes on.
        if term.value.abs() + term.slope[0].abs() < 1e-16 * sum.value {
            break;
        }
    }
    sum
}
