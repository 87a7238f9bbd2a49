//! Brier score = miscalibration - discrimination + uncertainty, by isotonic regression (CORP),
//! with the miscalibration split at the base rate.

use super::isotonic::{Pool, fitted};
use super::losses::squared_errors;
use super::mean::{Clusters, Mean};
use super::risks::{Risks, Side, sums};
use crate::Result;
use crate::distributions::boundary;
use crate::estimate::{Estimate, Limits, NO_LIMITS};
use crate::input::{CASE, CONTROL};
use crate::resample::{Frame, Merging};
use crate::table::ProportionMethod;

/// A fit with k steps gains k variances by chance if its steps are real. Where it chooses them on
/// a smooth rise it gains about half as much again (Meyer and Woodroofe 2000).
const CHANCE_GAINS: Limits = [1.5, 1.0];

pub struct Decomposition<'a> {
    risks: Risks<'a>,
    pools: Vec<Pool>,
    fitted: Vec<f64>,
}

impl Side {
    /// A risk as far as decisions on this side of the base rate can tell it from others.
    #[inline(always)]
    pub(super) fn clamp(self, risk: f64, base_rate: f64) -> f64 {
        let lowest = if self == Self::High { base_rate } else { 0.0 };
        let highest = if self == Self::Low { base_rate } else { 1.0 };
        // Not `max` and `min`, which pay for a NaN that is never there.
        let risk = if risk < lowest { lowest } else { risk };
        if risk > highest { highest } else { risk }
    }
}

/// By how much the squared errors of these people fall if `better` replaces their `stated` risk.
#[inline(always)]
pub(super) fn gain(weight: f64, cases: f64, stated: f64, better: f64) -> f64 {
    (stated - better) * (weight * (stated + better) - 2.0 * cases)
}

impl Risks<'_> {
    /// The Brier score of stating the base rate for everyone.
    pub fn uncertainty(&self) -> Result<Estimate> {
        let share = self.share(self.levels(Side::Both))?;
        let [low, high] = share.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let variance = |rate: f64| rate * (1.0 - rate);
        let highest =
            if low < 0.5 && high > 0.5 { 0.25 } else { variance(low).max(variance(high)) };
        let se = (1.0 - 2.0 * share.value).abs() * share.variance.sqrt();
        let limits = [variance(low).min(variance(high)), highest];
        Ok(self.estimate(variance(share.value), se, limits, "from the base rate's"))
    }
}

impl<'a> Decomposition<'a> {
    pub fn new(risks: Risks<'a>) -> Self {
        let pools = risks.isotonic();
        Self { risks, fitted: fitted(&pools), pools }
    }

    /// The miscalibration below the base rate, above it, and in all: in the order of [`Side`].
    pub fn miscalibration(&self) -> Result<[Estimate; 3]> {
        let (risks, rate) = (&self.risks, self.risks.base_rate());
        let (noise, typical) = (self.noise()?, risks.typical_weights());
        let compared = |side: Side, level: usize| {
            [risks.stated[level], self.fitted[level]].map(|risk| side.clamp(risk, rate))
        };
        let [low, high, by_rate, low_noise, high_noise] = sums(risks.levels(Side::Both), |level| {
            let (weight, cases) = (risks.weight(level), risks.at(level)[CASE]);
            let [low, high] = [Side::Low, Side::High].map(|side| compared(side, level));
            let crossed =
                f64::from(risks.stated[level] < rate) - f64::from(self.fitted[level] < rate);
            let noise = weight * Risks::noise(risks.stated[level], typical);
            [
                gain(weight, cases, low[0], low[1]),
                gain(weight, cases, high[0], high[1]),
                2.0 * crossed * (weight * rate - cases),
                noise * (low[0] - low[1]).powi(2),
                noise * (high[0] - high[1]).powi(2),
            ]
        })
        .map(|sum| sum / risks.total());
        let [low, high] = [low.max(0.0), high.max(0.0)];
        // The base rate is estimated too, and moving it moves loss from one side to the other.
        let on = |side: Side, value: f64, by_rate: f64, stated_noise: f64| {
            let influence = risks.mean_resting_on(
                Clusters::OfEachClass,
                risks.levels(Side::Both),
                #[inline(always)]
                |level| {
                    let [stated, fitted] = compared(side, level).map(squared_errors);
                    [stated[CONTROL] - fitted[CONTROL], stated[CASE] - fitted[CASE] + by_rate]
                },
            )?;
            let starts = [0].into_iter().chain(self.pools.iter().map(|pool| pool.end));
            let steps = starts.zip(&self.pools).zip(&noise).filter(|((start, pool), _)| {
                side == Side::Both
                    || [*start, pool.end - 1]
                        .iter()
                        .any(|&level| compared(side, level) != [rate; 2])
            });
            let steps: Vec<f64> = steps.map(|(_, &noise)| noise).collect();
            let if_right = stated_noise * influence.design_effect() / risks.total();
            Ok(self.estimate(value, influence, &steps, if_right))
        };
        Ok([
            on(Side::Low, low, -by_rate, low_noise)?,
            on(Side::High, high, by_rate, high_noise)?,
            on(Side::Both, low + high, 0.0, low_noise + high_noise)?,
        ])
    }

