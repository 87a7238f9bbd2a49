//! Statistics whose error is that of a weighted mean, such as the Brier score.

use std::ops::Range;

use super::horizon::{Horizon, Sizes};
use super::influence::{Design, Influence};
use super::ranking::Ranking;
use super::skewed::{Moments, Skewed};
use crate::Result;
use crate::calibration::{Crowd, Ends, Everyone, Whereabouts, base_rates};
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
    moments: Moments,
    /// The lower limit is no higher.
    least: f64,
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
        let mut expected = 0.0;
        for (row, influence) in influence.rows.iter().enumerate() {
            let (count, each) = self.sample.weights.of(row);
            people += count;
            expected += count * each * stated(row);
            squares += count * (each * self.factor(row) / weight).powi(2);
            third_moment += count * (each * influence).powi(3);
        }
        let of_people = design.variance_of_people(&influence, Correction::Pooled) * bessel(people);
        let variance = design.sample_variance(&influence)?;
        let moments = Moments {
            value,
            of_people: [of_people, third_moment],
            unseen: self.unseen(sizes, [weight, expected], stated, |row| {
                term(row).map(|term| term - centre)
            }),
            people: sizes.people,
            kish: sizes.kish,
            size: 1.0 / squares,
            is_weighted: design.has_unequal_weights(),
            clusters: design.in_clusters(variance, people)?,
        };
        let support = sizes.kish[CONTROL].min(sizes.kish[CASE]).min(sizes.people[CASE]);
        let (interval, least) = (kind(&moments), f64::INFINITY);
        Ok((Linearised { value, variance, range, support, interval, moments, least }, influence))
    }

    /// The ends of the risks among cases and controls, and what the cases add to the mean of a term.
    pub(super) fn ends(
        &self,
        risks: &Ranking,
        mean: &Linearised,
        of_a_case: impl Fn(usize) -> f64,
    ) -> (Ends, f64) {
        let (levels, mut weights, mut of_cases) = (risks.n_levels(), [0.0; 2], 0.0);
        let mut spans = [(levels, 0); 2];
        for row in self.rows() {
            let (weight, level) = (self.weight(row), risks.level(row));
            for (class, (start, end)) in spans.iter_mut().enumerate() {
                let is_there = (class == self.class(row)) & (weight > 0.0);
                *start = (*start).min(if is_there { level } else { levels });
                *end = (*end).max(if is_there { level + 1 } else { 0 });
                weights[class] += if is_there { weight } else { 0.0 };
            }
            of_cases += self.class(row) as f64 * weight * of_a_case(row);
        }
        let outer = Ends::levels(levels, spans.map(|(start, end)| start..end));
        let everyone = Everyone { weights, people: mean.moments.people, kish: mean.moments.kish };
        let crowds = outer.map(|levels| self.crowd(risks, levels));
        let ends = Ends::new(levels, |level| risks.number(level), crowds, &everyone);
        (ends, of_cases / (weights[CONTROL] + weights[CASE]))
    }

    fn crowd(&self, risks: &Ranking, levels: Range<usize>) -> Crowd {
        let (mut crowd, mut squares) = (Crowd::default(), [0.0; 2]);
        let inside = self.rows().filter(|&row| levels.contains(&risks.level(row)));
        for row in inside.filter(|&row| self.weight(row) > 0.0) {
            let (class, weight, people) =
                (self.class(row), self.weight(row), self.sample.weights.of(row).0);
            crowd.weights[class] += weight;
            crowd.expected += weight * risks.risk(row);
            squares[class] += weight * (weight / people);
            crowd.people[class] = match levels.len() {
                1 => crowd.weights[class] * (crowd.weights[class] / squares[class]),
                _ => crowd.people[class] + people,
            };
        }
        crowd
    }

    /// See [`Moments::unseen`]. From everyone's weight, and that of the cases who are foretold.
    fn unseen(
        &self,
        sizes: Sizes,
        [total, expected]: [f64; 2],
        stated: impl Fn(usize) -> f64,
        departure: impl Fn(usize) -> [f64; 2],
    ) -> [[f64; 2]; 2] {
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
    /// Allowing for the `leaps` that an unseen person would make with so many copies.
    pub fn reaching(mut self, leaps: impl FnOnce(f64) -> Limits) -> Self {
        let leaps = leaps(self.moments.copies());
        self.interval.leaps = [0, 1].map(|end| self.interval.leaps[end].max(leaps[end]));
        self
    }

    /// Reaching down to the `least` that it would be at the limits of the observed `risk`.
    pub fn down_to(self, risk: f64, confidence: Confidence, least: impl Fn(Limits) -> f64) -> Self {
        let risks = base_rates(risk, self.moments.kish, self.moments.design_effect(), confidence);
        Self { least: least(risks), ..self }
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
        let [low, high] = margins.map(|margin| self.value() + margin);
        [low.min(self.least), high].map(|limit| limit.clamp(self.range[0], self.range[1]))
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
