//! A score on the scale of its own percentiles, where any two scores can be compared.

use crate::calibration::{Pool, pool_violators};
use crate::curve::{RunningSum, first_level};
use crate::estimate::is_below;
use crate::input::{CASE, CONTROL};
use crate::table::{FP, Prevalence, TP, Table};
use crate::{Curve, Result};

/// What a unit of weight counts for among controls and among cases.
fn class_scales(curve: &Curve, prevalence: Option<Prevalence>) -> [f64; 2] {
    prevalence.map_or([1.0; 2], |prevalence| {
        [CONTROL, CASE].map(|class| prevalence.classes()[class] / curve.totals.weights[class])
    })
}

/// The share of everyone that lies below a level.
fn share_below(curve: &Curve, prevalence: Option<Prevalence>) -> impl Fn(usize) -> f64 {
    let (scale, len) = (class_scales(curve, prevalence), curve.levels.len());
    let [controls, cases] =
        curve.levels.weights.each_ref().map(|weights| RunningSum::new(len, |level| weights[level]));
    let below =
        move |level| scale[CONTROL] * controls.below(level) + scale[CASE] * cases.below(level);
    let everyone = below(len);
    move |level| below(level) / everyone
}

/// For each share v, the lowest level whose distribution function exceeds v, as Moskowitz and
/// Pepe (2004) define those at high risk. With it, the share that truly lies below.
pub fn cuts_at_shares(
    curve: &Curve,
    shares: &[f64],
    prevalence: Option<Prevalence>,
) -> Vec<(usize, f64)> {
    let below = share_below(curve, prevalence);
    let cut = |share: &f64| {
        // Rounding must not move a share that falls exactly between two levels.
        let cut = first_level(curve.levels.len(), |level| below(level + 1) > share * (1.0 + 1e-12));
        (cut, below(cut))
    };
    shares.iter().map(cut).collect()
}

/// The table at such a cut. A percentile tends to fall on a heavy person, whose risk is the lowest
/// of those past it. If one person there outweighs a fiftieth of them, they count on either side.
pub fn table_at_share(curve: &Curve, cut: usize) -> Result<Table> {
    let mut table = Table::at(curve, cut)?;
    if curve.has_unequal_weights() && cut + 1 < curve.levels.len() {
        let sum = |columns: &[Vec<f64>; 2]| columns[CONTROL][cut] + columns[CASE][cut];
        let (weight, squares) = (sum(&curve.levels.weights), sum(curve.levels.squares()));
        let is_one_person = weight * (weight / squares) < 1.0 + 1e-9;
        if is_one_person && is_below(table.cells[FP] + table.cells[TP], 50.0 * weight) {
            table.rivals.push(Table::at(curve, cut + 1)?);
        }
    }
    Ok(table)
}

/// The steps of the isotonic regression of the outcome on the score: each one's first level, the
/// share of everyone below it, and its rate. A prevalence changes the rates but not the steps.
pub fn isotonic_steps(curve: &Curve, prevalence: Option<Prevalence>) -> Vec<(usize, f64, f64)> {
    let ([controls, cases], mut pools) = (&curve.levels.weights, vec![]);
    let alone = |level: usize| Pool {
        end: level + 1,
        weight: controls[level] + cases[level],
        cases: cases[level],
    };
    pool_violators(&mut pools, (0..controls.len()).map(alone));
    let (scale, below, mut first) =
        (class_scales(curve, prevalence), share_below(curve, prevalence), 0);
    let step = |pool: &Pool| {
        let start = std::mem::replace(&mut first, pool.end);
        let (controls, cases) =
            (scale[CONTROL] * (pool.weight - pool.cases), scale[CASE] * pool.cases);
        (start, below(start), cases / (cases + controls))
    };
    pools.iter().map(step).collect()
}
