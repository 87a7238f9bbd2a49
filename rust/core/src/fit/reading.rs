//! One number read from a fit, with its standard error and its interval.

use std::str::FromStr;
use std::sync::Arc;

use super::deviates::{B, C, Deviates};
use super::fitted::{Design, Fit, Method};
use super::likelihood::{Matrix, quadratic_form};
use super::maximum::Finding;
use super::models::{Domain, Model, Theta};
use super::shape::Shape;
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, Measure, NO_LIMITS, union, wald, wilson};
use crate::partial::{Focus, Part, Scale};
use crate::{Error, Result};

/// With so many, a model that is slightly wrong can fit a coarser table noticeably otherwise.
const MANY_RUNS: usize = 500;
/// So many in the smaller class pin down both parameters of any model.
const MANY_PEOPLE: f64 = 500.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Quantity {
    /// The whole area for no part.
    Curve(Option<Part>),
    /// A place among the model's indices.
    Index(usize),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IntervalMethod {
    Auto,
    Wald,
}

impl FromStr for IntervalMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a method for a fitted curve", name, &[("auto", Self::Auto), ("wald", Self::Wald)])
    }
}

impl Quantity {
    /// For a part of the curve, its mean height.
    pub(super) fn at(self, model: Model, theta: Theta) -> f64 {
        match self {
            Self::Curve(part) => Shape::Smooth(model, theta).height(part),
            Self::Index(index) => (model.traits().indices[index].of)(theta),
        }
    }

    pub(super) fn gradient(self, model: Model, theta: Theta, is_free: [bool; 2]) -> [f64; 2] {
        [0, 1].map(|axis| {
            if !is_free[axis] {
                return 0.0;
            }
            let [lowest, highest] = model.traits().bounds[axis];
            let (mut low, mut high) = (theta, theta);
            low[axis] = (theta[axis] - 1e-5).max(lowest.min(theta[axis]));
            high[axis] = (theta[axis] + 1e-5).min(highest.max(theta[axis]));
            (self.at(model, high) - self.at(model, low)) / (high[axis] - low[axis])
        })
    }

    pub(super) fn is_whole_area(self) -> bool {
        matches!(self, Self::Curve(part) if part.is_none_or(|part| part.width() >= 1.0))
    }

    fn domain(self, model: Model) -> Domain {
        match self {
            Self::Curve(_) => Domain::Share,
            Self::Index(index) => model.traits().indices[index].domain,
        }
    }

    /// From what [`Self::at`] gives to the scale that was asked for.
    pub(super) fn reported(self, value: f64) -> f64 {
        if let Self::Curve(Some(part)) = self { part.of_height(value) } else { value }
    }

    pub(super) fn stretch(self) -> f64 {
        if let Self::Curve(Some(part)) = self { part.per_height() } else { 1.0 }
    }

    pub(super) fn range(self, model: Model) -> Limits {
        self.domain(model).range().map(|end| self.reported(end))
    }
}

pub(super) struct Reading {
    pub fit: Arc<Fit>,
    pub quantity: Quantity,
    /// Both before [`Quantity::reported`].
    pub value: f64,
    pub variance: f64,
    /// How many times a single point's deviance the limits lie at. Above 1 in a simultaneous band.
    pub widening: f64,
}

impl Reading {
    pub fn new(fit: &Arc<Fit>, quantity: Quantity) -> Self {
        let value = match quantity {
            Quantity::Curve(part) => fit.shape.height(part),
            Quantity::Index(_) => quantity.at(fit.model, fit.theta),
        };
        let variance = fit.covariance_of([quantity; 2]);
        Self { fit: fit.clone(), quantity, value, variance, widening: 1.0 }
    }

