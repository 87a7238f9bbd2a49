//! The difference between two measures, and its default interval.

mod curves;
mod significance;
mod tail;

use std::ops::Deref;
use std::sync::OnceLock;

pub use curves::Samples;

use super::alike::{self, Alike};
use super::doubt::{Doubt, agreement, least_margin};
use super::paired::tango;
use crate::estimate::{Confidence, Estimate, Limits, Measure, is_below};
use crate::ladder::Ladder;

/// Below this many degrees of freedom, Student's t soon takes a limit to the end of its range.
const FEW_DF: f64 = 5.0;

/// The first measure minus the second. It owns them, or borrows them if they are in other pairs.
pub struct Difference<M = Box<dyn Measure>> {
    pub(crate) measures: [M; 2],
    pub(crate) variance: f64,
    doubt: Doubt,
    /// For the Wald test: Welch's for independent AUCs, as pROC has it, and otherwise infinite.
    wald_df: f64,
    /// How many people there are, if both measures are shares of the same independent ones.
    shared_people: Option<f64>,
    /// Set if the measures have a skew that cancels where they are alike.
    alike: Option<Alike>,
    /// Set where the intervals would not nest without it: for paired parts of the curve, and for
    /// correlated measures of which one can run out of range while the other's margin still grows.
    ladder: Option<Ladder>,
    /// Each measure's margins at the usual confidence, once found.
    usual: OnceLock<[Limits; 2]>,
}

impl<M: Deref<Target = dyn Measure> + Sync> Difference<M> {
    pub(crate) fn new(measures: [M; 2], variance: f64, doubt: Doubt) -> Self {
        let new = Self {
            measures,
            variance,
            doubt,
            wald_df: f64::INFINITY,
            shared_people: None,
            alike: None,
            ladder: None,
            usual: OnceLock::new(),
        };
        let may_turn = is_below(new.df(), FEW_DF) && new.correlation() > 0.0;
        Self { ladder: may_turn.then(Ladder::new), ..new }
    }

    /// Of the default interval and test.
    fn method(&self) -> &'static str {
        if self.shared_people.is_some() { "Tango" } else { "MOVER" }
    }

    pub(super) fn values(&self) -> [f64; 2] {
        self.measures.each_ref().map(|measure| measure.value())
    }

    fn both(&self) -> [&dyn Measure; 2] {
        self.measures.each_ref().map(|measure| &**measure as &dyn Measure)
    }

    /// Between the two measures.
    pub(super) fn correlation(&self) -> f64 {
        agreement(self.both(), self.variance)
    }

    /// The same, less this share of the doubt about it.
    fn doubted_correlation(&self, share: f64) -> f64 {
        let correlation = self.correlation();
        correlation.min((correlation - share * self.doubt.correlation).max(0.0))
    }

    /// How far each measure can fall and rise.
    fn own_margins(&self, confidence: Confidence) -> [Limits; 2] {
        let measures = self.both();
        let at = |confidence| measures.map(|measure| alike::margins(measure, confidence));
        let usual = || *self.usual.get_or_init(|| at(Confidence::USUAL));
        if tail::is_far(confidence) {
            let (own, usual) = (at(confidence), usual());
            [0, 1].map(|i| tail::sustained(measures[i], own[i], usual[i], confidence))
        } else if is_below(confidence.z, Confidence::USUAL.z) {
            at(confidence)
        } else {
            usual()
        }
    }

    /// How far the difference can fall and rise.
    fn margins(&self, confidence: Confidence) -> Limits {
        let (measures, value) = (self.both(), self.value());
        let confidence = tail::stretched(confidence, self.doubt.noise);
        let own = self.own_margins(confidence);
        let plain = alike::combined(own, self.doubted_correlation(1.0));
        let mut margins = self.doubt.by_steps(plain, value, self.correlation(), confidence);
        if margins[0].is_nan() {
            return margins;
        }
        if let Some(alike) = self.alike {
            let wald = confidence.with_df(self.df().min(alike.df)).z * self.variance.sqrt();
            let correlation = self.doubted_correlation(alike.doubted);
            let at_zero = alike.at_zero(measures, own, (correlation, wald), confidence);
            for (end, value) in [value, -value].into_iter().enumerate() {
                // A limit that the end of its range has cut short leaves the other measure no room.
                margins[end] = margins[end].max(wald).min(alike::regrown(value, at_zero[end]));
            }
        }
        margins.map(|margin| margin.max(least_margin(self.doubt.leap, confidence)))
    }

    /// The variance of the difference on another scale, which has these slopes at the two values.
    pub(super) fn variance_on(&self, [a, b]: [f64; 2]) -> f64 {
        let [of_a, of_b] = self.both().map(|measure| measure.variance());
        // In this form, two measures that always agree give exactly 0.
        (a * b * self.variance + (a - b) * (a * of_a - b * of_b)).abs()
    }

    /// Why something is missing, in the words of the two measures.
    pub(super) fn notes(&self, limits: Limits, confidence: Confidence) -> Vec<String> {
        let mut notes = vec![];
        if limits[0].is_nan() || self.variance.is_nan() {
            for (which, measure) in ["First", "Second"].iter().zip(&self.measures) {
                notes.extend(
                    measure
                        .estimate(confidence)
                        .notes
                        .iter()
                        .map(|note| format!("{which}: {note}")),
                );
            }
        }
        notes
    }
}

impl<M: Deref<Target = dyn Measure> + Sync> Measure for Difference<M> {
    fn value(&self) -> f64 {
        self.measures[0].value() - self.measures[1].value()
    }

    fn variance(&self) -> f64 {
        self.variance
    }

    fn range(&self) -> Limits {
        let [lowest, highest] = self.measures[0].range();
        [lowest - highest, highest - lowest]
    }

    /// Zou and Donner's (2008) MOVER, so that the difference inherits the small-sample care of
    /// each measure's own interval. Shares of the same people have a narrower score interval.
    fn limits(&self, confidence: Confidence) -> Limits {
        if let Some(people) = self.shared_people {
            // The mean and the variance of a win, a draw or a loss say how many there are of each.
            let lead = (people * self.value()).round();
            let decided = (people * people * self.variance + lead * lead / people).round();
            return tango((decided + lead) / 2.0, (decided - lead) / 2.0, people, confidence.z);
        }
        let (measures, value) = (self.both(), self.value());
        if value.is_infinite() {
            let [a, b] = measures.map(|measure| measure.limits_in_difference(confidence));
            return [a[0] - b[1], a[1] - b[0]];
        }
        let raw = |confidence| {
            let [fall, rise] = self.margins(confidence);
            [value - fall, value + rise]
        };
        let limits = match &self.ladder {
            Some(ladder) => ladder.limits(value, confidence, raw),
            None => raw(confidence),
        };
        let [lowest, highest] = self.range();
        limits.map(|limit| limit.clamp(lowest, highest))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let limits = self.limits(confidence);
        let notes = self.notes(limits, confidence);
        Estimate {
            value: self.value(),
            se: self.variance.sqrt(),
            limits,
            method: self.method().into(),
            notes,
        }
    }

    fn support(&self) -> f64 {
        self.measures[0].support().min(self.measures[1].support())
    }

    fn df(&self) -> f64 {
        self.measures[0].df().min(self.measures[1].df())
    }
}
