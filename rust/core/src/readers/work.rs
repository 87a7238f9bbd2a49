//! Loops that share the threads and can be stopped.

use crate::Result;
use crate::machine::lanes::LANES;
use crate::machine::replicate::replicate;
use crate::machine::{Watcher, threads};

/// The answers to numbered tasks of about `cost` nanoseconds each, in order.
pub fn map<R: Send>(
    count: usize,
    cost: usize,
    watcher: Watcher,
    work: impl Fn(usize) -> R + Sync,
) -> Result<Vec<R>> {
    let per_task = (200_000 / cost.max(1)).max(1);
    let per_wave = (50_000_000 / cost.max(1)).max(1) * threads::workers_at_hand();
    let mut answers = Vec::with_capacity(count);
    for wave in threads::ranges(count, per_wave) {
        let tasks = threads::ranges(wave.len(), per_task);
        let done = threads::map(tasks, |task| Vec::from_iter(task.map(|i| work(wave.start + i))));
        answers.extend(done.into_iter().flatten());
        if wave.end < count {
            watcher(0.0)?;
        }
    }
    Ok(answers)
}

/// A column for each of the `outputs` that a numbered replicate gives. The watcher counts them.
pub fn columns(
    count: usize,
    outputs: usize,
    cost: usize,
    watcher: Watcher,
    work: impl Fn(u64) -> Result<Vec<f64>> + Sync,
) -> Result<Vec<Vec<f64>>> {
    replicate(count, outputs, cost, watcher, |(), block, columns| {
        let first = block as usize * LANES;
        for (lane, number) in (first..count.min(first + LANES)).enumerate() {
            for (column, value) in columns.iter_mut().zip(work(number as u64)?) {
                column.0[lane] = value;
            }
        }
        Ok(())
    })
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, n), value| (sum + value, n + 1.0));
    sum / count
}

/// 0-1, 0-2 ... 1-2 ...
pub fn pairs(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| [a, b]))
}
