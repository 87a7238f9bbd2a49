//! The system's allocator, with large buffers on huge pages.
//!
//! On ordinary pages, a buffer's first touch costs more than most kernels do, and every scattered
//! read of it misses the processor's table of pages.

use std::alloc::{GlobalAlloc, Layout, System};

pub struct HugePages;

const MALLOC_ALIGNS_TO: usize = 16;

// SAFETY: every buffer is the system allocator's, and advice changes no contents.
unsafe impl GlobalAlloc for HugePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= MALLOC_ALIGNS_TO {
            return advised(unsafe { System.alloc_zeroed(layout) }, layout.size());
        }
        // The system would write the zeros itself, on ordinary pages, before any advice.
        let buffer = unsafe { self.alloc(layout) };
        if !buffer.is_null() {
            unsafe { buffer.write_bytes(0, layout.size()) };
        }
        buffer
    }

    #[inline]
    unsafe fn realloc(&self, buffer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(buffer, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, buffer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(buffer, layout) }
    }
}

#[cfg(target_os = "linux")]
#[inline]
fn advised(buffer: *mut u8, size: usize) -> *mut u8 {
    const TWO_HUGE_PAGES: usize = 4 << 20;
    if size >= TWO_HUGE_PAGES && !buffer.is_null() {
        // SAFETY: the pages are those that hold the buffer.
        unsafe {
            // From the start of the first page: advice on part of a mapping would split it, and
            // the system could then no longer grow it in place.
            let before = buffer.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(buffer.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE);
        }
    }
    buffer
}

#[cfg(not(target_os = "linux"))]
fn advised(buffer: *mut u8, _: usize) -> *mut u8 {
    buffer
}
