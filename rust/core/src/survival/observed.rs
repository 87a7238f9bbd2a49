//! The observed risk by a horizon, beside the mean of the stated ones.

use super::cohort::Cohort;
use super::horizon::Horizon;
use super::influence::{Design, Influence};
use super::ranking::Ranking;
use super::table::with_variance;
use crate::Result;
use crate::calibration::{BY_CHANCE_PER_HEAD, beyond_chance};
use crate::curve::Correction;
use crate::estimate::{Confidence, Estimate, Measure, NO_LIMITS};
use crate::table::{Indicator, Reading};

/// With this many people of the rarer outcome, observed over expected gets half of its credit.
const DOUBTED: f64 = 3.0;

#[derive(Debug, Clone)]
pub struct Observed {
    pub rate: Estimate,
    /// The mean stated risk.
    pub expected: f64,
    /// The one over the other.
    pub ratio: Estimate,
}

impl Horizon<'_> {
    pub(super) fn observed(
        &self,
        design: &Design,
        risks: &Ranking,
        confidence: Confidence,
    ) -> Result<Observed> {
        let observed = self.influence_on_mean(|row| self.class(row) as f64)?;
        let (expected, risk) = (self.sample.cohort.expected(risks), observed.value);
        // The observed risk's own interval, for the variance that is left beside the expected one.
        let reading = Reading::new(self.table(risks, 0)?, Indicator::named("base_rate")?, None);
        let estimate_with =
            |variance: f64| with_variance(reading.clone(), variance).estimate(confidence);
        let whole = design.variance(&observed, Correction::Pooled)?;
        let left =
            Influence::combined(risk, [(&observed, 1.0), (&expected, -risk / expected.value)]);
        let ratio = if expected.value > 0.0 {
            // How much the risks foretell is a guess too, so a few people earn less of the credit.
            let (left, doubt) = (
                design.variance(&left, Correction::Pooled)?,
                DOUBTED / (DOUBTED + reading.support()),
            );
            let variance = left + doubt * (whole - left).max(0.0);
            let mut of_risk = estimate_with(variance);
            if let Some(part) = self.part_foretold(design, risks) {
                of_risk.limits[0] = estimate_with(part * variance).limits[0];
            }
            let se = if left > 0.0 { left.sqrt() } else { of_risk.se };
            let [value, se] = [risk, se].map(|number| number / expected.value);
            Estimate {
                value,
                se,
                limits: of_risk.limits.map(|limit| limit / expected.value),
                ..of_risk
            }
        } else {
            let why = "Every stated risk is 0, so observed over expected is infinite or undefined.";
            Estimate { value: risk / expected.value, ..undefined(why.into()) }
        };
        Ok(Observed { rate: estimate_with(whole), expected: expected.value, ratio })
    }

    /// Chance cases may be heavy, and would then excuse themselves by the very variance that they
    /// add. So the low limit goes halfway to what people of such risks weigh, unless sampling
    /// plainly went by the outcome. This is the part of their variance that is then left.
    fn part_foretold(&self, design: &Design, risks: &Ranking) -> Option<f64> {
        if design.is_clustered() || !design.has_unequal_weights() {
            return None;
        }
        let [cases, mean, typical] = self.weights_of(|row| self.class(row) as f64);
        let [_, due_mean, due_typical] = self.weights_of(|row| risks.risk(row));
        let chance = BY_CHANCE_PER_HEAD * (due_typical / due_mean - 1.0) / cases;
        let by_design = beyond_chance((mean / due_mean).ln().max(0.0), chance);
        Some((by_design * due_typical / typical).sqrt()).filter(|&part| part < 1.0)
    }

    /// How many people there are, if each row counts in part, with their mean weight and Kish's.
    fn weights_of(&self, part: impl Fn(usize) -> f64) -> [f64; 3] {
        let [people, sum, squares] = (0..self.sample.cohort.len()).fold([0.0; 3], |sums, row| {
            let (count, weight) = self.sample.weights.of(row);
            let own = count * part(row);
            [sums[0] + own, sums[1] + own * weight, sums[2] + own * weight * weight]
        });
        [people, sum / people, squares / sum]
    }
}

impl Cohort {
    /// The mean risk, which censoring does not hide.
    pub(super) fn expected(&self, risks: &Ranking) -> Influence {
        let (sample, risk) = (self.sample(), |row| risks.risk(row));
        let (sum, total) = (0..self.len()).fold((0.0, 0.0), |(sum, total), row| {
            (sum + sample.weight(row) * risk(row), total + sample.weight(row))
        });
        let value = sum / total;
        Influence { value, rows: (0..self.len()).map(|row| (risk(row) - value) / total).collect() }
    }
}

pub fn undefined(reason: String) -> Estimate {
    let method = "undefined".into();
    Estimate { value: f64::NAN, se: f64::NAN, limits: NO_LIMITS, method, notes: vec![reason] }
}
