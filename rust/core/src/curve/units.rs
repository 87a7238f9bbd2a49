//! The rows behind a curve, and the variances that need them.

use std::iter::zip;
use std::ops::Add;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Headcount;
use crate::Result;
use crate::count::{self, Cell};
use crate::input::{BATCH, Key, Numbers, Rows, ScoreKind, Scores, Weights};
use crate::machine::simd::vectorized;
use crate::machine::{memory, threads};

const TASK: usize = 1 << 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Units {
    /// Each row's level and class.
    pub cells: Vec<Cell>,
    pub people: Arc<People>,
}

/// What is known of each row apart from its outcome and score. Paired curves share it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct People {
    pub count: Option<Vec<f64>>,
    pub sampling: Option<Vec<f64>>,
    pub clusters: Option<Clusters>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clusters {
    /// Each row's cluster, in the order of the user's ids.
    pub ids: Vec<u32>,
    /// Above every id. Some ids below it may be unused.
    pub bound: usize,
}

/// How a sum of squares is made up for being taken about an estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Correction {
    /// n / (n - 1) within each class, as DeLong and Obuchowski have it for the AUC.
    ByClass,
    /// None for people, as for a binomial share, and n / (n - 1) for clusters.
    Pooled,
}

impl People {
    pub fn new(rows: &Rows) -> Result<Self> {
        rows.check()?;
        Ok(Self {
            count: rows.weights.count.map(memory::copy).transpose()?,
            sampling: rows.weights.sampling.map(memory::copy).transpose()?,
            clusters: rows.cluster.map(Clusters::new).transpose()?,
        })
    }

    pub fn weights(&self) -> Weights<'_> {
        Weights { count: self.count.as_deref(), sampling: self.sampling.as_deref() }
    }

    pub fn has_unequal_weights(&self) -> bool {
        let all = self.sampling.as_deref().unwrap_or_default();
        all.iter().any(|&weight| are_unequal(all[0], weight))
    }
}

/// Whether two weights differ by more than rounding, even in single precision.
pub fn are_unequal(first: f64, second: f64) -> bool {
    (second - first).abs() > 1e-6 * first
}

impl Clusters {
    fn new(ids: Numbers) -> Result<Self> {
        if ids.kind() == ScoreKind::Signed
            && let Some(clusters) = Self::already_encoded(ids)?
        {
            return Ok(clusters);
        }
        count::dense_ranks(ids).map(|(ids, bound)| Self { ids, bound })
    }

    /// Ids that are small whole numbers serve as they are.
    fn already_encoded(values: Numbers) -> Result<Option<Self>> {
        let column = Scores { values, lower_is_riskier: false };
        let mut ids = memory::zeros(values.len())?;
        let highest = threads::map(ids.chunks_mut(TASK).enumerate(), |(task, ids)| {
            let (mut keys, mut highest): ([Key; BATCH], _) = ([0; BATCH], 0);
            for (batch, ids) in ids.chunks_mut(BATCH).enumerate() {
                let _integers_are_never_missing =
                    column.keys(task * TASK + batch * BATCH, &mut keys[..ids.len()]);
                vectorized!(for (id, &key) in ids.iter_mut().zip(&keys) {
                    highest = highest.max(key as u64);
                    *id = key as u32;
                });
            }
            highest
        });
        let highest = highest.into_iter().max().unwrap_or(0);
        Ok((highest <= ids.len() as u64).then(|| Self { ids, bound: highest as usize + 1 }))
    }

    /// How many distinct clusters there are.
    pub fn count(&self) -> usize {
        let mut used = vec![false; self.bound];
        self.ids.iter().for_each(|&id| used[id as usize] = true);
        used.iter().filter(|&&used| used).count()
    }
}

impl Units {
    /// The number of controls and of cases.
    pub fn class_sizes(&self) -> [f64; 2] {
        let parts = threads::map(threads::ranges(self.cells.len(), 4 * TASK), |rows| {
            let cells = &self.cells[rows.clone()];
            let Some(count) = &self.people.count else {
                let cases = vectorized!(cells.iter().map(|cell| cell % 2).sum::<u32>());
                return [cells.len() as u32 - cases, cases].map(f64::from);
            };
            let mut sizes = [0.0; 2];
            cells
                .iter()
                .zip(&count[rows])
                .for_each(|(cell, count)| sizes[*cell as usize % 2] += count);
            sizes
        });
        [0, 1].map(|class| parts.iter().map(|sizes| sizes[class]).sum())
    }