    fn profile(&self, confidence: Confidence) -> Limits {
        let fit = &*self.fit;
        if fit.shape == Shape::Unknown
            || fit.region().maximum.shape == Shape::Unknown
            || fit.design.df == 0.0
        {
            return NO_LIMITS;
        }
        if (fit.model, self.quantity) == (Model::Proper, Quantity::Index(B)) {
            // It is a function of c alone.
            let of_c = Self::new(&self.fit, Quantity::Index(C)).profile(confidence);
            return of_c.map(|c| self.quantity.at(fit.model, [0.0, c]));
        }
        let Deviates { own, void, ledge } = self.deviates(confidence);
        let own = self.with_lacking(self.reach(own, |_| true, confidence), confidence);
        let void = void.map(|void| self.reach(void, |_| true, confidence));
        let ledge = ledge.map(|ledge| self.reach(ledge, |[d_a, _]| d_a == 0.0, confidence));
        let [low, high] = void.into_iter().chain(ledge).fold(own, union);
        match self.quantity {
            // No proper curve lies below the diagonal.
            Quantity::Curve(part) if fit.model.is_proper() => {
                let diagonal = part.map_or(0.5, |part| 1.0 - (part.range[0] + part.range[1]) / 2.0);
                [low.max(diagonal.min(self.value)), high]
            }
            _ => [low, high],
        }
    }

    /// Profile-likelihood limits of the table that stands in, among the parameters that count.
    /// Where its estimate may be far from the fitted one, they are moved over.
    fn reach(
        &self,
        deviates: [f64; 2],
        counts: fn(Theta) -> bool,
        confidence: Confidence,
    ) -> Limits {
        let (fit, region) = (&*self.fit, self.fit.region());
        let (of, domain) =
            (|theta| self.quantity.at(fit.model, theta), self.quantity.domain(fit.model));
        let z = confidence.with_df(fit.design.df).z;
        let distance = |centre: &f64| (centre - self.value).abs();
        let centres = region.maximum.peaks.iter().map(|peak| of(peak.theta));
        let nearest = centres.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let is_peak = fit.finding() == Finding::Peak && region.maximum.finding == Finding::Peak;
        let centre = nearest.filter(|_| is_peak).unwrap_or(self.value);
        let of = |theta| if counts(theta) { of(theta) } else { centre };
        let mut limits = region.limits(of, centre, domain, deviates[0]);
        if deviates[1] != deviates[0] {
            limits[1] = region.limits(of, centre, domain, deviates[1])[1];
        }
        if let (Model::Proper, Quantity::Curve(_)) = (fit.model, self.quantity) {
            // This curve follows a sample's noise to either side of its crease, and both raise it.
            // The margin is stretched, since a longer deviate would need a second outline traced.
            let [from, to] = [centre, limits[0]].map(|it| domain.level(it));
            limits[0] = domain.restore(from + self.raised() * (to - from));
        }
        // A proper model's parameters trade along a flat ridge, on which the two estimates can lie
        // far apart. Limits moved that far would leave the ridge, or shrink to nothing at a bound.
        let is_loose = matches!(self.quantity, Quantity::Index(_))
            && fit.design.sizes[0].min(fit.design.sizes[1]) < MANY_PEOPLE;
        let is_on_ridge = is_loose && fit.model.is_proper();
        // Under haphazard weights the stand-in's estimate is the better one.
        let moved = if is_loose { 1.0 - fit.design.haphazard } else { 1.0 };
        let limits = match fit.method {
            Method::Likelihood(_)
                if is_peak && (is_on_ridge || !fit.is_resized() && fit.table.len() < MANY_RUNS) =>
            {
                limits
            }
            Method::Likelihood(_) if is_peak && centre != self.value => limits.map(|limit| {
                let gap = domain.level(self.value) - domain.level(centre);
                domain.restore(domain.level(limit) + moved * gap)
            }),
            _ if matches!(fit.shape, Shape::Smooth(..)) || domain != Domain::Share => limits,
            // The bounds keep the model from quite reaching a limiting curve.
            _ => union(
                limits,
                wilson(self.value, fit.design.sizes[0].min(fit.design.sizes[1]), z / 2.0),
            ),
        };
        union(limits, [self.value; 2])
    }

    /// Allows for a heavy stratum that a class may lack, as far as the model has room for one.
    fn with_lacking(&self, limits: Limits, confidence: Confidence) -> Limits {
        if let Quantity::Index(_) = self.quantity {
            return limits;
        }
        let Design { mut lean, haphazard, .. } = self.fit.design;
        if self.quantity.is_whole_area() && !self.fit.model.is_proper() {
            // The binormal's region already reaches for such people, with curves that hook.
            lean.lacking *= 1.0 - haphazard;
        }
        lean.with_lacking(self.value, limits, confidence)
    }

