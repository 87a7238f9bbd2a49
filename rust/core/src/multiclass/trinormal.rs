//! Normal scores in each of three classes (Xiong and others 2006; Luo and Xiong 2013).

use super::surface::{Surface, Triple, add};
use super::{Chance, volume};
use crate::Result;
use crate::bivariate::{bivariate_normal_cdf, normal_density};
use crate::curve::bessel;
use crate::distributions::{normal_cdf, normal_quantile};
use crate::error::require;
use crate::input::Score;

pub struct Trinormal<'a> {
    surface: &'a Surface,
    /// Each level's score, from 0 for the least risky to 1, so that no square overflows.
    places: Vec<f64>,
    means: Triple,
    sds: Triple,
    /// Each variance over the mean of the squared deviations.
    corrections: Triple,
}

/// A function of the parameters, with its derivatives by each class's mean and deviation.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Derived {
    value: f64,
    by_mean: Triple,
    by_sd: Triple,
}

/// The best pair of cut-offs, each with its standard error, and what they achieve.
pub struct NormalCuts {
    /// In the user's units. One is infinite if it is best to leave an outer rating unused.
    pub thresholds: [(f64, f64); 2],
    pub youden: (f64, f64),
    pub shares: Triple,
}

impl<'a> Trinormal<'a> {
    pub fn new(surface: &'a Surface, likeliest: bool) -> Result<Self> {
        let (origin, levels) = (surface.score(0), surface.weights.len());
        let span = half_gap(origin, surface.score(levels - 1));
        require!(
            span.is_finite() || levels == 1,
            "The trinormal model needs finite scores. Use the empirical one, which needs ranks alone."
        );
        let places =
            Vec::from_iter((0..levels).map(|level| half_gap(origin, surface.score(level)) / span));
        let totals = surface.totals();
        let mean = |of: &dyn Fn(f64, usize) -> f64| {
            let sums = surface.weights.iter().zip(&places).fold([0.0; 3], |sums, (weight, &x)| {
                add(sums, &[0, 1, 2].map(|class| weight[class] * of(x, class)))
            });
            [0, 1, 2].map(|class| sums[class] / totals[class])
        };
        let means = mean(&|x, _| x);
        let squares = mean(&|x, class| (x - means[class]).powi(2));
        let varies = |class: usize| {
            surface.weights.iter().filter(|weight| weight[class] > 0.0).nth(1).is_some()
        };
        require!(
            (0..3).all(|class| varies(class) && squares[class] > 0.0),
            "The trinormal model needs two different scores in each class. Use the empirical one."
        );
        let corrections = [0, 1, 2].map(|class| {
            let units = surface.members.sizes[class].units;
            if likeliest || units < 2.0 { 1.0 } else { bessel(units) }
        });
        let sds = [0, 1, 2].map(|class| (corrections[class] * squares[class]).sqrt());
        Ok(Self { surface, places, means, sds, corrections })
    }

    /// Both neighbouring differences are positive, and they share the middle class's score.
    pub(super) fn derived_volume(&self) -> Derived {
        let (m, s) = (self.means, self.sds);
        let (a, b) = (s[0].hypot(s[1]), s[1].hypot(s[2]));
        let (h, k, rho) = ((m[1] - m[0]) / a, (m[2] - m[1]) / b, -(s[1] / a) * (s[1] / b));
        // The root of 1 - rho², without cancellation.
        let rest = (s[0] / a).hypot(s[1] / a * (s[2] / b));
        let by_h = normal_density(h) * normal_cdf((k - rho * h) / rest);
        let by_k = normal_density(k) * normal_cdf((h - rho * k) / rest);
        let by_log_rho = rho * normal_density(h) * normal_density((k - rho * h) / rest) / rest;
        let (by_a, by_b) = (-(by_h * h + by_log_rho) / a, -(by_k * k + by_log_rho) / b);
        Derived {
            value: bivariate_normal_cdf(h, k, rho),
            by_mean: [-by_h / a, by_h / a - by_k / b, by_k / b],
            by_sd: [
                by_a * s[0] / a,
                (by_a / a + by_b / b) * s[1] + 2.0 * by_log_rho / s[1],
                by_b * s[2] / b,
            ],
        }
    }

