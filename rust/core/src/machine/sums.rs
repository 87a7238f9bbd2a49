//! Sums over long vectors.

use super::simd::vectorized;
use super::threads;

/// The sum of `term` over two vectors, in an order that no processor or thread count changes.
pub fn sum_over_pairs(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64 + Sync) -> f64 {
    const TASK: usize = 1 << 17;
    let parts = threads::map(a.chunks(TASK).zip(b.chunks(TASK)), |(a, b)| {
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
        let mut sums = [0.0; 16];
        vectorized!(for (a, b) in a.iter().zip(b) {
            (0..16).for_each(|lane| sums[lane] += term(a[lane], b[lane]));
        });
        sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum::<f64>()
    });
    parts.iter().sum()
}
