//! The bootstrap. A replicate is a new count for each row, and G is estimated afresh in each.

use std::sync::Arc;

use super::cohort::{Cohort, Sample};
use super::influence::{Design, Influence};
use super::statistic::{Measured, Target};
use crate::error::require;
use crate::input::Weights;
use crate::machine::lanes::{LANES, Times};
use crate::machine::replicate::replicate;
use crate::machine::{Watcher, threads};
use crate::resample::{
    BootstrapMethod, Bootstrapped, Frame, Options, Sampler, Summary, Unit, expanded, is_thin,
};
use crate::{Error, Result};

const MOST_PEOPLE: f64 = i32::MAX as f64;
/// Ctrl-C is heard between blocks of replicates. This many nanoseconds keep a block to about a second.
const MOST_COST: usize = 100_000_000;

impl Cohort {
    /// One target, or the first of two minus the second.
    pub fn bootstrap(
        &self,
        targets: &[Target],
        method: BootstrapMethod,
        options: Options,
        watcher: Watcher,
    ) -> Result<Bootstrapped> {
        require!(
            method != BootstrapMethod::Studentized,
            "There is no studentized bootstrap for time at risk. Use 'bca'."
        );
        let (cohort, first) = (self.merged()?, *targets.first().ok_or(Error::Unclean)?);
        let (ended, frame) = (first.prepare(&cohort)?, cohort.frame()?);
        let cost = first.statistic.cost(&cohort).saturating_mul(targets.len());
        require!(
            cost <= MOST_COST,
            "This sample is too large to resample. Use the analytic interval, which the default estimator has."
        );
        let value_in = |sample: Sample| -> Result<f64> {
            let second = targets.get(1).map_or(Ok(0.0), |second| second.value(sample, ended));
            Ok(first.value(sample, ended)? - second?)
        };
        let (value, sampler) = (value_in(cohort.sample())?, Sampler::bootstrap(&frame));
        let replicates = replicate(
            options.replicates,
            1,
            cost,
            watcher,
            |(times, count): &mut (Vec<Times>, Vec<f64>), block, outputs| {
                sampler.draw(&frame, options.seed.child(block), times);
                for lane in 0..LANES {
                    cohort.count_drawn(|unit| f64::from(times[unit].0[lane]), count);
                    let weights = Weights { count: Some(count), ..cohort.people.weights() };
                    // A resample in which a model cannot be fitted is an undefined replicate.
                    outputs[0].0[lane] =
                        value_in(Sample { cohort: &cohort, weights }).unwrap_or(f64::NAN);
                }
                Ok(())
            },
        )?
        .remove(0);

        let measured = cohort.measured(targets, ended)?;
        let measure = measured.as_ref().map(|measured| &*measured.measure);
        let design = Design::new(&cohort, ended);
        let is_weighted = design.has_unequal_weights();
        let confidence = match (method, measure) {
            (BootstrapMethod::Auto, None) => {
                let df = (design.units_with_events()? - 1.0).max(1.0);
                expanded(options.confidence, df, frame.clustered)
            }
            _ => options.confidence,
        };
        let mut summary = Summary::new(&frame, value, replicates, confidence);
        let interval = match (method, &measured) {
            (BootstrapMethod::Auto, _) if measure.is_some_and(|it| is_thin(it, is_weighted)) => {
                None
            }
            // BCa's acceleration needs the influence function.
            (BootstrapMethod::Auto, None) => {
                let (interval, _) = summary.interval(BootstrapMethod::Percentile, || Ok(vec![]))?;
                Some((interval, "expanded percentile"))
            }
            (_, None) => Some(summary.interval(method, || Ok(vec![f64::NAN; frame.units.len()]))?),
            (_, Some(measured)) => Some(
                summary.interval(method, || Ok(cohort.left_out(&measured.influence, &frame)))?,
            ),
        };
        let mut found = summary.finish(interval, measure);
        first.statistic.label([&mut found.estimate.method]);
        Ok(found)
    }

    fn measured(&self, targets: &[Target], ended: usize) -> Result<Option<Measured>> {
        let design = Design::new(self, ended);
        let &[first, second] = targets else { return targets[0].measure(self, ended, &design) };
        let found = self.difference([first, second], ended, &design)?;
        Ok(found
            .map(|(difference, influence)| Measured { measure: Box::new(difference), influence }))
    }

    /// With rows that are alike made one. The result has one order, whatever the rows' was.
    fn merged(&self) -> Result<Self> {
        let (weights, clusters) = (self.people.weights(), self.people.clusters.as_ref());
        let likeness = |&row: &u32| {
            let row = row as usize;
            let levels = [self.scores.first(), self.scores.last()]
                .map(|score| score.map(|score| score.levels[row]));
            let groups = (self.stratum(row), clusters.map(|clusters| clusters.ids[row]));
            // Adding zero makes -0.0 the least of times, as its bits would not be.
            (
                (self.time[row] + 0.0).to_bits(),
                self.fate[row],
                levels,
                groups,
                weights.of(row).1.to_bits(),
            )
        };
        let mut rows: Vec<u32> = (0..self.len() as u32).collect();
        threads::sort_by_key(&mut rows, likeness);
        let as_one = |alike: &[u32]| {
            (alike[0], alike.iter().map(|&row| weights.of(row as usize).0).sum::<f64>())
        };
        let (kept, count): (Vec<_>, _) =
            rows.chunk_by(|a, b| likeness(a) == likeness(b)).map(as_one).unzip();
        let mut merged = self.take(&kept)?;
        Arc::make_mut(&mut merged.people).count = Some(count);
        Ok(merged)
    }

    /// People are drawn, or whole clusters.
    fn frame(&self) -> Result<Frame> {
        let weights = self.people.weights();
        let sizes = match &self.people.clusters {
            Some(clusters) => {
                let mut sizes = vec![0.0; clusters.bound];
                clusters.ids.iter().for_each(|&id| sizes[id as usize] = 1.0);
                sizes
            }
            None => (0..self.len()).map(|row| weights.of(row).0).collect(),
        };
        require!(
            sizes.iter().sum::<f64>() <= MOST_PEOPLE,
            "At most {MOST_PEOPLE} people can be resampled. The analytic intervals serve any number."
        );
        let units = sizes.into_iter().map(|size| Unit { size: size as u32, stratum: 0 }).collect();
        Ok(Frame {
            units,
            layouts: vec![],
            stratified: false,
            clustered: self.people.clusters.is_some(),
        })
    }

    /// How many people each row stands for, given how often each unit was drawn.
    fn count_drawn(&self, drawn: impl Fn(usize) -> f64, count: &mut Vec<f64>) {
        let weights = self.people.weights();
        count.clear();
        match &self.people.clusters {
            None => count.extend((0..self.len()).map(drawn)),
            Some(clusters) => count.extend(
                clusters
                    .ids
                    .iter()
                    .enumerate()
                    .map(|(row, &id)| weights.of(row).0 * drawn(id as usize)),
            ),
        }
    }

    /// To first order, the statistic without one member of each unit.
    fn left_out(&self, influence: &Influence, frame: &Frame) -> Vec<f64> {
        let mut values = vec![influence.value; frame.units.len()];
        for (row, influence) in influence.rows.iter().enumerate() {
            let (people, weight) = self.people.weights().of(row);
            match &self.people.clusters {
                None => values[row] -= weight * influence,
                Some(clusters) => values[clusters.ids[row] as usize] -= people * weight * influence,
            }
        }
        values
    }
}
