//! Observed against expected, among the people at some consecutive levels.

use std::ops::Range;

use super::estimates::without_interval;
use super::mean::Mean;
use super::risks::{Risks, Side, clustered_units, sums};
use crate::Result;
use crate::compare::at_least_a_leap;
use crate::count::Levels;
use crate::estimate::{
    Confidence, Estimate, Limits, NO_LIMITS, correlation, deviation, is_below, joint_margin, union,
};
use crate::input::{CASE, CONTROL};
use crate::table::{PPV, Proportion, ProportionMethod, Table};

/// A level with more than this share of the people can sway a side's ratio by changing sides.
const SWAYING: f64 = 0.06;

/// The ratio's slope by the base rate depends on the true ratio, and is taken this far towards a
/// limit. It is noisy, so it may shorten a margin only to the next shares. All by simulation.
const TOWARDS: f64 = 0.55;
const SHORTEST: f64 = 0.85;
const SHORTEST_IN_CLUSTERS: f64 = 0.97;
/// For the low side's lower limit, since a cluster that adds cases there raises the base rate too.
const SHORTEST_DOWNWARD: f64 = 0.5;

/// The low side's lower limit pays this much of Student's allowance, times its share of cases.
const LONG_TAILED: f64 = 0.6;

#[derive(Debug, Clone)]
pub struct Observed {
    /// The number of people, or the sum of their sampling weights, as are the next two.
    pub people: f64,
    pub cases: f64,
    pub expected: f64,
    pub rate: Estimate,
    /// Observed over expected.
    pub ratio: Estimate,
}

/// What is needed for the limits of observed over expected, at any confidence.
struct Ratio {
    value: f64,
    se: f64,
    /// The mean stated risk.
    risk: f64,
    /// The share of the variance that comes from what a cluster's people have in common.
    shared: f64,
    /// The share of cases, as the sample's own weights and as those of a model would have it.
    seen: Proportion,
    modelled: Proportion,
    /// The error that the cases' risks add. The rate's upper margin closes as the rate nears 1,
    /// but those risks still vary.
    of_risks: f64,
}

impl Ratio {
    /// Chance cases may be heavy, and would then excuse themselves by the very variance that they
    /// add. So the lower limit goes by the model.
    fn limits(&self, confidence: Confidence) -> Limits {
        let [seen, modelled] = [self.seen, self.modelled].map(|share| {
            share.guard(share.limits(ProportionMethod::BoundedAgrestiCoull, confidence), confidence)
        });
        [modelled[0] / self.risk, self.highest(seen[1], confidence)]
    }

    /// The upper limit, if that of the share of cases is `rate`.
    fn highest(&self, rate: f64, confidence: Confidence) -> f64 {
        self.value + (rate / self.risk - self.value).hypot(confidence.z * self.of_risks)
    }
}

