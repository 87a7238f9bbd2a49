//! Numbering the distinct texts of a column.
//!
//! Millions of ids outgrow the cache. A library's table would then wait twice on every row, for
//! its slot and for the text there. This one asks for a whole batch of each ahead of their use.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::Result;
use crate::error::require;
use crate::machine::memory::{self, prefetch};

const BATCH: usize = 128;
const MOST_SLOTS_IN_CACHE: usize = 1 << 12;

#[derive(Clone, Copy)]
struct Entry<'a> {
    hash: u32,
    code: u32,
    text: &'a [u8],
}

/// Each entry is in the first free slot from its hash on. The slots are a power of two.
struct Table<'a>(Vec<Option<Entry<'a>>>);

impl<'a> Table<'a> {
    fn home(&self, hash: u32) -> usize {
        hash as usize & (self.0.len() - 1)
    }

    /// The first slot from the hash on that is free, or whose entry is the one wanted.
    #[inline(always)]
    fn find(&self, hash: u32, is_wanted: impl Fn(&Entry) -> bool) -> usize {
        let mut slot = self.home(hash);
        while self.0[slot].as_ref().is_some_and(|entry| entry.hash != hash || !is_wanted(entry)) {
            slot = (slot + 1) & (self.0.len() - 1);
        }
        slot
    }

    /// Keeps a quarter of the slots free.
    fn make_room(&mut self, entries: usize) {
        if 4 * entries > 3 * self.0.len() {
            let larger = vec![None; (4 * entries).div_ceil(3).next_power_of_two()];
            for entry in std::mem::replace(&mut self.0, larger).into_iter().flatten() {
                let slot = self.find(entry.hash, |_| false);
                self.0[slot] = Some(entry);
            }
        }
    }

    fn fetch_ahead(&self, batch: &[(u32, &[u8])]) {
        if self.0.len() > MOST_SLOTS_IN_CACHE {
            batch.iter().for_each(|&(hash, _)| prefetch(&self.0[self.home(hash)]));
            let likely = batch.iter().filter_map(|&(hash, _)| self.0[self.find(hash, |_| true)]);
            likely.for_each(|entry| prefetch(entry.text.as_ptr()));
        }
    }
}

/// Each row's index among the distinct texts, and the first row that holds each of those.
pub fn text_codes<'a>(
    mut texts: impl ExactSizeIterator<Item = &'a [u8]>,
) -> Result<(Vec<i64>, Vec<usize>)> {
    const MOST: usize = 1 << 31;
    let mut codes = memory::zeros(texts.len())?;
    let (mut table, mut first_rows, mut batch) = (Table(vec![]), vec![], vec![]);
    for (start, codes) in (0..).step_by(BATCH).zip(codes.chunks_mut(BATCH)) {
        require!(first_rows.len() < MOST, "A column can hold at most {MOST} different labels.");
        table.make_room(first_rows.len() + codes.len());
        batch.clear();
        batch.extend(texts.by_ref().take(BATCH).map(|it| (FxBuildHasher.hash_one(it) as u32, it)));
        table.fetch_ahead(&batch);
        for ((row, code), &(hash, text)) in (start..).zip(codes).zip(&batch) {
            let slot = table.find(hash, |entry| entry.text == text);
            let entry = table.0[slot].get_or_insert_with(|| {
                first_rows.push(row);
                Entry { hash, code: first_rows.len() as u32 - 1, text }
            });
            *code = entry.code.into();
        }
    }
    Ok((codes, first_rows))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(8))]

        /// Among 300,000 texts some ten pairs share their hash.
        #[test]
        fn matches_a_map(rows in prop_oneof![0..300u64, Just(400_000)], kinds in 1..10_000_000u64) {
            let texts = Vec::from_iter((0..rows).map(|row| format!("P{}", row * row % kinds)));
            let (codes, first_rows) = text_codes(texts.iter().map(String::as_bytes)).unwrap();
            let mut seen = BTreeMap::new();
            for (row, (text, code)) in texts.iter().zip(codes).enumerate() {
                let next = seen.len();
                let expected = *seen.entry(text).or_insert((next, row));
                prop_assert_eq!((code as usize, first_rows[code as usize]), expected);
            }
            prop_assert_eq!(first_rows.len(), seen.len());
        }
    }
}
