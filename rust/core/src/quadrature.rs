//! Integrals of smooth functions.

use std::f64::consts::PI;
use std::sync::LazyLock;

/// Gauss and Legendre's rule, which with n points is exact for polynomials of degree 2n - 1.
#[derive(Debug, Clone)]
pub struct GaussLegendre {
    /// Each node on [-1, 1], in rising order, with its weight.
    nodes: Vec<(f64, f64)>,
}

/// Twenty points, which take most analytic functions to rounding error.
pub static GAUSS_20: LazyLock<GaussLegendre> = LazyLock::new(|| GaussLegendre::new(20));

impl GaussLegendre {
    pub fn new(points: usize) -> Self {
        let n = points as f64;
        let legendre_and_slope = |x: f64| {
            let (before, at) = (1..points).fold((1.0, x), |(before, at), k| {
                let k = k as f64;
                (at, ((2.0 * k + 1.0) * x * at - k * before) / (k + 1.0))
            });
            (at, n * (x * at - before) / (x * x - 1.0))
        };
        let node = |index: usize| {
            let guess = -(PI * (index as f64 + 0.75) / (n + 0.5)).cos();
            let x = (0..6).fold(guess, |x, _| {
                let (value, slope) = legendre_and_slope(x);
                x - value / slope
            });
            (x, 2.0 / ((1.0 - x * x) * legendre_and_slope(x).1.powi(2)))
        };
        Self { nodes: (0..points).map(node).collect() }
    }

    /// The nodes and weights between two finite ends.
    pub fn nodes(&self, [from, to]: [f64; 2]) -> impl Iterator<Item = (f64, f64)> + '_ {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        self.nodes.iter().map(move |&(x, weight)| (middle + half * x, half * weight))
    }

    /// The nodes and weights of the rule on each of several equal panels.
    pub fn panels(&self, [from, to]: [f64; 2], count: usize) -> impl Iterator<Item = (f64, f64)> {
        let edge = move |index: usize| from + (to - from) * index as f64 / count as f64;
        (0..count).flat_map(move |index| self.nodes([edge(index), edge(index + 1)]))
    }

    pub fn integrate(&self, ends: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
        self.nodes(ends).map(|(x, weight)| weight * function(x)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn polynomials_are_integrated_exactly() {
        for points in [1, 2, 5, 20, 64] {
            let degree = 2 * points as i32 - 1;
            let integral = GaussLegendre::new(points).integrate([0.0, 1.0], |x| x.powi(degree));
            assert!((integral * f64::from(degree + 1) - 1.0).abs() < 1e-13);
        }
    }
}
