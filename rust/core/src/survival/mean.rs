//! Statistics whose error is that of a weighted mean, such as the Brier score.

use super::horizon::{Horizon, Sizes};
use super::influence::{Design, Influence};
use super::skewed::{Moments, Skewed};
use crate::Result;
use crate::calibration::{Beyond, Whereabouts};
use crate::curve::{Correction, bessel};
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS};
use crate::input::{CASE, CONTROL};

#[derive(Debug, Clone, Copy)]
pub struct Linearised {
    value: f64,
    variance: f64,
    range: Limits,
    support: f64,
    interval: Skewed,
    /// The share of the mean that one more control and one more case would hold, with their copies.
    shares: [f64; 2],
}

impl Horizon<'_> {
    /// A statistic that moves with the mean of `term`, given for each row as a control and as a case.
    /// `stated` is the row's risk, which says where a case that was not seen might have been.
    pub fn linearised(
        &self,
        design: &Design,
        (value, range): (f64, Limits),
        kind: fn(&Moments) -> Skewed,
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
        let of_people = design.variance_of_people(&influence, Correction::Pooled) * bessel(people);
        let variance = design.sample_variance(&influence)?;
        let moments = Moments {
            value,
            of_people: [of_people, third_moment],
            unseen: self.unseen(sizes, weight, stated, |row| term(row).map(|term| term - centre)),
            people: sizes.people,
            kish: sizes.kish,
            size: 1.0 / squares,
            is_weighted: design.has_unequal_weights(),
            clusters: design.in_clusters(variance, people)?,
        };
        let support = sizes.kish[CONTROL].min(sizes.kish[CASE]).min(sizes.people[CASE]);
        let shares = [CONTROL, CASE]
            .map(|class| moments.copies() * moments.lighter(class) * sizes.typical[class] / weight);
        let interval = kind(&moments);
        Ok((Linearised { value, variance, range, support, interval, shares }, influence))
    }

    /// See [`Moments::unseen`].
    fn unseen(
        &self,
        sizes: Sizes,
        total: f64,
        stated: impl Fn(usize) -> f64,
        departure: impl Fn(usize) -> [f64; 2],
    ) -> [[f64; 2]; 2] {
        let expected = self.rows().map(|row| self.sample.weight(row) * stated(row)).sum();
        let whereabouts = Whereabouts::new(total, expected);
        // A class that nobody is in would weigh as the other does.
        let typical = [CONTROL, CASE].map(|class| {
            sizes.typical[if sizes.people[class] > 0.0 { class } else { 1 - class }] / total
        });
        let mut moments = [[0.0; 2]; 2];
        for row in self.rows() {
            let (likely, departure) =
                (whereabouts.at(self.sample.weight(row), stated(row)), departure(row));
            for (class, [square, cube]) in moments.iter_mut().enumerate() {
                let pull = typical[class] * departure[class];
                *square += likely[class] * pull * pull;
                *cube += likely[class] * pull.powi(3);
            }
        }
        moments
    }
}

impl Linearised {
    /// With its lower (0) or upper (1) limit allowing for people `beyond` the sample's risks, who
    /// move it that way by their `departure`.
    pub fn reaching(
        mut self,
        end: usize,
        beyond: Beyond,
        departure: impl Fn(f64) -> [f64; 2],
    ) -> Self {
        self.interval.leaps[end] = beyond.leap(self.shares, departure);
        self
    }

    /// What a test of a difference sets it against.
    pub fn exactly_zero(self) -> Self {
        let interval = Skewed { variance: 0.0, growth: [0.0; 2], ..self.interval };
        Self { value: 0.0, variance: 0.0, interval, ..self }
    }
}

impl Measure for Linearised {
    fn value(&self) -> f64 {
        self.value
    }

    fn variance(&self) -> f64 {
        self.variance
    }

    fn range(&self) -> Limits {
        self.range
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        let margins = self.interval.margins(confidence);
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
        self.interval.df
    }
}
