//! How a cut-off that was chosen on the data will do on other people.
//!
//! Each bootstrap replicate chooses its own cut-off, and tries it on the people whom it did not
//! draw. What it loses on them shows how much choosing flatters.

use rand::RngExt;

use super::runs::Runs;
use super::{Rule, optimism};
use crate::input::{CASE, CONTROL};
use crate::machine::Watcher;
use crate::machine::lanes::{LANES, Lanes, Times};
use crate::machine::replicate::replicate;
use crate::machine::simd::vectorized;
use crate::resample::{Draw, Frame, Options, Sampler};
use crate::table::{Cells, FN, TN, TP, Table};
use crate::{Curve, Result};

pub struct Validation {
    /// Each level that a replicate chose, in order, and how many did. Past the last level stands
    /// for rating nobody high risk.
    pub chosen: Vec<(usize, usize)>,
    /// The mean table of the people left out, each at their own replicate's cut-off. It is scaled
    /// to the sample's class sizes, and NaN if nobody was left out.
    pub out_of_bag: Cells,
    /// The table at the sample's cut-off, less the optimism. None if that is unknown.
    pub corrected: Option<Table>,
    pub notes: Vec<String>,
}

pub fn validate(
    curve: &Curve,
    rule: &Rule,
    cut: usize,
    options: Options,
    watcher: Watcher,
) -> Result<Validation> {
    let runs = Runs::new(curve);
    let merging = runs.merging(curve);
    let frame =
        Frame::new(&[curve], vec![merging], options.stratify, !rule.depends_on_base_rate())?;
    let (sampler, rounding) = (Sampler::bootstrap(&frame), Rule::rounding(curve));
    let mut columns = replicate(
        options.replicates,
        9,
        3 * sampler.cost(&frame),
        watcher,
        |times: &mut Vec<Times>, block, outputs| {
            let seed = options.seed.child(block);
            sampler.draw(&frame, seed, times);
            let Chosen { mut cuts, cases, in_bag } =
                choose(rule, &Draw::all(&frame, times)[0], rounding);
            let mut out_of_bag = left_out(&frame, times, cuts);
            let mut generator = seed.child(u64::MAX).generator();
            for lane in 0..LANES {
                let (run, uniform) = (cuts.0[lane], generator.random());
                if !run.is_nan() {
                    let (level, missed) = runs.lowest_drawn(run as usize, cases.0[lane], uniform);
                    cuts.0[lane] = level as f64;
                    out_of_bag[TP].0[lane] -= missed;
                    out_of_bag[FN].0[lane] += missed;
                }
            }
            outputs[..4].copy_from_slice(&in_bag);
            outputs[4..8].copy_from_slice(&out_of_bag);
            outputs[8] = cuts;
            Ok(())
        },
    )?;

    let cuts = columns.remove(8);
    let pooled = |column: &Vec<f64>| -> f64 {
        column.iter().zip(&cuts).map(|(&cell, cut)| if cut.is_nan() { 0.0 } else { cell }).sum()
    };
    let [in_bag, out_of_bag] = [0, 4].map(|first| {
        // Those missed within a run are taken from an expected number, so a few replicates can overdraw.
        let cells: Cells = std::array::from_fn(|cell| pooled(&columns[first + cell]).max(0.0));
        [0, 1, 2, 3].map(|cell| cells[cell] / (cells[cell] + cells[cell ^ 2]))
    });
    let gaps = [TN, TP].map(|cell| in_bag[cell] - out_of_bag[cell]);
    let tables = (0..cuts.len()).filter(|&row| !cuts[row].is_nan()).map(|row| {
        [0, 4].map(|first| std::array::from_fn(|cell| columns[first + cell][row].max(0.0)))
    });
    let apparent = Table::at(curve, cut)?;
    // Rating everyone alike does the same on any people.
    let corrected = if cut == 0 || cut >= curve.levels.len() {
        Some(apparent)
    } else {
        let by = |part: f64| {
            optimism::corrected(apparent.clone(), gaps.map(|gap| part * gap), tables.clone())
        };
        by(1.0).map(|mut table| {
            if rule.is_lopsided() {
                table = optimism::doubted(table, &apparent, rule);
            }
            let doubted = optimism::part_in_doubt(&apparent, curve.levels.len());
            if doubted > 0.0 {
                table.rivals.extend(by(1.0 - doubted));
            }
            table
        })
    };

    let chosen = tally(&cuts, curve.levels.len());
    let without = options.replicates - chosen.iter().map(|(_, times)| times).sum::<usize>();
    let notes = Vec::from_iter((without > 0).then(|| {
        format!(
            "{without} of {} replicates had no cut-off that meets the criterion, and are left out.",
            options.replicates
        )
    }));
    let out_of_bag = [0, 1, 2, 3].map(|cell| out_of_bag[cell] * curve.totals.weights[cell % 2]);
    Ok(Validation { chosen, out_of_bag, corrected, notes })
}

