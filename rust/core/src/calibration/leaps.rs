//! Where many people share a risk, a small error in their share can make the smooth curve leap.

use super::bins::ROUNDING;
use super::lowess::SPAN;
use super::risks::{Risks, Side};
use super::smooth::{Fit, Precision, Smooth};
use crate::Result;
use crate::estimate::union;

/// A move of fewer standard errors than this is left to the usual limits.
const LEAP: f64 = 2.0;

/// Whether a level's share of the people exceeds the `error` of such shares.
pub(super) fn is_common(share: f64, error: f64) -> bool {
    share > error * (1.0 + ROUNDING)
}

impl Risks<'_> {
    /// The standard error of a `share` of the people, as the design shows it for some levels.
    pub(super) fn error_of_share(
        &self,
        share: f64,
        is_within: impl Fn(usize) -> bool + Sync,
    ) -> Result<f64> {
        let seen = self.mean(self.levels(Side::Both), |level| [f64::from(is_within(level)); 2])?;
        Ok((seen.variance * share * (1.0 - share) / (seen.value * (1.0 - seen.value))).sqrt())
    }

    /// A line's window leaps if a run of common risks holds nearly its span. The population's
    /// windows may be the sample's at any span between these two.
    fn other_spans(&self) -> Result<Vec<f64>> {
        let largest = self.levels(Side::Both).map(|it| self.weight(it)).fold(0.0, f64::max);
        let is_largest = |level: &usize| self.weight(*level) >= largest * (1.0 - ROUNDING);
        let commonest = self.levels(Side::Both).find(is_largest);
        let error = self.error_of_share(SPAN, |level| Some(level) == commonest)?;
        let spans =
            [-1.0, 1.0].map(|sign| (SPAN + sign * self.confidence.z * error).clamp(0.0, 1.0));
        Ok(if is_common(largest / self.total(), error) { spans.to_vec() } else { vec![] })
    }
}

impl Fit<'_> {
    /// Widens the limits to those of each curve that this one could leap to.
    pub(super) fn allow_for_leaps(&self, on_grid: &[Precision], smooth: &mut Smooth) -> Result<()> {
        for span in self.risks.other_spans()? {
            let other = Fit::new(self.risks, span);
            let theirs = other.precisions()?;
            let has_leapt = |&point: &usize| {
                let errors = [on_grid[point], theirs[point]].map(|it| it.usual_errors);
                let level = self.grid[point];
                let step = (other.lines[level].fitted - self.lines[level].fitted).abs();
                errors.as_flattened().iter().all(|error| step > LEAP * error)
            };
            let leapt: Vec<usize> = (0..self.grid.len()).filter(has_leapt).collect();
            if leapt.is_empty() {
                continue;
            }
            let found = other.summary(&theirs)?;
            for point in leapt {
                let ([.., low, high], [.., other_low, other_high]) =
                    (&mut smooth.points[point], found.points[point]);
                [*low, *high] = union([*low, *high], [other_low, other_high]);
            }
            for (own, other) in smooth.distances.iter_mut().zip(found.distances) {
                own.limits = union(own.limits, other.limits);
            }
        }
        Ok(())
    }
}