    pub(super) fn volume(&self) -> (Chance, Vec<Triple>) {
        let derived = self.derived_volume();
        let slopes = self.slopes(&derived);
        let of_people = self.variance_of_people(&derived, &slopes);
        let members = &self.surface.members;
        let mut precision = members.precision(of_people, self.surface.of_rows(&slopes));
        if !members.is_simple() {
            // A small class's mean and deviation each follow its members, which hides their spread.
            let units = members.sizes.iter().map(|size| size.units).fold(f64::NAN, f64::min);
            precision.inflation *= 1.0 + 2.0 / units;
        }
        let chance =
            Chance { value: derived.value, precision, by_luck: volume::BY_LUCK, name: "trinormal" };
        (chance, slopes)
    }

    /// The derivatives by the weight of each class at each level.
    fn slopes(&self, derived: &Derived) -> Vec<Triple> {
        let totals = self.surface.totals();
        let of_level = |&x: &f64| {
            [0, 1, 2].map(|class| {
                let (gap, sd) = (x - self.means[class], self.sds[class]);
                let of_sd = (self.corrections[class] * gap * gap / sd - sd) / 2.0;
                (derived.by_mean[class] * gap + derived.by_sd[class] * of_sd) / totals[class]
            })
        };
        self.places.iter().map(of_level).collect()
    }

    /// By normal theory, as published, unless weights or clusters call for the sandwich.
    fn variance_of_people(&self, derived: &Derived, slopes: &[Triple]) -> f64 {
        match self.surface.members.is_simple() {
            true => self.covariance(derived, (self, derived), [1.0; 3]),
            false => self.surface.variance_of_people(slopes),
        }
    }

    /// For the cut-offs, which were published with n - 1 below a deviation's variance too.
    fn variance(&self, derived: &Derived) -> f64 {
        let by_sd = [0, 1, 2].map(|class| derived.by_sd[class] * self.corrections[class].sqrt());
        match self.surface.members.is_simple() {
            true => self.variance_of_people(&Derived { by_sd, ..*derived }, &[]),
            false => self.surface.members.variance(self.surface.of_rows(&self.slopes(derived))),
        }
    }

    /// By normal theory, with a function of another score that has these correlations with this.
    pub(super) fn covariance(&self, a: &Derived, (other, b): (&Self, &Derived), r: Triple) -> f64 {
        let of_class = |c: usize| {
            let terms =
                r[c] * a.by_mean[c] * b.by_mean[c] + r[c] * r[c] * a.by_sd[c] * b.by_sd[c] / 2.0;
            terms * self.sds[c] * other.sds[c] / self.surface.members.sizes[c].people
        };
        (0..3).map(of_class).sum()
    }

    /// Within each class, with another score on the same people.
    pub(super) fn correlations(&self, other: &Self) -> Triple {
        let (members, mut sums) = (&self.surface.members, [[0.0; 3]; 3]);
        for row in 0..members.classes.len() {
            let (class, weight) = (members.class(row), members.weight(row));
            let [x, y] =
                [self, other].map(|fit| fit.places[fit.surface.level(row)] - fit.means[class]);
            sums[class] = add(sums[class], &[weight * x * y, weight * x * x, weight * y * y]);
        }
        sums.map(|[xy, xx, yy]| (xy / (xx * yy).sqrt()).clamp(-1.0, 1.0))
    }

    /// The shares of the middle class that go with these shares of the first and of the last.
    pub(super) fn lost(&self, shares: &[f64]) -> [Vec<f64>; 2] {
        [(0, 1.0), (2, -1.0)].map(|(class, side)| {
            let gap = side * (self.means[class] - self.means[1]);
            let lost = |&share| (gap + self.sds[class] * normal_quantile(share)) / self.sds[1];
            shares.iter().map(lost).map(normal_cdf).collect()
        })
    }

