//! Whether stated risks of the event by a horizon are right.

use super::cohort::Cohort;
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::mean::Linearised;
use super::observed::{Observed, undefined};
use super::ranking::Ranking;
use super::skewed::Moments;
use crate::Result;
use crate::calibration::least_brier_skill;
use crate::estimate::{Confidence, Estimate, Measure};
use crate::input::{CASE, CONTROL};

impl Ranking {
    /// What the Brier score is the mean of, if the row is a control and if it is a case.
    pub(super) fn squared_errors(&self, row: usize) -> [f64; 2] {
        squared_errors(self.risk(row))
    }
}

fn squared_errors(risk: f64) -> [f64; 2] {
    [risk.powi(2), (1.0 - risk).powi(2)]
}

impl Horizon<'_> {
    pub fn brier(&self, risks: &Ranking) -> f64 {
        self.mean(|row| risks.squared_errors(row)[self.class(row)]).0
    }

    pub fn measured_brier(
        &self,
        design: &Design,
        risks: &Ranking,
    ) -> Result<(Linearised, Influence)> {
        let (stated, errors) = (|row| risks.risk(row), |row| risks.squared_errors(row));
        self.linearised(design, (self.brier(risks), [0.0, 1.0]), Moments::loss, stated, errors)
    }
}

#[derive(Debug, Clone)]
pub struct Calibration {
    pub brier: Estimate,
    /// The Brier score of giving everyone the observed risk.
    pub null_brier: f64,
    /// One minus the ratio of those two.
    pub brier_skill: Estimate,
    pub observed: Observed,
}

impl Cohort {
    /// The score must be a risk, between 0 and 1.
    pub fn calibration(&self, horizon: f64, confidence: Confidence) -> Result<Calibration> {
        let (risks, at) = (self.ranking(0)?, self.at(horizon)?.of_everyone());
        let design = Design::new(self, at.ended);
        let (brier, _) = at.measured_brier(&design, risks)?;
        let (ends, of_cases) = at.ends(risks, &brier, |row| risks.squared_errors(row)[CASE]);
        let added = |stated: f64| squared_errors(stated).map(|error| error - brier.value());
        // A loss has its own allowance for unseen people within the sample's risks.
        let brier = brier.reaching(|copies| ends.leaps_beyond(copies, added)).estimate(confidence);
        let observed = at.observed(&design, risks, confidence)?;
        let risk = observed.rate.value;

        let null_brier = risk * (1.0 - risk);
        let ratio = brier.value / null_brier;
        let brier_skill = if null_brier > 0.0 {
            let saved = |stated: f64| {
                let (own, null) = (squared_errors(stated), squared_errors(risk));
                [CONTROL, CASE].map(|class| (ratio * null[class] - own[class]) / null_brier)
            };
            let (skill, stated) = ((1.0 - ratio, [f64::NEG_INFINITY, 1.0]), |row| risks.risk(row));
            let (skill, _) =
                at.linearised(&design, skill, Moments::skill, stated, |row| saved(stated(row)))?;
            let least =
                |others| least_brier_skill([brier.value - of_cases, of_cases], risk, others);
            skill
                .reaching(|copies| ends.leaps(copies, saved))
                .down_to(risk, confidence, least)
                .estimate(confidence)
        } else {
            undefined(
                "The scaled Brier score is undefined: nobody had the event, or everybody did."
                    .into(),
            )
        };

        Ok(Calibration { brier, null_brier, brier_skill, observed })
    }
}
