//! Means of two-class areas: Hand and Till's (2001) measure, and each class against the rest.

use std::str::FromStr;

use super::members::Imagined;
use super::{Chance, Members};
use crate::area::{self, Area};
use crate::curve::{Correction, Units, bessel};
use crate::error::{choose, require};
use crate::estimate::Confidence;
use crate::input::{Key, Numbers, Rows, Scores, Weights};
use crate::machine::{Watcher, memory, threads};
use crate::{Curve, Error, Result};

/// The part of a person that is imagined at each class's worst score, found by simulation.
const IMAGINED: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Averaging {
    /// Over pairs of classes, each judged by both its columns.
    HandTill,
    /// Over pairs of classes in order, judged by one score.
    Ordered,
    /// Over classes, each against all the others. They count alike unless `by_size`.
    AgainstRest { by_size: bool },
}

impl FromStr for Averaging {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("hand-till", Self::HandTill),
            ("ordered", Self::Ordered),
            ("macro", Self::AgainstRest { by_size: false }),
            ("weighted", Self::AgainstRest { by_size: true }),
        ];
        choose("an average", name, &choices)
    }
}

pub struct Areas {
    pub mean: Chance,
    /// Of each class, or of the pairs (0, 1), (0, 2) ... (1, 2) ...
    pub parts: Vec<Area>,
}

/// An area, its derivative by the weight of each row that it was found on, and its distinct scores.
type Part = (Area, Vec<f64>, usize);

impl Areas {
    /// From a column of scores for each class, or from one for [`Averaging::Ordered`].
    pub fn new(columns: &[Rows], k: usize, averaging: Averaging, watcher: Watcher) -> Result<Self> {
        let needed = if averaging == Averaging::Ordered { 1 } else { k };
        require!(k >= 2 && columns.len() == needed, "This needs {needed} column(s) of scores.");
        let members = Members::new(&columns[0], k)?;
        let mut slopes: Vec<f64> = memory::zeros(members.classes.len())?;
        let (value, parts, levels) = match averaging {
            Averaging::AgainstRest { by_size } => {
                against_rest(columns, &members, by_size, &mut slopes, watcher)?
            }
            _ => of_pairs(columns, &members, &mut slopes, watcher)?,
        };
        let slope = |row: usize| slopes[row];
        let by_class = members.variance_by_class(slope);
        let mut precision = members.precision(by_class.iter().sum(), slope);
        // Classes count alike, so one small class can carry nearly all the variance.
        let df = members.df_of(&by_class);
        // A class is in 2 of every k pairs, so one person moves the mean by that much less.
        let size = precision.size * (k as f64 / 2.0);
        precision.step = 1.0 / (size * levels as f64);
        if averaging == Averaging::Ordered {
            // Where many tie, the mean moves in steps as its parts do.
            let step = parts.iter().map(Area::step).fold(0.0, f64::max) * 2.0 / k as f64;
            let for_ties = area::unseen_variance(precision.variance, step, Confidence::USUAL);
            let variances =
                imagined_in_order(&members, &parts, &by_class).map(|it| it.max(for_ties));
            precision.imagined = Some(Imagined { variances, size });
            // They allow for much of the same doubt.
            precision.df = precision.df.min(1.5 * df);
            // Someone who is out of order seldom passes more than half of the other classes, but
            // may well pass one.
            (precision.size, precision.few) = (precision.size * k.min(parts.len()) as f64, 0.0);
        } else {
            (precision.size, precision.df) = (size, precision.df.min(df));
        }
        let mean = Chance { value: value.min(1.0), precision, by_luck: 0.5, name: "placements" };
        Ok(Self { mean, parts })
    }
}

/// What the variance gains for each limit, since a small class often has nobody at the worst scores
/// or at the best, and then seems to vary little. `by_class` is each class's part of the variance.
fn imagined_in_order(members: &Members, parts: &[Area], by_class: &[f64]) -> [f64; 2] {
    let (k, mut variances) = (members.sizes.len(), [0.0; 2]);
    let mut wins = vec![0.0; k];
    for ((a, b), area) in pairs(k).zip(parts) {
        wins[a] += area.value;
        wins[b] += area.value;
    }
    for (class, (wins, size)) in wins.iter().zip(&members.sizes).enumerate() {
        // At either end of the score, a person is still in order with the classes on one side.
        let (fewest, most) = (class.min(k - 1 - class) as f64, (k - 1) as f64);
        let [fall, rise] = [(wins - fewest).max(0.0), most - wins]
            .map(|change| (change / parts.len() as f64 / size.kish_people()).powi(2));
        variances[0] += IMAGINED * fall;
        variances[1] += (rise - by_class[class]).max(0.0);
    }
    variances
}

fn pairs(k: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..k).flat_map(move |a| (a + 1..k).map(move |b| (a, b)))
}

fn against_rest(
    columns: &[Rows],
    members: &Members,
    by_size: bool,
    slopes: &mut [f64],
    watcher: Watcher,
) -> Result<(f64, Vec<Area>, usize)> {
    let counts =
        Vec::from_iter(members.sizes.iter().map(|size| if by_size { size.weight } else { 1.0 }));
    let (total, mut parts, mut most) = (counts.iter().sum::<f64>(), vec![], 0);
    let of_class = |class: usize| {
        let is_own = members.classes.iter().map(|&own| u8::from(usize::from(own) == class));
        part(&[Rows { outcome: Numbers::U8(&Vec::from_iter(is_own)), ..columns[class] }])
    };
    for wave in threads::ranges(columns.len(), at_once(slopes.len())) {
        for (class, found) in wave.clone().zip(threads::map(wave.clone(), of_class)) {
            let ((area, own, levels), share) = (found?, counts[class] / total);
            most = most.max(levels);
            slopes.iter_mut().zip(own).for_each(|(sum, slope)| *sum += share * slope);
            parts.push(area);
        }
        watcher(wave.len() as f64)?;
    }
    let value = parts.iter().zip(&counts).map(|(area, n)| area.value * n).sum::<f64>() / total;
    if by_size {
        // The classes' sizes are estimates too.
        for (row, slope) in slopes.iter_mut().enumerate() {
            *slope += (parts[members.class(row)].value - value) / total;
        }
    }
    Ok((value, parts, most))
}

