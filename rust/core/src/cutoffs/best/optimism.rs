//! How much choosing a cut-off flatters its sensitivity and its specificity.
//!
//! Replicates choose other cut-offs than the sample, with other cells. A share of people that is
//! a small correction to theirs could empty one of the sample's, so it is carried over in log odds.

use super::Rule;
use crate::input::{CASE, CONTROL};
use crate::table::{Cells, FN, FP, TN, TP, Table};

/// A replicate's choice follows two doses of noise, the sample's and its own, so the gap between
/// its two sets of people is √2 times the sample's optimism. That is exact for a useless score
/// in a large sample. Where the criterion has a smooth peak the factor is 2^(2/3), and this one
/// errs towards caution by an eighth.
pub const SHARE_OF_GAP: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// The part of a person by which a correction is doubted, if the cell holds so many people. In
/// simulations, half was too little for a cell of two, or for a rule that sets the classes against
/// each other.
fn doubt(people: f64, rule: &Rule) -> f64 {
    if people < 2.5 || rule.requires_predictive_value() { 2.0 / 3.0 } else { 0.45 }
}

/// Set by simulation.
const FEW_CLUSTERS: f64 = 30.0;

/// The cells of the controls and of the cases, right before wrong.
const CLASSES: [(usize, usize); 2] = [(TN, FP), (TP, FN)];

/// The table less its optimism, or None if the replicates cannot tell. `gaps` holds how much
/// better all their drawn controls and cases did than all those left out. `replicates` holds the
/// table of each one's people drawn and left out.
pub fn corrected(
    apparent: Table,
    gaps: [f64; 2],
    replicates: impl Iterator<Item = [Cells; 2]> + Clone,
) -> Option<Table> {
    if gaps.iter().any(|gap| gap.is_nan()) {
        return None;
    }
    let moves = [CONTROL, CASE].map(|class| {
        let (right, wrong) = CLASSES[class];
        let share = |cells: &Cells| cells[right] / (cells[right] + cells[wrong]);
        let size = independent_size(&apparent, right, wrong);
        // Laplace's rule gives an empty cell finite log odds.
        let smoothed = |share: f64| (share * size + 1.0) / (size + 2.0);

        // A step in log odds moves a share p by p (1 - p) times as much.
        let (slopes, count) = replicates.clone().fold((0.0, 0.0), |(sum, count), tables| {
            let [drawn, left_out] = tables.each_ref().map(share);
            let p = smoothed(if left_out.is_nan() { drawn } else { drawn.midpoint(left_out) });
            (sum + p * (1.0 - p), count + 1.0)
        });
        let step = SHARE_OF_GAP * gaps[class] / (slopes / count);

        let p = smoothed(share(&apparent.cells));
        let (from, to, rest) = if step > 0.0 { (right, wrong, 1.0 - p) } else { (wrong, right, p) };
        (from, to, 1.0 / (1.0 + rest * libm::expm1(step.abs())))
    });
    Some(moved(apparent, moves))
}

/// The corrected table with a rival on each side, since the correction of a small cell is itself
/// uncertain. One takes back up to [`doubt`] of it in each class. In the other each class has at
/// least as many errors, which replicates cannot find if the sample has none near the cut-off.
pub fn doubted(corrected: Table, apparent: &Table, rule: &Rule) -> Table {
    let rival = |errors_of: fn(f64, f64, f64) -> f64| {
        let moves = CLASSES.map(|(right, wrong)| {
            let (rights, errors) = (corrected.cells[right], corrected.cells[wrong]);
            let person = (rights + errors) / independent_size(apparent, right, wrong);
            let doubt =
                person * doubt(apparent.cells[right].min(apparent.cells[wrong]) / person, rule);
            match errors_of(errors, apparent.cells[wrong], doubt) - errors {
                0.0 => (right, wrong, 1.0),
                more if more > 0.0 => (right, wrong, (1.0 - more / rights).max(0.0)),
                more => (wrong, right, (1.0 + more / errors).max(0.0)),
            }
        });
        Table { is_rival: true, ..moved(corrected.clone(), moves) }
    };
    let rivals = vec![
        rival(|errors, seen, doubt| seen.max(errors - doubt).min(errors + doubt)),
        rival(|errors, _, doubt| errors.max(doubt)),
    ];
    Table { rivals, ..corrected }
}

/// One heavy person or cluster near the cut-off can make a correction far too large. So a part of it
/// is in doubt, which with clusters falls as a class fills more than [`FEW_CLUSTERS`].
pub fn part_in_doubt(table: &Table, levels: usize) -> f64 {
    let [controls, cases] = CLASSES.map(|(right, wrong)| independent_size(table, right, wrong));
    let of_design = match table.clusters {
        _ if table.weighted_df != [f64::INFINITY; 2] => 0.4,
        Some(_) => 0.5 * (FEW_CLUSTERS / controls.min(cases)).min(1.0).powi(2),
        None => 0.0,
    };
    share_tied(levels, controls + cases).max(of_design)
}

/// On a short scale the gap is large if two cut-offs happen to tie and nearly 0 if not, whatever the
/// optimism is. So a correction is in doubt as far as independent people share scores.
pub fn share_tied(levels: usize, people: f64) -> f64 {
    // Rounding in sums of weights must not make a tie.
    Some(1.0 - levels as f64 / people).filter(|&share| share > 1e-9).unwrap_or(0.0)
}

/// Kish's size of a class, with a cluster as one person.
fn independent_size(table: &Table, a: usize, b: usize) -> f64 {
    let squares = match &table.clusters {
        Some(spread) => spread.products[a][a] + 2.0 * spread.products[a][b] + spread.products[b][b],
        None => table.squares[a] + table.squares[b],
    };
    let total = table.cells[a] + table.cells[b];
    total * (total / squares)
}

/// The table when each cell `from` keeps a part of its people, and the others go `to` another.
fn moved(mut table: Table, moves: [(usize, usize, f64); 2]) -> Table {
    let shift = |mut cells: Cells| {
        for (from, to, kept) in moves {
            (cells[from], cells[to]) = (cells[from] * kept, cells[to] + cells[from] * (1.0 - kept));
        }
        cells
    };
    // Every cluster gives up the same part of a cell, so their covariance moves with the cells.
    (table.cells, table.squares) = (shift(table.cells), shift(table.squares));
    if let Some(spread) = &mut table.clusters {
        let rows = spread.products.map(shift);
        spread.products = [0, 1, 2, 3].map(|column| shift(rows.map(|row| row[column])));
        spread.is_moved = true;
    }
    table
}
