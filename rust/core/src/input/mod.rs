//! The caller's arrays, borrowed. Values are checked by the pass that first reads them.

mod codes;
mod key;
mod matrix;
mod numbers;
mod rows;
mod text;

pub use codes::text_codes;
pub(crate) use key::float_of_key;
pub(crate) use key::key_of_float;
pub use key::{Key, Score, ScoreKind};
pub use matrix::Matrix;
pub use numbers::Numbers;
pub(crate) use numbers::PLACES;
pub(crate) use rows::{BATCH, Seen};
pub use rows::{Rows, Scores, Weights};
pub use text::Texts;

/// Classes index pairs such as `[controls, cases]`.
pub const CONTROL: usize = 0;
pub const CASE: usize = 1;
