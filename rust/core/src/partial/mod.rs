//! Parts of the curve: the area over a range of one rate, or the height at one value of it.

mod band;
mod course;
mod interval;
mod measure;
mod part;
mod sharing;
mod walk;

pub use band::Band;
pub use measure::{Partial, components, slopes};
pub use part::{Focus, Part, Scale};
pub(crate) use walk::Walk;
