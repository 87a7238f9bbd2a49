//! Odds ratios, correlations and what one score adds to others.

pub mod biserial;
mod coefficient;
pub mod convert;
pub mod correlations;
mod lacking;
pub mod linear;
pub mod logistic;
pub mod net_benefit;
pub mod odds;
pub mod reclassification;
pub mod reported;
mod sample;
mod scaled;
mod spread;
mod streamed;
mod trend;

pub use sample::Sample;
pub(crate) use sample::{add, sum_rows};
pub use streamed::streamed_point_biserial;
