//! What the engine needs of a statistic: the detail that it sees, its value and influence in a
//! block of replicates, and its jackknife.

use super::draw::{Draw, as_block};
use super::frame::{Detail, Entry, Frame, Layout};
use super::{averages, partial};
use crate::cutoffs::average::End;
use crate::input::{CASE, CONTROL};
use crate::machine::lanes::{LANES, Lanes, Times};
use crate::machine::simd::vectorized;
use crate::statistic::Statistic;
use crate::table::{Cells, table_cell};

impl Statistic {
    pub(super) fn ask_for(self, detail: &mut Detail) {
        match self {
            Self::Auc | Self::Partial(_) => detail.ranks = true,
            Self::AtCut { cut, .. } => detail.cuts.push(cut),
            Self::Average { average, .. } => match average.end {
                End::High => detail.cuts_at_cases = true,
                End::Low => detail.cuts_at_controls = true,
            },
        }
    }

    fn value(self, draw: &Draw) -> Lanes {
        match self {
            Self::Auc => area(draw).0,
            Self::Partial(part) => partial::value(part, draw),
            Self::AtCut { indicator, cut, prevalence } => {
                let table = draw.table(cut);
                vectorized!(indicator.value(&table, prevalence))
            }
            Self::Average { average, prevalence } => {
                let [mean, base] = draw.average(average.end, prevalence);
                average.value(mean, base)
            }
        }
    }

    fn add_influence(self, draw: &Draw, sign: f64, influence: &mut [Lanes]) {
        match self {
            Self::Auc => {
                let (area, totals) = area(draw);
                let (per_control, per_case) =
                    (Lanes::splat(1.0) / totals[CONTROL], Lanes::splat(1.0) / totals[CASE]);
                let mut below = [Lanes::ZERO; 2];
                vectorized!(draw.add_influence(
                    influence,
                    #[inline(always)]
                    |&[controls, cases]| {
                        let of_control = (totals[CASE] - below[CASE] - cases * 0.5) * per_case;
                        let of_case = (below[CONTROL] + controls * 0.5) * per_control;
                        below = [below[CONTROL] + controls, below[CASE] + cases];
                        [
                            (of_control - area) * per_control * sign,
                            (of_case - area) * per_case * sign,
                        ]
                    }
                ));
            }
            Self::AtCut { indicator, cut, prevalence } => {
                let table = draw.table(cut);
                let by_lane: [Cells; LANES] =
                    std::array::from_fn(|lane| indicator.slopes(in_lane(&table, lane), prevalence));
                let slopes =
                    [0, 1, 2, 3].map(|cell| Lanes::from_fn(|lane| sign * by_lane[lane][cell]));
                vectorized!(for (side, entries) in draw.sides(cut).into_iter().enumerate() {
                    for entry in entries {
                        influence[entry.slot as usize] +=
                            slopes[2 * side + entry.class()] * entry.weight;
                    }
                });
            }
            Self::Average { average, prevalence } => {
                averages::add_influence(average, prevalence, draw, sign, influence)
            }
            Self::Partial(part) => partial::add_influence(part, draw, sign, influence),
        }
    }

    /// The jackknife to first order, for a statistic that has no closed form for it.
    fn less_each_influence(self, frame: &Frame, score: usize) -> Vec<f64> {
        let times = as_block(frame.units.iter().map(|unit| unit.size));
        let (draw, mut influence) =
            (&Draw::all(frame, &times)[score], vec![Lanes::ZERO; times.len()]);
        self.add_influence(draw, 1.0, &mut influence);
        let value = self.value(draw).0[0];
        influence.iter().map(|influence| value - influence.0[0]).collect()
    }

    /// The value without one member of each unit, in closed form.
    fn leave_one_out(self, frame: &Frame, score: usize) -> Vec<f64> {
        let layout = &frame.layouts[score];
        let whole = |entry: &Entry| f64::from(frame.units[entry.slot as usize].size) * entry.weight;
        let (indicator, cut, prevalence) = match self {
            Self::Auc => return area_without_each(frame, layout, whole),
            Self::Average { .. } | Self::Partial(_) => {
                return self.less_each_influence(frame, score);
            }
            Self::AtCut { indicator, cut, prevalence } => (indicator, cut, prevalence),
        };
        let cut = layout.merging.cut(cut);
        let (mut table, mut own) = ([0.0; 4], vec![[0.0; 4]; frame.units.len()]);
        for entry in &layout.entries {
            table[table_cell(entry.cell, cut)] += whole(entry);
            own[entry.slot as usize][table_cell(entry.cell, cut)] += entry.weight;
        }
        own.iter()
            .map(|own| {
                indicator.value(&[0, 1, 2, 3].map(|cell| table[cell] - own[cell]), prevalence)
            })
            .collect()
    }
}

#[inline(always)]
fn in_lane(table: &[Lanes; 4], lane: usize) -> Cells {
    [table[0].0[lane], table[1].0[lane], table[2].0[lane], table[3].0[lane]]
}

