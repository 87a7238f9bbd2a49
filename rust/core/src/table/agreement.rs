//! Phi and kappa: how closely the rating and the outcome agree, beyond chance.

use std::str::FromStr;

use super::cells::{Cells, SIGNS, Table};
use super::formula::{BASE_RATE, Formula, SENSITIVITY, SPECIFICITY};
use super::proportion::wanted_weight;
use super::{Prevalence, Proportion, ProportionMethod, TableMethod};
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, correlation, is_below, wald};
use crate::ladder::Ladder;
use crate::{Error, Result};

/// The part of a cell's [`wanted_weight`] that counts in the shares' correlations. By simulation.
const LACKING: f64 = 0.5;

/// Each is the difference of the table's two diagonal products, on a scale of its own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Agreement {
    Phi,
    Kappa,
}

impl FromStr for Agreement {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a measure of agreement", name, &[("phi", Self::Phi), ("kappa", Self::Kappa)])
    }
}

impl Agreement {
    /// The value, and its derivatives by the cells.
    fn of(self, cells: Cells) -> (f64, Cells) {
        let total: f64 = cells.iter().sum();
        let shares = cells.map(|cell| cell / total);
        let [rated, class] = Table::from_counts(shares).margins();
        let scale = match self {
            Self::Phi => (rated[0] * rated[1] * class[0] * class[1]).sqrt(),
            Self::Kappa => (rated[1] * class[0] + rated[0] * class[1]) / 2.0,
        };
        let scale_slope = |rating: usize, outcome: usize| match self {
            Self::Phi => scale * (1.0 / rated[rating] + 1.0 / class[outcome]) / 2.0,
            Self::Kappa => (class[1 - rating] + rated[1 - outcome]) / 2.0,
        };
        let value = ((shares[0] * shares[3] - shares[1] * shares[2]) / scale).clamp(-1.0, 1.0);
        let slope = |cell: usize| {
            (SIGNS[cell] * shares[3 - cell] - value * scale_slope(cell / 2, cell % 2))
                / scale
                / total
        };
        (value, [0, 1, 2, 3].map(slope))
    }

    pub fn estimate(
        self,
        table: &Table,
        prevalence: Option<Prevalence>,
        method: TableMethod,
        confidence: Confidence,
    ) -> Result<Estimate> {
        let (value, slopes) =
            self.of(prevalence.map_or(table.cells, |it| it.restate(&table.cells)));
        let slopes = prevalence.map_or(slopes, |it| it.slopes(table.cells, slopes));
        let df = [SENSITIVITY, SPECIFICITY].map(|share| Proportion::new(table, share).df);
        let df = df[0].min(df[1]);
        let se = if df > 0.0 { table.variance(slopes).sqrt() } else { f64::NAN };
        let (limits, name) = match method {
            TableMethod::Auto => {
                (self.recovered(value, table, prevalence, confidence), "MOVER, Agresti-Coull")
            }
            TableMethod::Share(ProportionMethod::Wald) => {
                (wald(value, se, confidence.with_df(df).z, [-1.0, 1.0]), "Wald")
            }
            _ => {
                let message =
                    "That method does not apply to phi or kappa. Choose from 'auto', 'wald'.";
                return Err(Error::Input(message.into()));
            }
        };
        let lack = match () {
            () if value.is_nan() => {
                Some("It is undefined: it needs both ratings and both outcomes.")
            }
            () if table.margins()[1].contains(&0.0) => {
                Some("There is no interval: it needs both outcomes.")
            }
            () if df == 0.0 => Some(
                "There is no interval: all the cases, or all the controls, are in one cluster.",
            ),
            () => None,
        };
        let limits = if lack.is_some() { NO_LIMITS } else { limits };
        let notes = lack.map(String::from).into_iter().chain(prevalence.map(Prevalence::note));
        Ok(Estimate { value, se, limits, method: name.into(), notes: notes.collect() })
    }

