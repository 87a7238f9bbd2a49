//! Net benefit: true positives less false positives, at the rate of exchange that a threshold implies.

use crate::estimate::{Confidence, correlation, joint_margin};
use crate::input::{CASE, CONTROL};
use crate::table::formula::{Formula, Share};
use crate::table::{FN, FP, Prevalence, Proportion, ProportionMethod, TN, TP, Table};
use crate::{Curve, Result};

/// A value, its standard error and its limits.
pub type Numbers = [f64; 4];

/// Per person: the net benefit of acting on the levels from `cut` up, that of acting on
/// everybody, and the first minus the second.
pub fn net_benefit(
    curve: &Curve,
    cut: usize,
    threshold: f64,
    prevalence: Option<Prevalence>,
    confidence: Confidence,
) -> Result<[Numbers; 3]> {
    let (table, odds) = (Table::at(curve, cut)?, threshold / (1.0 - threshold));
    let exchange = Exchange { table: &table, prevalence, confidence };
    let [cases, controls] = [1 << TP | 1 << FN, 1 << FP | 1 << TN];
    Ok([
        exchange.balance((1.0, 1 << TP, CASE), (odds, 1 << FP, CONTROL)),
        exchange.balance((1.0, cases, CASE), (odds, controls, CONTROL)),
        exchange.balance((odds, 1 << TN, CONTROL), (1.0, 1 << FN, CASE)),
    ])
}

/// What each person is worth in some cells of one class.
type Stake = (f64, u8, usize);

struct Exchange<'a> {
    table: &'a Table,
    prevalence: Option<Prevalence>,
    confidence: Confidence,
}

impl Exchange<'_> {
    /// The gain minus the loss. Its interval joins those of the two shares, by MOVER.
    fn balance(&self, gain: Stake, loss: Stake) -> Numbers {
        let [(gain, gain_slopes, df), (loss, loss_slopes, _)] =
            [gain, loss].map(|stake| self.worth(stake));
        let variances = [gain_slopes, loss_slopes].map(|slopes| self.table.variance(slopes));
        let dependence = correlation(self.table.covariance(gain_slopes, loss_slopes), variances);
        // A few clusters may move the two shares together by chance, and so seem to cancel them.
        let dependence = (dependence.atanh() - 0.5 / df).tanh();
        let variance =
            self.table.variance(std::array::from_fn(|cell| gain_slopes[cell] - loss_slopes[cell]));
        let value = gain[0] - loss[0];
        let [below, above] = [[1, 2], [2, 1]].map(|[ours, theirs]| {
            joint_margin((gain[ours] - gain[0]).abs(), (loss[theirs] - loss[0]).abs(), -dependence)
        });
        [value, variance.sqrt(), value - below, value + above]
    }

    /// A stake's value and limits, its derivatives by the four cells, and its degrees of freedom.
    fn worth(&self, (each, hits, class): Stake) -> ([f64; 3], [f64; 4], f64) {
        let (among, each) = match self.prevalence {
            None => (0b1111, each),
            Some(prevalence) => (0b0101 << class, each * prevalence.classes()[class]),
        };
        if hits == among {
            return ([each; 3], [0.0; 4], f64::INFINITY);
        }
        let share = Share { hits, misses: among & !hits };
        let proportion = Proportion::new(self.table, share);
        let [low, high] = proportion.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let slopes = Formula::Share(share).slopes(self.table.cells);
        let worth = [proportion.value, low, high].map(|share| each * share);
        (worth, slopes.map(|slope| each * slope), proportion.df)
    }
}
