//! The default tests. Faults that cancel in the intercept and the slope still show in a bin.

use std::ops::Range;

use super::losses::CONTRADICTED;
use super::risks::{Risks, Side};
use crate::Result;
use crate::compare::Test;
use crate::distributions::f_tail;

/// With fewer cases or controls, the likelihood-ratio test rejects right risks too often.
const FEWEST_FOR_LIKELIHOOD: f64 = 30.0;

/// The share of the level that goes to the trend, for plain rows and for others. With weights or
/// clusters the bins' tests are too cautious to spend much of it.
const FOR_THE_TREND: [f64; 2] = [0.5, 0.9];

/// The people under test, in bins that end at these levels. Risks never fall within a bin.
#[derive(Clone, Copy)]
pub struct Binned<'a> {
    pub risks: Risks<'a>,
    pub ends: &'a [usize],
}

/// How far one bin's cases are from those expected.
struct Departure {
    deviance: f64,
    pvalue: f64,
}

impl Risks<'_> {
    /// What every test must say if a risk of exactly 0 or 1 failed.
    pub fn contradiction(&self) -> Option<&'static str> {
        self.is_contradicted(self.levels(Side::Both)).then_some(CONTRADICTED)
    }

    /// The likelihood-ratio test where it is sound, or else the score test, joined with the bins'.
    pub fn default_test(&self, binned: Binned) -> Result<Test> {
        if self.curve.is_plain() && self.curve.people.iter().all(|&n| n >= FEWEST_FOR_LIKELIHOOD) {
            let trend = self.likelihood_ratio_test()?;
            if !trend.pvalue.is_nan() {
                return self.joined(trend, Side::Both, binned);
            }
        }
        self.robust_test(Side::Both, binned)
    }

    /// The score test on one side, joined with the tests of the bins there.
    pub fn robust_test(&self, side: Side, binned: Binned) -> Result<Test> {
        self.joined(self.score_test(side)?, side, binned)
    }

    /// The bins share what the trend leaves of the level. Bonferroni's rule holds
    /// however clusters correlate them.
    fn joined(&self, trend: Test, side: Side, binned: Binned) -> Result<Test> {
        // The trend is settled already, or there is no test at all.
        let Some(trend_df) = trend.df.filter(|_| trend.statistic.is_finite()) else {
            return Ok(trend);
        };
        let design_effect = self.deviate(self.levels(side), |_| 1.0)?.mean.design_effect();
        let mut departures = Vec::new();
        for levels in binned.on_side(side, self.boundary()) {
            departures.extend(binned.risks.departure(levels, design_effect)?);
        }
        let bins = departures.len() as f64;
        let worst = departures.into_iter().min_by(|a, b| a.pvalue.total_cmp(&b.pvalue));
        // A line can pass through any two bins, so they would add nothing.
        let Some(worst) = worst.filter(|_| bins > trend_df) else { return Ok(trend) };
        let share = FOR_THE_TREND[usize::from(!self.curve.is_plain())];
        let (by_trend, by_bins) = (trend.pvalue / share, bins * worst.pvalue / (1.0 - share));
        let mut test = Test {
            pvalue: by_trend.min(by_bins).min(1.0),
            method: format!("{}, and of each of {bins} bins (Bonferroni)", trend.method),
            ..trend
        };
        if by_bins < by_trend {
            (test.statistic, test.df) = (worst.deviance, Some(1.0));
            test.notes.push(
                "The statistic is the deviance of the worst bin, which shows more than the trend."
                    .into(),
            );
        }
        Ok(test)
    }

    /// The binomial deviance at the bin's effective size, which keeps its level far into the tail
    /// where a squared residual would not. A bin may by chance show no design effect, as when it
    /// has no case, so it is given at least everyone's. None if the bin cannot be tested.
    fn departure(&self, levels: Range<usize>, design_effect: f64) -> Result<Option<Departure>> {
        let [people, cases, expected] = self.tally(levels.clone());
        let residuals = self.deviate(levels, |_| 1.0)?;
        let variance = residuals.variance * residuals.design_effect.max(design_effect);
        let dispersion = variance / (expected * (1.0 - expected / people));
        let term = |seen: f64, due: f64| if seen > 0.0 { seen * (seen / due).ln() } else { 0.0 };
        let half = term(cases, expected) + term(people - cases, people - expected);
        let deviance = 2.0 * half.max(0.0) / dispersion;
        let is_testable = deviance.is_finite() && residuals.z.is_finite();
        let pvalue =
            if is_testable { f_tail(deviance, 1.0, residuals.mean.model_df()) } else { f64::NAN };
        Ok((!pvalue.is_nan()).then_some(Departure { deviance, pvalue }))
    }
}

impl Binned<'_> {
    /// The part of each bin that lies on this side of the base rate, if any does.
    fn on_side(&self, side: Side, boundary: f64) -> impl Iterator<Item = Range<usize>> {
        let parts = [0].iter().chain(self.ends).zip(self.ends).map(move |(&start, &end)| {
            let low = self.risks.stated[start..end].partition_point(|&risk| risk < boundary);
            match side {
                Side::Low => start..start + low,
                Side::High => start + low..end,
                Side::Both => start..end,
            }
        });
        parts.filter(|levels| !levels.is_empty())
    }
}
