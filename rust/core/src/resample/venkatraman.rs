//! Are two curves the same all along? Venkatraman and Begg (1996), and Venkatraman (2000).
//!
//! Both statistics are multiples of the area between the curves, and both tests exchange people
//! by their ranks. The papers break ties at random. Here a tie is spread evenly over the ranks
//! that it covers, so neither the order of the rows nor the seed changes the statistic.

use super::Options;
use super::frame::{Detail, Frame, Layout, Merging};
use super::quantiles::Spread;
use super::shuffles::Exchange;
use crate::compare::{Alternative, Path, Samples, Test, area_between};
use crate::error::require;
use crate::estimate::{Limits, Measure};
use crate::input::{CASE, CONTROL};
use crate::machine::Watcher;
use crate::machine::lanes::{LANES, Lanes, Times};
use crate::machine::replicate::replicate;
use crate::statistic::Statistic;
use crate::{Curve, Result};

/// A stretch of the pooled ranks, and how much of which level of each score lies in it.
struct Piece {
    levels: [u32; 2],
    shares: [f64; 2],
    /// Two people of the same rank take two pieces, and this bit of a replicate's coins swaps them.
    coin: u64,
}

/// Two scores on one scale of ranks.
struct Ranked<'a> {
    curves: [&'a Curve; 2],
    frame: &'a Frame,
    halves: [[u32; 2]; 2],
    /// What makes each class of each curve weigh as much as that class of both together.
    scales: [[f64; 2]; 2],
    pieces: Vec<Piece>,
}

#[derive(Default)]
struct Scratch {
    times: Vec<Times>,
    /// How many of each unit are chosen, one replicate after another.
    chosen: Vec<i32>,
    work: Work,
}

#[derive(Default)]
struct Work {
    /// For each level of each score, the classes' weights among the chosen and among the others.
    levels: [Vec<[[f64; 2]; 2]>; 2],
    paths: [Path; 2],
}

impl Ranked<'_> {
    /// The area between the two curves that these choices make, in the pooled weights.
    fn area(&self, chosen: &[i32], coins: u64, Work { levels, paths }: &mut Work) -> f64 {
        for ((levels, layout), curve) in levels.iter_mut().zip(&self.frame.layouts).zip(self.curves)
        {
            let [controls, cases] = &curve.levels.weights;
            levels.clear();
            levels.extend(controls.iter().zip(cases).map(|(&a, &b)| [[0.0; 2], [a, b]]));
            for entry in &layout.entries {
                let weight = entry.weight * f64::from(chosen[entry.slot as usize]);
                let [chosen, others] = &mut levels[entry.level()];
                chosen[entry.class()] += weight;
                others[entry.class()] -= weight;
            }
        }
        let [first, second] = [&levels[0][..], &levels[1][..]];
        for ((path, [a, b]), scales) in paths.iter_mut().zip(self.halves).zip(self.scales) {
            path.trace(
                self.pieces.len(),
                #[inline(always)]
                |place| {
                    let Piece { levels, ref shares, coin } = self.pieces[place];
                    let swap = usize::from(coins & coin != 0);
                    let a = first[levels[0] as usize][a as usize % 2];
                    let b = second[levels[1] as usize][b as usize % 2];
                    let (of_a, of_b) = (shares[swap], shares[1 - swap]);
                    [
                        scales[0] * (of_a * a[0] + of_b * b[0]),
                        scales[1] * (of_a * a[1] + of_b * b[1]),
                    ]
                },
            );
        }
        area_between(paths)
    }
}

/// The ranks that each level covers. One person alone stands in the middle of theirs.
fn ranks(curve: &Curve, frame: &Frame, layout: &Layout, scales: [f64; 2]) -> Vec<Limits> {
    let mut people = vec![0; curve.levels.len()];
    layout
        .entries
        .iter()
        .for_each(|entry| people[entry.level()] += frame.units[entry.slot as usize].size);
    let [controls, cases] = &curve.levels.weights;
    let total: f64 =
        [CONTROL, CASE].map(|class| scales[class] * curve.totals.weights[class]).iter().sum();
    // On a grid, so that ranks which differ by rounding alone are the same.
    let (on_grid, mut below) = (|rank: f64| (rank / total * (1u64 << 36) as f64).round(), 0.0);
    let of_level = |level: usize| {
        let start = below;
        below += scales[CONTROL] * controls[level] + scales[CASE] * cases[level];
        if people[level] > 1 { [start, below] } else { [(start + below) / 2.0; 2] }.map(on_grid)
    };
    (0..people.len()).map(of_level).collect()
}

