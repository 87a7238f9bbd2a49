//! Numbers freed of their units, so that no square overflows and no offset costs digits.

use super::sample::{Sample, sum_rows};
use crate::curve::bessel;
use crate::machine::simd::vectorized;
use crate::machine::threads;

/// Values as `(value - centre) * scale`, which lies within ±1.
#[derive(Clone, Copy)]
pub struct Scaled<'a> {
    pub values: &'a [f64],
    pub centre: f64,
    pub scale: f64,
}

impl<'a> Scaled<'a> {
    /// None if there are no values, or one is not finite.
    pub fn new(values: &'a [f64]) -> Option<Self> {
        // A median, since one wild value would drag a mean so far that the rest lost their digits.
        let mut some: Vec<f64> = values.iter().step_by(values.len() / 64 + 1).copied().collect();
        some.sort_unstable_by(f64::total_cmp);
        let centre = *some.get(some.len() / 2)?;
        // As bits, magnitudes keep their order and NaN is the largest.
        let distance = move |value: &f64| (value - centre).abs().to_bits() as i64;
        let reach = threads::map(values.chunks(1 << 17), |values| {
            vectorized!(values.iter().map(distance).fold(0, i64::max))
        });
        let reach = f64::from_bits(reach.into_iter().max()? as u64);
        reach.is_finite().then(|| Self {
            values,
            centre,
            scale: 1.0 / reach.max(f64::MIN_POSITIVE),
        })
    }

    /// Whether some value, such as a code for "missing", dwarfs the gaps between most others.
    pub fn has_wild_value(&self) -> bool {
        let apart = || self.values.iter().filter(|&&value| value != self.centre);
        2 * apart().filter(|&&value| self.of(value).abs() < 1e-25).count() > apart().count()
    }

    #[inline(always)]
    pub fn of(&self, value: f64) -> f64 {
        (value - self.centre) * self.scale
    }
}

/// Values whose weighted mean in a sample is 0, and whose mean square is 1.
#[derive(Clone, Copy)]
pub struct Standardized<'a> {
    scaled: Scaled<'a>,
    mean: f64,
    /// Infinite if the values are all the same.
    per_deviation: f64,
}

impl<'a> Standardized<'a> {
    /// None if a value is not finite.
    pub fn new(sample: &Sample, values: &'a [f64]) -> Option<Self> {
        let scaled = Scaled::new(values)?;
        let mean = sample.mean(|row| scaled.of(values[row]));
        let variance = sample.mean(|row| (scaled.of(values[row]) - mean).powi(2));
        Some(Self::with_moments(scaled, mean, variance))
    }

    pub fn with_moments(scaled: Scaled<'a>, mean: f64, variance: f64) -> Self {
        Self { scaled, mean, per_deviation: 1.0 / variance.sqrt() }
    }

    /// Other values, in the same units.
    pub fn of<'b>(&self, values: &'b [f64]) -> Standardized<'b> {
        let Scaled { centre, scale, .. } = self.scaled;
        Standardized {
            scaled: Scaled { values, centre, scale },
            mean: self.mean,
            per_deviation: self.per_deviation,
        }
    }

    #[inline(always)]
    pub fn at(&self, row: usize) -> f64 {
        (self.scaled.of(self.scaled.values[row]) - self.mean) * self.per_deviation
    }

    /// In the values' own units, with the divisor n - 1.
    pub fn standard_deviation(&self, sample: &Sample) -> f64 {
        bessel(sample.kish_size()).sqrt() / self.per_deviation / self.scaled.scale
    }

    /// The weighted sum over the rows.
    pub fn sum(&self, weights: &[f64]) -> f64 {
        sum_rows(weights.len(), |row| [weights[row] * self.at(row)])[0]
    }
}
