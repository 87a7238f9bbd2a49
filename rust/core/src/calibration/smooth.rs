//! The smooth calibration curve, and its band.

use super::gaps::Gaps;
use super::lowess::{Line, Lowess, SPAN};
use super::risks::{Risks, TIED, clustered_units, sums};
use crate::Result;
use crate::cutoffs::merged;
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, wilson};
use crate::machine::threads;

/// Up to this many distinct risks, a line is fitted at each. Beyond it, close ones are merged.
const MOST_LEVELS: usize = 4096;

/// The curve is reported at this many steps through the people, and as many through the risks.
const STEPS: usize = 32;

pub struct Smooth {
    /// At each point: the stated risk, the smoothed rate and its two limits.
    pub points: Vec<[f64; 4]>,
    /// The distance from the diagonal: its mean (the ICI), median, 90th percentile and maximum.
    pub distances: [Estimate; 4],
}

impl Risks<'_> {
    pub fn smooth(&self) -> Result<Smooth> {
        if self.stated.len() <= MOST_LEVELS {
            return self.smooth_at_each_level();
        }
        let (starts, stated) = self.coarse_groups();
        let mut curve = merged(self.curve, &starts);
        let group = |level: usize| starts.partition_point(|&start| start <= level) as u32 - 1;
        curve.units = clustered_units(self.curve, group);
        Risks { curve: &curve, stated: &stated, ..*self }.smooth_at_each_level()
    }

    fn smooth_at_each_level(&self) -> Result<Smooth> {
        let fit = Fit::new(*self, SPAN);
        let on_grid = fit.precisions()?;
        let mut smooth = fit.summary(&on_grid)?;
        fit.allow_for_leaps(&on_grid, &mut smooth)?;
        Ok(smooth)
    }

    /// The first level and the mean risk of groups that are narrow both in risk and in their
    /// share of the people. The two extreme risks stay alone.
    fn coarse_groups(&self) -> (Vec<usize>, Vec<f64>) {
        let (stated, cumulative) = (self.stated, self.cumulative());
        let (last, groups) = (stated.len() - 1, (MOST_LEVELS / 2) as f64);
        let (width, weight) = ((stated[last] - stated[0]) / groups, self.total() / groups);
        let (mut coarse, mut start) = (vec![(0, stated[0])], 1);
        while start < last {
            let by_risk = stated.partition_point(|&risk| risk <= stated[start] + width);
            let by_weight =
                cumulative.partition_point(|&sum| sum <= cumulative[start] + weight * (1.0 + 1e-9));
            let end = by_risk.min(by_weight).min(last);
            let [people, _, expected] = self.tally(start..end);
            coarse.push((start, (expected / people).clamp(stated[start], stated[end - 1])));
            start = end;
        }
        coarse.push((last, stated[last]));
        coarse.into_iter().unzip()
    }
}

pub(super) struct Fit<'a> {
    pub risks: Risks<'a>,
    pub lines: Vec<Line>,
    /// The levels at which the curve's precision is worked out, and it is reported.
    pub grid: Vec<usize>,
}

/// Of the curve at one point.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// Its standard error as the residuals show it, and if the risks are right.
    pub se: f64,
    pub if_right: f64,
    /// Those that its interval goes by, downwards and upwards.
    pub errors: Limits,
    /// The same at 95%. Wilson's change with the confidence, and a distance's noise must not.
    pub usual_errors: Limits,
    /// As many people would give a plain rate the same precision.
    pub people: f64,
    pub df: f64,
    pub z: f64,
}

impl Precision {
    fn margins(&self) -> Limits {
        self.errors.map(|error| self.z * error)
    }

    /// How far the band reaches from the diagonal beyond a curve with this gap, in deviates. Its
    /// other end can be the further one, as where nobody had the outcome.
    pub fn error_away(&self, gap: f64) -> f64 {
        let away = usize::from(gap > 0.0);
        self.errors[away].max(self.errors[1 - away] - 2.0 * gap.abs() / self.z)
    }
}

