//! Numbers that carry their first and second derivatives, so that a model is written only once.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// A value with its derivatives by the first `N` variables. `Jet<0>` is a plain number.
#[derive(Debug, Clone, Copy)]
pub struct Jet<const N: usize> {
    pub value: f64,
    pub slope: [f64; N],
    pub bend: [[f64; N]; N],
}

impl<const N: usize> Jet<N> {
    #[inline(always)]
    pub fn constant(value: f64) -> Self {
        Self { value, slope: [0.0; N], bend: [[0.0; N]; N] }
    }

    /// A constant if `index` is not below `N`.
    #[inline(always)]
    pub fn variable(value: f64, index: usize) -> Self {
        Self { slope: from_fn(|i| f64::from(i == index)), ..Self::constant(value) }
    }

    /// A function of this number, from its value and two derivatives there.
    #[inline(always)]
    pub fn apply(self, value: f64, first: f64, second: f64) -> Self {
        let slope = self.slope;
        let bend = from_fn(|i| from_fn(|j| first * self.bend[i][j] + second * slope[i] * slope[j]));
        Self { value, slope: slope.map(|slope| first * slope), bend }
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        let inverse = 1.0 / self.value;
        self.apply(inverse, -inverse * inverse, 2.0 * inverse * inverse * inverse)
    }

    pub fn sqrt(self) -> Self {
        let root = self.value.sqrt();
        self.apply(root, 0.5 / root, -0.25 / (root * self.value))
    }

    pub fn ln(self) -> Self {
        self.apply(self.value.ln(), 1.0 / self.value, -1.0 / (self.value * self.value))
    }

    pub fn exp(self) -> Self {
        let power = self.value.exp();
        self.apply(power, power, power)
    }
}

impl<const N: usize> Add for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            slope: from_fn(|i| self.slope[i] + other.slope[i]),
            bend: from_fn(|i| from_fn(|j| self.bend[i][j] + other.bend[i][j])),
        }
    }
}

impl<const N: usize> Mul for Jet<N> {
    type Output = Self;

    #[inline(always)]
    #[allow(clippy::suspicious_arithmetic_impl, reason = "the product rule adds")]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        let bend = |i: usize, j: usize| {
            let crossed = a.slope[i] * b.slope[j] + a.slope[j] * b.slope[i];
            a.value * b.bend[i][j] + b.value * a.bend[i][j] + crossed
        };
        Self {
            value: a.value * b.value,
            slope: from_fn(|i| a.value * b.slope[i] + b.value * a.slope[i]),
            bend: from_fn(|i| from_fn(|j| bend(i, j))),
        }
    }
}

impl<const N: usize> Neg for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<const N: usize> Sub for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<const N: usize> Div for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Mul::mul(self, other.recip())
    }
}

impl<const N: usize> Add<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn add(self, number: f64) -> Self {
        Self { value: self.value + number, ..self }
    }
}

impl<const N: usize> Mul<f64> for Jet<N> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self {
            value: factor * self.value,
            slope: from_fn(|i| factor * self.slope[i]),
            bend: from_fn(|i| from_fn(|j| factor * self.bend[i][j])),
        }
    }
}
