//! The area under the curve, its variance and its interval.

mod delong;
mod hanley;
mod interval;

pub use delong::{Area, components, slopes, unseen_weight};
pub use interval::AreaMethod;
