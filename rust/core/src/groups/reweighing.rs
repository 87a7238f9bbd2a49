//! Estimates of small weighted groups, restated so that they can be tested and pooled.
//!
//! A weighted mean divides by the weight that happened to be drawn. In a small group that biases
//! it, and a group without its heavy people looks surer than the rest. So each group's distance from
//! the common value is divided by the weight that its number of people leads one to expect instead,
//! as in Horvitz and Thompson's estimate. That is unbiased if the groups are alike, and has a
//! variance that all of them help to show.

use super::evidence::{Evidence, mean_and_squares};
use crate::estimate::is_below;

/// The least variance that groups' mean weights are taken to have truly, relative to their scales.
/// A group so large that chance adds less keeps its estimate, and the variance that it shows.
const LEAST_TRUE_VARIANCE: f64 = 0.01;
/// By how many standard deviations those means may scatter more than expected, and still by chance.
const BENEFIT_OF_DOUBT: f64 = 2.0;

/// The people over whom an estimate takes a mean: everyone, a share's, or one class.
#[derive(Clone, Copy)]
pub struct Part {
    pub people: f64,
    pub weight: f64,
    /// The sums of each person's squared share of that weight, times the 0th, 1st and 2nd power of
    /// their term's distance from the mean.
    pub moments: [f64; 3],
    /// What a person's variance is proportional to, among groups that are alike.
    pub unit: f64,
}

impl Part {
    /// The people over Kish's size.
    fn effect(&self) -> f64 {
        self.people * self.moments[0]
    }

    /// The mean's variance, about a value that it lies this far above.
    fn variance(&self, distance: f64) -> f64 {
        let [squares, first, second] = self.moments;
        (second + distance * (2.0 * first + distance * squares)).max(0.0)
    }
}

/// One part of one group, beside the same part of all.
struct Drawn {
    part: Part,
    /// How much of the gap between its mean weight and everyone's is put down to chance.
    chance: f64,
    /// The weight drawn over that expected, as far as it is chance.
    luck: f64,
    /// The variance of that.
    noise: f64,
    /// The design effect, between everyone's and its own.
    effect: f64,
}

/// Restates the groups' values, variances and sizes. `scales` has one for each group.
pub fn reweigh(evidence: &mut [Evidence], scales: &[f64], has_clusters: bool) {
    let mut parts = evidence.iter().flat_map(|own| &own.size.parts);
    if !parts.any(|part| is_below(1.0, part.effect())) {
        return;
    }
    let n_parts = evidence[0].size.parts.len();
    let drawn = Vec::from_iter((0..n_parts).map(|at| drawn(evidence, scales, at)));
    let of_group = |place: usize| drawn.iter().map(move |groups| &groups[place]);
    let luck = |place| of_group(place).map(|it| it.luck).product::<f64>();
    // A pair weighs the product of two weights, so each class's noise adds to the other's part.
    let summed = |place, of: &dyn Fn(usize, &Drawn) -> f64| {
        let both: f64 = of_group(place).map(|it| 1.0 + it.noise).product();
        let each = of_group(place).enumerate();
        each.map(|(at, it)| of(at, it) * it.part.unit / it.part.people * both / (1.0 + it.noise))
            .sum::<f64>()
    };
    let places = 0..evidence.len();
    let sizes = Vec::from_iter(places.clone().map(|place| 1.0 / summed(place, &|_, it| it.effect)));
    let values = Vec::from_iter(evidence.iter().map(|own| own.value));
    let weights = Vec::from_iter(places.map(|place| sizes[place] * luck(place)));
    let common = mean_and_squares(&values, &weights).0;

    let of_one_person = Vec::from_iter(drawn.iter().map(|groups| {
        let each = groups.iter().enumerate().map(|(place, it)| {
            // Each class answers for its own part of the group's distance.
            let all: f64 = of_group(place).map(|it| it.effect / it.part.people).sum();
            let distance = (values[place] - common) * it.effect / it.part.people / all;
            (it.part.people * it.luck).powi(2) * it.part.variance(distance) / it.part.unit
        });
        each.sum::<f64>() / groups.iter().map(|it| it.part.people).sum::<f64>()
    }));
    let clustering = if has_clusters { clustering(evidence) } else { 1.0 };
    for (place, own) in evidence.iter_mut().enumerate() {
        let likely = clustering * summed(place, &|at, _| of_one_person[at]);
        let shown = luck(place).powi(2) * own.variance;
        let chance = of_group(place).map(|it| it.chance).fold(0.0, f64::max);
        own.value = common + luck(place) * (own.value - common);
        own.variance = shown + chance * (likely - shown);
        own.size.precision = sizes[place];
    }
}

fn drawn(evidence: &[Evidence], scales: &[f64], at: usize) -> Vec<Drawn> {
    let each = || {
        let parts = evidence.iter().map(|own| (own.size.parts[at], scales[own.group as usize]));
        parts.map(|(part, scale)| (part, part.weight / scale))
    };
    let people: f64 = each().map(|(part, _)| part.people).sum();
    let mean = each().map(|(_, weight)| weight).sum::<f64>() / people;
    let squares = each().map(|(part, weight)| (weight / mean).powi(2) * part.moments[0]);
    let effect = (squares.sum::<f64>() / people).max(1.0);
    let gap = |part: Part, weight: f64| weight / mean / part.people - 1.0;
    let gaps = Vec::from_iter(each().map(|(part, weight)| (part.people, gap(part, weight))));
    let true_variance = true_variance(&gaps, effect - 1.0);
    let of_group = |(part, weight): (Part, f64)| {
        let noise = (effect - 1.0) / part.people;
        let chance = noise / (noise + true_variance);
        Drawn {
            part,
            chance,
            luck: 1.0 + chance * gap(part, weight),
            noise,
            effect: part.effect() + chance * (effect - part.effect()),
        }
    };
    each().map(of_group).collect()
}

/// Of the groups' mean weights, from each one's people and gap, and the variance of one weight.
/// Where groups differ in what the sampling goes by, so do those means, and that is not luck.
fn true_variance(gaps: &[(f64, f64)], of_one: f64) -> f64 {
    let sum = |term: fn(f64, f64) -> f64| gaps.iter().map(|&(n, gap)| term(n, gap)).sum::<f64>();
    let (people, df) = (sum(|n, _| n), gaps.len() as f64 - 1.0);
    let by_chance = (df + BENEFIT_OF_DOUBT * (2.0 * df).sqrt()) * of_one;
    let excess = sum(|n, gap| n * gap * gap) - by_chance;
    (excess / (people - sum(|n, _| n * n) / people)).max(LEAST_TRUE_VARIANCE)
}

/// By how much clusters raise the groups' variances, if at all.
fn clustering(evidence: &[Evidence]) -> f64 {
    let (with, without) = evidence.iter().fold((0.0, 0.0), |(with, without), own| {
        let of_people: f64 = own.size.parts.iter().map(|part| part.variance(0.0)).sum();
        let weight = own.df * own.size.precision;
        (with + weight * own.variance, without + weight * of_people)
    });
    if without > 0.0 { (with / without).max(1.0) } else { 1.0 }
}
