//! The models: two distributions on a latent axis, which thresholds cut into the categories.
//!
//! Each has two working parameters in a box. The first raises the curve and the second shapes it.

mod contaminated;
mod gamma;
mod normal;

use std::str::FromStr;

use contaminated::Contaminated;
use gamma::Gammas;
pub use normal::{Normals, binormal_theta};

use super::jet::Jet;
use crate::bivariate::normal_density;
use crate::distributions::normal_cdf;
use crate::error::{choose, require};
use crate::estimate::Limits;
use crate::{Error, Result};

pub type Theta = [f64; 2];
pub const HEIGHT: usize = 0;
pub const SHAPE: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Model {
    Binormal,
    Proper,
    Bigamma,
    Contaminated,
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let models = [Self::Binormal, Self::Proper, Self::Bigamma, Self::Contaminated];
        choose("a model with a likelihood", name, &models.map(|model| (model.name(), model)))
    }
}

/// The values that a quantity can take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Domain {
    Share,
    Positive,
    /// From -1 to 1.
    Signed,
    Real,
}

/// A parameter as published, or an index that follows from the parameters.
pub struct Index {
    pub name: &'static str,
    pub domain: Domain,
    pub of: fn(Theta) -> f64,
}

/// What the search needs to know of a model, and how it is reported.
pub struct Traits {
    name: &'static str,
    pub bounds: [Limits; 2],
    /// How far one step may go at first.
    pub reach: [f64; 2],
    /// Parameters that give the diagonal.
    pub chance: Theta,
    /// The parameter that is held, and its value, when one operating point is all there is.
    pub plainest: (usize, f64),
    /// That choice in words.
    pub plainest_name: &'static str,
    /// The two published parameters, then any indices.
    pub indices: &'static [Index],
    /// The working parameters from the published ones.
    theta: fn([f64; 2]) -> Theta,
    /// What the published ones may be.
    allowed: &'static str,
    pub area: fn(Theta) -> f64,
    /// A threshold on the published axis.
    pub axis: fn(Theta, f64) -> f64,
}

impl Model {
    pub fn traits(self) -> &'static Traits {
        match self {
            Self::Binormal => &normal::BINORMAL,
            Self::Proper => &normal::PROPER,
            Self::Bigamma => &gamma::BIGAMMA,
            Self::Contaminated => &contaminated::CONTAMINATED,
        }
    }

    pub fn name(self) -> &'static str {
        self.traits().name
    }

    /// Whether its curves are all concave, and so never below the diagonal.
    pub fn is_proper(self) -> bool {
        self != Self::Binormal
    }

    pub fn theta(self, published: [f64; 2]) -> Result<Theta> {
        let Traits { name, bounds, allowed, theta, .. } = self.traits();
        let theta = theta(published);
        let is_inside = |axis: usize| {
            (bounds[axis][0] - 1e-12..=bounds[axis][1] + 1e-12).contains(&theta[axis])
        };
        require!(is_inside(HEIGHT) && is_inside(SHAPE), "The {name} model takes {allowed}.");
        Ok(theta)
    }

    /// The variables of the jets are the threshold and then the two parameters.
    pub fn latent<const N: usize>(self, theta: Theta) -> Latent<N> {
        let theta = [Jet::variable(theta[HEIGHT], 1), Jet::variable(theta[SHAPE], 2)];
        match self {
            Self::Binormal | Self::Proper => Latent::Normals(Normals::new(theta, self.is_proper())),
            Self::Bigamma => Latent::Gammas(Gammas::new(theta)),
            Self::Contaminated => Latent::Contaminated(Contaminated::new(theta)),
        }
    }
}

/// The two distributions at given parameters.
pub enum Latent<const N: usize> {
    Normals(Normals<N>),
    Gammas(Gammas<N>),
    Contaminated(Contaminated<N>),
}

impl<const N: usize> Latent<N> {
    /// The controls' and the cases' shares on either side of a threshold.
    #[inline]
    pub fn splits(&self, threshold: f64) -> [Split<N>; 2] {
        let threshold = Jet::variable(threshold, 0);
        match self {
            Self::Normals(normals) => normals.splits(threshold),
            Self::Gammas(gammas) => gammas.splits(threshold),
            Self::Contaminated(mixture) => mixture.splits(threshold),
        }
    }
}

impl Latent<1> {
    /// The threshold that has these amounts of a mixture of the classes below and above it.
    pub fn locate(&self, mix: [f64; 2], sides: [f64; 2], guess: f64, tolerance: f64) -> f64 {
        let side = usize::from(sides[1] < sides[0]);
        let (wanted, sign) = (sides[side], [1.0, -1.0][side]);
        let (mut at, mut bracket, mut stride) = (guess, [f64::NEG_INFINITY, f64::INFINITY], 2.0);
        for _ in 0..200 {
            let [a, b] = self.splits(at);
            let amount = mix[0] * a.side(side) + mix[1] * b.side(side);
            let density = mix[0] * a.below.slope[0] + mix[1] * b.below.slope[0];
            let short = sign * (wanted - amount);
            if short.abs() <= tolerance || (short / density).abs() < 1e-14 * at.abs() {
                break;
            }
            bracket[usize::from(short < 0.0)] = at;
            let within = [bracket[0].max(at - stride), bracket[1].min(at + stride)];
            // Newton's step for the logarithm suits a tail, and the plain one a hard edge.
            let steps = [sign * (wanted / amount).ln() * amount / density, short / density];
            let newton =
                steps.iter().map(|step| at + step).find(|&to| within[0] < to && to < within[1]);
            at = newton.unwrap_or_else(|| {
                stride *= 2.0;
                (within[0] + within[1]) / 2.0
            });
        }
        at
    }
}

/// A distribution on either side of a threshold. Both sides keep their digits in a far tail.
#[derive(Debug, Clone, Copy)]
pub struct Split<const N: usize> {
    pub below: Jet<N>,
    pub above: f64,
}

impl<const N: usize> Split<N> {
    /// Beyond the first or the last threshold.
    pub fn end(below: f64) -> Self {
        Self { below: Jet::constant(below), above: 1.0 - below }
    }

    #[inline(always)]
    pub fn normal(z: Jet<N>) -> Self {
        let (tail, density) = (normal_cdf(-z.value.abs()), normal_density(z.value));
        let [below, above] = if z.value < 0.0 { [tail, 1.0 - tail] } else { [1.0 - tail, tail] };
        Self { below: z.apply(below, density, -z.value * density), above }
    }

    /// The share below for 0, and above for 1. By class, that is the share rated rightly.
    #[inline(always)]
    pub fn side(&self, side: usize) -> f64 {
        [self.below.value, self.above][side]
    }

    /// The share between this threshold and a higher one.
    #[inline(always)]
    pub fn up_to(&self, higher: &Self) -> f64 {
        if self.above < 0.5 {
            self.above - higher.above
        } else {
            higher.below.value - self.below.value
        }
    }
}
