//! How far out in the confidence region a reading's limits lie: the normal deviate, with the
//! allowances for a small sample, weights and clusters.

use super::fitted::{Design, curvature};
use super::likelihood::{Information, quadratic_form};
use super::models::{Domain, Model};
use super::reading::{Quantity, Reading};
use crate::curve::df_of_sharing;
use crate::distributions::normal_quantile;
use crate::estimate::Confidence;
use crate::partial::Part;

/// Where nobody is seen, the likelihood ratio rules out an expected 1.9 people and an exact test 3.
/// This factor on the deviance makes that up.
const OF_NOBODY: f64 = 1.5;

// These were found by simulation.
/// Haphazard weights divide a deviate by 1 and this over the smaller class's size.
const HAPHAZARD: f64 = 3.0;
/// A deviate that takes both tails is shortened by at most this share, and by half of that at so
/// much [`Design::separation`].
const ONE_TAILED: [f64; 2] = [0.22, 12.0];
/// This far from 0, a true c is hardly ever rejected in favour of one further out.
const LOPSIDED: f64 = 0.2;

// The places of the proper model's indices.
const D_A: usize = 0;
pub(super) const C: usize = 1;
pub(super) const B: usize = 3;

/// Each is for the low limit and the high one. The interval holds all that they reach.
pub(super) struct Deviates {
    pub own: [f64; 2],
    /// The people of a void may be those of a missing stratum, so this allows for them alone.
    pub void: Option<[f64; 2]>,
    /// For the proper model's shape, along d_a = 0. There the area and the shape can each reject a
    /// true c, so nothing is spared.
    pub ledge: Option<[f64; 2]>,
}

impl Reading {
    pub(super) fn deviates(&self, confidence: Confidence) -> Deviates {
        let Design { df, lacking, haphazard, ref voids, .. } = self.fit.design;
        let stratum = match self.quantity {
            // It bends the curve as well as moving it, so it counts twice.
            Quantity::Index(_) => lacking.powf(2.0 * (1.0 - haphazard)),
            // The curve's own limits are moved for it.
            Quantity::Curve(_) => 1.0,
        };
        let ends = self.want_of_ends().map(f64::sqrt);
        let usual = product(self.designed(confidence, self.df_of_effect()), self.allowances());
        let is_shape = (self.fit.model, self.quantity) == (Model::Proper, Quantity::Index(C));
        Deviates {
            own: product(usual, [stratum; 2]),
            void: (!voids.is_empty()).then(|| product(usual, ends)),
            ledge: is_shape
                .then(|| product(self.designed(confidence, df), ends.map(|end| end.max(stratum)))),
        }
    }

    /// Student's deviate times the root of the design effect.
    fn designed(&self, confidence: Confidence, df: f64) -> [f64; 2] {
        let (t, least) = (confidence.with_df(df).z, self.least_deviate() * confidence.z);
        let z = t.min(confidence.z * self.fit.region().bartlett.sqrt());
        let (effects, leans) = (self.design_effects(), self.leans());
        [0, 1].map(|end| {
            // Under weights, t allows for a variance that is too low for want of heavy people. If
            // they all pull towards one limit, such a sample cannot miss at the other.
            let is_clustered = self.fit.design.trust.is_some();
            let spared = if is_clustered { 0.0 } else { leans[1 - end] - leans[end] };
            ((t + spared.clamp(0.0, 1.0) * (z - t)) * effects[end].sqrt()).max(least)
        })
    }

