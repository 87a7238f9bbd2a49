//! One cut-off in several strata: its common odds ratio, and whether the strata share one.

mod clusters;
mod common;
mod homogeneity;

use clusters::Clusters;
pub use homogeneity::HomogeneityMethod;

use crate::curve::{excess_weight, powers, weighted_df};
use crate::error::require;
use crate::machine::threads;
use crate::table::{Table, table_cell};
use crate::{Curve, Result};

const MOST_STRATA: usize = 1_000_000;

pub struct Strata {
    pub tables: Vec<Table>,
    /// A cluster may have rows in several strata.
    clusters: Option<Clusters>,
}

impl Strata {
    /// Tables of different people.
    pub fn of_tables(tables: Vec<Table>) -> Result<Self> {
        require!(
            tables.iter().all(|table| table.clusters.is_none()),
            "Tables with clusters cannot be combined, since a cluster may be in several. Give the rows, with by= and cluster=."
        );
        Ok(Self { tables, clusters: None })
    }

    /// `by` was counted together with `curve`, and each of its levels is a stratum.
    pub fn of_rows(curve: &Curve, cut: usize, by: &Curve) -> Result<Self> {
        let count = by.levels.len();
        require!(
            count <= MOST_STRATA,
            "There are {count} strata, and at most {MOST_STRATA} can be compared. Group the values first."
        );
        let (units, strata) = (curve.paired_units()?, &by.paired_units()?.cells);
        let weights = units.people.weights();
        // A task has sums of its own, which pays only while those are small beside its rows.
        let task = (64 * count).max(1 << 17);
        let parts = threads::map(threads::ranges(strata.len(), task), |rows| {
            if weights.is_plain() {
                let mut people = vec![[0u32; 4]; count];
                for (&stratum, &cell) in strata[rows.clone()].iter().zip(&units.cells[rows]) {
                    people[stratum as usize / 2][table_cell(cell, cut)] += 1;
                }
                return people.iter().map(|cells| cells.map(|n| [f64::from(n); 4])).collect();
            }
            // For each stratum and cell: the sums of the weights' 0th to 3rd powers.
            let mut sums = vec![[[0.0; 4]; 4]; count];
            for row in rows {
                let (people, weight) = weights.of(row);
                let sums = &mut sums[strata[row] as usize / 2][table_cell(units.cells[row], cut)];
                let terms = powers(people, weight);
                *sums = [0, 1, 2, 3].map(|i| sums[i] + terms[i]);
            }
            sums
        });
        let table = |stratum: usize| {
            let sums @ [_, cells, squares, _] = [0, 1, 2, 3].map(|i| {
                [0, 1, 2, 3]
                    .map(|cell| parts.iter().map(|sums| sums[stratum][cell][i]).sum::<f64>())
            });
            let classes = [0, 1].map(|class| sums.map(|sums| sums[class] + sums[class + 2]));
            let weighted_df = classes.map(|[people, weight, squares, _]| {
                weighted_df(weight * (weight / squares), people)
            });
            Table {
                squares,
                weighted_df,
                excess_weights: classes.map(excess_weight),
                ..Table::from_counts(cells)
            }
        };
        let mut tables: Vec<_> = (0..count).map(table).collect();
        let clusters = Clusters::new(curve, cut, strata, &mut tables)?;
        Ok(Self { tables, clusters })
    }

    fn is_plain(&self) -> bool {
        self.tables.iter().all(Table::is_plain)
    }

    /// The strata that say something of the odds ratio, each with its place.
    fn informative(&self) -> impl Iterator<Item = (usize, &Table)> {
        self.tables.iter().enumerate().filter(|(_, table)| table.has_margins())
    }

    fn left_out(&self) -> Option<String> {
        let (count, idle) = (self.tables.len(), self.tables.len() - self.informative().count());
        (idle > 0).then(|| {
            format!("Left out, for lack of both ratings and both outcomes: {idle} of the {count} strata.")
        })
    }
}
