//! The interval of one reader's value, or of a mean. Near the end of the scale it needs more than a
//! standard error.

use std::sync::Arc;

use super::{Merit, NOISE, SIGNAL, Sample, Summary, View};
use crate::area::{Area, Lean, chance_of_a_tie};
use crate::estimate::{Confidence, Limits, Measure, NO_LIMITS, union};
use crate::fit::{Finding, Fit, Information, Method, Quantity};
use crate::input::{Numbers, Scores};
use crate::machine::Watcher;
use crate::partial::{Focus, Part, Partial, Scale};
use crate::table::Proportion;
use crate::{Curve, Result};

/// So many errors, as independent cases would make them, steady the variance of a share.
const PADDING: f64 = 2.0;
/// Two intervals joined are wider than either, so the second takes this much of the deviate.
const AS_A_BOUND: f64 = 0.85;

/// What a figure rests on.
#[derive(Clone, Default)]
pub struct Grounds {
    /// The cases on each side.
    pub sizes: [f64; 2],
    /// For a whole empirical ROC area, the chance that two of them tie.
    ties: f64,
    /// For a fitted curve or a part of any: each curve that it is a mean of, with its weight.
    parts: Vec<(Reading, f64)>,
}

#[derive(Clone)]
struct Reading {
    measure: Arc<dyn Measure + Send>,
    /// Degenerate fits all err the same way, so their mean is no better than one.
    is_degenerate: bool,
}

impl Grounds {
    /// Of a weighted sum of figures from the same cases.
    pub fn of_sum<'a>(terms: impl Iterator<Item = (&'a Self, f64)>) -> Self {
        terms.fold(Self::default(), |mut sum, (own, weight)| {
            sum.sizes = [NOISE, SIGNAL].map(|side| sum.sizes[side].max(own.sizes[side]));
            sum.ties = sum.ties.max(own.ties);
            sum.parts.extend(own.parts.iter().map(|(part, share)| (part.clone(), weight * share)));
            sum
        })
    }

    /// The mean of the curves' own limits, which allow for cases that the sample lacks.
    fn own_limits(&self, z: f64, narrowing: f64) -> Option<Limits> {
        let each = self.parts.iter().map(|(part, weight)| {
            let z = if part.is_degenerate { z } else { z * narrowing };
            part.measure.limits(Confidence { z }).map(|limit| weight * limit)
        });
        each.reduce(|a, b| [a[0] + b[0], a[1] + b[1]])
    }
}

impl Merit {
    pub(in crate::readers) fn grounds(&self, sample: &Sample, watcher: Watcher) -> Result<Grounds> {
        let mut grounds = Grounds { sizes: sample.sizes(), ..Grounds::default() };
        if self.view == View::Roc && matches!(self.summary, Summary::Area) {
            let (levels, totals) = sample.tally(|_| 1.0);
            grounds.ties = chance_of_a_tie(levels.into_iter(), totals);
        }
        if self.is_mean() {
            return Ok(grounds);
        }
        let (mut levels, totals) = sample.tally(|_| 1.0);
        let seen = [NOISE, SIGNAL].map(|side| levels.iter().map(|level| level[side]).sum::<f64>());
        // False marks are as a few hits among a great many sites.
        let sites =
            if self.is_froc() { 1000.0 * (1.0 + seen[NOISE] / totals[NOISE]).ceil() } else { 1.0 };
        // Whatever is never marked, or never found, is rated below everything.
        levels.push([sites * totals[NOISE] - seen[NOISE], totals[SIGNAL] - seen[SIGNAL]]);
        let of_noise = |range: Limits, scale| Part {
            focus: Focus::Specificity,
            range: range.map(|noise| 1.0 - noise / sites),
            scale,
        };
        let (part, weight) = match (self.part(), self.summary) {
            (part @ Some(_), _) | (part, Summary::Fitted(_)) => (part, 1.0),
            (_, Summary::AreaUpTo(noise)) if noise <= sites && noise / sites > 1e-8 => {
                (Some(of_noise([noise, 0.0], Scale::Raw)), sites)
            }
            (_, Summary::Height { noise, .. }) if noise < sites => {
                (Some(of_noise([noise; 2], Scale::Jiang)), 1.0)
            }
            _ => return Ok(grounds),
        };
        let curve = curve_of(&levels)?;
        let (measure, is_degenerate) = match (self.summary, part) {
            (Summary::Fitted(fitted), _) => {
                let method = Method::Likelihood(Information::Expected);
                let fit = Arc::new(Fit::new(&curve, fitted.model, method, watcher)?);
                (fit.measure(Quantity::Curve(part)), fit.finding() != Finding::Peak)
            }
            (_, Some(part)) => (Arc::new(Partial::new(&curve, part)?) as _, false),
            (_, None) => return Ok(grounds),
        };
        grounds.parts.push((Reading { measure, is_degenerate }, weight));
        Ok(grounds)
    }

