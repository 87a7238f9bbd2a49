//! What an analysis is asked to do, and whether the study allows it.

use std::str::FromStr;

use super::covariance::Covariance;
use super::design::Design;
use super::inference::Fixed;
use super::merit::Merit;
use super::ratings::Names;
use crate::compare::{Adjustment, Hypothesis};
use crate::error::{choose, require};
use crate::estimate::Confidence;
use crate::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    ObuchowskiRockette,
    DorfmanBerbaumMetz,
    Gallas,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("or", Self::ObuchowskiRockette),
            ("dbm", Self::DorfmanBerbaumMetz),
            ("gallas", Self::Gallas),
        ];
        choose("a method for reader studies", name, &methods)
    }
}

#[derive(Debug, Clone)]
pub struct Request {
    pub merit: Merit,
    pub covariance: Covariance,
    pub method: Method,
    pub fixed: Fixed,
    pub truncate: bool,
    /// Whether a reader's value, or a mean of them, gets the published interval, so many standard errors each way.
    pub wald: bool,
    /// The reader that is no person.
    pub algorithm: Option<usize>,
    /// Each reader's group.
    pub groups: Option<Vec<u32>>,
    /// What each modality is tested against, in place of chance.
    pub null: Option<f64>,
    pub hypothesis: Hypothesis,
    pub confidence: Confidence,
    pub adjustment: Adjustment,
}

impl Request {
    pub(super) fn check(&self, design: &Design, names: &Names) -> Result<()> {
        self.covariance.check(&self.merit)?;
        match self.method {
            Method::Gallas => {
                require!(
                    matches!(self.covariance, Covariance::Unbiased),
                    "Gallas's method has its own, unbiased covariances. Leave out `covariance`, or use `method=or`."
                );
                require!(
                    self.fixed == Fixed::Nothing,
                    "Gallas's method takes both readers and cases as random. To fix either, use `method=or`."
                );
            }
            Method::DorfmanBerbaumMetz => {
                require!(
                    matches!(self.covariance, Covariance::Jackknife),
                    "The DBM method is an analysis of jackknife pseudovalues. Leave out `covariance`, or use `method=or`."
                );
                require!(
                    design.is_fully_crossed(),
                    "The DBM method needs every reader to read every case under every modality, and this design is: {}. Use `method=or`.",
                    design.name()
                );
            }
            Method::ObuchowskiRockette => {}
        }
        if let Some(lone) =
            design.arms().iter().find(|arm| arm.len() == 1 && self.fixed != Fixed::Readers)
        {
            let [modality, reader] = design.cells[lone[0]];
            return Err(Error::Input(format!(
                "Random readers need at least two readers, and there is only {}. Use `fixed=readers` or, if that reader is an algorithm, name it with `algorithm`.",
                names.place(modality, reader)
            )));
        }
        let [lowest, highest] = self.merit.range();
        require!(
            self.null.is_none_or(|null| (lowest..=highest).contains(&null)),
            "`null` is outside {lowest} to {highest}, where this figure of merit lies. Give one within that."
        );
        require!(
            self.groups.as_ref().is_none_or(|groups| groups.len() == names.readers.len()),
            "Give one group for each reader."
        );
        Ok(())
    }

    pub(super) fn name(&self) -> String {
        let method = match self.method {
            Method::ObuchowskiRockette => {
                format!("Obuchowski-Rockette, {} covariances", self.covariance.name())
            }
            Method::DorfmanBerbaumMetz => "Dorfman-Berbaum-Metz".into(),
            Method::Gallas => "Gallas's U-statistics".into(),
        };
        let effects = match self.fixed {
            Fixed::Nothing => "random readers and cases",
            Fixed::Readers => "fixed readers, random cases",
            Fixed::Cases => "random readers, fixed cases",
        };
        format!("{method}, {effects}")
    }
}
