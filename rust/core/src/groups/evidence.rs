//! What one group says about one indicator, in the terms that comparing groups needs.

use super::members::Members;
use crate::compare::distinct_pairs;
use crate::curve::bessel;
use crate::estimate::{Confidence, Estimate, Limits, Measure};
use crate::table::formula::sum_of;
use crate::table::{FN, FP, Indicator, TN, TP, Table};
use crate::{Curve, Result, area};

/// How many people's worth of all groups' weights is mixed into one group's. See [`fair_sizes`].
const BORROWED_PEOPLE: f64 = 30.0;

pub struct Evidence {
    pub group: u32,
    pub measure: Box<dyn Measure + Send>,
    pub value: f64,
    /// Without bias, and with `df` degrees of freedom. Both are 0 if it rests on one person.
    pub variance: f64,
    pub df: f64,
    /// What the variance is inversely proportional to, if the groups are alike. It goes by the
    /// numbers of people and not by the estimate, so a lucky result earns no extra weight.
    pub size: f64,
    /// For a share of pairs: how many independent ones of equal weight would say as much.
    pub pairs: Option<f64>,
    /// For a share: Kish's size of its hits and of its misses. Otherwise 0.
    pub counts: [f64; 2],
    /// The controls and the cases, where the estimate is made of means within those.
    classes: [Option<Class>; 2],
    /// The pulls of the clusters that other groups share. All pulls' squares add up to 1.
    pub pulls: Vec<(u32, f64)>,
}

#[derive(Clone, Copy)]
struct Class {
    people: f64,
    /// Their number over Kish's size.
    effect: f64,
}

impl Class {
    fn both(kish_sizes: [f64; 2], weighted_df: [f64; 2]) -> [Option<Self>; 2] {
        [0, 1].map(|class| {
            let effect = 1.0 / (1.0 - kish_sizes[class] / weighted_df[class]);
            Some(Self { people: kish_sizes[class] * effect, effect })
                .filter(|class| class.people.is_normal())
        })
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    /// See [`Evidence::size`].
    precision: f64,
    /// The fewest people that any part of the estimate rests on.
    people: f64,
    /// Whether the variance of independent people is still to be made up by n / (n - 1).
    is_binomial: bool,
    /// What the measure's variance counts twice.
    excess: f64,
    /// For a share of pairs: how many levels the score has.
    levels: Option<usize>,
    /// See [`Evidence::counts`].
    counts: [f64; 2],
    /// See [`Evidence::classes`].
    classes: [Option<Class>; 2],
}

impl Size {
    fn new(precision: f64, people: f64) -> Self {
        Self {
            precision,
            people,
            is_binomial: false,
            excess: 0.0,
            levels: None,
            counts: [0.0; 2],
            classes: [None; 2],
        }
    }

    /// For what sets the cases against the controls, given Kish's size of each.
    fn of_classes([controls, cases]: [f64; 2]) -> Self {
        Self::new(1.0 / (1.0 / controls + 1.0 / cases), controls.min(cases))
    }

    /// For a share of the pairs of a case and a control.
    pub fn of_pairs(curve: &Curve) -> Self {
        let classes = Class::both(curve.kish_sizes(), curve.weighted_df());
        Self { levels: Some(curve.levels.len()), classes, ..Self::of_classes(curve.kish_sizes()) }
    }

    /// For this curve's AUC. DeLong's variance counts the pairs' own scatter in both classes,
    /// which in many small groups would swallow the differences between them.
    pub fn of_area(curve: &Curve) -> Result<Self> {
        let (sizes, totals, area) = (curve.kish_sizes(), curve.totals.weights, curve.totals.area);
        let [controls, cases] = &curve.levels.weights;
        let mut scatter = area * (1.0 - area);
        for (level, slopes) in area::slopes(curve)?.as_chunks::<2>().0.iter().enumerate() {
            let weights = [controls[level], cases[level]];
            let of_class =
                |class: usize| weights[class] * slopes[class] * (slopes[class] * totals[class]);
            let tied = weights[0] / totals[0] * (weights[1] / totals[1]);
            scatter -= tied / 4.0 + of_class(0) + of_class(1);
        }
        let excess = scatter / ((sizes[0] - 1.0) * (sizes[1] - 1.0));
        Ok(Self {
            excess: if curve.clusters().is_some() { 0.0 } else { excess },
            ..Self::of_pairs(curve)
        })
    }

    pub fn of_indicator(table: &Table, indicator: &Indicator) -> Self {
        let classes = Class::both(table.kish_sizes(), table.weighted_df);
        let Some(share) = indicator.share() else {
            let sizes = CLASSES.map(|class| kish_size(table, class));
            return Self { is_binomial: true, classes, ..Self::of_classes(sizes) };
        };
        let people = kish_size(table, share.hits | share.misses);
        let counts = [share.hits, share.misses].map(|cells| kish_size(table, cells).max(0.0));
        let classes =
            [0, 1].map(|at| classes[at].filter(|_| share.hits | share.misses == CLASSES[at]));
        Self { is_binomial: true, counts, classes, ..Self::new(people, people) }
    }

