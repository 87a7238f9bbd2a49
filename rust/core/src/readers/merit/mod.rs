//! Figures of merit: a [`View`] of the ratings, and a [`Summary`] of the curve that it gives.

mod catalogue;
mod fitted;
mod interval;
mod polygon;
mod sample;

pub use catalogue::Setting;
use fitted::Fitted;
pub(super) use interval::Grounds;
pub(super) use polygon::Polygon;
use polygon::{Outline, Point};
pub(super) use sample::{Item, NOISE, SIGNAL, Sample, View, false_marks};

use super::work;
use crate::Result;
use crate::estimate::Limits;
use crate::machine::Watcher;
use crate::partial::{Focus, Part};

#[derive(Debug, Clone, Copy)]
pub struct Merit {
    view: View,
    summary: Summary,
}

#[derive(Debug, Clone, Copy)]
enum Summary {
    Area,
    /// A partial area, or one rate at a value of the other.
    Part(Part),
    /// The area from the origin to this much noise.
    AreaUpTo(f64),
    /// The share of signals at this much noise.
    Height {
        noise: f64,
        furthest: bool,
    },
    /// The share of one side at or above a threshold, or else the rest of it.
    Rate {
        side: usize,
        threshold: f64,
        rest: bool,
    },
    Fitted(Fitted),
}

impl Merit {
    pub const AUC: Self = Self { view: View::Roc, summary: Summary::Area };

    pub(super) fn view(&self) -> View {
        self.view
    }

    /// The one side that matters, if the other does not.
    pub(super) fn only_side(&self) -> Option<usize> {
        if let Summary::Rate { side, .. } = self.summary { Some(side) } else { None }
    }

    /// Whether it is a sum of [`Self::credits`] over a total, as DeLong's method needs.
    pub(super) fn is_mean(&self) -> bool {
        matches!(self.summary, Summary::Area | Summary::Rate { .. })
    }

    /// Whether, moreover, each case counts once and on one side, which makes it a U-statistic.
    pub(super) fn is_u_statistic(&self) -> bool {
        self.is_mean()
            && match self.view {
                View::Roc | View::Lroc => true,
                View::Afroc { weighted, all_cases } => weighted && !all_cases,
                View::Froc { .. } => self.only_side() == Some(NOISE),
            }
    }

    pub(super) fn range(&self) -> Limits {
        match self.summary {
            Summary::AreaUpTo(noise) => [0.0, noise],
            Summary::Rate { side: NOISE, rest: false, .. } => [0.0, f64::INFINITY],
            _ => self.part().map_or([0.0, 1.0], |part| [0.0, 1.0].map(|end| part.of_height(end))),
        }
    }

    /// What guessing would score, where that does not depend on how much is marked.
    pub(super) fn chance(&self) -> Option<f64> {
        let on_diagonal = self.part().map_or(0.5, |part| part.of_height(part.chance()));
        (self.view == View::Roc && self.only_side().is_none()).then_some(on_diagonal)
    }

    fn part(&self) -> Option<Part> {
        match self.summary {
            Summary::Part(part) => Some(part),
            Summary::Fitted(fitted) => fitted.part,
            _ => None,
        }
    }

    /// A guess at the nanoseconds that a value takes.
    pub(super) fn cost(&self, cases: usize) -> usize {
        if let Summary::Fitted(_) = self.summary { 100_000 + 1000 * cases } else { 8 * cases }
    }

    /// With each case taken so many times.
    pub(super) fn value(&self, sample: &Sample, times: impl Fn(u32) -> f64) -> f64 {
        match self.summary {
            Summary::Fitted(fitted) => fitted.value(&sample.tally(times).0),
            _ => self.of_outline(sample, &Polygon::new(sample, times).whole()),
        }
    }

    fn of_outline(&self, sample: &Sample, outline: &Outline) -> f64 {
        match self.summary {
            Summary::Area => outline.end().area,
            Summary::AreaUpTo(noise) => outline.reach(NOISE, noise, true).area,
            Summary::Height { noise, furthest } => outline.reach(NOISE, noise, furthest).at[SIGNAL],
            Summary::Rate { side, threshold, rest } => {
                let share = outline.vertex(sample.cut(threshold)).at[side];
                if rest { 1.0 - share } else { share }
            }
            Summary::Part(part) => part.standardize(raw_part(part, outline)),
            Summary::Fitted(_) => unreachable!("a fit is of the tallies, not of the outline"),
        }
    }

