//! Heavy people whom one class of a weighted sample plainly lacks, since the other class has them.

use super::sample::{Sample, sum_rows};
use crate::count::Cell;
use crate::curve::{Caution, Unevenness, excess_weight, powers, weighted_df};
use crate::estimate::{Confidence, Limits};
use crate::input::{CASE, CONTROL};

impl Sample<'_> {
    /// The standard errors that they add to a statistic downwards and upwards, if they score as the
    /// other class's heavy people do. `slope` is its derivative by a cell's weight.
    pub(super) fn lacking(&self, slope: impl Fn(Cell) -> f64 + Sync) -> Limits {
        let sizes = self.kish_sizes();
        let dfs = [CONTROL, CASE].map(|class| weighted_df(sizes[class], self.people[class]));
        let unevenness = Unevenness::new(sizes, dfs);
        let wanting = [CONTROL, CASE].into_iter().find(|&class| unevenness.want(class) > 0.0);
        let (Some(class), Some(units)) = (wanting, &self.units) else { return [0.0; 2] };
        let (other, design) = (1 - class, units.people.weights());
        let mean = self.totals[other] / self.people[other];
        let [sums @ .., heavy, pull] = sum_rows(units.cells.len(), |row| {
            let (cell, (people, weight)) = (units.cells[row], design.of(row));
            if cell as usize % 2 == class {
                return [0.0; 6];
            }
            let [people, sum, squares, cubes] = powers(people, weight / mean);
            let heavy = (squares - sum).max(0.0);
            [people, sum, squares, cubes, heavy, heavy * slope(cell ^ 1)]
        });
        // Only the other class's excess counts.
        let unevenness = unevenness.with_excess([excess_weight(sums); 2]);
        let weight = unevenness.borrowed(class, Caution::INTERVAL);
        let share = unevenness.want(class) * weight / (sizes[class] + weight);
        let se = share * self.totals[class] * pull / heavy / Confidence::USUAL.z;
        [-se, se].map(|se| se.max(0.0))
    }
}

/// Each margin gains that of its side's standard error from [`Sample::lacking`], in quadrature.
pub(super) fn with_lacking(value: f64, limits: Limits, ses: Limits, at: Confidence) -> Limits {
    [(0, -1.0), (1, 1.0)].map(|(end, sign)| match ses[end] {
        0.0 => limits[end],
        se => value + sign * (limits[end] - value).hypot(at.z * se),
    })
}
