//! Figures of merit with their covariance matrix: all that an analysis of variance needs.

use crate::readers::merit::Grounds;

/// A weighted sum of figures, each by its number.
pub type Terms = Vec<(usize, f64)>;

#[derive(Clone)]
pub struct Figures {
    pub values: Vec<f64>,
    pub(in crate::readers) grounds: Vec<Grounds>,
    /// Row after row.
    pub covariances: Vec<f64>,
}

impl Figures {
    /// `covariance` is asked for the lower triangle only.
    pub(super) fn new(
        values: Vec<f64>,
        grounds: Vec<Grounds>,
        covariance: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let count = values.len();
        let mut covariances = vec![0.0; count * count];
        for (row, column) in (0..count).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            let value = covariance(row, column);
            (covariances[row * count + column], covariances[column * count + row]) = (value, value);
        }
        Self { values, grounds, covariances }
    }

    pub fn covariance(&self, a: usize, b: usize) -> f64 {
        self.covariances[a * self.values.len() + b]
    }

    /// New figures, each a weighted sum of these: a mean over occasions, say, or a difference.
    pub fn combine(&self, sums: &[Terms]) -> Self {
        let value = |terms: &Terms| terms.iter().map(|&(i, weight)| weight * self.values[i]).sum();
        let grounds = |terms: &Terms| {
            Grounds::of_sum(terms.iter().map(|&(i, weight)| (&self.grounds[i], weight)))
        };
        Self::new(sums.iter().map(value).collect(), sums.iter().map(grounds).collect(), |a, b| {
            let against =
                |i| sums[b].iter().map(|&(j, weight)| weight * self.covariance(i, j)).sum::<f64>();
            sums[a].iter().map(|&(i, weight)| weight * against(i)).sum()
        })
    }
}
