//! From rows to the distinct scores in order, with the weight of each class at each.
//!
//! Small whole numbers are counted in place, and other scores with few distinct values are tallied
//! in hash tables. Many are partitioned into buckets that fit the cache, and each bucket is ranked.
//! Nothing is sorted by comparison unless it is skewed.

mod distinct;
mod levels;
mod pairs;
mod partition;
mod ranker;
mod ranking;
mod tally;
mod tree;
mod whole;

pub use distinct::distinct_rows;
pub use levels::{Level, Levels};
pub use pairs::auc;
use whole::Whole;
pub(crate) use whole::add_counts;

use crate::Result;
use crate::input::{Key, Numbers, Rows};

/// A row's level and class in one number, `2 * level + class`.
pub type Cell = u32;

/// The levels of the rows.
pub fn levels(rows: &Rows) -> Result<Levels> {
    rows.check()?;
    levels_of_checked(rows)
}

fn levels_of_checked(rows: &Rows) -> Result<Levels> {
    match few_levels(rows)? {
        Some(levels) => Ok(levels),
        None => Ok(ranking::levels(rows, false)?.0),
    }
}

/// The levels, if they are few enough to be counted without ranking the rows.
fn few_levels(rows: &Rows) -> Result<Option<Levels>> {
    Whole::new(rows)?.map_or_else(|| tally::levels(rows), |whole| Ok(Some(whole.levels(rows))))
}

/// The levels, and the cell that each row fell in.
pub fn levels_and_cells(rows: &Rows) -> Result<(Levels, Vec<Cell>)> {
    rows.check()?;
    if let Some((whole, cells)) = Whole::with_cells(rows)? {
        return Ok((whole.levels(rows), cells));
    }
    match tally::levels(rows)? {
        Some(levels) => tally::cells(rows, &levels).map(|cells| (levels, cells)),
        None => ranking::levels(rows, true),
    }
}

/// Each value's position among the distinct values, and how many of those there are.
pub fn dense_ranks(values: Numbers) -> Result<(Vec<u32>, usize)> {
    ranks_and_keys(values).map(|(ranks, keys)| (ranks, keys.len()))
}

/// The same, with the distinct values' keys.
pub fn ranks_and_keys(values: Numbers) -> Result<(Vec<u32>, Vec<Key>)> {
    let no_cases = vec![0; values.len()];
    let (levels, mut cells) = levels_and_cells(&Rows::plain(Numbers::U8(&no_cases), values))?;
    cells.iter_mut().for_each(|cell| *cell /= 2);
    Ok((cells, levels.keys))
}