    fn deviate(&self, class: usize, place: f64) -> f64 {
        (place - self.means[class]) / self.sds[class]
    }

    /// Where the density of class `a` falls below that of class `b`.
    fn crossing(&self, a: usize, b: usize) -> Derived {
        let (sa, sb) = (self.sds[a], self.sds[b]);
        let (ratio, gap) = (sa / sb, (self.means[b] - self.means[a]) / sb);
        let root = (gap * gap + 2.0 * (ratio * ratio - 1.0) * ratio.ln()).sqrt();
        let za = (gap * gap - 2.0 * ratio.ln()) / (ratio * gap + root);
        let (zb, steepness) = (ratio * za - gap, root / sa);
        let mut found = Derived { value: self.means[a] + sa * za, ..Derived::default() };
        (found.by_mean[a], found.by_mean[b]) = (za / sa / steepness, -zb / sb / steepness);
        found.by_sd[a] = (za * za - 1.0) / sa / steepness;
        found.by_sd[b] = (1.0 - zb * zb) / sb / steepness;
        found
    }

    fn shares(&self, [lower, upper]: &[Derived; 2]) -> Triple {
        let below = |class, cut: &Derived| normal_cdf(self.deviate(class, cut.value));
        [below(0, lower), below(1, upper) - below(1, lower), 1.0 - below(2, upper)]
    }

    /// Where neighbouring densities cross, unless those two points are out of order. It is then
    /// best to leave a rating unused.
    pub fn best_cuts(&self) -> NormalCuts {
        let [lower, upper, single] = [(0, 1), (1, 2), (0, 2)].map(|(a, b)| self.crossing(a, b));
        let [bottom, top] =
            [f64::NEG_INFINITY, f64::INFINITY].map(|value| Derived { value, ..Derived::default() });
        let total = |cuts: &[Derived; 2]| self.shares(cuts).iter().sum::<f64>();
        let cuts = [[lower, upper], [single, single], [bottom, upper], [lower, top]]
            .into_iter()
            .filter(|[lower, upper]| lower.value <= upper.value)
            .fold(
                [bottom, top],
                |best, next| if total(&next) > total(&best) { next } else { best },
            );

        // At a maximum, moving the cut-offs with the parameters changes nothing.
        let mut youden = Derived { value: (total(&cuts) - 1.0) / 2.0, ..Derived::default() };
        for (class, cut, sign) in [(0, 0, 1.0), (1, 0, -1.0), (1, 1, 1.0), (2, 1, -1.0)] {
            let z = self.deviate(class, cuts[cut].value);
            if z.is_finite() {
                let by_mean = -sign * normal_density(z) / self.sds[class] / 2.0;
                youden.by_mean[class] += by_mean;
                youden.by_sd[class] += by_mean * z;
            }
        }
        let (origin, last) = (self.surface.score(0), self.surface.score(self.places.len() - 1));
        let half_span = half_gap(origin, last);
        let in_units = |cut: Derived| {
            let se = if cut.value.is_finite() { self.variance(&cut).sqrt() } else { f64::NAN };
            (as_float(origin) + 2.0 * cut.value * half_span, 2.0 * se * half_span.abs())
        };
        NormalCuts {
            thresholds: cuts.map(in_units),
            youden: (youden.value, self.variance(&youden).sqrt()),
            shares: self.shares(&cuts),
        }
    }
}

fn as_float(score: Score) -> f64 {
    match score {
        Score::Signed(score) => score as f64,
        Score::Unsigned(score) => score as f64,
        Score::Float(score) => score,
    }
}

/// Half of `to - from`. Large integers are subtracted before they are rounded.
fn half_gap(from: Score, to: Score) -> f64 {
    match (from, to) {
        (Score::Signed(from), Score::Signed(to)) => {
            (i128::from(to) - i128::from(from)) as f64 / 2.0
        }
        (Score::Unsigned(from), Score::Unsigned(to)) => {
            (i128::from(to) - i128::from(from)) as f64 / 2.0
        }
        _ => as_float(to) / 2.0 - as_float(from) / 2.0,
    }
}
