//! Two tools can agree on a few people far better than they do on everyone.

use super::paired::share_of;
use super::revision::reach_in_ranks;
use crate::Result;
use crate::estimate::{Confidence, Limits, Measure, correlation};
use crate::input::Weights;
use crate::partial::Part;
use crate::table::formula::{NPV, PPV};
use crate::table::{Indicator, Prevalence};

/// Where no step is seen, a score interval leaves z² of them open. At 95% this share of that is 3,
/// as the rule of three has it.
const OPEN: f64 = 0.8;

/// Estimates whose correlation is further than this from 1 show enough of how they differ.
const APART: f64 = 0.2;

/// What a difference allows for people whom the tools rate differently, and whom a sample may lack.
#[derive(Clone, Copy, Default)]
pub struct Doubt {
    /// Taken off a positive correlation.
    pub correlation: f64,
    /// How far one such person moves the difference, or 0 if the correlation allows for them.
    pub step: f64,
    /// How far one of them would move it where that only sets a floor. See [`least_margin`].
    pub leap: f64,
    /// One over the degrees of freedom behind the correlation. It counts only in the far tail.
    pub noise: f64,
}

/// Two scores on the same people.
pub struct Scales<'a, L> {
    /// For each score, the effective sizes of two classes.
    pub sizes: [[f64; 2]; 2],
    pub levels: [usize; 2],
    pub weights: Weights<'a>,
    pub rows: usize,
    /// A row's level on each scale.
    pub level: L,
}

impl<L: Fn(usize) -> [usize; 2] + Sync> Scales<'_, L> {
    fn pairs(&self) -> f64 {
        let [a, b] = [0, 1].map(|i| distinct_pairs(self.sizes[i], self.levels[i]));
        (a * b).sqrt()
    }

    /// From 0 with a level for everyone in the larger class, towards 1 as they share a few.
    fn shortness(&self) -> f64 {
        let [a, b] = self.sizes.map(|[controls, cases]| controls * cases);
        (1.0 - self.pairs() / (a * b).sqrt()).max(0.0)
    }

    /// In the smaller class, if only these `parts` of each count.
    fn people(&self, parts: [f64; 2]) -> f64 {
        let [a, b] = self.sizes.map(|sizes| (parts[0] * sizes[0]).min(parts[1] * sizes[1]));
        (a * b).sqrt()
    }

    /// The leap of a difference with this `variance`, which one person moves by `most` at the most.
    fn leap(&self, measures: [&dyn Measure; 2], variance: f64, most: f64) -> Result<f64> {
        // Moves that are worth two such people hide no more.
        let hidden =
            (1.0 - variance / (2.0 * most * most)).max(0.0) * closeness(measures, variance);
        let reach = || reach_in_ranks(self.weights, self.rows, self.levels, &self.level);
        Ok(if hidden > 0.0 { hidden * most * reach()? } else { 0.0 })
    }
}

impl Doubt {
    pub fn of_correlation(correlation: f64) -> Self {
        Self { correlation, ..Self::default() }
    }

    pub fn of_leap(leap: f64) -> Self {
        Self { leap, ..Self::default() }
    }

    /// For two shares of pairs whose difference has this `variance`.
    pub fn of_rankings(
        measures: [&dyn Measure; 2],
        variance: f64,
        scales: &Scales<impl Fn(usize) -> [usize; 2] + Sync>,
    ) -> Result<Self> {
        let leap = scales.leap(measures, variance, 1.0 / scales.people([1.0; 2]))?;
        Ok(Self { leap, ..Self::of_areas(measures, scales.pairs()) })
    }

    /// `pairs` is from [`distinct_pairs`].
    pub fn of_areas(measures: [&dyn Measure; 2], pairs: f64) -> Self {
        // The steps allow for the one more pair.
        let left = by_chance(measures) - of_one_more_pair(measures, pairs);
        // A correlation from a small class can be too high by chance. Its error is like that of a
        // variance with twice as many degrees of freedom as that class has people.
        let sizes = measures.into_iter().flat_map(|measure| measure.sizes()).flatten();
        let noise = 0.5 / sizes.fold(f64::INFINITY, f64::min);
        Self { step: OPEN / pairs, noise, ..Self::of_correlation(left.max(0.0)) }
    }

    /// For parts of the curve, whose margins are too lopsided to take steps.
    pub fn of_parts(
        measures @ [a, b]: [&dyn Measure; 2],
        variance: f64,
        scales: &Scales<impl Fn(usize) -> [usize; 2] + Sync>,
        part: Part,
    ) -> Result<Self> {
        // An AUC's levels span 1. A part's are taken to span five of one person's deviations.
        let span = 5.0 * (scales.people([1.0; 2]) * (a.variance() * b.variance()).sqrt()).sqrt();
        let step = agreement(measures, variance).max(0.0) * span / scales.pairs();
        // An area rests on those in its range, of the class that runs along it.
        let mut within = [1.0; 2];
        within[part.focus.classes()[0]] = if part.is_point() { 1.0 } else { part.width() };
        let leap = scales.leap(measures, variance, part.per_height() / scales.people(within))?;
        // A point's variance is that of one straight piece of the curve. On a short scale the true
        // point may lie on the next, where the two scores are less alike. By simulation.
        let short = if part.is_point() { scales.shortness() } else { 0.0 };
        let correlation = (0.5 + short) / (a.support() + b.support());
        Ok(Self { leap: (1.0 + short / 2.0) * leap.max(step), ..Self::of_correlation(correlation) })
    }

