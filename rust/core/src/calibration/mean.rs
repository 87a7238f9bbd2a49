//! A weighted mean over people, and how much it varies from sample to sample.

use std::ops::Range;

use super::risks::{Risks, Side, TIED, sums};
use super::unseen::Whereabouts;
use crate::Result;
use crate::curve::{allowance_for_clusters, bessel};
use crate::estimate::{Confidence, IMAGINED, Limits, copies, deviation, skewed_margin};
use crate::input::{CASE, CONTROL};

#[derive(Debug, Clone, Copy)]
pub(super) struct Mean {
    pub value: f64,
    /// The weight that it is a mean over.
    pub weight: f64,
    pub variance: f64,
    /// The share of it that the cases make.
    pub of_cases: f64,
    pub df: f64,
    /// The variance if people were independent, and those of a class weighed the same.
    pub plain_variance: f64,
    pub third_moment: f64,
    /// What one more case and one more control would add to the variance, wherever they fell.
    pub unseen: f64,
    /// How far such a control and such a case would move the mean. A sample may hold none of those
    /// whom its mean rests on, so these set a floor on the margins.
    pub moves: [f64; 2],
    /// How many of their cluster's rows would move with them.
    pub copies: f64,
    /// See [`Risks::shifts`].
    pub shifts: Limits,
    /// Whether the sample's skew may only widen the interval. A few heavy people or clusters make
    /// it point wherever the error does.
    pub doubts_skew: bool,
    pub few: Option<FewClusters>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct FewClusters {
    df: f64,
    /// The factor by which the variance runs low where clusters differ in size.
    inflation: f64,
    /// A cluster's sum has a long tail, which a few of them seldom show. For an interval the
    /// variance is raised by this, k / (k - 1), as the jackknife's is.
    long_tail: f64,
    /// Kish's number of clusters for the class that is most bunched in them.
    of_a_class: f64,
}

impl Risks<'_> {
    /// The mean over these levels' people of a term, which is given for a control and for a case.
    pub(super) fn mean(
        &self,
        levels: Range<usize>,
        term: impl Fn(usize) -> [f64; 2] + Sync,
    ) -> Result<Mean> {
        // An infinite term matters only if somebody has it.
        let times = |weight: f64, term: f64| if weight > 0.0 { weight * term } else { 0.0 };
        let [weight, sum, expected] = sums(levels.clone(), |level| {
            let ([controls, cases], term) = (self.at(level), term(level));
            [
                controls + cases,
                times(controls, term[0]) + times(cases, term[1]),
                (controls + cases) * self.stated[level],
            ]
        });
        let (value, typical) = (sum / weight, self.weighing.typical);
        let (squares, per_weight) = (self.curve.levels.squares(), 1.0 / weight);
        let whereabouts = Whereabouts::new(weight, expected);
        let boundary = self.boundary();
        let [plain_variance, third_moment, by_class @ ..] = sums(levels.clone(), |level| {
            let (weights, term, mut moments) = (self.at(level), term(level), [0.0; 6]);
            let likely = whereabouts.at(weights[0] + weights[1], self.stated[level]);
            let unseen_weights = self.weighing.unseen[usize::from(self.stated[level] >= boundary)];
            for class in 0..2 {
                let pull = deviation(term[class], value) * per_weight;
                let pull = if pull.is_finite() { pull } else { 0.0 };
                let (square, typical_pull) =
                    (squares[class][level] * pull * pull, typical[class] * pull);
                moments[0] += weights[class] * pull * typical_pull;
                moments[1] += square * typical_pull;
                moments[2 + class] = square;
                moments[4 + class] = likely[class] * (unseen_weights[class] * pull).powi(2);
            }
            moments
        });
        let [seen, unseen] = [0, 2].map(|at| [by_class[at + CONTROL], by_class[at + CASE]]);
        let variance = seen[CONTROL] + seen[CASE];
        let df = self.weighted_df();
        let mean = Mean {
            value,
            weight,
            variance: variance * bessel(self.people()),
            of_cases: if variance > 0.0 { seen[CASE] / variance } else { 0.0 },
            df,
            plain_variance: plain_variance * bessel(self.people()),
            third_moment,
            // The more unequal the weights, the likelier it is that a heavy person is missing.
            unseen: (unseen[CONTROL] + unseen[CASE]) * (1.0 + self.unevenness()),
            moves: unseen.map(f64::sqrt),
            copies: 1.0,
            shifts: self
                .shifts(levels.clone(), |level, class| (term(level)[class] - value) * per_weight),
            doubts_skew: df.is_finite(),
            few: None,
        };
        let Some((units, clusters)) = self.curve.clusters() else { return Ok(mean) };
        let of_clusters = units.cluster_sums(clusters, |cell| match cell as usize / 2 {
            level if levels.contains(&level) => {
                let (pull, case) =
                    (deviation(term(level)[cell as usize % 2], value), f64::from(cell % 2));
                [pull, 1.0 - case, case, 0.0].map(|part| part * per_weight)
            }
            _ => [0.0; 4],
        })?;
        let people = self.people() * (weight / self.total());
        Ok(mean.in_clusters(of_clusters.len(), people, |cluster| {
            let [pull, controls, cases, _] = of_clusters[cluster];
            [pull, controls, cases]
        }))
    }