impl<'a> Fit<'a> {
    pub fn new(risks: Risks<'a>, span: f64) -> Self {
        let (lowess, stated) = (Lowess::new(&risks, span), risks.stated);
        let lines = threads::map(threads::ranges(stated.len(), 256), |levels| {
            levels.map(|level| lowess.line(level)).collect::<Vec<_>>()
        });
        let last = stated.len() - 1;
        let at_step = |step: usize| {
            let share = step as f64 / STEPS as f64;
            let risk = stated[0] + share * (stated[last] - stated[0]);
            [
                lowess.ranked.around(share).0[0],
                stated.partition_point(|&other| other < risk).min(last),
            ]
        };
        let mut grid: Vec<usize> = (0..=STEPS).flat_map(at_step).chain([last]).collect();
        grid.sort_unstable();
        grid.dedup();
        Self { risks, lines: lines.into_iter().flatten().collect(), grid }
    }

    /// Rounding may not choose the side of a curve that is on the diagonal.
    pub fn gap(&self, level: usize) -> f64 {
        let (fitted, stated) = (self.lines[level].fitted, self.risks.stated[level]);
        // A line's rounding goes with the rates around it, even at a stated risk of 0.
        let rounding = TIED * stated.max(self.risks.base_rate());
        if (fitted - stated).abs() <= rounding { 0.0 } else { fitted - stated }
    }

    /// Which point of the grid is nearest to a level.
    pub fn nearest(&self, level: usize) -> usize {
        let (stated, after) =
            (self.risks.stated, self.grid.partition_point(|&point| point < level));
        let distance = |point: usize| (stated[self.grid[point]] - stated[level]).abs();
        after - usize::from(after > 0 && distance(after - 1) < distance(after))
    }

    /// The interval is Wilson's.
    fn precision(&self, level: usize) -> Result<Precision> {
        let (risks, line) = (&self.risks, &self.lines[level]);
        let say = |level: usize| line.say(risks.stated[level]);
        let mean = risks.mean(line.levels.clone(), |level| {
            [0.0, 1.0].map(|outcome| say(level) * (outcome - self.lines[level].fitted))
        })?;
        let (typical, rate) = (risks.weighing.typical, line.fitted.clamp(0.0, 1.0));
        let [says, noise, stated_noise] = sums(line.levels.clone(), |level| {
            let squared = risks.weight(level) * say(level).powi(2);
            let noise = |risk: f64| squared * Risks::noise(risk, typical);
            [squared, noise(self.lines[level].fitted.clamp(0.0, 1.0)), noise(risks.stated[level])]
        });
        let [z, usual] = [risks.confidence, Confidence::USUAL].map(|it| it.with_df(mean.df).z);
        // A line that rests on risks of 0 or 1 has no noise but its rounding.
        let is_noisy = stated_noise > TIED * TIED * says * Risks::noise(0.5, typical);
        let by_weights = match is_noisy && risks.curve.has_unequal_weights() {
            true => risks.variance_if_right(line.levels.clone(), |risk| line.say(risk)).1,
            false => 1.0,
        };
        let design_effect = if mean.is_rounding(1.0 / mean.weight) {
            by_weights
        } else {
            mean.design_effect_from(by_weights)
        };
        let people = 1.0 / (says * design_effect * (rate * typical[0] + (1.0 - rate) * typical[1]));
        // Near an end the line leans on people whose outcomes vary more than they do there.
        let least = (design_effect * noise).sqrt();
        let errors = |z: f64| {
            let [low, high] = wilson(rate, people, z);
            let errors = [rate - low, high - rate].map(|margin| (margin / z).max(least));
            if (z * design_effect).is_nan() { NO_LIMITS } else { errors }
        };
        Ok(Precision {
            se: mean.weight * mean.variance.sqrt(),
            if_right: (design_effect * stated_noise).sqrt(),
            errors: errors(z),
            usual_errors: errors(usual),
            people,
            df: mean.model_df(),
            z,
        })
    }

    /// At each point of the grid.
    pub fn precisions(&self) -> Result<Vec<Precision>> {
        self.grid.iter().map(|&level| self.precision(level)).collect()
    }

    pub fn summary(&self, on_grid: &[Precision]) -> Result<Smooth> {
        let point = |(&level, precision): (&usize, &Precision)| {
            let (rate, [below, above]) =
                (self.lines[level].fitted.clamp(0.0, 1.0), precision.margins());
            [self.risks.stated[level], rate, rate - below, rate + above]
                .map(|value| value.clamp(0.0, 1.0))
        };
        Ok(Smooth {
            points: self.grid.iter().zip(on_grid).map(point).collect(),
            distances: Gaps::new(self, on_grid).summaries()?,
        })
    }
}
