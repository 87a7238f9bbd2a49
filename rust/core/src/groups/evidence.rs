//! What one group says about one indicator, in the terms that comparing groups needs.

use super::members::Members;
use super::reweighing::Part;
use crate::compare::distinct_pairs;
use crate::curve::bessel;
use crate::estimate::{Confidence, Estimate, Limits, Measure};
use crate::input::{CASE, CONTROL};
use crate::table::formula::{NPV, PPV, SENSITIVITY, SPECIFICITY, sum_of};
use crate::table::{Indicator, Share, Table};
use crate::{Curve, Result, area};

pub struct Evidence {
    pub group: u32,
    pub measure: Box<dyn Measure + Send>,
    /// The measure's, unless [`super::reweighing`] has restated it and the variance.
    pub value: f64,
    /// Without bias, and with `df` degrees of freedom. Both are 0 if it rests on one person.
    pub variance: f64,
    pub df: f64,
    pub size: Size,
    /// For a share of pairs: how many independent ones of equal weight would say as much.
    pub pairs: Option<f64>,
    /// The pulls of the clusters that other groups share. All pulls' squares add up to 1.
    pub pulls: Vec<(u32, f64)>,
}

pub struct Size {
    /// What the variance is inversely proportional to, if the groups are alike. It goes by the
    /// numbers of people and not by the estimate, so a lucky result earns no extra weight.
    pub precision: f64,
    /// Empty if it is never reweighed.
    pub parts: Vec<Part>,
    /// The fewest people that any part of the estimate rests on.
    people: f64,
    /// Whether the variance of independent people is still to be made up by n / (n - 1).
    is_binomial: bool,
    /// What the measure's variance counts twice.
    excess: f64,
    /// For a share of pairs: how many levels the score has.
    levels: Option<usize>,
}

impl Size {
    fn new(precision: f64, people: f64) -> Self {
        Self { precision, parts: vec![], people, is_binomial: false, excess: 0.0, levels: None }
    }

    /// For what sets the cases against the controls, given Kish's size of each.
    fn of_classes([controls, cases]: [f64; 2]) -> Self {
        Self::new(1.0 / (1.0 / controls + 1.0 / cases), controls.min(cases))
    }

    /// For this curve's AUC. DeLong's variance counts the pairs' own scatter in both classes,
    /// which in many small groups would swallow the differences between them.
    pub fn of_area(curve: &Curve) -> Result<Self> {
        let (sizes, totals, area) = (curve.kish_sizes(), curve.totals.weights, curve.totals.area);
        let ([controls, cases], squares) = (&curve.levels.weights, curve.levels.squares());
        let mut scatter = area * (1.0 - area);
        let mut moments = sizes.map(|size| [1.0 / size, 0.0, 0.0]);
        for (level, slopes) in area::slopes(curve)?.as_chunks::<2>().0.iter().enumerate() {
            let weights = [controls[level], cases[level]];
            scatter -= weights[0] / totals[0] * (weights[1] / totals[1]) / 4.0;
            for (class, &slope) in slopes.iter().enumerate() {
                scatter -= weights[class] * slope * (slope * totals[class]);
                moments[class][1] += squares[class][level] * slope;
                moments[class][2] += squares[class][level] * slope * slope;
            }
        }
        let part = |class: usize| {
            let (weight, [squares, first, second]) = (totals[class], moments[class]);
            Part {
                people: curve.people[class],
                weight,
                moments: [squares, first / weight, second],
                unit: 1.0,
            }
        };
        let excess = scatter / ((sizes[0] - 1.0) * (sizes[1] - 1.0));
        Ok(Self {
            parts: vec![part(0), part(1)],
            excess: if curve.clusters().is_some() { 0.0 } else { excess },
            levels: Some(curve.levels.len()),
            ..Self::of_classes(sizes)
        })
    }

    /// For another share of this curve's pairs, whose people are taken to be placed much alike.
    pub fn of_pairs(curve: &Curve) -> Result<Self> {
        Ok(Self { excess: 0.0, ..Self::of_area(curve)? })
    }

    /// For a share or Youden's J. `rated` has the numbers of people rated low and high.
    pub fn of_indicator(table: &Table, indicator: &Indicator, rated: [f64; 2]) -> Self {
        let (first, second) = indicator.formula.shares();
        // J falls with its second share.
        let shares = Vec::from_iter(second.map(Share::complement).into_iter().chain([first]));
        let size = |share: Share| kish_size(table, share.hits | share.misses);
        let plain = match second {
            None => Self::new(size(first), size(first)),
            Some(second) => Self::of_classes([second, first].map(size)),
        };
        let parts = shares.into_iter().map(|share| part_of(table, share, rated)).collect();
        Self { is_binomial: true, parts, ..plain }
    }

    /// For observed over expected, whose variance is a share's over the mean risk squared.
    pub fn of_ratio(table: &Table, mean_risk: f64) -> Self {
        let people = table.size();
        Self::new(people * mean_risk / (1.0 - mean_risk), people)
    }

    /// The same ratio as a mean of outcome over risk, in which people weigh their weight times their
    /// risk. `stated` has each level's risk, and `plain_risk` is their mean without sampling weights.
    pub fn with_risks(self, curve: &Curve, stated: &[f64], ratio: f64, plain_risk: f64) -> Self {
        let [controls, cases] = &curve.levels.weights;
        let expected: f64 =
            (0..stated.len()).map(|at| (controls[at] + cases[at]) * stated[at]).sum();
        let mut moments = [0.0; 3];
        for (outcome, squares) in [0.0, 1.0].into_iter().zip(curve.levels.squares()) {
            for (squares, risk) in squares.iter().zip(stated) {
                let (share, gap) = (squares / expected / expected, outcome - ratio * risk);
                let terms = [risk * risk, risk * gap, gap * gap];
                moments = [0, 1, 2].map(|power| moments[power] + share * terms[power]);
            }
        }
        let (people, unit) = (curve.people.iter().sum(), (1.0 - plain_risk) / plain_risk);
        Self { parts: vec![Part { people, weight: expected / plain_risk, moments, unit }], ..self }
    }
}

fn part_of(table: &Table, share: Share, rated: [f64; 2]) -> Part {
    let of_class =
        |class: usize| 1.0 / (1.0 / table.kish_sizes()[class] - 1.0 / table.weighted_df[class]);
    let people = match share {
        SPECIFICITY => of_class(CONTROL),
        SENSITIVITY => of_class(CASE),
        NPV => rated[0],
        PPV => rated[1],
        _ => rated[0] + rated[1],
    };
    let (hits, misses, weight) = share.sums(&table.cells);
    let (of_hits, of_misses, _) = share.sums(&table.squares.map(|it| it / weight / weight));
    let moments = [0, 1, 2].map(|power| {
        of_hits * (misses / weight).powi(power) + of_misses * (-hits / weight).powi(power)
    });
    Part { people, weight, moments, unit: 1.0 }
}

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
        let group = members.group;
        Ok(Some(Self { group, measure, value, variance, df, size, pairs, pulls: shared }))
    }

    pub fn has_variance(&self) -> bool {
        self.df > 0.0
    }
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

/// The groups' variances at a size of 1, summed by their degrees of freedom, and the sum of those.
pub fn within(evidence: &[Evidence]) -> (f64, f64) {
    evidence.iter().fold((0.0, 0.0), |(sum, df), own| {
        (sum + own.df * own.size.precision * own.variance, df + own.df)
    })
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
