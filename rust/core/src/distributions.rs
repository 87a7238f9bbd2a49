//! Tail areas and quantiles. Student's t with infinite degrees of freedom is the normal.

use std::f64::consts::SQRT_2;

use statrs::function::{beta, erf, gamma};

use crate::roots::root_from;

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

pub fn normal_quantile(p: f64) -> f64 {
    if p.is_nan() { p } else { -SQRT_2 * erf::erfc_inv(2.0 * p) }
}

pub fn t_cdf(t: f64, df: f64) -> f64 {
    if df > 1e5 {
        // The incomplete beta function loses digits out here, and Wallace's deviate gains them.
        let squared = if df.is_finite() { (df - 0.5) * (t * t / df).ln_1p() } else { t * t };
        return normal_cdf(squared.sqrt().copysign(t));
    }
    let both_tails = if t * t < 1.0 {
        1.0 - beta_cdf(t * t / (df + t * t), 0.5, df / 2.0)
    } else {
        beta_cdf(df / (df + t * t), df / 2.0, 0.5)
    };
    if t < 0.0 { both_tails / 2.0 } else { 1.0 - both_tails / 2.0 }
}

/// The point of Student's t that has the same tail beyond it as the normal deviate `z >= 0`.
pub fn t_of_deviate(z: f64, df: f64) -> f64 {
    if df == f64::INFINITY || z == 0.0 {
        return z;
    }
    if df > 1e5 {
        return (df * (z * z / (df - 0.5)).exp_m1()).sqrt();
    }
    let s = z * z;
    if df > 60.0 * (1.0 + s) {
        // Cornish and Fisher's expansion in 1 / df, which is as exact here as a search.
        let terms = [
            1.0,
            (s + 1.0) / 4.0,
            ((5.0 * s + 16.0) * s + 3.0) / 96.0,
            (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
            ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
            (((((27.0 * s + 339.0) * s + 930.0) * s - 1782.0) * s - 765.0) * s + 17955.0)
                / 368640.0,
        ];
        return z * terms.iter().rfold(0.0, |sum, term| term + sum / df);
    }
    let tail = normal_cdf(-z);
    if df >= 1.0 && z > 0.1 && z < 8.0 {
        // The usual case, which every interval with weights or clusters meets, in few steps.
        let excess = |log_t: f64| (t_cdf(-log_t.exp(), df) / tail).ln();
        let step = ((1.0 + z * z) / (4.0 * df)).min(1.0);
        root_from(excess, (z.ln(), excess(z.ln())), 1.1 * step).exp()
    } else if df > 0.0 {
        boundary(z.ln(), 350.0, |log_t| t_cdf(-log_t.exp(), df) >= tail).exp()
    } else {
        f64::NAN
    }
}

pub fn beta_cdf(x: f64, a: f64, b: f64) -> f64 {
    beta::checked_beta_reg(a, b, x).unwrap_or(f64::NAN)
}

/// The point of the beta distribution that has `p` below it.
pub fn beta_quantile(p: f64, a: f64, b: f64) -> f64 {
    if a.min(b) > 1e5 {
        // Cornish and Fisher's expansion, where the continued fraction would be cut short.
        let (n, z) = (a + b, normal_quantile(p));
        let skew = 2.0 * (b - a) * (n + 1.0).sqrt() / ((n + 2.0) * (a * b).sqrt());
        return (a + (a * b / (n + 1.0)).sqrt() * (z + skew * (z * z - 1.0) / 6.0)) / n;
    }
    if a > b && a > 1e6 {
        return 1.0 - beta_quantile(1.0 - p, b, a);
    }
    if b > 1e6 && b > 1e3 * a {
        // The gamma limit, where differences of log-gamma functions would lose digits.
        let quantile = boundary(0.0, 2.0 * a + 1e3, |x| {
            gamma::checked_gamma_lr(a, x).is_ok_and(|below| below <= p)
        });
        return -(-quantile / (b + (a - 1.0) / 2.0)).exp_m1();
    }
    boundary(0.0, 1.0, |x| beta_cdf(x, a, b) <= p)
}

/// Byar's approximation to the lower limit for the mean of a Poisson count.
pub fn lowest_mean(count: f64, z: f64) -> f64 {
    count * (1.0 - 1.0 / (9.0 * count) - z / (3.0 * count.sqrt())).max(0.0).powi(3)
}

/// Where a condition that holds at `inside` stops holding on the way to `outside`, by bisection.
pub fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..120 {
        let middle = (inside + outside) / 2.0;
        if (inside - outside).abs() <= 1e-15 * middle.abs() {
            break;
        }
        if holds(middle) { inside = middle } else { outside = middle }
    }
    inside
}

/// The chance that a chi-square variable exceeds this.
pub fn chi_square_tail(statistic: f64, df: f64) -> f64 {
    match statistic {
        ..=0.0 => 1.0,
        f64::INFINITY => 0.0,
        _ => gamma::checked_gamma_ur(df / 2.0, statistic / 2.0).unwrap_or(f64::NAN),
    }
}

/// The chance that Snedecor's F exceeds this. With infinite `df_below` it is a scaled chi-square.
pub fn f_tail(statistic: f64, df_above: f64, df_below: f64) -> f64 {
    if df_below > 1e7 {
        return chi_square_tail(statistic * df_above, df_above);
    }
    beta_cdf(df_below / (df_below + df_above * statistic), df_below / 2.0, df_above / 2.0)
}
