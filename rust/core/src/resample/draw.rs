//! A block of replicates: how it is drawn, and how statistics see it.

use std::cell::Cell;

use super::averages::mean_and_base;
use super::frame::{Entry, Frame, Layout};
use crate::cutoffs::average::End;
use crate::machine::lanes::{LANES, Lanes, Times};
use crate::machine::simd::vectorized;
use crate::random::{Coins, Multinomial, Seed, Stream, Subset};
use crate::table::Prevalence;

/// Levels whose weights are gathered at a time, in the first-level cache.
const TILE: usize = 32;

/// Each holds one sampler for each stratum.
pub enum Sampler {
    WithReplacement(Vec<Multinomial>),
    Coins(Coins),
    Subsets(Vec<Subset>),
}

impl Sampler {
    pub fn bootstrap(frame: &Frame) -> Self {
        let strata = (0..4).map(|stratum| frame.lots(1, |other| other == stratum));
        Self::WithReplacement(
            strata.filter(|lots| !lots.is_empty()).map(|lots| Multinomial::new(&lots)).collect(),
        )
    }

    /// Nanoseconds to draw a replicate and read its levels, roughly.
    pub fn cost(&self, frame: &Frame) -> usize {
        let drawing = match self {
            Self::WithReplacement(strata) => strata.iter().map(Multinomial::cost).sum(),
            Self::Coins(_) | Self::Subsets(_) => {
                frame.units.iter().map(|unit| unit.size.min(256) as usize).sum::<usize>() / 2
            }
        };
        10 + drawing + frame.layouts.iter().map(|layout| layout.entries.len() / 4).sum::<usize>()
    }

    pub fn draw(&self, frame: &Frame, seed: Seed, times: &mut Vec<Times>) {
        let slots = if matches!(self, Self::WithReplacement(_)) { 1 } else { 2 };
        times.resize(slots * frame.units.len(), Times::default());
        vectorized!(simd => {
            let mut stream = Stream::new(simd, seed);
            match self {
                Self::WithReplacement(strata) => for stratum in strata { stratum.draw(&mut stream, times) },
                Self::Subsets(strata) => for stratum in strata { stratum.draw(&mut stream, times) },
                Self::Coins(coins) => coins.draw(&mut stream, times),
            }
        });
    }
}

/// The same counts in every lane, such as those of the sample itself.
pub fn as_block(counts: impl Iterator<Item = u32>) -> Vec<Times> {
    counts.map(|count| Times([count as i32; LANES])).collect()
}

type AverageKey = (End, Option<[f64; 2]>);

/// One score's curve in each replicate of a block.
pub struct Draw<'a> {
    pub layout: &'a Layout,
    times: &'a [Times],
    /// Indicators at one cut-off share their table.
    last_table: Cell<Option<(usize, [Lanes; 4])>>,
    /// And the averages at one end share their mean and base.
    last_average: Cell<Option<(AverageKey, [[Lanes; 2]; 2])>>,
}

impl<'a> Draw<'a> {
    pub fn all(frame: &'a Frame, times: &'a [Times]) -> Vec<Self> {
        frame
            .layouts
            .iter()
            .map(|layout| Self {
                layout,
                times,
                last_table: Cell::new(None),
                last_average: Cell::new(None),
            })
            .collect()
    }

    /// Visits the weights `[controls, cases]` of consecutive levels, lowest first, and the
    /// entries behind them. The first of these levels is a multiple of the tile's length.
    /// The tiles come in order from `from`.
    #[inline(always)]
    fn each_tile(&self, from: End, mut visit: impl FnMut(&mut [[Lanes; 2]], &[Entry])) {
        let mut tile = [[Lanes::ZERO; 2]; TILE];
        let mut left = &self.layout.entries[..];
        while let Some(last) = left.last() {
            let in_last = |entry: &&Entry| entry.level() / TILE == last.level() / TILE;
            let (lower, entries) = left.split_at(match from {
                End::Low => 0,
                End::High => left.len() - left.iter().rev().take_while(in_last).count(),
            });
            let (end, mut used) = ((entries[0].level() / TILE + 1) * TILE, 0);
            for entry in entries.iter().take_while(|entry| entry.level() < end) {
                tile[entry.level() % TILE][entry.class()] +=
                    self.times[entry.slot as usize].floats() * entry.weight;
                used += 1;
            }
            let filled = &mut tile[..=entries[used - 1].level() % TILE];
            visit(filled, &entries[..used]);
            filled.fill([Lanes::ZERO; 2]);
            left = if from == End::Low { &entries[used..] } else { lower };
        }
    }

