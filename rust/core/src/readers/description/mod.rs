//! What describes a reader study without testing it: its curves, and how well its readers agree.

pub mod agreement;
mod average;
pub mod curves;