    /// A fitted area moves smoothly, and not in steps.
    pub fn of_fitted_areas(measures: [&dyn Measure; 2], pairs: f64) -> Self {
        Self::of_correlation(by_chance(measures).max(of_one_more_pair(measures, pairs)))
    }

    /// What two more people whom two tools rate differently take off their correlation. Bonett and
    /// Price (2012) add as many to paired shares, where it comes to 1 / (n p q).
    pub fn at_cuts(measures: [&dyn Measure; 2]) -> Self {
        let npq = |measure: &dyn Measure| {
            let (share, is_share) = (measure.value(), measure.range() == [0.0, 1.0]);
            measure.support() * if is_share { share.max(1.0 - share) } else { 1.0 }
        };
        Self::of_correlation(2.0 / (npq(measures[0]) + npq(measures[1])))
    }

    /// The same, where two tools rate the same people.
    pub fn of_indicator(
        measures: [&dyn Measure; 2],
        indicator: &Indicator,
        prevalence: Option<Prevalence>,
        variance: f64,
    ) -> Self {
        // Whom the tools rate differently is in one predictive value only, and so moves it less.
        let is_predictive = matches!(share_of(indicator, prevalence), Some(PPV | NPV));
        let share = if is_predictive { 0.125 } else { 1.0 };
        // But someone with the rarer outcome moves it by nearly a whole person's share.
        let [a, b] = measures.map(|it| it.variance() / it.value().min(1.0 - it.value()));
        let close = if is_predictive { closeness(measures, variance) } else { 0.0 };
        let leap = if close > 0.0 { close * (a * b).sqrt() } else { 0.0 };
        Self { leap, ..Self::of_correlation(share * Self::at_cuts(measures).correlation) }
    }

    /// How far a difference of this `value` can fall and rise, from its `plain` margins.
    pub(super) fn by_steps(
        self,
        [fall, rise]: Limits,
        value: f64,
        correlation: f64,
        confidence: Confidence,
    ) -> Limits {
        // Tools that agree only by chance have the allowances of their own intervals.
        let step = self.step * correlation.max(0.0);
        [(-value, fall), (value, rise)]
            .map(|(value, plain)| rise_by_steps(value, plain, step, confidence))
    }
}

/// The correlation of two estimates whose difference has this `variance`.
pub(super) fn agreement(measures: [&dyn Measure; 2], variance: f64) -> f64 {
    let [a, b] = measures.map(|measure| measure.variance());
    correlation((a + b - variance) / 2.0, [a, b])
}

/// From 1 for two estimates that move as one, down to 0 for those that are [`APART`].
fn closeness(measures: [&dyn Measure; 2], variance: f64) -> f64 {
    (1.0 - (1.0 - agreement(measures, variance)) / APART).max(0.0)
}

/// On two or three misranked people, scores can agree all but perfectly by chance. On more they
/// seldom do, and the doubt must fade fast, or no revision could be told from its model.
fn by_chance([a, b]: [&dyn Measure; 2]) -> f64 {
    let misranked = a.support() + b.support() + 1.0;
    misranked.powi(-2) * (6.0 / misranked).min(1.0).powi(6)
}

/// What one more case and control whom two scores rank differently take off their correlation.
fn of_one_more_pair([a, b]: [&dyn Measure; 2], pairs: f64) -> f64 {
    1.0 / (pairs * pairs * (a.variance() * b.variance()).sqrt())
}

/// The least that one person can move the AUC by is one over this. On a short scale, they pass a
/// whole level of the other class at once.
pub fn distinct_pairs([controls, cases]: [f64; 2], levels: usize) -> f64 {
    controls.min(cases) * controls.max(cases).min(levels as f64)
}

/// What a sample leaves open if it has none of the people who each move an estimate by `step`.
pub fn least_margin(step: f64, confidence: Confidence) -> f64 {
    OPEN * confidence.z.powi(2) * step
}

/// A signed margin that is no less than [`least_margin`]. An undefined one stays so.
pub fn at_least_a_leap(margin: f64, leap: f64, confidence: Confidence) -> f64 {
    let least = least_margin(leap, confidence);
    if margin.abs() < least { least.copysign(margin) } else { margin }
}

/// How far a difference can rise, if it is made of rare steps up and down and `plain` is the margin
/// that its variance gives. This is Tango's score limit for two Poisson counts: the largest root of
/// m³ = (plain² + k²) m + k² value, where k is what a sample without any step leaves open.
fn rise_by_steps(value: f64, plain: f64, step: f64, confidence: Confidence) -> f64 {
    let k = confidence.z.powi(2) * step;
    if k == 0.0 || !plain.is_finite() {
        return plain;
    }
    // The steps that make up the value have at least their own variance.
    let scale = ((plain * plain).max(k * value.abs()) + k * k) / 3.0;
    let skew = k * k * value / (2.0 * scale * scale.sqrt());
    2.0 * scale.sqrt() * libm::cos(libm::acos(skew.clamp(-1.0, 1.0)) / 3.0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::paired::tango;
    use super::*;

    proptest! {
        #[test]
        fn steps_give_tangos_limits_for_rare_wins_and_losses(
            wins in 0..40u8,
            losses in 0..40u8,
            z in 0.1..4.0,
        ) {
            let (wins, losses, people) = (f64::from(wins), f64::from(losses), 1e7);
            let (lead, plain) = (wins - losses, z * (wins + losses).sqrt());
            let rise = |lead: f64| rise_by_steps(lead, plain, 1.0, Confidence { z });
            let [low, high] = tango(wins, losses, people, z).map(|limit| limit * people);
            prop_assert!((lead - rise(-lead) - low).abs() < 1e-3);
            prop_assert!((lead + rise(lead) - high).abs() < 1e-3);
        }
    }
}
