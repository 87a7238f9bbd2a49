//! The difference of two arms whose spreads are not pooled: they have unequal numbers of readers,
//! or only some readers in common.
//!
//! Under Obuchowski and Rockette's model, arms of m and n readers, k of them in both, differ with
//! variance [k D + (n - k) A + (m - k) B] / mn, plus the error that readers share. A and B are the
//! arms' mean squares of readers, and D is that of the k readers' own differences. This is the
//! published variance both for k = m = n and for k = 0.

use super::{Anova, Arms, Contrast};
use crate::readers::work::mean;

impl Anova<'_> {
    pub(super) fn unpooled(&self, pair: [usize; 2]) -> Contrast {
        let [first, second] = pair.map(|arm| &self.arms[arm][..]);
        let (paired, apart): (Vec<_>, Vec<_>) =
            each_with_each(first, second).partition(|&(a, b)| self.readers.are_one(a, b));
        let covariance = |(a, b)| self.figures.covariance(a, b);
        let block = |rows, columns| mean(each_with_each(rows, columns).map(covariance));
        let of_cases = block(first, first) + block(second, second) - 2.0 * block(first, second);
        let alone = pair.map(|arm| self.alone(arm));
        let shared = alone[0].covariances[2] + alone[1].covariances[2]
            - 2.0 * mean(apart.into_iter().map(covariance));
        let gaps = paired.iter().map(|&(a, b)| self.figures.values[a] - self.figures.values[b]);
        let arms = alone.each_ref().map(|arm| (arm.spread, arm.arms[0].len() as f64));
        let value = self.mean(pair[0]).value - self.mean(pair[1]).value;
        self.by_rules(value, spread(arms, &Vec::from_iter(gaps)), shared, of_cases)
    }
}

fn each_with_each<'a>(
    rows: &'a [usize],
    columns: &'a [usize],
) -> impl Iterator<Item = (usize, usize)> + 'a {
    rows.iter().flat_map(move |&row| columns.iter().map(move |&column| (row, column)))
}

/// The part of the variance that more readers would shrink, with Satterthwaite's degrees of freedom.
fn spread([(a, m), (b, n)]: [(f64, f64); 2], gaps: &[f64]) -> (f64, f64) {
    let k = gaps.len() as f64;
    if k < 2.0 {
        // One reader shows no gain from pairing. The degrees of freedom are those of equal spreads.
        let doubt = |count: f64| 1.0 / (count * count * (count - 1.0));
        return (a / m + b / n, (1.0 / m + 1.0 / n).powi(2) / (doubt(m) + doubt(n)));
    }
    let middle = mean(gaps.iter().copied());
    let d = gaps.iter().map(|gap| (gap - middle).powi(2)).sum::<f64>() / (k - 1.0);
    let terms = [(k * d, k), ((n - k) * a, m), ((m - k) * b, n)];
    let total: f64 = terms.iter().map(|term| term.0).sum();
    let doubt: f64 = terms.iter().map(|(term, count)| term * term / (count - 1.0)).sum();
    // The terms have readers in common, so their degrees of freedom cannot add up in full.
    (total / (m * n), (total * total / doubt).min(m + n - k - 1.0))
}
