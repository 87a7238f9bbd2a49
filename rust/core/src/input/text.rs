//! Text as codes, in the order of first appearance.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::machine::memory;

/// Each row's index among the distinct texts, and the first row that holds each of those.
pub fn text_codes<Text: Hash + Eq>(
    texts: impl ExactSizeIterator<Item = Text>,
) -> Result<(Vec<i64>, Vec<usize>)> {
    let mut codes = memory::zeros(texts.len())?;
    let (mut code_of, mut first_rows) = (FxHashMap::default(), vec![]);
    for (row, (code, text)) in codes.iter_mut().zip(texts).enumerate() {
        *code = *code_of.entry(text).or_insert_with(|| {
            first_rows.push(row);
            first_rows.len() as i64 - 1
        });
    }
    Ok((codes, first_rows))
}
