//! One engine for the bootstrap and for permutation tests.
//!
//! A [`frame::Frame`] lists the units that are drawn and, for each score, the cells that they
//! fill. A sampler says how often each unit is drawn, sixteen replicates at a time. Statistics
//! then fold over the resampled levels. Nothing is sorted twice.
//!
//! A new statistic needs the four methods in `statistics.rs`, and gets all the rest.

mod averages;
mod band;
mod bootstrap;
mod draw;
mod frame;
mod function;
mod interval;
mod partial;
mod permutation;
mod quantiles;
mod shuffles;
mod statistics;
mod test;
mod venkatraman;

pub use averages::{ByChance, averages_by_chance};
pub use band::band;
pub use bootstrap::{Bootstrap, Bootstrapped, bootstrap};
pub use function::FunctionBootstrap;
pub use interval::BootstrapMethod;
pub use permutation::{permutation_test, permutation_unless_thin};
pub use test::bootstrap_test;
pub use venkatraman::venkatraman_test;
// The engine's parts, for statistics that need more than a curve.
pub use {
    bootstrap::{Summary, is_thin, undefined_note},
    draw::{Draw, Sampler, as_block},
    frame::{Detail, Entry, Frame, Layout, Merging, Unit},
    interval::{Interval, Rule, acceleration, expanded},
    quantiles::{Spread, quantiles},
    statistics::TIE,
};

use crate::estimate::Confidence;
use crate::random::Seed;
use crate::{Error, Result};

/// Replicates are drawn so many at a time, from one stream.
pub const BLOCK: usize = crate::machine::lanes::LANES;

fn first_block(replicates: &std::ops::Range<usize>) -> Result<u64> {
    let is_whole = replicates.start.is_multiple_of(BLOCK);
    is_whole.then_some((replicates.start / BLOCK) as u64).ok_or(Error::Unclean)
}

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub replicates: usize,
    pub seed: Seed,
    /// Whether class sizes are held fixed. None leaves it to the statistics.
    pub stratify: Option<bool>,
    pub confidence: Confidence,
}
