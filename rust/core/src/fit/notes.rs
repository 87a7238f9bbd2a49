//! What a reader should know of a fit.

use super::fitted::{Fit, Method};
use super::maximum::Finding;
use super::models::{HEIGHT, Model, SHAPE};
use super::shape::Shape;
use crate::distributions::normal_cdf;

/// A hook that crosses the diagonal closer than this to a corner cannot be seen.
const VISIBLE: f64 = 0.01;
/// Another peak matters if the test at 5% cannot tell it from the best, and its area differs.
const RIVAL: [f64; 2] = [1.92, 0.005];

impl Fit {
    pub fn notes(&self) -> Vec<String> {
        let notes = match self.method {
            Method::LeastSquares if self.shape == Shape::Unknown => [Some("There is no line: least squares needs operating points inside the unit square that differ in both rates. Fit by maximum likelihood.".into()), None, None],
            Method::LeastSquares => [None, None, None],
            Method::Likelihood(_) => [self.cause(), self.bound(), self.rival()],
        };
        notes.into_iter().chain([self.course(), self.lack_of_variance()]).flatten().collect()
    }

    fn cause(&self) -> Option<String> {
        const GO_BY: &str = "There are no standard errors; go by the interval.";
        Some(match self.finding() {
            Finding::Peak => return None,
            Finding::NoPoint => "There is no fit: everyone has the same score, so there is no operating point.".into(),
            Finding::Separated => format!("The data are degenerate: no control outscores a case, so no operating point lies inside the unit square. A perfect curve fits exactly, and has no finite parameters. {GO_BY}"),
            Finding::Reversed => format!("The data are degenerate: no case outscores a control, so an area of 0 fits exactly, and has no finite parameters. {GO_BY}"),
            Finding::Horizontal => format!("The data are degenerate: no case lies strictly among the controls, so a horizontal line (b = 0) fits exactly. The proper model gives a curve that a test could have. {GO_BY}"),
            Finding::Vertical => format!("The data are degenerate: no control lies strictly among the cases, so a vertical line (infinite b) fits exactly. The proper model gives a curve that a test could have. {GO_BY}"),
            Finding::OnePoint => format!("One operating point cannot fix the curve's shape, so the fit assumes {}. The interval allows for every shape, and there are no standard errors.", self.model.traits().plainest_name),
            Finding::Diagonal => format!("The fit is the diagonal: this model has no curves below it, and none above it fits better. {GO_BY}"),
            Finding::Unconverged => "There is no fit: the search for the likelihood's maximum did not converge. Try another model, or the empirical curve.".into(),
        })
    }

    fn bound(&self) -> Option<String> {
        let axis = [HEIGHT, SHAPE]
            .into_iter()
            .find(|&axis| self.finding() == Finding::Peak && !self.is_free[axis])?;
        let is_lowest = self.theta[axis] == self.model.traits().bounds[axis][0];
        let place = match (self.model, axis, is_lowest) {
            (Model::Proper, HEIGHT, true) => "d_a = 0",
            (Model::Binormal | Model::Proper, HEIGHT, _) => "a d_a of size 12",
            (Model::Binormal | Model::Proper, _, true) => "b = 0.001",
            (Model::Binormal | Model::Proper, _, false) => "b = 999",
            (Model::Bigamma, HEIGHT, _) => "the largest scale ratio",
            (Model::Bigamma, _, true) => {
                "shape = 900, which is all but binormal with equal variances"
            }
            (Model::Bigamma, _, false) => "shape = 0.02",
            (Model::Contaminated, HEIGHT, _) => "alpha = 1, which is binormal with equal variances",
            (Model::Contaminated, ..) => "mu = 15, beyond which the curve does not change",
        };
        Some(format!(
            "The maximum lies on a bound of the model, at {place}. Standard errors take that as known; the default interval does not."
        ))
    }

    fn rival(&self) -> Option<String> {
        let ((best, others), area) = (self.maximum.peaks.split_first()?, self.model.traits().area);
        let rival = others.iter().find(|peak| {
            // A climb that ends on the diagonal has found no peak.
            area(peak.theta) > 0.5 + 1e-5
                && best.height - peak.height < RIVAL[0]
                && (area(peak.theta) - area(best.theta)).abs() > RIVAL[1]
        })?;
        Some(format!(
            "The likelihood has a second maximum, lower by {:.2}, with an area of {:.3}. Other programs may stop there.",
            best.height - rival.height,
            area(rival.theta)
        ))
    }

    /// Where the curve, or the data, run below the diagonal.
    fn course(&self) -> Option<String> {
        let Shape::Smooth(model, theta) = self.shape else { return None };
        if model.is_proper() {
            return (self.design.area < 0.5 && self.finding() != Finding::Diagonal).then(|| "The empirical area is below 0.5, and this model has no curves below the diagonal, so the fit flatters the score. Check the direction, or fit the binormal model.".into());
        }
        if theta[HEIGHT] < -1e-6 {
            return Some("The fitted curve lies mostly below the diagonal.".into());
        }
        let [a, b] = [0, 1].map(|index| (model.traits().indices[index].of)(theta));
        let crossing = normal_cdf(a / (1.0 - b));
        ((VISIBLE..1.0 - VISIBLE).contains(&crossing) && (b - 1.0).abs() > 1e-6).then(|| {
            let side = if b < 1.0 { "above" } else { "below" };
            format!("The fitted curve has a hook: it runs under the diagonal at false positive rates {side} {crossing:.2}. The proper model has none.")
        })
    }

    fn lack_of_variance(&self) -> Option<String> {
        let lack = if self.design.df == 0.0 {
            "There is no interval: all the cases, or all the controls, are in one cluster."
        } else if self.is_free == [false; 2] || !self.covariance[0][0].is_nan() {
            return None;
        } else if self.design.sizes.iter().any(|&size| size <= 1.0) {
            "There are no standard errors: they need at least two cases and two controls."
        } else {
            "There are no standard errors: the likelihood is level in some direction. Go by the interval."
        };
        Some(lack.into())
    }
}
