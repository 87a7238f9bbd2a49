//! A random-effects summary: the groups' mean, how much they truly differ, and a new group's range.
//!
//! The usual recipe pools log odds, each weighted by its own variance. In a small group those are
//! biased and tied to their weights, and pooling many only makes the bias significant. So the
//! estimates are pooled as they stand, with variances that go by the groups' sizes alone, and
//! only the intervals are laid out on the logit or the log scale.

use super::evidence::{Evidence, mean_and_squares, within};
use crate::distributions::{chi_square_tail, normal_cdf};
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, union};
use crate::roots::root_from;

/// A few groups can agree by chance. Like a few clusters, they may halve the margin that their
/// people would have as one sample, and no more.
const LEAST_MARGIN: f64 = 0.5;
/// The design effect of weights from which that margin is kept whole.
const UNEVEN: f64 = 1.1;

#[derive(Debug, Clone)]
pub struct Summary {
    /// The mean of the true values of groups like these.
    pub mean: Estimate,
    /// Their standard deviation.
    pub tau: f64,
    /// The share of the estimates' variation that is not chance.
    pub i_squared: f64,
    /// For the true value of one more group.
    pub prediction: Limits,
}

impl Summary {
    pub(super) fn new(
        evidence: &[Evidence],
        correlation: f64,
        n_clusters: f64,
        design_effect: f64,
        confidence: Confidence,
    ) -> Self {
        let values = Vec::from_iter(evidence.iter().map(|own| own.value));
        if correlation.is_nan() {
            return Self::none(f64::NAN, "There is no summary where there is no test.");
        }
        let (within, df) = within(evidence);
        if within <= 0.0 {
            let sizes = Vec::from_iter(evidence.iter().map(|own| own.size.precision));
            let mean = mean_and_squares(&values, &sizes).0;
            return Self::none(mean, "There is no interval: nothing varies within any group.");
        }
        let variances = Vec::from_iter(evidence.iter().map(|own| within / df / own.size.precision));
        let model = Model { values: &values, variances: &variances, correlation };
        let range @ [lowest, highest] = evidence[0].measure.range();
        let (mut pooled, scale) = (model.fit(), Scale::of(range));
        // Restated values can lie outside the range.
        pooled.mean = pooled.mean.clamp(lowest, highest);
        let (none, some, fewer) = (model.at(0.0), model.with_spread(), model.without_spread());
        // Where groups share a few clusters, those limit what is known of the variances too.
        let confidence = confidence.with_df(n_clusters - 1.0);
        let least = LEAST_MARGIN * confidence.z * none.variance.sqrt();
        let steps = margins(
            &[&some[..], &fewer].concat(),
            pooled.mean,
            |at| at.variance,
            least,
            confidence,
        );
        // Groups that all lack their heavy people agree, so their scatter earns them nothing.
        let unevenness = ((design_effect - 1.0) / (UNEVEN - 1.0)).clamp(0.0, 1.0);
        let kept = LEAST_MARGIN + unevenness * (1.0 - LEAST_MARGIN);
        let floor = as_one_sample(evidence, confidence).map(|step| pooled.mean + kept * step);
        let limits = union(
            steps.map(|step| scale.moved(pooled.mean, step)),
            floor.map(|limit| limit.clamp(lowest, highest)),
        );
        let mut notes = vec![];
        let prediction = if values.len() > 2 {
            // Without any spread, a new group's range is the mean's, which shrinks to nothing as
            // groups are added. So that guess counts in full for three groups, and then for less.
            let credit = 3.0 / values.len() as f64 * chi_square_tail(model.q(0.0), model.df());
            let plausible = [&some[..], &[(credit, none)]].concat();
            let steps = margins(
                &plausible,
                pooled.mean,
                |at| at.variance + at.tau_squared,
                0.0,
                confidence,
            );
            let stretch = scale.stretch(pooled.mean, pooled.tau_squared);
            union(limits, steps.map(|step| scale.moved(pooled.mean, stretch * step)))
        } else {
            notes.push("There is no prediction interval: it needs three groups.".into());
            NO_LIMITS
        };
        let method = format!("Paule-Mandel, averaged over tau, {}", scale.name());
        Self {
            mean: Estimate {
                value: pooled.mean,
                se: pooled.variance.sqrt(),
                limits,
                method,
                notes,
            },
            tau: pooled.tau_squared.sqrt(),
            i_squared: (1.0 - model.df() / model.q(0.0)).max(0.0),
            prediction,
        }
    }

