//! The best cut-off by some criterion, and how it will do on other people.

mod chance;
mod choice;
mod exact;
mod optimism;
mod rule;
mod runs;
mod validation;

pub use choice::Choice;
pub(crate) use optimism::{SHARE_OF_GAP, share_tied};
pub use rule::Rule;
pub use validation::{Validation, validate};
pub(crate) use validation::{never_drawn, where_less};
