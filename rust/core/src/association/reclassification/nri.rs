//! The net reclassification improvement: who moved up, less who moved down.

use super::{Gain, Judge, Moves, Risks, by_wald, estimate, within_range};
use crate::Result;
use crate::association::lacking::with_lacking;
use crate::association::sample::{Sample, sum_rows};
use crate::association::spread::margin_of_sum;
use crate::estimate::{Confidence, Limits, NO_LIMITS, correlation, union};
use crate::input::{CASE, CONTROL};
use crate::machine::{memory, threads};

const TASK: usize = 1 << 16;

/// A variance below this is only rounding.
const NO_VARIANCE: f64 = 1e-28;

/// Whether each row's category fell, stayed or rose, and the two classes' tables.
pub(super) fn cross(sample: &Sample, old: Risks, new: Risks) -> Result<(Vec<i8>, [Vec<f64>; 2])> {
    let (size, classes) = (old.cuts.len() + 1, sample.classes());
    let mut steps: Vec<i8> = memory::zeros(sample.len())?;
    let parts = threads::map(steps.chunks_mut(TASK).enumerate(), |(task, steps)| {
        let mut table = vec![[0.0; 2]; size * size];
        for (row, step) in (task * TASK..).zip(steps) {
            let (from, to) = (old.category(row), new.category(row));
            *step = to.cmp(&from) as i8;
            let cell = &mut table[from * size + to];
            *cell = [cell[CONTROL] + classes[CONTROL][row], cell[CASE] + classes[CASE][row]];
        }
        table
    });
    // The scale of sampling weights means nothing, so they are made to add up to the people.
    let scale = (sample.people[CONTROL] + sample.people[CASE]) / sample.total();
    let table = |class: usize| {
        (0..size * size)
            .map(|cell| scale * parts.iter().map(|part| part[cell][class]).sum::<f64>())
            .collect()
    };
    Ok((steps, [CONTROL, CASE].map(table)))
}

impl Judge<'_> {
    /// `step` is 1 for a row that moved up, -1 for down and otherwise 0.
    pub(super) fn moves(&self, step: impl Fn(usize) -> f64 + Sync) -> Result<Moves> {
        let (sample, gains) = (self.sample, self.gains(&step)?);
        let shares = [CONTROL, CASE].map(|class| {
            let weights = sample.classes()[class];
            let moved = sum_rows(sample.len(), |row| {
                [step(row), -step(row)].map(|step| weights[row] * step.max(0.0))
            });
            moved.map(|weight| weight / sample.totals[class])
        });
        let variances = [CONTROL, CASE].map(|class| gains[class].spread.variance);
        let dependence =
            correlation((gains[2].spread.variance - variances[0] - variances[1]) / 2.0, variances);
        let of_class = |class: usize, confidence| {
            self.adjusted_limits(gains[class], shares[class], class, confidence)
        };
        let of_both = |confidence| {
            [(0, -1.0), (1, 1.0)].map(|(end, sign)| {
                let margins = |at| {
                    [CONTROL, CASE]
                        .map(|class| (of_class(class, at)[end] - gains[class].value).abs())
                };
                gains[2].value + sign * margin_of_sum(margins, dependence, confidence)
            })
        };
        let nri = self.improvement(|part, confidence| {
            let Gain { value, spread, .. } = gains[part];
            // As for any share, the published variance has the divisor n.
            let se = if sample.is_simple() { spread.plain_variance.sqrt() } else { spread.se() };
            match self.is_wald {
                true => by_wald(value, spread, se, part, confidence),
                false => {
                    let limits =
                        if part == 2 { of_both(confidence) } else { of_class(part, confidence) };
                    estimate(value, spread, se, within_range(limits, part), "adjusted Wald")
                }
            }
        })?;
        Ok(Moves { nri, shares })
    }

    /// Wald's interval once some people have been added to those moving each way. The
    /// people are as many independent ones as would give the variance that was found.
    fn adjusted_limits(
        &self,
        Gain { value: net, spread, lacking }: Gain,
        [up, down]: [f64; 2],
        class: usize,
        confidence: Confidence,
    ) -> Limits {
        if spread.variance.is_nan() {
            return NO_LIMITS;
        }
        let (moved, kish) = (up + down, self.sample.kish_sizes()[class]);
        let (mut people, mut z) = (self.sample.people[class], confidence.z);
        if !self.sample.is_simple() {
            let as_found = (moved - net * net) / spread.variance;
            let is_measured = spread.variance > NO_VARIANCE && as_found > 0.0;
            people = if is_measured { as_found } else { spread.sizes[class] };
            // A variance below that of independent people of these weights is partly chance.
            let shown = (kish / people).min(1.0).sqrt();
            if self.sample.clusters().is_some() {
                // Student's t goes with what the clusters show, and the floor needs none.
                z = z.max(shown * confidence.with_df(spread.df).z);
                people = people.min(kish);
            } else {
                people *= shown;
            }
        }
        // The margin if nobody had moved, since those who would may be heavier than the rest.
        let added = confidence.z.powi(2) / 2.0;
        let least = confidence.z * added.sqrt() / (1.0 / self.unseen[class] + added);
        let [low, high] = [-1.0, 1.0].map(|side: f64| {
            // At 95%, Agresti and Min's half a person. On the side to which most moved, the net
            // move is a skewed count and needs Bonett and Price's one. When all move it is a
            // share, and takes Agresti and Coull's two.
            let lean = if moved > 0.0 { (side * net / moved).max(0.0) } else { 1.0 };
            let few = (1.0 + lean * lean) / 2.0;
            let added = confidence.z.powi(2) / 4.0 * (few + (2.0 - few) * moved.powi(3));
            let total = people + 2.0 * added;
            let (centre, moved) = (net * people / total, (moved * people + 2.0 * added) / total);
            (centre + side * z * ((moved - centre * centre) / total).sqrt()).clamp(-1.0, 1.0)
        });
        let limits = union([low, high], [net - least, net + least]);
        within_range(with_lacking(net, limits, lacking, confidence), class)
    }
}
