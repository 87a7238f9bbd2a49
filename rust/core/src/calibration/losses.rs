//! How close the risks come to the outcomes, and how much closer than betting the base rate.

use super::estimates::{mapped, without_interval};
use super::isotonic::fitted;
use super::mean::Mean;
use super::risks::{Risks, Side, column, sums};
use crate::Result;
use crate::compare::{at_least_a_leap, least_margin};
use crate::estimate::{Estimate, Limits, deviation};
use crate::input::{CASE, CONTROL};

pub(super) const CONTRADICTED: &str = "A risk of exactly 0 or 1 met the opposite outcome, which it calls impossible. Risks are never clipped here: to get a finite answer, clip them yourself.";

/// The skew that a loss's lower and upper limit expect, in units of a Poisson count's, and the
/// upper one's for a very rare outcome in clusters. Found by simulation, as are the next two.
const LOSS_SKEW: [f64; 3] = [1.2, 1.4, 3.0];

/// The skew of a skill and of the discrimination slope, by how the mean risk varies with clusters.
const SKILL_SKEW: f64 = 2.4;
const SLOPE_SKEW: f64 = 5.4;

/// One less Nagelkerke's R².
pub(super) struct Unexplained {
    pub ratio: f64,
    /// At the base rate's limits. See [`least_brier_skill`].
    most: f64,
    pub influence: Mean,
}

/// A control's and a case's loss at this risk.
#[inline(always)]
pub(super) fn squared_errors(risk: f64) -> [f64; 2] {
    [risk * risk, (1.0 - risk) * (1.0 - risk)]
}

#[inline(always)]
pub(super) fn log_losses(risk: f64) -> [f64; 2] {
    [-(-risk).ln_1p(), -risk.ln()]
}

/// A mean at another base rate, from the `parts` that controls and cases add to it at this `rate`.
fn reweighted(parts: [f64; 2], rate: f64, other: f64) -> f64 {
    parts[CONTROL] * (1.0 - other) / (1.0 - rate) + parts[CASE] * other / rate
}

/// A skill peaks where the base rate is the one that the risks expect. Its variance misses how it
/// falls on either side, so it may be as low as this, at the worse of two `other` base rates.
pub fn least_brier_skill(parts: [f64; 2], rate: f64, other: Limits) -> f64 {
    let [a, b] = other.map(|other| reweighted(parts, rate, other) / (other * (1.0 - other)));
    1.0 - a.max(b)
}

