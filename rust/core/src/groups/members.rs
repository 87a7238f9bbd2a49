//! The rows of each group.

use super::study::{Score, Study};
use crate::count::dense_ranks;
use crate::input::{Numbers, Rows, Weights};
use crate::machine::memory;
use crate::{Error, Result};

/// The rows in order of their groups.
pub struct Partition {
    order: Vec<u32>,
    /// Where each group starts in that order, and where the last one ends.
    starts: Vec<usize>,
    /// Each row's cluster, and whether each cluster is in several groups.
    clusters: Option<(Vec<u32>, Vec<bool>)>,
    strata: Option<Vec<u32>>,
}

impl Partition {
    /// A counting sort.
    pub fn new(study: &Study) -> Result<Self> {
        let mut starts = vec![0; study.n_groups + 1];
        study.groups.iter().for_each(|&group| starts[group as usize + 1] += 1);
        if starts[1..].contains(&0) {
            return Err(Error::Unclean);
        }
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let (mut next, mut order) = (starts.clone(), memory::zeros(study.groups.len())?);
        for (row, &group) in (0..).zip(study.groups) {
            order[next[group as usize]] = row;
            next[group as usize] += 1;
        }
        let clusters = study.cluster.map(dense_ranks).transpose()?.map(|(ids, count)| {
            let (mut home, mut is_shared) = (vec![None; count], vec![false; count]);
            for (&id, &group) in ids.iter().zip(study.groups) {
                is_shared[id as usize] |= *home[id as usize].get_or_insert(group) != group;
            }
            (ids, is_shared)
        });
        let strata = study.follow_up.and_then(|(follow_up, _)| follow_up.strata);
        let strata = strata.map(dense_ranks).transpose()?.map(|(ids, _)| ids);
        Ok(Self { order, starts, clusters, strata })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn rows(&self, group: usize) -> &[u32] {
        &self.order[self.starts[group]..self.starts[group + 1]]
    }

    /// Infinite if rows are independent.
    pub fn n_clusters(&self) -> f64 {
        self.clusters.as_ref().map_or(f64::INFINITY, |(_, is_shared)| is_shared.len() as f64)
    }

    pub fn members(&self, study: &Study, group: usize) -> Members<'_> {
        let rows = self.rows(group);
        let clusters = self.clusters.as_ref().map(|(ids, is_shared)| {
            // Numbered afresh, so that a group costs no more than its own rows.
            let mut by_id = Vec::from_iter(gather(ids, rows).into_iter().zip(0u32..));
            by_id.sort_unstable();
            let mut own = OwnClusters { ids: vec![0; rows.len()], count: 0, shared: vec![] };
            for cluster in by_id.chunk_by(|a, b| a.0 == b.0) {
                let id = cluster[0].0;
                cluster.iter().for_each(|&(_, row)| own.ids[row as usize] = own.count);
                own.shared.extend(is_shared[id as usize].then_some((own.count, id)));
                own.count += 1;
            }
            own
        });
        Members {
            group: group as u32,
            rows,
            classes: rows
                .iter()
                .map(|&row| study.scores[0].cells[row as usize] as u8 % 2)
                .collect(),
            count: study.weights.count.map(|count| gather(count, rows)),
            sampling: study.weights.sampling.map(|sampling| gather(sampling, rows)),
            clusters,
            strata: self.strata.as_ref().map(|strata| gather(strata, rows)),
        }
    }
}

fn gather<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

/// What every score of one group has in common.
pub struct Members<'a> {
    pub group: u32,
    rows: &'a [u32],
    classes: Vec<u8>,
    count: Option<Vec<f64>>,
    sampling: Option<Vec<f64>>,
    pub clusters: Option<OwnClusters>,
    pub strata: Option<Vec<u32>>,
}

pub struct OwnClusters {
    ids: Vec<u32>,
    pub count: u32,
    /// Of each cluster that is in other groups too: its number here, and among everyone's.
    pub shared: Vec<(u32, u32)>,
}

/// How many observations a group has of each kind, whatever they weigh.
#[derive(Debug, Clone, Copy, Default)]
pub struct Headcount {
    pub total: f64,
    pub cases: f64,
    pub controls: f64,
    pub censored: f64,
    pub competing: f64,
    /// 0 without clusters.
    pub clusters: f64,
}

impl Members<'_> {
    /// The group's part of a column.
    pub fn own<T: Copy>(&self, values: &[T]) -> Vec<T> {
        gather(values, self.rows)
    }

    /// Each row's level among everyone's scores.
    pub fn levels(&self, score: &Score) -> Vec<u32> {
        self.rows.iter().map(|&row| score.cells[row as usize] / 2).collect()
    }

    pub fn weights(&self) -> Weights<'_> {
        Weights { count: self.count.as_deref(), sampling: self.sampling.as_deref() }
    }

    pub fn with_scores<'a>(&'a self, scores: Numbers<'a>) -> Rows<'a> {
        Rows {
            weights: self.weights(),
            cluster: self.clusters.as_ref().map(|clusters| Numbers::U32(&clusters.ids)),
            ..Rows::plain(Numbers::U8(&self.classes), scores)
        }
    }

    /// How many observations each of `bands` holds, given each row's band.
    pub fn people_by(&self, bands: usize, band: impl Fn(usize) -> usize) -> Vec<f64> {
        let (mut people, weights) = (vec![0.0; bands], self.weights());
        (0..self.rows.len()).for_each(|row| people[band(row)] += weights.of(row).0);
        people
    }

    /// How many observations that weigh anything lie below a cut, and from it up.
    pub fn rated(&self, score: &Score, cut: usize) -> [f64; 2] {
        let people = self.people_by(3, |row| match self.weights().of(row).1 > 0.0 {
            true => usize::from(score.cells[self.rows[row] as usize] as usize / 2 >= cut),
            false => 2,
        });
        [people[0], people[1]]
    }

    /// Over the observations that weigh anything, each counting alike.
    pub fn plain_mean(&self, values: &[f64]) -> f64 {
        let (sum, total) =
            values.iter().enumerate().fold((0.0, 0.0), |(sum, total), (row, value)| {
                let (people, weight) = self.weights().of(row);
                if weight > 0.0 { (sum + people * value, total + people) } else { (sum, total) }
            });
        sum / total
    }

    /// As if nobody were censored.
    pub fn headcount(&self) -> Headcount {
        let people = self.people_by(2, |row| usize::from(self.classes[row]));
        Headcount {
            total: people[0] + people[1],
            controls: people[0],
            cases: people[1],
            clusters: self.clusters.as_ref().map_or(0.0, |clusters| f64::from(clusters.count)),
            ..Headcount::default()
        }
    }

    pub fn shares_clusters(&self) -> bool {
        self.clusters.as_ref().is_some_and(|clusters| !clusters.shared.is_empty())
    }
}