    /// For observed over expected, whose variance is a share's over the mean risk squared.
    pub fn of_ratio(table: &Table, mean_risk: f64) -> Self {
        let people = table.size();
        Self::new(people * mean_risk / (1.0 - mean_risk), people)
    }
}

const CLASSES: [u8; 2] = [1 << TN | 1 << FP, 1 << FN | 1 << TP];

fn kish_size(table: &Table, cells: u8) -> f64 {
    let weight = sum_of(cells, &table.cells);
    weight * (weight / sum_of(cells, &table.squares))
}

impl Evidence {
    /// None without a value, or if several people give no variance. `pulls` has one for each of
    /// the group's clusters.
    pub fn new(
        members: &Members,
        measure: Box<dyn Measure + Send>,
        size: Size,
        pulls: impl FnOnce() -> Result<Vec<f64>>,
    ) -> Result<Option<Self>> {
        let is_biased = size.is_binomial && members.clusters.is_none();
        let variance = measure.variance() * if is_biased { bessel(size.people) } else { 1.0 };
        // With weights the excess is approximate. Without them it is never more than half.
        let variance = variance - size.excess.max(0.0).min(variance / 2.0);
        let (value, df) = (measure.value(), (size.people - 1.0).min(measure.df()));
        let is_lone = size.people - 1.0 <= 1e-9;
        let (variance, df) = if is_lone { (0.0, 0.0) } else { (variance, df) };
        if !((value + variance).is_finite() && size.precision.is_normal() && (is_lone || df > 1e-9))
        {
            return Ok(None);
        }
        let mut shared = vec![];
        if let Some(clusters) =
            members.clusters.as_ref().filter(|_| !is_lone && members.shares_clusters())
        {
            let pulls = pulls()?;
            let length = pulls.iter().map(|pull| pull * pull).sum::<f64>().sqrt();
            let scaled =
                clusters.shared.iter().map(|&(own, id)| (id, pulls[own as usize] / length));
            shared.extend(scaled.filter(|(_, pull)| pull.is_normal()));
        }
        let pairs = measure.sizes().zip(size.levels).map(|(sizes, n)| distinct_pairs(sizes, n));
        let (group, Size { counts, classes, precision: size, .. }) = (members.group, size);
        Ok(Some(Self {
            group,
            measure,
            value,
            variance,
            df,
            size,
            pairs,
            counts,
            classes,
            pulls: shared,
        }))
    }

    pub fn has_variance(&self) -> bool {
        self.df > 0.0
    }
}

/// The groups' sizes, lowered where a few people's weights are more even than everyone's. Such a
/// group has likely missed its heavy people, which both raises Kish's size and moves its estimate.
/// So the ratio of the design effects counts twice: once left the test too bold in simulations.
pub fn fair_sizes(evidence: &[Evidence]) -> Vec<f64> {
    let usual = [0, 1].map(|at| {
        let all = || evidence.iter().filter_map(|own| own.classes[at]);
        all().map(|class| class.people).sum::<f64>()
            / all().map(|class| class.people / class.effect).sum::<f64>()
    });
    let fair = |own: &Evidence| {
        let (mut shown, mut likely) = (0.0, 0.0);
        for (class, usual) in own.classes.iter().zip(usual) {
            let Some(Class { people, effect }) = *class else { continue };
            shown += effect / people;
            likely += (effect + BORROWED_PEOPLE * usual / people) / (people + BORROWED_PEOPLE);
        }
        if likely > shown { own.size * (shown / likely).powi(2) } else { own.size }
    };
    evidence.iter().map(fair).collect()
}

/// The weighted mean of the groups' values, and their weighted sum of squares about it.
pub fn mean_and_squares(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let pairs = || values.iter().zip(weights);
    // About the first value, so that equal values leave exactly nothing.
    let first = values.first().copied().unwrap_or(f64::NAN);
    let shift = pairs().map(|(value, weight)| weight * (value - first)).sum::<f64>();
    let mean = first + shift / weights.iter().sum::<f64>();
    (mean, pairs().map(|(value, weight)| weight * (value - mean).powi(2)).sum())
}

/// These variances of the groups at a size of 1, summed by their degrees of freedom, and the sum of
/// those.
pub fn within(evidence: &[Evidence], variance: impl Fn(&Evidence) -> f64) -> (f64, f64) {
    let add = |(sum, df), own: &Evidence| (sum + own.df * own.size * variance(own), df + own.df);
    evidence.iter().fold((0.0, 0.0), add)
}

/// A ratio that is known by its interval at one confidence. At others, the margins are scaled.
pub struct Ratio {
    pub estimate: Estimate,
    pub confidence: Confidence,
    pub df: f64,
}

impl Measure for Ratio {
    fn value(&self) -> f64 {
        self.estimate.value
    }

    fn variance(&self) -> f64 {
        self.estimate.se.powi(2)
    }

    fn range(&self) -> Limits {
        [0.0, f64::INFINITY]
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        let (value, scale) = (self.value(), confidence.z / self.confidence.z);
        self.estimate.limits.map(|limit| (value + scale * (limit - value)).max(0.0))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        Estimate { limits: self.limits(confidence), ..self.estimate.clone() }
    }

    fn support(&self) -> f64 {
        (self.value().powi(2) / self.variance()).max(0.0)
    }

    fn df(&self) -> f64 {
        self.df
    }
}
