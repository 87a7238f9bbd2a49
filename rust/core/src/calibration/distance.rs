//! A distance from the truth that chance alone makes positive, such as the ICI.
//!
//! Its square behaves like a noncentral chi-square: noise adds to it as one side of a right
//! triangle does to the other.

use crate::distributions::{boundary, normal_quantile};
use crate::estimate::Confidence;

/// A squared distance of this many times that of chance is halfway to having an upper limit that
/// can miss it.
const DISCERNIBLE: f64 = 3.0;

/// Pairs are as they would be if the true distance were zero, and as the sample shows them.
pub(super) struct Distance {
    pub value: f64,
    /// What noise adds to the square, on average.
    pub chance: [f64; 2],
    /// The variance of the error in the direction in which the distance was found.
    pub variance: [f64; 2],
    /// How far that variance lies above their mean halfway between the two.
    pub bulge: f64,
    pub df: [f64; 2],
    /// An upper limit that is the far edge of a band can miss only true distances above about this.
    pub band: f64,
}

fn one_sided(confidence: Confidence) -> Confidence {
    Confidence { z: (-normal_quantile(2.0 * confidence.tail())).max(0.0) }
}

impl Distance {
    /// The [`Self::chance`] at zero that makes a 95% lower limit positive from this `value` on.
    /// With few degrees of freedom the value is first raised, by Student's t over the normal deviate.
    pub fn chance_for(value: f64, variance: f64, df: f64) -> f64 {
        let usual = Confidence::USUAL;
        let margin = one_sided(usual).with_df(df).z * (variance / 2.0).sqrt();
        (value * usual.with_df(df).z / usual.z - margin).max(0.0).powi(2)
    }

    /// The least true distance that could well have come out this large.
    ///
    /// No upper limit falls below a distance that is lost in the noise, so there the lower limit
    /// takes both tails, as in Feldman and Cousins's (1998) intervals.
    pub fn lowest(&self, confidence: Confidence) -> f64 {
        let (near, far) =
            (one_sided(confidence).with_df(self.df[0]).z, confidence.with_df(self.df[1]).z);
        let is_plausible = |distance: f64| {
            let way = distance / self.value;
            let [chance, variance] = [self.chance, self.variance]
                .map(|[at_zero, found]| at_zero + (found - at_zero) * way);
            let variance = variance + 4.0 * way * (1.0 - way) * self.bulge;
            let (square, chance) = (distance * distance, chance.max(f64::MIN_POSITIVE));
            let halfway = DISCERNIBLE * chance + self.band * self.band;
            let z = near + (far - near) * square / (square + halfway);
            // The root of a central chi-square has half the variance of a far noncentral one's.
            let variance = variance * (square + chance / 2.0) / (square + chance);
            self.value <= (square + chance).sqrt() + z * variance.sqrt()
        };
        if self.value == 0.0 || is_plausible(0.0) {
            return 0.0;
        }
        boundary(self.value, 0.0, is_plausible)
    }
}
