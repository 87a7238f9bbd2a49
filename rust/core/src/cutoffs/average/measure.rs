//! An average as measured on a curve, with its variance by the delta method.

use super::interval::{coarseness, parts_added};
use super::{AVERAGES, Average, End, Slopes, Sums, Walk};
use crate::area::Area;
use crate::count::Levels;
use crate::curve::{Caution, ClusterDeviations, Correction};
use crate::machine::{memory, threads};
use crate::stream::Streamed;
use crate::table::Prevalence;
use crate::{Curve, Result};

/// With more levels, the passes over them are worth a thread each.
const MANY_LEVELS: usize = 1 << 13;

/// How often a hit and a miss take the weight that only the other class shows, for each limit.
/// Misses who are lacking weigh most on the mean, and can only lower it.
const BORROWED: [[f64; 2]; 2] = [[1.0, 4.0 / 3.0], [1.0, 0.0]];
/// The same for a stratum that one or two of their own class show. By simulation.
const STRAYED: [[f64; 2]; 2] = [[0.0; 2], [0.6, 0.0]];
/// How much more often they take it for the high limit, at a full [`Area::promise`]. A slight one
/// comes by chance, so it counts by its square. By simulation.
const PROMISED: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Averaged {
    pub(super) average: &'static Average,
    pub(super) prevalence: Option<Prevalence>,
    pub(super) observed: Fit,
    /// With part of a person of each class added at the end where they do least good, and most.
    pub(super) bounds: [Fit; 2],
    pub(super) sample: Sample,
    /// See [`coarseness`].
    pub(super) coarseness: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// The mean predictive value and its complement.
    pub mean: [f64; 2],
    /// The hits' share of everyone, and the misses'.
    pub base: [f64; 2],
    /// The variance of the mean, its covariance with the base, and the variance of the base.
    pub spread: [f64; 3],
}

/// What the design leaves of a sample's size.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// As many independent controls and cases of equal weight would say as much.
    pub sizes: [f64; 2],
    pub df: f64,
    /// Those of the default's low and high limit. They are more where the people added, or the
    /// mean's running high, allow for the same doubt.
    pub interval_df: [f64; 2],
    /// The factor by which uneven clusters make a variance run low.
    pub inflation: f64,
}

impl Sample {
    fn new(curve: &Curve) -> Result<Self> {
        if curve.people.contains(&0.0) {
            let sizes = curve.kish_sizes();
            return Ok(Self { sizes, df: 0.0, interval_df: [0.0; 2], inflation: 1.0 });
        }
        if curve.clusters().is_some() {
            let Area { sizes, df, clustered_df, inflation, .. } = Area::new(curve)?;
            let interval_df = [clustered_df, 2.0 * clustered_df];
            return Ok(Self { sizes, df, interval_df, inflation });
        }
        let [controls, cases] = curve.weighted_df();
        let df = controls.min(cases);
        Ok(Self { sizes: curve.kish_sizes(), df, interval_df: [2.0 * df; 2], inflation: 1.0 })
    }
}

/// The weights of controls and of cases that are added ahead of all levels, and behind them.
type Added = [[f64; 2]; 2];

const NOBODY: Added = [[0.0; 2]; 2];

#[derive(Clone, Copy)]
enum Source<'a> {
    Held(&'a Curve),
    Streamed(&'a Streamed),
}

impl<'a> Source<'a> {
    /// With the totals, and with the levels too if they are held.
    fn curve(self) -> &'a Curve {
        match self {
            Self::Held(curve) => curve,
            Self::Streamed(streamed) => &streamed.empty,
        }
    }

    /// Visits each level from an end: its part, its index there and its `[hits, misses]`.
    #[inline(always)]
    fn inward(self, end: End, mut visit: impl FnMut(&Levels, usize, [f64; 2])) -> Result<()> {
        let n_parts = if let Self::Streamed(streamed) = self { streamed.n_parts() } else { 1 };
        for part in 0..n_parts {
            let levels = match self {
                Self::Held(curve) => &curve.levels,
                Self::Streamed(streamed) => &streamed.part(end.level(part, n_parts))?.levels,
            };
            let [hits, misses] = end.turn(levels.weights.each_ref());
            for step in 0..hits.len() {
                let level = end.level(step, hits.len());
                visit(levels, level, [hits[level], misses[level]]);
            }
        }
        Ok(())
    }
}

/// A curve as seen from one end, after the first pass.
struct Walked<'a> {
    source: Source<'a>,
    end: End,
    added: Added,
    start: Walk<f64>,
    sums: Sums<f64>,
}

