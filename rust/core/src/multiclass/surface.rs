//! Three classes in order, counted at each distinct score.

use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Chance, Members, Trinormal, volume};
use crate::count::{self, Cell, Levels};
use crate::curve::bessel;
use crate::error::{choose, require};
use crate::input::{Key, Numbers, Rows, Score, ScoreKind, Weights};
use crate::machine::memory;
use crate::{Curve, Error, Result};

/// One number for each class, least risky first.
pub type Triple = [f64; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Model {
    Empirical,
    /// Normal scores in each class, whose variances have n - 1 below the line unless `likeliest`.
    Trinormal {
        likeliest: bool,
    },
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let models = [
            ("empirical", Self::Empirical),
            ("trinormal", Self::Trinormal { likeliest: false }),
            ("trinormal-mle", Self::Trinormal { likeliest: true }),
        ];
        choose("a model of three classes", name, &models)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Surface {
    /// The distinct scores, least risky first.
    keys: Vec<Key>,
    /// Each class's weight at each of them.
    pub weights: Vec<Triple>,
    pub members: Arc<Members>,
    cells: Vec<Cell>,
    kind: ScoreKind,
    lower_is_riskier: bool,
}

/// The rows matter only where they say more than the levels do.
impl PartialEq for Surface {
    fn eq(&self, other: &Self) -> bool {
        let rows_agree = || {
            (&self.cells, &self.members.classes, &self.members.people)
                == (&other.cells, &other.members.classes, &other.members.people)
        };
        let is_counted = |it: &Self| {
            it.members.people.sampling.is_none() && it.members.people.clusters.is_none()
        };
        (&self.keys, &self.weights, self.kind, self.lower_is_riskier)
            == (&other.keys, &other.weights, other.kind, other.lower_is_riskier)
            && (is_counted(self) && is_counted(other) || rows_agree())
    }
}

impl Surface {
    /// The surfaces of one or more scores on the same people, whose outcomes are 0, 1 and 2.
    pub fn count(scores: &[Rows]) -> Result<Vec<Self>> {
        let Some(first) = scores.first() else { return Ok(vec![]) };
        let members = Arc::new(Members::new(first, 3)?);
        let no_cases = memory::zeros(first.len())?;
        let count = |rows: &Rows| {
            let (outcome, weights) = (Numbers::U8(&no_cases), Weights::default());
            let (Levels { keys, .. }, cells) =
                count::levels_and_cells(&Rows { outcome, weights, cluster: None, ..*rows })?;
            let mut weights: Vec<Triple> = memory::zeros(keys.len())?;
            let sums = weights.as_flattened_mut();
            memory::in_two_steps(
                cells.len(),
                |row| (cells[row] as usize / 2 * 3 + members.class(row), members.weight(row)),
                |_, (place, weight)| sums[place] += weight,
            );
            let (kind, lower_is_riskier) =
                (rows.scores.values.kind(), rows.scores.lower_is_riskier);
            Ok(Self { keys, weights, members: members.clone(), cells, kind, lower_is_riskier })
        };
        scores.iter().map(count).collect()
    }

    pub fn score(&self, level: usize) -> Score {
        self.kind.score(self.keys[level], self.lower_is_riskier)
    }

    #[inline(always)]
    pub(super) fn level(&self, row: usize) -> usize {
        self.cells[row] as usize / 2
    }

    /// Summed in the levels' order, so that a running sum ends on exactly these.
    pub(super) fn totals(&self) -> Triple {
        self.weights.iter().fold([0.0; 3], add)
    }

    /// The AUC of the middle class against the first, and of the last against the middle.
    pub fn neighbours(&self) -> [f64; 2] {
        let totals = self.totals();
        [0, 1].map(|class| {
            let (_, wins) = self.weights.iter().fold((0.0, 0.0), |(below, wins), level| {
                (below + level[class], wins + level[class + 1] * (below + level[class] / 2.0))
            });
            wins / totals[class] / totals[class + 1]
        })
    }

    /// The volume under the surface.
    pub fn volume(&self, model: Model) -> Result<Chance> {
        Ok(self.volume_and_slopes(model)?.0)
    }

    /// With its derivative by the weight of each class at each level.
    pub(super) fn volume_and_slopes(&self, model: Model) -> Result<(Chance, Vec<Triple>)> {
        let Model::Trinormal { likeliest } = model else {
            let (value, slopes) = volume::with_slopes(&self.weights, self.totals())?;
            let of_people = self.variance_of_people(&slopes);
            let mut precision = self.members.precision(of_people, self.of_rows(&slopes));
            precision.step = 1.0 / (precision.size * self.weights.len() as f64);
            let chance = Chance { value, precision, by_luck: volume::BY_LUCK, name: "placements" };
            return Ok((chance, slopes));
        };
        Ok(Trinormal::new(self, likeliest)?.volume())
    }

    /// From a value for each class at each level, to that of each row.
    pub(super) fn of_rows<'a>(&'a self, values: &'a [Triple]) -> impl Fn(usize) -> f64 + 'a {
        move |row| values[self.level(row)][self.members.class(row)]
    }

    pub(super) fn variance_of_people(&self, slopes: &[Triple]) -> f64 {
        if self.members.people.sampling.is_some() {
            return self.members.variance_of_people(self.of_rows(slopes));
        }
        let squares = self.weights.iter().zip(slopes);
        let sums = squares.fold([0.0; 3], |sums, (people, slope)| {
            add(sums, &[0, 1, 2].map(|class| people[class] * slope[class] * slope[class]))
        });
        sums.iter().zip(&self.members.sizes).map(|(sum, size)| bessel(size.people) * sum).sum()
    }

    /// The largest share of the middle class that can be rated right, for each pair of these
    /// shares of the first and of the last class. The last one's runs fastest.
    pub fn heights(&self, model: Model, shares: &[f64]) -> Result<Vec<f64>> {
        let [below, above] = match model {
            Model::Trinormal { likeliest } => Trinormal::new(self, likeliest)?.lost(shares),
            Model::Empirical => {
                let totals = self.totals();
                let pair = |class: usize| {
                    move |level: &Triple| [level[class] / totals[class], level[1] / totals[1]]
                };
                [
                    lost(self.weights.iter().map(pair(0)), shares),
                    lost(self.weights.iter().rev().map(pair(2)), shares),
                ]
            }
        };
        let heights = below.iter().flat_map(|a| above.iter().map(move |b| (1.0 - a - b).max(0.0)));
        Ok(heights.collect())
    }

    /// A curve whose cases are one class, and whose score is 1 on these levels and 0 elsewhere.
    /// Its sensitivity is the share of that class that the levels hold.
    pub fn class_on(&self, class: usize, levels: Range<usize>) -> Result<Curve> {
        require!(class < 3, "There are three classes.");
        let rows = 0..self.cells.len();
        let outcome =
            Vec::from_iter(rows.clone().map(|row| (self.members.class(row) == class).into()));
        let scores = Vec::from_iter(rows.map(|row| levels.contains(&self.level(row)).into()));
        let rows = Rows::plain(Numbers::U8(&outcome), Numbers::U8(&scores));
        let people = &self.members.people;
        let clusters = people.clusters.as_ref().map(|clusters| Numbers::U32(&clusters.ids));
        Curve::count(&Rows { weights: people.weights(), cluster: clusters, ..rows })
    }
}

pub(super) fn add(a: Triple, b: &Triple) -> Triple {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// The share of the middle class that goes with each of these rising shares of an outer class,
/// from the levels' shares of both. A level is split at random, so that ties lie on a line.
fn lost(mut levels: impl Iterator<Item = [f64; 2]>, shares: &[f64]) -> Vec<f64> {
    // Rounding in the running sum must not carry a share across a stretch of the middle class.
    const ROUNDING: f64 = 1e-9;
    let (mut outer, mut middle, mut level) = (0.0, 0.0, [0.0; 2]);
    let of_share = |&share: &f64| {
        while outer + level[0] < share - ROUNDING
            && let Some(next) = levels.next()
        {
            (outer, middle, level) = (outer + level[0], middle + level[1], next);
        }
        let part = if level[0] > 0.0 { ((share - outer) / level[0]).min(1.0) } else { 0.0 };
        middle + part * level[1]
    };
    shares.iter().map(of_share).collect()
}
