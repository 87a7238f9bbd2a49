//! A curve with fewer levels. At the cut-offs that remain, every 2x2 table is as it was.

use crate::Curve;
use crate::count::{Level, Levels};
use crate::curve::Block;
use crate::machine::threads;

/// Joins the levels from each of these rising cuts up to the next, under the first one's score.
pub fn merged(curve: &Curve, cuts: &[usize]) -> Curve {
    let levels = &curve.levels;
    let inner = cuts.iter().copied().filter(|&cut| cut < levels.len());
    let edges = Vec::from_iter([0].into_iter().chain(inner).chain([levels.len()]));
    let runs = Vec::from_iter(edges.windows(2).filter(|run| run[0] < run[1]));
    let table = threads::map(runs, |run| {
        let sums = |pair: &[Vec<f64>; 2]| pair.each_ref().map(|c| c[run[0]..run[1]].iter().sum());
        let weights = sums(&levels.weights);
        let squares = levels.squares.as_ref().map_or(weights, sums);
        Level { key: levels.keys[run[0]], weights, squares }
    });
    curve.with_levels(Levels::from_table(table, curve.is_weighted()), None)
}

/// Enough cuts to draw any indicator. Levels are joined only while they hold at most `step` of
/// each class, and a twentieth of it beyond them, since ratios move fastest at the two ends.
pub fn visible_cuts(curve: &Curve, step: f64) -> Vec<usize> {
    let (weights, totals) = (&curve.levels.weights, curve.totals.weights);
    let of_block = |block: &Block| {
        let (mut cuts, mut below, mut ceiling) = (vec![], block.below, [-1.0; 2]);
        for level in block.levels.clone() {
            let through = [0, 1].map(|class| below[class] + weights[class][level]);
            if through[0] > ceiling[0] || through[1] > ceiling[1] {
                cuts.push(level);
                ceiling = [0, 1].map(|class| {
                    let nearer_end = below[class].min(totals[class] - below[class]).max(0.0);
                    below[class] + (step * totals[class]).min(nearer_end / 20.0)
                });
            }
            below = through;
        }
        cuts
    };
    threads::map(&curve.totals.blocks, of_block).concat()
}
