//! The area under the curve, its variance and its interval.

mod delong;
mod hanley;
mod interval;
mod lean;
mod ties;

pub use delong::{Area, components, slopes, spread_of_people};
pub use interval::{AreaMethod, logit_limits};
pub use lean::Lean;
pub use ties::{chance_of_a_tie, gap, unseen_variance};
