//! Parts of the curve.

use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::partial::Part;

/// The rate that is held, its low and its high end, and the scale.
#[derive(FromPyObject)]
pub struct Stretch(String, f64, f64, String);

impl Stretch {
    pub fn part(&self) -> Result<Part> {
        Part::named(&self.0, [self.1, self.2], &self.3)
    }
}
