//! What a comparison sets out to show.

use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::compare::Hypothesis;

#[derive(FromPyObject)]
pub enum Stated {
    /// The alternative, and the margin: nothing, a size or two bounds.
    WithMargin(String, Vec<f64>),
    Alternative(String),
}

impl Stated {
    pub fn hypothesis(&self) -> Result<Hypothesis> {
        match self {
            Self::WithMargin(alternative, margin) => Hypothesis::new(alternative.parse()?, margin),
            Self::Alternative(alternative) => Hypothesis::new(alternative.parse()?, &[]),
        }
    }
}