    /// Visits each level's `[controls, cases]`, lowest first. Some may be empty.
    #[inline(always)]
    pub fn each_level(&self, visit: impl FnMut(&[Lanes; 2])) {
        self.each_level_from(End::Low, visit)
    }

    #[inline(always)]
    pub fn each_level_from(&self, from: End, mut visit: impl FnMut(&[Lanes; 2])) {
        self.each_tile(
            from,
            #[inline(always)]
            |tile, _| {
                for step in 0..tile.len() {
                    visit(&tile[from.level(step, tile.len())])
                }
            },
        );
    }

    /// Adds to each slot the derivative of a statistic by one more draw of it. `slopes` gets each
    /// level as [`Self::each_level`] would, and gives the derivatives by its two weights.
    #[inline(always)]
    pub fn add_influence(
        &self,
        influence: &mut [Lanes],
        slopes: impl FnMut(&[Lanes; 2]) -> [Lanes; 2],
    ) {
        self.add_influence_from(End::Low, influence, slopes)
    }

    #[inline(always)]
    pub fn add_influence_from(
        &self,
        from: End,
        influence: &mut [Lanes],
        mut slopes: impl FnMut(&[Lanes; 2]) -> [Lanes; 2],
    ) {
        self.each_tile(
            from,
            #[inline(always)]
            |tile, entries| {
                for step in 0..tile.len() {
                    let level = &mut tile[from.level(step, tile.len())];
                    *level = slopes(level);
                }
                for entry in entries {
                    influence[entry.slot as usize] +=
                        tile[entry.level() % TILE][entry.class()] * entry.weight;
                }
            },
        );
    }

    /// The entries of each side of a cut on the curve: the negatives, then the positives.
    pub fn sides(&self, cut: usize) -> [&[Entry]; 2] {
        let (entries, cut) = (&self.layout.entries, self.layout.merging.cut(cut));
        entries.split_at(entries.partition_point(|entry| entry.level() < cut)).into()
    }

    /// The weight of all controls and of all cases.
    pub fn totals(&self) -> [Lanes; 2] {
        let [.., controls, cases] = self.table(0);
        [controls, cases]
    }

    /// The sum of a class's squared weights.
    pub fn squares(&self, class: usize) -> Lanes {
        let entries = self.layout.entries.iter().filter(|entry| entry.class() == class);
        entries.fold(Lanes::ZERO, |sum, entry| {
            sum + self.times[entry.slot as usize].floats() * (entry.weight * entry.weight)
        })
    }

    /// The mean predictive value at an end, and the base, each with its complement.
    pub(super) fn average(&self, end: End, prevalence: Option<Prevalence>) -> [[Lanes; 2]; 2] {
        let key = (end, prevalence.map(Prevalence::classes));
        let kept = self.last_average.get().filter(|&(last, _)| last == key);
        let found = kept.map_or_else(|| mean_and_base(self, end, prevalence), |(_, found)| found);
        self.last_average.set(Some((key, found)));
        found
    }

    /// The four cells when the curve's levels from `cut` up are positive.
    pub fn table(&self, cut: usize) -> [Lanes; 4] {
        if let Some((_, table)) = self.last_table.get().filter(|&(last, _)| last == cut) {
            return table;
        }
        let mut table = [Lanes::ZERO; 4];
        vectorized!(for (side, entries) in self.sides(cut).into_iter().enumerate() {
            for entry in entries {
                table[2 * side + entry.class()] +=
                    self.times[entry.slot as usize].floats() * entry.weight;
            }
        });
        self.last_table.set(Some((cut, table)));
        table
    }
}
