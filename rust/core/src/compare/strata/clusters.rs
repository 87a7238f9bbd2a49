//! What clusters do to the variance of a sum over strata, and to the contrasts between them.

use crate::association::linear;
use crate::count::Cell;
use crate::curve::bessel;
use crate::machine::threads;
use crate::table::{Cells, ClusterSpread, Table, dot, table_cell};
use crate::{Curve, Result};

/// Clusters that cross strata can make contrasts more precise, but a lower estimate is not believed.
const LEAST_EFFECT: f64 = 0.5;

/// The rows that one cluster has in one stratum.
struct Piece {
    cluster: u32,
    stratum: usize,
    cells: Cells,
}

pub(super) struct Clusters {
    /// In the order of cluster, then of stratum.
    pieces: Vec<Piece>,
    /// All the strata together.
    whole: Table,
}

/// How a chi-square for contrasts between strata is distributed under clustering.
pub(super) struct Inflation {
    /// The mean of the contrasts' design effects.
    pub effect: f64,
    /// Their mean square over their squared mean: 1 if they are all alike.
    pub unevenness: f64,
    /// Of that mean.
    pub df: f64,
}

pub(super) fn clusters_in(table: &Table) -> f64 {
    table.clusters.as_ref().map_or(f64::INFINITY, |spread| spread.holding(0b1111))
}

fn variance_of_people(table: &Table, slopes: Cells) -> f64 {
    let factor = bessel(table.size());
    table.covariance_of_people(slopes, slopes) * if factor.is_nan() { 1.0 } else { factor }
}

/// Box's degrees of freedom run low when the covariance is estimated from few `clusters`. This is
/// Huynh and Feldt's (1976) correction, up to the number of `contrasts`.
fn huynh_feldt(df: f64, clusters: f64, contrasts: f64) -> f64 {
    // Two or three clusters show no more than their own number, whatever the covariance.
    if clusters < 4.0 {
        df
    } else {
        ((clusters * df - 2.0) / (clusters - 1.0 - df).max(0.0)).min(contrasts)
    }
}

impl Clusters {
    /// Also gives each table the spread of its own clusters. None if the curve has no clusters.
    pub fn new(
        curve: &Curve,
        cut: usize,
        strata: &[Cell],
        tables: &mut [Table],
    ) -> Result<Option<Self>> {
        let Some((units, clusters)) = curve.clusters() else { return Ok(None) };
        let mut rows: Vec<_> = (0..)
            .zip(clusters.ids.iter().zip(strata))
            .map(|(row, (&id, cell))| (id, cell / 2, row))
            .collect();
        threads::sort_by_key(&mut rows, |&(id, stratum, row): &(u32, u32, u32)| {
            (u64::from(id) << 32 | u64::from(stratum), row)
        });
        let piece = |rows: &[(u32, u32, u32)]| {
            let (cluster, stratum, mut cells) = (rows[0].0, rows[0].1 as usize, [0.0; 4]);
            for &(.., row) in rows {
                let (people, weight) = units.people.weights().of(row as usize);
                cells[table_cell(units.cells[row as usize], cut)] += people * weight;
            }
            tables[stratum].clusters.get_or_insert_with(ClusterSpread::default).add(cells);
            Piece { cluster, stratum, cells }
        };
        let pieces = rows.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(piece).collect();
        Ok(Some(Self { pieces, whole: Table::at(curve, cut)? }))
    }

    fn each(&self) -> impl Iterator<Item = &[Piece]> {
        self.pieces.chunk_by(|a, b| a.cluster == b.cluster)
    }

    /// The design effect and its degrees of freedom, for a sum with these slopes in each stratum.
    pub fn design_effect(&self, tables: &[Table], slopes: &[Cells]) -> (f64, f64) {
        // A stratum's clusters deviate from its own margins. One that is all of its stratum
        // deviates from the common estimate only.
        let factors = Vec::from_iter(tables.iter().map(|table| {
            let own = clusters_in(table);
            bessel(if own > 1.0 { own } else { clusters_in(&self.whole) }).sqrt()
        }));
        let pull = |piece: &Piece| factors[piece.stratum] * dot(slopes[piece.stratum], piece.cells);
        let clustered: f64 =
            self.each().map(|pieces| pieces.iter().map(pull).sum::<f64>().powi(2)).sum();
        let of_people: f64 = tables
            .iter()
            .zip(slopes)
            .map(|(table, &slopes)| variance_of_people(table, slopes))
            .sum();
        self.whole.design_effect(clustered / of_people)
    }

    /// Rao and Scott's (1981) generalised design effects, for the strata's standardised residuals
    /// less their part along the unit vector `common`. `used` has each one's place and slopes.
    pub fn inflation(
        &self,
        tables: &[Table],
        used: &[(usize, Cells)],
        common: &[f64],
    ) -> Inflation {
        let (count, mut standardized) = (used.len(), vec![None; tables.len()]);
        for (row, &(stratum, slopes)) in used.iter().enumerate() {
            let table = &tables[stratum];
            let scale = (bessel(clusters_in(table)) / variance_of_people(table, slopes)).sqrt();
            standardized[stratum] =
                scale.is_finite().then(|| (row, slopes.map(|slope| scale * slope)));
        }
        let (mut covariance, mut pulls) = (vec![vec![0.0; count]; count], vec![]);
        for pieces in self.each() {
            pulls.clear();
            pulls.extend(pieces.iter().filter_map(|piece| {
                standardized[piece.stratum].map(|(row, slopes)| (row, dot(slopes, piece.cells)))
            }));
            for &(i, a) in &pulls {
                pulls.iter().for_each(|&(j, b)| covariance[i][j] += a * b);
            }
        }
        let along = Vec::from_iter(covariance.iter().map(|row| linear::dot(row, common)));
        let lost = linear::dot(&along, common);
        let trace = (0..count).map(|i| covariance[i][i]).sum::<f64>() - lost;
        let squares: f64 = covariance.iter().map(|row| linear::dot(row, row)).sum();
        let squares = squares - 2.0 * linear::dot(&along, &along) + lost * lost;
        let contrasts = count as f64 - 1.0;
        let (effect, df) = self.whole.design_effect(trace / contrasts / LEAST_EFFECT);
        let clusters = clusters_in(&self.whole);
        let spanned = (trace * trace / squares).min(contrasts).max(1.0);
        let spanned = huynh_feldt(spanned, clusters, contrasts);
        // Every contrast adds to what is known of their mean effect (Thomas and Rao 1987), as far as
        // there are pieces to show it. Each stratum costs one of those.
        let pieces: f64 =
            used.iter().map(|&(stratum, _)| clusters_in(&tables[stratum]) - 1.0).sum();
        Inflation {
            effect: effect * LEAST_EFFECT,
            unevenness: contrasts / spanned,
            df: (df * spanned).min((pieces * (df + 1.0) / clusters).max(1.0)),
        }
    }
}
