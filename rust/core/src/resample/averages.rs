//! The averages over cut-offs in a block of replicates, and what chance alone makes of them.

use super::Options;
use super::draw::Draw;
use super::permutation::under_shuffled_outcomes;
use super::quantiles::{Spread, quantiles};
use crate::cutoffs::average::{AVERAGES, Average, End, Slopes, Sums, Walk};
use crate::machine::Watcher;
use crate::machine::lanes::Lanes;
use crate::machine::simd::vectorized;
use crate::statistic::Statistic;
use crate::table::Prevalence;
use crate::{Curve, Result};

/// The mean predictive value at an end, and the base. The forms of that end share them.
pub(super) fn mean_and_base(
    draw: &Draw,
    end: End,
    prevalence: Option<Prevalence>,
) -> [[Lanes; 2]; 2] {
    let totals = draw.totals();
    vectorized!({
        let (mut walk, mut sums) = (Walk::new(end, totals, prevalence), Sums::default());
        draw.each_level_from(
            end,
            #[inline(always)]
            |&level| {
                walk.add_value(end.turn(level), &mut sums);
            },
        );
        // A replicate that lost a class has no predictive values to speak of.
        let both = totals[0] * totals[1];
        let defined = Lanes::from_fn(|lane| if both.0[lane] > 0.0 { 1.0 } else { f64::NAN });
        [sums.mean().map(|share| share * defined), walk.base]
    })
}

pub(super) fn add_influence(
    average: &Average,
    prevalence: Option<Prevalence>,
    draw: &Draw,
    sign: f64,
    influence: &mut [Lanes],
) {
    let (end, totals) = (average.end, draw.totals());
    vectorized!({
        let start = Walk::new(end, totals, prevalence);
        let (mut walk, mut sums) = (start, Sums::default());
        draw.each_level_from(
            end,
            #[inline(always)]
            |&level| {
                walk.add(end.turn(level), &mut sums);
            },
        );
        let (scale, lean) = average.slopes(sums.mean(), start.base);
        let mut slopes = Slopes::new(start, &sums);
        let (scale, by_base) = (scale * sign, slopes.of_base.map(|slope| slope * lean));
        draw.add_influence_from(
            end,
            influence,
            #[inline(always)]
            |&level| {
                let [hit, miss] = slopes.step(end.turn(level));
                end.turn([(hit + by_base[0]) * scale, (miss + by_base[1]) * scale])
            },
        );
    });
}

/// An average beside what a score that is unrelated to the outcome would show.
pub struct ByChance {
    pub value: f64,
    /// At the mean predictive value over the permutations.
    pub expected: f64,
    /// Chance does better than this in 1 - the confidence level of the permutations.
    pub limit: f64,
    /// Of doing at least this well.
    pub pvalue: f64,
}

/// For each average in the catalogue's order, from one set of permutations of the outcomes.
pub fn averages_by_chance(
    curve: &Curve,
    prevalence: Option<Prevalence>,
    options: Options,
    watcher: Watcher,
) -> Result<Vec<ByChance>> {
    let ends = || AVERAGES.chunk_by(|a, b| a.end == b.end);
    let shares = ends().map(|forms| Statistic::Average { average: &forms[0], prevalence });
    let nulls = under_shuffled_outcomes(curve, &shares.collect::<Vec<_>>(), options, watcher)?;
    let mut found = vec![];
    for (forms, (observed, replicates)) in ends().zip(nulls) {
        let spread = Spread::new(&replicates, observed);
        let expected = replicates.iter().sum::<f64>() / replicates.len() as f64;
        let [limit] =
            quantiles(&replicates, spread.defined, [1.0 - 2.0 * options.confidence.tail()]);
        let base = Walk::new(forms[0].end, curve.totals.weights, prevalence).base;
        found.extend(forms.iter().map(|form| {
            let [value, expected, limit] =
                [observed, expected, limit].map(|mean| form.value([mean, 1.0 - mean], base));
            ByChance { value, expected, limit, pvalue: spread.share_not(spread.below) }
        }));
    }
    Ok(found)
}