impl Risks<'_> {
    /// The weight of these levels, of their cases, and of the cases that their risks foretell.
    pub(super) fn tally(&self, levels: Range<usize>) -> [f64; 3] {
        sums(levels, |level| {
            [self.weight(level), self.at(level)[CASE], self.weight(level) * self.stated[level]]
        })
    }

    pub fn mean_risk(&self) -> Result<Estimate> {
        let mean = self.mean_of_all(|level| [self.stated[level]; 2])?;
        Ok(self.linearised(mean.value, [0.0, 1.0], mean, mean.margins(self.confidence)))
    }

    /// The base rate that parts the sides is itself an estimate, and the ratio's interval allows
    /// for that.
    pub fn side(&self, side: Side) -> Result<Observed> {
        let (mut observed, ratio) = self.observed_with_ratio(self.levels(side), side)?;
        let Estimate { value, limits, .. } = &mut observed.ratio;
        let Some(ratio) = ratio.filter(|_| side != Side::Both && !limits[0].is_nan()) else {
            return Ok(observed);
        };
        let base_rate = self.share(self.levels(Side::Both))?;
        let mut stretches = self.stretches(side, &ratio, base_rate)?;
        if side == Side::Low && ratio.shared > 0.0 && ratio.value > 0.0 {
            // The low side's cases bunch in a few clusters, which a sample may lack. Where clusters
            // make nearly all the variance, the upper margin grows by a gamma variable's skewness.
            stretches[1] *= 1.0 + ratio.shared.powi(4) * 2.0 * ratio.se / ratio.value;
        }
        // No more cases than people.
        let most = ratio.highest(1.0, self.confidence);
        let stretched =
            [0, 1].map(|end| (*value + stretches[end] * (limits[end] - *value)).max(0.0).min(most));
        *limits = union(union(stretched, [*value; 2]), self.if_swayed(side, base_rate)?);
        Ok(observed)
    }

    /// The levels of a side, if the high one began at this level.
    fn parted_at(&self, side: Side, split: usize) -> Range<usize> {
        if side == Side::Low { 0..split } else { split..self.stated.len() }
    }

    /// How many times longer each margin is for the base rate's error, which moves people between
    /// the sides. The slope is measured across the base rate's usual interval.
    fn stretches(&self, side: Side, ratio: &Ratio, base_rate: Proportion) -> Result<Limits> {
        let levels = self.levels(side);
        let [_, _, expected] = self.tally(levels.clone());
        let [from, to] = base_rate
            .limits(ProportionMethod::AgrestiCoull, Confidence::USUAL)
            .map(|rate| self.stated.partition_point(|&risk| risk < rate));
        let joining = if side == Side::Low { 0.5 } else { -0.5 } / expected;
        let [_, cases, foretold] = self.tally(from..to).map(|sum| joining * sum);
        // The two errors' correlation, from the variance of their sum on one scale.
        let (hold, scale) = (self.total() / (expected * ratio.se), 1.0 / base_rate.variance.sqrt());
        let sum = self.mean(self.levels(Side::Both), |level| {
            let hold = f64::from(levels.contains(&level)) * hold;
            [0.0, 1.0].map(|y| hold * (y - ratio.value * self.stated[level]) + scale * y)
        })?;
        let together =
            if ratio.se > 0.0 { correlation(sum.variance / 2.0 - 1.0, [1.0; 2]) } else { 0.0 };
        let shortest = match (self.curve.clusters(), side) {
            (None, _) => [SHORTEST; 2],
            (Some(_), Side::Low) => [SHORTEST_DOWNWARD, SHORTEST_IN_CLUSTERS],
            (Some(_), _) => [SHORTEST_IN_CLUSTERS; 2],
        };
        let limits = ratio.limits(Confidence::USUAL);
        Ok([0, 1].map(|end| {
            let limit = limits[end];
            let moved = cases - foretold * (ratio.value + TOWARDS * (limit - ratio.value));
            match joint_margin(1.0, moved / deviation(limit, ratio.value).abs(), together) {
                stretch if stretch.is_finite() => stretch.max(shortest[end]),
                _ => 1.0,
            }
        }))
    }

    /// The limits that a side would have if a well-filled level next to the base rate truly lay
    /// on its other side. They get the confidence that the base rate's error leaves over.
    fn if_swayed(&self, side: Side, base_rate: Proportion) -> Result<Limits> {
        let split = self.levels(Side::High).start;
        let ends = base_rate.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let mut limits = NO_LIMITS;
        for (end, level) in [split.wrapping_sub(1), split].into_iter().enumerate() {
            if level >= self.stated.len() || !is_below(SWAYING * self.total(), self.weight(level)) {
                continue;
            }
            let spent = (self.stated[level] - base_rate.value) / (ends[end] - base_rate.value);
            if spent.abs() < 1.0 && self.stated.len() == 1 {
                // The side would then be of people whom the sample lacks altogether.
                return Ok([0.0, f64::INFINITY]);
            }
            if spent.abs() < 1.0
                && let (_, Some(ratio)) =
                    self.observed_with_ratio(self.parted_at(side, level + end), side)?
            {
                let z = self.confidence.z * (1.0 - spent * spent).sqrt();
                limits = union(limits, ratio.limits(Confidence { z }));
            }
        }
        Ok(limits)
    }

    pub fn observed(&self, levels: Range<usize>) -> Result<Observed> {
        Ok(self.observed_with_ratio(levels, Side::Both)?.0)
    }

    fn observed_with_ratio(
        &self,
        levels: Range<usize>,
        side: Side,
    ) -> Result<(Observed, Option<Ratio>)> {
        let [people, cases, expected] = self.tally(levels.clone());
        let observed = |rate, ratio| Observed { people, cases, expected, rate, ratio };
        if levels.is_empty() {
            let nobody = without_interval(f64::NAN, super::NOBODY_IN_RANGE);
            return Ok((observed(nobody.clone(), nobody), None));
        }
        let (share, value) = (self.share(levels.clone())?, cases / expected);
        let (limits, method) = share.default_interval(self.confidence);
        let rate = self.estimate(share.value, share.variance.sqrt(), limits, method);
        if !value.is_finite() {
            let why = "Every stated risk here is 0, so no case is expected.";
            return Ok((observed(rate, without_interval(value, why)), None));
        }
        let is_everyone = levels.len() == self.stated.len();
        let mut ratio = self.ratio(levels, share, value, expected / people)?;
        if side == Side::Low {
            // Student's t is for a variance that is small by chance. Where cases are rare, a count
            // that is too high comes with a large one.
            ratio.modelled.clustered_df /= LONG_TAILED * share.value;
        }
        let (se, mut limits) = (ratio.se, ratio.limits(self.confidence));
        if is_everyone && !self.curve.people.contains(&0.0) {
            let leaps = self.leaps_of_residuals();
            limits = [0, 1].map(|end| {
                let leap = leaps[end] / ratio.risk;
                let margin = at_least_a_leap(limits[end] - value, leap, self.confidence);
                // Unlike `max`, this leaves a missing limit missing.
                (value + margin).clamp(0.0, f64::INFINITY)
            });
        }
        Ok((
            observed(rate, self.estimate(value, se, limits, "Agresti-Coull, rescaled")),
            Some(ratio),
        ))
    }

    /// The rate over the mean risk. Where the risks differ they foretell part of the rate's
    /// variation, and the ratio is as precise as a rate among more people.
    fn ratio(
        &self,
        levels: Range<usize>,
        share: Proportion,
        value: f64,
        risk: f64,
    ) -> Result<Ratio> {
        let outcomes = self.mean(levels.clone(), |_| [0.0, 1.0])?;
        let residuals =
            self.mean(levels.clone(), |level| [0.0, 1.0].map(|y| y - value * self.stated[level]))?;
        let se = residuals.variance.sqrt() / risk;
        let added = deviation(residuals.variance_of_cases(), outcomes.variance_of_cases());
        let of_risks = added.max(0.0).sqrt() / risk;
        let residuals = self.as_if_right(residuals, levels.clone(), value);
        let gain = outcomes.cautious_variance() / residuals.cautious_variance();
        let [seen, modelled] =
            [share, self.modelled(share, levels, residuals.weight)].map(|share| Proportion {
                hits: gain * share.hits,
                misses: gain * share.misses,
                ..share
            });
        let shared = (1.0 - 1.0 / residuals.clustering()).max(0.0);
        Ok(Ratio { value, se, risk, shared, seen, modelled, of_risks })
    }

    /// With at least the variance of risks that are `ratio` times those stated. If sampling went by
    /// the outcome, the sample may lack the few heavy controls of high risk who make most of it.
    fn as_if_right(&self, residuals: Mean, levels: Range<usize>, ratio: f64) -> Mean {
        if !self.curve.has_unequal_weights() {
            return residuals;
        }
        let [noise] = sums(levels, |level| {
            let risk = (ratio * self.stated[level]).min(1.0);
            [self.heft(level) * Self::noise(risk, self.weighing.comparable)]
        });
        let least = self.evenness() * (noise / residuals.weight) / residuals.weight;
        if residuals.variance < least { Mean { variance: least, ..residuals } } else { residuals }
    }

    /// The same share of so much `weight`, if its cases were as heavy as cases of such risks are.
    fn modelled(&self, share: Proportion, levels: Range<usize>, weight: f64) -> Proportion {
        if self.curve.clusters().is_some() || !self.curve.has_unequal_weights() {
            return share;
        }
        let [heft, of_cases, expected] = sums(levels, |level| {
            let (heft, risk) = (self.heft(level), self.stated[level]);
            [heft, heft * risk, self.weight(level) * risk]
        });
        // Cases gather at the high risks, which may be where people are heavy.
        let gathered = ((of_cases / expected) / (heft / weight)).max(1.0);
        let [controls, cases] =
            self.weighing.comparable.map(|each| weight * (weight / each) / heft);
        let cases = cases / gathered;
        let (hits, misses) = (cases * share.value, controls * (1.0 - share.value));
        Proportion { hits, misses, tilt: controls / cases, ..share }
    }

    /// The share of cases at these levels: the PPV of a test that is positive just there.
    pub(super) fn share(&self, levels: Range<usize>) -> Result<Proportion> {
        let split = |columns: &[Vec<f64>; 2]| {
            let sum = |part: Range<usize>| sums(part, |i| [columns[CONTROL][i], columns[CASE][i]]);
            let inside = sum(levels.clone());
            // Counts subtract exactly, which saves a pass over every level for each bin.
            if !self.curve.is_weighted() {
                let all = self.curve.totals.weights;
                return [CONTROL, CASE]
                    .map(|class| vec![all[class] - inside[class], inside[class]]);
            }
            let [below, above] =
                [0..levels.start, levels.end..self.levels(Side::Both).end].map(sum);
            [CONTROL, CASE].map(|class| vec![below[class] + above[class], inside[class]])
        };
        let Levels { weights, squares, .. } = &self.curve.levels;
        let outside_and_inside = self.curve.with_levels(
            Levels {
                keys: vec![0, 1],
                weights: split(weights),
                squares: squares.as_ref().map(split),
            },
            clustered_units(self.curve, |level| u32::from(levels.contains(&level))),
        );
        Ok(Proportion::new(&Table::at(&outside_and_inside, 1)?, PPV))
    }
}
