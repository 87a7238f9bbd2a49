//! The standard bivariate normal distribution.

use std::f64::consts::TAU;

use crate::distributions::normal_cdf;
use crate::quadrature::GAUSS_20;

pub fn normal_density(z: f64) -> f64 {
    (-z * z / 2.0).exp() / TAU.sqrt()
}

/// The chance that two standard normal variables with correlation `rho` are at most `x` and `y`.
///
/// This is Genz's (2004) form of Drezner and Wesolowsky's method. The absolute error is about 1e-15.
pub fn bivariate_normal_cdf(x: f64, y: f64, rho: f64) -> f64 {
    if x.is_nan() || y.is_nan() || rho.is_nan() {
        return f64::NAN;
    }
    let most = normal_cdf(x.min(y));
    if x.abs().max(y.abs()) > 38.0 {
        return most;
    }
    let chance = if rho.abs() < 0.925 {
        let density = |angle: f64| {
            let sine = angle.sin();
            ((sine * x * y - (x * x + y * y) / 2.0) / (1.0 - sine * sine)).exp()
        };
        normal_cdf(x) * normal_cdf(y) + GAUSS_20.integrate([0.0, rho.asin()], density) / TAU
    } else if rho > 0.0 {
        most - short_of_perfect(x, y, rho)
    } else {
        (normal_cdf(x) - normal_cdf(-y)).max(0.0) + short_of_perfect(x, -y, -rho)
    };
    chance.clamp(0.0, most)
}

/// The integral of the density over correlations from `rho` to 1. A series takes out its
/// singularity, and quadrature takes the rest.
fn short_of_perfect(x: f64, y: f64, rho: f64) -> f64 {
    if rho >= 1.0 {
        return 0.0;
    }
    let (room, gap, product) = ((1.0 - rho) * (1.0 + rho), (x - y).powi(2), x * y);
    let (c, d) = ((4.0 - product) / 8.0, (12.0 - product) / 16.0);
    let series = 1.0 - c * gap * (1.0 - d * gap / 5.0) / 3.0;
    let polynomial = series + c * room * ((1.0 - d * gap / 5.0) / 3.0 + d * room / 5.0);
    let mut sum = room.sqrt() * (-(gap / room + product) / 2.0).exp() * polynomial;
    if product > -160.0 {
        let tail = normal_cdf(-(gap / room).sqrt());
        sum -= (-product / 2.0).exp() * (TAU * gap).sqrt() * tail * series;
    }
    sum += GAUSS_20.integrate([0.0, room.sqrt()], |s| {
        let (s2, r) = (s * s, (1.0 - s * s).sqrt());
        let whole = (-gap / (2.0 * s2) - product / (1.0 + r)).exp() / r;
        whole - (-(gap / s2 + product) / 2.0).exp() * (1.0 + c * s2 * (1.0 + d * s2))
    });
    sum / TAU
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_integral_of_the_conditional_distribution() {
        for rho in [-0.999, -0.95, -0.92, -0.3, 0.0, 0.5, 0.92, 0.93, 0.999f64] {
            for (x, y) in [(0.0, 0.0), (-1.0, 2.0), (0.4, 0.5), (-3.0, -2.5), (1.5, -1.4)] {
                let given = |u: f64| normal_cdf((y - rho * u) / (1.0 - rho * rho).sqrt());
                let nodes = GAUSS_20.panels([-9.0, x], 200);
                let exact: f64 = nodes.map(|(u, w)| w * normal_density(u) * given(u)).sum();
                assert!((bivariate_normal_cdf(x, y, rho) - exact).abs() < 1e-14, "{x} {y} {rho}");
            }
        }
    }

    #[test]
    fn infinite_ends_and_perfect_correlation_leave_one_margin() {
        assert_eq!(bivariate_normal_cdf(f64::INFINITY, 0.3, 0.5), normal_cdf(0.3));
        assert_eq!(bivariate_normal_cdf(f64::NEG_INFINITY, 0.3, 0.5), 0.0);
        assert_eq!(bivariate_normal_cdf(1.0, 0.3, 1.0), normal_cdf(0.3));
        assert_eq!(bivariate_normal_cdf(-1.0, 0.3, -1.0), 0.0);
    }
}
