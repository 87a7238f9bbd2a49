//! The allowance for heavy people whom a weighted sample lacks by chance.
//!
//! If weights are heaviest where the score is wrong, a sample without those few people overstates
//! the AUC and understates its variance at once. Its weights still show the trend, or
//! those of another class show the stratum.

use crate::curve::{Caution, Unevenness, excess_weight, powers, weighted_df};
use crate::estimate::{Confidence, Limits};
use crate::input::Weights;

/// Found by simulation, with log-normal weights that trend with the score.
const REACH: f64 = 7.0;
/// How far beyond a useless score's placement a missing stratum is taken to pull. By simulation.
const PULL: f64 = 1.13;
/// How far towards 0 or 1 a missing heavy person is taken to lie, if that may be on either side.
const ASTRAY: f64 = 0.7;

#[derive(Debug, Clone, Copy, Default)]
pub struct Lean {
    /// How hard the weights' trend pulls a chance down, and up.
    pulls: [f64; 2],
    /// The share of a class's weight that may be missing, to judge by another class's weights.
    pub lacking: f64,
    /// How many times more it may be if the class comes from the other's light stratum. That counts
    /// only where the missing people can be placed, since it would otherwise widen both limits.
    more: f64,
    /// How far from a half the placement of those people lies, if they score as that class's do.
    /// None if they may lie anywhere.
    offset: Option<f64>,
    /// How plainly the class lacks them. See [`Unevenness::want`].
    pub want: f64,
    /// How much worse than the area the other class's heavy people are placed.
    drop: f64,
    /// The least share of its people that unequal weights cost a class by Kish's rule.
    pub(super) unevenness: f64,
}

/// What one class's weights show.
#[derive(Debug, Clone, Copy)]
pub struct ClassWeights {
    /// The sum over the class of each person's squared weight times the statistic's derivative by
    /// that weight, over the class's weight. Equal weights make it 0.
    pub trend: f64,
    /// Kish's.
    pub size: f64,
    pub people: f64,
    /// See [`excess_weight`].
    pub excess: f64,
}

impl ClassWeights {
    fn df(&self) -> f64 {
        weighted_df(self.size, self.people)
    }

    /// What this class may lack, to judge by another.
    fn beside(&self, other: &Self) -> Lean {
        let unevenness = Unevenness::new([self.size, other.size], [self.df(), other.df()])
            .with_excess([0.0, other.excess]);
        let [lacking, most] = [unevenness.without_light(), unevenness].map(|unevenness| {
            let weight = unevenness.borrowed(0, Caution::INTERVAL);
            weight / (self.size + weight)
        });
        Lean {
            lacking,
            more: if lacking > 0.0 { most / lacking - 1.0 } else { 0.0 },
            // A score that places one class's person well places the other's badly.
            offset: Some(-other.trend * other.size),
            want: unevenness.want(0),
            drop: -other.trend * other.df(),
            ..Lean::default()
        }
    }
}

impl Lean {
    pub fn of_classes(classes: &[ClassWeights]) -> Self {
        let pull = |end: f64| classes.iter().map(|it| (end * it.trend).max(0.0).powi(2)).sum();
        let pairs = classes.iter().flat_map(|own| classes.iter().map(|other| own.beside(other)));
        let none = Self { offset: Some(0.0), ..Self::default() };
        let most = pairs.fold(none, |most, it| if it.lacking > most.lacking { it } else { most });
        let unevenness = classes.iter().map(|it| it.size / it.df()).fold(1.0, f64::min);
        Self { pulls: [-1.0, 1.0].map(pull), unevenness, ..most }
    }

    /// For classes whose trends do not say where the missing people would lie.
    pub fn unplaced(self) -> Self {
        Self { offset: None, ..self }
    }

