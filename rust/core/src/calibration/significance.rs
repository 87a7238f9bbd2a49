//! Tests of the claim that every stated risk is right.

use std::ops::Range;

use super::losses::CONTRADICTED;
use super::mean::Mean;
use super::risks::{Risks, Side, sums};
use crate::Result;
use crate::compare::Test;
use crate::distributions::{chi_square_tail, f_tail};
use crate::error::require;
use crate::estimate::{Estimate, correlation, is_below};

/// Pearson's statistic needs about this many expected in each cell.
const LEAST_EXPECTED: f64 = 5.0;

/// A weighted sum of residuals, outcome less risk, over its standard deviation.
pub(super) struct Deviate {
    pub z: f64,
    /// The sum's variance among independent people, if the risks are right.
    pub variance: f64,
    /// Never below what the weights of these people imply.
    pub design_effect: f64,
    pub mean: Mean,
}

impl Risks<'_> {
    /// That of a weighted sum of residuals if the people of a class weighed the same, and the
    /// design effect of the weights that these people have.
    pub(super) fn variance_if_right(
        &self,
        levels: Range<usize>,
        contrast: impl Fn(f64) -> f64 + Sync,
    ) -> (f64, f64) {
        let [variance, by_weights] = sums(levels, |level| {
            let risk = self.stated[level];
            [
                self.weight(level) * Self::noise(risk, self.weighing.typical),
                self.noise_if_right(level),
            ]
            .map(|noise| noise * contrast(risk).powi(2))
        });
        (variance, if variance > 0.0 { by_weights / variance } else { 1.0 })
    }

    /// The variance is the one that right risks imply, times the design effect that the sample
    /// shows. The sample's own variance would be far too small where cases happen to be few.
    pub(super) fn deviate(
        &self,
        levels: Range<usize>,
        contrast: impl Fn(f64) -> f64 + Sync,
    ) -> Result<Deviate> {
        let (variance, by_weights) = self.variance_if_right(levels.clone(), &contrast);
        let mean = self.mean(levels, |level| {
            [0.0, 1.0].map(|outcome| (outcome - self.stated[level]) * contrast(self.stated[level]))
        })?;
        // Where weights go by the outcome alone, the sample's design effect is 1 whatever happened.
        let trust = by_weights.min(1.0).powf(self.evenness() / 2.0);
        let design_effect = if trust > 0.0 {
            trust * mean.design_effect_from(by_weights / trust)
        } else {
            mean.design_effect_from(0.0)
        };
        let z = match mean.value * mean.weight {
            0.0 if variance == 0.0 => f64::NAN,
            sum => sum / (variance * design_effect).sqrt(),
        };
        Ok(Deviate { z, variance, design_effect, mean })
    }

    /// Spiegelhalter's (1986) test that the Brier score is what the risks imply.
    pub fn spiegelhalter(&self) -> Result<Test> {
        let Deviate { z, mean, .. } =
            self.deviate(self.levels(Side::Both), |risk| 1.0 - 2.0 * risk)?;
        let method =
            if self.curve.is_plain() { "Spiegelhalter's z" } else { "Spiegelhalter's z, robust" };
        let df = mean.df.is_finite().then_some(mean.df);
        Ok(test(z, f_tail(z * z, 1.0, mean.df), df, self.brier()?, method))
    }

    /// The score test of right risks on one side, against risks that are too high or too low on
    /// the whole, or too extreme or too timid. It allows for clusters and sampling weights.
    pub fn score_test(&self, side: Side) -> Result<Test> {
        const METHOD: &str = "robust score test of the residuals' mean and trend";
        let levels = self.levels(side);
        let estimate = self.side(side)?.ratio;
        if self.is_contradicted(levels.clone()) {
            let refuted = test(f64::INFINITY, 0.0, None, estimate, METHOD);
            return Ok(Test { notes: vec![CONTRADICTED.into()], ..refuted });
        }
        if levels.is_empty() {
            let mut test = test(f64::NAN, f64::NAN, None, estimate, METHOD);
            test.notes = vec!["Nobody has a stated risk on this side of the base rate.".into()];
            return Ok(test);
        }
        let [uncertain, noise, moment, cubes @ ..] = sums(levels.clone(), |level| {
            let (noise, risk) = (self.noise_if_right(level), self.stated[level]);
            let cube = noise * self.lean_if_right(level);
            let [a, b, c, d] = [1.0, risk, risk * risk, risk * risk * risk].map(|it| cube * it);
            [f64::from(noise > 0.0), noise, noise * risk, a, b, c, d]
        });
        let level = self.deviate(levels.clone(), |_| 1.0)?;
        // Centred so that the two sums are uncorrelated among independent people.
        let centre = moment / noise;
        let spread = self.deviate(levels.clone(), |risk| risk - centre)?;
        let df = level.mean.floored_df(spread.mean.design_effect());
        // Of the sum of residuals in the direction in which they depart, from its two parts.
        let skewness = |parts: [f64; 2]| {
            let [a, b] = [(parts[0], &level), (parts[1], &spread)].map(|(part, sum)| match part {
                0.0 => 0.0,
                _ => part / parts[0].hypot(parts[1]) / (sum.variance * sum.design_effect).sqrt(),
            });
            let a = a - b * centre;
            a * a * (a * cubes[0] + 3.0 * b * cubes[1])
                + b * b * (3.0 * a * cubes[2] + b * cubes[3])
        };
        if uncertain < 2.0 || is_below(level.mean.model_df(), 2.0) || !spread.z.is_finite() {
            let statistic = level.z.powi(2);
            let pvalue = f_tail(without_long_tail(statistic, skewness([level.z, 0.0])), 1.0, df);
            return Ok(test(statistic, pvalue, Some(1.0), estimate, METHOD));
        }
        let shared = match self.curve.clusters() {
            None => 0.0,
            Some(_) => {
                let scale = (noise / spread.variance).sqrt();
                let both = self.deviate(levels, |risk| 1.0 + scale * (risk - centre))?.mean;
                let measured = |of: fn(&Mean) -> f64| {
                    let [a, b] = [of(&level.mean), scale * scale * of(&spread.mean)];
                    correlation((of(&both) - a - b) / 2.0, [a, b])
                };
                // What the same residuals show without their clusters is chance, and is taken off.
                (measured(|mean| mean.variance) - measured(|mean| mean.plain_variance))
                    .clamp(-0.9, 0.9)
            }
        };
        let statistic =
            level.z.powi(2) + (spread.z - shared * level.z).powi(2) / (1.0 - shared * shared);
        let square = without_long_tail(statistic, skewness([level.z, spread.z]));
        // Hotelling's reference, which is chi-square when the variances are known.
        let pvalue = f_tail(square / 2.0 * (1.0 - 1.0 / df), 2.0, df - 1.0);
        Ok(test(statistic, pvalue, Some(2.0), estimate, METHOD))
    }

    /// Hosmer and Lemeshow's (1980) test on the bins that end at these levels. Risks that were
    /// `fitted` to these very people cost it two degrees of freedom.
    pub fn hosmer_lemeshow(&self, ends: &[usize], fitted: bool) -> Result<Test> {
        self.require_plain("The Hosmer-Lemeshow test")?;
        let (mut statistic, mut bins, mut sparse) = (0.0, 0.0, 0);
        for (&start, &end) in [0].iter().chain(ends).zip(ends) {
            let [people, cases, expected] = self.tally(start..end).map(|sum| self.heads(sum));
            let variance = expected * (1.0 - expected / people);
            // An empty bin, or one whose certain outcome came true, tests nothing.
            if variance > 0.0 || cases != expected {
                statistic += (cases - expected).powi(2) / variance;
                bins += 1.0;
                sparse += usize::from(is_below(expected.min(people - expected), LEAST_EXPECTED));
            }
        }
        require!(
            !fitted || bins > 2.0,
            "With fitted risks the Hosmer-Lemeshow test needs three bins, and there are {bins}. Ask for more bins or another test."
        );
        let df = if fitted { bins - 2.0 } else { bins };
        let pvalue = if df > 0.0 { chi_square_tail(statistic, df) } else { f64::NAN };
        let ratio = self.observed(self.levels(Side::Both))?.ratio;
        let mut test = test(statistic, pvalue, Some(df), ratio, "Hosmer-Lemeshow");
        test.notes.extend((sparse > 0).then(|| {
            format!("In {sparse} of {bins} bins fewer than {LEAST_EXPECTED} cases or controls are expected, so the p-value is rough.")
        }));
        Ok(test)
    }
}

