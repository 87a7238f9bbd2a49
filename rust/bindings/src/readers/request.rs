//! What is asked of a reader study.

use pyo3::prelude::*;
use rocval_core::Result;
use rocval_core::estimate::Confidence;
use rocval_core::random::Seed;
use rocval_core::readers::{Covariance, Merit, Request, Setting};

use crate::hypothesis::Stated;
use crate::partial::Stretch;

#[derive(FromPyObject)]
struct Metric {
    name: String,
    part: Option<Stretch>,
    threshold: Option<f64>,
    noise: Option<f64>,
    model: Option<String>,
}

#[derive(FromPyObject)]
pub struct Asked {
    metric: Metric,
    covariance: String,
    n_resamples: usize,
    seed: u64,
    method: String,
    fixed: String,
    truncate: bool,
    wald: bool,
    algorithm: Option<usize>,
    groups: Option<Vec<u32>>,
    null: Option<f64>,
    hypothesis: Stated,
    level: f64,
    correction: String,
}

impl Asked {
    pub fn request(&self) -> Result<Request> {
        let Metric { name, part, threshold, noise, model } = &self.metric;
        let part = part.as_ref().map(Stretch::part).transpose()?.map(Setting::Part);
        let setting = part.or(threshold.map(Setting::Threshold)).or(noise.map(Setting::Noise));
        Ok(Request {
            merit: Merit::named(name, setting.unwrap_or(Setting::Whole), model.as_deref())?,
            covariance: Covariance::named(&self.covariance, self.n_resamples, Seed(self.seed))?,
            method: self.method.parse()?,
            fixed: self.fixed.parse()?,
            truncate: self.truncate,
            wald: self.wald,
            algorithm: self.algorithm,
            groups: self.groups.clone(),
            null: self.null,
            hypothesis: self.hypothesis.hypothesis()?,
            confidence: Confidence::new(self.level)?,
            adjustment: self.correction.parse()?,
        })
    }
}
