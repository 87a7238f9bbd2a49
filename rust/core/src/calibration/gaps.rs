//! How far the smooth curve lies from the diagonal (Austin and Steyerberg 2019).

use super::bins::{ROUNDING, Ranked};
use super::distance::Distance;
use super::leaps::is_common;
use super::risks::{Risks, Side, TIED, running_sums, sums};
use super::smooth::{Fit, Precision};
use crate::Result;
use crate::distributions::normal_quantile;
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS};

/// The mean or a quantile of everybody's distance.
struct Summary {
    quantile: Option<f64>,
    /// Its error is taken to be that of the mean distance between these quantiles.
    window: Limits,
    /// What noise alone makes it, in the curve's standard errors over everybody and in that window.
    /// Together they are about the same summary of a normal deviate's size; the split is by simulation.
    chance: [f64; 2],
}

const MEAN: Summary = Summary { quantile: None, window: [0.0, 1.0], chance: [0.8, 0.0] };
const MEDIAN: Summary = Summary { quantile: Some(0.5), window: [0.4, 0.6], chance: [0.15, 0.45] };
const NINETIETH: Summary =
    Summary { quantile: Some(0.9), window: [0.87, 0.93], chance: [1.0, 0.44] };

/// The median size of a normal deviate.
const MEDIAN_DEVIATE: f64 = 0.6745;

/// [`Distance::band`] for the maximum, in units of the curve's largest standard error. By simulation.
const BAND: f64 = 5.0;
/// A correction for continuity makes the maximum's lower limit cautious, so it leaves zero at this
/// share of a rare peak. By simulation.
const OF_RARE_PEAK: f64 = 0.96;
/// The points of a curve count as this many independent chances of a false alarm. By simulation.
const LOOKS: f64 = 8.0;

pub(super) struct Gaps<'a> {
    fit: &'a Fit<'a>,
    /// At each point of the grid.
    precision: &'a [Precision],
    /// For each level, the nearest point of the grid.
    nearest: Vec<usize>,
    /// The levels by their distance, and the people in that order.
    order: Vec<usize>,
    ranked: Ranked,
}

impl<'a> Gaps<'a> {
    pub fn new(fit: &'a Fit<'a>, precision: &'a [Precision]) -> Self {
        let mut order: Vec<usize> = fit.risks.levels(Side::Both).collect();
        let nearest = order.iter().map(|&level| fit.nearest(level)).collect();
        let distance = |level: usize| fit.gap(level).abs();
        order.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        // Rounding may not choose which of two equally distant levels falls in a window.
        let is_tied = |&a: &usize, &b: &usize| distance(a) >= (1.0 - TIED) * distance(b);
        order.chunk_by_mut(is_tied).for_each(<[usize]>::sort_unstable);
        let cumulative = running_sums(order.iter().map(|&level| fit.risks.weight(level)));
        Self { fit, precision, nearest, order, ranked: Ranked::new(cumulative, fit.risks.people()) }
    }

    /// The mean (the ICI), the median, the 90th percentile and the maximum.
    pub fn summaries(&self) -> Result<[Estimate; 4]> {
        Ok([
            self.estimate(&MEAN)?,
            self.estimate(&MEDIAN)?,
            self.estimate(&NINETIETH)?,
            self.maximum(),
        ])
    }

    fn distance(&self, level: usize) -> f64 {
        self.fit.gap(level).abs()
    }

    fn quantile(&self, share: f64) -> f64 {
        let (places, fraction) = self.ranked.around(share);
        let [a, b] = places.map(|place| self.distance(self.order[place]));
        a + fraction * (b - a)
    }

    fn largest(&self, of_level: impl Fn(usize) -> f64) -> f64 {
        (0..self.order.len()).map(of_level).fold(0.0, f64::max)
    }

    /// The levels between two quantiles, each with its share of the people there.
    fn between(&self, [from, to]: Limits) -> Vec<(usize, f64)> {
        let mut reached = from;
        let share = |(&level, &up_to): (&usize, &f64)| {
            let before = reached;
            reached = (up_to / self.ranked.people).clamp(from, to);
            let share = (reached - before) / (to - from);
            // Rounding must not bring in a level that ends just where the window begins.
            (share > ROUNDING).then_some((level, share))
        };
        self.order.iter().zip(&self.ranked.up_to).filter_map(share).collect()
    }

