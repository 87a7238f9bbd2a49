//! The interval of one value. Near the end of the scale it needs more than a standard error.

use super::{Merit, NOISE, SIGNAL, Summary};
use crate::area::{Area, Lean};
use crate::estimate::{Confidence, Limits, Measure};
use crate::partial::Focus;
use crate::table::{Proportion, ProportionMethod};

impl Merit {
    /// `sizes` are the numbers of cases on each side.
    pub(in crate::readers) fn limits(
        &self,
        value: f64,
        variance: f64,
        sizes: [f64; 2],
        confidence: Confidence,
    ) -> Limits {
        let (variance, [lowest, highest]) = (variance.max(0.0), self.range());
        if highest.is_infinite() {
            // The score interval of a count, which varies no less than a Poisson one.
            let pull = confidence.z.powi(2) * (variance / value).max(1.0 / sizes[NOISE]);
            let reach = (pull * (value + pull / 4.0)).sqrt();
            return [(value + pull / 2.0 - reach).max(0.0), value + pull / 2.0 + reach];
        }
        let span = highest - lowest;
        let (share, variance) =
            (((value - lowest) / span).clamp(0.0, 1.0), variance / (span * span));
        if matches!(self.summary, Summary::Area | Summary::Fitted(_)) && self.part().is_none() {
            return Area::of_people(share, variance, sizes, sizes, Lean::default())
                .limits(confidence);
        }
        let of_noise = self.part().is_some_and(|part| part.focus == Focus::Sensitivity);
        let side = self.only_side().unwrap_or(if of_noise { NOISE } else { SIGNAL });
        // As a share of so many independent cases, and never of more than there are.
        let alike = share * (1.0 - share) / variance;
        let cases = if alike > 0.0 { alike.min(sizes[side]) } else { sizes[side] };
        let limits =
            Proportion::plain(share, cases).limits(ProportionMethod::AgrestiCoull, confidence);
        limits.map(|limit| lowest + span * limit)
    }
}
