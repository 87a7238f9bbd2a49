//! Statistics whose error is that of a weighted mean, such as the Brier score.

use super::horizon::{Horizon, Sizes};
use super::influence::{Design, Influence};
use crate::Result;
use crate::calibration::Mean;
use crate::curve::{Correction, bessel};
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS};
use crate::input::{CASE, CONTROL};

/// With the interval that such a statistic has when the outcome is binary.
#[derive(Debug, Clone, Copy)]
pub struct Linearised {
    mean: Mean,
    range: Limits,
    support: f64,
}

impl Horizon<'_> {
    /// A statistic that moves with the mean of `term`, given for each row as a control and as a case.
    /// `stated` is the row's risk, which says where a case that was not seen might have been.
    pub fn linearised(
        &self,
        design: &Design,
        value: f64,
        range: Limits,
        stated: impl Fn(usize) -> f64,
        term: impl Fn(usize) -> [f64; 2],
    ) -> Result<(Linearised, Influence)> {
        let (centre, weight) = self.mean(|row| term(row)[self.class(row)]);
        let influence =
            self.influence(value, |row| (term(row)[self.class(row)] - centre) / weight)?;
        let (sizes, mut people, mut squares, mut third_moment) = (self.sizes(), 0.0, 0.0, 0.0);
        for (row, influence) in influence.rows.iter().enumerate() {
            let (count, each) = self.sample.weights.of(row);
            people += count;
            squares += count * (each * self.factor(row) / weight).powi(2);
            third_moment += count * (each * influence).powi(3);
        }
        let unseen = self.unseen(sizes, weight, stated, |row| term(row).map(|term| term - centre));
        let variance = design.sample_variance(&influence)?;
        let of_people = design.variance_of_people(&influence, Correction::Pooled) * bessel(people);
        let mut mean = Mean {
            value,
            weight,
            variance,
            df: sizes.df().min((1.0 / squares - 1.0).max(1.0)),
            plain_variance: of_people,
            third_moment,
            unseen,
            doubts_skew: design.has_unequal_weights(),
            few: None,
        };
        if let Some(pulls) = design.by_cluster(&influence)? {
            mean = mean.in_clusters(pulls.len(), people, |cluster| {
                let [pull, own, ..] = pulls[cluster];
                [pull, own / weight, 0.0]
            });
        }
        let support = sizes.kish[CONTROL].min(sizes.kish[CASE]).min(sizes.people[CASE]);
        Ok((Linearised { mean, range, support }, influence))
    }

    /// What one more control and one more case would add to the variance. They are as likely to
    /// turn up where the risks say as anywhere at all.
    fn unseen(
        &self,
        sizes: Sizes,
        total: f64,
        stated: impl Fn(usize) -> f64,
        departure: impl Fn(usize) -> [f64; 2],
    ) -> f64 {
        let share = |row: usize| self.sample.weight(row) / total;
        let expected: f64 = self.rows().map(|row| share(row) * stated(row)).sum();
        let per_expected =
            [1.0 - expected, expected].map(|share| if share > 1e-9 { 1.0 / share } else { 0.0 });
        // A class that nobody is in would weigh as the other does.
        let typical = [CONTROL, CASE].map(|class| {
            sizes.typical[if sizes.people[class] > 0.0 { class } else { 1 - class }] / total
        });
        let of_row = |row: usize| {
            let (chances, departure) = ([1.0 - stated(row), stated(row)], departure(row));
            let [control, case] = [CONTROL, CASE].map(|class| {
                (1.0 + chances[class] * per_expected[class]) / 2.0
                    * (typical[class] * departure[class]).powi(2)
            });
            share(row) * (control + case)
        };
        self.rows().map(of_row).sum()
    }
}

impl Linearised {
    /// A difference can be skewed either way, and with few cases the sample's skew points wherever
    /// its error does. Narrowing one side by it would find differences that are not there.
    pub fn for_a_difference(self) -> Self {
        Self { mean: Mean { doubts_skew: true, ..self.mean }, ..self }
    }

    /// What a test of a difference sets it against.
    pub fn exactly_zero(self) -> Self {
        let mean = Mean { value: 0.0, variance: 0.0, third_moment: 0.0, unseen: 0.0, ..self.mean };
        Self { mean, ..self }
    }
}

impl Measure for Linearised {
    fn value(&self) -> f64 {
        self.mean.value
    }

    fn variance(&self) -> f64 {
        self.mean.variance
    }

    fn range(&self) -> Limits {
        self.range
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        let margins = self.mean.margins(confidence);
        if margins[0].is_nan() {
            return NO_LIMITS;
        }
        margins.map(|margin| (self.value() + margin).clamp(self.range[0], self.range[1]))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let limits = self.limits(confidence);
        let lacking = "There is no interval: it needs at least two people, or two clusters.";
        let notes = Vec::from_iter(limits[0].is_nan().then(|| lacking.into()));
        let method = "skew-adjusted Wald".into();
        Estimate { value: self.value(), se: self.variance().sqrt(), limits, method, notes }
    }

    fn support(&self) -> f64 {
        self.support
    }

    fn df(&self) -> f64 {
        self.mean.df
    }
}
