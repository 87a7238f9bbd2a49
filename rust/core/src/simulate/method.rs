//! The built-in ways of analysing a simulated study.

use super::Findings;
use crate::area::{Area, AreaMethod};
use crate::compare::{Alternative, Samples};
use crate::error::{choose, require};
use crate::estimate::{Estimate, Measure};
use crate::machine::Watcher;
use crate::partial::Partial;
use crate::resample::{BootstrapMethod, Options, bootstrap};
use crate::statistic::Statistic;
use crate::table::{Reading, Table, TableMethod};
use crate::{Error, Result};

#[derive(Debug, Clone, Copy)]
pub enum Method {
    Area(AreaMethod),
    Table(TableMethod),
    PartialWald,
    /// Of an average, or of a part of the curve.
    Default,
    Difference {
        wald: bool,
    },
    Bootstrap(BootstrapMethod),
}

impl Method {
    /// The names are those that users give the same statistic, and "bootstrap" or "bootstrap-bca" ...
    pub fn named(name: &str, statistic: Statistic, is_difference: bool) -> Result<Self> {
        let wald = if matches!(statistic, Statistic::Auc) { "delong" } else { "wald" };
        Ok(match BootstrapMethod::among_others(name) {
            Some(method) => Self::Bootstrap(method?),
            _ if is_difference => {
                require!(
                    name == "auto" || name == wald,
                    "'{}' is not a method for this difference. Choose from 'auto', '{wald}', 'bootstrap'.",
                    name.escape_debug()
                );
                Self::Difference { wald: name == wald }
            }
            _ => Self::analytic(name, statistic).map_err(|error| match error {
                Error::Input(why) => Error::Input(format!("{why} There is also 'bootstrap'.")),
                other => other,
            })?,
        })
    }

    fn analytic(name: &str, statistic: Statistic) -> Result<Self> {
        Ok(match statistic {
            Statistic::Auc => Self::Area(name.parse()?),
            Statistic::AtCut { .. } => Self::Table(name.parse()?),
            Statistic::Partial(_) => {
                let methods = [("auto", Self::Default), ("wald", Self::PartialWald)];
                choose("a method for this interval", name, &methods)?
            }
            Statistic::Average { .. } => {
                choose("a method for an average's interval", name, &[("auto", Self::Default)])?
            }
        })
    }

    /// All NaN if a class is empty.
    pub fn apply(
        self,
        samples: Samples,
        target: &[Statistic],
        options: Options,
        watcher: Watcher,
    ) -> Result<Findings> {
        let (curve, confidence) = (samples.curves()[0], options.confidence);
        let findings = |Estimate { value, se, limits: [low, high], .. }| [value, se, low, high];
        if samples.curves().iter().any(|curve| curve.people.contains(&0.0)) {
            return Ok([f64::NAN; 4]);
        }
        Ok(match (self, target[0]) {
            (Self::Bootstrap(method), _) => findings(
                bootstrap(samples, &[target.to_vec()], method, options, watcher)?
                    .remove(0)
                    .estimate,
            ),
            (Self::Difference { wald: false }, _) => {
                findings(samples.difference(target)?.estimate(confidence))
            }
            (Self::Difference { wald: true }, _) => findings(
                samples
                    .difference(target)?
                    .wald_test("", Alternative::TwoSided, confidence)
                    .estimate,
            ),
            (Self::Table(method), Statistic::AtCut { indicator, cut, prevalence }) => findings(
                Reading::new(Table::at(curve, cut)?, indicator, prevalence)
                    .estimate_by(method, confidence)?,
            ),
            (Self::PartialWald, Statistic::Partial(part)) => {
                findings(Partial::new(curve, part)?.estimate_by("wald", confidence)?)
            }
            (Self::Area(method), _) => Area::by(method, curve)?.numbers(method, confidence),
            (Self::Default | Self::Table(_) | Self::PartialWald, statistic) => {
                findings(statistic.measure(curve)?.estimate(confidence))
            }
        })
    }
}