    /// From each row's class, and the statistic's derivative by that row's weight.
    pub fn of_rows(
        weights: Weights,
        classes: usize,
        rows: impl Iterator<Item = (usize, f64)>,
    ) -> Self {
        if weights.sampling.is_none() {
            return Self::default();
        }
        // For each class, the sums of the weights' powers, and of two of them times the derivative.
        let mut by_class = vec![([0.0; 4], [0.0; 2]); classes];
        for (row, (class, slope)) in rows.enumerate() {
            let ((people, weight), (sums, pulls)) = (weights.of(row), &mut by_class[class]);
            let terms = powers(if weight > 0.0 { people } else { 0.0 }, weight);
            *sums = std::array::from_fn(|power| sums[power] + terms[power]);
            *pulls = [pulls[0] + terms[1] * slope, pulls[1] + terms[2] * slope];
        }
        // Censoring, a model or pooled classes leave derivatives off centre, which is no trend.
        let class = |(sums, [pull, heavy_pull]): ([f64; 4], [f64; 2])| {
            let [people, weight, squares, _] = sums;
            let trend = (heavy_pull - pull * (squares / weight)) / weight;
            let size = weight * (weight / squares);
            ClassWeights { trend, size, people, excess: excess_weight(sums) }
        };
        Self::of_classes(&Vec::from_iter(by_class.into_iter().map(class)))
    }

    /// Adds to a whole area's limits the margin of heavy people whom a class may lack. At worst the
    /// score is useless among them, so they lie where the other class's heavy people do. At best
    /// they keep their [`Self::promise`].
    pub fn with_stratum(self, area: f64, limits: Limits, confidence: Confidence) -> Limits {
        let Some(offset) = self.offset else { return self.with_lacking(area, limits, confidence) };
        let gap = PULL * ((0.5 + offset).clamp(0.0, 1.0) - area);
        // At a half, rounding in sums of weights must not choose the side.
        let down = if area < 0.5 + 1e-9 { self.mirrored().promise(1.0 - area) } else { 0.0 };
        let up = if area > 0.5 + 1e-9 { self.promise(area) } else { 0.0 };
        let gaps = [gap.min(-down * area), gap.max(up * (1.0 - area))];
        self.widened(area, gaps.map(|gap| gap * (1.0 + self.more)), limits, confidence)
    }

    /// How far from an area towards 1 the people whom a class plainly lacks are placed at best. If
    /// the other class's heavy people are placed badly, as high-scoring controls are, these are
    /// placed well, by the same factor on the odds.
    pub fn promise(self, area: f64) -> f64 {
        let theirs = (area - self.drop).clamp(0.0, 1.0);
        let [ahead, behind] = [area * area * (1.0 - theirs), (1.0 - area).powi(2) * theirs];
        self.want * ((ahead / (ahead + behind) - area) / (1.0 - area)).max(0.0)
    }

    fn mirrored(self) -> Self {
        Self { drop: -self.drop, ..self }
    }

    /// The same where they may lie on either side, as for a fitted curve or a part of one.
    pub fn with_lacking(self, chance: f64, limits: Limits, confidence: Confidence) -> Limits {
        self.widened(chance, [0.0, 1.0].map(|end| ASTRAY * (end - chance)), limits, confidence)
    }

    fn widened(self, chance: f64, gaps: [f64; 2], limits: Limits, at: Confidence) -> Limits {
        if self.lacking == 0.0 {
            return limits;
        }
        let part = self.lacking * at.z / Confidence::USUAL.z;
        [0, 1].map(|end| {
            let margin = (limits[end] - chance).hypot(part * gaps[end]);
            (chance + margin.copysign(end as f64 - 0.5)).clamp(0.0, 1.0)
        })
    }

    /// What this variance gains for the low limit, and for the high one. It is doubled at most: a
    /// stronger trend comes from heavy people who are there, and whom the variance already holds.
    pub fn variances(self, chance: f64, variance: f64) -> [f64; 2] {
        let odds = chance / (1.0 - chance);
        [self.pulls[0] * odds, self.pulls[1] / odds]
            .map(|gain| (REACH * REACH * gain).min(variance))
    }
}
