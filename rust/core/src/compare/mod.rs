//! Do tools differ: two or several, on the same people or on different ones, or across strata?

mod adjustment;
mod alike;
mod difference;
mod doubt;
mod gap;
mod hanley;
mod many;
mod margin;
mod methods;
mod paired;
mod ratio;
pub(crate) mod revision;
mod strata;
mod test;

pub use adjustment::Adjustment;
pub use difference::{Difference, Samples};
pub(crate) use doubt::{Doubt, Scales, at_least_a_leap, distinct_pairs, least_margin};
pub(crate) use gap::area_between;
pub use gap::{Crossing, Path, crossings};
pub use many::{Many, Pair};
pub use margin::Hypothesis;
pub use methods::Method;
pub use strata::{HomogeneityMethod, Strata};
pub use test::{Alternative, Departure, Test};