    fn estimate_by(&self, method: IntervalMethod, confidence: Confidence) -> Estimate {
        let (fit, value, se) = (&*self.fit, self.value(), self.variance().sqrt());
        let (limits, interval) = match method {
            IntervalMethod::Auto if fit.design.is_plain => {
                (self.limits(confidence), "profile likelihood")
            }
            IntervalMethod::Auto => (self.limits(confidence), "adjusted profile likelihood"),
            IntervalMethod::Wald => (wald(value, se, confidence.z, self.range()), "Wald"),
        };
        let way = if fit.method == Method::LeastSquares { " by least squares" } else { "" };
        let method = format!("{} fit{way}, {interval}", fit.model.name());
        Estimate { value, se, limits, method, notes: fit.notes() }
    }
}

impl Measure for Reading {
    fn value(&self) -> f64 {
        self.quantity.reported(self.value)
    }

    fn variance(&self) -> f64 {
        self.variance * self.quantity.stretch().powi(2)
    }

    fn range(&self) -> Limits {
        self.quantity.range(self.fit.model)
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        self.profile(confidence).map(|limit| self.quantity.reported(limit))
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        self.estimate_by(IntervalMethod::Auto, confidence)
    }

    fn support(&self) -> f64 {
        self.fit.design.sizes[0].min(self.fit.design.sizes[1]) * self.value.min(1.0 - self.value)
    }

    fn df(&self) -> f64 {
        self.fit.design.df
    }
}

impl Fit {
    pub fn measure(self: &Arc<Self>, quantity: Quantity) -> Arc<dyn Measure + Send> {
        Arc::new(Reading::new(self, quantity))
    }

    pub fn estimate(
        self: &Arc<Self>,
        quantity: Quantity,
        method: IntervalMethod,
        confidence: Confidence,
    ) -> Estimate {
        Reading::new(self, quantity).estimate_by(method, confidence)
    }

    /// Each published parameter and index, by name.
    pub fn indices(&self) -> Vec<(&'static str, f64)> {
        self.model
            .traits()
            .indices
            .iter()
            .map(|index| (index.name, (index.of)(self.theta)))
            .collect()
    }

    /// Of the two published parameters.
    pub fn parameter_covariance(&self) -> Matrix {
        [0, 1]
            .map(|i| [0, 1].map(|j| self.covariance_of([i.min(j), i.max(j)].map(Quantity::Index))))
    }

    /// By the delta method. NaN for a parameter that is held on a bound.
    fn covariance_of(&self, quantities: [Quantity; 2]) -> f64 {
        let gradient = |quantity: Quantity| quantity.gradient(self.model, self.theta, self.is_free);
        let first = gradient(quantities[0]);
        let second = if quantities[0] == quantities[1] { first } else { gradient(quantities[1]) };
        let is_held = self.is_free != [true; 2] && [first, second].contains(&[0.0; 2]);
        if is_held { f64::NAN } else { quadratic_form(first, self.covariance, second) }
    }

    /// The sensitivity and its limits at a specificity. A simultaneous band is the envelope of
    /// the confidence region for both parameters.
    pub fn band_at(
        self: &Arc<Self>,
        specificity: f64,
        simultaneous: bool,
        confidence: Confidence,
    ) -> [f64; 3] {
        let z = if simultaneous {
            (-2.0 * (2.0 * confidence.tail()).ln()).sqrt()
        } else {
            confidence.z
        };
        let point = Reading::new(self, Quantity::Curve(Some(sensitivity_at(specificity))));
        let reading = Reading { widening: (z / confidence.z).powi(2), ..point };
        let [low, high] = reading.limits(Confidence { z });
        [reading.value, low, high]
    }
}

pub(super) fn sensitivity_at(specificity: f64) -> Part {
    Part { focus: Focus::Specificity, range: [specificity; 2], scale: Scale::Jiang }
}
