//! Figures of merit of a fitted curve. A jackknife refits once for each rating that a class used.

use super::Sample;
use crate::machine::Watcher;
use crate::partial::Part;
use crate::readers::work;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub struct Fitted {
    pub part: Option<Part>,
}

impl Fitted {
    pub fn new(_model: &str, _part: Option<Part>) -> Result<Self> {
        Err(Error::Input("No model can be fitted yet.".into()))
    }

    /// From each class's count at each level, highest first.
    pub fn value(&self, _tallies: &[[f64; 2]]) -> f64 {
        f64::NAN
    }

    pub fn leave_one_out(
        &self,
        sample: &Sample,
        cost: usize,
        watcher: Watcher,
    ) -> Result<Vec<f64>> {
        work::map(sample.len(), cost, watcher, |_| f64::NAN)
    }
}
