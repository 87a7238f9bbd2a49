//! Large buffers, whose first touch costs more than most kernels do.

use bytemuck::Zeroable;

use crate::{Error, Result};

/// Zeros that the system has not touched yet, on huge pages where it has them.
pub fn zeros<T: Zeroable>(len: usize) -> Result<Vec<T>> {
    let mut buffer = bytemuck::try_zeroed_vec(len).map_err(|()| {
        let gigabytes = len as f64 * size_of::<T>() as f64 / 1e9;
        Error::Input(format!(
            "This needs another {gigabytes:.1} GB, and there is not that much memory."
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
