//! A model fitted to a curve, with the covariance that the curve's design calls for.

use std::cell::{Cell, RefCell};
use std::sync::OnceLock;

use super::categories::{Categories, plus, rounded};
use super::influence::{self, Influence};
use super::least_squares::Line;
use super::likelihood::{Information, Likelihood, Matrix, Point, each_cell, times};
use super::maximum::{Finding, Maximum};
use super::models::{Model, Theta};
use super::region::Region;
use super::shape::Shape;
use super::void::Void;
use crate::area::{Area, Lean};
use crate::distributions::normal_quantile;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Measure};
use crate::input::{CASE, CONTROL};
use crate::machine::Watcher;
use crate::{Curve, Error, Result};

const UNKNOWN: Matrix = [[f64::NAN; 2]; 2];
/// Beyond this size of a class, rounding would blur the outline of the confidence region.
const LARGEST: f64 = 1e7;
/// A design effect below 1 is pooled with an effect of 1 on so many degrees of freedom. By simulation.
const PRIOR_DF: f64 = 4.0;
/// A pass over fewer categories than this is too quick to look for Ctrl-C.
const WORTH_WATCHING: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    Likelihood(Information),
    LeastSquares,
}

impl Method {
    pub fn named(method: &str, information: &str) -> Result<Self> {
        let kinds = [("expected", Information::Expected), ("observed", Information::Observed)];
        let likelihood = Self::Likelihood(choose("a kind of information", information, &kinds)?);
        choose("a way to fit", method, &[("ml", likelihood), ("least-squares", Self::LeastSquares)])
    }
}

pub struct Fit {
    pub model: Model,
    pub method: Method,
    pub shape: Shape,
    pub(super) theta: Theta,
    pub(super) is_free: [bool; 2],
    /// Of the working parameters, with 0 for one that is held.
    pub(super) covariance: Matrix,
    /// The same sandwich for independent people of equal weight, at the design's sizes.
    pub(super) undesigned: Matrix,
    pub(super) table: Categories,
    pub(super) maximum: Maximum,
    pub(super) design: Design,
    region: OnceLock<Region>,
}

/// What weights and clusters leave of the sample.
pub(super) struct Design {
    /// Independent people of equal weight.
    pub is_plain: bool,
    /// As many independent controls and cases of equal weight would say as much.
    pub sizes: [f64; 2],
    /// The independent people of the smaller class, whatever their weights.
    pub fewest: f64,
    pub df: f64,
    pub inflation: f64,
    /// The share of its variance that the area gains at each limit by [`Lean`].
    pub leans: [f64; 2],
    pub lean: Lean,
    /// The most by which heavy people whom a class may lack stretch a margin of the area.
    pub lacking: f64,
    pub voids: Vec<Void>,
    /// From 0 towards 1, as unequal weights look like mere noise and not like strata.
    pub haphazard: f64,
    /// With clusters, how far a design effect below 1 is believed, from 0 towards 1.
    pub trust: Option<f64>,
    /// What the table's weights were multiplied by, so that their scale changes nothing.
    pub scale: f64,
    /// The trapezoidal area.
    pub area: f64,
}

