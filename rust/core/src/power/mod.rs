//! Planning a study: its power, its size, the difference that it can detect, or its precision.
//!
//! Each question has a large-sample formula. The default intervals are wider than Wald's where
//! few people stand behind them, so for such a study the default plan simulates the very code
//! that will analyse it, and the formula only guides the search.

mod assumptions;
mod binormal;
mod precision;
mod search;
mod testing;

pub use assumptions::{Assumptions, ByClass, Covariance};
pub use binormal::{Binormal, fitted_covariance};
pub use precision::{Precision, Subject, precision};
pub use search::Allocation;
pub use testing::{Goal, Plan, Unknown, plan};
