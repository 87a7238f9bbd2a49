//! Subgroups: every indicator in each group, whether the groups differ, and by how much.
//!
//! The rows are sorted into groups once. Each group is then a small study of its own, answered by
//! the kernels that answer for everyone, and it hands on the [`evidence`] that the comparisons need.

mod binary;
mod correlations;
mod evidence;
mod findings;
mod homogeneity;
mod lacking;
mod members;
mod pairs;
mod reweighing;
mod sampling;
mod sheet;
mod study;
mod summary;
mod timed;

pub use findings::{Findings, Subject};
pub use homogeneity::Homogeneity;
pub use members::Headcount;
pub use pairs::Contrast;
pub use study::{Across, Groups, MOST_GROUPS_PAIRED, Score, Study, Withheld};
pub use summary::Summary;
