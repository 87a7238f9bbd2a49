//! The point-biserial correlation of a curve that is read in parts.

use super::biserial::{Correlation, Pair, infinite_score, normal_maximum, sample_maximum};
use super::sample::Sample;
use super::scaled::{Scaled, Standardized};
use super::spread::Spread;
use crate::estimate::{Confidence, Estimate, Measure};
use crate::input::{CASE, CONTROL};
use crate::stream::Streamed;
use crate::{Curve, Result};

/// With its largest value for normal scores, and for these.
pub fn streamed_point_biserial(
    curve: &Streamed,
    confidence: Confidence,
) -> Result<(Estimate, [f64; 2])> {
    let whole = Sample::of_curve(&curve.empty)?;
    let normal = normal_maximum(whole.totals[CASE] / whole.total());
    let last = curve.n_levels() - 1;
    let [first, middle, last] = [0, last / 2, last].map(|level| curve.score(level));
    let landmarks = [first?, middle?, last?].map(|score| score.as_float());
    let sign = if landmarks[0] > landmarks[2] { -1.0 } else { 1.0 };
    let landmarks = landmarks.map(|score| sign * score);
    let Some(units) = Scaled::new(&landmarks) else {
        return Ok((infinite_score(), [normal, f64::NAN]));
    };
    let scores_of = |part: &Curve| -> Vec<f64> {
        (0..part.levels.len()).map(|level| sign * part.score(level).as_float()).collect()
    };

    let mean_of = |term: &(dyn Fn(f64) -> f64 + Sync)| {
        curve.sum(|part| {
            let scores = scores_of(part);
            Ok([Sample::of_curve(part)?.mean(|row| term(units.of(scores[row])))])
        })
    };
    let [mean] = mean_of(&|value| value)?;
    let [variance] = mean_of(&|value| (value - mean).powi(2))?;
    let standard = Standardized::with_moments(units, mean, variance);

    let [r, highest] = curve.sum(|part| {
        let (sample, scores) = (Sample::of_curve(part)?, scores_of(part));
        let pair = Pair::of(&sample, standard.of(&scores));
        let above = part.totals.blocks[0].above;
        let left = whole.totals[CASE] - above[CONTROL] - above[CASE];
        Ok([pair.r, if left > 0.0 { sample_maximum(&sample, &pair, left) } else { 0.0 }])
    })?;
    let r = r.clamp(-1.0, 1.0);
    let moments = curve.sum(|part| {
        let (sample, scores) = (Sample::of_curve(part)?, scores_of(part));
        let mut pair = Pair::of(&sample, standard.of(&scores));
        pair.r = r;
        sample.moments(|cell| pair.slope(cell))
    })?;
    let correlation = Correlation::new(r, Spread::new(&[CONTROL, CASE], moments), &whole);
    Ok((correlation.estimate(confidence), [normal, highest]))
}