/// Cuts both scores' ranks wherever a level of either starts or ends.
fn pieces(ranks: [Vec<Limits>; 2]) -> Vec<Piece> {
    let (mut pieces, mut next, mut done) = (vec![], [0; 2], 0.0f64);
    while next[0] < ranks[0].len() || next[1] < ranks[1].len() {
        let covers = [0, 1]
            .map(|score| ranks[score].get(next[score]).map_or([f64::INFINITY; 2], |&ends| ends));
        let start = done.max(covers[0][0].min(covers[1][0]));
        let [a, b] = covers.map(|[from, to]| if from <= start { to } else { from });
        done = a.min(b);
        let levels = [0, 1].map(|score| next[score].min(ranks[score].len() - 1) as u32);
        let shares = [0, 1].map(|score| match covers[score] {
            [from, _] if from > start => 0.0,
            [from, to] => {
                next[score] += usize::from(to == done);
                if to > from { (done - start) / (to - from) } else { 1.0 }
            }
        });
        if done == start && shares == [1.0; 2] {
            let coin = 1 << (levels[0] % u64::BITS);
            pieces.extend([[1.0, 0.0], [0.0, 1.0]].map(|shares| Piece { levels, shares, coin }));
        } else {
            pieces.push(Piece { levels, shares, coin: 0 });
        }
    }
    pieces
}

/// The estimate is the difference of the two AUCs.
pub fn venkatraman_test(
    samples: Samples,
    alternative: Alternative,
    options: Options,
    watcher: Watcher,
) -> Result<Test> {
    require!(
        alternative == Alternative::TwoSided,
        "Venkatraman's test asks whether the curves differ anywhere, so it has no sides. Leave the alternative out."
    );
    let estimate = samples.difference(&[Statistic::Auc; 2])?.estimate(options.confidence);
    let curves = [samples.curves()[0], samples.curves()[1]];
    let every_level = Detail { every_level: true, ..Detail::default() };
    let mergings = curves.map(|curve| Merging::new(curve, &every_level));
    let Exchange { frame, sampler, observed, halves } =
        Exchange::new(samples, mergings.into(), true)?;
    let pooled = [CONTROL, CASE]
        .map(|class| curves[0].totals.weights[class] + curves[1].totals.weights[class]);
    let scales = curves
        .map(|curve| [CONTROL, CASE].map(|class| pooled[class] / curve.totals.weights[class]));
    let pieces = pieces([0, 1].map(|i| ranks(curves[i], &frame, &frame.layouts[i], scales[i])));
    let ranked = Ranked { curves, frame: &frame, halves, scales, pieces };
    let area = |chosen: &[i32], coins, work: &mut Work| {
        ranked.area(chosen, coins, work) / pooled[CONTROL] / pooled[CASE]
    };

    let observed = area(
        &Vec::from_iter(observed.iter().map(|&chosen| chosen as i32)),
        0,
        &mut Work::default(),
    );
    let (units, cost) = (frame.units.len(), sampler.cost(&frame) + 15 * ranked.pieces.len());
    let fill = |Scratch { times, chosen, work }: &mut Scratch, block, outputs: &mut [_]| {
        let seed = options.seed.child(block);
        sampler.draw(&frame, seed, times);
        chosen.resize(LANES * units, 0);
        for (unit, times) in times.iter().step_by(2).enumerate() {
            (0..LANES).for_each(|lane| chosen[lane * units + unit] = times.0[lane]);
        }
        outputs[0] = Lanes::from_fn(|lane| {
            area(&chosen[lane * units..][..units], seed.child(lane as u64).0, work)
        });
        Ok(())
    };
    let spread = Spread::new(&replicate(options.replicates, 1, cost, watcher, fill)?[0], observed);

    let (name, multiple) = match samples {
        Samples::Paired(_) => {
            ("Venkatraman-Begg", 2.0 * curves[0].people[CONTROL] * curves[0].people[CASE])
        }
        _ => (
            "Venkatraman",
            2.0 * pooled[CONTROL] * pooled[CASE] / (pooled[CONTROL] + pooled[CASE]).powi(2),
        ),
    };
    let note = format!(
        "The test is of the whole curves, which enclose an area of {observed:.4}. The estimate is the difference of their AUCs."
    );
    Ok(Test::new(name, multiple * observed, spread.share_not(spread.below), None, estimate)
        .noting([note]))
}
