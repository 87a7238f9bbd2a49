//! Large buffers, and whether there is room for them.

use bytemuck::Zeroable;

use crate::error::require;
use crate::{Error, Result};

/// Refuses work that could not fit even if it had the machine to itself. The system would promise
/// the memory all the same, and kill the process once it was used.
pub fn require_bytes(bytes: f64, remedy: &str) -> Result<()> {
    const ALWAYS_FITS: f64 = 2e8;
    let capacity = if bytes > ALWAYS_FITS { capacity() } else { ALWAYS_FITS };
    require!(
        bytes <= capacity,
        "This needs about {:.1} GB of memory, and there are {:.1} GB in all. {remedy}",
        bytes / 1e9,
        capacity / 1e9
    );
    Ok(())
}

/// The least of the machine's memory, its container's limit and the process's own.
#[cfg(target_os = "linux")]
fn capacity() -> f64 {
    let mut own = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: these only read settings, and `own` outlives the call that fills it.
    let machine = unsafe {
        libc::getrlimit(libc::RLIMIT_AS, &mut own);
        libc::sysconf(libc::_SC_PHYS_PAGES) as f64 * libc::sysconf(libc::_SC_PAGESIZE) as f64
    };
    ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .into_iter()
        .filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok())
        .fold(machine.min(own.rlim_cur as f64), f64::min)
}

/// Other systems page to disk, or refuse the allocation.
#[cfg(not(target_os = "linux"))]
fn capacity() -> f64 {
    f64::INFINITY
}

/// Zeros that the system has not touched yet.
pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        let gigabytes = len as f64 * size_of::<T>() as f64 / 1e9;
        Error::Input(format!(
            "This needs another {gigabytes:.1} GB, and there is not that much memory. Free some, or use fewer rows or resamples."
        ))
    })
}

pub fn copy<T: Zeroable + Copy + Send + Sync>(values: &[T]) -> Result<Vec<T>> {
    const TASK: usize = 1 << 16;
    let mut copy = zeros(values.len())?;
    super::threads::map(copy.chunks_mut(TASK).zip(values.chunks(TASK)), |(to, from)| {
        to.copy_from_slice(from)
    });
    Ok(copy)
}

/// Asks for memory ahead of its use.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Hands each row's `first` result to `then`, a batch at a time. Where one of the two misses the
/// cache, more of its misses overlap in a loop of its own.
#[inline(always)]
pub fn in_two_steps<T: Copy + Default>(
    rows: usize,
    first: impl Fn(usize) -> T,
    mut then: impl FnMut(usize, T),
) {
    const BATCH: usize = 256;
    let mut batch = [T::default(); BATCH];
    for rows in super::threads::ranges(rows, BATCH) {
        batch.iter_mut().zip(rows.clone()).for_each(|(own, row)| *own = first(row));
        batch.iter().zip(rows).for_each(|(&own, row)| then(row, own));
    }
}

/// Cuts a buffer into consecutive pieces of the given lengths, one for each task.
pub fn split<T>(mut buffer: &mut [T], lengths: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    let take = |length: usize| buffer.split_off_mut(..length.min(buffer.len())).unwrap_or_default();
    lengths.into_iter().map(take).collect()
}
