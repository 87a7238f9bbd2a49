//! Text of a fixed width, as NumPy holds it.

use rustc_hash::FxHashMap;

use crate::machine::memory;
use crate::{Error, Result};

/// Each row's index among the distinct texts, and the first row that holds each of those.
pub fn text_codes(bytes: &[u8], width: usize) -> Result<(Vec<i64>, Vec<usize>)> {
    let mut codes = memory::zeros(bytes.len().checked_div(width).ok_or(Error::Unclean)?)?;
    let (mut code_of, mut first_rows) = (FxHashMap::default(), vec![]);
    for (row, (code, text)) in codes.iter_mut().zip(bytes.chunks_exact(width)).enumerate() {
        *code = *code_of.entry(text).or_insert_with(|| {
            first_rows.push(row);
            first_rows.len() as i64 - 1
        });
    }
    Ok((codes, first_rows))
}
