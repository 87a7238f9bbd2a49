//! What clusters cost a part of the curve.

use crate::Curve;
use crate::area::{Area, spread_of_people};
use crate::estimate::{Confidence, is_below};

pub(super) struct Sharing {
    /// The factor by which clusters are taken to change the variance.
    pub effect: f64,
    /// A further one for the low and for the high limit. If a few clusters hold the people who
    /// pull the height that way, a sample without them understates the effect too.
    pub unseen: [f64; 2],
    df: f64,
}

impl Sharing {
    pub fn none(area: Area) -> Self {
        Self { effect: 1.0, unseen: [1.0; 2], df: area.df }
    }

    /// From the effect `measured` for this part. For the class along the range and then the other,
    /// `holding` is its number of clusters, and `shares` the share of it that keeps the height down.
    pub fn new(
        curve: &Curve,
        area: Area,
        measured: f64,
        holding: [f64; 2],
        shares: [f64; 2],
    ) -> Self {
        if !measured.is_finite() {
            let sizes = curve.kish_sizes();
            let as_copies = (sizes[0] / area.sizes[0]).max(sizes[1] / area.sizes[1]);
            return Self { effect: as_copies * area.inflation, ..Self::none(area) };
        }
        // A part rests on few people, who can hide how alike a cluster's rows are. Drawn a third of
        // the way to the whole area's, its effect is steadier, and has more degrees of freedom.
        let whole = area.variance / spread_of_people(curve)[0];
        let effect =
            libm::cbrt(measured * measured * if whole.is_normal() { whole } else { measured })
                .max(0.01);
        let unseen = [shares, shares.map(|share| 1.0 - share)].map(|shares| {
            let rare = (0..2).filter(|&class| !is_below(0.5, shares[class]));
            let clusters =
                rare.map(|class| holding[class] * shares[class]).fold(f64::INFINITY, f64::min);
            libm::pow(effect.max(1.0), 1.0 / (1.0 + clusters))
        });
        Self { effect: effect * area.inflation, unseen, df: 1.25 * area.clustered_df }
    }

    /// With this further factor on the variance. It never makes an interval narrower than that of
    /// independent rows.
    pub fn deviate(&self, confidence: Confidence, factor: f64) -> f64 {
        (confidence.with_df(self.df).z * factor.sqrt()).max(confidence.z / self.effect.sqrt())
    }
}
