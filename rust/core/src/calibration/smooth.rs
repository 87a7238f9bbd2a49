//! The smooth calibration curve, and its distance from the diagonal (Austin and Steyerberg 2019).

use std::f64::consts::FRAC_2_PI;

use super::bins::Ranked;

use super::lowess::{Line, Lowess};
use super::risks::{Risks, Side, clustered_units, running_sums, sums};
use crate::Result;
use crate::cutoffs::merged;
use crate::distributions::normal_quantile;
use crate::estimate::{Estimate, Limits, NO_LIMITS, wald, wilson};
use crate::machine::threads;

/// Up to this many distinct risks, a line is fitted at each. Beyond it, close ones are merged.
const MOST_LEVELS: usize = 4096;

/// The curve is reported at this many steps through the people, and as many through the risks.
const STEPS: usize = 32;

/// About how many stretches of the curve vary independently of each other.
const FREE_STRETCHES: f64 = 6.0;

pub struct Smooth {
    /// At each point: the stated risk, the smoothed rate and its two limits.
    pub points: Vec<[f64; 4]>,
    /// The distance from the diagonal: its mean (the ICI), median, 90th percentile and maximum.
    pub distances: [Estimate; 4],
}

impl Risks<'_> {
    pub fn smooth(&self) -> Result<Smooth> {
        if self.stated.len() <= MOST_LEVELS {
            return Fit::new(*self).summary();
        }
        let (starts, stated) = self.coarse_groups();
        let mut curve = merged(self.curve, &starts);
        let group = |level: usize| starts.partition_point(|&start| start <= level) as u32 - 1;
        curve.units = clustered_units(self.curve, group);
        Fit::new(Risks { curve: &curve, stated: &stated, ..*self }).summary()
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

struct Fit<'a> {
    risks: Risks<'a>,
    lines: Vec<Line>,
    /// The levels at which the curve's precision is worked out, and it is reported.
    grid: Vec<usize>,
}

