//! Numbering the distinct texts of a column.
//!
//! Millions of ids outgrow the cache. A library's table would then wait twice on every row, for
//! its slot and for a long text there. This one asks for a whole batch of each ahead of their use.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::Result;
use crate::error::require;
use crate::machine::memory::{self, prefetch};

const BATCH: usize = 128;
const MOST_SLOTS_IN_CACHE: usize = 1 << 12;

/// Most ids and labels are short enough to lie in their slot, which spares a visit to the text.
#[derive(Clone, Copy, PartialEq)]
enum Text<'a> {
    /// Its length, and its first and last bytes, which may overlap.
    Short(u8, u64, u64),
    Long(&'a [u8]),
}

impl<'a> Text<'a> {
    #[inline(always)]
    fn new(text: &'a [u8]) -> Self {
        fn ends<const N: usize>(text: &[u8]) -> Option<[[u8; N]; 2]> {
            Some([*text.first_chunk()?, *text.last_chunk()?])
        }
        let [first, last] = if text.len() > 16 {
            return Self::Long(text);
        } else if let Some(ends) = ends(text) {
            ends.map(u64::from_le_bytes)
        } else if let Some(ends) = ends(text) {
            ends.map(|end| u32::from_le_bytes(end).into())
        } else if let &[first, ..] = text {
            let [middle, last] = [text.len() / 2, text.len() - 1].map(|at| text[at]);
            [u16::from_le_bytes([first, middle]).into(), last.into()]
        } else {
            [0; 2]
        };
        Self::Short(text.len() as u8, first, last)
    }
}

/// Two to a line of the cache.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Entry<'a> {
    hash: u32,
    code: u32,
    text: Text<'a>,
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

    /// The slot at which a search starts, and the next line of the cache, into which it may run.
    #[inline(always)]
    fn fetch_slots(&self, hash: u32) {
        let slot = self.0.as_ptr().wrapping_add(self.home(hash));
        [slot, slot.wrapping_add(2)].into_iter().for_each(prefetch);
    }

    fn fetch_long_texts(&self, batch: &[(u32, Text)]) {
        for &(hash, _) in batch.iter().filter(|(_, text)| matches!(text, Text::Long(_))) {
            if let Some(Entry { text: Text::Long(text), .. }) = self.0[self.find(hash, |_| true)] {
                [&text[0], &text[text.len() - 1]].into_iter().for_each(|end| prefetch(end));
            }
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
        // Slots arrive while the next texts are hashed.
        batch.extend(texts.by_ref().take(BATCH).map(|text| {
            let hash = FxBuildHasher.hash_one(text) as u32;
            table.fetch_slots(hash);
            (hash, Text::new(text))
        }));
        if table.0.len() > MOST_SLOTS_IN_CACHE {
            table.fetch_long_texts(&batch);
        }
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

    #[test]
    fn every_byte_and_the_length_tell_texts_apart() {
        for (len, byte) in (0..20).flat_map(|len| [(len, 0), (len, b'a')]) {
            let texts = [vec![byte; len], vec![byte; len + 1]];
            assert!(Text::new(&texts[0]) != Text::new(&texts[1]));
            for at in 0..len {
                let mut other = texts[0].clone();
                other[at] = b'b';
                assert!(Text::new(&texts[0]) != Text::new(&other));
            }
        }
    }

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
