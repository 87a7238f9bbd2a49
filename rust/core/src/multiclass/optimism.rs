//! How a pair of cut-offs that was chosen on the data will do on other people.
//!
//! As for one cut-off, each bootstrap replicate chooses its own pair and tries it on the people
//! whom it did not draw.

use super::surface::Triple;
use super::{BestCuts, Chance, Surface};
use crate::Result;
use crate::cutoffs::best::{SHARE_OF_GAP, never_drawn, share_tied, where_less};
use crate::error::require;
use crate::estimate::{Estimate, Measure, NO_LIMITS, union};
use crate::machine::lanes::{Lanes, Times};
use crate::machine::replicate::replicate;
use crate::machine::{Watcher, threads};
use crate::resample::{Frame, Options, Sampler, Unit};

/// Sums of shares that differ by less are tied.
const ROUNDING: f64 = 1e-12;

/// Each draw of this slot adds this weight to this class at this level.
#[derive(Clone, Copy)]
struct Entry {
    level: u32,
    class: u16,
    slot: u32,
    weight: f64,
}

/// The generalised Youden index that the first best pair is expected to have on other people.
pub fn corrected_youden(surface: &Surface, options: Options, watcher: Watcher) -> Result<Estimate> {
    let BestCuts { pairs, shares: apparent, .. } = BestCuts::new(surface);
    let gaps = gaps(surface, options, watcher)?;
    let method = "less the out-of-bag optimism, logit".into();
    if gaps.iter().any(|gap| gap.is_nan()) {
        let notes = vec!["There is no correction: the resamples left out nobody of some class. It needs two people or clusters in each.".into()];
        return Ok(Estimate { value: f64::NAN, se: f64::NAN, limits: NO_LIMITS, method, notes });
    }
    let less = |part: f64| {
        [0, 1, 2].map(|c| (apparent[c] - part * SHARE_OF_GAP * gaps[c]).clamp(0.0, 1.0))
    };
    let shares = less(1.0);

    // The index rises in a straight line with the mean of the three shares.
    let (members, totals, [lower, upper]) = (&surface.members, surface.totals(), pairs[0]);
    let slope = |row: usize| {
        let (class, level) = (members.class(row), surface.level(row));
        let rating = usize::from(level >= lower) + usize::from(level >= upper);
        (f64::from(rating == class) - apparent[class]) / totals[class] / 3.0
    };
    let mut precision = members.precision(members.variance_of_people(slope), slope);
    // Someone unseen would move one share, which is a third of the mean.
    precision.unseen /= 9.0;
    if members.people.clusters.is_none() {
        // The shares are independent, so their mean varies no more than a share of all three.
        precision.size *= 3.0;
    }
    for (class, size) in members.sizes.iter().enumerate() {
        // A flattered share shows too little variance too.
        let [seen, expected] = [apparent, shares].map(|of| of[class] * (1.0 - of[class]));
        precision.variance += (expected - seen).max(0.0) / size.kish_units / 9.0;
    }
    let mean_of = |shares: Triple| {
        let value = shares.iter().sum::<f64>() / 3.0;
        Chance { value, precision, by_luck: 1.0 / 3.0, name: "" }.estimate(options.confidence)
    };
    let Estimate { value, se, limits, notes, .. } = mean_of(shares);
    let people = members.sizes.iter().map(|size| size.kish_units).sum();
    let limits =
        union(limits, mean_of(less(1.0 - share_tied(surface.weights.len(), people))).limits);
    let index = |mean: f64| (3.0 * mean - 1.0) / 2.0;
    Ok(Estimate { value: index(value), se: 1.5 * se, limits: limits.map(index), method, notes })
}

/// For each class, how much better its drawn people were rated than those left out.
fn gaps(surface: &Surface, options: Options, watcher: Watcher) -> Result<Triple> {
    let (frame, entries) = lay_out(surface)?;
    let sampler = Sampler::bootstrap(&frame);
    let fill = |times: &mut Vec<Times>, block, outputs: &mut [Lanes]| {
        sampler.draw(&frame, options.seed.child(block), times);
        let drawn = |entry: &Entry| times[entry.slot as usize].floats() * entry.weight;
        let left_out = |entry: &Entry| {
            let slot = entry.slot as usize;
            never_drawn(frame.units[slot].size, &times[slot]) * entry.weight
        };
        let cuts = choose(&entries, drawn);
        outputs[..6].copy_from_slice(rate(&entries, cuts, drawn).as_flattened());
        outputs[6..].copy_from_slice(rate(&entries, cuts, left_out).as_flattened());
        Ok(())
    };
    let cost = sampler.cost(&frame) + 5 * entries.len();
    let columns = replicate(options.replicates, 12, cost, watcher, fill)?;
    // A replicate of clusters may have drawn nobody of a class, and then has no cut-offs.
    let is_whole = |row: &usize| [1, 3, 5].iter().all(|&all| columns[all][*row] > 0.0);
    let sum = |column: usize| -> f64 {
        (0..options.replicates).filter(is_whole).map(|row| columns[column][row]).sum()
    };
    let share = |first: usize| sum(first) / sum(first + 1);
    Ok([0, 2, 4].map(|first| share(first) - share(6 + first)))
}

