//! DeLong, DeLong and Clarke-Pearson's (1988) structural components.
//!
//! A case's placement is the share of controls that it outscores, and a control's the share of
//! cases that outscore it. Each class's placements average to the AUC, and their spread gives
//! its variance.

use crate::Result;
use crate::curve::{
    Block, ClusterDeviations, Correction, Curve, allowance_for_clusters, bessel, weighted_df,
};
use crate::input::{CASE, CONTROL};
use crate::machine::{memory, threads};

#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub value: f64,
    /// NaN with a single case, control or cluster.
    pub variance: f64,
    /// As many independent controls and cases of equal weight would say as much.
    pub sizes: [f64; 2],
    pub df: f64,
    /// The factor by which uneven clusters make the variance run low.
    pub inflation: f64,
    /// See [`unseen_weight`].
    pub unseen: f64,
    pub clustered: bool,
}

impl Area {
    pub fn new(curve: &Curve) -> Result<Self> {
        let (value, variance, sizes) =
            (curve.totals.area, variance_of_people(curve), curve.kish_sizes());
        let unseen = unseen_weight(sizes, curve.people);
        let Some((units, clusters)) = curve.clusters() else {
            let [a, b] = curve.weighted_df();
            return Ok(Self {
                value,
                variance,
                sizes,
                df: a.min(b),
                inflation: 1.0,
                unseen,
                clustered: false,
            });
        };
        let slopes = slopes(curve)?;
        let deviations = ClusterDeviations::new(units, clusters, |cell| slopes[cell as usize])?;
        let clustered: f64 =
            deviations.components(Correction::ByClass).map(|[a, b]| a * a + b * b).sum();
        let kish_clusters = [CONTROL, CASE]
            .map(|class| curve.totals.weights[class].powi(2) / deviations.squares[class]);
        // The design effect says how alike a cluster's rows are. Unknown, they are taken as copies.
        let design_effect = clustered / variance;
        let sizes = [CONTROL, CASE].map(|class| {
            let unlike =
                if design_effect > 0.0 { sizes[class] / design_effect.max(1.0) } else { 0.0 };
            kish_clusters[class].max(unlike)
        });
        let fewer = usize::from(kish_clusters[CASE] < kish_clusters[CONTROL]);
        let (df, inflation) =
            allowance_for_clusters(deviations.holding[fewer], kish_clusters[fewer]);
        Ok(Self { value, variance: clustered, sizes, df, inflation, unseen, clustered: true })
    }
}

/// The squared shares of their class of a few misranked people whom the sample may lack by chance.
///
/// If weights are heaviest where the score is wrong, such a sample overstates the AUC and
/// understates its variance at once. It is 0 for equal weights, and four typical people at most.
pub fn unseen_weight(kish_sizes: [f64; 2], people: [f64; 2]) -> f64 {
    let [a, b] = [0, 1]
        .map(|class| 4.0 / (kish_sizes[class] * weighted_df(kish_sizes[class], people[class])));
    a.max(b)
}

/// Calls `visit` with each level of a block and the AUC's derivatives by its two weights.
#[inline(always)]
fn each_slope(curve: &Curve, block: &Block, mut visit: impl FnMut(usize, [f64; 2])) {
    let (area, [controls, cases]) = (curve.totals.area, &curve.levels.weights);
    // With the classes wholly apart or wholly tied every slope is 0, whatever rounding says.
    let tied = curve.levels.len() == 1 && [block.below, block.above] == [[0.0; 2]; 2];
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

/// The variance if every person is independent of the others.
fn variance_of_people(curve: &Curve) -> f64 {
    let [controls, cases] = curve.levels.squares();
    let parts = threads::map(&curve.totals.blocks, |block| {
        let mut sums = [0.0; 2];
        each_slope(curve, block, |level, [control, case]| {
            sums[CONTROL] += controls[level] * control * control;
            sums[CASE] += cases[level] * case * case;
        });
        sums
    });
    let of_class = |class: usize| {
        bessel(curve.people[class]) * parts.iter().map(|sums| sums[class]).sum::<f64>()
    };
    of_class(CONTROL) + of_class(CASE)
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
