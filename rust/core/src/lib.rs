//! The statistical kernels of rocval.
//!
//! Every rank statistic depends on the data only through the distinct scores in order, with the
//! weight of cases and of controls at each. [`count`] turns [`input`] into that [`Curve`], and
//! the other modules derive everything from it.

pub mod area;
pub mod association;
pub mod bivariate;
pub mod calibration;
pub mod compare;
pub mod count;
pub mod curve;
pub mod cutoffs;
pub mod distributions;
mod error;
pub mod estimate;
pub mod fit;
pub mod groups;
pub mod input;
mod ladder;
pub mod machine;
pub mod multiclass;
pub mod partial;
pub mod power;
pub mod quadrature;
pub mod random;
pub mod readers;
pub mod resample;
pub mod roots;
pub mod simulate;
pub mod statistic;
pub mod stream;
pub mod survival;
pub mod table;

pub use curve::Curve;
pub use error::{Error, Result};
