//! The correlations between groups' estimates, which come from the clusters that they share.
//!
//! The matrix is never held: with many groups it is large, and most of it is 0.

use super::evidence::Evidence;

/// Products of two pulls, which come to a few seconds' work.
const MOST_PRODUCTS: usize = 2_000_000_000;

pub struct Correlations<'a> {
    evidence: &'a [Evidence],
    /// Every shared cluster's pulls, each with its group's place, cluster after cluster.
    pulls: Vec<(u32, f64)>,
    starts: Vec<usize>,
    /// Of everyone. Infinite if rows are independent.
    pub n_clusters: f64,
}

impl<'a> Correlations<'a> {
    pub fn new(evidence: &'a [Evidence], n_clusters: f64) -> Self {
        let all = || evidence.iter().flat_map(|own| &own.pulls);
        let bound = all().map(|&(cluster, _)| cluster as usize + 1).max().unwrap_or(0);
        let mut starts = vec![0; bound + 1];
        all().for_each(|&(cluster, _)| starts[cluster as usize + 1] += 1);
        (1..starts.len()).for_each(|cluster| starts[cluster] += starts[cluster - 1]);
        let (mut next, mut pulls) = (starts.clone(), vec![(0, 0.0); starts[bound]]);
        for (place, own) in (0..).zip(evidence) {
            for &(cluster, pull) in &own.pulls {
                pulls[next[cluster as usize]] = (place, pull);
                next[cluster as usize] += 1;
            }
        }
        Self { evidence, pulls, starts, n_clusters }
    }

    pub fn are_all_zero(&self) -> bool {
        self.pulls.is_empty()
    }

    pub fn are_too_many(&self) -> bool {
        self.starts.windows(2).map(|ends| (ends[1] - ends[0]).pow(2)).sum::<usize>() > MOST_PRODUCTS
    }

    /// Visits each group's place with its correlations that may not be 0, its own 1 among them.
    pub fn each_row(&self, mut visit: impl FnMut(usize, &[(usize, f64)])) {
        let (mut sums, mut row) = (vec![None; self.evidence.len()], vec![]);
        for (place, own) in self.evidence.iter().enumerate() {
            row.clear();
            for &(cluster, pull) in &own.pulls {
                let sharing = self.starts[cluster as usize]..self.starts[cluster as usize + 1];
                for &(other, its_pull) in &self.pulls[sharing] {
                    *sums[other as usize].get_or_insert_with(|| {
                        row.push((other as usize, 0.0));
                        0.0
                    }) += pull * its_pull;
                }
            }
            row.iter_mut().for_each(|(other, sum)| *sum = sums[*other].take().unwrap_or(0.0));
            row.retain(|&(other, _)| other != place);
            row.push((place, 1.0));
            visit(place, &row);
        }
    }
}