struct Chosen {
    /// Each replicate's first best run, or NaN.
    cuts: Lanes,
    /// The cases that it drew from that run.
    cases: Lanes,
    in_bag: [Lanes; 4],
}

fn choose(rule: &Rule, draw: &Draw, rounding: f64) -> Chosen {
    let totals @ [controls, cases] = draw.totals();
    vectorized!({
        let prices = rule.prices(totals, rounding);
        let (mut least, mut cuts) = (Lanes::splat(f64::INFINITY), Lanes::splat(f64::NAN));
        let (mut level, mut below, mut best) = (0.0, [Lanes::ZERO; 2], [Lanes::ZERO; 3]);
        draw.each_level(
            #[inline(always)]
            |here| {
                let [tn, fn_] = below;
                // What rounding leaves of no false positives would make an odds ratio finite.
                let fp = where_less(controls - tn, controls * rounding, Lanes::ZERO, controls - tn);
                let loss = rule.loss(&prices, &[tn, fn_, fp, cases - fn_]);
                let bar = Lanes::from_fn(|lane| {
                    if here[CASE].0[lane] > 0.0 { least.0[lane] } else { f64::NEG_INFINITY }
                });
                cuts = where_less(loss, bar, Lanes::splat(level), cuts);
                best = [
                    where_less(loss, bar, tn, best[0]),
                    where_less(loss, bar, fn_, best[1]),
                    where_less(loss, bar, here[CASE], best[2]),
                ];
                let lowered = loss - Lanes::from_fn(|lane| loss.0[lane].abs()) * rounding;
                least = where_less(loss, bar, lowered, least);
                (level, below) = (level + 1.0, [tn + here[CONTROL], fn_ + here[CASE]]);
            },
        );
        let loss = rule.loss_of_nobody(&prices, totals);
        let [tn, fn_] = [0, 1].map(|class| where_less(loss, least, totals[class], best[class]));
        let cuts = where_less(loss, least, Lanes::splat(level), cuts);
        let cuts = where_less(Lanes::ZERO, controls * cases, cuts, Lanes::splat(f64::NAN));
        Chosen { cuts, cases: best[2], in_bag: [tn, fn_, controls - tn, cases - fn_] }
    })
}

#[inline(always)]
pub fn where_less(a: Lanes, b: Lanes, then: Lanes, otherwise: Lanes) -> Lanes {
    Lanes::from_fn(|lane| if a.0[lane] < b.0[lane] { then.0[lane] } else { otherwise.0[lane] })
}

/// The table of the people whom each replicate did not draw, at its own cut.
fn left_out(frame: &Frame, times: &[Times], cuts: Lanes) -> [Lanes; 4] {
    let mut table = [Lanes::ZERO; 4];
    vectorized!(for entry in &frame.layouts[0].entries {
        let slot = entry.slot as usize;
        let weight = never_drawn(frame.units[slot].size, &times[slot]) * entry.weight;
        let negative = where_less(Lanes::splat(entry.level() as f64), cuts, weight, Lanes::ZERO);
        table[entry.class()] += negative;
        table[2 + entry.class()] += weight - negative;
    });
    table
}

/// Of `size` people alike who share t draws, size (1 - 1/size)^t are expected to get none.
/// The choice of cut-off sees only t, so the expectation can stand in for the number.
#[inline(always)]
pub fn never_drawn(size: u32, times: &Times) -> Lanes {
    if size == 1 {
        return Lanes::from_fn(|lane| if times.0[lane] == 0 { 1.0 } else { 0.0 });
    }
    let mut expected = Lanes::splat(f64::from(size));
    let mut power = 1.0 - 1.0 / f64::from(size);
    let bits = 32 - times.0.iter().fold(0, |any, times| any | times).leading_zeros();
    for bit in 0..bits {
        let factor = |lane: usize| if times.0[lane] & (1 << bit) != 0 { power } else { 1.0 };
        expected = expected * Lanes::from_fn(factor);
        power *= power;
    }
    expected
}

/// Each level that was chosen, and how often.
fn tally(cuts: &[f64], levels: usize) -> Vec<(usize, usize)> {
    let mut times = vec![0; levels + 1];
    cuts.iter().filter(|cut| !cut.is_nan()).for_each(|&cut| times[cut as usize] += 1);
    times.into_iter().enumerate().filter(|&(_, times)| times > 0).collect()
}
