//! A scale that is just fine enough to compare anybody with a case.
//!
//! Every pair holds a case, so the levels between two cases' can be one rung. With millions of
//! distinct scores and fewer events, a tally of rungs fits the cache where one of levels does not.

use std::borrow::Cow;

use super::ranking::Ranking;
use crate::Result;
use crate::machine::simd::vectorized;
use crate::machine::{memory, threads};

/// A tally of fewer levels is in the cache already.
const MANY_LEVELS: usize = 1 << 17;
const TASK: usize = 1 << 16;

pub struct Rungs<'a> {
    pub of_rows: Cow<'a, [u32]>,
    pub len: usize,
}

impl<'a> Rungs<'a> {
    /// `is_case` says which of the first `ended` rows are cases.
    pub fn new(
        ranking: &'a Ranking,
        ended: usize,
        is_case: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let (levels, len) = (&ranking.levels[..], ranking.n_levels());
        if len < MANY_LEVELS || 3 * (0..ended).filter(|&row| is_case(row)).count() > len {
            return Ok(Self { of_rows: levels.into(), len });
        }
        // For each 32 levels: which of them hold a case, and how many earlier ones do.
        let mut words: Vec<[u32; 2]> = memory::zeros(len.div_ceil(32))?;
        for (row, &level) in levels[..ended].iter().enumerate() {
            words[level as usize / 32][0] |= u32::from(is_case(row)) << (level % 32);
        }
        let mut held = 0;
        for [cases, before] in &mut words {
            *before = held;
            held += cases.count_ones();
        }
        let mut of_rows: Vec<u32> = memory::zeros(levels.len())?;
        threads::map(of_rows.chunks_mut(TASK).zip(levels.chunks(TASK)), |(rungs, levels)| {
            let words = &words[..];
            vectorized!(for (rung, &level) in rungs.iter_mut().zip(levels) {
                let ([cases, before], bit) = (words[level as usize / 32], 1 << (level % 32));
                let below = before + (cases & (bit - 1)).count_ones();
                *rung = 2 * below + u32::from(cases & bit != 0);
            })
        });
        Ok(Self { of_rows: of_rows.into(), len: 2 * held as usize + 1 })
    }
}
