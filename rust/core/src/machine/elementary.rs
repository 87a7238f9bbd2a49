//! Functions in plain arithmetic: they vectorise, and every processor rounds them alike.

use std::f64::consts::LOG2_E;

/// For x up to 700. It stops falling at 1e-200, well before products become slow subnormal numbers.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, which lands in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, the first so short that its multiples are exact.
    const LN_2: [f64; 2] = [0.693_359_375, -2.121_944_400_546_905_8e-4];
    const SERIES: [f64; 14] = {
        let (mut terms, mut i) = ([1.0; 14], 1);
        while i < terms.len() {
            terms[i] = terms[i - 1] / i as f64;
            i += 1;
        }
        terms
    };
    let x = if x < -460.0 { -460.0 } else { x };
    let rounded = x * LOG2_E + ROUNDER;
    let halvings = rounded - ROUNDER;
    let rest = (x - halvings * LN_2[0]) - halvings * LN_2[1];
    polynomial(&SERIES, rest) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// For x from 0 to 1/3.
#[inline(always)]
pub fn atanh(x: f64) -> f64 {
    const SERIES: [f64; 16] = {
        let (mut terms, mut i) = ([1.0; 16], 1);
        while i < terms.len() {
            terms[i] /= (2 * i + 1) as f64;
            i += 1;
        }
        terms
    };
    // The speck keeps powers of a tiny x from becoming subnormal.
    x * polynomial(&SERIES, x * x + 1e-40)
}

/// Horner's rule on pairs of terms, which halves the chain that each step waits for.
#[inline(always)]
fn polynomial<const N: usize>(terms: &[f64; N], x: f64) -> f64 {
    let mut sum = terms[N - 2] + terms[N - 1] * x;
    for pair in (0..N / 2 - 1).rev() {
        sum = sum * (x * x) + (terms[2 * pair] + terms[2 * pair + 1] * x);
    }
    sum
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_maths_library() {
        for x in (-40_000..=60_000).map(|step| f64::from(step) * 0.0113) {
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 1e-15, "{x}");
        }
    }
}
