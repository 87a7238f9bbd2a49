//! The miscalibration that a perfectly calibrated tool would show in a sample like this one.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::decomposition::gain;
use super::isotonic::{Pool, extend};
use super::risks::{Risks, Side};
use crate::Result;
use crate::input::CASE;
use crate::machine::Watcher;
use crate::machine::lanes::LANES;
use crate::machine::replicate::replicate;
use crate::random::{Seed, binomial, share};

/// Up to this many people at a level are drawn one by one.
const FEW: f64 = 12.0;

#[derive(Debug, Clone, Copy)]
pub struct Null {
    /// The mean over the simulated samples.
    pub value: f64,
    /// The share of them, this sample included, that show at least as much as it does.
    pub pvalue: f64,
}

/// The people at each level, and what is needed to score a fit without reading every level.
struct Simulation<'a> {
    stated: &'a [f64],
    people: Vec<f64>,
    total: f64,
}

#[derive(Default)]
struct Scratch {
    cases: Vec<f64>,
    pools: Vec<Pool>,
}

impl Risks<'_> {
    /// Draws everyone's outcome from their stated risk. One answer for each [`Side`], in order.
    pub fn null(&self, replicates: usize, seed: Seed, watcher: Watcher) -> Result<[Null; 3]> {
        self.require_plain("Simulating outcomes from the risks")?;
        let count = |weight: f64| self.heads(weight).round();
        let people = self.levels(Side::Both).map(|level| count(self.weight(level))).collect();
        let cases = Vec::from_iter(self.curve.levels.weights[CASE].iter().copied().map(count));
        let simulation = Simulation { stated: self.stated, people, total: self.people() };
        let seen = simulation.miscalibration(&cases, &mut vec![]);
        let cost = 100 + 8 * self.stated.len();
        let columns =
            replicate(replicates, 3, cost, watcher, |scratch: &mut Scratch, block, outputs| {
                let mut generator = seed.child(block).generator();
                for lane in 0..LANES {
                    simulation.draw(&mut generator, &mut scratch.cases);
                    let parts = simulation.miscalibration(&scratch.cases, &mut scratch.pools);
                    outputs.iter_mut().zip(parts).for_each(|(output, part)| output.0[lane] = part);
                }
                Ok(())
            })?;
        Ok([0, 1, 2].map(|side| {
            // Samples that tie with this one must not be told apart by rounding.
            let at_least =
                columns[side].iter().filter(|&&part| part >= seen[side] * (1.0 - 1e-9) - 1e-18);
            Null {
                value: columns[side].iter().sum::<f64>() / replicates as f64,
                pvalue: (at_least.count() + 1) as f64 / (replicates + 1) as f64,
            }
        }))
    }
}

impl Simulation<'_> {
    fn draw(&self, generator: &mut Xoshiro256PlusPlus, cases: &mut Vec<f64>) {
        cases.clear();
        cases.extend(self.people.iter().zip(self.stated).map(|(&people, &risk)| {
            let mut one = || f64::from(share(generator.next_u64()) < risk);
            match people {
                1.0 => one(),
                ..=FEW => (0..people as u8).map(|_| one()).sum(),
                _ => binomial(generator, people, risk),
            }
        }));
    }

    fn miscalibration(&self, cases: &[f64], pools: &mut Vec<Pool>) -> [f64; 3] {
        let levels = self.people.iter().zip(cases).enumerate();
        pools.clear();
        extend(
            pools,
            levels.map(|(level, (&weight, &cases))| Pool { end: level + 1, weight, cases }),
        );
        let rate = pools.iter().map(|pool| pool.cases).sum::<f64>() / self.total;
        let (mut start, mut parts) = (0, [0.0; 2]);
        for pool in pools {
            let first = std::mem::replace(&mut start, pool.end);
            for (level, &cases) in (first..).zip(&cases[first..pool.end]) {
                for (part, side) in parts.iter_mut().zip([Side::Low, Side::High]) {
                    let [stated, fitted] =
                        [self.stated[level], pool.rate()].map(|risk| side.clamp(risk, rate));
                    *part += gain(self.people[level], cases, stated, fitted);
                }
            }
        }
        let [low, high] = parts.map(|part| part.max(0.0) / self.total);
        [low, high, low + high]
    }
}
