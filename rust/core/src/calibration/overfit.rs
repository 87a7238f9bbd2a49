//! What the isotonic fit takes off the Brier score by following chance residuals.

use std::ops::Range;

use super::decomposition::gain;
use super::isotonic::Pool;
use super::losses::squared_errors;
use super::risks::{Risks, Side};
use crate::Result;
use crate::input::{CASE, CONTROL};
use crate::resample::{Frame, Merging};

/// A step at one risk gains one variance by chance. A step that the fit has chosen among many
/// gains this much more (Meyer and Woodroofe 2000). The figure was found by simulation.
const FOR_CHOOSING: f64 = 0.75;

/// A step of one class is taken to lack this much of a person of the other. By simulation.
const LACKED: f64 = 0.25;

pub(super) struct Steps {
    steps: Vec<Step>,
    base_rate: f64,
    /// How many times noisier clusters make their rates.
    pub clustering: f64,
}

/// One pool of the fit. Its weight is a share of everybody's.
struct Step {
    weight: f64,
    levels: usize,
    /// The mean of its stated risks.
    stated: f64,
    rate: f64,
    /// The same if it lacks a heavier class by chance.
    doubted_rate: f64,
    /// Its weight times the variance of its rate.
    noise: f64,
    /// The same if its stated risks are right.
    noise_if_right: f64,
    /// How much of it is below the base rate, half by its stated risks and half by its fitted one.
    low: f64,
}

pub(super) struct Chance {
    pub mean: f64,
    /// The same if the stated risks are right.
    pub if_right: f64,
    /// That of a typical step.
    pub of_a_step: f64,
}

impl Steps {
    pub fn chance(&self, side: Side) -> Chance {
        let Self { steps, base_rate, .. } = self;
        let base_rate = *base_rate;
        let room = side.clamp(1.0, base_rate) - side.clamp(0.0, base_rate);
        let (mut real, mut mean, mut if_right, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for step in steps {
            let share = [step.low, 1.0 - step.low, 1.0][side as usize];
            // However noisy a step is, its rate cannot stray further than the side has room for.
            let [noise, noise_if_right] = [step.noise, step.noise_if_right]
                .map(|noise| 1.0 / (1.0 / noise + 2.0 / (step.weight * room * room)));
            let gaining = share * (1.0 + FOR_CHOOSING * (1.0 - 1.0 / step.levels as f64));
            real += share * noise;
            mean += gaining * noise;
            if_right += gaining * noise_if_right;
            squares += share * noise * noise;
        }
        // A side that no step is on could still have had one.
        let anywhere = || steps.iter().map(|step| step.noise).fold(f64::INFINITY, f64::min);
        Chance { mean, if_right, of_a_step: if real > 0.0 { squares / real } else { anywhere() } }
    }

    /// A side's gain if the classes were reweighted to an `other` base rate.
    pub fn gain_at(&self, side: Side, other: f64) -> f64 {
        let of_step = |step: &Step| {
            let cases = step.weight * step.rate * other / self.base_rate;
            let weight =
                cases + step.weight * (1.0 - step.rate) * (1.0 - other) / (1.0 - self.base_rate);
            gain(weight, cases, side.clamp(step.stated, other), side.clamp(cases / weight, other))
        };
        self.steps.iter().map(of_step).sum()
    }

    /// What a side gains by steps that lack a heavier class. If controls are undersampled, a few
    /// cases in a row are common, and seem to be a certainty. The gain is over a `rival` risk,
    /// which is given the stated one.
    pub fn windfall(&self, side: Side, rival: impl Fn(f64) -> f64) -> f64 {
        let of_step = |step: &Step| {
            let clamp = |risk: f64| side.clamp(risk, self.base_rate);
            let gained = |rate: f64| {
                gain(step.weight, step.weight * rate, clamp(rival(step.stated)), clamp(rate))
            };
            (gained(step.rate) - gained(step.doubted_rate)).max(0.0)
        };
        self.steps.iter().map(of_step).sum()
    }
}

impl Risks<'_> {
    pub(super) fn steps(&self, pools: &[Pool]) -> Result<Steps> {
        let (typical, base_rate) = (self.weighing.comparable, self.base_rate());
        let starts = [0].into_iter().chain(pools.iter().map(|pool| pool.end));
        let levels: Vec<Range<usize>> = starts.zip(pools).map(|(at, pool)| at..pool.end).collect();
        let squares: Vec<[f64; 2]> = (levels.iter())
            .map(|levels| {
                self.curve
                    .levels
                    .squares()
                    .each_ref()
                    .map(|class| class[levels.clone()].iter().sum())
            })
            .collect();
        let (design_effect, split) =
            (self.clustering(pools, &squares)?, self.levels(Side::Low).end);
        let step = |((pool, levels), squares): ((&Pool, Range<usize>), [f64; 2])| {
            let heft = squares[CONTROL] / typical[CONTROL] + squares[CASE] / typical[CASE];
            // One more person of each class, as heavy as the pool's own, keeps a pool of one class
            // from seeming free of noise.
            let imagined = typical.map(|weight| design_effect * weight * (heft / pool.weight));
            let rate =
                (pool.cases + imagined[CASE]) / (pool.weight + imagined[CASE] + imagined[CONTROL]);
            let stated_low = match levels.contains(&split) {
                true => self.tally(levels.start..split)[0] / pool.weight,
                false => f64::from(levels.end <= split),
            };
            // A rate that is the base rate, but for rounding, is on neither side.
            let fitted_low = (0.5 + 1e6 * (1.0 - pool.rate() / base_rate)).clamp(0.0, 1.0);
            let stated = (self.tally(levels.clone())[2] / pool.weight).min(1.0);
            let [noise, noise_if_right] = [rate, stated].map(|risk| {
                design_effect * heft / pool.weight * Self::noise(risk, typical) / self.total()
            });
            // Only what a class weighs beyond the other is lacked, so equal weights lack nothing.
            let lacked = [CONTROL, CASE].map(|class| {
                let excess = (typical[class] - typical[1 - class]).max(0.0) * (heft / pool.weight);
                if squares[class] == 0.0 { LACKED * excess } else { 0.0 }
            });
            Step {
                weight: pool.weight / self.total(),
                levels: levels.len(),
                stated,
                rate: pool.rate(),
                doubted_rate: (pool.cases + lacked[CASE])
                    / (pool.weight + lacked[CASE] + lacked[CONTROL]),
                noise,
                noise_if_right,
                low: (stated_low + fitted_low) / 2.0,
            }
        };
        let steps = pools.iter().zip(levels).zip(squares).map(step).collect();
        Ok(Steps { steps, base_rate, clustering: design_effect })
    }

