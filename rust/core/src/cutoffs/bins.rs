//! Several cut-offs at once: the bins between them.

use crate::count::Levels;
use crate::curve::Units;
use crate::error::require;
use crate::table::Table;
use crate::{Curve, Result};

/// For each bin, the table in which its people are the positives. That table's PPV is the bin's
/// rate and its positive likelihood ratio the bin's, so they need no intervals of their own.
pub fn bin_tables(curve: &Curve, cuts: &[usize]) -> Result<Vec<Table>> {
    let edges = [&[0], cuts, &[curve.levels.len()]].concat();
    require!(edges.is_sorted(), "The cut-offs must run from the least risky to the most.");
    let bins: Vec<_> = edges.windows(2).map(|pair| pair[0]..pair[1]).collect();
    let sum = |values: &[f64]| values.iter().fold(0.0, |sum, value| sum + value);
    let by_bin = |column: &Vec<f64>| bins.iter().map(|bin| sum(&column[bin.clone()])).collect();
    let weights: [Vec<f64>; 2] = curve.levels.weights.each_ref().map(by_bin);
    let squares = curve.levels.squares.as_ref().map(|squares| squares.each_ref().map(by_bin));
    let table = |bin: usize| {
        let out_and_in = |columns: &[Vec<f64>; 2]| {
            columns
                .each_ref()
                .map(|sums| vec![sum(&sums[..bin]) + sum(&sums[bin + 1..]), sums[bin]])
        };
        let levels = Levels {
            keys: vec![0, 1],
            weights: out_and_in(&weights),
            squares: squares.as_ref().map(out_and_in),
        };
        let inside = |cell: u32| u32::from(bins[bin].contains(&(cell as usize / 2)));
        let units = curve.clusters().map(|(units, _)| Units {
            cells: units.cells.iter().map(|&cell| 2 * inside(cell) + cell % 2).collect(),
            people: units.people.clone(),
        });
        Table::at(&curve.with_levels(levels, units), 1)
    };
    (0..bins.len()).map(table).collect()
}