/// The AUC and the weight of each class.
fn area(draw: &Draw) -> (Lanes, [Lanes; 2]) {
    vectorized!({
        let (mut wins, mut controls_below, mut all_cases) = (Lanes::ZERO, Lanes::ZERO, Lanes::ZERO);
        draw.each_level(
            #[inline(always)]
            |&[controls, cases]| {
                wins += cases * (controls_below + controls * 0.5);
                controls_below += controls;
                all_cases += cases;
            },
        );
        (wins / (all_cases * controls_below), [controls_below, all_cases])
    })
}

/// A unit takes with it every pair that it is in. Pairs within it would be taken twice.
fn area_without_each(frame: &Frame, layout: &Layout, whole: impl Fn(&Entry) -> f64) -> Vec<f64> {
    let mut totals = [0.0; 2];
    layout.entries.iter().for_each(|entry| totals[entry.class()] += whole(entry));
    let (mut own, mut wins_taken) =
        (vec![[0.0; 2]; frame.units.len()], vec![0.0; frame.units.len()]);
    let (mut wins, mut below) = (0.0, [0.0; 2]);
    for entries in layout.entries.chunk_by(|a, b| a.level() == b.level()) {
        let (controls, cases) =
            entries.split_at(entries.partition_point(|entry| entry.class() == CONTROL));
        let here = [controls, cases].map(|entries| entries.iter().map(&whole).sum::<f64>());
        let (controls_beaten, cases_above) =
            (below[CONTROL] + here[CONTROL] / 2.0, totals[CASE] - below[CASE] - here[CASE] / 2.0);
        // Half of this level's controls are counted before its cases and half after: they tie.
        let count_half = |own: &mut [[f64; 2]]| {
            controls
                .iter()
                .for_each(|entry| own[entry.slot as usize][CONTROL] += entry.weight / 2.0)
        };
        count_half(&mut own);
        for entry in cases {
            let own = &mut own[entry.slot as usize];
            wins_taken[entry.slot as usize] += entry.weight * (controls_beaten - own[CONTROL]);
            own[CASE] += entry.weight;
        }
        count_half(&mut own);
        controls
            .iter()
            .for_each(|entry| wins_taken[entry.slot as usize] += entry.weight * cases_above);
        wins += here[CASE] * controls_beaten;
        below = [below[CONTROL] + here[CONTROL], below[CASE] + here[CASE]];
    }
    let without = |(own, taken): (&[f64; 2], &f64)| {
        (wins - taken) / ((totals[CONTROL] - own[CONTROL]) * (totals[CASE] - own[CASE]))
    };
    own.iter().zip(&wins_taken).map(without).collect()
}

/// A statistic on the first layout, minus one on the second if there are two.
#[derive(Clone, Copy)]
pub struct Target<'a>(pub &'a [Statistic]);

impl Target<'_> {
    fn terms(&self) -> impl Iterator<Item = (Statistic, f64)> {
        self.0.iter().copied().zip([1.0, -1.0])
    }

    pub fn value(&self, draws: &[Draw]) -> Lanes {
        self.terms()
            .zip(draws)
            .fold(Lanes::ZERO, |sum, ((statistic, sign), draw)| sum + statistic.value(draw) * sign)
    }

    /// The standard error within each replicate, by the infinitesimal jackknife.
    pub fn standard_error(
        &self,
        draws: &[Draw],
        times: &[Times],
        influence: &mut Vec<Lanes>,
    ) -> Lanes {
        influence.clear();
        influence.resize(times.len(), Lanes::ZERO);
        self.terms()
            .zip(draws)
            .for_each(|((statistic, sign), draw)| statistic.add_influence(draw, sign, influence));
        vectorized!({
            let mut variance = Lanes::ZERO;
            for (times, &influence) in times.iter().zip(influence.iter()) {
                variance += times.floats() * influence * influence;
            }
            // What rounding leaves of an error of 0 would order the replicates that have one at random.
            Lanes::from_fn(
                |lane| if variance.0[lane] < 1e-31 { 0.0 } else { variance.0[lane].sqrt() },
            )
        })
    }

    pub fn leave_one_out(&self, frame: &Frame) -> Vec<f64> {
        let mut values = vec![0.0; frame.units.len()];
        for (score, (statistic, sign)) in self.terms().enumerate() {
            values
                .iter_mut()
                .zip(statistic.leave_one_out(frame, score))
                .for_each(|(sum, value)| *sum += sign * value);
        }
        values
    }
}

/// A departure in units of its standard error. No departure is 0 even where that error is.
pub fn studentize(departure: Lanes, se: Lanes) -> Lanes {
    Lanes::from_fn(|lane| {
        if departure.0[lane].abs() <= TIE { 0.0 } else { departure.0[lane] / se.0[lane] }
    })
}

/// Values this close, relative to their size, differ by rounding alone.
pub const TIE: f64 = 1e-13;