    pub fn headcount(&self) -> Headcount {
        let weights = self.people.weights();
        let parts = threads::map(threads::ranges(self.cells.len(), 4 * TASK), |rows| {
            let mut part = Headcount::default();
            rows.for_each(|row| part.count_in(self.cells[row] as usize % 2, weights.of(row)));
            part
        });
        parts.into_iter().fold(Headcount::default(), Add::add)
    }

    /// For each cluster, the sum over its rows of their weight times `of_cell`.
    pub fn cluster_sums(
        &self,
        clusters: &Clusters,
        of_cell: impl Fn(Cell) -> [f64; 4] + Sync,
    ) -> Result<Vec<[f64; 4]>> {
        self.add_by_cluster(clusters, of_cell, |sums, _, term, weight| {
            add_scaled(sums, weight, term)
        })
    }

    /// `add` is given a row's cluster's sums, its cell, what was looked up for that, and its weight.
    /// The less that `look_up` does with what it loads, the more of its cache misses overlap.
    fn add_by_cluster<T: Copy + Default>(
        &self,
        clusters: &Clusters,
        look_up: impl Fn(Cell) -> T + Sync,
        add: impl Fn(&mut [f64; 4], Cell, T, f64) + Sync,
    ) -> Result<Vec<[f64; 4]>> {
        let weights = self.people.weights();
        // Each task has sums of its own, which pays only while those are small beside its rows.
        let tasks = 1 << (self.cells.len() / (2 * clusters.bound).max(TASK)).clamp(1, 8).ilog2();
        let tasks = threads::ranges(self.cells.len(), self.cells.len().div_ceil(tasks).max(1));
        let parts = threads::map(tasks, |rows| {
            let ids = &clusters.ids[rows.clone()];
            let (low, high) = vectorized!(
                ids.iter().fold((u32::MAX, 0), |(low, high), &id| (low.min(id), high.max(id)))
            );
            let (low, high) = if rows.start == 0 {
                (0, clusters.bound)
            } else {
                (low as usize, high as usize + 1)
            };
            let mut sums: Vec<[f64; 4]> = memory::zeros(high - low)?;
            let mut found = [T::default(); 256];
            let batches = ids.chunks(256).zip(self.cells[rows.clone()].chunks(256));
            for (start, (ids, cells)) in rows.step_by(256).zip(batches) {
                for ((found, &cell), &id) in found.iter_mut().zip(cells).zip(ids) {
                    // A cluster's sums may lie across two lines of the cache.
                    let [first, .., last] = &sums[id as usize - low];
                    [first, last].into_iter().for_each(|sum| memory::prefetch(sum));
                    *found = look_up(cell);
                }
                for (row, ((&id, &cell), &found)) in (start..).zip(zip(ids, cells).zip(&found)) {
                    let (people, weight) = weights.of(row);
                    add(&mut sums[id as usize - low], cell, found, people * weight);
                }
            }
            Ok((low, sums))
        });
        let mut parts = parts.into_iter();
        let (_, mut total) = parts.next().unwrap_or(Ok(Default::default()))?;
        for part in parts {
            let (low, sums) = part?;
            total[low..].iter_mut().zip(sums).for_each(|(total, sum)| add_scaled(total, 1.0, sum));
        }
        Ok(total)
    }

    /// A vector whose squared length is a statistic's variance, and whose product with another
    /// score's is their covariance. `slope` is the statistic's derivative by a cell's weight.
    pub fn components(
        &self,
        correction: Correction,
        slope: impl Fn(Cell) -> f64 + Sync,
    ) -> Result<Vec<f64>> {
        if let Some(clusters) = &self.people.clusters {
            return Ok(ClusterDeviations::new(self, clusters, slope)?
                .components(correction)
                .flatten()
                .collect());
        }
        let by_class = correction == Correction::ByClass;
        let factors =
            self.class_sizes().map(|size| if by_class { bessel(size).sqrt() } else { 1.0 });
        let weights = self.people.weights();
        let mut components = memory::zeros(self.cells.len())?;
        threads::map(
            components.chunks_mut(TASK).zip(self.cells.chunks(TASK)).enumerate(),
            |(task, (components, cells))| {
                for (component, &cell) in components.iter_mut().zip(cells) {
                    *component = factors[cell as usize % 2] * slope(cell);
                }
                if !weights.is_plain() {
                    for (row, component) in (task * TASK..).zip(components) {
                        let (people, weight) = weights.of(row);
                        *component *= people.sqrt() * weight;
                    }
                }
            },
        );
        Ok(components)
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f64; 4], scale: f64, values: [f64; 4]) {
    *sums = std::array::from_fn(|i| sums[i] + scale * values[i]);
}

