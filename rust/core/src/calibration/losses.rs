//! How close the risks come to the outcomes, and how much closer than betting the base rate.

use super::mean::{Mean, mapped, without_interval};
use super::risks::{Risks, Side, column, sums};
use crate::Result;
use crate::estimate::Estimate;
use crate::input::{CASE, CONTROL};

pub(super) const CONTRADICTED: &str = "A risk of exactly 0 or 1 met the opposite outcome, which it calls impossible. Risks are never clipped here: to get a finite answer, clip them yourself.";

/// A control's and a case's loss at this risk.
#[inline(always)]
pub(super) fn squared_errors(risk: f64) -> [f64; 2] {
    [risk * risk, (1.0 - risk) * (1.0 - risk)]
}

#[inline(always)]
pub(super) fn log_losses(risk: f64) -> [f64; 2] {
    [-(-risk).ln_1p(), -risk.ln()]
}

impl Risks<'_> {
    /// The mean of a term over everyone.
    pub(super) fn average(&self, term: impl Fn(usize) -> [f64; 2] + Sync) -> f64 {
        let [sum] = sums(self.levels(Side::Both), |level| {
            let (weights, term) = (self.at(level), term(level));
            [(0..2).filter(|&class| weights[class] > 0.0).map(|c| weights[c] * term[c]).sum()]
        });
        sum / self.total()
    }

    pub fn brier(&self) -> Result<Estimate> {
        self.mean_of([0.0, 1.0], |level| squared_errors(self.stated[level]))
    }

    /// One less the ratio of the Brier score to that of stating the base rate for everyone.
    pub fn brier_skill(&self) -> Result<Estimate> {
        let (loss, rate) = (|level: usize| squared_errors(self.stated[level]), self.base_rate());
        let (uncertainty, betting) = (rate * (1.0 - rate), squared_errors(rate));
        let ratio = self.average(loss) / uncertainty;
        let influence = self.mean(self.levels(Side::Both), |level| {
            [CONTROL, CASE].map(|class| (loss(level)[class] - ratio * betting[class]) / uncertainty)
        })?;
        Ok(self.skill(ratio, influence))
    }

    pub fn log_loss(&self) -> Result<Estimate> {
        if self.is_contradicted(self.levels(Side::Both)) {
            return Ok(without_interval(f64::INFINITY, CONTRADICTED));
        }
        let losses = self.stated_log_losses()?;
        self.mean_of([0.0, f64::INFINITY], |level| [losses[CONTROL][level], losses[CASE][level]])
    }

    /// Sampling weights are scaled to add up to the number of people.
    pub fn log_likelihood(&self) -> Result<Estimate> {
        Ok(mapped(self.log_loss()?, -self.people(), |loss| -self.people() * loss))
    }

    /// Nagelkerke's R² of the risks as they stand, which is negative if the base rate does better.
    pub fn nagelkerke(&self) -> Result<Estimate> {
        if self.is_contradicted(self.levels(Side::Both)) {
            return Ok(without_interval(f64::NEG_INFINITY, CONTRADICTED));
        }
        self.unexplained().map(|(ratio, influence)| self.skill(ratio, influence))
    }

    /// One less Nagelkerke's R², and the mean of its influence.
    pub(super) fn unexplained(&self) -> Result<(f64, Mean)> {
        let (losses, betting) = (self.stated_log_losses()?, log_losses(self.base_rate()));
        let loss = |level: usize| [losses[CONTROL][level], losses[CASE][level]];
        let [stated, base] =
            [self.average(loss), self.average(|_| betting)].map(|mean| (2.0 * mean).exp_m1());
        let (by_loss, by_betting) =
            (2.0 * (stated + 1.0) / base, -2.0 * (base + 1.0) * stated / (base * base));
        let influence = self.mean(self.levels(Side::Both), |level| {
            [CONTROL, CASE].map(|class| by_loss * loss(level)[class] + by_betting * betting[class])
        })?;
        Ok((stated / base, influence))
    }

    /// The cases' mean risk less the controls'.
    pub fn discrimination_slope(&self) -> Result<Estimate> {
        let (risk, rate) = (|level: usize| self.stated[level], self.base_rate());
        let of_controls = self.average(|level| [risk(level), 0.0]) / (1.0 - rate);
        let of_cases = self.average(|level| [0.0, risk(level)]) / rate;
        let influence = self.mean(self.levels(Side::Both), |level| {
            [(of_controls - risk(level)) / (1.0 - rate), (risk(level) - of_cases) / rate]
        })?;
        let rarer = self.curve.kish_sizes().into_iter().fold(f64::INFINITY, f64::min);
        Ok(self.linearised(
            of_cases - of_controls,
            [-1.0, 1.0],
            influence.of_the_bunched_class().among(rarer),
        ))
    }

    /// One less a ratio of losses. The log scale allows for its skew, which the sample's own would
    /// misjudge, since that is blind to the divisor.
    fn skill(&self, ratio: f64, influence: Mean) -> Estimate {
        let influence = Mean { third_moment: 0.0, ..influence.among(self.kish_size()) };
        let [high, low] = influence.margins(self.confidence).map(|margin| match ratio {
            0.0 => 1.0 - margin.clamp(0.0, f64::INFINITY),
            _ => 1.0 - ratio * (margin / ratio).exp(),
        });
        self.estimate(1.0 - ratio, influence.variance.sqrt(), [low, high], "Wald, log")
    }

    /// Kept, because logarithms cost more than the passes that read them.
    fn stated_log_losses(&self) -> Result<[Vec<f64>; 2]> {
        let of =
            |class: usize| column(self.stated.len(), |level| log_losses(self.stated[level])[class]);
        Ok([of(CONTROL)?, of(CASE)?])
    }
}