impl Design {
    fn new(curve: &Curve) -> Result<Self> {
        let (sizes, area) = (curve.people, curve.totals.area);
        let fewest = sizes[CONTROL].min(sizes[CASE]);
        let scale = curve.people_per_weight();
        if curve.is_plain() {
            let (df, leans) = (f64::INFINITY, [0.0; 2]);
            return Ok(Self {
                is_plain: true,
                sizes,
                fewest,
                df,
                inflation: 1.0,
                leans,
                lean: Lean::default(),
                lacking: 1.0,
                voids: vec![],
                haphazard: 0.0,
                trust: None,
                scale,
                area,
            });
        }
        let own @ Area { variance, sizes, df, inflation, lean, clustered, .. } = Area::new(curve)?;
        let mut whole = own;
        whole.lean.lacking = 0.0;
        let [with, without] = [own, whole].map(|it| it.limits(Confidence::USUAL));
        let lacking = [0, 1].map(|end| (with[end] - area) / (without[end] - area));
        let lacking = lacking.into_iter().filter(|it| it.is_finite()).fold(1.0, f64::max);
        let fewest = if clustered { sizes[CONTROL].min(sizes[CASE]) } else { fewest };
        let leans = lean
            .variances(area, inflation * variance)
            .map(|gain| if variance > 0.0 { gain / variance } else { 0.0 });
        // Strata show as a trend with the score, as a heavy end, as a class that lacks its heavy
        // people, or as one in which they hold most of the weight.
        let (kish, voids) = (curve.kish_sizes(), Void::all(curve));
        let evenness = [CONTROL, CASE].map(|class| kish[class] / curve.people[class]);
        let extremes = evenness.map(|evenness| evenness.powi(4).max(2.0 - 4.0 * evenness));
        let ends = voids.iter().map(|void| void.belief);
        let strata = leans.into_iter().chain(ends).chain(extremes).fold(0.0, f64::max);
        let haphazard = if clustered { 0.0 } else { (1.0 - strata).max(0.0) };
        // Under unequal weights a small sandwich mostly means that heavy people are missing.
        let trust = clustered.then(|| evenness[0].min(evenness[1]).powi(4) * df / (df + PRIOR_DF));
        Ok(Self {
            is_plain: false,
            sizes,
            fewest,
            df,
            inflation,
            leans,
            lean,
            lacking,
            voids,
            haphazard,
            trust,
            scale,
            area,
        })
    }

    /// How well proper curves of different shapes can be told apart. They differ in proportion to
    /// their height above the diagonal.
    pub fn separation(&self) -> f64 {
        let [controls, cases] = self.sizes;
        2.0 / (1.0 / controls + 1.0 / cases) * (2.0 * self.area - 1.0).max(0.0).powi(2)
    }
}

impl Fit {
    pub fn new(curve: &Curve, model: Model, method: Method, watcher: Watcher) -> Result<Self> {
        require!(!curve.people.contains(&0.0), "A fit needs both cases and controls.");
        require!(
            method != Method::LeastSquares || model == Model::Binormal,
            "Least squares fits the binormal model only. Leave the method out for the {} model.",
            model.name()
        );
        let design = Design::new(curve)?;
        let weights = curve.levels.weights.each_ref().map(Vec::as_slice);
        let table = Categories::runs(weights, [design.scale; 2]);
        let (watcher, stopped) = (RefCell::new(watcher), Cell::new(false));
        let is_stopped = || {
            if table.len() > WORTH_WATCHING && !stopped.get() {
                stopped.set(watcher.borrow_mut()(0.0).is_err());
            }
            stopped.get()
        };
        let maximum =
            Maximum::of(Likelihood { model, table: &table, is_stopped: &is_stopped }, None);
        if stopped.get() {
            return Err(Error::Interrupted);
        }
        let (shape, theta, is_free) = match method {
            Method::Likelihood(_) => (maximum.shape, maximum.theta(), maximum.is_free()),
            Method::LeastSquares => match Line::new(curve).map(|line| line.theta()) {
                Some(theta) => (Shape::Smooth(model, theta), theta, [true; 2]),
                None => (Shape::Unknown, [f64::NAN; 2], [false; 2]),
            },
        };
        let (covariance, region) = (UNKNOWN, OnceLock::new());
        let mut fit = Self {
            model,
            method,
            shape,
            theta,
            is_free,
            covariance,
            undesigned: UNKNOWN,
            table,
            maximum,
            design,
            region,
        };
        if !fit.is_sandwich() {
            fit.covariance = fit.curvature().map_or(UNKNOWN, |(_, inverse)| inverse);
        } else if let Some(of) = fit.influence(curve) {
            fit.covariance = influence::covariance(curve, &of)?;
            fit.undesigned = influence::at_sizes(curve, &of, fit.design.sizes);
        }
        Ok(fit)
    }

    pub fn is_sandwich(&self) -> bool {
        !self.design.is_plain || self.method == Method::LeastSquares
    }

    /// The peak, unless the curve did not come from one.
    pub(super) fn peak(&self) -> Option<&Point> {
        self.maximum.peaks.first().filter(|_| self.method != Method::LeastSquares)
    }

    /// Without the multinomial constant. Sampling weights are scaled to a mean of 1.
    pub fn log_likelihood(&self) -> f64 {
        if self.method == Method::LeastSquares { f64::NAN } else { self.maximum.log_likelihood }
    }

