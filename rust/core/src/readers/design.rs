//! Who read what, as the readings themselves show it.

use std::collections::BTreeMap;

use super::ratings::{Ratings, Session};

#[derive(Debug, Clone)]
pub struct Design {
    /// The codes that are in use.
    pub modalities: Vec<usize>,
    pub readers: Vec<usize>,
    /// Each modality and reader that go together, in order.
    pub cells: Vec<[usize; 2]>,
    /// Into how many sets the modalities fall, and the readers, that share no case with each other.
    pub blocks: [usize; 2],
    pub normal: usize,
    pub diseased: usize,
    /// Readings that a reader lacks among the cases of their block.
    pub missing: usize,
    /// For each case that was read, its block of modalities and of readers.
    block_of_case: Vec<Option<[usize; 2]>>,
}

impl Design {
    pub(super) fn new(study: &Ratings, sessions: &[Session]) -> Self {
        let counts = [study.names.modalities.len(), study.names.readers.len()];
        let mut sets = counts.map(Sets::new);
        let mut first_cell = vec![None; study.truth.len()];
        // Sessions of one cell are adjacent, so a stamp tells a repeat reading from a new one.
        let (mut cells, mut stamps, mut read) = (vec![], vec![0; study.truth.len()], 0);
        for session in sessions {
            let (cell, mut joined) = ([session.modality, session.reader], None);
            if cells.last() != Some(&cell) {
                cells.push(cell);
            }
            for &case in &study.case[session.readings.clone()] {
                read += usize::from(
                    std::mem::replace(&mut stamps[case as usize], cells.len()) != cells.len(),
                );
                let first = *first_cell[case as usize].get_or_insert(cell);
                if joined.replace(first) != Some(first) {
                    (0..2).for_each(|factor| sets[factor].join(first[factor], cell[factor]));
                }
            }
        }
        let block = |cell: [usize; 2]| [0, 1].map(|factor| sets[factor].0[cell[factor]]);
        let block_of_case = Vec::from_iter(first_cell.iter().map(|cell| cell.map(block)));
        let (mut sizes, mut classes) = (BTreeMap::new(), [0, 0]);
        for (block, &diseased) in block_of_case.iter().zip(study.truth) {
            if let Some(block) = block {
                *sizes.entry(block).or_insert(0) += 1;
                classes[usize::from(diseased)] += 1;
            }
        }
        let expected: usize = cells.iter().map(|&cell| sizes[&block(cell)]).sum();
        let [modalities, readers] =
            [0, 1].map(|factor| distinct(cells.iter().map(|cell| cell[factor])));
        let blocks =
            [0, 1].map(|factor| distinct(cells.iter().map(|&cell| block(cell)[factor])).len());
        let [normal, diseased] = classes;
        Self {
            modalities,
            readers,
            cells,
            blocks,
            normal,
            diseased,
            missing: expected - read,
            block_of_case,
        }
    }

    /// Whether every reader worked under every modality.
    pub fn readers_are_crossed(&self) -> bool {
        self.cells.len() == self.modalities.len() * self.readers.len()
    }

    /// Whether each of several modalities had readers of its own.
    pub fn readers_are_nested(&self) -> bool {
        self.modalities.len() > 1 && self.cells.len() == self.readers.len()
    }

    pub fn is_fully_crossed(&self) -> bool {
        self.readers_are_crossed() && self.blocks == [1, 1] && self.missing == 0
    }

    pub fn name(&self) -> String {
        let [of_modalities, of_readers] = self.blocks;
        // Modalities with their own readers and cases part the readers too.
        let implied = if self.readers_are_nested() { of_modalities } else { 1 };
        let features = [
            (self.is_fully_crossed(), "fully crossed"),
            (self.readers_are_nested(), "readers nested in modalities"),
            (
                !self.readers_are_nested() && !self.readers_are_crossed(),
                "readers partly crossed with modalities",
            ),
            (
                of_modalities > 1 && of_modalities == self.modalities.len(),
                "cases nested in modalities",
            ),
            (
                of_modalities > 1 && of_modalities < self.modalities.len(),
                "modalities partly paired",
            ),
            (of_readers > implied && of_readers == self.readers.len(), "cases nested in readers"),
            (of_readers > implied && of_readers < self.readers.len(), "split-plot"),
        ];
        let found =
            Vec::from_iter(features.iter().filter(|feature| feature.0).map(|feature| feature.1));
        if found.is_empty() { "partly crossed".into() } else { found.join(", ") }
    }

    /// A modality and a reader who lacks it.
    pub(super) fn absent_cell(&self) -> Option<[usize; 2]> {
        let mut all =
            self.modalities.iter().flat_map(|&m| self.readers.iter().map(move |&r| [m, r]));
        all.find(|cell| self.cells.binary_search(cell).is_err())
    }

    /// The numbers of each modality's cells.
    pub(super) fn arms(&self) -> Vec<Vec<usize>> {
        let numbers = Vec::from_iter(0..self.cells.len());
        numbers.chunk_by(|&a, &b| self.cells[a][0] == self.cells[b][0]).map(<[_]>::to_vec).collect()
    }

    /// The sets of cases whose sizes the design fixed: each class in each block.
    pub(super) fn strata(&self, truth: &[bool]) -> Vec<Vec<u32>> {
        let mut strata = BTreeMap::<_, Vec<u32>>::new();
        for (case, stratum) in self.block_of_case.iter().zip(truth).enumerate() {
            strata.entry(stratum).or_default().push(case as u32);
        }
        strata.into_values().collect()
    }
}

pub(super) fn distinct(codes: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut codes = Vec::from_iter(codes);
    codes.sort_unstable();
    codes.dedup();
    codes
}

/// Each member's set, named by one of its members.
struct Sets(Vec<usize>);

impl Sets {
    fn new(members: usize) -> Self {
        Self((0..members).collect())
    }

    fn join(&mut self, a: usize, b: usize) {
        let (kept, lost) = (self.0[a], self.0[b]);
        if kept != lost {
            self.0.iter_mut().filter(|set| **set == lost).for_each(|set| *set = kept);
        }
    }
}
