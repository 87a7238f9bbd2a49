//! The curve: counted once, and the source of every statistic.

mod headcount;
mod running;
mod stored;
mod totals;
mod unevenness;
mod units;

use std::sync::Arc;

pub use headcount::Headcount;
pub use running::{RunningSum, first_level};
use serde::{Deserialize, Serialize};
pub use totals::{Block, Totals};
pub use unevenness::{Caution, Unevenness, excess_weight, powers};
pub(crate) use units::are_unequal;
pub use units::{
    ClusterDeviations, Clusters, Correction, People, Units, allowance_for_clusters, bessel,
    df_of_sharing,
};

use crate::count::{self, Level, Levels};
use crate::error::require;
use crate::input::{Key, Rows, Score, ScoreKind, Scores};
use crate::machine::{memory, threads};
use crate::{Error, Result};

/// Counts stay exact up to here.
pub(crate) const MOST_PEOPLE: f64 = (1u64 << 53) as f64;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Curve {
    pub levels: Levels,
    pub totals: Totals,
    /// The number of controls and of cases, whatever they weigh.
    pub people: [f64; 2],
    /// See [`Headcount::cubes`].
    cubes: [f64; 2],
    /// The rows, where the levels alone are not enough: for pairing, clusters or sampling weights.
    pub units: Option<Units>,
    kind: ScoreKind,
    lower_is_riskier: bool,
}

/// The rows matter only where they say more than the levels do.
impl PartialEq for Curve {
    fn eq(&self, other: &Self) -> bool {
        (&self.levels, self.people, self.kind, self.lower_is_riskier, self.clusters())
            == (&other.levels, other.people, other.kind, other.lower_is_riskier, other.clusters())
    }
}

/// Without sampling weights the people need not be given, since each weighs 1.
fn totals_and_people(levels: &Levels, people: Option<Headcount>) -> Result<(Totals, Headcount)> {
    let totals = Totals::checked(levels)?;
    let headcount = people.unwrap_or(Headcount::even(totals.weights));
    require!(
        headcount.people[0] + headcount.people[1] < MOST_PEOPLE,
        "The counts add up to more than {MOST_PEOPLE:.0e} people, which cannot be counted exactly."
    );
    Ok((totals, headcount))
}

impl Curve {
    pub fn count(rows: &Rows) -> Result<Self> {
        if rows.cluster.is_none() && rows.weights.sampling.is_none() {
            return Self::new(count::levels(rows)?, &rows.scores, None, None);
        }
        Self::count_units(rows, Arc::new(People::new(rows)?))
    }

    /// The curves of several scores on the same people, each ready to be paired with the others.
    pub fn count_paired(scores: &[Rows]) -> Result<Vec<Self>> {
        let Some(first) = scores.first() else { return Ok(vec![]) };
        let people = Arc::new(People::new(first)?);
        let count = |rows| Self::count_units(rows, people.clone());
        let curve = count(first)?;
        // Each row has a cell and, once compared, a component. Each level has a key and two sums.
        let bytes = (12 * first.len() + 24 * curve.levels.len()) as f64 * scores.len() as f64;
        memory::require_bytes(bytes, "Compare fewer scores at a time, or use rv.auc_covariance.")?;
        [Ok(curve)].into_iter().chain(scores[1..].iter().map(count)).collect()
    }

    fn count_units(rows: &Rows, people: Arc<People>) -> Result<Self> {
        let (levels, cells) = count::levels_and_cells(rows)?;
        let units = Units { cells, people };
        let people = rows.weights.sampling.map(|_| units.headcount());
        Self::new(levels, &rows.scores, people, Some(units))
    }

    /// From a table in any order. `squares` and `people` go with sampling weights.
    pub fn from_table(
        scores: &Scores,
        weights: [&[f64]; 2],
        squares_and_people: Option<([&[f64]; 2], Headcount)>,
    ) -> Result<Self> {
        let (squares, people) = squares_and_people.unzip();
        let columns = [weights, squares.unwrap_or(weights)];
        let mut keys = vec![0; scores.values.len()];
        scores.keys(0, &mut keys).check()?;
        if columns.iter().flatten().any(|column| column.len() != keys.len()) {
            return Err(Error::Unclean);
        }
        let level = |(row, key)| {
            let [weights, squares] = columns.map(|pair| pair.map(|column| column[row]));
            Level { key, weights, squares }
        };
        let table = keys.into_iter().enumerate().map(level).collect();
        Self::new(Levels::from_table(table, squares.is_some()), scores, people, None)
    }

