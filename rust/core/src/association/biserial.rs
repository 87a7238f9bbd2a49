//! The point-biserial correlation: Pearson's r between a score and the outcome.

use std::f64::consts::TAU;

use super::coefficient::LikelihoodRatio;
use super::lacking::with_lacking;
use super::sample::Sample;
use super::scaled::Standardized;
use super::spread::Spread;
use super::trend::{likelihood_ratio, robust_wald, separation};
use crate::Result;
use crate::compare::{Alternative, Test};
use crate::count::Cell;
use crate::distributions::{normal_quantile, t_cdf};
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, union};
use crate::input::{CASE, CONTROL};

/// With so few people in the heavier class, Fisher's variance may be doubled. By simulation.
const DOUBLED_AT: f64 = 50.0;

/// The largest r when everybody's scores, taken together, are normal.
pub fn normal_maximum(base_rate: f64) -> f64 {
    let z = normal_quantile(base_rate.min(1.0 - base_rate));
    (-z * z / 2.0).exp() / (TAU * base_rate * (1.0 - base_rate)).sqrt()
}

/// Fisher's interval, which assumes that both variables are normal.
pub fn fisher_limits(r: f64, people: f64, confidence: Confidence) -> Limits {
    let margin = confidence.z / (people - 3.0).max(0.0).sqrt();
    [-margin, margin].map(|margin| (r.atanh() + margin).tanh())
}

/// A score and the outcome, both standardized.
pub(super) struct Pair<'a> {
    pub scores: Standardized<'a>,
    pub outcomes: [f64; 2],
    pub r: f64,
    per_weight: f64,
}

impl<'a> Pair<'a> {
    /// None if a score is infinite. `r` is NaN if all are the same.
    pub fn new(sample: &Sample, scores: &'a [f64]) -> Option<Self> {
        Some(Self::of(sample, Standardized::new(sample, scores)?))
    }

    pub fn of(sample: &Sample, scores: Standardized<'a>) -> Self {
        let root_odds = (sample.totals[CASE] / sample.totals[CONTROL]).sqrt();
        let (outcomes, per_weight) = ([-root_odds, 1.0 / root_odds], 1.0 / sample.total());
        let part =
            |class: usize| outcomes[class] * scores.sum(sample.classes()[class]) * per_weight;
        Self { scores, outcomes, r: (part(CONTROL) + part(CASE)).clamp(-1.0, 1.0), per_weight }
    }

    /// The derivative of r by a cell's weight.
    #[inline(always)]
    pub fn slope(&self, cell: Cell) -> f64 {
        let (x, y) = (self.scores.at(cell as usize / 2), self.outcomes[cell as usize % 2]);
        (x * y - self.r / 2.0 * (x * x + y * y)) * self.per_weight
    }

