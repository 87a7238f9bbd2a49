//! Predictive values averaged over cut-offs, for the high-risk and for the low-risk end.
//!
//! Each case's score in turn is the cut-off, and the PPVs are averaged: that is average precision.
//! The low-risk end is its mirror image, with the NPV of those who score at most as each control
//! does. One code serves both: it walks inward from an [`End`], and calls the class that belongs
//! there the hits and the other the misses.

mod catalogue;
mod interval;
mod measure;
mod walk;

pub use catalogue::{AVERAGES, Average, End};
pub use measure::{Averaged, every_average, every_streamed_average};
pub(crate) use walk::{Slopes, Sums, Walk};