impl<'a> Walked<'a> {
    fn new(
        source: Source<'a>,
        end: End,
        prevalence: Option<Prevalence>,
        added: Added,
    ) -> Result<Self> {
        let curve = source.curve();
        let totals =
            [0, 1].map(|class| curve.totals.weights[class] + added[0][class] + added[1][class]);
        let start = Walk::new(end, totals, prevalence);
        let (mut walk, mut sums) = (start, Sums::default());
        walk.add(end.turn(added[0]), &mut sums);
        source.inward(end, |_, _, level| {
            walk.add(level, &mut sums);
        })?;
        walk.add(end.turn(added[1]), &mut sums);
        Ok(Self { source, end, added, start, sums })
    }

    /// The base's derivatives by any control and any case.
    fn base_slopes(&self) -> [f64; 2] {
        self.end.turn(Slopes::new(self.start, &self.sums).of_base)
    }

    /// Visits each level with the mean's derivatives by its controls and its cases, and returns
    /// those by the people added.
    #[inline(always)]
    fn each_slope(&self, mut visit: impl FnMut(&Levels, usize, [f64; 2])) -> Result<[[f64; 2]; 2]> {
        let (end, mut slopes) = (self.end, Slopes::new(self.start, &self.sums));
        let ahead = slopes.step(end.turn(self.added[0]));
        self.source
            .inward(end, |part, index, level| visit(part, index, end.turn(slopes.step(level))))?;
        Ok([ahead, slopes.step(end.turn(self.added[1]))].map(|pair| end.turn(pair)))
    }

    /// The mean's derivative by the weight of each cell, and by the people added.
    fn slopes(&self) -> Result<(Vec<f64>, [[f64; 2]; 2])> {
        let mut slopes = memory::zeros(self.source.curve().levels.len())?;
        let of_added = self.each_slope(|_, level, pair| slopes[level] = pair)?;
        Ok((slopes.into_flattened(), of_added))
    }

    /// What a control and a case who might be missing from this end weigh, in their class's
    /// typical weights: Kish's weight of those whom the mean hangs on, and what a stratum that the
    /// sample hardly shows adds. For the low limit, then for the high one.
    fn hefts(&self) -> Result<[[f64; 2]; 2]> {
        let mut sums = [[0.0; 2]; 2];
        self.each_slope(|part, level, slopes| {
            for (class, [weight, squares]) in sums.iter_mut().enumerate() {
                *weight += part.weights[class][level] * slopes[class] * slopes[class];
                *squares += part.squares()[class][level] * slopes[class] * slopes[class];
            }
        })?;
        let curve = self.source.curve();
        let unevenness = curve.unevenness();
        // The other class's heavy people may lie where those who are lacking would raise the mean.
        let promise = match self.source {
            _ if unevenness.want(0) + unevenness.want(1) == 0.0 => 0.0,
            Source::Held(curve) => Area::new(curve)?.promise(),
            Source::Streamed(streamed) => streamed.area()?.promise(),
        };
        let more = [0.0, PROMISED * promise * promise];
        Ok([0, 1].map(|side| {
            [0, 1].map(|class| {
                let typical = curve.totals.squares[class] / curve.totals.weights[class];
                let local = sums[class][1] / sums[class][0] / typical;
                let times = self.end.turn(BORROWED[side])[class] + more[side];
                let borrowed = times * unevenness.borrowed(class, Caution::AVERAGE);
                let stray = unevenness.stray(class) * unevenness.unplaced(class);
                // Slopes that are nothing but rounding point to nobody.
                let is_shown = sums[class][0] * curve.totals.weights[class] > 1e-24;
                let local = if is_shown && local.is_normal() { local } else { 1.0 };
                (1.0 + borrowed) * local + self.end.turn(STRAYED[side])[class] * stray
            })
        }))
    }