impl<'a> Fit<'a> {
    fn new(risks: Risks<'a>) -> Self {
        let (lowess, stated) = (Lowess::new(&risks), risks.stated);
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

    fn gap(&self, level: usize) -> f64 {
        self.lines[level].fitted - self.risks.stated[level]
    }

    /// Which point of the grid is nearest to a level.
    fn nearest(&self, level: usize) -> usize {
        let (stated, after) =
            (self.risks.stated, self.grid.partition_point(|&point| point < level));
        let distance = |point: usize| (stated[self.grid[point]] - stated[level]).abs();
        after - usize::from(after > 0 && distance(after - 1) < distance(after))
    }

    /// How far below and above the curve its interval reaches. It is Wilson's, for as many people
    /// as would give a plain rate the same precision.
    fn margins(&self, level: usize) -> Result<Limits> {
        let (risks, line) = (&self.risks, &self.lines[level]);
        let say = |level: usize| line.say(risks.stated[level]);
        let mean = risks.mean(line.levels.clone(), |level| {
            [0.0, 1.0].map(|outcome| say(level) * (outcome - self.lines[level].fitted))
        })?;
        let (typical, rate) = (risks.typical_weights(), line.fitted.clamp(0.0, 1.0));
        let [says, noise] = sums(line.levels.clone(), |level| {
            let squared = risks.weight(level) * say(level).powi(2);
            [squared, squared * Risks::noise(self.lines[level].fitted.clamp(0.0, 1.0), typical)]
        });
        let people = 1.0 / (says * (rate * typical[0] + (1.0 - rate) * typical[1]));
        let z = risks.confidence.with_df(mean.df).z * mean.design_effect().sqrt();
        if z.is_nan() {
            return Ok(NO_LIMITS);
        }
        // Near an end the line leans on people whose outcomes vary more than they do there.
        let ([low, high], margin) = (wilson(rate, people, z), z * noise.sqrt());
        Ok([(rate - low).max(margin), (high - rate).max(margin)])
    }

    fn summary(&self) -> Result<Smooth> {
        let on_grid =
            self.grid.iter().map(|&level| self.margins(level)).collect::<Result<Vec<_>>>()?;
        let point = |(&level, [below, above]): (&usize, &Limits)| {
            let rate = self.lines[level].fitted.clamp(0.0, 1.0);
            [self.risks.stated[level], rate, rate - below, rate + above]
                .map(|value| value.clamp(0.0, 1.0))
        };
        let margins: Vec<Limits> =
            (0..self.lines.len()).map(|level| on_grid[self.nearest(level)]).collect();
        let [median, ninetieth, largest] = self.quantile_distances(&margins);
        Ok(Smooth {
            points: self.grid.iter().zip(&on_grid).map(point).collect(),
            distances: [self.mean_distance(&margins)?, median, ninetieth, largest],
        })
    }

    fn mean_distance(&self, margins: &[Limits]) -> Result<Estimate> {
        let (risks, all) = (&self.risks, self.risks.levels(Side::Both));
        let mut pulls = vec![0.0; self.grid.len()];
        for level in all.clone() {
            pulls[self.nearest(level)] += risks.weight(level) * self.gap(level).signum();
        }
        // A person moves the ICI through their own distance, and through every line near them.
        let mut says = vec![0.0; all.len()];
        for (line, pull) in self.grid.iter().map(|&level| &self.lines[level]).zip(pulls) {
            line.levels
                .clone()
                .for_each(|level| says[level] += pull * line.say(risks.stated[level]));
        }
        let mean = risks.mean(all, |level| {
            [0.0, 1.0].map(|y| self.gap(level).abs() + says[level] * (y - self.lines[level].fitted))
        })?;
        let value = risks.average(|level| [self.gap(level).abs(); 2]);
        let z = risks.confidence.with_df(mean.df).z;
        let noise = FRAC_2_PI
            * (risks.average(|level| [(margins[level][0] + margins[level][1]) / 2.0; 2]) / z)
                .powi(2);
        let [low, high] = wald(value, mean.cautious_variance().sqrt(), z, [0.0, f64::INFINITY]);
        // Noise adds to a distance about as one side of a right triangle does to the other.
        let limits = [(low * low - noise).clamp(0.0, f64::INFINITY).sqrt(), high];
        let se = if noise.is_nan() { noise } else { mean.variance.sqrt() };
        Ok(risks.estimate(value, se, limits, "lowess; Wald, less its bias"))
    }

    /// The limits are the same quantiles for the nearest and the furthest curve within the band.
    fn quantile_distances(&self, margins: &[Limits]) -> [Estimate; 3] {
        // Noise anywhere along the curve can raise the upper two, so they need a wider band. The
        // maximum also catches the ends, where a few people swing the line.
        let confidence = self.risks.confidence;
        let widening = |places: f64| -normal_quantile(confidence.tail() / places) / confidence.z;
        let reach = |level: usize, factor: f64| {
            let ([below, above], gap) = (margins[level], self.gap(level));
            [gap - factor * below, gap + factor * above]
        };
        let value = self.quantiles(|level| self.gap(level).abs());
        let nearest = |factor: f64| {
            self.quantiles(|level| {
                let [lowest, highest] = reach(level, factor);
                lowest.max(-highest).clamp(0.0, f64::INFINITY)
            })
        };
        let factors = [1.0, widening(FREE_STRETCHES), widening(4.0 * FREE_STRETCHES)];
        let low = [0, 1, 2].map(|i| nearest(factors[i])[i]);
        let high = self.quantiles(|level| {
            let [lowest, highest] = reach(level, 1.0);
            highest.max(-lowest)
        });
        let is_known = !margins.as_flattened().iter().any(|margin| margin.is_nan());
        [0, 1, 2].map(|i| {
            let limits = if is_known { [low[i], high[i]] } else { NO_LIMITS };
            self.risks.estimate(value[i], f64::NAN, limits, "lowess; from its band")
        })
    }

    /// The median, the 90th percentile and the maximum over people.
    fn quantiles(&self, distance: impl Fn(usize) -> f64) -> [f64; 3] {
        let mut levels: Vec<_> = (0..self.lines.len())
            .map(|level| (distance(level), self.risks.weight(level)))
            .collect();
        levels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ranked =
            Ranked::new(running_sums(levels.iter().map(|level| level.1)), self.risks.people());
        let [median, ninetieth] = [0.5, 0.9].map(|share| {
            let ([a, b], fraction) = ranked.around(share);
            levels[a].0 + fraction * (levels[b].0 - levels[a].0)
        });
        [median, ninetieth, levels[levels.len() - 1].0]
    }
}
