//! What everyone's sampling weights show of the design, which a small group's own may not.
//!
//! Each group's weights may have a scale of their own, as when sites were sampled at different
//! rates. A weight is so taken as the group's scale times a part that goes by outcome and score.

use super::study::{Score, Study};
use crate::curve::are_unequal;
use crate::table::Cells;

/// The scales are fitted within each class and so many ranges of the score.
const RANGES: usize = 8;
const ROUNDS: usize = 20;

pub struct Sampling {
    /// For each group.
    pub scales: Vec<f64>,
    /// Everyone's design effect, apart from the scales.
    pub effect: f64,
    /// Over the scales, the sums of each class's weights and of their squares. For those below the
    /// first cut, those below the second, and so on, and last for everyone.
    below: Vec<[[f64; 2]; 2]>,
}

impl Sampling {
    /// None if the people of each group all weigh the same.
    pub fn new(study: &Study, score: &Score) -> Option<Self> {
        study.weights.sampling?;
        let scales = scales(study, score)?;
        let (mut below, mut everyone) = (vec![[[0.0; 2]; 2]; score.cuts.len() + 1], 0.0);
        for (row, (&cell, &group)) in score.cells.iter().zip(study.groups).enumerate() {
            let (people, weight) = study.weights.of(row);
            let weight = weight / scales[group as usize];
            let band = score.cuts.partition_point(|&cut| cut <= cell as usize / 2);
            let sums = &mut below[band][cell as usize % 2];
            *sums = [sums[0] + people * weight, sums[1] + people * weight * weight];
            everyone += if weight > 0.0 { people } else { 0.0 };
        }
        for band in 1..below.len() {
            below[band] = [0, 1].map(|i| [0, 1].map(|j| below[band][i][j] + below[band - 1][i][j]));
        }
        let [controls, cases] = below[below.len() - 1];
        let [weight, squares] = [0, 1].map(|at| controls[at] + cases[at]);
        Some(Self { scales, effect: everyone / weight * (squares / weight), below })
    }

    /// What a person in each cell of a group's table typically weighs, to judge by everyone. Without
    /// a cut's place, all are positive. NaN for a cell that nobody is in.
    pub fn typical_weights(&self, group: u32, place: Option<usize>) -> Cells {
        let low = place.map_or([[0.0; 2]; 2], |place| self.below[place]);
        let all = self.below[self.below.len() - 1];
        let high = [0, 1].map(|i| [0, 1].map(|j| all[i][j] - low[i][j]));
        [low[0], low[1], high[0], high[1]]
            .map(|[weight, squares]| self.scales[group as usize] * (squares / weight))
    }
}

/// By iterative proportional fitting.
fn scales(study: &Study, score: &Score) -> Option<Vec<f64>> {
    let levels = *score.cells.iter().max()? as usize / 2 + 1;
    let per_level = RANGES as f64 / levels as f64;
    // For each group, range and class: the people and their weight.
    let mut sums = vec![[[0.0; 2]; 2 * RANGES]; study.n_groups];
    let (mut heaviest, mut is_uneven) = (vec![0.0; study.n_groups], false);
    for (row, (&cell, &group)) in score.cells.iter().zip(study.groups).enumerate() {
        let (people, weight) = study.weights.of(row);
        if people * weight > 0.0 {
            let range = (f64::from(cell / 2) * per_level) as usize;
            let sums = &mut sums[group as usize][2 * range + cell as usize % 2];
            *sums = [sums[0] + people, sums[1] + people * weight];
            let most = &mut heaviest[group as usize];
            is_uneven |= *most > 0.0 && are_unequal(*most, weight);
            *most = weight.max(*most);
        }
    }
    if !is_uneven {
        return None;
    }
    let ratio = |above: f64, below: f64| if below > 0.0 { above / below } else { 1.0 };
    let (mut scales, mut means) = (vec![1.0; study.n_groups], [1.0; 2 * RANGES]);
    for _ in 0..ROUNDS {
        for (scale, own) in scales.iter_mut().zip(&sums) {
            let expected = own.iter().zip(means).map(|([people, _], mean)| people * mean).sum();
            *scale = ratio(own.iter().map(|[_, weight]| weight).sum(), expected);
        }
        means = std::array::from_fn(|at| {
            let weight = sums.iter().zip(&scales).map(|(own, scale)| own[at][1] / scale).sum();
            ratio(weight, sums.iter().map(|own| own[at][0]).sum())
        });
    }
    Some(scales)
}
