//! Conjectured curves, and how much their estimated areas would vary.

use super::{ByClass, Covariance};
use crate::Result;
use crate::bivariate::normal_density;
use crate::distributions::{normal_cdf, normal_quantile};
use crate::partial::{Focus, Part};
use crate::quadrature::GAUSS_20;
use crate::roots::root;
use crate::simulate::Population;

/// Normal deviates beyond this have no weight.
const FAR: f64 = 8.5;

/// Controls are standard normal, and cases have this standard deviation.
#[derive(Debug, Clone, Copy)]
pub struct Binormal {
    pub auc: f64,
    pub sd: f64,
}

impl Binormal {
    pub(super) fn population(self) -> Result<Population> {
        Population::binormal(self.auc, self.sd)
    }

    pub(super) fn value(self, part: Part) -> Result<f64> {
        let population = self.population()?;
        Ok(if part.is_whole() { self.auc } else { population.partial(part) })
    }

    /// The curve of the same spread that has this value, or as near to it as one can come.
    pub(super) fn with_value(self, part: Part, value: f64) -> Self {
        let at = |deviate: f64| Self { auc: normal_cdf(deviate), ..self };
        if part.is_whole() {
            return Self { auc: value.clamp(1e-12, 1.0 - 1e-12), ..self };
        }
        let short = |deviate: f64| at(deviate).value(part).map_or(f64::NAN, |own| value - own);
        at(root(short, [-7.0, 7.0].map(|end| (end, short(end)))))
    }

    /// The usual a and b, with the class that runs along the range in the place of the controls.
    fn parameters(self, focus: Focus) -> [f64; 2] {
        let mean = normal_quantile(self.auc) * self.sd.hypot(1.0);
        match focus {
            Focus::Specificity => [mean / self.sd, 1.0 / self.sd],
            Focus::Sensitivity => [mean, self.sd],
        }
    }
}

/// Puts a pair for the class along the range and the other in the order of the classes, or back.
fn turned<T>(focus: Focus, [along, up]: [T; 2]) -> [T; 2] {
    if focus == Focus::Specificity { [along, up] } else { [up, along] }
}

/// Of areas under the empirical curves, from each person's influence.
pub(super) fn empirical_covariance(
    curves: &[Binormal],
    correlation: ByClass,
    part: Part,
) -> Covariance {
    let [low, high] = part.range.map(|rate| normal_quantile(rate).clamp(-FAR, FAR));
    let influence = |curve: usize, is_along: bool, deviate: f64| {
        let Some([a, b]) = curves.get(curve).map(|curve| curve.parameters(part.focus)) else {
            return 0.0;
        };
        if is_along {
            normal_cdf(a - b * deviate.clamp(low, high)) / part.width()
        } else {
            part.credit(normal_cdf((a + deviate) / b), 0.0)
        }
    };
    // The trapezoid rule, over the first score's deviate and over what is the second's own.
    let grid = |steps: i32| {
        let step = 6.5 / f64::from(steps);
        Vec::from_iter(
            (-steps..=steps).map(|i| f64::from(i) * step).map(|z| (z, step * normal_density(z))),
        )
    };
    let (outer, inner) = (grid(160), if curves.len() == 2 { grid(32) } else { vec![(0.0, 1.0)] });
    let moments = |(is_along, correlation): (bool, f64)| {
        let (own, mut sums) = ((1.0 - correlation * correlation).sqrt(), [0.0; 6]);
        for &(z, weight) in &outer {
            let first = influence(0, is_along, z);
            for &(rest, share) in &inner {
                let second = influence(1, is_along, correlation * z + own * rest);
                let terms = [1.0, first, second, first * first, second * second, first * second];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * share * term);
            }
        }
        let [_, a, b, aa, bb, ab] = sums.map(|sum| sum / sums[0]);
        [aa - a * a, bb - b * b, ab - a * b].map(|moment| moment * part.per_height().powi(2))
    };
    let [along, up] = turned(part.focus, correlation);
    let [controls, cases] = turned(part.focus, [(true, along), (false, up)].map(moments));
    let [first, second, between] = [0, 1, 2].map(|i| [controls[i], cases[i]]);
    Covariance { first, second, between }
}

/// Of areas under fitted binormal curves, as Obuchowski and McClish (1997) have it.
pub fn fitted_covariance(curves: &[Binormal], correlation: ByClass, part: Part) -> Covariance {
    let ends = [part.range[1], part.range[0]].map(|rate| -normal_quantile(rate).clamp(-FAR, FAR));
    // With f and g, the area's derivatives by a and by b.
    let terms = |curve: usize| {
        let Some([a, b]) = curves.get(curve).map(|curve| curve.parameters(part.focus)) else {
            return [0.0; 4];
        };
        let (mut f, mut g) = (0.0, 0.0);
        for (z, weight) in GAUSS_20.panels(ends, 32) {
            let slope = part.stretch() * weight * normal_density(a + b * z) * normal_density(z);
            (f, g) = (f + slope, g + slope * z);
        }
        [a, b, f, g]
    };
    let variance = |[a, b, f, g]: [f64; 4]| {
        let of_spread = (g * b).powi(2) / 2.0;
        [(f * b).powi(2) + of_spread, f * f * (1.0 + a * a / 2.0) + of_spread]
    };
    let (one @ [a1, b1, f1, g1], other @ [a2, b2, f2, g2]) = (terms(0), terms(1));
    let ([along, up], of_spread) = (turned(part.focus, correlation), g1 * g2 * b1 * b2 / 2.0);
    let between = [
        along * f1 * f2 * b1 * b2 + along * along * of_spread,
        up * f1 * f2
            + up * up
                * (of_spread + (f1 * f2 * a1 * a2 + f1 * g2 * a1 * b2 + f2 * g1 * a2 * b1) / 2.0),
    ];
    let [first, second, between] =
        [variance(one), variance(other), between].map(|pair| turned(part.focus, pair));
    Covariance { first, second, between }
}

/// Obuchowski's (1994) variance of one AUC, with her rounded constants. It is meant for ratings.
pub(super) fn rating_variance(auc: f64) -> ByClass {
    let squared = (1.414 * normal_quantile(auc)).powi(2);
    [squared + 8.0, 5.0 * squared + 8.0].map(|term| 0.0099 * (-squared / 2.0).exp() * term)
}
