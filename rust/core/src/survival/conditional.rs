//! Heagerty, Lumley and Pepe's (2000) AUCs, from Kaplan-Meier curves within ranges of the score.
//!
//! Each level needs a curve of its own, so these take time in proportion to levels times rows.

use std::ops::Range;

use super::cohort::Sample;
use super::ranking::Ranking;
use crate::machine::threads;

/// Survival at the horizon within each range of levels. 1 where there is nobody.
fn survival(sample: Sample, ranking: &Ranking, ended: usize, ranges: &[Range<usize>]) -> Vec<f64> {
    // A row at a time: the factors of tied events multiply to the factor of their sum.
    let within = |levels: &Range<usize>| {
        let (mut at_risk, mut survival) = (0.0, 1.0);
        for row in (0..sample.cohort.len()).rev() {
            let inside = ranking.level(row).wrapping_sub(levels.start) < levels.len();
            let weight = sample.weight(row) * f64::from(u8::from(inside));
            let failing = weight * sample.cohort.class(row, ended) as f64;
            at_risk += weight;
            survival *= 1.0 - failing / f64::max(at_risk, f64::MIN_POSITIVE);
        }
        survival
    };
    let task = (1 << 18) / sample.cohort.len() + 1;
    threads::map(ranges.chunks(task), |ranges| ranges.iter().map(within).collect::<Vec<_>>())
        .concat()
}

/// By Bayes' rule on the survival of those past each cut-off. The curve need not be monotone.
pub fn kaplan_meier(sample: Sample, ranking: &Ranking, ended: usize) -> f64 {
    let levels = ranking.n_levels();
    let from_each: Vec<_> = (0..levels).map(|lowest| lowest..levels).collect();
    let survival = survival(sample, ranking, ended, &from_each);
    let (mut positive, mut controls, mut cases, mut wins) = (0.0, 0.0, 0.0, 0.0);
    for (weight, survival) in sample.weight_by_level(ranking).into_iter().zip(survival).rev() {
        positive += weight;
        let (more_controls, more_cases) = (positive * survival, positive * (1.0 - survival));
        wins += (more_controls - controls) * (more_cases + cases) / 2.0;
        (controls, cases) = (more_controls, more_cases);
    }
    wins / (controls * cases)
}

/// Each level's risk is that of its neighbours: those less than `span` away on the scale of the
/// score's distribution function, so that only ranks matter.
pub fn nearest_neighbour(sample: Sample, ranking: &Ranking, ended: usize, span: f64) -> f64 {
    let weights = sample.weight_by_level(ranking);
    let mut total = 0.0;
    let at_most: Vec<f64> = weights
        .iter()
        .map(|weight| {
            total += weight;
            total
        })
        .collect();
    // Rounding must not let in a level that is exactly a span away.
    let reach = span * total * (1.0 - 1e-9);
    let neighbours = |own: &f64| {
        at_most.partition_point(|other| own - other > reach)
            ..at_most.partition_point(|other| other - own <= reach)
    };
    let survival =
        survival(sample, ranking, ended, &Vec::from_iter(at_most.iter().map(neighbours)));
    ranking.area_of_risks(&weights, survival.into_iter().map(|survival| 1.0 - survival))
}
