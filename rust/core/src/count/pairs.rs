//! The bare AUC, by counting the pairs that cases win. It needs no table of levels.

use std::cell::RefCell;

use super::partition::{Partition, STRIPE};
use super::ranker::Ranker;
use crate::Result;
use crate::curve::Totals;
use crate::input::{CASE, CONTROL, Key, Rows, Weights};
use crate::machine::threads;

/// The chance that a case outscores a control, ties counting half. NaN if a class is empty.
pub fn auc(rows: &Rows) -> Result<f64> {
    rows.check()?;
    if !rows.weights.is_plain() {
        // Passed as counts, sampling weights are spared the sums of squares that only variances use.
        let weights = match rows.weights {
            Weights { count: None, sampling } => Weights { count: sampling, sampling: None },
            both => both,
        };
        return Ok(Totals::checked(&super::levels_of_checked(&Rows { weights, ..*rows })?)?.area);
    }
    if let Some(levels) = super::few_levels(rows)? {
        return Ok(Totals::new(&levels).area);
    }
    let buckets =
        if rows.len() <= STRIPE { vec![count_whole(rows)?] } else { count_buckets(rows)? };
    let (mut twice_wins, mut controls, mut cases) = (0, 0, 0);
    for (sizes, within) in buckets {
        twice_wins += within + 2 * sizes[CASE] as u64 * controls;
        controls += sizes[CONTROL] as u64;
        cases += sizes[CASE] as u64;
    }
    Ok(twice_wins as f64 / (2 * cases * controls) as f64)
}

/// A bucket's class sizes, and twice the pairs that its cases win over its own controls.
type Counted = ([usize; 2], u64);

#[derive(Default)]
struct Scratch {
    keys: Vec<Key>,
    classes: Vec<u8>,
    by_class: [Vec<Key>; 2],
    ranker: Ranker,
}

thread_local! {
    /// Kept between calls, because allocating would be most of a small call's time.
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

fn count_whole(rows: &Rows) -> Result<Counted> {
    SCRATCH.with_borrow_mut(|scratch| {
        let Scratch { keys, classes, by_class: [controls, cases], .. } = scratch;
        for keys in [&mut *keys, controls, cases] {
            keys.resize(rows.len(), 0);
        }
        classes.resize(rows.len(), 0);
        rows.read(0, keys, classes).check()?;
        // Writing to both and advancing one avoids a branch that cannot be predicted.
        let mut n_cases = 0;
        for (row, (&key, &class)) in keys.iter().zip(classes.iter()).enumerate() {
            cases[n_cases] = key;
            controls[row - n_cases] = key;
            n_cases += usize::from(class);
        }
        cases.truncate(n_cases);
        controls.truncate(rows.len() - n_cases);
        Ok(scratch.count(rows.scores.is_float()))
    })
}

fn count_buckets(rows: &Rows) -> Result<Vec<Counted>> {
    let partition = Partition::new(rows, false)?;
    Ok(threads::map(0..partition.buckets(), |bucket| {
        let sizes = partition.sizes(bucket);
        if sizes.contains(&0) || partition.only_key(bucket).is_some() {
            return (sizes, sizes[CONTROL] as u64 * sizes[CASE] as u64);
        }
        SCRATCH.with_borrow_mut(|scratch| {
            for (class, keys) in scratch.by_class.iter_mut().enumerate() {
                keys.clear();
                partition.gather(bucket, class, keys);
            }
            scratch.count(rows.scores.is_float())
        })
    }))
}

impl Scratch {
    /// Indexes the smaller class and looks the larger one up in it.
    fn count(&mut self, is_float: bool) -> Counted {
        let [controls, cases] = &self.by_class;
        let twice_wins = if controls.len() <= cases.len() {
            self.ranker.index(controls, is_float);
            self.ranker.twice_wins(cases)
        } else {
            self.ranker.index(cases, is_float);
            2 * cases.len() as u64 * controls.len() as u64 - self.ranker.twice_wins(controls)
        };
        ([controls.len(), cases.len()], twice_wins)
    }
}
