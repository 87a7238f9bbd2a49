//! Runs numbered blocks of replicates on every thread, and lets the caller watch and stop them.

use std::time::{Duration, Instant};

use super::lanes::{LANES, Lanes};
use super::memory;
use super::threads::{self, Spares};
use crate::Result;
use crate::error::require;

/// Told how many more replicates are done, some ten times a second. An error stops the work.
pub type Watcher<'a> = &'a mut dyn FnMut(f64) -> Result<()>;

/// 16 GB of results.
const MOST_VALUES: usize = 2_000_000_000;

pub fn require_room(replicates: usize, outputs: usize) -> Result<()> {
    require!(
        replicates.saturating_mul(outputs) <= MOST_VALUES,
        "{} replicates of {outputs} value(s) are too many. At most {MOST_VALUES} values are kept in one call. Ask for fewer.",
        replicates
    );
    // Half a column more is for the quantiles, which copy some of the replicates.
    let bytes = replicates as f64 * (outputs as f64 + 0.5) * size_of::<f64>() as f64;
    memory::require_bytes(bytes, "Ask for fewer resamples or studies.")
}

/// One column for each output, with a value for each replicate.
///
/// `fill` gets a block's number and writes every output. It must depend on nothing else: time
/// decides only how many blocks run between two calls of the watcher. `cost` is a guess at the
/// nanoseconds that one replicate takes.
pub fn replicate<Scratch: Default + Send>(
    replicates: usize,
    outputs: usize,
    cost: usize,
    watcher: Watcher,
    fill: impl Fn(&mut Scratch, u64, &mut [Lanes]) -> Result<()> + Sync,
) -> Result<Vec<Vec<f64>>> {
    require_room(replicates, outputs)?;
    let mut columns =
        (0..outputs).map(|_| memory::zeros(replicates)).collect::<Result<Vec<_>>>()?;
    let task = (150_000 / (cost.max(1) * LANES)).max(1) * LANES;
    let threads = if replicates > task { threads::workers_at_hand() } else { 1 };
    let (spares, mut done) = (Spares::<Scratch>::default(), 0);
    let mut tasks_a_wave = threads * (20_000_000 / (cost.max(1) * task)).max(1);
    while done < replicates {
        let (started, end) = (Instant::now(), replicates.min(done + tasks_a_wave * task));
        let mut pieces: Vec<_> =
            columns.iter_mut().map(|column| column[done..end].chunks_mut(task)).collect();
        let tasks = threads::ranges(end - done, task)
            .map(|range| (range, pieces.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>()));
        let filled = threads::map(tasks, |(range, mut pieces)| {
            let mut values = vec![Lanes::ZERO; outputs];
            spares.lend(|scratch| {
                for lanes in threads::ranges(range.len(), LANES) {
                    let first = done + range.start + lanes.start;
                    fill(scratch, (first / LANES) as u64, &mut values)?;
                    for (piece, values) in pieces.iter_mut().zip(&values) {
                        piece[lanes.clone()].copy_from_slice(&values.0[..lanes.len()]);
                    }
                }
                Ok(())
            })
        });
        filled.into_iter().collect::<Result<()>>()?;
        watcher((end - done) as f64)?;
        done = end;
        if started.elapsed() < Duration::from_millis(50) {
            tasks_a_wave *= 2;
        }
    }
    Ok(columns)
}