    /// The mean of a term over everyone.
    pub(super) fn mean_of_all(&self, term: impl Fn(usize) -> [f64; 2] + Sync) -> Result<Mean> {
        Ok(self.mean(self.levels(Side::Both), term)?.among(self.kish_size()))
    }

    /// The skewness of a mean that moves with the count of the rarer class.
    pub(super) fn skew_of_a_count(&self, clustering: f64) -> f64 {
        self.rarity() * (clustering.max(1.0) / self.rarer_size()).sqrt()
    }
}

impl Mean {
    /// The same mean of so many `people`, who come in clusters. Each cluster gives its pull on the
    /// mean, and the shares of the mean's weight that its controls and its cases hold.
    fn in_clusters(
        self,
        clusters: usize,
        people: f64,
        of_cluster: impl Fn(usize) -> [f64; 3] + Sync,
    ) -> Self {
        let [holding, share_squares, squares, cubes, classes @ ..] = sums(0..clusters, |cluster| {
            let [pull, controls, cases] = of_cluster(cluster);
            let share = controls + cases;
            let [a, b, c] = [share, controls, cases].map(|share| share * share);
            [f64::from(share > 0.0), a, pull * pull, pull.powi(3), controls, b, cases, c]
        });
        // Rows that cancel in every cluster leave only rounding.
        let squares = if squares < TIED * TIED * self.variance { 0.0 } else { squares };
        let (df, inflation) = allowance_for_clusters(holding, 1.0 / share_squares);
        let kish = |class: usize| classes[2 * class].powi(2) / classes[2 * class + 1];
        let of_a_class = kish(CONTROL).min(kish(CASE)).max(2.0).min(df + 1.0);
        let few = FewClusters { df, inflation, long_tail: bessel(holding), of_a_class };
        let mean = Self {
            variance: squares * bessel(holding),
            df,
            third_moment: cubes,
            doubts_skew: true,
            few: Some(few),
            ..self
        };
        // An unseen person may come with others like them.
        let rows = (people * share_squares).max(1.0);
        let alike = (few.long_tail * mean.design_effect()).min(rows);
        // One lone row's large term hides how alike the others are, but their outcomes show it.
        let mixed = (share_squares - classes[1] - classes[3]) / (2.0 * classes[0] * classes[2]);
        let of_outcomes = (people * (share_squares - mixed)).min(rows);
        let copies = copies(alike.max(of_outcomes), rows);
        Self { unseen: self.unseen * alike * alike, copies, ..mean }
    }

    /// How far an unseen control and an unseen case would move the mean, with their copies.
    pub fn leaps(&self) -> [f64; 2] {
        self.moves.map(|moved| self.copies * moved)
    }

    /// The same for a person of either class.
    pub fn leap(&self) -> f64 {
        self.copies * self.moves[CONTROL].hypot(self.moves[CASE])
    }

    /// The cases' part of the variance, with two more of them, as Agresti and Coull add.
    pub fn variance_of_cases(&self) -> f64 {
        self.of_cases * self.variance + 2.0 * self.leaps()[CASE].powi(2)
    }

