//! The test that an indicator is the same in every group.
//!
//! The statistic is the groups' sum of squares, weighted by their sizes. Its expectation and its
//! degrees of freedom follow from their covariance (Box 1954), so no matrix is inverted and no
//! group's weight hangs on its own noisy variance. That covariance is taken in two ways, and the
//! larger p-value stands:
//!
//! - from one variance pooled over the groups, which for shares gives Pearson's chi-square. It
//!   guards against a small group that shows no spread by luck.
//! - from each group's own variance, as in Brown and Forsythe's (1974) F. It guards against
//!   groups that are alike in the indicator and yet differ in its variance. Here a group counts
//!   for less if that is barely known, or its noise would drown what all the others show.

use super::correlations::Correlations;
use super::evidence::{Evidence, mean_and_squares, within};
use crate::distributions::f_tail;

#[derive(Debug, Clone)]
pub struct Homogeneity {
    /// An F ratio.
    pub statistic: f64,
    pub df: [f64; 2],
    pub pvalue: f64,
    pub notes: Vec<String>,
    /// Between two groups' estimates, on average. NaN if that was too much work.
    pub(super) mean_correlation: f64,
}

impl Homogeneity {
    pub(super) fn new(evidence: &[Evidence], correlations: &Correlations) -> Self {
        if evidence.len() < 2 {
            return Self::none(
                "There is no test: it needs two groups in which this has a variance.",
            );
        }
        if correlations.are_too_many() {
            return Self::none(
                "There is no test: so many groups share each cluster that their covariance would take too long. Use fewer groups.",
            );
        }
        let (values, sizes): (Vec<_>, Vec<_>) =
            evidence.iter().map(|own| (own.value, own.size.precision)).unzip();
        let alike = Squares::new(&values, &sizes, |_, _| 1.0);
        // df / (df + 2) is the part of a squared variance that is not noise.
        let trusted = |(size, own): (&f64, &Evidence)| size / (1.0 + 2.0 / own.df);
        let weights = Vec::from_iter(sizes.iter().zip(evidence).map(trusted));
        let own = Squares::new(&values, &weights, |at, weight| weight * evidence[at].variance);
        let [of_alike, of_own] = Moments::of([&alike, &own], correlations);

        let (within, within_df) = within(evidence);
        let pooled = (within + alike.sum) / (within_df + of_alike.mean);
        let by_pooled = Self::of(alike.sum, pooled * of_alike.mean, [of_alike.df(), f64::INFINITY]);
        let (sum, noise) =
            own.parts().zip(evidence).fold((0.0, 0.0), |(sum, noise), (part, own)| {
                (sum + part, noise + part * part / own.df)
            });
        let own_df = (sum * sum / noise).min(of_own.df() * (correlations.n_clusters - 1.0));
        let by_own = Self::of(own.sum, of_own.mean, [of_own.df(), own_df]);

        let mean_correlation = match correlations.are_all_zero() {
            true => 0.0,
            false => (of_alike.of_mean - 1.0) / (alike.direction.iter().sum::<f64>().powi(2) - 1.0),
        };
        let test = if sum > 0.0 && by_own.pvalue > by_pooled.pvalue { by_own } else { by_pooled };
        Self { mean_correlation, ..test }
    }

    fn of(squares: f64, expected: f64, df: [f64; 2]) -> Self {
        // No difference is no evidence, even where nothing varies.
        let statistic = if squares > 1e-24 { squares / expected } else { 0.0 };
        let pvalue = f_tail(statistic, df[0], df[1]);
        Self { statistic, df, pvalue, notes: vec![], mean_correlation: 0.0 }
    }

    fn none(why: &str) -> Self {
        let nan = f64::NAN;
        Self {
            statistic: nan,
            df: [nan; 2],
            pvalue: nan,
            notes: vec![why.into()],
            mean_correlation: nan,
        }
    }
}

/// A weighted sum of squares about the mean.
struct Squares {
    sum: f64,
    /// The mean's, of length 1.
    direction: Vec<f64>,
    /// The standard deviations of the estimates times the roots of their weights.
    scales: Vec<f64>,
}

impl Squares {
    /// `variance` gives the square of a scale from the group's place and weight.
    fn new(values: &[f64], weights: &[f64], variance: impl Fn(usize, f64) -> f64) -> Self {
        let total: f64 = weights.iter().sum();
        let each = weights.iter().enumerate();
        let (direction, scales) = each
            .map(|(at, &weight)| ((weight / total).sqrt(), variance(at, weight).sqrt()))
            .unzip();
        Self { sum: mean_and_squares(values, weights).1, direction, scales }
    }

    /// What each group is expected to add, if they are independent.
    fn parts(&self) -> impl Iterator<Item = f64> {
        let each = self.direction.iter().zip(&self.scales);
        each.map(|(along, scale)| (1.0 - along * along) * scale * scale)
    }
}

/// Of a sum of squares, if the estimates times the roots of their weights have the covariance S.
/// With P the projection that takes out their mean, they are traces of PS and of its square.
#[derive(Clone, Copy)]
struct Moments {
    mean: f64,
    half_variance: f64,
    /// The variance along the mean.
    of_mean: f64,
    groups: f64,
}

impl Moments {
    /// For two at once, since the correlations are the work.
    fn of(both: [&Squares; 2], correlations: &Correlations) -> [Self; 2] {
        let mut sums = [[0.0; 4]; 2];
        correlations.each_row(|place, row| {
            for (one, [trace, squares, along, along_squared]) in both.iter().zip(&mut sums) {
                let Squares { scales, direction, .. } = one;
                let mut with_mean = 0.0;
                for &(other, correlation) in row {
                    let covariance = scales[place] * correlation * scales[other];
                    *squares += covariance * covariance;
                    with_mean += covariance * direction[other];
                }
                *trace += scales[place].powi(2);
                *along += direction[place] * with_mean;
                *along_squared += with_mean * with_mean;
            }
        });
        sums.map(|[trace, squares, along, along_squared]| Self {
            mean: (trace - along).max(0.0),
            half_variance: squares - 2.0 * along_squared + along * along,
            of_mean: along,
            groups: both[0].scales.len() as f64,
        })
    }

    /// Of the chi-square that has the same mean and variance, once scaled.
    fn df(self) -> f64 {
        (self.mean * self.mean / self.half_variance).max(1.0).min(self.groups - 1.0)
    }
}