impl Risks<'_> {
    /// The mean of a term over everyone.
    pub(super) fn average(&self, term: impl Fn(usize) -> [f64; 2] + Sync) -> f64 {
        self.parts_of_average(term).iter().sum()
    }

    /// What the controls and the cases add to it.
    fn parts_of_average(&self, term: impl Fn(usize) -> [f64; 2] + Sync) -> [f64; 2] {
        let parts = sums(self.levels(Side::Both), |level| {
            let (weights, term) = (self.at(level), term(level));
            [CONTROL, CASE].map(|c| if weights[c] > 0.0 { weights[c] * term[c] } else { 0.0 })
        });
        parts.map(|part| part / self.total())
    }

    /// From the `mean` of a loss, which cannot pass `most`.
    fn loss(&self, mean: Mean, most: f64, of_risk: fn(f64) -> [f64; 2]) -> Estimate {
        let [down, up] = if mean.doubts_skew {
            self.margins_of_a_count(mean)
        } else {
            mean.margins(self.confidence)
        };
        let leaps =
            self.ends().leaps(mean.copies, |risk| of_risk(risk).map(|loss| loss - mean.value));
        let margins = [(down, leaps[0]), (up, leaps[1].max(mean.leap()))]
            .map(|(margin, leap)| at_least_a_leap(margin, leap, self.confidence));
        self.linearised(mean.value, [0.0, most], mean, margins)
    }

    /// A loss is skewed upward as the count of the rarer class is, though a sample may lack the
    /// cluster or the heavy person that shows it.
    fn margins_of_a_count(&self, mean: Mean) -> Limits {
        let mean = Mean { df: mean.model_df(), ..mean }.among(self.kish_size()).without_long_tail();
        let growth = self.skew_of_a_count(mean.clustering()) * mean.jackknife_variance().sqrt();
        let [controls, cases] = self.lacking();
        let [lower, upper, in_clusters] = LOSS_SKEW;
        let upper = if mean.few.is_some() { in_clusters * self.rarity().powi(2) } else { upper };
        let lacking = Mean { unseen: mean.unseen * controls.max(cases), ..mean };
        [
            mean.floored_by_unseen().margin(-1.0, lower * growth, self.confidence),
            lacking.margin(1.0, mean.growth().max(upper * growth), self.confidence),
        ]
    }

    /// For a statistic that grows as the risks spread. With a rare outcome most of their spread
    /// may be in a cluster that was not drawn, the more so as the mean risk differs by cluster.
    /// Or it may be among unseen people at an end, one of whom would make these `leaps`.
    fn margins_of_a_spread(&self, mean: Mean, skew: f64, leaps: Limits) -> Result<Limits> {
        let leaps = leaps.map(|leap| leap.max(mean.leap()));
        let floored = |margins: Limits| {
            [0, 1].map(|end| at_least_a_leap(margins[end], leaps[end], self.confidence))
        };
        if mean.few.is_none() {
            return Ok(floored(mean.margins(self.confidence)));
        }
        let risk = self.mean_of_all(|level| [self.stated[level]; 2])?;
        let between = (risk.variance - risk.plain_variance) / risk.variance.sqrt();
        let varies = (between / risk.value.min(1.0 - risk.value)).max(0.0);
        let [lower, upper] = [mean.of_classes().among(mean.df + 1.0), mean.without_long_tail()]
            .map(Mean::floored_by_unseen);
        let growth = skew * self.rarity() * varies.min(1.0) * upper.jackknife_variance().sqrt();
        Ok(floored([
            lower.margin(-1.0, upper.growth().min(0.0), self.confidence),
            upper.margin(1.0, upper.growth().max(growth), self.confidence),
        ]))
    }

    pub fn brier(&self) -> Result<Estimate> {
        let mean = self.mean_of_all(|level| squared_errors(self.stated[level]))?;
        Ok(self.loss(mean, 1.0, squared_errors))
    }

    /// One less the ratio of the Brier score to that of stating the base rate for everyone.
    pub fn brier_skill(&self) -> Result<Estimate> {
        let (loss, rate) = (|level: usize| squared_errors(self.stated[level]), self.base_rate());
        let (uncertainty, betting) = (rate * (1.0 - rate), squared_errors(rate));
        let parts = self.parts_of_average(loss);
        let ratio = (parts[CONTROL] + parts[CASE]) / uncertainty;
        let term = |risk: f64| {
            let loss = squared_errors(risk);
            [CONTROL, CASE].map(|class| (loss[class] - ratio * betting[class]) / uncertainty)
        };
        let influence = self.mean_of_all(|level| term(self.stated[level]))?;
        let least = least_brier_skill(parts, rate, self.rough_base_rates(influence.clustering()));
        self.skill(ratio, least, Mean { third_moment: 0.0, ..influence }, term)
    }

    pub fn log_loss(&self) -> Result<Estimate> {
        if self.is_contradicted(self.levels(Side::Both)) {
            return Ok(without_interval(f64::INFINITY, CONTRADICTED));
        }
        let losses = self.stated_log_losses()?;
        let mean = self.mean_of_all(|level| [losses[CONTROL][level], losses[CASE][level]])?;
        let loss = self.loss(mean, f64::INFINITY, log_losses);
        // Where every risk is 0 or 1, one more person could make it infinite.
        Ok(if mean.value == 0.0 { Estimate { limits: [0.0, f64::INFINITY], ..loss } } else { loss })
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
        let (Unexplained { ratio, most, influence }, term) = self.unexplained()?;
        // Each case beyond those foretold costs much, so the R² is skewed down as their count is up.
        let (rate, risk) = (self.base_rate(), self.average(|level| [self.stated[level]; 2]));
        let foretold =
            if self.has_fewer_cases() { risk / rate } else { (1.0 - risk) / (1.0 - rate) };
        let skew = (1.0 - foretold).max(0.0) * self.skew_of_a_count(influence.clustering());
        let third_moment = -skew * influence.jackknife_variance().powf(1.5);
        self.skill(ratio, 1.0 - most, Mean { third_moment, doubts_skew: true, ..influence }, term)
    }

    /// With the term of its influence at any risk.
    pub(super) fn unexplained(&self) -> Result<(Unexplained, impl Fn(f64) -> [f64; 2])> {
        let (losses, rate) = (self.stated_log_losses()?, self.base_rate());
        let loss = |level: usize| [losses[CONTROL][level], losses[CASE][level]];
        let (parts, betting) = (self.parts_of_average(loss), log_losses(rate));
        let at_base_rate = |other: f64| {
            let [control, case] = log_losses(other);
            [reweighted(parts, rate, other), (1.0 - other) * control + other * case]
                .map(|mean| (2.0 * mean).exp_m1())
        };
        let [stated, base] = at_base_rate(rate);
        let (by_loss, by_betting) =
            (2.0 * (stated + 1.0) / base, -2.0 * (base + 1.0) * stated / (base * base));
        let term = move |loss: [f64; 2]| {
            [CONTROL, CASE].map(|class| by_loss * loss[class] + by_betting * betting[class])
        };
        let influence = self.mean_of_all(|level| term(loss(level)))?;
        let [a, b] = (self.rough_base_rates(influence.clustering()).map(at_base_rate))
            .map(|[stated, base]| stated / base);
        let unexplained = Unexplained { ratio: stated / base, most: a.max(b), influence };
        Ok((unexplained, move |risk| term(log_losses(risk))))
    }

    /// The cases' mean risk less the controls'.
    pub fn discrimination_slope(&self) -> Result<Estimate> {
        let (risk, rate) = (|level: usize| self.stated[level], self.base_rate());
        let of_controls = self.average(|level| [risk(level), 0.0]) / (1.0 - rate);
        let of_cases = self.average(|level| [0.0, risk(level)]) / rate;
        let of_risk = |risk: f64| {
            [-deviation(risk, of_controls) / (1.0 - rate), deviation(risk, of_cases) / rate]
        };
        let term = |level: usize| of_risk(risk(level));
        let influence = self.mean_of_all(term)?.among(self.rarer_size());
        let leaps = self.ends().leaps(influence.copies, of_risk);
        let mut margins = self.margins_of_a_spread(influence, SLOPE_SKEW, leaps)?;
        // Too few cases among heavy people of high risk lower both the slope and its variance.
        if self.curve.has_unequal_weights() {
            let least = self.confidence.z * self.variance_of_outcomes(term).sqrt();
            margins[1] = margins[1].max(least);
        }
        Ok(self.linearised(of_cases - of_controls, [-1.0, 1.0], influence, margins))
    }

    /// That of a term's mean, if the people who were sampled drew new outcomes from the isotonic fit.
    /// The heavier the ends, the more that fit rests on a few people, and yields to the stated risks.
    /// The variance is as many times larger as they are heavy, for those who were not drawn at all.
    fn variance_of_outcomes(&self, term: impl Fn(usize) -> [f64; 2] + Sync) -> f64 {
        let pools = self.isotonic();
        let (risks, fitted) = (self.compared_per_head(&pools), fitted(&pools));
        let heaviness = risks.heaviness_of_the_ends();
        let trusted = 1.0 / heaviness;
        let [variance] = sums(self.levels(Side::Both), |level| {
            let [control, case] = term(level);
            let risk = trusted * fitted[level] + (1.0 - trusted) * self.stated[level];
            let noise = risks.heft(level) * Self::noise(risk, risks.weighing.comparable);
            [noise * ((case - control) / self.total()).powi(2)]
        });
        heaviness * variance
    }

    /// One less a ratio of losses. The log scale allows for its skew. The sample's own is blind to
    /// the divisor, so `influence` must come without it. The interval reaches down to `least`.
    fn skill(
        &self,
        ratio: f64,
        least: f64,
        influence: Mean,
        term: impl Fn(f64) -> [f64; 2],
    ) -> Result<Estimate> {
        // What raises the ratio lowers the skill.
        let [down, up] = influence.shifts;
        let saved = |risk: f64| term(risk).map(|term| influence.value - term);
        let [fall, rise] = self.ends().leaps(influence.copies, saved);
        // Those people add a known loss, which the log scale would exaggerate.
        let least = least.min(1.0 - ratio - least_margin(fall, self.confidence));
        let mirrored = Mean { shifts: [up, down], ..influence };
        let margins = self.margins_of_a_spread(mirrored, SKILL_SKEW, [0.0, rise])?;
        let [low, high] = margins.map(|margin| match ratio {
            0.0 => 1.0 + margin.clamp(f64::NEG_INFINITY, 0.0),
            _ => 1.0 - ratio * (-margin / ratio).exp(),
        });
        let limits = [if least < low { least } else { low }, high];
        Ok(self.estimate(1.0 - ratio, influence.variance.sqrt(), limits, "Wald, log"))
    }

    /// Kept, because logarithms cost more than the passes that read them.
    fn stated_log_losses(&self) -> Result<[Vec<f64>; 2]> {
        let of =
            |class: usize| column(self.stated.len(), |level| log_losses(self.stated[level])[class]);
        Ok([of(CONTROL)?, of(CASE)?])
    }
}
