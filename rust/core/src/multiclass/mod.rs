//! More than two classes: the ROC surface of three in order, and means of two-class areas.

mod areas;
mod chance;
mod comparison;
mod cutoffs;
mod members;
mod optimism;
mod surface;
mod trinormal;
mod volume;

pub use areas::{Areas, Averaging};
pub use chance::{Chance, ChanceMethod};
pub use comparison::compare;
pub use cutoffs::BestCuts;
pub use members::Members;
pub use optimism::corrected_youden;
pub use surface::{Model, Surface};
pub use trinormal::{NormalCuts, Trinormal};