    /// How much lower the Brier score of the fit is than that of the base rate.
    pub fn discrimination(&self) -> Result<Estimate> {
        let (risks, rate) = (&self.risks, self.risks.base_rate());
        let spread: f64 =
            self.pools.iter().map(|pool| pool.weight * (pool.rate() - rate).powi(2)).sum();
        let influence = risks.mean(risks.levels(Side::Both), |level| {
            [0.0, 1.0].map(|outcome| gain(1.0, outcome, rate, self.fitted[level]))
        })?;
        let influence = influence.among(risks.kish_size());
        Ok(self.estimate(spread / risks.total(), influence, &self.noise()?, 0.0))
    }

    /// A squared distance that includes noise behaves like a noncentral chi-square: its root has a
    /// steady variance, and the noise of its `steps` adds to its mean. The limits take that off.
    ///
    /// `if_zero` is a quarter of the influence's variance if the true distance were zero.
    fn estimate(&self, value: f64, influence: Mean, steps: &[f64], if_zero: f64) -> Estimate {
        let z = self.risks.confidence.with_df(influence.df).z;
        let (root, bias) = (value.sqrt(), steps.iter().sum::<f64>());
        // Close to zero the linear part vanishes, and a typical step's noise is what is left.
        let typical = bias / steps.len().max(1) as f64;
        let (variance, if_zero, upward) = if value > 1e-6 * bias {
            let skewed = influence.margins(self.risks.confidence)[1] / (2.0 * root);
            (influence.cautious_variance() / (4.0 * value), if_zero / value, skewed)
        } else {
            (typical, typical, 0.0)
        };
        let variance = variance.max(typical / 2.0);
        // Too few cases make the fit look steady as well as wrong, so a limit that is near zero
        // is judged by the variance that right risks would have.
        let is_plausible = |distance: f64| {
            let variance = variance + (if_zero - variance).max(0.0) * (1.0 - distance / root);
            root <= (distance * distance + CHANCE_GAINS[0] * bias).sqrt() + z * variance.sqrt()
        };
        let low =
            if root == 0.0 || is_plausible(0.0) { 0.0 } else { boundary(root, 0.0, is_plausible) };
        let high = (root + upward.max(z * variance.sqrt())).powi(2) - CHANCE_GAINS[1] * bias;
        let limits =
            if influence.variance.is_nan() { NO_LIMITS } else { [low * low, high.min(1.0)] };
        self.risks.estimate(
            value,
            influence.variance.sqrt(),
            limits,
            "Wald on the root, less its bias",
        )
    }

    /// What each pool takes off the Brier score, on average, by fitting its own chance residuals.
    fn noise(&self) -> Result<Vec<f64>> {
        let (risks, typical) = (&self.risks, self.risks.typical_weights());
        let measured: Vec<f64> = self
            .pools
            .iter()
            .zip(self.residual_variances()?)
            .map(|(pool, variance)| variance / pool.weight)
            .collect();
        let plain: f64 = self.pools.iter().map(|pool| Risks::noise(pool.rate(), typical)).sum();
        let design_effect =
            if plain > 0.0 { (measured.iter().sum::<f64>() / plain).max(1.0) } else { 1.0 };
        let of_pool = |(pool, measured): (&Pool, f64)| {
            // Half a person of each class keeps a pool of one class from seeming free of noise.
            let imagined = typical.map(|weight| design_effect * weight / 2.0);
            let rate =
                (pool.cases + imagined[CASE]) / (pool.weight + imagined[CASE] + imagined[CONTROL]);
            (design_effect * Risks::noise(rate, typical)).max(measured) / risks.total()
        };
        Ok(self.pools.iter().zip(measured).map(of_pool).collect())
    }

    /// The variance of each pool's sum of residuals, as its people or its clusters show it.
    fn residual_variances(&self) -> Result<Vec<f64>> {
        let curve = self.risks.curve;
        if curve.clusters().is_none() {
            let (squares, mut start) = (curve.levels.squares(), 0);
            let of_pool = |pool: &Pool| {
                let (levels, errors) = (
                    std::mem::replace(&mut start, pool.end)..pool.end,
                    squared_errors(pool.rate()),
                );
                (0..2)
                    .map(|class| errors[class] * squares[class][levels.clone()].iter().sum::<f64>())
                    .sum()
            };
            return Ok(self.pools.iter().map(of_pool).collect());
        }
        let mut pool_of_level = vec![];
        (0..).zip(&self.pools).for_each(|(index, pool)| pool_of_level.resize(pool.end, index));
        let frame = Frame::new(&[curve], vec![Merging(pool_of_level)], Some(false), false)?;
        let mut of_cluster = vec![0.0; frame.units.len()];
        let pools =
            frame.layouts[0].entries.chunk_by(|a, b| a.level() == b.level()).zip(&self.pools);
        Ok(pools
            .map(|(entries, pool)| {
                for entry in entries {
                    of_cluster[entry.slot as usize] +=
                        entry.weight * (entry.class() as f64 - pool.rate());
                }
                entries
                    .iter()
                    .map(|entry| std::mem::take(&mut of_cluster[entry.slot as usize]).powi(2))
                    .sum()
            })
            .collect())
    }
}
