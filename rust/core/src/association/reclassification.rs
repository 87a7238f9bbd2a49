//! How new risks move people beside old ones: the NRI, the IDI and the table of categories.

use super::lacking::with_lacking;
use super::sample::{Sample, sum_rows};
use super::spread::{Spread, margin_of_sum};
use crate::Result;
use crate::compare::revision::Revision;
use crate::compare::{Alternative, Hypothesis, Test, least_margin};
use crate::count::Cell;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, correlation, deviation, union};
use crate::input::{CASE, CONTROL};
use crate::machine::{memory, threads};

const TASK: usize = 1 << 16;

/// Up is better for a case, and down for a control.
const BETTER: [f64; 2] = [-1.0, 1.0];

/// Within a class, the spread of everybody's changes counts for as much as this many people.
const BORROWED_PEOPLE: f64 = 20.0;

/// A variance below this is only rounding.
const NO_VARIANCE: f64 = 1e-28;

/// Each row's risk, and the lowest risk of each category but the first.
#[derive(Clone, Copy)]
pub struct Risks<'a> {
    pub values: &'a [f64],
    pub cuts: &'a [f64],
}

impl Risks<'_> {
    #[inline(always)]
    fn category(&self, row: usize) -> usize {
        self.cuts.partition_point(|&cut| cut <= self.values[row])
    }
}

pub struct Improvement {
    /// For the controls, for the cases, and the sum of the two.
    pub parts: [Estimate; 3],
    /// Of the sum against a margin, if there is one.
    pub test: Option<Test>,
}

pub struct Moves {
    pub nri: Improvement,
    /// For each class, the shares that moved up and down.
    pub shares: [[f64; 2]; 2],
}

pub struct Reclassification {
    pub idi: Improvement,
    pub continuous: Moves,
    /// With each class's people by old and then new category.
    pub categorical: Option<(Moves, [Vec<f64>; 2])>,
}

pub fn reclassify(
    sample: &Sample,
    [old, new]: [Risks; 2],
    (method, hypothesis, confidence): (&str, Hypothesis, Confidence),
) -> Result<Reclassification> {
    let is_wald =
        choose("a method for reclassification", method, &[("auto", false), ("wald", true)])?;
    require!(
        hypothesis.has_margin() || hypothesis.alternative == Alternative::TwoSided,
        "Reclassification is tested only against a margin, so the alternative has no use. Give a margin, or leave the alternative out."
    );
    sample.require_both_classes()?;
    let change = |row: usize| new.values[row] - old.values[row];
    let sign = |change: f64| f64::from(change > 0.0) - f64::from(change < 0.0);
    let risks = |row: usize| [old.values[row], new.values[row]];
    let (revision, unseen) = match is_wald {
        true => Default::default(),
        false => (
            Revision::new(&sample.rows()?.people, sample.len(), risks)?,
            unseen_shares(sample, |row| old.values[row] + new.values[row])?,
        ),
    };
    let judge = Judge { sample, unseen, is_wald, hypothesis, confidence };
    let mut categorical = None;
    if !old.cuts.is_empty() {
        let (steps, tables) = cross(sample, old, new)?;
        categorical = Some((judge.moves(|row| f64::from(steps[row]))?, tables));
    }
    Ok(Reclassification {
        idi: judge.idi(change, revision)?,
        continuous: judge.moves(|row| sign(change(row)))?,
        categorical,
    })
}

/// Whether each row's category fell, stayed or rose, and the two classes' tables.
fn cross(sample: &Sample, old: Risks, new: Risks) -> Result<(Vec<i8>, [Vec<f64>; 2])> {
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

/// The share of each class's weight that one person whom it lacks may hold. Risks move furthest at
/// their ends, so that person is as heavy as those there, if they are heavier than is typical.
fn unseen_shares(sample: &Sample, risk: impl Fn(usize) -> f64 + Sync) -> Result<[f64; 2]> {
    let typical = sample.kish_sizes().map(|size| 1.0 / size);
    let Some(weights) = &sample.rows()?.people.sampling else { return Ok(typical) };
    Ok([CONTROL, CASE].map(|class| {
        let (own, total) = (sample.classes()[class], sample.totals[class]);
        let mean = sum_rows(sample.len(), |row| [own[row] * risk(row)])[0] / total;
        let [heavy, squares] = sum_rows(sample.len(), |row| {
            let square = own[row] * deviation(risk(row), mean).powi(2);
            [weights[row] * square, square]
        });
        typical[class].max(heavy / squares / total)
    }))
}

/// A mean improvement.
#[derive(Clone, Copy)]
struct Gain {
    value: f64,
    spread: Spread,
    /// See [`Sample::lacking`].
    lacking: Limits,
}

struct Judge<'a> {
    sample: &'a Sample<'a>,
    /// From [`unseen_shares`].
    unseen: [f64; 2],
    is_wald: bool,
    hypothesis: Hypothesis,
    confidence: Confidence,
}

