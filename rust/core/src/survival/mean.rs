//! Statistics whose error is that of a weighted mean, such as the Brier score.

use super::horizon::{Horizon, Sizes};
use super::influence::{Design, Influence};
use crate::Result;
use crate::calibration::Mean;
use crate::curve::{Correction, bessel};
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS};
use crate::input::{CASE, CONTROL};

/// How many of each class lend their skew to a difference. Found by simulation, as is the next.
const SKEWING: f64 = 1.5;
/// The least third moment of a loss in clusters, in units of its variance squared over its mean.
/// A Poisson count has 1, and a gamma variable 2.
const LEAST_SKEW: f64 = 1.15;

/// With the interval that such a statistic has when the outcome is binary.
#[derive(Debug, Clone, Copy)]
pub struct Linearised {
    mean: Mean,
    range: Limits,
    support: f64,
    /// The third moment that goes with [`Mean::unseen`].
    unseen_skew: f64,
    /// The degrees of freedom if the classes are not counted apart.
    pooled_df: f64,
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
        let [unseen, unseen_skew] =
            self.unseen(sizes, weight, stated, |row| term(row).map(|term| term - centre));
        let variance = design.sample_variance(&influence)?;
        let of_people = design.variance_of_people(&influence, Correction::Pooled) * bessel(people);
        let mut pooled_df = (1.0 / squares - 1.0).max(1.0);
        let mut mean = Mean {
            value,
            weight,
            variance,
            df: sizes.df().min(pooled_df),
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
            pooled_df = mean.df;
        }
        // In clusters, the unseen person comes with others.
        let alike = if unseen > 0.0 { (mean.unseen / unseen).sqrt() } else { 1.0 };
        let unseen_skew = unseen_skew * alike.powi(3);
        let support = sizes.kish[CONTROL].min(sizes.kish[CASE]).min(sizes.people[CASE]);
        Ok((Linearised { mean, range, support, unseen_skew, pooled_df }, influence))
    }

    /// What one more control and one more case would add to the variance and to the third moment.
    /// They are as likely to turn up where the risks say as anywhere at all.
    fn unseen(
        &self,
        sizes: Sizes,
        total: f64,
        stated: impl Fn(usize) -> f64,
        departure: impl Fn(usize) -> [f64; 2],
    ) -> [f64; 2] {
        let share = |row: usize| self.sample.weight(row) / total;
        let expected: f64 = self.rows().map(|row| share(row) * stated(row)).sum();
        let per_expected =
            [1.0 - expected, expected].map(|share| if share > 1e-9 { 1.0 / share } else { 0.0 });
        // A class that nobody is in would weigh as the other does.
        let typical = [CONTROL, CASE].map(|class| {
            sizes.typical[if sizes.people[class] > 0.0 { class } else { 1 - class }] / total
        });
        let mut moments = [0.0; 2];
        for row in self.rows() {
            let (chances, departure) = ([1.0 - stated(row), stated(row)], departure(row));
            for class in [CONTROL, CASE] {
                let likely = share(row) * (1.0 + chances[class] * per_expected[class]) / 2.0;
                let pull = typical[class] * departure[class];
                moments = [moments[0] + likely * pull * pull, moments[1] + likely * pull.powi(3)];
            }
        }
        moments
    }
}

impl Linearised {
    /// A loss is skewed upward, though a sample may lack the cluster or the heavy case that shows it.
    pub fn for_a_loss(mut self) -> Self {
        let mean = &mut self.mean;
        if mean.few.is_some() && mean.value > 0.0 {
            let least = LEAST_SKEW * mean.jackknife_variance().powi(2) / mean.value;
            mean.third_moment = mean.third_moment.max(least);
        } else if mean.doubts_skew {
            mean.third_moment += SKEWING / 2.0 * self.unseen_skew;
        }
        self
    }

    /// A skill can be skewed either way, and with few cases the sample's skew points wherever its
    /// error does. Its divisor moves with the cases, so their number sets no degrees of freedom.
    pub fn for_a_skill(self) -> Self {
        Self { mean: Mean { doubts_skew: true, df: self.pooled_df, ..self.mean }, ..self }
    }

    /// A difference's skew is as doubtful, and may rest on a case at high risk who was not seen.
    pub fn for_a_difference(self) -> Self {
        let mut third_moment = self.mean.third_moment + SKEWING * self.unseen_skew;
        if self.mean.few.is_some() {
            // A clear difference grows with a cluster's losses, and is then skewed as they are.
            let (value, variance) = (self.mean.value, self.mean.jackknife_variance());
            let least = LEAST_SKEW * variance * variance * value / (value * value + 4.0 * variance);
            if least.abs() > third_moment * least.signum() {
                third_moment = least;
            }
        }
        Self { mean: Mean { doubts_skew: true, third_moment, ..self.mean }, ..self }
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