    /// The curve's standard error near a level: if the risks are right, towards the diagonal and
    /// away from it.
    fn errors(&self, level: usize) -> [f64; 3] {
        let (near, gap) = (&self.precision[self.nearest[level]], self.fit.gap(level));
        [near.if_right, near.usual_errors[usize::from(gap <= 0.0)], near.error_away(gap)]
    }

    fn mean_error(&self, which: usize) -> f64 {
        self.fit.risks.average(|level| [self.errors(level)[which]; 2])
    }

    /// How far the mean distance in a window moves with the outcome of a unit of weight at each level.
    fn says(&self, window: &[(usize, f64)]) -> Vec<f64> {
        let (fit, mut pulls) = (self.fit, vec![0.0; self.precision.len()]);
        for &(level, share) in window {
            pulls[self.nearest[level]] += share.copysign(fit.gap(level));
        }
        let mut says = vec![0.0; self.order.len()];
        for (&point, pull) in fit.grid.iter().zip(pulls).filter(|&(_, pull)| pull != 0.0) {
            let line = &fit.lines[point];
            line.levels.clone().for_each(|at| says[at] += pull * line.say(fit.risks.stated[at]));
        }
        says
    }

    fn estimate(&self, summary: &Summary) -> Result<Estimate> {
        let (risks, all) = (&self.fit.risks, self.fit.risks.levels(Side::Both));
        let value = summary.quantile.map_or_else(
            || risks.average(|level| [self.distance(level); 2]),
            |share| self.quantile(share),
        );
        // A person moves it through their own distance, and through every line near them.
        let (window, [from, to]) = (self.between(summary.window), summary.window);
        let [least, most] = [window.first(), window.last()]
            .map(|end| end.map_or(0.0, |&(level, _)| self.distance(level)));
        let own = |level: usize| (self.distance(level).min(most) - least).max(0.0) / (to - from);
        let (says, total, typical) = (self.says(&window), risks.total(), risks.weighing.typical);
        let influence = risks.mean(all.clone(), |level| {
            [0.0, 1.0]
                .map(|y| own(level) + total * says[level] * (y - self.fit.lines[level].fitted))
        })?;
        let of_people = risks.mean(all.clone(), |level| [own(level); 2])?.variance;
        let [if_right] = sums(all, |level| {
            [risks.weight(level) * says[level].powi(2) * Risks::noise(risks.stated[level], typical)]
        });
        let design_effect =
            if influence.is_rounding(1.0) { 1.0 } else { influence.design_effect() };
        let if_right = if_right * design_effect;
        let [error, towards, away] = [0, 1, 2].map(|which| {
            window.iter().map(|&(level, share)| share * self.errors(level)[which]).sum::<f64>()
        });
        // The errors along the window partly cancel, about as they would if the risks were right.
        let kept = if error > TIED * away { if_right / (error * error) } else { 1.0 };
        let chance = [(0, error), (1, towards)].map(|(which, in_window)| {
            (summary.chance[0] * self.mean_error(which) + summary.chance[1] * in_window).powi(2)
        });
        // It is no less than for one normal deviate, which is all that a window of one level holds.
        let chance = [chance[0].max(MEDIAN_DEVIATE.powi(2) * if_right), chance[1]];
        let variance = [if_right, kept * towards * towards + of_people];
        let distance = Distance {
            value,
            chance,
            variance,
            bulge: 0.0,
            df: [influence.model_df(); 2],
            band: 0.0,
        };
        let z = risks.confidence.with_df(influence.df).z;
        let mut low = distance.lowest(risks.confidence);
        let mut high = value + z * (kept * away * away + of_people).sqrt();
        for (level, [down, up]) in summary.quantile.map_or(Ok(vec![]), |it| self.leaps(it, z))? {
            let (value, [error, towards, away]) = (self.distance(level), self.errors(level));
            if down > 0.0 {
                let variance = [error * error, towards * towards];
                let rest = Confidence { z: down * risks.confidence.z };
                low = low.min(Distance { value, variance, ..distance }.lowest(rest));
            }
            if up > 0.0 {
                high = high.max(value + up * z * away);
            }
        }
        Ok(self.finished(value, influence.variance.sqrt(), [low, high]))
    }

