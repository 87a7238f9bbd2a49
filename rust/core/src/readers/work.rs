//! Loops that share the threads and can be stopped.

use std::time::{Duration, Instant};

use crate::Result;
use crate::machine::replicate::require_room;
use crate::machine::{Watcher, threads};

/// Does numbered jobs of about `cost` nanoseconds each, and hands their answers over in order.
///
/// A fit can take far longer than guessed, so the waves start small and grow by the clock. That
/// decides only how often `take` is called.
fn in_waves<R: Send>(
    count: usize,
    cost: usize,
    work: impl Fn(usize) -> R + Sync,
    mut take: impl FnMut(Vec<R>) -> Result<()>,
) -> Result<()> {
    let per_task = (200_000 / cost.max(1)).max(1);
    let (mut done, mut per_wave) =
        (0, (2_000_000 / cost.max(1)).max(1) * threads::workers_at_hand());
    while done < count {
        let (started, size) = (Instant::now(), per_wave.min(count - done));
        let tasks = threads::ranges(size, per_task);
        let answers = threads::map(tasks, |task| Vec::from_iter(task.map(|job| work(done + job))));
        take(answers.into_iter().flatten().collect())?;
        done += size;
        if started.elapsed() < Duration::from_millis(50) {
            per_wave *= 2;
        }
    }
    Ok(())
}

/// The answers to numbered jobs, in order.
pub fn map<R: Send>(
    count: usize,
    cost: usize,
    watcher: Watcher,
    work: impl Fn(usize) -> R + Sync,
) -> Result<Vec<R>> {
    let mut answers = Vec::with_capacity(count);
    in_waves(count, cost, work, |wave| {
        answers.extend(wave);
        if answers.len() < count { watcher(0.0) } else { Ok(()) }
    })?;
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
    require_room(count, outputs)?;
    let mut columns = vec![vec![]; outputs];
    in_waves(
        count,
        cost,
        |number| work(number as u64),
        |wave| {
            let done = wave.len();
            for values in wave {
                columns.iter_mut().zip(values?).for_each(|(column, value)| column.push(value));
            }
            watcher(done as f64)
        },
    )?;
    Ok(columns)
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
