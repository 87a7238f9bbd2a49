//! Outcomes, scores and what each row stands for.

use std::ops::BitOrAssign;

use super::numbers::PLACE_OF_ZERO;
use super::{Key, Numbers, ScoreKind, key_of_float};
use crate::error::require;
use crate::machine::simd::vectorized;
use crate::machine::threads;
use crate::{Error, Result};

/// Rows that are decoded at a time: few enough to stay in the first-level cache.
pub const BATCH: usize = 1024;

/// A row's level and class share 32 bits.
const MOST_ROWS: usize = i32::MAX as usize;

#[derive(Debug, Clone, Copy)]
pub struct Scores<'a> {
    pub values: Numbers<'a>,
    pub lower_is_riskier: bool,
}

impl Scores<'_> {
    pub(crate) fn is_float(&self) -> bool {
        self.values.kind() == ScoreKind::Float
    }

    pub(crate) fn keys(&self, start: usize, keys: &mut [Key]) -> Seen {
        self.values.keys(start, self.lower_is_riskier, keys)
    }

    /// The key of the whole number that has this place.
    pub(crate) fn key_of_place(&self, place: usize) -> Key {
        let score = place as i64 - PLACE_OF_ZERO;
        let key = match self.values.kind() {
            ScoreKind::Signed => score,
            ScoreKind::Unsigned => score ^ Key::MIN,
            ScoreKind::Float => key_of_float(score as f64),
        };
        if self.lower_is_riskier { !key } else { key }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Weights<'a> {
    /// How many people each row stands for.
    pub count: Option<&'a [f64]>,
    /// The sampling weight of each of those people.
    pub sampling: Option<&'a [f64]>,
}

impl Weights<'_> {
    pub fn is_plain(&self) -> bool {
        self.count.is_none() && self.sampling.is_none()
    }

    /// A row's number of people, and the weight of each.
    #[inline(always)]
    pub fn of(&self, row: usize) -> (f64, f64) {
        (
            self.count.map_or(1.0, |count| count[row]),
            self.sampling.map_or(1.0, |weight| weight[row]),
        )
    }

    fn are_valid(&self) -> bool {
        #[inline(always)]
        fn all(values: Option<&[f64]>, valid: impl Fn(f64) -> bool + Sync) -> bool {
            let check =
                |chunk: &[f64]| vectorized!(chunk.iter().fold(true, |ok, &v| ok & valid(v)));
            values
                .is_none_or(|values| !threads::map(values.chunks(1 << 18), check).contains(&false))
        }
        all(self.count, |count| (1.0..f64::INFINITY).contains(&count) & (count.floor() == count))
            && all(self.sampling, |weight| (weight > 0.0) & (weight < f64::INFINITY))
    }
}

/// One score on some people. Outcomes are 0/1 or -1/1, and no row has a weight of zero.
#[derive(Debug, Clone, Copy)]
pub struct Rows<'a> {
    pub outcome: Numbers<'a>,
    pub scores: Scores<'a>,
    pub weights: Weights<'a>,
    /// Rows with the same id come from one person or site.
    pub cluster: Option<Numbers<'a>>,
}

impl<'a> Rows<'a> {
    /// Independent rows of equal weight, where higher scores mean more risk.
    pub fn plain(outcome: Numbers<'a>, scores: Numbers<'a>) -> Self {
        let scores = Scores { values: scores, lower_is_riskier: false };
        Self { outcome, scores, weights: Weights::default(), cluster: None }
    }

    pub(crate) fn len(&self) -> usize {
        self.outcome.len()
    }

    /// Checks all but the outcomes and scores, which are checked as they are read.
    pub(crate) fn check(&self) -> Result<()> {
        let lengths = [
            Some(self.scores.values.len()),
            self.weights.count.map(<[f64]>::len),
            self.weights.sampling.map(<[f64]>::len),
            self.cluster.map(Numbers::len),
        ];
        require!(
            self.len() <= MOST_ROWS,
            "At most {MOST_ROWS} rows fit in one call. Count them in chunks and add the curves."
        );
        let aligned = lengths.iter().flatten().all(|&length| length == self.len());
        if aligned && self.weights.are_valid() { Ok(()) } else { Err(Error::Unclean) }
    }

    /// Decodes as many rows as `keys` holds, from `start` on.
    pub(crate) fn read(&self, start: usize, keys: &mut [Key], classes: &mut [u8]) -> Seen {
        let mut seen = self.scores.keys(start, keys);
        seen |= self.outcome.classes(start, classes);
        seen
    }
}

/// What a pass has met that decides whether its input was valid.
#[derive(Debug, Clone, Copy, Default)]
#[must_use]
pub struct Seen {
    pub(super) zero: bool,
    pub(super) minus_one: bool,
    pub(super) invalid: bool,
}

impl Seen {
    pub fn check(self) -> Result<()> {
        if self.invalid || (self.zero && self.minus_one) { Err(Error::Unclean) } else { Ok(()) }
    }

    pub fn check_all(parts: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut seen = Self::default();
        parts.into_iter().for_each(|part| seen |= part);
        seen.check()
    }
}

impl BitOrAssign for Seen {
    fn bitor_assign(&mut self, other: Self) {
        self.zero |= other.zero;
        self.minus_one |= other.minus_one;
        self.invalid |= other.invalid;
    }
}
