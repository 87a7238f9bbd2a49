//! DeLong, DeLong and Clarke-Pearson's (1988) structural components.
//!
//! A case's placement is the share of controls that it outscores, and a control's the share of
//! cases that outscore it. Each class's placements average to the AUC, and their spread gives
//! its variance.

use super::lean::{ClassWeights, Lean};
use crate::Result;
use crate::curve::{
    Block, ClusterDeviations, Correction, Curve, allowance_for_clusters, bessel, df_of_sharing,
    weighted_df,
};
use crate::estimate::is_below;
use crate::input::{CASE, CONTROL};
use crate::machine::{memory, threads};

#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub value: f64,
    /// NaN with a single case, control or cluster.
    pub variance: f64,
    /// As many independent controls and cases of equal weight would say as much.
    pub sizes: [f64; 2],
    /// How many controls and cases there are, whatever they weigh. With clusters, their sizes.
    pub people: [f64; 2],
    /// The smaller class's size if clusters are ignored.
    pub unclustered: f64,
    pub df: f64,
    /// The default interval's, if there are clusters.
    pub clustered_df: f64,
    /// The factor by which uneven clusters make the variance run low.
    pub inflation: f64,
    pub lean: Lean,
    /// See [`super::gap`]. 0 if ties cannot matter.
    pub gap: f64,
    pub clustered: bool,
}

impl Area {
    pub fn new(curve: &Curve) -> Result<Self> {
        let area = Self::of_spread(curve, spread_of_people(curve));
        let ties = || Ok(curve.chance_of_a_tie());
        let Some((units, clusters)) = curve.clusters() else { return area.with_ties(ties) };
        let slopes = slopes(curve)?;
        let deviations = ClusterDeviations::new(units, clusters, |cell| slopes[cell as usize])?;
        let variance = deviations.components(Correction::ByClass).map(|[a, b]| a * a + b * b).sum();
        let clusters = [CONTROL, CASE].map(|class| {
            let kish = curve.totals.weights[class].powi(2) / deviations.squares[class];
            (deviations.holding[class], kish)
        });
        area.in_clusters(variance, clusters).with_ties(ties)
    }

    /// From the curve's totals and its [`spread_of_people`].
    pub fn of_spread(curve: &Curve, [variance, trends @ ..]: [f64; 3]) -> Self {
        let (sizes, people) = (curve.kish_sizes(), curve.people);
        let excess = curve.excess_weights();
        let lean = Lean::of_classes(&[0, 1].map(|i| ClassWeights {
            trend: trends[i],
            size: sizes[i],
            people: people[i],
            excess: excess[i],
        }));
        Self::of_people(curve.totals.area, variance, sizes, people, lean)
    }

    /// Any share of pairs among independent people, from each class's Kish's and actual size.
    pub fn of_people(
        value: f64,
        variance: f64,
        sizes: [f64; 2],
        people: [f64; 2],
        lean: Lean,
    ) -> Self {
        let [a, b] = [CONTROL, CASE].map(|class| weighted_df(sizes[class], people[class]));
        let df = a.min(b);
        Self {
            value,
            variance,
            sizes,
            people,
            unclustered: sizes[CONTROL].min(sizes[CASE]),
            df,
            clustered_df: df,
            inflation: 1.0,
            lean,
            gap: 0.0,
            clustered: false,
        }
    }

    /// See [`Lean::promise`].
    pub fn promise(&self) -> f64 {
        self.lean.promise(self.value)
    }