    pub fn measure(&self, sample: &Sample) -> Result<Correlation> {
        let spread = sample.spread(&[CONTROL, CASE], |cell| self.slope(cell))?;
        let lacking = sample.lacking(|cell| self.slope(cell));
        Ok(Correlation { lacking, ..Correlation::new(self.r, spread, sample) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Correlation {
    r: f64,
    pub spread: Spread,
    people: f64,
    /// See [`Sample::lacking`].
    lacking: Limits,
}

impl Correlation {
    pub fn new(r: f64, mut spread: Spread, sample: &Sample) -> Self {
        // Fisher's floor does part of what these allowances do, and both in full cover too often.
        spread.skew /= 2.0;
        if sample.is_simple() {
            spread.df = (sample.total() - 2.0).max(1.0);
        }
        Self { r, spread, people: fishers_size(sample), lacking: [0.0; 2] }
    }

    fn is_perfect(&self) -> bool {
        self.r.abs() > 1.0 - 1e-12
    }

    /// Of Fisher's z.
    fn z_se(&self) -> f64 {
        self.spread.se() / (1.0 - self.r * self.r)
    }
}

/// The number of people for Fisher's floor, if those of each class all had its mean weight.
///
/// An r near 0 is a difference between the classes' means, and has that one's variance. But the
/// class with most of the weight also sets the scores' spread, which a few people may understate.
fn fishers_size(sample: &Sample) -> f64 {
    let ([p, q], [m, n]) = (sample.totals.map(|class| class / sample.total()), sample.people);
    let (by_kish, of_difference) = (p * p / m + q * q / n, p * q * (1.0 / m + 1.0 / n));
    let heavier = if p > q { m } else { n };
    1.0 / by_kish.min(of_difference * (1.0 + DOUBLED_AT / heavier))
}

impl Measure for Correlation {
    fn value(&self) -> f64 {
        self.r
    }

    fn variance(&self) -> f64 {
        self.spread.variance
    }

    fn range(&self) -> Limits {
        [-1.0, 1.0]
    }

    /// A yes-or-no outcome is never normal, so Fisher's variance is only a floor for the sandwich.
    fn limits(&self, confidence: Confidence) -> Limits {
        if self.is_perfect() || self.spread.variance.is_nan() {
            return NO_LIMITS;
        }
        let robust = self.spread.limits(self.r.atanh(), self.z_se(), confidence).map(f64::tanh);
        let limits = union(robust, fisher_limits(self.r, self.people, confidence));
        with_lacking(self.r, limits, self.lacking, confidence).map(|limit| limit.clamp(-1.0, 1.0))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let note = match () {
            () if self.r.is_nan() => {
                Some("The correlation is undefined: everybody has the same score.".into())
            }
            () if self.is_perfect() => {
                Some("There is no interval: the score only repeats the outcome.".into())
            }
            () => self.spread.note(),
        };
        let (limits, method) = (self.limits(confidence), "robust Fisher z".into());
        Estimate {
            value: self.r,
            se: self.spread.se(),
            limits,
            method,
            notes: Vec::from_iter(note),
        }
    }

    fn support(&self) -> f64 {
        self.spread.sizes[CONTROL].min(self.spread.sizes[CASE])
    }

    fn df(&self) -> f64 {
        self.spread.df
    }
}

pub struct PointBiserial {
    /// Its estimate is the correlation.
    pub test: Test,
    pub base_rate: f64,
    pub normal_maximum: f64,
    pub sample_maximum: f64,
}

/// The sample's rows are a curve's levels, so the scores rise.
pub fn point_biserial(
    sample: &Sample,
    scores: &[f64],
    method: &str,
    alternative: Alternative,
    confidence: Confidence,
) -> Result<PointBiserial> {
    let is_classical =
        choose("a method for a correlation", method, &[("auto", false), ("fisher", true)])?;
    sample.require_both_classes()?;
    if is_classical {
        sample.require_simple(method)?;
    }
    let base_rate = sample.totals[CASE] / sample.total();
    let result = |test, sample_maximum| {
        Ok(PointBiserial {
            test,
            base_rate,
            normal_maximum: normal_maximum(base_rate),
            sample_maximum,
        })
    };
    let finish = |(statistic, df), (t, t_df): (f64, f64), method: &str, estimate: Estimate| {
        let pvalue = alternative.pvalue(t_cdf(t, t_df), t_cdf(-t, t_df));
        Test {
            statistic,
            pvalue,
            df,
            method: method.into(),
            notes: estimate.notes.clone(),
            estimate,
        }
    };
    let Some(pair) = Pair::new(sample, scores) else {
        let nan = f64::NAN;
        return result(finish((nan, None), (nan, 1.0), "none", infinite_score()), nan);
    };
    let (correlation, r) = (pair.measure(sample)?, pair.r);
    let mut estimate = correlation.estimate(confidence);
    let test = if r.is_nan() {
        finish((r, None), (r, 1.0), "none", estimate)
    } else if is_classical {
        let people = sample.total();
        if !correlation.is_perfect() {
            let (se, limits) =
                ((1.0 - r * r) / (people - 3.0).sqrt(), fisher_limits(r, people, confidence));
            estimate = Estimate { value: r, se, limits, method: "Fisher z".into(), notes: vec![] };
        }
        let t = r * ((people - 2.0) / (1.0 - r * r)).sqrt();
        finish((t, Some(people - 2.0)), (t, people - 2.0), "t test", estimate)
    } else if sample.is_simple() {
        let LikelihoodRatio { statistic, names: [name, _], .. } = likelihood_ratio(sample, scores)?;
        finish(
            (statistic, Some(1.0)),
            (statistic.sqrt().copysign(r), f64::INFINITY),
            name,
            estimate,
        )
    } else {
        let (t, df) = match separation(sample) {
            Some(_) => (r.atanh() / correlation.z_se(), correlation.df()),
            None => robust_wald(sample, scores)?,
        };
        let mut test = finish((t, Some(df)), (t, df), "robust Wald", estimate);
        if t.is_nan() && test.notes.is_empty() {
            test.notes.push("There is no test: its robust variance cannot be estimated from these rows and weights.".into());
        }
        test
    };
    result(test, sample_maximum(sample, &pair, sample.totals[CASE]))
}

pub(super) fn infinite_score() -> Estimate {
    let (nan, note) = (f64::NAN, "The correlation is undefined: a score is infinite.");
    Estimate {
        value: nan,
        se: nan,
        limits: NO_LIMITS,
        method: "none".into(),
        notes: vec![note.into()],
    }
}

/// The r that these scores would have if the highest, to a weight of `left`, were the cases'.
pub(super) fn sample_maximum(sample: &Sample, pair: &Pair, mut left: f64) -> f64 {
    let ([controls, cases], mut sum) = (sample.classes(), 0.0);
    for level in (0..sample.len()).rev() {
        let taken = left.min(controls[level] + cases[level]);
        (left, sum) = (left - taken, sum + taken * pair.scores.at(level));
        if left <= 0.0 {
            break;
        }
    }
    (sum / sample.totals[CASE].sqrt() / sample.totals[CONTROL].sqrt()).clamp(-1.0, 1.0)
}
