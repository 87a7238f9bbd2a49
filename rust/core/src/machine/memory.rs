//! Large buffers, whose first touch costs more than most kernels do.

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

/// Zeros that the system has not touched yet, on huge pages where it has them.
pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut buffer = bytemuck::try_zeroed_vec(len).map_err(|()| {
        let gigabytes = len as f64 * size_of::<T>() as f64 / 1e9;
        Error::Input(format!(
            "This needs another {gigabytes:.1} GB, and there is not that much memory. Free some, or use fewer rows or resamples."
        ))
    })?;
    ask_for_huge_pages(&mut buffer);
    Ok(buffer)
}

pub fn copy<T: Zeroable + Copy + Send + Sync>(values: &[T]) -> Result<Vec<T>> {
    const TASK: usize = 1 << 16;
    let mut copy = zeros(values.len())?;
    super::threads::map(copy.chunks_mut(TASK).zip(values.chunks(TASK)), |(to, from)| {
        to.copy_from_slice(from)
    });
    Ok(copy)
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(buffer: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    if size_of_val(buffer) >= 2 * HUGE_PAGE {
        let start = buffer.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = (size_of_val(buffer) - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range lies inside the buffer, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

/// Cuts a buffer into consecutive pieces of the given lengths, one for each task.
pub fn split<T>(mut buffer: &mut [T], lengths: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    let take = |length: usize| buffer.split_off_mut(..length.min(buffer.len())).unwrap_or_default();
    lengths.into_iter().map(take).collect()
}
