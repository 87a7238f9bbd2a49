//! How far out in the confidence region a reading's limits lie: the normal deviate, with the
//! allowances for a small sample, weights and clusters.

use super::fitted::{Design, curvature};
use super::likelihood::{Information, quadratic_form};
use super::models::Model;
use super::reading::{Quantity, Reading};
use crate::curve::df_of_sharing;
use crate::estimate::Confidence;
use crate::partial::Part;

// Both were found by simulation.
/// Haphazard weights divide a deviate by 1 and this over the smaller class's size.
const HAPHAZARD: f64 = 3.0;
/// The upper deviate of the proper model's d_a is shortened by at most this share, and by half of
/// that at so much [`Design::separation`].
const ONE_TAILED: [f64; 2] = [0.24, 26.0];

// The places of the proper model's indices.
const D_A: usize = 0;
const C: usize = 1;

impl Reading {
    /// For the low limit and the high one.
    pub(super) fn deviates(&self, confidence: Confidence) -> [f64; 2] {
        let z = confidence.with_df(self.df_of_effect()).z;
        let (least, effects) = (self.least_deviate() * confidence.z, self.design_effects());
        let allowances = self.allowances();
        [0, 1].map(|end| (z * effects[end].sqrt()).max(least) * allowances[end].sqrt())
    }

    /// A cluster effect is a ratio of two sums over the same pulls, so only the share that comes
    /// from sharing a cluster is uncertain. The binormal's parameters have no level to spare for
    /// that, since no bound holds them in.
    fn df_of_effect(&self) -> f64 {
        let Design { df, fewest, trust, .. } = self.fit.design;
        let is_bounded = matches!(self.quantity, Quantity::Index(_)) && self.fit.model.is_proper();
        if is_bounded && trust.is_some() { df_of_sharing(df, fewest) } else { df }
    }

    /// As a share of the normal deviate. A sandwich runs low in small samples, so it may narrow the
    /// interval only to that of a sample between the effective size and the people.
    fn least_deviate(&self) -> f64 {
        let Design { sizes, fewest, .. } = self.fit.design;
        match self.quantity {
            _ if self.fit.is_huge() => 0.0,
            Quantity::Curve(_) => (sizes[0].min(sizes[1]) / fewest).min(1.0).sqrt().sqrt(),
            Quantity::Index(_) => self.least_effect().sqrt(),
        }
    }

    /// An index's sandwich variance over that of the same pulls at the effective sizes. Both lack
    /// the same rare cells, so it is far steadier than a ratio to the model's variance.
    fn own_effect(&self) -> f64 {
        let fit = &*self.fit;
        // With one parameter held, every index goes by the other.
        let gradient = match fit.is_free {
            [true, true] => self.quantity.gradient(fit.model, fit.theta, fit.is_free),
            _ => [1.0; 2],
        };
        let [with, without] =
            [fit.covariance, fit.undesigned].map(|it| quadratic_form(gradient, it, gradient));
        Some(with / without).filter(|it| it.is_finite() && *it > 0.0).unwrap_or(1.0)
    }

    /// The effective sizes are the area's, and clusters cost a curve's shape less than its height.
    /// That gain is believed in part, and not at all as a cluster's rows come to be copies.
    fn least_effect(&self) -> f64 {
        let Design { trust, df, fewest, .. } = self.fit.design;
        let believed = |trust: f64| 1.0 + trust * (self.own_effect() - 1.0);
        trust.map_or(1.0, |trust| believed(trust).max((df + 1.0) / fewest).min(1.0))
    }

    /// Factors on the deviance at the low limit and the high one.
    fn allowances(&self) -> [f64; 2] {
        let Design { fewest, lacking, haphazard, .. } = self.fit.design;
        // A missing stratum bends the curve as well as moving it, so it counts twice.
        let stratum = lacking.powf(4.0 * (1.0 - haphazard));
        let own = match self.quantity {
            Quantity::Index(index) => {
                // No bound holds the binormal's in, so their deviance runs higher than an area's.
                let unbounded = if self.fit.model.is_proper() { 1.0 } else { 1.0 + 1.0 / fewest };
                self.index_shares(index).map(|share| unbounded * stratum * share * share)
            }
            Quantity::Curve(Some(part)) if !self.quantity.is_whole_area() => {
                self.want_of_errors(part)
            }
            Quantity::Curve(_) => self.want_of_strata(),
        };
        // The people of a void may be those of that stratum, who are allowed for already.
        let ends = self.want_of_ends();
        [0, 1].map(|end| own[end] * (ends[end] / stratum).max(1.0))
    }

