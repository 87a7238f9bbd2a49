//! Ends of the scale that one class does not reach, where its people would have been heavy.
//!
//! A curve's shape rests on the few people who are rated most wrongly. If a sample has none of
//! them, its sandwich cannot see what they weigh.

use crate::Curve;
use crate::estimate::is_below;
use crate::input::{CASE, CONTROL};

// Both were found by simulation.
/// The outer share of a class whose weights are compared with the other class's at the same scores.
const NEAR: f64 = 0.2;
/// From the first of these deviates to the second, a growth in the weights comes to be believed.
const BELIEVED: [f64; 2] = [1.25, 1.75];

pub struct Void {
    pub is_top: bool,
    /// The class that is not there.
    pub class: usize,
    /// What one of its people would weigh there, over what they weigh as a whole. Above 1.
    pub heaviness: f64,
    /// How plainly that stands out from the noise of the weights, up to 1.
    pub belief: f64,
}

impl Void {
    pub fn all(curve: &Curve) -> Vec<Self> {
        let places = [false, true].map(|is_top| [(is_top, CONTROL), (is_top, CASE)]);
        let places = places.into_iter().flatten().filter(|_| curve.has_unequal_weights());
        places.filter_map(|(is_top, class)| Self::at(curve, is_top, class)).collect()
    }

    /// Its category and class in a table of so many categories.
    pub fn cell(&self, categories: usize) -> [usize; 2] {
        [if self.is_top { categories - 1 } else { 0 }, self.class]
    }

    /// The class's outermost people are taken to grow heavier towards the end as the other class
    /// does. Means are by weight, as Kish's are.
    fn at(curve: &Curve, is_top: bool, class: usize) -> Option<Self> {
        let (weights, squares) = (&curve.levels.weights, curve.levels.squares());
        let (levels, other) = (curve.levels.len(), 1 - class);
        let whole = [curve.totals.weights[class], curve.totals.squares[class]];
        // For each class, the sums of its weights and of their squares.
        let [mut beyond, mut near] = [[[0.0; 2]; 2]; 2];
        for level in (0..levels).map(|step| if is_top { levels - 1 - step } else { step }) {
            let is_reached = near[class][0] + weights[class][level] > 0.0;
            let sums = if is_reached { &mut near } else { &mut beyond };
            for i in [CONTROL, CASE] {
                sums[i] = [sums[i][0] + weights[i][level], sums[i][1] + squares[i][level]];
            }
            if beyond[other][0] == 0.0 {
                return None;
            }
            if !is_below(near[class][0], NEAR * whole[0]) {
                break;
            }
        }
        let mean = |[weight, squares]: [f64; 2]| squares / weight;
        let growth = mean(beyond[other]) / mean(near[other]) * (mean(near[class]) / mean(whole));
        // The variance of a mean's logarithm, if the weights had nothing to do with the score.
        let noise = |of: [[f64; 2]; 2], i: usize| {
            (curve.people[i] / curve.kish_sizes()[i] - 1.0).max(1e-9) * mean(of[i]) / of[i][0]
        };
        let z =
            growth.ln() / (noise(beyond, other) + noise(near, other) + noise(near, class)).sqrt();
        let belief = ((z - BELIEVED[0]) / (BELIEVED[1] - BELIEVED[0])).clamp(0.0, 1.0);
        (belief > 0.0).then(|| Self { is_top, class, heaviness: growth.powf(belief), belief })
    }
}
