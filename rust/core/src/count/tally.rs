//! Few distinct scores: one pass into small hash tables, given up as soon as one fills.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::ranker::Ranker;
use super::{Cell, Level, Levels};
use crate::Result;
use crate::input::{BATCH, Key, Rows, Seen};
use crate::machine::simd::vectorized;
use crate::machine::{memory, threads};

/// Below this many rows, ranking costs less than setting up a table.
const FEWEST_ROWS: usize = 1024;
const MOST_SLOTS: usize = 1 << 15;
/// Up to this many levels, comparing a score with each costs less than looking it up.
const MOST_LEVELS_COMPARED: usize = 8;

/// The levels, unless there are too many for a table.
pub fn levels(rows: &Rows) -> Result<Option<Levels>> {
    if rows.len() < FEWEST_ROWS {
        return Ok(None);
    }
    let given_up = AtomicBool::new(false);
    let tasks = threads::ranges(rows.len(), (rows.len() / 16).max(1 << 16));
    let parts = threads::map(tasks, |range| {
        let part = if given_up.load(Relaxed) { None } else { tally(rows, range) };
        given_up.fetch_or(part.is_none(), Relaxed);
        part
    });
    let Some((tables, seen)): Option<(Vec<_>, Vec<_>)> = parts.into_iter().collect() else {
        return Ok(None);
    };
    Seen::check_all(seen)?;
    Ok(Some(Levels::from_table(tables.concat(), rows.weights.sampling.is_some())))
}

fn tally(rows: &Rows, range: Range<usize>) -> Option<(Vec<Level>, Seen)> {
    if rows.weights.is_plain() {
        let add = |people: &mut u32, _| *people += 1;
        tally_with(rows, range, add, |people| [f64::from(people); 2])
    } else {
        let add = |[sum, squares]: &mut [f64; 2], row| {
            let (people, weight) = rows.weights.of(row);
            *sum += people * weight;
            *squares += people * weight * weight;
        };
        tally_with(rows, range, add, |sums| sums)
    }
}

/// `add` puts a row into a class's sum, and `read` gives that sum's weight and squares.
fn tally_with<Sum: Copy + Default>(
    rows: &Rows,
    range: Range<usize>,
    add: impl Fn(&mut Sum, usize),
    read: impl Fn(Sum) -> [f64; 2],
) -> Option<(Vec<Level>, Seen)> {
    let mut table =
        Table::<Sum>::new((range.len() / 16).next_power_of_two().clamp(128, MOST_SLOTS));
    let (mut keys, mut classes, mut seen) = ([0; BATCH], [0; BATCH], Seen::default());
    for start in range.clone().step_by(BATCH) {
        let len = BATCH.min(range.end - start);
        seen |= rows.read(start, &mut keys[..len], &mut classes[..len]);
        table.add_all(&keys[..len], &classes[..len], |sum, i| add(sum, start + i))?;
    }
    let level = |&slot: &usize| {
        let (key, sums) = table.slots[slot];
        let [controls, cases] = sums.map(&read);
        Level { key, weights: [controls[0], cases[0]], squares: [controls[1], cases[1]] }
    };
    Some((table.used.iter().map(level).collect(), seen))
}

/// Open addressing. The key 0 owns slot 0 from the start, so elsewhere a 0 marks a free slot.
struct Table<Sum> {
    slots: Vec<(Key, [Sum; 2])>,
    used: Vec<usize>,
}

impl<Sum: Copy + Default> Table<Sum> {
    fn new(slots: usize) -> Self {
        Self { slots: vec![(0, [Sum::default(); 2]); slots], used: vec![0] }
    }

    #[inline(never)]
    fn add_all(
        &mut self,
        keys: &[Key],
        classes: &[u8],
        add: impl Fn(&mut Sum, usize),
    ) -> Option<()> {
        let mask = self.slots.len() - 1;
        let mut homes = [0u16; BATCH];
        vectorized!(
            homes.iter_mut().zip(keys).for_each(|(home, &key)| *home = hash(key) & mask as u16)
        );
        let slots = &mut self.slots[..];
        for (i, ((&key, &class), &home)) in keys.iter().zip(classes).zip(&homes).enumerate() {
            let mut slot = &mut slots[usize::from(home)];
            if slot.0 != key {
                slot = Self::find_or_claim(slots, &mut self.used, usize::from(home), key)?;
            }
            add(&mut slot.1[usize::from(class & 1)], i);
        }
        Some(())
    }

    #[cold]
    fn find_or_claim<'a>(
        slots: &'a mut [(Key, [Sum; 2])],
        used: &mut Vec<usize>,
        mut slot: usize,
        key: Key,
    ) -> Option<&'a mut (Key, [Sum; 2])> {
        while slots[slot].0 != key {
            if slots[slot].0 == 0 && slot != 0 {
                if 4 * used.len() >= slots.len() {
                    return None;
                }
                slots[slot].0 = key;
                used.push(slot);
            } else {
                slot = (slot + 1) % slots.len();
            }
        }
        Some(&mut slots[slot])
    }
}

/// Whole floats differ in their high bits and integers in their low bits, so both are mixed in.
#[inline(always)]
fn hash(key: Key) -> u16 {
    let folded = (key as u32).wrapping_add(((key >> 32) as u32).rotate_left(19));
    (folded.wrapping_mul(0x9E37_79B1) >> 17) as u16
}

/// The cell of each row, by looking its score up among the levels.
pub fn cells(rows: &Rows, levels: &Levels) -> Result<Vec<Cell>> {
    const TASK: usize = 64 * BATCH;
    let mut ranker = Ranker::default();
    ranker.index(&levels.keys, rows.scores.is_float());
    let mut cells = memory::zeros(rows.len())?;
    threads::map(cells.chunks_mut(TASK).enumerate(), |(task, cells)| {
        let (mut keys, mut classes) = ([0; BATCH], [0; BATCH]);
        for (batch, cells) in cells.chunks_mut(BATCH).enumerate() {
            let (keys, classes) = (&mut keys[..cells.len()], &mut classes[..cells.len()]);
            let _checked_by_the_tally = rows.read(task * TASK + batch * BATCH, keys, classes);
            if levels.len() > MOST_LEVELS_COMPARED {
                ranker.count_below(keys, cells);
            } else {
                vectorized!(for &level in levels.keys.iter().skip(1) {
                    for (reached, &key) in cells.iter_mut().zip(&*keys) {
                        *reached += Cell::from(key >= level);
                    }
                });
            }
            vectorized!(for (cell, &class) in cells.iter_mut().zip(&*classes) {
                *cell = 2 * *cell + Cell::from(class);
            });
        }
    });
    Ok(cells)
}