impl Judge<'_> {
    /// From the estimate of each part at any confidence.
    fn improvement(&self, of: impl Fn(usize, Confidence) -> Estimate) -> Result<Improvement> {
        let parts = [0, 1, 2].map(|part| of(part, self.confidence));
        let test = self.hypothesis.has_margin().then(|| {
            let untested = Test::new("", f64::NAN, f64::NAN, None, parts[2].clone());
            self.hypothesis.by_interval(untested, [-2.0, 2.0], |at| of(2, at).limits)
        });
        Ok(Improvement { parts, test: test.transpose()? })
    }

    /// The mean improvement among the controls, among the cases, and their sum.
    fn gains(&self, change: &(impl Fn(usize) -> f64 + Sync)) -> Result<[Gain; 3]> {
        let (sample, classes) = (self.sample, self.sample.classes());
        let sums = sum_rows(sample.len(), |row| classes.map(|class| class[row] * change(row)));
        let means = [CONTROL, CASE].map(|class| sums[class] / sample.totals[class]);
        let gain = |among: &[usize]| {
            let factors = [CONTROL, CASE].map(|class| {
                f64::from(among.contains(&class)) * BETTER[class] / sample.totals[class]
            });
            let slope = |cell: Cell| {
                factors[cell as usize % 2] * (change(cell as usize / 2) - means[cell as usize % 2])
            };
            let value = among.iter().fold(0.0, |sum, &class| sum + BETTER[class] * means[class]);
            let lacking = sample.lacking(slope);
            sample.spread(among, slope).map(|spread| Gain { value, spread, lacking })
        };
        Ok([gain(&[CONTROL])?, gain(&[CASE])?, gain(&[CONTROL, CASE])?])
    }

    fn idi(&self, change: impl Fn(usize) -> f64 + Sync, revision: Revision) -> Result<Improvement> {
        let gains = self.gains(&change)?;
        let [of_controls, of_cases] =
            self.unseen_variances(&change, [gains[CONTROL].value, gains[CASE].value]);
        let unseen = [of_controls, of_cases, of_controls + of_cases];
        // If everybody has the same risks, nothing shows how far from them another's may lie.
        let is_blank = revision.reach() == 0.0 && gains[2].spread.variance < NO_VARIANCE;
        let [a, b] = [CONTROL, CASE].map(|class| {
            let share = self.sample.totals[class] / self.sample.total();
            self.unseen[class] * if is_blank { 1.0 } else { revision.reach_in_class(share) }
        });
        let leaps = [a, b, a.max(b)];
        self.improvement(|part, confidence| {
            let Gain { value, spread, lacking } = gains[part];
            match self.is_wald {
                true => by_wald(value, spread, spread.se(), part, confidence),
                false => {
                    let se = (spread.variance + unseen[part]).sqrt();
                    let least = least_margin(leaps[part], confidence);
                    let limits =
                        union(spread.limits(value, se, confidence), [value - least, value + least]);
                    let limits =
                        within_range(with_lacking(value, limits, lacking, confidence), part);
                    estimate(value, spread, spread.se(), limits, "t, widened for skew")
                }
            }
        })
    }

    /// Changes in risk have long tails, which a small class often misses by chance. Where its
    /// changes vary less than everybody's, this is the variance that its mean may be hiding. With
    /// unequal weights it may also lack up to three heavy people.
    fn unseen_variances(
        &self,
        change: &(impl Fn(usize) -> f64 + Sync),
        gains: [f64; 2],
    ) -> [f64; 2] {
        let (sample, classes) = (self.sample, self.sample.classes());
        let squares = sum_rows(sample.len(), |row| {
            [CONTROL, CASE].map(|class| {
                classes[class][row] * (change(row) - BETTER[class] * gains[class]).powi(2)
            })
        });
        let pooled = (squares[CONTROL] + squares[CASE]) / sample.total();
        [CONTROL, CASE].map(|class| {
            let (own, people) = (squares[class] / sample.totals[class], sample.kish_sizes()[class]);
            let borrowed = (pooled - own).max(0.0) * BORROWED_PEOPLE / (BORROWED_PEOPLE + people);
            let unevenness = (1.0 - people / sample.people[class]).max(0.0);
            (borrowed + 3.0 * unevenness * own / people) / people
        })
    }

    /// `step` is 1 for a row that moved up, -1 for down and otherwise 0.
    fn moves(&self, step: impl Fn(usize) -> f64 + Sync) -> Result<Moves> {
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

fn by_wald(value: f64, spread: Spread, se: f64, part: usize, confidence: Confidence) -> Estimate {
    let margin = confidence.z * se;
    estimate(value, spread, se, within_range([value - margin, value + margin], part), "Wald")
}

/// Each class's part lies within ±1.
fn within_range(limits: Limits, part: usize) -> Limits {
    let most = [1.0, 1.0, 2.0][part];
    limits.map(|limit| limit.clamp(-most, most))
}

fn estimate(value: f64, spread: Spread, se: f64, limits: Limits, method: &str) -> Estimate {
    let (se, limits) = if spread.variance.is_nan() { (f64::NAN, NO_LIMITS) } else { (se, limits) };
    Estimate { value, se, limits, method: method.into(), notes: Vec::from_iter(spread.note()) }
}
