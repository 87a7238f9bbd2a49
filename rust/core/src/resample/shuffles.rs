//! Ways of shuffling data. Every unit gets two slots, for those of it who are chosen and the others.

use super::draw::Sampler;
use super::frame::{Detail, Entry, Frame, Layout, Merging};
use crate::compare::Samples;
use crate::error::require;
use crate::input::{CASE, CONTROL};
use crate::random::{Coins, Subset};
use crate::statistic::Statistic;
use crate::{Curve, Result};

/// A way of shuffling the data that changes nothing if the null hypothesis holds.
pub(super) struct Shuffle {
    pub frame: Frame,
    pub sampler: Sampler,
    /// How many of each unit are among the chosen in the data as observed.
    pub observed: Vec<u32>,
    pub name: &'static str,
}

impl Shuffle {
    pub fn new(samples: Samples, target: &[Statistic]) -> Result<Self> {
        Ok(match samples {
            Samples::One(curve) => shuffle_outcomes(curve, target)?,
            Samples::Paired(curves) | Samples::Independent(curves) => {
                let stratified = !target[0].depends_on_base_rate();
                let name = match samples {
                    Samples::Paired(_) => "studentized permutation of each pair of ranks",
                    _ => "studentized permutation of the samples",
                };
                Exchange::new(samples, common_scale(curves, target), stratified)?.mixed(name)
            }
        })
    }
}

fn require_plain(curve: &Curve) -> Result<()> {
    require!(
        curve.is_plain(),
        "This permutation test needs independent rows of equal weight. With weights or clusters, use the analytic interval or the bootstrap."
    );
    Ok(())
}

/// Puts two scores on one scale, so that they can be exchanged whatever their units: positive or
/// not at a cut-off, and otherwise ranks at the pooled base rate.
///
/// Two levels that each hold the other's mid-rank become one. Else chance would part the same
/// rating of two scores, and a mixture of them would lack the ties that each has.
fn common_scale(curves: [&Curve; 2], target: &[Statistic]) -> Vec<Merging> {
    if let [Statistic::AtCut { cut: a, .. }, Statistic::AtCut { cut: b, .. }] = *target {
        let sides = |(curve, cut): (&Curve, usize)| {
            Merging((0..curve.levels.len()).map(|level| u32::from(level >= cut)).collect())
        };
        return curves.into_iter().zip([a, b]).map(sides).collect();
    }
    let spans = curves.map(|curve| {
        let [controls, cases] = &curve.levels.weights;
        let scale = [CONTROL, CASE].map(|class| {
            (curves[0].totals.weights[class] + curves[1].totals.weights[class])
                / curve.totals.weights[class]
        });
        let mut below = 0.0f64;
        let span = |(controls, cases): (&f64, &f64)| {
            let half = (scale[CONTROL] * controls + scale[CASE] * cases) / 2.0;
            below += 2.0 * half;
            [below - half, half]
        };
        controls.iter().zip(cases).map(span).collect::<Vec<[f64; 2]>>()
    });
    // Walks up both lists. A step always moves on, so rounding never merges one score's levels.
    let mut levels = [vec![], vec![]];
    for level in 0.. {
        let [[a, half_a], [b, half_b]] = [0, 1].map(|score| {
            spans[score].get(levels[score].len()).copied().unwrap_or([f64::INFINITY, 0.0])
        });
        let lowest = a.min(b);
        if !lowest.is_finite() {
            break;
        }
        let reach = lowest + (half_a.min(half_b) * (1.0 - 1e-9)).max(lowest * 1e-12);
        (0..2).filter(|&score| [a, b][score] <= reach).for_each(|score| levels[score].push(level));
    }
    levels.map(Merging).into()
}

impl Entry {
    /// Read from the slot of the chosen (0) or of the others (1).
    fn half(self, half: u32) -> Self {
        Self { slot: 2 * self.slot + half, ..self }
    }
}

/// A way of dealing people out between two curves.
pub(super) struct Exchange {
    pub frame: Frame,
    pub sampler: Sampler,
    /// How many of each unit are among the chosen in the data as observed.
    pub observed: Vec<u32>,
    /// For each curve that is dealt, whether it gets the chosen (0) or the others (1) of each score.
    pub halves: [[u32; 2]; 2],
}

