//! The rows of a table that are alike, counted.

use super::dense_ranks;
use crate::input::Numbers;
use crate::machine::memory;
use crate::{Error, Result};

/// Where each kind of row first occurs, in order, and how many rows it stands for in all.
/// Each row stands for its `repeats`, or for one.
pub fn distinct_rows(
    columns: &[Numbers],
    repeats: Option<&[i64]>,
) -> Result<(Vec<usize>, Vec<i64>)> {
    let (first, others) = columns.split_first().ok_or(Error::Unclean)?;
    let mut lengths = others.iter().map(|column| column.len()).chain(repeats.map(<[i64]>::len));
    if lengths.any(|len| len != first.len()) {
        return Err(Error::Unclean);
    }
    let (mut kinds, mut bound) = dense_ranks(*first)?;
    for &column in others {
        let (own, count) = dense_ranks(column)?;
        if bound.saturating_mul(count) <= own.len() {
            kinds.iter_mut().zip(own).for_each(|(kind, own)| *kind = *kind * count as u32 + own);
            bound *= count;
        } else {
            let pair = |(&kind, own)| u64::from(kind) * count as u64 + u64::from(own);
            let pairs = Vec::from_iter(kinds.iter().zip(own).map(pair));
            (kinds, bound) = dense_ranks(Numbers::U64(&pairs))?;
        }
    }
    let (mut sums, mut first_rows) = (memory::zeros::<i64>(bound)?, vec![]);
    for (row, &kind) in kinds.iter().enumerate() {
        let sum = &mut sums[kind as usize];
        if *sum == 0 {
            first_rows.push(row);
        }
        *sum += repeats.map_or(1, |repeats| repeats[row]);
    }
    let sums = first_rows.iter().map(|&row| sums[kinds[row] as usize]).collect();
    Ok((first_rows, sums))
}
