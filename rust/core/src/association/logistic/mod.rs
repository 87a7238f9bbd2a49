//! Logistic regression by maximum likelihood.
//!
//! A row holds any weight of controls and of cases, so it may be a person, a group or one of a
//! curve's levels.
//!
//! ```
//! use rocval_core::association::logistic::{Regression, Term};
//!
//! let (controls, cases, exposed) = ([30.0, 10.0], [10.0, 20.0], [0.0, 1.0]);
//! let regression = Regression::new([&controls, &cases], &[Term::Numbers(&exposed)]).unwrap();
//! let odds_ratio = regression.fit().unwrap().coefficient(1).exp();
//! assert!((odds_ratio - 6.0).abs() < 1e-12);
//! ```

mod bartlett;
mod fit;
mod likelihood;
mod link;
mod profile;

pub use fit::Fit;

use super::scaled::Scaled;
use crate::input::{CASE, CONTROL};

#[derive(Debug, Clone, Copy)]
pub enum Term<'a> {
    Numbers(&'a [f64]),
    /// Codes below `count`. Each but 0, the reference, has a coefficient.
    Categories {
        codes: &'a [u32],
        count: usize,
    },
}

impl Term<'_> {
    /// How many coefficients it has.
    pub fn width(&self) -> usize {
        match self {
            Self::Numbers(_) => 1,
            Self::Categories { count, .. } => count.saturating_sub(1),
        }
    }
}

/// Why there is no fit. The numbers are places among the coefficients.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Failure {
    /// There are no cases or no controls.
    OneClass,
    /// This term holds an infinity or a NaN.
    NotFinite(usize),
    /// This term is constant, or those before it determine it.
    Collinear(usize),
    /// The likelihood has no maximum, and this coefficient grows fastest as it rises.
    Separated(usize),
    Interrupted,
}

/// The coefficients are the intercept, which is number 0, and then each term's in turn.
#[derive(Clone)]
pub struct Regression<'a> {
    weights: [&'a [f64]; 2],
    offset: Option<&'a [f64]>,

    /// Each with its coefficient's place.
    numbers: Vec<(usize, Scaled<'a>)>,
    factors: Vec<Factor<'a>>,
    size: usize,
    totals: [f64; 2],
    is_stopped: Stop<'a>,
}

/// Asked on the calling thread before each pass over the rows.
pub type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Clone, Copy)]
struct Factor<'a> {
    codes: &'a [u32],
    /// Code c has the coefficient at `before + c`.
    before: usize,
}

impl Factor<'_> {
    #[inline(always)]
    fn place(&self, row: usize) -> Option<usize> {
        (self.codes[row] > 0).then(|| self.before + self.codes[row] as usize)
    }
}

const TASK: usize = 1 << 15;

impl<'a> Regression<'a> {
    /// `weights` are each row's controls and cases. Every slice has the same length.
    pub fn new(weights: [&'a [f64]; 2], terms: &[Term<'a>]) -> Result<Self, Failure> {
        let totals = weights.map(|class| crate::machine::sum_over_pairs(class, class, |w, _| w));
        if !(totals[CONTROL] > 0.0 && totals[CASE] > 0.0) {
            return Err(Failure::OneClass);
        }
        let (mut numbers, mut factors, mut size) = (vec![], vec![], 1);
        for term in terms {
            match *term {
                Term::Numbers(values) => {
                    numbers.push((size, Scaled::new(values).ok_or(Failure::NotFinite(size))?))
                }
                Term::Categories { codes, .. } => factors.push(Factor { codes, before: size - 1 }),
            }
            size += term.width();
        }
        let (offset, is_stopped) = (None, &|| false);
        Ok(Self { weights, offset, numbers, factors, size, totals, is_stopped })
    }

    /// Adds these finite numbers to the rows' log odds.
    pub fn with_offset(self, offset: &'a [f64]) -> Self {
        Self { offset: Some(offset), ..self }
    }

    pub fn stopped_by(self, is_stopped: Stop<'a>) -> Self {
        Self { is_stopped, ..self }
    }

    /// The number of coefficients, with the intercept.
    pub fn size(&self) -> usize {
        self.size
    }

    fn rows(&self) -> usize {
        self.weights[CASE].len()
    }

    /// The weights that turn coefficients of the scaled terms into this one, in the user's units.
    fn contrast(&self, place: usize) -> Vec<f64> {
        let mut contrast = vec![0.0; self.size];
        contrast[place] = 1.0;
        for &(own, term) in &self.numbers {
            if place == 0 {
                contrast[own] = -term.centre * term.scale;
            } else if place == own {
                contrast[place] = term.scale;
            }
        }
        contrast
    }
}