    /// For each sample, the value without each of its cases.
    pub(super) fn leave_one_out(
        &self,
        samples: &[Sample],
        watcher: Watcher,
    ) -> Result<Vec<Vec<f64>>> {
        if let Summary::Fitted(fitted) = self.summary {
            let refit = |sample: &Sample| {
                watcher(0.0)?;
                fitted.leave_one_out(sample, self.cost(sample.len()), watcher)
            };
            return samples.iter().map(refit).collect();
        }
        work::map(samples.len(), 30 * samples[0].len(), watcher, |number| {
            let sample = &samples[number];
            let polygon = Polygon::new(sample, |_| 1.0);
            let without = |place| self.of_outline(sample, &polygon.without(sample, place));
            Vec::from_iter((0..sample.len()).map(without))
        })
    }

    /// What each case adds to the numerator of a mean, on each side. Then its denominator.
    pub(super) fn credits(&self, sample: &Sample) -> (Vec<[f64; 2]>, f64) {
        let polygon = Polygon::new(sample, |_| 1.0);
        let mut credits = vec![[0.0; 2]; sample.len()];
        let Summary::Rate { side, threshold, rest } = self.summary else {
            for (place, own) in credits.iter_mut().enumerate() {
                for item in sample.items(place) {
                    own[usize::from(item.side)] += polygon.credit(item);
                }
            }
            return (credits, polygon.totals[NOISE] * polygon.totals[SIGNAL]);
        };
        let cut = sample.cut(threshold) as u32;
        for (place, own) in credits.iter_mut().enumerate() {
            let positive = sample.items(place).iter().filter(|item| item.level < cut);
            let weight: f64 = positive.map(|item| item.weight).sum();
            own[side] = if rest { sample.totals[place][side] - weight } else { weight };
        }
        (credits, polygon.totals[side])
    }

    /// What a reader of the results should know about these curves.
    pub(super) fn note(&self, samples: &[Sample], watcher: Watcher) -> Result<Option<String>> {
        let Summary::Fitted(fitted) = self.summary else {
            return Ok(self.note_of_short_curves(samples));
        };
        let cost = self.cost(samples[0].len());
        let degenerate =
            work::map(samples.len(), cost, watcher, |i| fitted.is_degenerate(&samples[i]))?;
        let count = degenerate.iter().filter(|&&it| it).count();
        Ok((count > 0).then(|| format!("{count} of {} fits are degenerate: the ratings do not determine a curve, so a limiting one is used. An empirical figure of merit needs no such choice.", samples.len())))
    }

    fn note_of_short_curves(&self, samples: &[Sample]) -> Option<String> {
        let (View::Froc { .. }, Summary::AreaUpTo(noise) | Summary::Height { noise, .. }) =
            (self.view, self.summary)
        else {
            return None;
        };
        let ends = samples.iter().map(|sample| Polygon::new(sample, |_| 1.0).whole().end());
        let short = ends.filter(|end| end.at[NOISE] < noise).count();
        (short > 0).then(|| {
            format!(
                "{short} of {} FROC curves end before {noise} false marks a case, and are continued level from there.",
                samples.len()
            )
        })
    }
}

/// The area, or at a point the best height.
fn raw_part(part: Part, outline: &Outline) -> f64 {
    match part.focus {
        Focus::Specificity => {
            let point = |specificity: f64| outline.reach(NOISE, 1.0 - specificity, true);
            let [low, high] = part.range;
            if part.is_point() { point(low).at[SIGNAL] } else { point(low).area - point(high).area }
        }
        Focus::Sensitivity => {
            let point = |sensitivity: f64| outline.reach(SIGNAL, sensitivity, false);
            let to_the_right = |Point { at: [x, y], area }| area + (1.0 - x) * y;
            let [low, high] = part.range;
            match part.is_point() {
                true => 1.0 - point(low).at[NOISE],
                false => to_the_right(point(high)) - to_the_right(point(low)),
            }
        }
    }
}