    /// The peak with the information that was asked for, and its inverse.
    fn curvature(&self) -> Option<(Point, Matrix)> {
        let Method::Likelihood(kind) = self.method else { return None };
        curvature(Likelihood::new(self.model, &self.table), &self.maximum, kind)
    }

    /// On each working parameter. None where they have no covariance.
    pub(super) fn influence(&self, curve: &Curve) -> Option<[Influence; 2]> {
        if self.method == Method::LeastSquares {
            return Line::new(curve).map(|line| line.influence(curve));
        }
        let (peak, inverse) = self.curvature()?;
        let ranges: Vec<_> = self.table.ranges(curve.levels.len()).collect();
        let mut slopes = [(); 2].map(|()| vec![0.0; 2 * curve.levels.len()]);
        each_cell(self.model, peak.theta, &peak.thresholds, |cell| {
            if self.table.counts[cell.category][cell.class] > 0.0 {
                for (slopes, pull) in
                    slopes.iter_mut().zip(times(inverse, peak.efficient_score(&cell)))
                {
                    for level in ranges[cell.category].clone() {
                        slopes[2 * level + cell.class] = pull * self.design.scale;
                    }
                }
            }
        });
        Some(slopes.map(|slopes| Influence::centred(curve, slopes)))
    }

    /// The confidence region of a table that stands in for this one: of no more categories than
    /// matter, and with each class at its effective size. For ratings it is the table itself.
    pub(super) fn region(&self) -> &Region {
        self.region.get_or_init(|| {
            let sizes = self.design.sizes.map(|size| rounded(size.min(LARGEST)));
            let table = self.table.stand_in(self.is_resized().then_some(sizes));
            let maximum = match table == self.table {
                true => self.maximum.clone(),
                false => Maximum::of(Likelihood::new(self.model, &table), None),
            };
            Region::new(self.model, table, maximum, rounded(self.design.fewest))
        })
    }

    pub(super) fn is_resized(&self) -> bool {
        !self.design.is_plain || self.is_huge()
    }

    pub(super) fn is_huge(&self) -> bool {
        self.design.sizes.iter().any(|&size| size > LARGEST)
    }

    /// The lowest positive level at each threshold.
    pub fn cuts(&self) -> &[usize] {
        &self.table.starts[1..]
    }

    /// For each threshold: its place on the model's axis, the fitted false and true positive rates,
    /// Z_k and β; then the observed rates with their d', criterion and β.
    pub fn operating_points(&self) -> Vec<[f64; 10]> {
        let (latent, totals) = (self.model.latent::<1>(self.theta), self.table.totals);
        let fitted = |index: usize| {
            let at = self.peak()?.thresholds[index];
            let [controls, cases] = latent.splits(at);
            let beta = cases.below.slope[0] / controls.below.slope[0];
            let z = -normal_quantile(controls.above.clamp(0.0, 1.0));
            Some([(self.model.traits().axis)(self.theta, at), controls.above, cases.above, z, beta])
        };
        let (mut rows, mut above) = (vec![], [0.0; 2]);
        let lowest = [CONTROL, CASE].map(|class| self.table.span(class)[0]);
        for index in (0..self.table.len() - 1).rev() {
            above = plus(above, self.table.counts[index + 1]);
            let rate =
                |i: usize| if index < lowest[i] { 1.0 } else { (above[i] / totals[i]).min(1.0) };
            let [fpr, tpr] = [CONTROL, CASE].map(rate);
            let [false_z, true_z] = [fpr, tpr].map(normal_quantile);
            let (d_prime, criterion) = (true_z - false_z, -(true_z + false_z) / 2.0);
            let beta = ((false_z * false_z - true_z * true_z) / 2.0).exp();
            let [a, b, c, d, e] = fitted(index).unwrap_or([f64::NAN; 5]);
            rows.push([a, b, c, d, e, fpr, tpr, d_prime, criterion, beta]);
        }
        rows.reverse();
        rows
    }

    pub fn finding(&self) -> Finding {
        self.maximum.finding
    }
}

pub(super) fn curvature(
    likelihood: Likelihood,
    maximum: &Maximum,
    kind: Information,
) -> Option<(Point, Matrix)> {
    let peak = maximum.peaks.first()?;
    let point = likelihood.with(kind, peak.theta, peak.thresholds.clone())?;
    point.inverse(maximum.is_free()).map(|inverse| (point, inverse))
}
