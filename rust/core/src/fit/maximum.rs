//! The maximum-likelihood curve of a table, or the limit that takes its place.

use std::f64::consts::SQRT_2;

use super::categories::Categories;
use super::likelihood::{Likelihood, Point};
use super::models::{HEIGHT, Model, SHAPE, Theta};
use super::shape::Shape;
use crate::distributions::normal_quantile;
use crate::input::{CASE, CONTROL};
use crate::partial::Part;

/// What kind of answer a table has.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    /// A peak of the likelihood, perhaps on a bound.
    Peak,
    /// One category, or one class.
    NoPoint,
    /// No operating point lies inside the unit square.
    Separated,
    /// The same, the wrong way round.
    Reversed,
    /// No case lies strictly among the controls, so a horizontal line fits exactly.
    Horizontal,
    /// No control lies strictly among the cases.
    Vertical,
    /// Two categories, which curves of every shape fit exactly.
    OnePoint,
    /// No proper curve does better than the diagonal.
    Diagonal,
    Unconverged,
}

#[derive(Debug, Clone)]
pub struct Maximum {
    pub finding: Finding,
    pub shape: Shape,
    pub log_likelihood: f64,
    /// Highest first.
    pub(super) peaks: Vec<Point>,
    /// Empty unless this very table was searched shape by shape.
    pub(super) ridge: Vec<Point>,
}

impl Maximum {
    /// From the counts of controls and of cases at each level, lowest first. Levels may be empty.
    ///
    /// `near` is the fit of much the same table, as in a jackknife. The binormal search starts
    /// there. The others are made in full, since one person can raise a new peak.
    pub fn new(model: Model, counts: [&[f64]; 2], near: Option<&Self>) -> Self {
        Self::of(Likelihood::new(model, &Categories::runs(counts, [1.0; 2])), near)
    }

    /// The whole area for no part. NaN if the table has no operating point.
    pub fn value(&self, part: Option<Part>) -> f64 {
        self.shape.value(part)
    }

    pub(super) fn of(likelihood: Likelihood, near: Option<&Self>) -> Self {
        let Likelihood { model, table, .. } = likelihood;
        if let Some((finding, shape)) = limit(model, table) {
            return Self::without_peaks(finding, shape, table.saturated());
        }
        let (finding, (peaks, ridge)) = match table.len() {
            2 => (Finding::OnePoint, (Vec::from_iter(plainest(likelihood)), vec![])),
            _ => (Finding::Peak, search(likelihood, near)),
        };
        let Some(best) = peaks.first() else {
            return Self::without_peaks(Finding::Unconverged, Shape::Unknown, f64::NAN);
        };
        let (shape, height) = (Shape::Smooth(model, best.theta), best.height);
        if model.is_proper() && height <= table.pooled() + 100.0 * likelihood.noise(height) {
            let shape = Shape::Smooth(model, model.traits().chance);
            return Self { ridge, ..Self::without_peaks(Finding::Diagonal, shape, table.pooled()) };
        }
        Self { finding, shape, log_likelihood: height, peaks, ridge }
    }

    fn without_peaks(finding: Finding, shape: Shape, log_likelihood: f64) -> Self {
        Self { finding, shape, log_likelihood, peaks: vec![], ridge: vec![] }
    }

    /// NaN where the limit leaves the parameters open.
    pub(super) fn theta(&self) -> Theta {
        let d_a = || SQRT_2 * normal_quantile(self.value(None));
        match (self.shape, self.finding) {
            (Shape::Smooth(_, theta), _) => theta,
            (_, Finding::Horizontal) => [d_a(), -1.0],
            (_, Finding::Vertical) => [d_a(), 1.0],
            _ => [f64::NAN; 2],
        }
    }

    /// Which parameters are estimated, and not held on a bound.
    pub(super) fn is_free(&self) -> [bool; 2] {
        let (Shape::Smooth(model, theta), Finding::Peak) = (self.shape, self.finding) else {
            return [false; 2];
        };
        [HEIGHT, SHAPE].map(|axis| !model.traits().bounds[axis].contains(&theta[axis]))
    }
}

/// The answer to a table that no finite parameters fit best.
fn limit(model: Model, table: &Categories) -> Option<(Finding, Shape)> {
    if table.len() < 2 || table.totals.contains(&0.0) {
        return Some((Finding::NoPoint, Shape::Unknown));
    }
    let spans = [CONTROL, CASE].map(|class| table.span(class));
    if spans[CONTROL][1] <= spans[CASE][0] {
        return Some((Finding::Separated, Shape::Corner([1.0; 2])));
    }
    if model.is_proper() {
        return None;
    }
    if spans[CASE][1] <= spans[CONTROL][0] {
        return Some((Finding::Reversed, Shape::Corner([1.0, 0.0])));
    }
    // The share of a class above all of the other, if none of it lies strictly among them.
    let share_above = |class: usize| {
        let [low, high] = spans[1 - class];
        let sum = |counts: &[[f64; 2]]| counts.iter().map(|counts| counts[class]).sum::<f64>();
        let tied = if low == high { table.counts[low][class] / 2.0 } else { 0.0 };
        let is_outside = table.len() > 2 && sum(&table.counts[(low + 1).min(high)..high]) == 0.0;
        is_outside.then(|| (sum(&table.counts[high..]) - tied) / table.totals[class])
    };
    let horizontal = share_above(CASE).map(|share| (Finding::Horizontal, [1.0, share]));
    let vertical = || share_above(CONTROL).map(|share| (Finding::Vertical, [1.0 - share, 1.0]));
    horizontal.or_else(vertical).map(|(finding, corner)| (finding, Shape::Corner(corner)))
}

/// The best curve of the model's plainest kind.
fn plainest(likelihood: Likelihood) -> Option<Point> {
    let (held, value) = likelihood.model.traits().plainest;
    let mut theta = likelihood.guess(0.3);
    theta[held] = value;
    likelihood.climb(likelihood.at(theta, None, 0.1)?, [held != HEIGHT, held != SHAPE], 0.0)
}

/// The peaks, and the ridge if it was walked. A long table is searched in coarse categories first.
fn search(likelihood: Likelihood, near: Option<&Maximum>) -> (Vec<Point>, Vec<Point>) {
    let from = |starts: &mut dyn Iterator<Item = Theta>| {
        likelihood.peaks_from(starts.filter_map(|theta| likelihood.at(theta, None, 0.1)))
    };
    // A peak that is far behind on much the same table will not overtake.
    let following = |peaks: &[Point]| {
        let in_reach = |peak: &&Point| peak.height > peaks[0].height * (1.0 + 1e-4) - 5.0;
        from(&mut peaks.iter().filter(in_reach).map(|peak| peak.theta))
    };
    let peaks = if let Some(near) = near.filter(|_| likelihood.model == Model::Binormal) {
        following(&near.peaks)
    } else if let Some(table) =
        &likelihood.table.coarse().filter(|c| c.len() < likelihood.table.len() / 2)
    {
        following(&Maximum::of(Likelihood { table, ..likelihood }, None).peaks)
    } else if likelihood.model == Model::Binormal {
        from(&mut [likelihood.guess(0.0)].into_iter())
    } else {
        vec![]
    };
    if !peaks.is_empty() {
        return (peaks, vec![]);
    }
    let ridge = likelihood.ridge();
    (likelihood.peaks_of(&ridge), ridge)
}
