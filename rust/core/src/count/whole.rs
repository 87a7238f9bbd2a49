//! Scores that are small whole numbers, as ratings, categories and codes are. Each has a place of
//! its own in one table, so nothing is hashed or searched.

use std::ops::Range;

use super::{Cell, Level, Levels};
use crate::Result;
use crate::input::{BATCH, PLACES, Rows, Seen};
use crate::machine::simd::vectorized;
use crate::machine::{memory, threads};

const TASK: usize = 128 * BATCH;
/// Most other scores give themselves away in so many rows.
const ROWS_TRIED: usize = 8;
/// Up to this many codes, comparing a vector of rows with each costs less than counting singly.
const MOST_CODES_COMPARED: u16 = 32;

/// How many rows have each code, which is `2 * place + class`.
pub struct Whole([u32; 2 * PLACES]);

impl Whole {
    /// None if the rows have weights, or some score is not such a number.
    pub fn new(rows: &Rows) -> Result<Option<Self>> {
        if !could_be(rows) {
            return Ok(None);
        }
        Self::sum(threads::map(threads::ranges(rows.len(), TASK), |task| count(rows, task, None)))
    }

    /// With the cell of each row. The rows are read once: a code waits in its cell's place.
    pub fn with_cells(rows: &Rows) -> Result<Option<(Self, Vec<Cell>)>> {
        if !could_be(rows) {
            return Ok(None);
        }
        let mut cells = memory::zeros(rows.len())?;
        let tasks = threads::ranges(rows.len(), TASK).zip(cells.chunks_mut(TASK));
        let parts = threads::map(tasks, |(task, codes)| count(rows, task, Some(codes)));
        let whole = Self::sum(parts)?;
        whole.iter().for_each(|whole| whole.renumber(&mut cells, rows.scores.lower_is_riskier));
        Ok(whole.map(|whole| (whole, cells)))
    }

    fn sum(parts: Vec<Option<(Self, Seen)>>) -> Result<Option<Self>> {
        let (mut total, mut seen) = ([0; 2 * PLACES], Seen::default());
        for part in &parts {
            let Some((Self(counts), own)) = part else { return Ok(None) };
            total.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            seen |= *own;
        }
        seen.check().map(|()| Some(Self(total)))
    }

    /// The places that hold anybody, with their controls and cases.
    fn filled(&self) -> impl DoubleEndedIterator<Item = (usize, [u32; 2])> {
        self.0.as_chunks().0.iter().copied().enumerate().filter(|(_, people)| *people != [0; 2])
    }

    pub fn levels(&self, rows: &Rows) -> Levels {
        let level = |(place, people): (usize, [u32; 2])| {
            let weights = people.map(f64::from);
            Level { key: rows.scores.key_of_place(place), weights, squares: weights }
        };
        Levels::from_table(self.filled().map(level).collect(), false)
    }

    /// From codes to cells. They are the same if the scores count up from 0 without a gap.
    fn renumber(&self, codes: &mut [Cell], lower_is_riskier: bool) {
        let mut places = Vec::from_iter(self.filled().map(|(place, _)| place));
        if lower_is_riskier {
            places.reverse();
        }
        if places.iter().copied().eq(0..places.len()) {
            return;
        }
        let mut cell_of = [[0; 2]; PLACES];
        (0..).zip(places).for_each(|(level, place)| cell_of[place] = [2 * level, 2 * level + 1]);
        let cell_of = cell_of.as_flattened();
        threads::map(codes.chunks_mut(TASK), |codes| {
            codes.iter_mut().for_each(|code| *code = cell_of[*code as usize % (2 * PLACES)]);
        });
    }
}

fn could_be(rows: &Rows) -> bool {
    let first_rows = &mut [0; ROWS_TRIED][..rows.len().min(ROWS_TRIED)];
    rows.weights.is_plain() && rows.scores.values.places(0, first_rows)
}

/// One task's rows, whose codes go into `kept` if they are wanted.
fn count(rows: &Rows, task: Range<usize>, mut kept: Option<&mut [u32]>) -> Option<(Whole, Seen)> {
    let (mut codes, mut classes, mut seen) = ([0; BATCH], [0; BATCH], Seen::default());
    let mut counts = [0; 2 * PLACES];
    for start in task.clone().step_by(BATCH) {
        let len = BATCH.min(task.end - start);
        let (codes, classes) = (&mut codes[..len], &mut classes[..len]);
        if !rows.scores.values.places(start, codes) {
            return None;
        }
        seen |= rows.outcome.classes(start, classes);
        vectorized!(for (code, &class) in codes.iter_mut().zip(&*classes) {
            *code = 2 * *code + u16::from(class);
        });
        add_counts(codes, &mut counts);
        if let Some(kept) = &mut kept {
            vectorized!(for (kept, &code) in kept[start - task.start..].iter_mut().zip(&*codes) {
                *kept = code.into();
            });
        }
    }
    Some((Whole(counts), seen))
}

/// Adds how often each code occurs in one batch.
pub(crate) fn add_counts(codes: &[u16], counts: &mut [u32]) {
    vectorized!({
        let (low, high) =
            codes.iter().fold((u16::MAX, 0), |(low, high), &code| (low.min(code), high.max(code)));
        if high.saturating_sub(low) < MOST_CODES_COMPARED {
            for wanted in low..=high {
                let found = codes.iter().fold(0, |found, &code| found + u16::from(code == wanted));
                counts[usize::from(wanted)] += u32::from(found);
            }
        } else {
            codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
        }
    })
}
