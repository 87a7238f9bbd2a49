//! What a comparison sets out to show.

use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::compare::Hypothesis;

/// The alternative, and the margin: nothing, a size or two bounds.
#[derive(FromPyObject)]
pub struct Stated(String, Vec<f64>);

impl Stated {
    pub fn hypothesis(&self) -> Result<Hypothesis> {
        Hypothesis::new(self.0.parse()?, &self.1)
    }
}
