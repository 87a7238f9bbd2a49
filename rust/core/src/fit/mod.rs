//! Smooth curves: four models by maximum likelihood, a least-squares line and kernel smoothing.
//!
//! [`Maximum`] is the bare curve of a table, for callers that fit thousands. [`Fit`] adds the
//! covariance, the intervals and the words.

mod categories;
mod common;
mod compare;
mod correlated;
mod deviates;
mod fitted;
mod goodness;
mod influence;
mod jet;
mod joint;
mod kernel;
mod least_squares;
mod likelihood;
mod maximum;
mod models;
mod notes;
mod reading;
mod region;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod void;

pub use compare::{Compared, Question, Target, compare_independent, compare_paired};
pub use correlated::Correlated;
pub use fitted::{Fit, Method};
pub use kernel::Kernel;
pub use likelihood::Information;
pub use maximum::{Finding, Maximum};
pub use models::Model;
pub use reading::{IntervalMethod, Quantity};
pub use shape::Shape;
