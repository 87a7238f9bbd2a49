//! The difference between a statistic on two curves, of the same people or of different ones.

use std::ops::Deref;

use super::Difference;
use crate::compare::alike::Alike;
use crate::compare::doubt::{Doubt, Scales};
use crate::compare::paired::shared_people;
use crate::estimate::Measure;
use crate::ladder::Ladder;
use crate::machine::sum_over_pairs;
use crate::statistic::Statistic;
use crate::{Curve, Error, Result};

#[derive(Clone, Copy)]
pub enum Samples<'a> {
    One(&'a Curve),
    /// Two scores on the same people.
    Paired([&'a Curve; 2]),
    Independent([&'a Curve; 2]),
}

/// A `target` has one statistic for each curve.
impl Samples<'_> {
    pub fn curves(&self) -> &[&Curve] {
        match self {
            Self::One(curve) => std::slice::from_ref(curve),
            Self::Paired(curves) | Self::Independent(curves) => curves,
        }
    }

    pub fn measure(self, target: &[Statistic]) -> Result<Box<dyn Measure>> {
        match self {
            Self::One(curve) => target[0].measure(curve),
            _ => Ok(Box::new(self.difference(target)?)),
        }
    }

    pub fn difference(self, target: &[Statistic]) -> Result<Difference> {
        let (&[first, second], &[a, b]) = (self.curves(), target) else {
            return Err(Error::Input("A difference needs two curves.".into()));
        };
        let measures = [a.measure(first)?, b.measure(second)?];
        Ok(match self {
            Self::Paired(_) => Difference::paired(
                measures,
                a,
                [first, second],
                [&a.components(first)?, &b.components(second)?],
            )?,
            _ => Difference::independent(measures, a, [first, second]),
        })
    }
}

impl<M: Deref<Target = dyn Measure> + Sync> Difference<M> {
    pub(in crate::compare) fn paired(
        measures: [M; 2],
        statistic: Statistic,
        curves: [&Curve; 2],
        [a, b]: [&[f64]; 2],
    ) -> Result<Self> {
        let both = [&*measures[0], &*measures[1]];
        let variance = sum_over_pairs(a, b, |a, b| (a - b) * (a - b));
        let support = both[0].support() + both[1].support();
        let is_whole = matches!(statistic, Statistic::Partial(part) if part.is_whole());
        let units = [curves[0].paired_units()?, curves[1].paired_units()?];
        let scales = Scales {
            sizes: [0, 1].map(|i| both[i].sizes().unwrap_or(curves[i].kish_sizes())),
            levels: curves.map(|curve| curve.levels.len()),
            weights: units[0].people.weights(),
            rows: units[0].cells.len(),
            level: |row: usize| units.map(|units| units.cells[row] as usize / 2),
        };
        let doubt = match if is_whole { Statistic::Auc } else { statistic } {
            Statistic::Auc => Doubt::of_rankings(both, variance, &scales)?,
            Statistic::AtCut { indicator, prevalence, .. } => {
                Doubt::of_indicator(both, indicator, prevalence, variance)
            }
            Statistic::Average { .. } => Doubt::of_correlation(1.0 / support),
            Statistic::Partial(part) => Doubt::of_parts(both, variance, &scales, part)?,
        };
        let alike = Alike::new(both, statistic, curves);
        let mut new = Self::new(measures, variance, doubt);
        if matches!(statistic, Statistic::Partial(_)) && !is_whole {
            new.ladder.get_or_insert_with(Ladder::new);
        }
        Ok(Self { shared_people: shared_people(statistic, curves[0]), alike, ..new })
    }

    pub(in crate::compare) fn independent(
        measures: [M; 2],
        statistic: Statistic,
        curves: [&Curve; 2],
    ) -> Self {
        let variance = measures[0].variance() + measures[1].variance();
        let uncertainty = |i: usize| {
            let df = measures[i].df().min(curves[i].people[0] + curves[i].people[1] - 1.0);
            measures[i].variance().powi(2) / df
        };
        let welch = matches!(statistic, Statistic::Auc) && variance > 0.0;
        let wald_df = if welch {
            variance.powi(2) / (uncertainty(0) + uncertainty(1))
        } else {
            f64::INFINITY
        };
        let alike = Alike::new([&*measures[0], &*measures[1]], statistic, curves);
        Self { wald_df, alike, ..Self::new(measures, variance, Doubt::default()) }
    }
}
