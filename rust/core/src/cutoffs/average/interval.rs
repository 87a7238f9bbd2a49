//! The interval of an average. It is found for the mean predictive value, and carried over.
//!
//! The mean hangs on the few people at the very end, and a sample that happens to lack a miss
//! there shows neither its bias nor its variance. So each limit comes from the sample with part of
//! a case and of a control added where they pull its way, much as Agresti and Coull add to a share.
//! It is then Wilson's limit, for as many people as that sample's variance implies. The mean
//! already runs high, so the high limit takes only the variance from the people added.

use super::Averaged;
use super::measure::Fit;
use crate::area::gap;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, union, wilson};

/// The part of a person that is added for the low and for the high limit. Both were set by
/// simulation, for a confidence of 95% and above.
const ADDED: [f64; 2] = [0.24, 0.06];

/// The same on a yes/no score, where the mean hangs on small counts and does not run high.
const ADDED_TO_COUNTS: [f64; 2] = [0.5, 1.0];

/// From 0 for a continuous score to 1 for a yes/no one, given the chance that two people tie.
pub(super) fn coarseness(ties: f64) -> f64 {
    (2.0 * gap(ties)).powi(4)
}

/// For the low and the high limit.
pub(super) fn parts_added(coarseness: f64) -> [f64; 2] {
    [0, 1].map(|side| ADDED[side].max(coarseness * ADDED_TO_COUNTS[side]))
}

impl Averaged {
    /// The variance that the mean would need, with the base held still, to account for this form's.
    fn variance_as_mean(&self, fit: &Fit) -> f64 {
        let (_, lean) = self.average.slopes(fit.mean, fit.base);
        let [mean, both, base] = fit.spread;
        (mean + lean * (2.0 * both + lean * base)).abs()
    }

    /// The mean's low (0) or high (1) limit and its complement, from one sample's mean and another's
    /// variance. It is restated for the observed base, so that this form's value stays what it is.
    fn mean_at(&self, side: usize, centre: &Fit, variance: f64, z: f64) -> [f64; 2] {
        let [mean, rest] = centre.mean;
        let people = mean * rest / (self.sample.inflation * variance);
        let limit = [wilson(mean, people, z)[side], wilson(rest, people, z)[1 - side]];
        self.average.rebased(limit, centre.base, self.observed.base)
    }

    /// This form's value at the low (0) or the high (1) limit of the mean.
    fn limit(&self, side: usize, confidence: Confidence) -> f64 {
        let (observed, bound) = (&self.observed, &self.bounds[side]);
        let z = confidence.with_df(self.sample.interval_df[side]).z;
        let [seen, added] = [observed, bound].map(|fit| self.variance_as_mean(fit));
        // Whole right calls, as a short scale adds, can dilute the variance behind the high limit.
        let diluted = if side == 1 { (seen - added).max(0.0) } else { 0.0 };
        let variance = added + self.coarseness * diluted;
        let cautious = self.mean_at(side, [bound, observed][side], variance, z);
        // At a lower confidence the added people count for less, so that the interval closes on the
        // estimate. Both limits move outward with it, and so does this, from the nearer to the further.
        let spared = 1.0 - (confidence.z / 1.95).powi(2).min(1.0);
        if spared == 0.0 {
            return self.average.value(cautious, observed.base);
        }
        let plain = self.mean_at(side, observed, seen, z);
        let plain = if plain[0].is_nan() { observed.mean } else { plain };
        if plain[side] <= cautious[side] {
            return self.average.value(cautious, observed.base);
        }
        // The two margins are mixed as variances are.
        let mean = [0, 1].map(|i| {
            let [far, near] = [cautious[i], plain[i]].map(|limit| limit - observed.mean[i]);
            let square = (1.0 - spared) * far * far + spared * near * near;
            observed.mean[i] + square.sqrt().copysign(far)
        });
        self.average.value(mean, observed.base)
    }
}

impl Measure for Averaged {
    fn value(&self) -> f64 {
        self.average.value(self.observed.mean, self.observed.base)
    }

    fn variance(&self) -> f64 {
        let (scale, _) = self.average.slopes(self.observed.mean, self.observed.base);
        let variance = scale * scale * self.variance_as_mean(&self.observed);
        if self.df() == 0.0 { f64::NAN } else { variance }
    }

    fn range(&self) -> Limits {
        self.average.range()
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        if self.value().is_nan() || self.df() == 0.0 {
            return NO_LIMITS;
        }
        let sides = if self.average.falls() { [1, 0] } else { [0, 1] };
        union(sides.map(|side| self.limit(side, confidence)), [self.value(); 2])
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let (value, mut notes) = (self.value(), vec![]);
        if value.is_infinite() {
            notes.push(format!(
                "{} is infinite: everyone without the outcome scores below everyone with it.",
                self.average.label
            ));
        }
        if self.df() == 0.0 {
            let needs = match self.observed.base.contains(&0.0) {
                true => "both cases and controls",
                false => "two clusters with cases and two with controls",
            };
            notes.push(format!("There is no interval: it needs {needs}."));
        }
        notes.extend(self.prevalence.map(|prevalence| {
            format!("Restated for a base rate of {}, taken as known.", prevalence.classes()[1])
        }));
        let (se, limits) = (self.variance().sqrt(), self.limits(confidence));
        Estimate { value, se, limits, method: "delta method, adjusted Wilson".into(), notes }
    }

    /// The fewest of the hits, the misses, and the misses that the mean's complement is made of.
    fn support(&self) -> f64 {
        let Fit { mean: [mean, rest], base: [base, others], .. } = self.observed;
        let [hits, misses] = self.average.end.turn(self.sample.sizes);
        (hits * mean.min(rest)).min(misses * (rest * base / others).min(1.0))
    }

    /// The estimate runs high, and replicates show only part of that.
    fn support_of_bootstrap(&self) -> f64 {
        self.support() / 4.0
    }

    fn df(&self) -> f64 {
        self.sample.df
    }
}