    /// How many times noisier clusters make the pools' rates, given each pool's squared weights.
    fn clustering(&self, pools: &[Pool], squares: &[[f64; 2]]) -> Result<f64> {
        if self.curve.clusters().is_none() {
            return Ok(1.0);
        }
        let of_people = |(pool, squares): (&Pool, &[f64; 2])| {
            let errors = squared_errors(pool.rate());
            (errors[CONTROL] * squares[CONTROL] + errors[CASE] * squares[CASE]) / pool.weight
        };
        let of_people: f64 = pools.iter().zip(squares).map(of_people).sum();
        // Pools of one class each have no residuals to judge by.
        if of_people == 0.0 {
            return Ok(self.mean(self.levels(Side::Both), |_| [0.0, 1.0])?.design_effect());
        }
        let mut pool_of_level = vec![];
        (0..).zip(pools).for_each(|(index, pool)| pool_of_level.resize(pool.end, index));
        let frame = Frame::new(&[self.curve], vec![Merging(pool_of_level)], Some(false), false)?;
        let (mut of_cluster, mut of_clusters) = (vec![0.0; frame.units.len()], 0.0);
        for (entries, pool) in
            frame.layouts[0].entries.chunk_by(|a, b| a.level() == b.level()).zip(pools)
        {
            for entry in entries {
                of_cluster[entry.slot as usize] +=
                    entry.weight * (entry.class() as f64 - pool.rate());
            }
            for entry in entries {
                let residual = std::mem::take(&mut of_cluster[entry.slot as usize]);
                of_clusters += residual * residual / pool.weight;
            }
        }
        Ok((of_clusters / of_people).max(1.0))
    }
}
