//! How one score is distributed among controls and among cases.

use rand_distr::{Distribution, Gamma, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::function::gamma::checked_gamma_ur;

use crate::bivariate::normal_density;
use crate::cutoffs::average::End;
use crate::distributions::{beta_quantile, boundary, normal_cdf, normal_quantile};
use crate::error::require;
use crate::input::{CASE, CONTROL};
use crate::input::{Numbers, Scores};
use crate::partial::{Focus, Part};
use crate::quadrature::GAUSS_20;
use crate::{Curve, Result};

#[derive(Debug, Clone)]
pub struct Population {
    family: Family,
    pub auc: f64,
}

/// Pairs are `[controls, cases]`.
#[derive(Debug, Clone)]
enum Family {
    Normal {
        means: [f64; 2],
        sds: [f64; 2],
    },
    Gamma {
        shape: f64,
        scales: [f64; 2],
        standard: Gamma<f64>,
    },
    /// Scores 1, 2, 3 ...: one more than the number of steps that a normal deviate passes.
    Ordinal {
        steps: [Vec<f64>; 2],
    },
}

impl Population {
    /// Controls are standard normal, and cases have this standard deviation.
    pub fn binormal(auc: f64, sd: f64) -> Result<Self> {
        require!((1e-6..=1e6).contains(&sd), "sd is {sd}. Give a number from 1e-6 to 1e6.");
        let mean = normal_quantile(checked(auc)?) * (1.0 + sd * sd).sqrt();
        Ok(Self { family: Family::Normal { means: [0.0, mean], sds: [1.0, sd] }, auc })
    }

    /// Gamma distributions of one shape. Controls have scale 1.
    pub fn bigamma(auc: f64, shape: f64) -> Result<Self> {
        require!(
            (0.1..=1000.0).contains(&shape),
            "shape is {shape}. Give a number from 0.1 to 1000."
        );
        // A control's share of the sum of two standard scores is a beta variable.
        let lower = beta_quantile(checked(auc)?.min(1.0 - auc), shape, shape);
        let scale = if auc < 0.5 { lower / (1.0 - lower) } else { (1.0 - lower) / lower };
        let standard = Gamma::new(shape, 1.0).expect("the shape was checked");
        Ok(Self { family: Family::Gamma { shape, scales: [1.0, scale], standard }, auc })
    }

    /// From each class's chances of the scores 1, 2, 3 ..., on any scale.
    pub fn ordinal(chances: [&[f64]; 2]) -> Result<Self> {
        let levels = chances[CONTROL].len();
        require!(
            chances[CASE].len() == levels,
            "Give as many chances for the cases as for the controls, one for each level."
        );
        let valid = |chances: &[f64]| {
            chances.iter().all(|&chance| chance >= 0.0) && chances.iter().sum::<f64>().is_normal()
        };
        require!(
            chances.into_iter().all(valid),
            "Chances are finite numbers of zero or more, and not all 0."
        );
        let shares = chances.map(|chances| {
            let total: f64 = chances.iter().sum();
            chances.iter().map(|chance| chance / total).collect::<Vec<_>>()
        });
        let step = |shares: &[f64], level: usize| {
            let (below, above) =
                (shares[..level].iter().sum::<f64>(), shares[level..].iter().sum::<f64>());
            if below < above { normal_quantile(below) } else { -normal_quantile(above) }
        };
        let steps =
            shares.each_ref().map(|shares| (1..levels).map(|level| step(shares, level)).collect());
        let scores = Scores {
            values: Numbers::U64(&Vec::from_iter(0..levels as u64)),
            lower_is_riskier: false,
        };
        let auc = Curve::from_table(&scores, [&shares[CONTROL], &shares[CASE]], None)?.totals.area;
        Ok(Self { family: Family::Ordinal { steps }, auc })
    }

    /// The share of a class that scores at least the threshold.
    pub fn at_least(&self, class: usize, threshold: f64) -> f64 {
        match &self.family {
            Family::Normal { means, sds } => normal_cdf((means[class] - threshold) / sds[class]),
            Family::Gamma { shape, scales, .. } => gamma_tail(*shape, threshold / scales[class]),
            Family::Ordinal { .. } if threshold <= 1.0 => 1.0,
            Family::Ordinal { steps } => steps[class]
                .get(threshold.ceil() as usize - 2)
                .map_or(0.0, |step| normal_cdf(-step)),
        }
    }

    /// A partial area, or one rate at a value of the other.
    pub fn partial(&self, part: Part) -> f64 {
        if let Family::Ordinal { steps } = &self.family {
            let [controls, cases] = [CONTROL, CASE].map(|class| {
                let at_least = |level: usize| self.at_least(class, level as f64 + 1.0);
                Vec::from_iter(
                    (0..=steps[class].len()).map(|level| at_least(level) - at_least(level + 1)),
                )
            });
            return part.value([&controls, &cases]);
        }
        // The curve's height where the rate has this normal deviate.
        let height = |deviate: f64| {
            let ([along, up], rises) = (part.focus.classes(), part.focus == Focus::Specificity);
            let mut score = [if rises { deviate } else { -deviate }];
            self.of_deviates(along, &mut score);
            if rises { self.at_least(up, score[0]) } else { 1.0 - self.at_least(up, score[0]) }
        };
        let ends = part.range.map(normal_quantile);
        if part.is_point() {
            return height(ends[0]);
        }
        let nodes = GAUSS_20.panels(ends.map(|end| end.clamp(-8.5, 8.5)), 16);
        part.standardize(nodes.map(|(z, weight)| weight * normal_density(z) * height(z)).sum())
    }

    /// The average PPV or NPV and its complement, given the shares of controls and of cases.
    pub(super) fn mean_predictive_value(&self, end: End, classes: [f64; 2]) -> [f64; 2] {
        let [hit, miss] = end.turn([CONTROL, CASE]);
        let (scores, chances, step): (Vec<f64>, Vec<f64>, f64) = match &self.family {
            Family::Ordinal { steps } => {
                let scores = Vec::from_iter((0..=steps[hit].len()).map(|level| level as f64 + 1.0));
                let chance =
                    |&score: &f64| self.at_least(hit, score) - self.at_least(hit, score + 1.0);
                let chances = scores.iter().map(chance).collect();
                (scores, chances, 1.0)
            }
            // The trapezoid rule over the hits' normal deviates.
            _ => {
                let mut scores = Vec::from_iter((-448..=448).map(|step| f64::from(step) / 64.0));
                let chances = scores.iter().map(|z| libm::exp(-z * z / 2.0)).collect();
                self.of_deviates(hit, &mut scores);
                (scores, chances, 0.0)
            }
        };
        let mut sums = [0.0; 2];
        for (score, chance) in scores.into_iter().zip(chances) {
            let [hits, misses] = [hit, miss].map(|class| match end {
                End::High => classes[class] * self.at_least(class, score),
                End::Low => classes[class] * (1.0 - self.at_least(class, score + step)),
            });
            if hits > 0.0 {
                let scale = chance / (hits + misses);
                sums = [sums[0] + scale * hits, sums[1] + scale * misses];
            }
        }
        sums.map(|sum| sum / (sums[0] + sums[1]))
    }

    /// The score with this share below it, when cases and controls are equally common.
    pub fn pooled_quantile(&self, share: f64) -> f64 {
        let below =
            |score: f64| 1.0 - (self.at_least(CONTROL, score) + self.at_least(CASE, score)) / 2.0;
        boundary(-700.0, 700.0, |x| below(x.sinh()) <= share).sinh()
    }

    /// Nanoseconds to draw and count one score, roughly. A gamma quantile is a search.
    pub(super) fn cost(&self, through_deviates: bool) -> usize {
        if through_deviates && matches!(self.family, Family::Gamma { .. }) { 8000 } else { 10 }
    }

    pub(super) fn draw(
        &self,
        class: usize,
        generator: &mut Xoshiro256PlusPlus,
        scores: &mut [f64],
    ) {
        match &self.family {
            Family::Gamma { scales, standard, .. } => {
                scores.fill_with(|| scales[class] * standard.sample(generator))
            }
            _ => {
                normal_deviates(generator, scores);
                self.of_deviates(class, scores);
            }
        }
    }

    /// Replaces standard normal deviates by the scores of the same rank, as a copula needs.
    pub(super) fn of_deviates(&self, class: usize, values: &mut [f64]) {
        let each = values.iter_mut();
        match &self.family {
            Family::Normal { means, sds } => each.for_each(|z| *z = means[class] + sds[class] * *z),
            Family::Ordinal { steps } => {
                each.for_each(|z| *z = (1 + steps[class].partition_point(|step| step < z)) as f64)
            }
            Family::Gamma { shape, scales, .. } => each.for_each(|z| {
                let tail = normal_cdf(-*z);
                *z = scales[class]
                    * boundary(-400.0, 8.0, |log| gamma_tail(*shape, log.exp()) >= tail).exp();
            }),
        }
    }
}

pub(super) fn normal_deviates(generator: &mut Xoshiro256PlusPlus, values: &mut [f64]) {
    // A copy, which can stay in registers.
    let mut local = generator.clone();
    values.fill_with(|| StandardNormal.sample(&mut local));
    *generator = local;
}

fn checked(auc: f64) -> Result<f64> {
    require!(auc > 0.0 && auc < 1.0, "auc is {auc}. Give a number between 0 and 1.");
    Ok(auc)
}

fn gamma_tail(shape: f64, x: f64) -> f64 {
    checked_gamma_ur(shape, x).unwrap_or(if x > 0.0 { 0.0 } else { 1.0 })
}