    /// MOVER, from the intervals of the sensitivity, the specificity and the base rate.
    fn recovered(
        self,
        value: f64,
        table: &Table,
        prevalence: Option<Prevalence>,
        confidence: Confidence,
    ) -> Limits {
        let shares = [SENSITIVITY, SPECIFICITY, BASE_RATE];
        let parts = shares.map(|share| Proportion::new(table, share));
        let slopes = shares.map(|share| Formula::Share(share).slopes(table.cells));
        let correlations = [-1.0, 1.0].map(|side| {
            // A heavy person who is lacking would move the base rate and their class's share at once.
            let mut table = table.clone();
            let lacking = [0, 1, 2, 3].map(|cell| side * SIGNS[cell] * wanted_weight(&table, cell));
            for (square, weight) in table.squares.iter_mut().zip(lacking) {
                *square += (LACKING * weight.max(0.0)).powi(2);
            }
            let variances = slopes.map(|slopes| table.variance(slopes));
            let between = |i: usize, j: usize| {
                correlation(table.covariance(slopes[i], slopes[j]), [variances[i], variances[j]])
            };
            [0, 1, 2].map(|i| [0, 1, 2].map(|j| if i == j { 1.0 } else { between(i, j) }))
        });
        let rate = prevalence.map(|it| it.classes()[1]);
        // Neither measure is monotone in the base rate.
        Ladder::new().limits(value, confidence, |confidence| {
            let mut shares = parts.map(|part| {
                (part.value, part.limits(ProportionMethod::BoundedAgrestiCoull, confidence))
            });
            shares[2] = rate.map_or(shares[2], |rate| (rate, [rate; 2]));
            self.of_shares(value, shares, correlations, table.trust_in_correlation())
        })
    }

    /// From the three shares with their limits, and their correlations for each end. Those by which
    /// two shares would offset each other count only by `trust`.
    fn of_shares(
        self,
        value: f64,
        shares: [(f64, Limits); 3],
        correlations: [[[f64; 3]; 3]; 2],
        trust: f64,
    ) -> Limits {
        // The change when each share goes this part of the way to its high limit, or if negative its low.
        let change = |ways: [f64; 3]| {
            let [hit, pass, rate] = [0, 1, 2].map(|part| {
                let ((share, limits), way) = (shares[part], ways[part]);
                let limit = limits[usize::from(way > 0.0)];
                // Phi jumps where two shares reach 0 or 1, so rounding must not stop them short.
                if is_below(way.abs(), 1.0) { share + way.abs() * (limit - share) } else { limit }
            });
            let cells = [pass, 1.0 - hit, 1.0 - pass, hit];
            let (moved, _) =
                self.of([0, 1, 2, 3].map(|cell| cells[cell] * [1.0 - rate, rate][cell % 2]));
            // Phi tends to 0 as everyone comes to have one rating.
            (if moved.is_nan() { 0.0 } else { moved }) - value
        };
        [(-1.0, correlations[0]), (1.0, correlations[1])].map(|(side, between): (f64, _)| {
            // How far each share can take the value to this side: negative if by falling.
            let margins = [0, 1, 2].map(|part| {
                let alone = |way: f64| [0, 1, 2].map(|other| if other == part { way } else { 0.0 });
                let [down, up] = [-1.0, 1.0].map(|way| (side * change(alone(way))).max(0.0));
                if is_below(down, up) { up } else { -down }
            });
            let pull = |i: usize, j: usize| match between[i][j] * margins[j] {
                pull if pull * margins[i] < -1e-15 => trust * pull,
                pull => pull,
            };
            let pulls = [0, 1, 2].map(|i| (0..3).map(|j| pull(i, j)).sum::<f64>());
            let margin = (0..3).map(|i| margins[i] * pulls[i]).sum::<f64>().abs().sqrt();
            // The shares multiply, so moving together they may go further than their margins say.
            let together =
                if margin > 0.0 { side * change(pulls.map(|pull| pull / margin)) } else { 0.0 };
            (value + side * margin.max(together)).clamp(-1.0, 1.0)
        })
    }
}