    fn none(value: f64, why: &str) -> Self {
        let (nan, method, notes) = (f64::NAN, "none".into(), vec![why.into()]);
        let mean = Estimate { value, se: nan, limits: NO_LIMITS, method, notes };
        Self { mean, tau: nan, i_squared: nan, prediction: NO_LIMITS }
    }
}

/// How far down and up the groups' mean could lie if they were one sample. Each group's own
/// interval, at its part of the deviate, allows for errors that none of them happens to show.
fn as_one_sample(evidence: &[Evidence], confidence: Confidence) -> Limits {
    let total: f64 = evidence.iter().map(|own| own.size.precision).sum();
    evidence.iter().fold([0.0; 2], |sums, own| {
        let share = own.size.precision / total;
        let limits = own.measure.limits(Confidence { z: confidence.z * share.sqrt() });
        let steps = limits.map(|limit| share * (limit - own.measure.value()));
        [0, 1].map(|end| sums[end] + if steps[end].is_finite() { steps[end] } else { 0.0 })
    })
}

/// Estimates with known variances, about true values that differ.
struct Model<'a> {
    values: &'a [f64],
    variances: &'a [f64],
    /// Between any two estimates' errors.
    correlation: f64,
}

/// The model at one variance of the true values.
#[derive(Debug, Clone, Copy)]
struct Pooled {
    tau_squared: f64,
    mean: f64,
    /// Of the mean.
    variance: f64,
}

impl Model<'_> {
    fn df(&self) -> f64 {
        self.values.len() as f64 - 1.0
    }

    /// Inverse variances, if the true values have this variance.
    fn weights(&self, tau_squared: f64) -> Vec<f64> {
        self.variances.iter().map(|own| 1.0 / (own + tau_squared)).collect()
    }

    /// What the estimates' correlation adds to the variance of their weighted sum.
    fn shared(&self, weights: &[f64]) -> f64 {
        let errors = weights.iter().zip(self.variances).map(|(weight, own)| weight * own.sqrt());
        let (sum, squares) =
            errors.fold((0.0, 0.0), |(sum, squares), error| (sum + error, squares + error * error));
        self.correlation * (sum * sum - squares)
    }

    /// Cochran's statistic, which has the mean of its chi-square at the right variance.
    fn q(&self, tau_squared: f64) -> f64 {
        let weights = self.weights(tau_squared);
        // What the estimates share is missing from their spread.
        let missing = self.shared(&weights) / weights.iter().sum::<f64>();
        mean_and_squares(self.values, &weights).1 * self.df() / (self.df() - missing).max(1e-9)
    }

    /// Uneven weights bias the mean if they go with the true values, as a group's number of
    /// positives does with its PPV. The bias stays as groups are added, while the noise falls. At
    /// a correlation r, k groups have about the least squared error if their weights count the
    /// true values' variance k r² times. This allows for an r of a half.
    fn at(&self, tau_squared: f64) -> Pooled {
        let weights = self.weights(tau_squared * (self.values.len() as f64 / 4.0).max(1.0));
        let parts = weights.iter().zip(self.variances);
        let apart: f64 = parts.map(|(weight, own)| weight * weight * (own + tau_squared)).sum();
        let variance =
            (apart + self.shared(&weights)).max(0.0) / weights.iter().sum::<f64>().powi(2);
        Pooled { tau_squared, mean: mean_and_squares(self.values, &weights).0, variance }
    }

    /// At the variance that brings Cochran's statistic down to this, or at 0 if none is needed.
    fn where_q_is(&self, q: f64) -> Pooled {
        let (none, highest) = (self.at(0.0), self.q(0.0));
        if highest <= q {
            return none;
        }
        // The reciprocal is nearly a straight line.
        let short = |tau_squared: f64| 1.0 / q - 1.0 / self.q(tau_squared);
        let step = none.variance.max(1e-300) * (self.df() + 1.0) * (highest / q - 1.0);
        self.at(root_from(short, (0.0, 1.0 / q - 1.0 / highest), step))
    }

    /// Paule and Mandel's (1982) estimate.
    fn fit(&self) -> Pooled {
        self.where_q_is(self.df())
    }

    /// The model at each variance that the data allow, with its weight. These follow from
    /// Cochran's statistic being a chi-square at the right variance.
    fn with_spread(&self) -> Vec<(f64, Pooled)> {
        let grid = chi_square_grid(self.q(0.0), self.df(), -1.0);
        grid.into_iter().map(|(weight, q)| (weight, self.where_q_is(q))).collect()
    }

    /// The rest of that chi-square, which no spread is small enough for. There the groups' own
    /// variances shrink instead, so that groups of one size get Student's interval.
    fn without_spread(&self) -> Vec<(f64, Pooled)> {
        let (none, highest) = (self.at(0.0), self.q(0.0));
        let shrunk =
            |(weight, q)| (weight, Pooled { variance: none.variance * highest / q, ..none });
        chi_square_grid(highest, self.df(), 1.0).into_iter().map(shrunk).collect()
    }
}

