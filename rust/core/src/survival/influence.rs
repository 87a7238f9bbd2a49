//! From each row's influence to a variance and an interval.

use super::cohort::{Cohort, Fate};
use super::horizon::Sizes;
use super::skewed::InClusters;
use crate::Result;
use crate::area::{Area, Lean};
use crate::curve::{ClusterDeviations, Correction, Units, allowance_for_clusters, bessel};
use crate::estimate::is_below;
use crate::input::{CASE, CONTROL};
use crate::machine::sum_over_pairs;

/// A statistic and its derivative by each row's weight: the infinitesimal jackknife.
#[derive(Debug, Clone)]
pub struct Influence {
    pub value: f64,
    pub rows: Vec<f64>,
}

impl Influence {
    /// On a function of two statistics, given its value and its derivatives by them.
    pub fn combined(value: f64, [(a, by_a), (b, by_b)]: [(&Self, f64); 2]) -> Self {
        Self { value, rows: a.rows.iter().zip(&b.rows).map(|(a, b)| by_a * a + by_b * b).collect() }
    }
}

/// The independent units of a cohort: people or clusters.
pub struct Design(Units);

impl Design {
    /// The cases are the events of interest among the first `ended` rows.
    pub fn new(cohort: &Cohort, ended: usize) -> Self {
        // Each row is a level of its own, since each has its own influence.
        let mut cells: Vec<u32> = (0..cohort.len() as u32).map(|row| 2 * row).collect();
        for (cell, &fate) in cells.iter_mut().zip(&cohort.fate[..ended]) {
            *cell += u32::from(fate == Fate::Case);
        }
        Self(Units { cells, people: cohort.people.clone() })
    }

    /// See [`Units::components`].
    pub fn components(&self, influence: &Influence, correction: Correction) -> Result<Vec<f64>> {
        self.0.components(correction, |cell| influence.rows[cell as usize / 2])
    }

    pub fn variance(&self, influence: &Influence, correction: Correction) -> Result<f64> {
        if self.is_clustered() {
            let components = self.components(influence, correction)?;
            return Ok(sum_over_pairs(&components, &components, |a, b| a * b));
        }
        Ok(self.variance_of_people(influence, correction))
    }

    /// The variance if every person is independent of the others.
    pub fn variance_of_people(&self, influence: &Influence, correction: Correction) -> f64 {
        let (weights, mut all, mut of_cases) = (self.0.people.weights(), 0.0, 0.0);
        for (row, (&cell, influence)) in self.0.cells.iter().zip(&influence.rows).enumerate() {
            let (people, weight) = weights.of(row);
            let square = people * (weight * influence).powi(2);
            (all, of_cases) = (all + square, of_cases + square * f64::from(cell % 2));
        }
        match correction {
            Correction::Pooled => all,
            Correction::ByClass => {
                let [others, cases] = self.0.class_sizes().map(bessel);
                others * (all - of_cases) + cases * of_cases
            }
        }
    }

    /// As a sample's variance: with n / (n - 1) for people as well as for clusters.
    pub fn sample_variance(&self, influence: &Influence) -> Result<f64> {
        let [others, cases] = self.0.class_sizes();
        let factor = if self.is_clustered() { 1.0 } else { bessel(others + cases) };
        Ok(factor * self.variance(influence, Correction::Pooled)?)
    }

    pub fn is_clustered(&self) -> bool {
        self.0.people.clusters.is_some()
    }

    pub fn has_unequal_weights(&self) -> bool {
        self.0.people.has_unequal_weights()
    }