    /// Where many people share a risk, a quantile leaps between such levels. For each, how much of
    /// the deviate `z` is left for the curve's error there, downwards and upwards, after the error
    /// in the shares of people that would make it the quantile (Woodruff 1952).
    fn leaps(&self, share: f64, z: f64) -> Result<Vec<(usize, Limits)>> {
        let (Ranked { up_to, people }, error) =
            (&self.ranked, self.error_of_share(share)?.max(TIED));
        let left = |lacking: f64| (1.0 - (lacking.max(0.0) / (z * error)).powi(2)).max(0.0).sqrt();
        let leap = |(&level, up_to): (&usize, &f64)| {
            let (size, to) =
                (self.fit.risks.weight(level) / self.fit.risks.total(), up_to / people);
            let in_place = (to - size - share).max(share - to);
            // A level that is large enough bounds the quantile wherever it ranks.
            let lacking = [share, 1.0 - share].map(|needed| in_place.min(needed - size));
            is_common(size, error).then(|| (level, lacking.map(left)))
        };
        Ok(self.order.iter().zip(up_to).filter_map(leap).collect())
    }

    /// The standard error of a share of people, as the design shows it at the nearest division.
    fn error_of_share(&self, share: f64) -> Result<f64> {
        let Ranked { up_to, people } = &self.ranked;
        let miss = |&place: &usize| ((up_to[place] / people - share).abs() / ROUNDING).round();
        let Some(last) = (0..up_to.len() - 1).min_by(|a, b| miss(a).total_cmp(&miss(b))) else {
            return Ok(0.0);
        };
        let mut is_within = vec![false; up_to.len()];
        self.order[..=last].iter().for_each(|&level| is_within[level] = true);
        self.fit.risks.error_of_share(share, |level| is_within[level])
    }

    fn maximum(&self) -> Estimate {
        let level = self.order[self.order.len() - 1];
        let (value, [if_right, towards, _]) = (self.distance(level), self.errors(level));
        let Precision { se, people, df, .. } = self.precision[self.nearest[level]];
        let peak = OF_RARE_PEAK * self.fit.rare_peak(self.precision);
        let distance = Distance {
            // It tends to lie at an end, on a few people, so it is corrected for continuity.
            value: (value - 0.5 / people).max(0.0),
            // A maximum that is real owes nothing to the noise elsewhere.
            chance: [Distance::chance_for(peak, if_right * if_right, df), 0.0],
            variance: [if_right * if_right, towards * towards],
            bulge: 0.0,
            df: [df; 2],
            band: BAND * self.largest(|level| self.errors(level)[0]),
        };
        // The true one may lie anywhere, so its upper limit is that of the whole band.
        let high = self.largest(|level| {
            self.distance(level) + self.precision[self.nearest[level]].z * self.errors(level)[2]
        });
        let low = distance.lowest(self.fit.risks.confidence).max(self.largest_for_sure());
        self.finished(value, se, [low, high])
    }

    /// The largest distance that one point shows beyond doubt, however noisy the curve is elsewhere.
    fn largest_for_sure(&self) -> f64 {
        let strict = Confidence { z: -normal_quantile(self.fit.risks.confidence.tail() / LOOKS) };
        let least = |(&level, at): (&usize, &Precision)| {
            let [if_right, towards, _] = self.errors(level);
            self.distance(level) - 0.5 / at.people - strict.with_df(at.df).z * if_right.max(towards)
        };
        self.fit.grid.iter().zip(self.precision).map(least).fold(0.0, f64::max)
    }

    fn finished(&self, value: f64, se: f64, [low, high]: Limits) -> Estimate {
        // No true distance exceeds 1, though a line that overshoots can.
        let limits = [low, high.clamp(0.0, value.max(1.0))];
        let is_known = self.precision.iter().all(|point| !point.errors[0].is_nan());
        let (se, limits) = if is_known { (se, limits) } else { (f64::NAN, NO_LIMITS) };
        self.fit.risks.estimate(value, se, limits, "lowess; noncentral")
    }
}
