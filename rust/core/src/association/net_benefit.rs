//! Net benefit: true positives less false positives, at the rate of exchange that a threshold implies.

use super::spread::margin_of_sum;
use crate::estimate::{Confidence, Limits, correlation};
use crate::input::{CASE, CONTROL};
use crate::table::formula::{Formula, Share};
use crate::table::{FN, FP, Prevalence, Proportion, TN, TP, Table};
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

/// A stake's value, and its derivatives by the four cells.
struct Worth {
    each: f64,
    /// None if it is everybody whom the share is among.
    share: Option<Proportion>,
    slopes: [f64; 4],
}

impl Worth {
    fn value(&self) -> f64 {
        self.each * self.share.map_or(1.0, |share| share.value)
    }

    /// Downwards and upwards.
    fn margins(&self, confidence: Confidence) -> Limits {
        self.share.map_or([0.0; 2], |share| {
            let (limits, _) = share.default_interval(confidence);
            limits.map(|limit| self.each * (limit - share.value).abs())
        })
    }
}

struct Exchange<'a> {
    table: &'a Table,
    prevalence: Option<Prevalence>,
    confidence: Confidence,
}

impl Exchange<'_> {
    /// The gain minus the loss. Its interval joins those of the two shares, by MOVER.
    fn balance(&self, gain: Stake, loss: Stake) -> Numbers {
        let [gain, loss] = [gain, loss].map(|stake| self.worth(stake));
        let df = gain.share.map_or(f64::INFINITY, |share| share.df);
        let variances = [gain.slopes, loss.slopes].map(|slopes| self.table.variance(slopes));
        let dependence = correlation(self.table.covariance(gain.slopes, loss.slopes), variances);
        // A few clusters may move the two shares together by chance, and so seem to cancel them.
        let dependence = (dependence.atanh() - 0.5 / df).tanh();
        let variance =
            self.table.variance(std::array::from_fn(|cell| gain.slopes[cell] - loss.slopes[cell]));
        let value = gain.value() - loss.value();
        let [below, above] = [0, 1].map(|end| {
            let margins = |at| [gain.margins(at)[end], loss.margins(at)[1 - end]];
            margin_of_sum(margins, -dependence, self.confidence)
        });
        [value, variance.sqrt(), value - below, value + above]
    }

    fn worth(&self, (each, hits, class): Stake) -> Worth {
        let (among, each) = match self.prevalence {
            None => (0b1111, each),
            Some(prevalence) => (0b0101 << class, each * prevalence.classes()[class]),
        };
        if hits == among {
            return Worth { each, share: None, slopes: [0.0; 4] };
        }
        let share = Share { hits, misses: among & !hits };
        let slopes = Formula::Share(share).slopes(self.table.cells).map(|slope| each * slope);
        Worth { each, share: Some(Proportion::new(self.table, share)), slopes }
    }
}
