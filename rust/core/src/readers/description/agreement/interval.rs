//! From disagreement to a coefficient and its interval, for these readers and new cases.
//!
//! The variance is the jackknife's, to first order. A small sample often lacks the rare cases that
//! weigh most, and then understates its own variance, to nothing if all agree. So each limit is
//! found with such a case added on its side. Close agreement says nothing of how far a rare slip
//! would go, so the lower limit also allows for a few ratings that are given at random.
//! `study/agreement.py` measures the coverage.

use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;

use super::disagreement::{Coefficient, Disagreement};
use crate::compare::least_margin;
use crate::estimate::{Confidence, Limits, NO_LIMITS};

#[derive(Debug, Clone, Copy)]
pub struct Agreement {
    pub value: f64,
    pub se: f64,
    pub limits: Limits,
    pub n_cases: usize,
}

pub struct Estimator {
    coefficient: Coefficient,
    confidence: Confidence,
    /// The least by which two ratings can disagree.
    step: f64,
    /// By degrees of freedom. A quantile of t costs more than a small pair of readers does.
    deviates: HashMap<usize, f64>,
}

impl Estimator {
    /// `gap` is the least between two ratings.
    pub fn new(coefficient: Coefficient, confidence: Confidence, gap: f64) -> Self {
        let step = coefficient.distance(0.0, gap);
        Self { coefficient, confidence, step, deviates: HashMap::new() }
    }

    fn t(&mut self, df: usize) -> f64 {
        *self.deviates.entry(df).or_insert_with(|| self.confidence.with_df(df as f64).z)
    }

    /// `cases` holds what each adds to `whole`, which compares so many `ratings`. A reader who
    /// strays disagrees with up to so many `others`.
    pub fn estimate(
        &mut self,
        whole: Disagreement,
        cases: &[Disagreement],
        ratings: f64,
        others: f64,
    ) -> Agreement {
        let (n_cases, n) = (cases.len(), cases.len() as f64);
        if whole.by_chance <= 0.0 {
            return Agreement { value: f64::NAN, se: f64::NAN, limits: NO_LIMITS, n_cases };
        }
        let with = |added: Disagreement, weight: f64| {
            let by_chance = whole.by_chance + weight * added.by_chance;
            let ratio = (whole.seen + weight * added.seen) / by_chance;
            let squared = |case: &Disagreement| (case.seen - ratio * case.by_chance).powi(2);
            let squares = cases.iter().map(squared).sum::<f64>() + weight * squared(&added);
            (1.0 - ratio, (squares * n / (n - 1.0)).sqrt() / by_chance)
        };
        let (value, se) = with(Disagreement::default(), 0.0);

        let (seen, _) = heavy(cases.iter().map(|case| case.seen));
        let stray =
            Disagreement { seen: seen.max(others * self.step), by_chance: whole.by_chance / n };
        let (lowered, its_se) = with(stray, 0.5);
        // Squared distances vary as a variance does, and the others more as a count.
        let scale = if self.coefficient.is_squared() { on_fishers_scale } else { on_arcsine_scale };
        let low = scale(lowered, -self.t(n_cases - 1) * its_se);
        let low = low.min(self.diluted(value, se, 2.0 / ratings)).max(-1.0);

        // Where most ratings are alike, the few cases that stand out are all that is known.
        let (by_chance, telling) = heavy(cases.iter().map(|case| case.by_chance));
        // Where many stand out by their squares, half a case is enough.
        let weight = if self.coefficient.is_squared() { (1.0 - telling / n).max(0.5) } else { 1.0 };
        let (raised, its_se) = with(Disagreement { seen: 0.0, by_chance }, weight);
        let high =
            on_fishers_scale(raised, self.t((telling / 2.0).round().max(1.0) as usize) * its_se);
        Agreement { value, se, limits: [low.min(value), high.max(value)], n_cases }
    }

    /// What is left of a value that runs a little high, if the sample lacks a few slips that each
    /// leave this `share` of the pairs to chance.
    fn diluted(&self, value: f64, se: f64, share: f64) -> f64 {
        // Squared, most slips are small, and twice as many can go unnoticed.
        let times = if self.coefficient.is_squared() { 2.0 } else { 1.0 };
        let slipped = times * least_margin(share, self.confidence);
        (value - self.confidence.z * se / 2.0) * libm::exp(-slipped)
    }
}

/// The size of the part that a unit of the total typically lies in, and how many such make it up.
fn heavy(parts: impl Iterator<Item = f64>) -> (f64, f64) {
    let (sum, squares) =
        parts.fold((0.0, 0.0), |(sum, squares), x| (sum + x.abs(), squares + x * x));
    if squares > 0.0 { (squares / sum, sum * sum / squares) } else { (0.0, 0.0) }
}

fn on_fishers_scale(value: f64, margin: f64) -> f64 {
    let slope = 1.0 - value * value;
    if slope > 0.0 { (value.atanh() + margin / slope).tanh() } else { value }
}

fn on_arcsine_scale(value: f64, margin: f64) -> f64 {
    let slope = (1.0 - value * value).sqrt();
    if slope > 0.0 { (value.asin() + margin / slope).max(-FRAC_PI_2).sin() } else { value }
}