    /// A cluster effect is a ratio of two sums over the same pulls, so only the share that comes
    /// from sharing a cluster is uncertain. The binormal's parameters have no level to spare for
    /// that, since no bound holds them in, and the proper d_a spends its own on one tail.
    fn df_of_effect(&self) -> f64 {
        let Design { df, fewest, trust, .. } = self.fit.design;
        let is_bounded = matches!(self.quantity, Quantity::Index(_)) && self.fit.model.is_proper();
        let is_spent = (self.fit.model, self.quantity) == (Model::Proper, Quantity::Index(D_A));
        if is_bounded && !is_spent && trust.is_some() { df_of_sharing(df, fewest) } else { df }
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

    /// Factors on the deviates.
    fn allowances(&self) -> [f64; 2] {
        let own = match self.quantity {
            Quantity::Index(index) => self.one_tailed(index).map(|it| it * self.haphazard_share()),
            Quantity::Curve(Some(part)) if !self.quantity.is_whole_area() => {
                self.want_of_errors(part).map(f64::sqrt)
            }
            Quantity::Curve(_) => self.want_of_strata(),
        };
        match (self.fit.model, self.quantity) {
            // No bound holds these in, so their deviance runs higher than an area's.
            (Model::Binormal, Quantity::Index(_)) => product(own, [self.raised(); 2]),
            _ => own,
        }
    }

    /// The factor on a margin whose deviance runs higher in a small sample than the region allows.
    pub(super) fn raised(&self) -> f64 {
        (1.0 + 1.0 / self.fit.design.fewest).sqrt()
    }

    /// The share of each deviate that is left. The proper model can trade d_a for c, so until the
    /// data tell shapes apart, its region runs out to d_a = 0 and to the furthest c that the area
    /// allows. The limits on that side cannot miss, and the others take their tails too.
    fn one_tailed(&self, index: usize) -> [f64; 2] {
        let fit = &*self.fit;
        let taken = match (fit.model, index) {
            (Model::Proper, D_A) => [0.0, 1.0],
            (Model::Proper, C) => {
                let z = normal_quantile(0.95);
                let [low, high] = fit.region().limits(|[_, c]| c, fit.theta[C], Domain::Signed, z);
                [-low, high].map(|c| (c / LOPSIDED).clamp(0.0, 1.0))
            }
            _ => [0.0; 2],
        };
        let told = (fit.design.separation() / ONE_TAILED[1]).powi(2);
        taken.map(|taken| 1.0 - taken * ONE_TAILED[0] / (1.0 + told))
    }

    /// The deviance that a void adds is charged at the weight of those who would be there.
    fn want_of_ends(&self) -> [f64; 2] {
        let fit = &*self.fit;
        let exact = if let Quantity::Curve(_) = self.quantity { OF_NOBODY } else { 1.0 };
        fit.design.voids.iter().fold([1.0; 2], |factors, void| {
            let shares = fit.region().shares_of(void, |theta| self.quantity.at(fit.model, theta));
            let charge = void.heaviness * exact.powf(void.belief);
            [0, 1].map(|end| factors[end] + shares[end] * (charge - 1.0))
        })
    }

    /// A sample that misses a heavy person who is rated wrongly errs outward, away from a half. So
    /// unless weights come in strata, the outward limit needs less of what is allowed for them.
    fn want_of_strata(&self) -> [f64; 2] {
        let spared = self.haphazard_share();
        if self.value < 0.5 { [spared, 1.0] } else { [1.0, spared] }
    }

    /// The share of a deviate that is left where weights are mere noise. Their table holds more
    /// people than its effective size, so it is less often extreme than a real one so small.
    fn haphazard_share(&self) -> f64 {
        let Design { sizes, haphazard, .. } = self.fit.design;
        1.0 / (1.0 + HAPHAZARD * haphazard / sizes[0].min(sizes[1])).min(1.5)
    }

    /// A part of the curve is much like a share, so its inward limit takes [`OF_NOBODY`] if nobody is
    /// rated wrongly. That fades out by one and a half errors. A simultaneous band has it already.
    fn want_of_errors(&self, part: Part) -> [f64; 2] {
        let people = self.fit.design.sizes[part.focus.classes()[1]];
        [1.0 - self.value, self.value]
            .map(|wrong| ((OF_NOBODY - people * wrong / 3.0) / self.widening).max(1.0))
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
        self.leans().map(|lean| effect * (fit.design.inflation + lean) / twice)
    }

    fn leans(&self) -> [f64; 2] {
        match (self.quantity, self.fit.design.leans) {
            (Quantity::Curve(_), leans) => leans,
            // An index may move either way with the area.
            (Quantity::Index(_), [low, high]) => [low.max(high); 2],
        }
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

fn product(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] * b[0], a[1] * b[1]]
}