/// What is drawn, and its entries by level. Neither depends on the order of the rows.
fn lay_out(surface: &Surface) -> Result<(Frame, Vec<Entry>)> {
    let (members, clusters) = (&surface.members, surface.members.people.clusters.as_ref());
    let described = |row: usize| {
        let (people, weight) = members.people.weights().of(row);
        let (kind, amount) = match clusters {
            Some(clusters) => (clusters.ids[row].into(), people * weight),
            None => (weight.to_bits(), people),
        };
        (surface.level(row) as u32, members.classes[row], kind, amount)
    };
    let mut rows = Vec::from_iter((0..members.classes.len()).map(described));
    let likeness = |&(level, class, kind, _): &(u32, u16, u64, f64)| (level, class, kind);
    threads::sort_by_key(&mut rows, |row| (likeness(row), row.3.to_bits()));
    let mut units = vec![Unit { size: 0, stratum: 0 }; clusters.map_or(0, |all| all.bound)];
    let (mut entries, mut is_mixed) = (vec![], false);
    require!(
        clusters.is_some()
            || members.sizes.iter().map(|size| size.people).sum::<f64>() <= f64::from(i32::MAX),
        "At most {} people can be resampled. Among so many, the index as seen hardly flatters.",
        i32::MAX
    );
    for alike in rows.chunk_by(|a, b| likeness(a) == likeness(b)) {
        let (level, class, kind) = likeness(&alike[0]);
        let (stratum, amount) = (class as u8, alike.iter().map(|row| row.3).sum());
        let (slot, weight) = if clusters.is_some() {
            let unit = std::mem::replace(&mut units[kind as usize], Unit { size: 1, stratum });
            is_mixed |= unit.size > 0 && unit.stratum != stratum;
            (kind as u32, amount)
        } else {
            units.push(Unit { size: amount as u32, stratum });
            (units.len() as u32 - 1, f64::from_bits(kind))
        };
        entries.push(Entry { level, class, slot, weight });
    }
    if is_mixed {
        units.iter_mut().for_each(|unit| unit.stratum = 0);
    }
    let clustered = clusters.is_some();
    Ok((Frame { units, layouts: vec![], stratified: !is_mixed, clustered }, entries))
}

/// Each replicate's first best pair, as [`BestCuts`] would find it among the levels drawn.
fn choose(entries: &[Entry], drawn: impl Fn(&Entry) -> Lanes) -> [Lanes; 2] {
    let mut totals = [Lanes::ZERO; 3];
    entries.iter().for_each(|entry| totals[usize::from(entry.class)] += drawn(entry));
    let scales = totals.map(|total| Lanes::splat(1.0) / total);
    let none = Lanes::splat(f64::NEG_INFINITY);
    let (mut lead, mut leader, mut best, mut cuts) = (none, none, none, [none; 2]);
    let mut consider = |cut: f64, [first, middle, last]: [Lanes; 3], held: Lanes| {
        let as_lower = where_less(Lanes::ZERO, held, first - middle, none);
        leader = where_less(lead + ROUNDING, as_lower, Lanes::splat(cut), leader);
        lead = where_less(lead, as_lower, as_lower, lead);
        let gain = where_less(Lanes::ZERO, held, lead + middle - last, none);
        cuts[0] = where_less(best + ROUNDING, gain, leader, cuts[0]);
        cuts[1] = where_less(best + ROUNDING, gain, Lanes::splat(cut), cuts[1]);
        best = where_less(best, gain, gain, best);
    };
    let mut below = [Lanes::ZERO; 3];
    for level in entries.chunk_by(|a, b| a.level == b.level) {
        let (before, mut held) = (below, Lanes::ZERO);
        for entry in level {
            let (class, weight) = (usize::from(entry.class), drawn(entry));
            below[class] += weight * scales[class];
            held += weight;
        }
        consider(level[0].level.into(), before, held);
    }
    consider(f64::INFINITY, below, Lanes::splat(1.0));
    cuts
}

/// For each class, the weight that these cuts rate right, and all its weight.
fn rate(
    entries: &[Entry],
    [lower, upper]: [Lanes; 2],
    weight: impl Fn(&Entry) -> Lanes,
) -> [[Lanes; 2]; 3] {
    let edges = [Lanes::ZERO, lower, upper, Lanes::splat(f64::INFINITY)];
    let mut sums = [[Lanes::ZERO; 2]; 3];
    for entry in entries {
        let (class, weight) = (usize::from(entry.class), weight(entry));
        let level = Lanes::splat(entry.level.into());
        let within = where_less(level, edges[class + 1], weight, Lanes::ZERO);
        sums[class][0] += where_less(level, edges[class], Lanes::ZERO, within);
        sums[class][1] += weight;
    }
    sums
}
