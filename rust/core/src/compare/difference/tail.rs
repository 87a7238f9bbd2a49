//! Margins beyond the usual confidence, on which small p-values rest.
//!
//! A measure's own margin levels off as its limit nears the end of its range, where the variance
//! vanishes. Two equal measures meet well short of those ends, and a count near one has a longer
//! tail than its variance says. So past 95%, a margin grows at least in proportion to the deviate.

use crate::estimate::{Confidence, Limits, Measure, is_below};

pub(super) fn is_far(confidence: Confidence) -> bool {
    is_below(Confidence::USUAL.z, confidence.z)
}

/// A measure's margins at this confidence, from its `own` there and those at the `usual` one.
pub(super) fn sustained(
    measure: &dyn Measure,
    own: Limits,
    usual: Limits,
    confidence: Confidence,
) -> Limits {
    let (growth, [lowest, highest]) = (confidence.z / Confidence::USUAL.z, measure.range());
    let mut least = usual.map(|margin| growth * margin);
    if lowest.is_finite() && highest.is_infinite() {
        // A ratio falls by factors, and so never to its lowest value.
        let room = measure.value() - lowest;
        least[0] = room * (1.0 - libm::pow(1.0 - usual[0] / room, growth));
    }
    [0, 1].map(|end| if least[end] > own[end] { least[end] } else { own[end] })
}

/// The confidence whose margins hold for a variance with 1 / `noise` degrees of freedom. Those at
/// the usual confidence already do, so only the further growth of Student's t counts. That is by
/// Wallace's (1959) approximation, since a test asks for it a dozen times.
pub(super) fn stretched(confidence: Confidence, noise: f64) -> Confidence {
    if !(is_far(confidence) && noise > 0.0) {
        return confidence;
    }
    let [asked, usual] = [confidence, Confidence::USUAL].map(|it| libm::expm1(noise * it.z * it.z));
    Confidence { z: Confidence::USUAL.z * (asked / usual).sqrt() }
}