impl Exchange {
    /// `stratified` says whether two samples of different people keep their class sizes.
    pub fn new(samples: Samples, mergings: Vec<Merging>, stratified: bool) -> Result<Self> {
        if let Samples::Paired(_) = samples {
            return Ok(Self::of_scores(samples.frame(mergings, Some(false), false)?));
        }
        samples.curves().iter().try_for_each(|curve| require_plain(curve))?;
        // People take their weights with them.
        let [a, b] = [0, 1].map(|i| samples.curves()[i].people_per_weight());
        require!(
            (a / b - 1.0).abs() < 1e-9,
            "To be permuted, both samples need the same weight. Leave the weights out."
        );
        require!(
            samples.curves().iter().flat_map(|curve| curve.people).sum::<f64>()
                <= f64::from(i32::MAX),
            "At most {} people can be permuted.",
            i32::MAX
        );
        Ok(Self::of_samples(samples.frame(mergings, None, stratified)?))
    }

    /// The chosen keep their two scores, and the others have them swapped.
    fn of_scores(frame: Frame) -> Self {
        let sampler = Sampler::Coins(Coins(frame.lots(2, |_| true)));
        let observed = frame.units.iter().map(|unit| unit.size).collect();
        Self { frame, sampler, observed, halves: [[0, 1], [1, 0]] }
    }

    /// The chosen make up the first sample.
    fn of_samples(frame: Frame) -> Self {
        let subset = |stratum: u8| {
            let in_first = frame.lots(2, |other| other == stratum).iter().map(|lot| lot.size).sum();
            Subset::new(frame.lots(2, |other| other % 2 == stratum), in_first)
        };
        let sampler = Sampler::Subsets(vec![subset(0), subset(1)]);
        let observed =
            frame.units.iter().map(|unit| if unit.stratum < 2 { unit.size } else { 0 }).collect();
        Self { frame, sampler, observed, halves: [[0, 0], [1, 1]] }
    }

    /// For two layouts on a common scale: each new one is made of halves of both.
    fn mixed(self, name: &'static str) -> Shuffle {
        let Self { frame, sampler, observed, halves } = self;
        let mixed = |halves: [u32; 2]| {
            let entries = frame.layouts.iter().zip(halves).flat_map(|(layout, half)| {
                layout.entries.iter().map(move |entry| entry.half(half))
            });
            Layout::new(entries.collect(), Merging(vec![0, 1]))
        };
        let layouts = halves.map(mixed).into();
        Shuffle { frame: Frame { layouts, ..frame }, sampler, observed, name }
    }
}

/// The chosen are the cases.
fn shuffle_outcomes(curve: &Curve, statistics: &[Statistic]) -> Result<Shuffle> {
    require_plain(curve)?;
    let mut detail = Detail::default();
    statistics.iter().for_each(|statistic| statistic.ask_for(&mut detail));
    // Neighbours of one class will not stay so.
    detail.every_level |= detail.ranks | detail.cuts_at_cases | detail.cuts_at_controls;
    let mut frame = Frame::new(&[curve], vec![Merging::new(curve, &detail)], Some(true), true)?;
    let sampler =
        Sampler::Subsets(vec![Subset::new(frame.lots(2, |_| true), curve.people[CASE] as u32)]);
    let observed = frame.units.iter().map(|unit| unit.size * u32::from(unit.stratum)).collect();
    let layout = &mut frame.layouts[0];
    let mut entries = Vec::with_capacity(2 * layout.entries.len());
    for tied in layout.entries.chunk_by(|a, b| a.level() == b.level()) {
        for (class, half) in [(0, 1), (1, 0)] {
            let moved = |entry: &Entry| Entry { cell: entry.cell & !1 | class, ..entry.half(half) };
            entries.extend(tied.iter().map(moved));
        }
    }
    layout.entries = entries;
    Ok(Shuffle { frame, sampler, observed, name: "permutation of the outcomes" })
}