/// n / (n - 1), which is undefined for one.
pub fn bessel(n: f64) -> f64 {
    if n > 1.0 { n / (n - 1.0) } else { f64::NAN }
}

/// The degrees of freedom of a variance between clusters, and the factor by which it runs low.
///
/// Both go by Kish's number of clusters, since a large one pulls the estimate towards itself and
/// so hides its own deviation. With clusters of equal weight they are `clusters - 1` and 1.
pub fn allowance_for_clusters(clusters: f64, kish_clusters: f64) -> (f64, f64) {
    let effective = kish_clusters.max(2.0).min(clusters);
    (effective - 1.0, bessel(effective) / bessel(clusters))
}

/// The degrees of freedom of a variance between clusters that hold a class of this size.
///
/// A few cases who each have a cluster to themselves cost no more than independent ones.
/// Satterthwaite's rule charges for the share of the variance that could come from sharing.
pub fn df_of_sharing(df: f64, size: f64) -> f64 {
    df / (1.0 - (df + 1.0) / size).max(1e-9).powi(2)
}

/// For each cluster: its controls' pull on a statistic and their weight, then the same of its cases.
pub struct ClusterDeviations {
    sums: Vec<[f64; 4]>,
    /// How many clusters hold a control, a case, and either.
    pub holding: [f64; 3],
    /// The sum over clusters of each class's squared weight.
    pub squares: [f64; 2],
    /// A pull below this is what rounding leaves of rows that cancel.
    rounding: f64,
}

impl ClusterDeviations {
    pub fn new(
        units: &Units,
        clusters: &Clusters,
        slope: impl Fn(Cell) -> f64 + Sync,
    ) -> Result<Self> {
        let sums = units.add_by_cluster(clusters, &slope, |sums, cell, slope, weight| {
            let own = &mut sums.as_chunks_mut::<2>().0[cell as usize % 2];
            *own = [own[0] + weight * slope, own[1] + weight];
        })?;
        let (mut holding, mut squares) = ([0u32; 3], [0.0; 2]);
        for &[_, controls, _, cases] in &sums {
            let held = [controls, cases, controls + cases];
            holding = std::array::from_fn(|i| holding[i] + u32::from(held[i] > 0.0));
            squares = [squares[0] + controls * controls, squares[1] + cases * cases];
        }
        // Only the order of magnitude of a row's pull matters, so some rows stand for all.
        let weights = units.people.weights();
        let rows = units.cells.iter().enumerate().step_by(1 + units.cells.len() / 256);
        let pulls = rows.map(|(row, &cell)| (weights.of(row).1 * slope(cell)).abs());
        let rounding = 1e-11 * pulls.fold(0.0, f64::max);
        Ok(Self { sums, holding: holding.map(f64::from), squares, rounding })
    }

    /// Obuchowski's (1997) variance is a x² + 2 c x y + b y² summed over clusters. Completing
    /// the square turns that into two components a cluster.
    pub fn components(&self, correction: Correction) -> impl Iterator<Item = [f64; 2]> {
        let [a, b, c] = self.holding.map(bessel);
        let (a, b) = if correction == Correction::ByClass { (a, b) } else { (c, c) };
        let (root, rest) = (a.sqrt(), (b - c * (c / a)).abs().sqrt());
        // A variance of 0 shows no design effect and no correlation, but one of 1e-34 would.
        let kept = |pull: f64| if pull.abs() < self.rounding { 0.0 } else { pull };
        self.sums.iter().map(move |&[x, _, y, _]| [root * x + c / root * y, rest * y].map(kept))
    }
}
