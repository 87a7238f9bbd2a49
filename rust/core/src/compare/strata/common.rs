//! Mantel and Haenszel's (1959) common odds ratio, and the test that it is 1.

use super::Strata;
use crate::Result;
use crate::association::add;
use crate::compare::{Departure, Hypothesis, Test};
use crate::error::require;
use crate::estimate::{Confidence, Estimate, NO_LIMITS};
use crate::table::{Cells, Expected, Table};

/// A stratum's two diagonals, that of right ratings first.
struct Diagonals {
    /// The product of each one's cells, over the total.
    products: [f64; 2],
    /// Each one's share of the total.
    shares: [f64; 2],
}

impl Diagonals {
    fn new(cells: Cells) -> Self {
        let ([d, c, b, a], total) = (cells, cells.iter().sum::<f64>());
        Self {
            products: [a * d / total, b * c / total],
            shares: [(a + d) / total, (b + c) / total],
        }
    }
}

/// The two sums whose ratio is the common odds ratio.
pub(super) fn products<'a>(tables: impl Iterator<Item = &'a Table>) -> [f64; 2] {
    let terms = tables.map(|table| Diagonals::new(table.cells).products);
    terms.fold([0.0; 2], add)
}

impl Strata {
    fn sum(&self, term: impl Fn(&Table) -> f64) -> f64 {
        self.informative().fold(0.0, |sum, (_, table)| sum + term(table))
    }

    fn design_effect(&self, slopes: impl Fn(&Table) -> Cells) -> (f64, f64) {
        self.clusters.as_ref().map_or((1.0, f64::INFINITY), |clusters| {
            let of = |table: &Table| if table.has_margins() { slopes(table) } else { [0.0; 4] };
            clusters.design_effect(&self.tables, &Vec::from_iter(self.tables.iter().map(of)))
        })
    }

    /// The factor that takes a variance computed from sums of weights to the true one.
    fn weight_effect(&self, odds_ratio: f64) -> f64 {
        let terms = self.informative().map(|(_, table)| {
            let expected = Expected::new(table, odds_ratio);
            let [right, wrong] = Diagonals::new(expected.cells).shares;
            [expected.variance, expected.information]
                .map(|it| it * (right + odds_ratio * wrong).powi(2))
        });
        let [weighted, plain] = terms.fold([0.0; 2], add);
        weighted / plain
    }

    /// With Robins, Breslow and Greenland's (1986) variance, which holds for few large strata and
    /// for many small ones.
    pub fn odds_ratio(&self, confidence: Confidence) -> Estimate {
        let [right, wrong] = products(self.informative().map(|(_, table)| table));
        let (value, mut notes) = (right / wrong, Vec::from_iter(self.left_out()));
        let adjusted = if self.is_plain() { "" } else { ", design-adjusted" };
        let mut method = format!("Mantel-Haenszel odds ratio{adjusted}");
        if value.is_nan() {
            return Estimate { value, se: f64::NAN, limits: NO_LIMITS, method, notes };
        }
        let (effect, df) = self.design_effect(|table| {
            let [above, below] = Diagonals::new(table.cells).products;
            let part = above / right - below / wrong;
            let signed = [1.0 / right, -1.0 / wrong, -1.0 / wrong, 1.0 / right];
            [0, 1, 2, 3].map(|cell| (signed[cell] * table.cells[3 - cell] - part) / table.total())
        });
        let z = confidence.with_df(df).z;
        if df == 0.0 {
            notes.push(
                "There is no interval: all the cases, or all the controls, are in one cluster."
                    .into(),
            );
        }
        if right == 0.0 || wrong == 0.0 {
            // The ratio r at which right - r wrong is z standard errors from 0.
            // An empty cell has no weight to show, so it takes that of its rating and its class.
            let [sum, spread, weighted, plain] =
                self.informative().fold([0.0; 4], |sums, (_, table)| {
                    let table = table.balanced();
                    let (Diagonals { products, shares }, even) =
                        (Diagonals::new(table.cells), Expected::new(&table, 1.0));
                    let one = even.weight() / table.total();
                    let spread = (shares[1] + one) * products[0] + (shares[0] + one) * products[1];
                    add(sums, [products[0] + products[1], spread, even.variance, even.information])
                });
            let limit = sum * sum / (z * z * spread * effect * weighted / plain);
            let limits = if wrong == 0.0 { [limit, value] } else { [value, 1.0 / limit] };
            method += ", score limit";
            notes.push("Every stratum has an empty cell on the same diagonal, so the odds ratio is 0 or infinite.".into());
            return Estimate {
                value,
                se: f64::NAN,
                limits: if df == 0.0 { NO_LIMITS } else { limits },
                method,
                notes,
            };
        }
        let variance = self.sum(|table| {
            let Diagonals { products, shares } = Diagonals::new(table.cells);
            (products[0] / right + products[1] / wrong) * (shares[0] / right + shares[1] / wrong)
                / 2.0
        });
        let log_se = (variance * effect * self.weight_effect(value)).sqrt();
        let limits = [-z, z].map(|z| value * (z * log_se).exp());
        Estimate { value, se: value * log_se, limits, method, notes }
    }

    /// The Cochran-Mantel-Haenszel test, with a correction for continuity if asked. A margin is
    /// tested by the odds ratio's interval.
    pub fn association(
        &self,
        continuity: bool,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        require!(
            !continuity || self.is_plain(),
            "The correction for continuity needs independent rows of equal weight. Leave it out."
        );
        if continuity {
            hypothesis.refuse_margin("The test with a correction for continuity")?;
        }
        let expected = |table: &Table| Expected::conditional(table, 1.0);
        let residual = self.sum(|table| expected(table).residual);
        let variance = self.sum(|table| expected(table).variance);
        let mean = residual / self.sum(Table::total);
        let (effect, df) = self.design_effect(|table| expected(table).slopes(mean));
        let name = match (continuity, self.is_plain()) {
            (true, _) => "Cochran-Mantel-Haenszel, continuity corrected",
            (_, true) => "Cochran-Mantel-Haenszel",
            (_, false) => "Cochran-Mantel-Haenszel, design-adjusted",
        };
        let departure = Departure {
            value: residual,
            variance: if variance > 0.0 { effect * variance } else { f64::NAN },
            continuity: if continuity { 0.5 } else { 0.0 },
            df,
        };
        let mut test = departure.test(name, hypothesis.alternative, self.odds_ratio(confidence));
        if test.pvalue.is_nan() && test.notes.is_empty() {
            test.notes.push("There is no test: its variance is 0, or is lost in rounding.".into());
        }
        hypothesis.by_ratio_interval(test, |confidence| self.odds_ratio(confidence).limits)
    }
}
