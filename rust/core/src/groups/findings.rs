//! The groups' estimates as columns. There can be millions, and they share a few texts.

use rustc_hash::FxHashMap;

use crate::estimate::Estimate;

/// What an estimate is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    /// The score's place. The risks are numbered on from the scores.
    pub source: usize,
    /// The place among that score's cuts.
    pub cut: Option<usize>,
    pub name: &'static str,
}

#[derive(Default)]
pub struct Findings {
    /// The group, the source, and 0 or one more than the cut's place.
    pub places: Vec<[u32; 3]>,
    /// The value, its standard error and its limits.
    pub numbers: Vec<[f64; 4]>,
    /// Where the name, the method and the notes are in `texts`.
    pub words: Vec<[u32; 3]>,
    pub texts: Vec<String>,
    known: FxHashMap<String, u32>,
}

impl Findings {
    pub(super) fn push(&mut self, group: u32, subject: Subject, estimate: &Estimate) {
        let Estimate { value, se, limits: [low, high], method, notes } = estimate;
        let cut = subject.cut.map_or(0, |cut| cut + 1);
        self.places.push([group, subject.source as u32, cut as u32]);
        self.numbers.push([*value, *se, *low, *high]);
        let words = [subject.name, method, &notes.join(" ")].map(|text| self.place_of(text));
        self.words.push(words);
    }

    pub(super) fn append(&mut self, other: Self) {
        let places = Vec::from_iter(other.texts.iter().map(|text| self.place_of(text)));
        self.words.extend(other.words.iter().map(|words| words.map(|old| places[old as usize])));
        self.places.extend(other.places);
        self.numbers.extend(other.numbers);
    }

    fn place_of(&mut self, text: &str) -> u32 {
        if let Some(&place) = self.known.get(text) {
            return place;
        }
        let place = self.texts.len() as u32;
        self.known.insert(text.into(), place);
        self.texts.push(text.into());
        place
    }
}
