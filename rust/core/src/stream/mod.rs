//! A curve with too many levels to hold. They lie in order in a file, and are read in parts.
//!
//! Each part is a [`Curve`] that has the totals of the whole, so a kernel that sums over the
//! levels gives that part's share of the whole sum.

mod pages;
mod runs;

use pages::{Page, Pages};
pub use runs::Runs;

use crate::area::{Area, spread_of_people};
use crate::count::{Level, Levels};
use crate::curve::{Block, MOST_PEOPLE, Totals};
use crate::error::require;
use crate::input::Score;
use crate::machine::{Watcher, sum_over_pairs, threads};
use crate::{Curve, Result};

pub struct Streamed {
    file: Pages,
    /// One for each block of the totals.
    pages: Vec<Page>,
    totals: Totals,
    /// See [`Curve::chance_of_a_tie`].
    pub chance_of_a_tie: f64,
    /// The scale, the people and the totals, with no levels.
    pub empty: Curve,
}

/// A part in the file, with its totals and its [`tied_pairs`].
type Written = (Page, Totals, [f64; 3]);

/// The weight of the pairs that tie: of two controls, of one of each, and of two cases. They are
/// summed as a part is written, before the classes' totals are known, to spare a reading.
fn tied_pairs(levels: &Levels) -> [f64; 3] {
    let [controls, cases] = &levels.weights;
    [(controls, controls), (controls, cases), (cases, cases)]
        .map(|(a, b)| sum_over_pairs(a, b, |a, b| a * b))
}

impl Streamed {
    fn new(file: Pages, parts: Vec<Written>, scale: &Curve) -> Result<Self> {
        let totals = Totals::joined(parts.iter().map(|(page, totals, _)| (page.len, totals)));
        require!(
            scale.people[0] + scale.people[1] < MOST_PEOPLE,
            "The counts add up to more than {MOST_PEOPLE:.0e} people, which cannot be counted exactly."
        );
        let mut empty = scale.clone();
        empty.totals = Totals { blocks: vec![], ..totals };
        let [a, b] = totals.weights.map(|total| 0.5 / total);
        let ties = parts
            .iter()
            .map(|(.., tied)| a * a * tied[0] + 2.0 * a * b * tied[1] + b * b * tied[2]);
        let chance_of_a_tie = ties.sum();
        let pages = parts.into_iter().map(|(page, ..)| page).collect();
        Ok(Self { file, pages, totals, chance_of_a_tie, empty })
    }

    pub fn n_levels(&self) -> usize {
        self.totals.blocks.last().map_or(0, |block| block.levels.end)
    }

    pub fn n_parts(&self) -> usize {
        self.pages.len()
    }

    pub fn part(&self, index: usize) -> Result<Curve> {
        let (mut part, page) = (self.empty.clone(), &self.pages[index]);
        part.levels = self.file.read(page)?;
        part.totals.blocks = vec![Block { levels: 0..page.len, ..self.totals.blocks[index] }];
        Ok(part)
    }

    /// Sums over the parts on every thread, in an order that their number does not change.
    pub fn sum<const N: usize>(
        &self,
        of_part: impl Fn(&Curve) -> Result<[f64; N]> + Sync,
    ) -> Result<[f64; N]> {
        let parts = threads::map(0..self.n_parts(), |index| of_part(&self.part(index)?));
        parts.into_iter().try_fold([0.0; N], |sums, part| {
            part.map(|part| std::array::from_fn(|i| sums[i] + part[i]))
        })
    }

    /// Runs work on the parts. The watcher is told how many levels are read, and can stop it.
    pub fn watched<T: Send>(
        &self,
        watcher: Watcher,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        self.file.watched(watcher, work)
    }

    pub fn area(&self) -> Result<Area> {
        Area::of_spread(&self.empty, self.sum(|part| Ok(spread_of_people(part)))?)
            .with_ties(|| Ok(self.chance_of_a_tie))
    }

    pub fn score(&self, level: usize) -> Result<Score> {
        let (part, within) = self.holding(level)?;
        Ok(part.score(within))
    }

    /// Of the levels before this one, in both classes.
    pub fn weight_below(&self, level: usize) -> Result<f64> {
        let (part, within) = self.holding(level.min(self.n_levels()))?;
        let (below, weights) = (part.totals.blocks[0].below, &part.levels.weights);
        let of_class = |class: usize| below[class] + weights[class][..within].iter().sum::<f64>();
        Ok(of_class(0) + of_class(1))
    }

    /// The bands that start at these levels, which rise from 0, each joined into one.
    ///
    /// Its table at any band's start is that of the whole curve, and so is its area.
    pub fn outline(&self, starts: &[usize]) -> Result<Curve> {
        let pieces = threads::map(0..self.n_parts(), |index| {
            let (part, block) = (self.part(index)?, &self.totals.blocks[index].levels);
            let within =
                starts.iter().copied().filter(|&start| block.start < start && start < block.end);
            let edges: Vec<usize> =
                [block.start].into_iter().chain(within).chain([block.end]).collect();
            let piece = |edges: &[usize]| {
                let levels = edges[0] - block.start..edges[1] - block.start;
                let rows = levels.map(|level| part.levels.row(level));
                rows.reduce(Level::joined).map(|piece| (edges[0], piece))
            };
            Ok(edges.windows(2).filter_map(piece).collect::<Vec<_>>())
        });
        let mut bands: Vec<Level> = vec![];
        for (start, piece) in pieces.into_iter().collect::<Result<Vec<_>>>()?.concat() {
            match bands.last_mut() {
                Some(band) if starts.binary_search(&start).is_err() => *band = band.joined(piece),
                _ => bands.push(piece),
            }
        }
        let levels = Levels::from_table(bands, self.empty.is_weighted());
        let mut outline = self.empty.with_levels(levels, None);
        outline.totals.area = self.totals.area;
        Ok(outline)
    }

    /// The part that holds a level, or that ends with the curve, and the level's index there.
    fn holding(&self, level: usize) -> Result<(Curve, usize)> {
        let blocks = &self.totals.blocks;
        let index = blocks.partition_point(|block| block.levels.start <= level) - 1;
        Ok((self.part(index)?, level - blocks[index].levels.start))
    }
}
