//! Parts of the curve: the area over a range of one rate, or the height at one value of it.

mod part;

pub use part::{Focus, Part, Scale};
