//! Permutation tests.

use super::Options;
use super::bootstrap::{Scratch, is_thin, undefined_note};
use super::draw::{Draw, as_block};
use super::quantiles::Spread;
use super::shuffles::Shuffle;
use super::statistics::{Target, studentize};
use crate::compare::{Alternative, Samples, Test};
use crate::estimate::Measure;
use crate::machine::Watcher;
use crate::machine::lanes::{Lanes, Times};
use crate::machine::replicate::replicate;
use crate::statistic::Statistic;
use crate::{Curve, Result};

impl Shuffle {
    fn test(
        &self,
        samples: Samples,
        target: &[Statistic],
        measure: &dyn Measure,
        alternative: Alternative,
        options: Options,
        watcher: Watcher,
    ) -> Result<Test> {
        let (estimate, target) = (measure.estimate(options.confidence), on_layout(samples, target));
        let (observed, replicates) = self.run(&[Target(&target)], options, watcher)?.remove(0);

        let spread = Spread::new(&replicates, observed);
        let share_not =
            |beyond| if observed.is_nan() { f64::NAN } else { spread.share_not(beyond) };
        let pvalue = alternative.pvalue(share_not(spread.above), share_not(spread.below));
        let mut notes = estimate.notes.clone();
        notes.extend(undefined_note(options.replicates, spread.defined));
        if observed.is_nan() {
            notes.push(
                "There is no test, because the statistic or its standard error is undefined."
                    .into(),
            );
        }
        Ok(Test {
            statistic: observed,
            pvalue,
            df: None,
            estimate,
            method: self.name.into(),
            notes,
        })
    }

    /// Each target as observed, and in every permutation. A difference is studentised.
    fn run(&self, targets: &[Target], options: Options, watcher: Watcher) -> Result<Vec<Null>> {
        let Self { frame, sampler, observed, .. } = self;
        let evaluate = |times: &[Times], influence: &mut Vec<Lanes>, outputs: &mut [Lanes]| {
            let draws = Draw::all(frame, times);
            for (target, output) in targets.iter().zip(outputs) {
                *output = target.value(&draws);
                if draws.len() == 2 {
                    *output = studentize(*output, target.standard_error(&draws, times, influence));
                }
            }
        };
        let halves = frame
            .units
            .iter()
            .zip(observed)
            .flat_map(|(unit, &chosen)| [chosen, unit.size - chosen]);
        let mut observed = vec![Lanes::ZERO; targets.len()];
        evaluate(&as_block(halves), &mut vec![], &mut observed);
        let replicates = replicate(
            options.replicates,
            targets.len(),
            2 * sampler.cost(frame),
            watcher,
            |scratch: &mut Scratch, block, outputs| {
                sampler.draw(frame, options.seed.child(block), &mut scratch.times);
                evaluate(&scratch.times, &mut scratch.influence, outputs);
                Ok(())
            },
        )?;
        Ok(observed.iter().map(|lanes| lanes.0[0]).zip(replicates).collect())
    }
}

/// A statistic as observed, and its value in each permutation.
type Null = (f64, Vec<f64>);

/// Several statistics of one curve, under the same permutations of the outcomes.
pub(super) fn under_shuffled_outcomes(
    curve: &Curve,
    statistics: &[Statistic],
    options: Options,
    watcher: Watcher,
) -> Result<Vec<Null>> {
    let targets: Vec<_> = statistics.chunks(1).map(Target).collect();
    Shuffle::new(Samples::One(curve), statistics)?.run(&targets, options, watcher)
}

/// The permutation test of two curves, unless too few people are behind their difference.
///
/// Studentising holds the level only in large samples. In thin ones it is the default test that does.
/// With the test comes whether it was by permutations.
pub fn permutation_unless_thin(
    samples: Samples,
    target: &[Statistic],
    alternative: Alternative,
    options: Options,
    watcher: Watcher,
) -> Result<(Test, bool)> {
    let (shuffle, difference) = (Shuffle::new(samples, target)?, samples.difference(target)?);
    if !is_thin(&difference, samples.curves()[0].has_unequal_weights()) {
        return Ok((
            shuffle.test(samples, target, &difference, alternative, options, watcher)?,
            true,
        ));
    }
    let note = "There are too few people or clusters behind this difference for a permutation test to hold its level, so the analytic test is given.";
    Ok((difference.test(alternative, options.confidence).noting([note.into()]), false))
}

/// For one curve: is the score unrelated to the outcome? For two: is the statistic the same?
///
/// Differences are studentised, which keeps the level when only the statistics are equal and
/// the two scores differ in other ways (Janssen 1997).
pub fn permutation_test(
    samples: Samples,
    target: &[Statistic],
    alternative: Alternative,
    options: Options,
    watcher: Watcher,
) -> Result<Test> {
    let shuffle = Shuffle::new(samples, target)?;
    shuffle.test(samples, target, &*samples.measure(target)?, alternative, options, watcher)
}

/// Two curves at cut-offs are reduced to the same two levels, and so to the same cut.
fn on_layout(samples: Samples, target: &[Statistic]) -> Vec<Statistic> {
    let mut target = target.to_vec();
    for statistic in &mut target {
        if let (Statistic::AtCut { cut, .. }, 2) = (statistic, samples.curves().len()) {
            *cut = 1;
        }
    }
    target
}
