//! Variances from each cell's pull on an estimate, which weights, clusters and pairing need.

use std::array::from_fn;

use super::likelihood::Matrix;
use crate::curve::{Correction, bessel};
use crate::machine::sum_over_pairs;
use crate::{Curve, Result};

/// An estimate's derivative by the weight of each cell: two for each level, controls first.
pub struct Influence(pub Vec<f64>);

impl Influence {
    /// Takes out each class's mean, since the size of a class says nothing of the curve.
    pub fn centred(curve: &Curve, mut slopes: Vec<f64>) -> Self {
        for (class, weights) in curve.levels.weights.iter().enumerate() {
            let pulls =
                slopes.iter().skip(class).step_by(2).zip(weights).map(|(slope, w)| slope * w);
            let mean = pulls.sum::<f64>() / curve.totals.weights[class];
            slopes.iter_mut().skip(class).step_by(2).for_each(|slope| *slope -= mean);
        }
        Self(slopes)
    }

    /// See [`crate::curve::Units::components`].
    pub fn components(&self, curve: &Curve) -> Result<Vec<f64>> {
        curve.paired_units()?.components(Correction::ByClass, |cell| self.0[cell as usize])
    }
}

/// The sandwich covariance of several estimates from one curve.
pub fn covariance<const N: usize>(curve: &Curve, of: &[Influence; N]) -> Result<[[f64; N]; N]> {
    let components = |influence: &Influence| {
        if curve.clusters().is_some() {
            return influence.components(curve);
        }
        let (squares, factors) = (curve.levels.squares(), curve.people.map(bessel));
        let weight = |cell: usize| (squares[cell % 2][cell / 2] * factors[cell % 2]).sqrt();
        Ok(influence.0.iter().enumerate().map(|(cell, slope)| slope * weight(cell)).collect())
    };
    Ok(products(&of.iter().map(components).collect::<Result<Vec<_>>>()?))
}

/// What that covariance would be among so many independent controls and cases of equal weight.
pub fn at_sizes(curve: &Curve, of: &[Influence; 2], sizes: [f64; 2]) -> Matrix {
    let mut sums = [[0.0; 2]; 2];
    for (class, weights) in curve.levels.weights.iter().enumerate() {
        let each = curve.totals.weights[class] / sizes[class] * bessel(curve.people[class]);
        for (level, weight) in weights.iter().enumerate() {
            let slopes = of.each_ref().map(|influence| influence.0[2 * level + class]);
            sums = from_fn(|i| from_fn(|j| sums[i][j] + each * weight * slopes[i] * slopes[j]));
        }
    }
    sums
}

pub fn products<const N: usize>(components: &[Vec<f64>]) -> [[f64; N]; N] {
    let product = |i: usize, j: usize| sum_over_pairs(&components[i], &components[j], |a, b| a * b);
    from_fn(|i| from_fn(|j| product(i, j)))
}
