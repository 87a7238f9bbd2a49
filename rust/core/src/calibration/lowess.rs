//! Cleveland's (1979) local linear regression of the outcome on the risk, with no robustness steps.

use std::ops::Range;

use super::bins::{ROUNDING, Ranked};
use super::risks::Risks;
use crate::input::CASE;
use crate::machine::lanes::{LANES, Lanes};
use crate::machine::simd::vectorized;

/// The share of people that each local line is fitted to.
pub(super) const SPAN: f64 = 2.0 / 3.0;

/// A line needs risks that spread over this share of their whole range. Otherwise it is level.
const LEAST_SPREAD: f64 = 1e-3;

pub(super) struct Lowess<'a> {
    stated: &'a [f64],
    cases: &'a [f64],
    weights: Vec<f64>,
    pub ranked: Ranked,
    span: f64,
}

/// The line that is fitted around one risk.
pub(super) struct Line {
    pub levels: Range<usize>,
    /// Its height at that risk.
    pub fitted: f64,
    at: f64,
    per_radius: f64,
    /// A person's say is their nearness times this polynomial in their signed distance.
    say: [f64; 2],
}

/// The tricube weight of a distance, in radii.
#[inline(always)]
fn nearness(distance: f64) -> f64 {
    let rest = 1.0 - (distance * distance * distance).abs();
    rest * rest * rest
}

impl<'a> Lowess<'a> {
    pub fn new(risks: &Risks<'a>, span: f64) -> Self {
        let weights = (0..risks.stated.len()).map(|level| risks.weight(level)).collect();
        Self {
            stated: risks.stated,
            cases: &risks.curve.levels.weights[CASE],
            weights,
            ranked: risks.ranked(),
            span,
        }
    }

    /// The levels within this distance of a risk.
    fn within(&self, at: f64, radius: f64) -> Range<usize> {
        self.stated.partition_point(|&risk| at - risk > radius)
            ..self.stated.partition_point(|&risk| risk - at <= radius)
    }

    /// The distance to the furthest of the nearest people who make up the span.
    fn radius(&self, level: usize) -> f64 {
        let (at, Ranked { up_to, people }) = (self.stated[level], &self.ranked);
        let wanted = (self.span * people + ROUNDING).floor().max(2.0) - ROUNDING;
        let is_enough = |risk: f64| {
            let Range { start, end } = self.within(at, (risk - at).abs());
            up_to[end - 1] - start.checked_sub(1).map_or(0.0, |below| up_to[below]) >= wanted
        };
        let (below, above) = (&self.stated[..=level], &self.stated[level..]);
        let left = below[..below.partition_point(|&risk| is_enough(risk))].last();
        let right = above.get(above.partition_point(|&risk| !is_enough(risk)));
        let whole = self.stated[self.stated.len() - 1] - self.stated[0];
        left.into_iter().chain(right).map(|risk| (risk - at).abs()).fold(whole, f64::min)
    }

    pub fn line(&self, level: usize) -> Line {
        let (at, radius) = (self.stated[level], self.radius(level));
        let (levels, radius) = (self.within(at, radius), radius.max(f64::MIN_POSITIVE));
        let [weight, first, second, cases, cases_first] = self.moments(levels.clone(), at, radius);
        let (centre, range) = (first / weight, self.stated[self.stated.len() - 1] - self.stated[0]);
        let variance = second / weight - centre * centre;
        let tilt =
            if variance.sqrt() * radius > LEAST_SPREAD * range { -centre / variance } else { 0.0 };
        let say = [(1.0 - tilt * centre) / weight, tilt / weight];
        Line {
            levels,
            fitted: say[0] * cases + say[1] * cases_first,
            at,
            per_radius: 1.0 / radius,
            say,
        }
    }

    /// Sums weighted by nearness: of people times 1, d and d², and of cases times 1 and d.
    fn moments(&self, levels: Range<usize>, at: f64, radius: f64) -> [f64; 5] {
        let columns = [self.stated, &self.weights, self.cases]
            .map(|column| column[levels.clone()].as_chunks::<LANES>());
        let [(stated, _), (weights, _), (cases, _)] = columns;
        // The last few levels are padded with levels that hold nobody.
        let rest = [(0, at), (1, 0.0), (2, 0.0)].map(|(column, padding)| {
            Lanes::from_fn(|lane| columns[column].1.get(lane).copied().unwrap_or(padding)).0
        });
        let chunks =
            stated.iter().zip(weights).zip(cases).chain([((&rest[0], &rest[1]), &rest[2])]);
        let (mut moments, per_radius) = ([Lanes::ZERO; 5], 1.0 / radius);
        vectorized!(for ((&stated, &weights), &cases) in chunks {
            let distance = (Lanes(stated) - at) * per_radius;
            let near = Lanes::from_fn(|lane| nearness(distance.0[lane]));
            let (people, cases) = (near * Lanes(weights), near * Lanes(cases));
            moments[0] += people;
            moments[1] += people * distance;
            moments[2] += people * distance * distance;
            moments[3] += cases;
            moments[4] += cases * distance;
        });
        moments.map(|lanes| lanes.0.iter().sum())
    }
}

impl Line {
    /// How far the fitted height moves with the outcome of a unit of weight at this risk.
    #[inline(always)]
    pub fn say(&self, risk: f64) -> f64 {
        let distance = (risk - self.at) * self.per_radius;
        nearness(distance) * (self.say[0] + self.say[1] * distance)
    }
}