    /// `person` is what a whole control and a whole case weigh.
    fn fit(&self, person: [f64; 2]) -> Result<Fit> {
        let (of_base, mut spread) = (self.base_slopes(), [0.0; 3]);
        let mut add = |times: f64, mean: f64, base: f64| {
            let terms = [mean * (times * mean), base * (times * mean), base * (times * base)];
            spread = [0, 1, 2].map(|i| spread[i] + terms[i]);
        };
        let of_added = if let Some((units, clusters)) = self.source.curve().clusters() {
            let (slopes, of_added) = self.slopes()?;
            let means = ClusterDeviations::new(units, clusters, |cell| slopes[cell as usize])?;
            let bases = ClusterDeviations::new(units, clusters, |cell| of_base[cell as usize % 2])?;
            let [means, bases] =
                [&means, &bases].map(|part| part.components(Correction::Pooled).flatten());
            means.zip(bases).for_each(|(mean, base)| add(1.0, mean, base));
            of_added
        } else {
            self.each_slope(|part, level, [control, case]| {
                let [controls, cases] = part.squares();
                add(controls[level], control, of_base[0]);
                add(cases[level], case, of_base[1]);
            })?
        };
        for (weights, slopes) in self.added.into_iter().zip(of_added) {
            for class in (0..2).filter(|&class| weights[class] > 0.0) {
                add(weights[class] * person[class], slopes[class], of_base[class]);
            }
        }
        Ok(Fit { mean: self.sums.mean(), base: self.start.base, spread })
    }
}

fn each<T: Send, U: Send>(
    tasks: Vec<T>,
    is_long: bool,
    work: impl Fn(T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    if is_long {
        threads::map(tasks, work).into_iter().collect()
    } else {
        tasks.into_iter().map(work).collect()
    }
}

/// Some averages of one curve. Neighbours that are forms of one end share their passes over it.
fn measure(
    source: Source,
    averages: &'static [Average],
    prevalence: Option<Prevalence>,
) -> Result<Vec<Averaged>> {
    let curve = source.curve();
    let sample = Sample::new(curve)?;
    let is_long = curve.levels.len() > MANY_LEVELS || matches!(source, Source::Streamed(_));
    let ends = || averages.chunk_by(|a, b| a.end == b.end);
    let ties = match source {
        Source::Held(curve) => curve.chance_of_a_tie(),
        Source::Streamed(streamed) => streamed.chance_of_a_tie,
    };
    let coarseness = coarseness(ties);
    let parts = parts_added(coarseness);
    let variants = |forms: &[Average]| {
        let end = forms[0].end;
        let hefts = match curve.weighted_df() == [f64::INFINITY; 2] {
            true => [[1.0; 2]; 2],
            false => Walked::new(source, end, prevalence, NOBODY)?.hefts()?,
        };
        let people = hefts.map(|heft| {
            [0, 1].map(|class| heft[class] * (curve.totals.weights[class] / sample.sizes[class]))
        });
        let [[worst_hit, worst_miss], best] = [0, 1].map(|side| {
            let [hit, miss] = end.turn(people[side]).map(|person| parts[side] * person);
            [[hit, 0.0], [0.0, miss]].map(|pair| end.turn(pair))
        });
        Ok([(NOBODY, 0), ([worst_miss, worst_hit], 0), (best, 1)]
            .map(|(added, side)| (end, added, people[side])))
    };
    let tasks = each(ends().collect(), is_long, variants)?.into_flattened();
    let fit = |(end, added, person)| Walked::new(source, end, prevalence, added)?.fit(person);
    let fits = each(tasks, is_long, fit)?;
    let mut found = vec![];
    for (forms, &[observed, worst, best]) in ends().zip(fits.as_chunks().0) {
        let bounds = [worst, best];
        found.extend(forms.iter().map(|average| Averaged {
            average,
            prevalence,
            observed,
            bounds,
            sample,
            coarseness,
        }));
    }
    Ok(found)
}

/// In the catalogue's order.
pub fn every_average(curve: &Curve, prevalence: Option<Prevalence>) -> Result<Vec<Averaged>> {
    measure(Source::Held(curve), &AVERAGES, prevalence)
}

pub fn every_streamed_average(
    curve: &Streamed,
    prevalence: Option<Prevalence>,
) -> Result<Vec<Averaged>> {
    measure(Source::Streamed(curve), &AVERAGES, prevalence)
}

impl Average {
    pub fn measure(
        &'static self,
        curve: &Curve,
        prevalence: Option<Prevalence>,
    ) -> Result<Averaged> {
        Ok(measure(Source::Held(curve), std::slice::from_ref(self), prevalence)?[0])
    }

    /// See [`crate::curve::Units::components`].
    pub fn components(&self, curve: &Curve, prevalence: Option<Prevalence>) -> Result<Vec<f64>> {
        let walked = Walked::new(Source::Held(curve), self.end, prevalence, NOBODY)?;
        let (scale, lean) = self.slopes(walked.sums.mean(), walked.start.base);
        let ((of_mean, _), of_base) = (walked.slopes()?, walked.base_slopes());
        curve.paired_units()?.components(Correction::Pooled, |cell| {
            scale * (of_mean[cell as usize] + lean * of_base[cell as usize % 2])
        })
    }
}