    /// For a statistic that sets the classes against each other, where a cluster's hold on the
    /// estimate is partly its share of a class.
    pub fn of_classes(self) -> Self {
        let Some(few) = self.few else { return self };
        let df = 2.0 / (1.0 / few.df + 1.0 / (few.of_a_class - 1.0));
        Self { df, ..self }
    }

    pub fn without_long_tail(self) -> Self {
        Self { few: self.few.map(|few| FewClusters { long_tail: 1.0, ..few }), ..self }
    }

    /// With the unseen person as a floor on the variance, and no longer on top of it.
    pub fn floored_by_unseen(self) -> Self {
        Self { unseen: (self.unseen - self.jackknife_variance() / IMAGINED).max(0.0), ..self }
    }

    /// With no more degrees of freedom than so many people have.
    pub fn among(self, people: f64) -> Self {
        Self { df: self.df.min((people - 1.0).max(1.0)), ..self }
    }

    /// The degrees of freedom of a variance that a model gives, and that only clusters can correct.
    pub fn model_df(&self) -> f64 {
        self.few.map_or(f64::INFINITY, |few| few.df)
    }

    /// The same for a design effect. The nearer that is to its floor of 1, the more of the variance
    /// is known. `other` is that of a sum which is tested together with this one.
    pub fn floored_df(&self, other: f64) -> f64 {
        self.model_df() * (1.0 + 2.0 / self.design_effect().max(other))
    }

    /// Whether terms of about this size differ only by rounding, as residuals do where everybody
    /// has one outcome. They then show no design effect.
    pub fn is_rounding(&self, size: f64) -> bool {
        self.variance.max(self.plain_variance).sqrt() < TIED * size
    }

    /// How many times larger clusters and unequal weights make the variance. Never below 1.
    pub fn design_effect(&self) -> f64 {
        self.design_effect_from(1.0)
    }

    pub fn design_effect_from(&self, least: f64) -> f64 {
        match self.few.map_or(1.0, |few| few.inflation) * self.variance / self.plain_variance {
            _ if self.variance.is_nan() => f64::NAN,
            ratio if ratio.is_finite() => ratio.max(least),
            _ => least,
        }
    }

    /// The variance, made up for each cluster's own hold on the mean.
    pub fn jackknife_variance(&self) -> f64 {
        self.variance * self.few.map_or(1.0, |few| few.inflation * few.long_tail)
    }

    /// How many times larger clusters make that variance.
    pub fn clustering(&self) -> f64 {
        let ratio = self.jackknife_variance() / self.plain_variance;
        if self.few.is_some() && ratio.is_finite() { ratio } else { 1.0 }
    }

    /// The variance for an interval.
    pub fn cautious_variance(&self) -> f64 {
        self.jackknife_variance() + IMAGINED * self.unseen
    }

    /// How fast the variance grows with the mean, by the sample's skew.
    pub fn growth(&self) -> f64 {
        let variance = self.cautious_variance();
        if variance > 0.0 { self.third_moment / variance } else { 0.0 }
    }

    /// See [`skewed_margin`].
    pub fn margin(&self, sign: f64, growth: f64, confidence: Confidence) -> f64 {
        let z = confidence.with_df(self.df).z;
        self.shifted(skewed_margin(sign, self.cautious_variance(), growth, z), confidence)
    }

    /// A signed margin with the shift on its side added in quadrature, in full at 95%.
    pub fn shifted(&self, margin: f64, confidence: Confidence) -> f64 {
        let shift = self.shifts[usize::from(margin > 0.0)] * confidence.z / Confidence::USUAL.z;
        if shift > 0.0 { margin.hypot(shift).copysign(margin) } else { margin }
    }

    /// Both, by the sample's own skew.
    pub fn margins(&self, confidence: Confidence) -> Limits {
        [-1.0, 1.0].map(|sign| {
            let is_doubted = self.doubts_skew && sign * self.growth() < 0.0;
            self.margin(sign, if is_doubted { 0.0 } else { self.growth() }, confidence)
        })
    }
}
