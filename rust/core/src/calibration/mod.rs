//! Whether stated risks are right.
//!
//! The risks are the scores of a curve, so everything here is a pass over its levels. Most
//! indicators are a [`mean::Mean`] over people, or have one as their linear part, and take their
//! variance under weights and clusters from there.

mod bins;
mod decomposition;
mod distance;
mod ends;
mod estimates;
mod gaps;
mod isotonic;
mod leaps;
mod losses;
mod lowess;
mod mean;
mod null;
mod observed;
mod omnibus;
mod overfit;
mod peak;
mod predictiveness;
mod recalibration;
mod risks;
mod significance;
mod smooth;
mod unseen;
mod weighing;

pub(crate) use bins::{MOST_RISKS_APART, NOBODY_IN_RANGE};
pub use decomposition::Decomposition;
pub(crate) use ends::{Crowd, Ends, Everyone};
pub use isotonic::Pool;
pub(crate) use isotonic::extend as pool_violators;
pub(crate) use losses::least_brier_skill;
pub use null::Null;
pub use observed::Observed;
pub use omnibus::Binned;
pub use recalibration::Coefficient;
pub use risks::{Risks, Side, boundary, of_scores, restated};
pub use smooth::Smooth;
pub(crate) use unseen::Whereabouts;
pub use weighing::Weighing;
pub(crate) use weighing::{BY_CHANCE_PER_HEAD, base_rates, beyond_chance};