fn of_pairs(
    columns: &[Rows],
    members: &Members,
    slopes: &mut [f64],
    watcher: Watcher,
) -> Result<(f64, Vec<Area>, usize)> {
    let (by_class, k) = (members.rows_by_class(), members.sizes.len());
    let pairs = Vec::from_iter(pairs(k));
    let keys = threads::map(columns, |rows| {
        let mut keys: Vec<Key> = memory::zeros(rows.len())?;
        rows.scores.keys(0, &mut keys).check().map(|()| keys)
    });
    let keys = keys.into_iter().collect::<Result<Vec<_>>>()?;
    let of_pair = |&(a, b): &(usize, usize)| {
        let rows = [&by_class[a][..], &by_class[b]].concat();
        let mut outcome = vec![0; by_class[a].len()];
        outcome.resize(rows.len(), 1);
        let people = &members.people;
        let [count, sampling] =
            [&people.count, &people.sampling].map(|column| Some(pick(column.as_ref()?, &rows)));
        let cluster = people.clusters.as_ref().map(|clusters| pick(&clusters.ids, &rows));
        // The cases are class b, and the lower that class a's column is, the more it favours them.
        let judges = if keys.len() == 1 { vec![(0, false)] } else { vec![(a, true), (b, false)] };
        let scores = Vec::from_iter(judges.iter().map(|&(column, _)| pick(&keys[column], &rows)));
        let judged = scores.iter().zip(judges).map(|(keys, (_, lower_is_riskier))| Rows {
            outcome: Numbers::U8(&outcome),
            scores: Scores { values: Numbers::I64(keys), lower_is_riskier },
            weights: Weights { count: count.as_deref(), sampling: sampling.as_deref() },
            cluster: cluster.as_deref().map(Numbers::U32),
        });
        Ok((part(&Vec::from_iter(judged))?, rows))
    };
    let (mut parts, share, mut most) = (vec![], 1.0 / pairs.len() as f64, 0);
    for wave in pairs.chunks(at_once(2 * slopes.len() / k)) {
        for found in threads::map(wave, of_pair) {
            let ((area, own, levels), rows): (Part, Vec<u32>) = found?;
            most = most.max(levels);
            for (&row, slope) in rows.iter().zip(own) {
                slopes[row as usize] += share * slope;
            }
            parts.push(area);
        }
        watcher(wave.len() as f64)?;
    }
    Ok((parts.iter().map(|area| area.value).sum::<f64>() / pairs.len() as f64, parts, most))
}

/// How many parts of so many rows to work on side by side, within memory and a short wait.
fn at_once(rows: usize) -> usize {
    (4_000_000 / (rows + 100)).max(1)
}

fn pick<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

/// The mean area of these scores on the same people.
fn part(scores: &[Rows]) -> Result<Part> {
    let curves = Curve::count_paired(scores)?;
    let (mut slopes, share): (Vec<f64>, _) =
        (memory::zeros(scores[0].len())?, 1.0 / curves.len() as f64);
    for curve in &curves {
        let of_cells = area::slopes(curve)?;
        for (slope, &cell) in slopes.iter_mut().zip(&curve.paired_units()?.cells) {
            *slope += share * of_cells[cell as usize];
        }
    }
    let mut area = Area::new(&curves[0])?;
    if let [_, other] = &curves[..] {
        let (other, variance) = (Area::new(other)?, variance_of(&curves[0], &slopes)?);
        // Two columns that err on different people say up to twice as much as one.
        let gain = (area.variance + other.variance) / 2.0 / variance;
        let gain = if variance > 0.0 { gain.clamp(1.0, 2.0) } else { 1.0 };
        area = Area {
            value: (area.value + other.value) / 2.0,
            variance,
            sizes: [0, 1].map(|class| gain * area.sizes[class].min(other.sizes[class])),
            ..area
        };
    }
    Ok((area, slopes, curves.iter().map(|curve| curve.levels.len()).fold(0, usize::max)))
}

/// Of a statistic with these derivatives by the weights of a curve's rows.
fn variance_of(curve: &Curve, slopes: &[f64]) -> Result<f64> {
    let Units { cells, people } = curve.paired_units()?;
    if people.clusters.is_none() {
        let (weights, factors) = (people.weights(), curve.people.map(bessel));
        let of_row = |(row, (&cell, slope)): (usize, (&u32, &f64))| {
            let (count, weight) = weights.of(row);
            factors[cell as usize % 2] * count * (weight * slope).powi(2)
        };
        return Ok(cells.iter().zip(slopes).enumerate().map(of_row).sum());
    }
    // With a cell for each row, the two-class rule for clusters applies as it stands.
    let cells = (0..).zip(cells).map(|(row, cell)| 2 * row + cell % 2).collect();
    let components = Units { cells, people: people.clone() }
        .components(Correction::ByClass, |cell| slopes[cell as usize / 2])?;
    Ok(components.iter().map(|component| component * component).sum())
}
