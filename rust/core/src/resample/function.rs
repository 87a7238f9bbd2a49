//! The bootstrap of any function of a curve: slow, since every replicate becomes a whole curve.

use std::ops::Range;
use std::sync::Arc;

use super::bootstrap::{Bootstrapped, LEAST_DF, Summary, is_thin};
use super::draw::Sampler;
use super::frame::{Detail, Frame, Merging};
use super::interval::expanded;
use super::{BootstrapMethod, Options, first_block};
use crate::area::Area;
use crate::count::{Cell, Level, Levels};
use crate::curve::{Clusters, Headcount, People, Units};
use crate::error::require;
use crate::machine::lanes::LANES;
use crate::machine::{Watcher, memory};
use crate::{Curve, Result};

/// Replicates stay within the range of the clusters, which so few too often leave the truth out of.
const FEWEST_DF: f64 = 7.0;

/// In two steps, so that other processes can draw some of the replicates.
pub struct FunctionBootstrap<'a> {
    curve: &'a Curve,
    frame: Frame,
    method: BootstrapMethod,
    options: Options,
}

impl<'a> FunctionBootstrap<'a> {
    pub fn new(curve: &'a Curve, method: BootstrapMethod, options: Options) -> Result<Self> {
        require!(
            method != BootstrapMethod::Studentized,
            "A function of your own has no standard error to studentize by. Choose from 'auto', 'percentile', 'basic', 'bca'."
        );
        // Nothing says that the function is free of the base rate, so by default class sizes vary.
        let merging = Merging::new(curve, &Detail { every_level: true, ..Detail::default() });
        let frame = Frame::new(&[curve], vec![merging], options.stratify, false)?;
        Ok(Self { curve, frame, method, options })
    }

    /// These replicates, the first of which begins a block.
    pub fn draw(
        &self,
        numbers: Range<usize>,
        mut function: impl FnMut(Curve) -> Result<f64>,
        watcher: Watcher,
    ) -> Result<Vec<f64>> {
        let (Self { curve, frame, options, .. }, sampler) = (self, Sampler::bootstrap(&self.frame));
        let (mut replicates, mut times) = (memory::zeros(numbers.len())?, vec![]);
        for (block, replicates) in (first_block(&numbers)?..).zip(replicates.chunks_mut(LANES)) {
            sampler.draw(frame, options.seed.child(block), &mut times);
            for (lane, replicate) in replicates.iter_mut().enumerate() {
                *replicate = function(redraw(curve, frame, |unit| times[unit].0[lane] as u32))?;
            }
            watcher(replicates.len() as f64)?;
        }
        Ok(replicates)
    }

    /// `value` is the function's on the curve itself.
    pub fn summarise(
        &self,
        value: f64,
        replicates: Vec<f64>,
        mut function: impl FnMut(Curve) -> Result<f64>,
    ) -> Result<Bootstrapped> {
        let Self { curve, ref frame, method, options } = *self;
        // The jackknife calls the function once a unit, which by default must not outweigh the rest.
        let affordable = method != BootstrapMethod::Auto || frame.units.len() <= options.replicates;
        let without = |left_out: usize| match frame.units[left_out].size {
            0 => Ok(value),
            _ => function(redraw(curve, frame, |unit| {
                frame.units[unit].size - u32::from(unit == left_out)
            })),
        };
        let (area, mut confidence) = (Area::new(curve)?, options.confidence);
        let df = area.sizes.iter().fold(area.df, |df, size| df.min(size - 1.0)).max(1.0);
        if method == BootstrapMethod::Auto {
            confidence = expanded(confidence, df, frame.clustered);
        }
        let mut summary = Summary::new(frame, value, replicates, confidence);
        let (interval, name) = summary
            .interval(if affordable { method } else { BootstrapMethod::Percentile }, || {
                (0..frame.units.len()).map(without).collect()
            })?;
        let name = if method == BootstrapMethod::Auto { &format!("expanded {name}") } else { name };
        // No expansion makes up for heavy weights that the sample missed.
        let can_hold =
            if curve.has_unequal_weights() { !is_thin(&area, true) } else { area.df >= FEWEST_DF };
        let holds = method != BootstrapMethod::Auto || can_hold;
        let mut resampled = summary.finish(holds.then_some((interval, name)), None);
        if !holds {
            resampled.estimate.notes.push("The method 'bca' gives one all the same.".into());
        } else if df < LEAST_DF {
            let note = "With so few cases, controls or clusters, a bootstrap interval tends to be too narrow.";
            resampled.estimate.notes.push(note.into());
        }
        Ok(resampled)
    }
}

/// The curve in which each unit appears so many times.
fn redraw(curve: &Curve, frame: &Frame, times: impl Fn(usize) -> u32) -> Curve {
    let mut table: Vec<Level> =
        curve.levels.keys.iter().map(|&key| Level { key, ..Level::default() }).collect();
    let mut people = Headcount::default();
    let mut add = |cell: Cell, (count, weight): (f64, f64)| {
        let (level, class) = (&mut table[cell as usize / 2], cell as usize % 2);
        level.weights[class] += count * weight;
        level.squares[class] += count * weight * weight;
        people.count_in(class, (count, weight));
    };
    let Some((units, clusters)) = curve.clusters() else {
        frame.layouts[0].entries.iter().for_each(|entry| {
            add(entry.cell, (f64::from(times(entry.slot as usize)), entry.weight))
        });
        return curve.with_people(Levels::from_table(table, curve.is_weighted()), people, None);
    };
    // A cluster that is drawn twice counts as two clusters.
    let first_ids = running_sums((0..clusters.bound).map(&times));
    let (mut rows, mut ids) = (vec![], vec![]);
    for (row, &cluster) in clusters.ids.iter().enumerate() {
        for id in first_ids[cluster as usize]..first_ids[cluster as usize + 1] {
            add(units.cells[row], units.people.weights().of(row));
            rows.push(row);
            ids.push(id);
        }
    }
    let new_levels = running_sums(table.iter().map(|level| u32::from(level.weights != [0.0; 2])));
    let cells = rows
        .iter()
        .map(|&row| 2 * new_levels[units.cells[row] as usize / 2] + units.cells[row] % 2)
        .collect();
    let take = |column: &Option<Vec<f64>>| {
        column.as_ref().map(|column| rows.iter().map(|&row| column[row]).collect())
    };
    let clusters = Some(Clusters { ids, bound: first_ids[clusters.bound] as usize });
    let drawn = People {
        count: take(&units.people.count),
        sampling: take(&units.people.sampling),
        clusters,
    };
    curve.with_people(
        Levels::from_table(table, curve.is_weighted()),
        people,
        Some(Units { cells, people: Arc::new(drawn) }),
    )
}

/// Starting from 0, and ending on the total.
fn running_sums(steps: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut sums = vec![0];
    steps.for_each(|step| sums.push(sums[sums.len() - 1] + step));
    sums
}
