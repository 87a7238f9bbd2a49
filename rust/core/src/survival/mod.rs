//! Validity when follow-up differs from person to person.
//!
//! A [`Cohort`] holds the rows in order of time, each with the level of its score. Every
//! [`Statistic`] is a function of the rows' weights on that one order: its derivatives by them
//! give the standard error, and other weights give a bootstrap replicate.

mod bins;
mod calibration;
mod censoring;
mod cohort;
mod comparison;
mod concordance;
mod conditional;
mod cox;
mod horizon;
mod influence;
mod mean;
mod observed;
mod ranking;
mod resampling;
mod rungs;
mod skewed;
mod statistic;
mod subgroup;
mod table;
mod tally;

pub use bins::{Bin, Binning};
pub use calibration::Calibration;
pub use cohort::{Census, Cohort, FollowUp};
pub use cox::IncidentAreas;
pub use statistic::{Method, Statistic, Target};
pub use table::HorizonTable;