/// Values of a chi-square below (`side` -1) or above (1) `start`, each after its chance.
fn chi_square_grid(start: f64, df: f64, side: f64) -> Vec<(f64, f64)> {
    let above = chi_square_tail(start, df);
    let chance = if side > 0.0 { above } else { 1.0 - above };
    if chance == 0.0 {
        return vec![];
    }
    // The steps are even in the logarithm of the value over its degrees of freedom.
    let sd = (2.0 / df).sqrt();
    let edge = side * (side * (start / df).ln()).max(-4.0 * sd);
    let step = side / 3.0 / (1.0 / sd).max(side * df / 2.0 * edge.exp_m1());
    let log_density = |x: f64| df / 2.0 * (x - x.exp_m1());
    let peak = log_density(side * (side * edge).max(0.0));
    let node = |place: u32| {
        let x = edge + (f64::from(place) + 0.5) * step;
        ((log_density(x) - peak).exp(), df * x.exp())
    };
    let mut grid = Vec::from_iter((0..48).map(node));
    let total: f64 = grid.iter().map(|(weight, _)| weight).sum();
    grid.iter_mut().for_each(|(weight, _)| *weight *= chance / total);
    grid
}

/// How far below and above `centre` a normal value may lie, on average over the plausible models.
fn margins(
    plausible: &[(f64, Pooled)],
    centre: f64,
    variance: fn(&Pooled) -> f64,
    least: f64,
    confidence: Confidence,
) -> Limits {
    let total: f64 = plausible.iter().map(|(weight, _)| weight).sum();
    [-1.0, 1.0].map(|side| {
        let excess = |margin: f64| {
            let beyond = |(weight, at): &(f64, Pooled)| {
                weight * normal_cdf((side * (at.mean - centre) - margin) / variance(at).sqrt())
            };
            plausible.iter().map(beyond).sum::<f64>() / total - confidence.tail()
        };
        let step = variance(&plausible[0].1).sqrt().max(least);
        let start = (least, excess(least));
        side * if start.1 > 0.0 { root_from(excess, start, step) } else { least }
    })
}

/// A scale on which an interval cannot leave the indicator's range.
#[derive(Clone, Copy)]
enum Scale {
    Logit(Limits),
    Log,
}

impl Scale {
    fn of(range: Limits) -> Self {
        if range[1].is_finite() { Self::Logit(range) } else { Self::Log }
    }

    fn name(self) -> &'static str {
        if matches!(self, Self::Log) { "log" } else { "logit" }
    }

    /// How much further values of this mean and variance spread on this scale than its slope at
    /// the mean says. To first order, it is the same for a beta and a logit-normal distribution.
    fn stretch(self, mean: f64, variance: f64) -> f64 {
        let Self::Logit([low, high]) = self else { return 1.0 };
        1.0 / (1.0 - variance / ((mean - low) * (high - mean))).max(1e-9)
    }

    /// Where a step of this length at `value` leads, if it is taken on this scale.
    fn moved(self, value: f64, step: f64) -> f64 {
        let Self::Logit([low, high]) = self else { return value * (step / value).exp() };
        let (below, above) = (value - low, high - value);
        let factor = (-step * (high - low) / (below * above)).exp();
        low + (high - low) * below / (below + above * factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_variances_that_are_small_give_students_prediction_interval() {
        let model = Model { values: &[1.0, 2.0, 6.0], variances: &[1e-9; 3], correlation: 0.0 };
        let pooled = model.fit();
        assert!((pooled.mean - 3.0).abs() < 1e-12 && (pooled.tau_squared - 7.0).abs() < 1e-6);
        let (new, confidence) = (|at: &Pooled| at.variance + at.tau_squared, Confidence::new(0.95));
        let [low, high] = margins(&model.with_spread(), 3.0, new, 0.0, confidence.unwrap());
        let margin = 4.302_652_73 * (7.0f64 * (1.0 + 1.0 / 3.0)).sqrt();
        assert!((low + margin).abs() < 0.02 && (high - margin).abs() < 0.02);
    }
}