    /// The share of each deviate that is left.
    fn index_shares(&self, index: usize) -> [f64; 2] {
        let share = self.haphazard_share();
        match (self.fit.model, index) {
            // The proper model can trade d_a for c, so until the data tell shapes apart, the lower
            // limit of d_a is 0 and cannot miss. The upper one then takes its tail too.
            (Model::Proper, D_A) => {
                let told = (self.fit.design.separation() / ONE_TAILED[1]).powi(2);
                [share, share * (1.0 - ONE_TAILED[0] / (1.0 + told))]
            }
            // Near d_a = 0 the area and the shape can each reject a true c, so it has none to spare.
            (Model::Proper, C) => [1.0; 2],
            _ => [share; 2],
        }
    }

    /// The deviance that a void adds is charged at the weight of those who would be there.
    fn want_of_ends(&self) -> [f64; 2] {
        let fit = &*self.fit;
        fit.design.voids.iter().fold([1.0; 2], |factors, void| {
            let shares = fit.region().shares_of(void, |theta| self.quantity.at(fit.model, theta));
            [0, 1].map(|end| factors[end] + shares[end] * (void.heaviness - 1.0))
        })
    }

    /// A sample that misses a heavy person who is rated wrongly errs outward, away from a half. So
    /// unless weights come in strata, the outward limit needs less of what is allowed for them.
    fn want_of_strata(&self) -> [f64; 2] {
        let spared = self.haphazard_share().powi(2);
        if self.value < 0.5 { [spared, 1.0] } else { [1.0, spared] }
    }

    /// The share of a deviate that is left where weights are mere noise. Their table holds more
    /// people than its effective size, so it is less often extreme than a real one so small.
    fn haphazard_share(&self) -> f64 {
        let Design { sizes, haphazard, .. } = self.fit.design;
        1.0 / (1.0 + HAPHAZARD * haphazard / sizes[0].min(sizes[1])).min(1.5)
    }

    /// A part of the curve is much like a share. When nobody is rated wrongly, the likelihood ratio
    /// rules out an expected 1.9 errors where an exact test needs 3. This makes that up at the
    /// inward limit, and fades out by one and a half errors. A simultaneous band reaches 3 as it is.
    fn want_of_errors(&self, part: Part) -> [f64; 2] {
        let people = self.fit.design.sizes[part.focus.classes()[1]];
        [1.0 - self.value, self.value]
            .map(|wrong| ((1.5 - people * wrong / 3.0) / self.widening).max(1.0))
    }

    /// Rao and Scott's correction: this estimate's variance over what the region supposes, at
    /// each limit.
    fn design_effects(&self) -> [f64; 2] {
        let (fit, region) = (&*self.fit, self.fit.region());
        if !fit.is_resized() {
            return [1.0; 2];
        }
        let effect = match self.quantity {
            Quantity::Index(_) if !fit.is_huge() => match fit.design.trust {
                Some(_) => self.own_effect().max(self.least_effect()),
                None => self.own_effect(),
            },
            _ => self.over_supposed().unwrap_or(1.0),
        };
        // Student's t has made the allowance for a small sample that the region would make again.
        let twice = if fit.design.df.is_finite() { region.bartlett } else { 1.0 };
        let leans = match (self.quantity, fit.design.leans) {
            (Quantity::Curve(_), leans) => leans,
            // An index may move either way with the area.
            (Quantity::Index(_), [low, high]) => [low.max(high); 2],
        };
        leans.map(|lean| effect * (fit.design.inflation + lean) / twice)
    }

    /// The variance over the model's own in the table that stands in.
    fn over_supposed(&self) -> Option<f64> {
        let (fit, region) = (&*self.fit, self.fit.region());
        let is_free = region.maximum.is_free();
        let supposed = curvature(region.likelihood(), &region.maximum, Information::Expected).map(
            |(peak, inverse)| {
                let gradient = self.quantity.gradient(fit.model, peak.theta, is_free);
                quadratic_form(gradient, inverse, gradient)
            },
        );
        let effect = supposed.map(|supposed| self.variance / supposed);
        effect.filter(|effect| effect.is_finite() && is_free == fit.is_free)
    }
}