    /// The people of two curves on one scale. Their rows are not kept.
    pub fn joined(&self, other: &Self) -> Result<Self> {
        let scale = |curve: &Self| (curve.kind, curve.lower_is_riskier, curve.is_weighted());
        if scale(self) != scale(other) {
            return Err(Error::Unclean);
        }
        let people = self.is_weighted().then(|| self.headcount() + other.headcount());
        let levels = self.levels.joined(&other.levels);
        let (totals, Headcount { people, cubes }) = totals_and_people(&levels, people)?;
        Ok(Self { levels, totals, people, cubes, units: None, ..*self })
    }

    fn new(
        levels: Levels,
        scores: &Scores,
        people: Option<Headcount>,
        units: Option<Units>,
    ) -> Result<Self> {
        let (totals, Headcount { people, cubes }) = totals_and_people(&levels, people)?;
        let (kind, lower_is_riskier) = (scores.values.kind(), scores.lower_is_riskier);
        Ok(Self { levels, totals, people, cubes, units, kind, lower_is_riskier })
    }

    /// The same people at other levels.
    pub fn with_levels(&self, levels: Levels, units: Option<Units>) -> Self {
        self.with_people(levels, self.headcount(), units)
    }

    /// Other people on the same scale, such as a resample.
    pub fn with_people(&self, levels: Levels, headcount: Headcount, units: Option<Units>) -> Self {
        let Headcount { people, cubes } = headcount;
        Self { totals: Totals::new(&levels), levels, people, cubes, units, ..*self }
    }

    pub fn headcount(&self) -> Headcount {
        Headcount { people: self.people, cubes: self.cubes }
    }

    /// The score of a level, in the user's units.
    pub fn score(&self, level: usize) -> Score {
        self.score_of(self.levels.keys[level])
    }

    pub(crate) fn score_of(&self, key: Key) -> Score {
        self.kind.score(key, self.lower_is_riskier)
    }

    /// Every level's score, as the bits of its 64-bit type.
    pub fn score_bits(&self) -> Result<Vec<u64>> {
        let mut bits = memory::zeros(self.levels.len())?;
        threads::map(
            bits.chunks_mut(1 << 17).zip(self.levels.keys.chunks(1 << 17)),
            |(bits, keys)| {
                for (bits, &key) in bits.iter_mut().zip(keys) {
                    *bits = self.score_of(key).bits();
                }
            },
        );
        Ok(bits)
    }

    pub fn is_weighted(&self) -> bool {
        self.levels.squares.is_some()
    }

    /// Equal sampling weights call for none of the allowances that unequal ones do.
    pub fn has_unequal_weights(&self) -> bool {
        let [weight, squares, people] =
            [self.totals.weights, self.totals.squares, self.people].map(|[a, b]| a + b);
        weighted_df(weight * (weight / squares), people).is_finite()
    }

    /// Whether the rows are independent and of equal weight, as the classical tests assume.
    pub fn is_plain(&self) -> bool {
        !self.has_unequal_weights() && self.clusters().is_none()
    }

    pub fn paired_units(&self) -> Result<&Units> {
        let missing =
            || Error::Input("Pairing needs the rows, and this curve has only counts.".into());
        self.units.as_ref().ok_or_else(missing)
    }

    pub fn clusters(&self) -> Option<(&Units, &Clusters)> {
        let units = self.units.as_ref()?;
        Some((units, units.people.clusters.as_ref()?))
    }

    /// What unequal weights leave of each class's degrees of freedom: infinite for equal ones,
    /// and Kish's size when a few people carry most of the weight.
    pub fn weighted_df(&self) -> [f64; 2] {
        let sizes = self.kish_sizes();
        [0, 1].map(|class| weighted_df(sizes[class], self.people[class]))
    }

    /// Each class's [`excess_weight`].
    pub fn excess_weights(&self) -> [f64; 2] {
        if !self.is_weighted() {
            return [0.0; 2];
        }
        let Totals { weights, squares, .. } = &self.totals;
        [0, 1].map(|i| excess_weight([self.people[i], weights[i], squares[i], self.cubes[i]]))
    }

    pub fn unevenness(&self) -> Unevenness {
        Unevenness::new(self.kish_sizes(), self.weighted_df()).with_excess(self.excess_weights())
    }

    /// The factor that gives sampling weights a mean of 1.
    pub fn people_per_weight(&self) -> f64 {
        self.people.iter().sum::<f64>() / self.totals.weights.iter().sum::<f64>()
    }

    /// Kish's size of each class: as many equal weights would give a mean the same precision.
    pub fn kish_sizes(&self) -> [f64; 2] {
        let Totals { weights, squares, .. } = &self.totals;
        [0, 1].map(|class| weights[class] * (weights[class] / squares[class]))
    }
}

/// See [`Curve::weighted_df`].
pub fn weighted_df(kish_size: f64, people: f64) -> f64 {
    let lost = 1.0 - kish_size / people;
    if lost > 1e-9 { kish_size / lost } else { f64::INFINITY }
}