    /// The same people in clusters, given the variance between those and, for each class, how
    /// many clusters hold it and Kish's number of them.
    pub fn in_clusters(self, variance: f64, clusters: [(f64, f64); 2]) -> Self {
        // The design effect says how alike a cluster's rows are. Unknown, they are taken as copies.
        let effect = variance / self.variance;
        let unlike = |size: f64| if effect > 0.0 { size / effect.max(1.0) } else { 0.0 };
        let sizes = [CONTROL, CASE].map(|class| clusters[class].1.max(unlike(self.sizes[class])));
        let fewer = usize::from(is_below(clusters[CASE].1, clusters[CONTROL].1));
        let (holding, kish) = clusters[fewer];
        let (df, inflation) = allowance_for_clusters(holding, kish);
        let most = self.df.min(clusters[1 - fewer].1 - 1.0);
        let clustered_df = df_of_sharing(df, self.sizes[fewer]).min(most).max(df);
        Self {
            variance,
            sizes,
            people: sizes,
            df,
            clustered_df,
            inflation,
            clustered: true,
            ..self
        }
    }
}

/// Calls `visit` with each level of a block and the AUC's derivatives by its two weights.
#[inline(always)]
fn each_slope(curve: &Curve, block: &Block, mut visit: impl FnMut(usize, [f64; 2])) {
    let (area, [controls, cases]) = (curve.totals.area, &curve.levels.weights);
    // With the classes wholly apart or wholly tied every slope is 0, whatever rounding says.
    let mut filled = block.levels.clone().filter(|&level| controls[level] + cases[level] > 0.0);
    let tied = [block.below, block.above] == [[0.0; 2]; 2] && filled.nth(1).is_none();
    let varies = if area == 0.0 || area == 1.0 || tied { 0.0 } else { 1.0 };
    let [per_control, per_case] = curve.totals.weights.map(|total| 1.0 / total);
    let [mut controls_below, mut cases_below] = block.below;
    for level in block.levels.clone() {
        let of_control = 1.0 - (cases_below + cases[level] / 2.0) * per_case;
        let of_case = (controls_below + controls[level] / 2.0) * per_control;
        visit(
            level,
            [(of_control - area) * (per_control * varies), (of_case - area) * (per_case * varies)],
        );
        controls_below += controls[level];
        cases_below += cases[level];
    }
}

/// The variance if every person is independent of the others, then each class's trend for
/// [`ClassWeights::trend`]. All three add up over the parts of a curve.
pub fn spread_of_people(curve: &Curve) -> [f64; 3] {
    let [controls, cases] = curve.levels.squares();
    let parts = threads::map(&curve.totals.blocks, |block| {
        let (mut squares, mut trends) = ([0.0; 2], [0.0; 2]);
        each_slope(curve, block, |level, slopes| {
            let pulls = [controls[level] * slopes[CONTROL], cases[level] * slopes[CASE]];
            squares = [0, 1].map(|class| squares[class] + pulls[class] * slopes[class]);
            trends = [0, 1].map(|class| trends[class] + pulls[class]);
        });
        [squares, trends]
    });
    let sum = |of: usize, class: usize| parts.iter().map(|sums| sums[of][class]).sum::<f64>();
    let [a, b] = [CONTROL, CASE].map(|class| bessel(curve.people[class]) * sum(0, class));
    let trends = [CONTROL, CASE].map(|class| sum(1, class) / curve.totals.weights[class]);
    [a + b, trends[CONTROL], trends[CASE]]
}

/// The AUC's derivative by the weight of each cell.
pub fn slopes(curve: &Curve) -> Result<Vec<f64>> {
    let mut slopes = memory::zeros(curve.levels.len())?;
    let blocks = &curve.totals.blocks;
    let pieces = memory::split(&mut slopes, blocks.iter().map(|block| block.levels.len()));
    threads::map(blocks.iter().zip(pieces), |(block, piece)| {
        each_slope(curve, block, |level, slopes| piece[level - block.levels.start] = slopes);
    });
    Ok(slopes.into_flattened())
}

/// See [`crate::curve::Units::components`]. The curve must have been counted for pairing.
pub fn components(curve: &Curve) -> Result<Vec<f64>> {
    let slopes = slopes(curve)?;
    curve.paired_units()?.components(Correction::ByClass, |cell| slopes[cell as usize])
}
