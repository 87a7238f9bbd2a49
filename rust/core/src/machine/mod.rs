//! Threads, vector instructions and memory. None of them changes a result.

mod allocator;
pub(crate) mod elementary;
pub(crate) mod lanes;
pub(crate) mod memory;
pub(crate) mod replicate;
pub(crate) mod simd;
mod sums;
pub(crate) mod threads;

pub use allocator::HugePages;
pub use memory::require_bytes;
pub use replicate::Watcher;
pub use simd::instruction_set;
pub(crate) use sums::sum_over_pairs;
pub use threads::thread_count;
