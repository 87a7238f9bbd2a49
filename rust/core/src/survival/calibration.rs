//! Whether stated risks of the event by a horizon are right.

use std::sync::Arc;

use super::cohort::{Census, Cohort, Fate, Ranking};
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::mean::Linearised;
use super::skewed::Moments;
use super::table::with_variance;
use crate::calibration::Beyond;
use crate::count::dense_ranks;
use crate::curve::{Clusters, Correction};
use crate::estimate::{Confidence, Estimate, Measure, NO_LIMITS};
use crate::input::{CASE, CONTROL, Numbers};
use crate::table::{Indicator, Reading};
use crate::{Error, Result};

/// With this many people of the rarer outcome, observed over expected gets half of its credit.
const DOUBTED: f64 = 3.0;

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
    pub observed: Estimate,
    pub expected: f64,
    pub observed_expected: Estimate,
    pub bins: Vec<Bin>,
}

#[derive(Debug, Clone)]
pub struct Bin {
    /// The lowest and the highest risk in it.
    pub risks: [f64; 2],
    pub census: Census,
    pub expected: f64,
    /// From this bin's follow-up alone, so censoring may depend on the risk.
    pub observed: Estimate,
}

#[derive(Debug, Clone)]
pub enum Binning {
    /// At most this many, of about equal weight. Equal risks stay together.
    Quantiles(usize),
    /// The risks at which a new bin starts, in order.
    Edges(Vec<f64>),
}

impl Cohort {
    /// The score must be a risk, between 0 and 1.
    pub fn calibration(
        &self,
        horizon: f64,
        binning: &Binning,
        confidence: Confidence,
    ) -> Result<Calibration> {
        let (risks, at) = (self.ranking(0)?, self.at(horizon)?.of_everyone());
        let (design, base_rate) = (Design::new(self, at.ended), Indicator::named("base_rate")?);
        let beyond = Beyond::new(risks.n_levels(), |level| risks.number(level));
        let (brier, _) = at.measured_brier(&design, risks)?;
        let lessened = |stated: f64| squared_errors(stated).map(|error| brier.value() - error);
        let brier = brier.reaching(0, beyond, lessened).estimate(confidence);
        let observed = at.influence_on_mean(|row| at.class(row) as f64)?;
        let (expected, risk) = (self.expected(risks), observed.value);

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
            skill.reaching(1, beyond, saved).estimate(confidence)
        } else {
            undefined(
                "The scaled Brier score is undefined: nobody had the event, or everybody did."
                    .into(),
            )
        };

        // The observed risk's own interval, for the variance that is left beside the expected one.
        let reading = Reading::new(at.table(risks, 0)?, base_rate, None);
        let estimate_with =
            |variance: f64| with_variance(reading.clone(), variance).estimate(confidence);
        let whole = design.variance(&observed, Correction::Pooled)?;
        let left =
            Influence::combined(risk, [(&observed, 1.0), (&expected, -risk / expected.value)]);
        let observed_expected = if expected.value > 0.0 {
            // How much the risks foretell is a guess too, so a few people earn less of the credit.
            let (left, doubt) = (
                design.variance(&left, Correction::Pooled)?,
                DOUBTED / (DOUBTED + reading.support()),
            );
            let of_risk = estimate_with(left + doubt * (whole - left).max(0.0));
            let se = if left > 0.0 { left.sqrt() } else { of_risk.se };
            let [value, se] = [risk, se].map(|number| number / expected.value);
            Estimate {
                value,
                se,
                limits: of_risk.limits.map(|limit| limit / expected.value),
                ..of_risk
            }
        } else {
            undefined("Observed over expected is undefined: every stated risk is 0.".into())
        };

        let closes = self.closes_at(horizon);
        let bin = |rows: Vec<u32>| {
            self.take(&rows)?.compacted_clusters()?.as_bin(horizon, closes, base_rate, confidence)
        };
        Ok(Calibration {
            brier,
            null_brier,
            brier_skill,
            observed: estimate_with(whole),
            expected: expected.value,
            observed_expected,
            bins: self.bins(risks, binning).into_iter().map(bin).collect::<Result<_>>()?,
        })
    }

    /// The mean risk, which censoring does not hide.
    fn expected(&self, risks: &Ranking) -> Influence {
        let (sample, risk) = (self.sample(), |row| risks.risk(row));
        let (sum, total) = (0..self.len()).fold((0.0, 0.0), |(sum, total), row| {
            (sum + sample.weight(row) * risk(row), total + sample.weight(row))
        });
        let value = sum / total;
        Influence { value, rows: (0..self.len()).map(|row| (risk(row) - value) / total).collect() }
    }

    /// The rows of each bin that has any.
    fn bins(&self, risks: &Ranking, binning: &Binning) -> Vec<Vec<u32>> {
        let weights = self.sample().weight_by_level(risks);
        let (total, mut below) = (weights.iter().sum::<f64>(), 0.0);
        let bin_of = |(level, weight): (usize, &f64)| match binning {
            Binning::Edges(edges) => edges.partition_point(|&edge| edge <= risks.number(level)),
            Binning::Quantiles(bins) => {
                below += weight;
                // A level goes where its middle lies. Rounding must not move one that is on a line.
                (((below - weight / 2.0) / total * *bins as f64 - 1e-9) as usize).min(bins - 1)
            }
        };
        let bin_of: Vec<usize> = weights.iter().enumerate().map(bin_of).collect();
        let mut bins = vec![vec![]; bin_of.iter().max().map_or(0, |last| last + 1)];
        (0..self.len()).for_each(|row| bins[bin_of[risks.level(row)]].push(row as u32));
        bins.retain(|rows| !rows.is_empty());
        bins
    }

    /// Numbers the clusters afresh, so that a part costs no more than its own rows.
    fn compacted_clusters(mut self) -> Result<Self> {
        if let Some(clusters) = &mut Arc::make_mut(&mut self.people).clusters {
            let (ids, bound) = dense_ranks(Numbers::U32(&clusters.ids))?;
            *clusters = Clusters { ids, bound };
        }
        Ok(self)
    }

    /// `closes` is the whole cohort's [`Self::closes_at`], so that the bins' counts add up to its own.
    fn as_bin(
        &self,
        horizon: f64,
        closes: bool,
        base_rate: &'static Indicator,
        confidence: Confidence,
    ) -> Result<Bin> {
        let risks = self.ranking(0)?;
        // Where everyone's event came before the horizon, the risk by then is known all the same.
        let known = self.fate.last() != Some(&Fate::Censored);
        let reach = if known { horizon.min(self.last_time()) } else { horizon };
        let ended = self.rows_ended(horizon, closes);
        // The risk is the same either way, but a bin may have nobody to hand weight on to.
        let observed = match self.ended_by(reach) {
            Ok(own) => {
                let at = Horizon::new(self.sample(), own.min(ended))?.of_everyone();
                at.whole_table(risks, 0)?.reading(base_rate, None).estimate(confidence)
            }
            Err(Error::Input(reason)) => undefined(reason),
            Err(other) => return Err(other),
        };
        let ends = [risks.levels.iter().min(), risks.levels.iter().max()];
        Ok(Bin {
            risks: ends.map(|level| level.map_or(f64::NAN, |&level| risks.number(level as usize))),
            census: self.census_of(ended),
            expected: self.expected(risks).value,
            observed,
        })
    }
}

pub fn undefined(reason: String) -> Estimate {
    let method = "undefined".into();
    Estimate { value: f64::NAN, se: f64::NAN, limits: NO_LIMITS, method, notes: vec![reason] }
}