/// One heavy case where a fraction of one is due lies far out, but is not rare. So the `square` of a
/// deviate with a long tail becomes that of the normal deviate which is as rare: Barndorff-Nielsen's
/// r* for a Poisson count of like `skewness`.
fn without_long_tail(square: f64, skewness: f64) -> f64 {
    // Up to that of one case, the two tails make up for each other, and power would be lost.
    let skewness = (skewness.max(1.0).powi(2) - 1.0).sqrt();
    // The share by which that count exceeds its mean. Next to 0, rounding is all that would change.
    let excess = square.sqrt() * skewness;
    if !(excess > 1e-3 && excess.is_finite()) {
        return square;
    }
    let log = excess.ln_1p();
    let root = (2.0 * ((1.0 + excess) * log - excess)).sqrt() / skewness;
    let wald = log * (1.0 + excess).sqrt() / skewness;
    (root + (wald / root).ln() / root).powi(2).min(square)
}

pub(super) fn test(
    statistic: f64,
    pvalue: f64,
    df: Option<f64>,
    estimate: Estimate,
    method: &str,
) -> Test {
    let why = "There is no test, because these risks leave its statistic no room to vary, or the people come from a single cluster.";
    let pvalue = if statistic.is_infinite() { 0.0 } else { pvalue };
    let notes = Vec::from_iter(pvalue.is_nan().then(|| why.into()));
    Test { statistic, pvalue, df, estimate, method: method.into(), notes }
}
