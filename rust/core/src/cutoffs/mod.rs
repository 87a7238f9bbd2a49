//! Choosing a cut-off, using several, and doing without one.

pub mod average;
pub mod best;
mod bins;
mod coarse;
mod percentiles;

pub use bins::bin_tables;
pub use coarse::{merged, visible_cuts};
pub use percentiles::{cuts_at_shares, isotonic_steps, table_at_share};
