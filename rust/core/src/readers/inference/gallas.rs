//! Gallas's (2006) one-shot variance: the mean over readers as a three-sample U-statistic.
//!
//! It takes any design. A reader counts in proportion to the pairs of cases that they read.

use std::array::from_fn;

use super::{Arms, Contrast};
use crate::readers::covariance::{Products, Triangle};
use crate::readers::ratings::Session;

/// The products of two modalities' pair scores. The first four kinds are of one reader, and the
/// others of two; within each four they share both cases, the diseased, the normal, or none.
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub unbiased: [f64; 8],
    /// With the indices that should differ allowed to coincide.
    pub biased: [f64; 8],
    pub coefficients: [f64; 8],
}

/// Of the seven components, those of normal cases, diseased cases and readers.
const MAIN: [usize; 3] = [0, 1, 3];

impl Moments {
    pub const COMPONENTS: [&str; 7] = [
        "normal",
        "diseased",
        "normal_diseased",
        "reader",
        "normal_reader",
        "diseased_reader",
        "normal_diseased_reader",
    ];

    fn new(one_reader: Products, any_readers: Products) -> Self {
        let side_by_side =
            |a: [f64; 4], b: [f64; 4]| -> [f64; 8] { from_fn(|i| [a, b][i / 4][i % 4]) };
        let apart = |one: [f64; 4], any: [f64; 4]| side_by_side(one, from_fn(|i| any[i] - one[i]));
        let means = |sums: [f64; 8], counts: [f64; 8]| {
            from_fn(|i| if counts[i] > 0.0 { sums[i] / counts[i] } else { 0.0 })
        };
        let (one, any) = (one_reader.exclusive(), any_readers.exclusive());
        let counts = apart(one.counts, any.counts);
        Self {
            unbiased: means(apart(one.sums, any.sums), counts),
            biased: means(
                side_by_side(one_reader.sums, any_readers.sums),
                side_by_side(one_reader.counts, any_readers.counts),
            ),
            coefficients: from_fn(|i| counts[i] / any_readers.counts[3] - f64::from(i == 7)),
        }
    }

    pub fn covariance(&self) -> f64 {
        self.unbiased.iter().zip(self.coefficients).map(|(moment, weight)| moment * weight).sum()
    }

    /// Barrett, Clarkson and Kupinski's components, from either kind of moments. One that the
    /// design cannot show is 0.
    pub fn components(&self, [m1, m2, m3, m4, m5, m6, m7, m8]: [f64; 8]) -> [f64; 7] {
        let components = [
            m7 - m8,
            m6 - m8,
            m5 - m6 - m7 + m8,
            m4 - m8,
            m3 - m4 - m7 + m8,
            m2 - m4 - m6 + m8,
            m1 - m2 - m3 + m4 - m5 + m6 + m7 - m8,
        ];
        let weights = self.weights();
        from_fn(|i| if weights[i] > 0.0 { components[i] } else { 0.0 })
    }

    /// What each component is multiplied by in the covariance.
    pub fn weights(&self) -> [f64; 7] {
        let [c1, c2, c3, c4, c5, c6, c7, _] = self.coefficients;
        [c1 + c3 + c5 + c7, c1 + c2 + c5 + c6, c1 + c5, c1 + c2 + c3 + c4, c1 + c3, c1 + c2, c1]
    }

    /// For normal cases, diseased cases and readers: the biased component and its degrees of freedom.
    fn main_effects(&self) -> [(f64, f64); 3] {
        let (components, weights) = (self.components(self.biased), self.weights());
        MAIN.map(|i| (components[i], (1.0 / weights[i] - 1.0).round_ties_even().max(1.0)))
    }
}

pub struct Gallas {
    means: Vec<f64>,
    pub moments: Triangle<Moments>,
}

impl Gallas {
    /// `arms` holds the numbers of each modality's sessions.
    pub fn new(
        sessions: &[Session],
        values: &[f64],
        products: &Triangle<Products>,
        arms: &[Vec<usize>],
    ) -> Self {
        let of_two = |first: &[usize], second: &[usize]| {
            let (mut one_reader, mut any_readers) = <(Products, Products)>::default();
            for (&a, &b) in first.iter().flat_map(|a| second.iter().map(move |b| (a, b))) {
                let found = products[a.max(b)][a.min(b)];
                any_readers = any_readers + found;
                if sessions[a].reader == sessions[b].reader {
                    one_reader = one_reader + found;
                }
            }
            Moments::new(one_reader, any_readers)
        };
        let pairs = |&session: &usize| products[session][session].counts[3].sqrt();
        let mean = |arm: &Vec<usize>| {
            arm.iter().map(|session| values[*session] * pairs(session)).sum::<f64>()
                / arm.iter().map(pairs).sum::<f64>()
        };
        let row = |(last, arm): (usize, &Vec<usize>)| {
            arms[..=last].iter().map(|other| of_two(arm, other)).collect()
        };
        Self {
            means: arms.iter().map(mean).collect(),
            moments: arms.iter().enumerate().map(row).collect(),
        }
    }
}

/// Satterthwaite's degrees of freedom, and no fewer than any main effect has.
fn contrast(value: f64, variance: f64, doubt: f64, effects: &[(f64, f64)]) -> Contrast {
    let fewest = effects.iter().map(|effect| effect.1).fold(f64::INFINITY, f64::min);
    // Sums of moments near 1 leave this much where nothing varies.
    let variance = if variance.abs() < 1e-14 { 0.0 } else { variance };
    let df = if variance < 0.0 { f64::NAN } else { (variance * variance / doubt).max(fewest) };
    Contrast { value, variance, df }
}

fn doubt((component, df): (f64, f64)) -> f64 {
    component * component / df.powi(3)
}

impl Arms for Gallas {
    fn count(&self) -> usize {
        self.means.len()
    }

    fn mean(&self, arm: usize) -> Contrast {
        let own = &self.moments[arm][arm];
        let effects = own.main_effects();
        contrast(self.means[arm], own.covariance(), effects.into_iter().map(doubt).sum(), &effects)
    }

    fn difference(&self, [a, b]: [usize; 2]) -> Contrast {
        let (first, second, joint) =
            (&self.moments[a][a], &self.moments[b][b], &self.moments[b][a]);
        let effects = [first, second, joint].map(Moments::main_effects);
        let of_effect = |effect: usize| {
            let [first, second, between] = effects.map(|all| all[effect]);
            match joint.weights()[MAIN[effect]] > 0.0 {
                true => doubt((first.0 + second.0 - 2.0 * between.0, first.1.min(second.1))),
                false => doubt(first) + doubt(second),
            }
        };
        let variance = first.covariance() + second.covariance() - 2.0 * joint.covariance();
        let value = self.means[a] - self.means[b];
        contrast(value, variance, (0..3).map(of_effect).sum(), effects[..2].as_flattened())
    }

    /// As iMRMC does, so that its p-values are reproduced.
    fn looked_up(&self, df: f64) -> f64 {
        if df > 50.0 { f64::INFINITY } else { df.floor() }
    }
}