    /// A share of pairs, ready for the intervals that the AUC has. With [`Correction::Pooled`],
    /// cases are also one another's controls, and their number alone limits what is known.
    pub fn area(
        &self,
        influence: &Influence,
        sizes: Sizes,
        correction: Correction,
        chance_of_a_tie: impl FnOnce() -> Result<f64>,
    ) -> Result<Area> {
        // Each row's pairs may be won just as often as all are, which leaves only rounding.
        let rounding = (1e-12 * influence.value.min(1.0 - influence.value)).powi(2);
        let shown = |variance: f64| if variance < rounding { 0.0 } else { variance };
        let variance = shown(self.variance_of_people(influence, correction));
        let classes = self.0.cells.iter().map(|&cell| cell as usize % 2);
        let slopes = classes.zip(influence.rows.iter().copied());
        let lean = Lean::of_rows(self.0.people.weights(), 2, slopes);
        // Where most people are cases, most pairs are of two cases, and a class has no side.
        let is_mixed =
            correction == Correction::Pooled && 2.0 * sizes.people[CASE] > sizes.people[CONTROL];
        let lean = if is_mixed { lean.unplaced() } else { lean };
        let mut area = Area::of_people(influence.value, variance, sizes.kish, sizes.people, lean);
        let mut clusters = self.clusters()?;
        if correction == Correction::Pooled {
            area.df = (sizes.kish[CASE] - 1.0).max(1.0);
            area.inflation = bessel(sizes.people[CASE]);
            clusters = clusters.map(|[others, cases]| {
                [if is_below(cases.1, others.1) { others } else { cases }, cases]
            });
        }
        if let Some(clusters) = clusters {
            area = area.in_clusters(shown(self.variance(influence, correction)?), clusters);
        }
        area.with_ties(chance_of_a_tie)
    }

    /// Kish's number of the people, or clusters, that supply the events.
    pub fn units_with_events(&self) -> Result<f64> {
        let [total, squares] = self.class_weights()[CASE];
        Ok(self.clusters()?.map_or(total * (total / squares), |classes| classes[CASE].1))
    }

    /// For each class: the sum of its people's weights, and of their squares.
    fn class_weights(&self) -> [[f64; 2]; 2] {
        let (weights, mut sums) = (self.0.people.weights(), [[0.0; 2]; 2]);
        for (row, cell) in self.0.cells.iter().enumerate() {
            let ((people, weight), [total, squares]) =
                (weights.of(row), &mut sums[*cell as usize % 2]);
            *total += people * weight;
            *squares += people * weight * weight;
        }
        sums
    }

    /// For each class: how many clusters hold it, and Kish's number of them.
    fn clusters(&self) -> Result<Option<[(f64, f64); 2]>> {
        let Some(clusters) = &self.0.people.clusters else { return Ok(None) };
        let totals = self.class_weights().map(|[total, _]| total);
        let ClusterDeviations { holding, squares, .. } =
            ClusterDeviations::new(&self.0, clusters, |_| 0.0)?;
        let kish = |class: usize| totals[class] * (totals[class] / squares[class]);
        Ok(Some([CONTROL, CASE].map(|class| (holding[class], kish(class)))))
    }

    /// What clusters of so many people mean for a mean that has this variance between them.
    pub fn in_clusters(&self, variance: f64, people: f64) -> Result<Option<InClusters>> {
        let Some(clusters) = &self.0.people.clusters else { return Ok(None) };
        let of_cell = |cell| [1 - cell % 2, cell % 2, 1, 0].map(f64::from);
        let weights = self.0.cluster_sums(clusters, of_cell)?;
        let [controls, cases, both] = [0, 1, 2].map(|place| {
            let total: f64 = weights.iter().map(|own| own[place]).sum();
            1.0 / weights.iter().map(|own| (own[place] / total).powi(2)).sum::<f64>()
        });
        let holding = weights.iter().filter(|own| own[2] > 0.0).count() as f64;
        let (df, inflation) = allowance_for_clusters(holding, both);
        let of_a_class = controls.min(cases).max(2.0).min(df + 1.0);
        Ok(Some(InClusters { variance: inflation * variance, df, of_a_class, rows: people / both }))
    }

    /// Each cluster's pull on a statistic. Empty without clusters.
    pub fn pulls(&self, influence: &Influence) -> Result<Vec<f64>> {
        let Some(clusters) = &self.0.people.clusters else { return Ok(vec![]) };
        let of_cell = |cell| [influence.rows[cell as usize / 2], 0.0, 0.0, 0.0];
        Ok(self.0.cluster_sums(clusters, of_cell)?.iter().map(|sums| sums[0]).collect())
    }
}