    /// For one reader.
    pub(in crate::readers) fn limits(
        &self,
        value: f64,
        variance: f64,
        grounds: &Grounds,
        confidence: Confidence,
    ) -> Limits {
        // A curve's own limits take marks as independent, which those of one case are not.
        match grounds.own_limits(confidence.z, 1.0).filter(|_| !self.is_froc()) {
            Some(limits) => self.holding(value, limits),
            None => self.limits_of_mean(value, variance, grounds, 1.0, confidence),
        }
    }

    /// For readers who together tell as much as one would with `gain` times their cases.
    pub(in crate::readers) fn limits_of_mean(
        &self,
        value: f64,
        variance: f64,
        grounds: &Grounds,
        gain: f64,
        confidence: Confidence,
    ) -> Limits {
        let (variance, [lowest, highest]) = (variance.max(0.0), self.range());
        // Only their errors show how unlike the readers are, so with few the gain is in doubt.
        let trusted = |errors: f64| libm::pow(gain, errors / (errors + 1.0));
        if highest.is_infinite() {
            let cases = grounds.sizes[NOISE] * trusted(grounds.sizes[NOISE] * value);
            // The score interval of a count, which varies no less than a Poisson one. How much more
            // is known only from the marks that were made.
            let t = confidence.with_df(1.0 + cases * value).z;
            let pull = (t * t * variance / value).max(confidence.z.powi(2) / cases);
            let reach = (pull * (value + pull / 4.0)).sqrt();
            return [(value + pull / 2.0 - reach).max(0.0), value + pull / 2.0 + reach];
        }
        let span = highest - lowest;
        let (share, variance) =
            (((value - lowest) / span).clamp(0.0, 1.0), variance / (span * span));
        let rarer = share.min(1.0 - share);
        let is_area = matches!(self.summary, Summary::Area | Summary::Fitted(_));
        let (limits, gain) = if is_area && self.part().is_none() {
            // A lesion that is never found loses all its pairs, as a case does for a share.
            let gain =
                if self.view == View::Roc { gain } else { trusted(grounds.sizes[SIGNAL] * rarer) };
            let sizes = grounds.sizes.map(|size| gain * size);
            let area = Area::of_people(share, variance, sizes, sizes, Lean::default());
            let area = area.with_ties(|| Ok(grounds.ties));
            (area.map_or(NO_LIMITS, |area| area.limits(confidence)), gain)
        } else {
            let of_noise = self.part().is_some_and(|part| part.focus == Focus::Sensitivity);
            let size =
                grounds.sizes[self.only_side().unwrap_or(if of_noise { NOISE } else { SIGNAL })];
            let gain = trusted(size * rarer);
            // As a share of so many independent cases.
            let padding = PADDING / (gain * size);
            let cases = (share * (1.0 - share) + padding) / (variance + padding / (gain * size));
            (Proportion::plain(share, cases).default_interval(confidence).0, gain)
        };
        let limits = limits.map(|limit| lowest + span * limit);
        let bound = grounds.own_limits(confidence.z, AS_A_BOUND / gain.sqrt());
        bound.map_or(limits, |bound| self.holding(value, union(limits, bound)))
    }

    fn is_froc(&self) -> bool {
        matches!(self.view, View::Froc { .. })
    }

    fn holding(&self, value: f64, limits: Limits) -> Limits {
        let [lowest, highest] = self.range();
        union(limits.map(|limit| limit.clamp(lowest, highest)), [value; 2])
    }
}

/// From each side's count at each level, highest first.
fn curve_of(levels: &[[f64; 2]]) -> Result<Curve> {
    let [noise, signals] =
        [NOISE, SIGNAL].map(|side| Vec::from_iter(levels.iter().rev().map(|level| level[side])));
    let ranks = Vec::from_iter(0..levels.len() as u64);
    let scores = Scores { values: Numbers::U64(&ranks), lower_is_riskier: false };
    Curve::from_table(&scores, [&noise, &signals], None)
}
