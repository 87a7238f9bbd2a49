//! Labels and ids that are text, of which a registry may hold millions.

use super::key::{Key, key_of_float};
use crate::machine::{memory, threads};

/// Texts in UTF-8, end to end.
#[derive(Default)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    pub fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.ends.len()).map(|place| self.get(place))
    }

    pub fn take(&self, places: &[usize]) -> Self {
        let mut taken = Self::default();
        let text = |at: usize| {
            let text = self.get(places[at]);
            memory::prefetch(text.as_ptr());
            text
        };
        memory::in_two_steps(places.len(), text, |_, text| taken.push(text));
        taken
    }

    fn get(&self, place: usize) -> &[u8] {
        &self.bytes[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    /// Their places, sorted by code point.
    pub fn order(&self) -> Vec<usize> {
        // A text's place, below the first bytes that are its own, sorts as one number.
        const PLACE_BITS: u32 = 40;
        let first = self.iter().next().unwrap_or_default();
        let shared = self.iter().fold(first.len(), |shared, text| {
            first[..shared].iter().zip(text).take_while(|(a, b)| a == b).count()
        });
        let key = |(text, place): (&[u8], u128)| {
            let start = std::array::from_fn(|at| text.get(shared + at).copied().unwrap_or(0));
            u128::from_be_bytes(start) >> PLACE_BITS << PLACE_BITS | place
        };
        let place = |key: u128| (key % (1 << PLACE_BITS)) as usize;
        let mut keys = Vec::from_iter(self.iter().zip(0..).map(key));
        threads::sort_by_key(&mut keys, |&key| key);
        for alike in keys.chunk_by_mut(|a, b| a >> PLACE_BITS == b >> PLACE_BITS) {
            threads::sort_by_key(alike, |&key| (self.get(place(key)), key));
        }
        keys.into_iter().map(place).collect()
    }

    /// Their places with numbers first, by size, and then text whatever its letter case, with
    /// site 2 before site 10.
    pub fn reading_order(&self) -> Vec<usize> {
        let mut keys = Self::default();
        for text in self.iter() {
            write_reading_key(&String::from_utf8_lossy(text), &mut keys.bytes);
            keys.push(text);
        }
        keys.order()
    }
}

fn write_reading_key(text: &str, key: &mut Vec<u8>) {
    const END: u8 = 0;
    const NUMBER: u8 = 1;
    const WORDS: u8 = 2;
    match text.parse::<f64>() {
        // "inf" and "nan" are words.
        Ok(number) if text.ends_with(|last: char| last.is_ascii_digit()) => {
            key.push(NUMBER);
            key.extend((key_of_float(number) ^ Key::MIN).to_be_bytes());
        }
        _ => key.push(WORDS),
    }
    let lower = text.to_lowercase();
    for run in lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([NUMBER, digits.len().min(255) as u8]);
            key.extend(digits);
        } else {
            key.extend(run);
        }
    }
    key.push(END);
}
