//! Exact chances for a count, and the odds ratio given a table's margins.

use super::{Expected, Table};
use crate::Result;
use crate::error::require;
use crate::estimate::{Confidence, Limits, NO_LIMITS};
use crate::roots::root_from;

/// A distribution this wide takes millions of terms, and is as good as normal.
pub(super) const MOST_VARIANCE: f64 = 1e9;

/// The chances of a count's values, which are numbered so that the one observed is 0.
pub struct Chances {
    lowest: f64,
    chances: Vec<f64>,
}

impl Chances {
    /// Of the heads among these tosses of a fair coin.
    pub fn of_heads(heads: f64, tails: f64) -> Result<Self> {
        require_narrow((heads + tails) / 4.0)?;
        let step = |more: f64| (tails - more) / (heads + more + 1.0);
        Ok(Self::around(((tails - heads) / 2.0).round(), [-heads, tails], f64::MIN_POSITIVE, step))
    }

    /// Of the true positives given the margins: Fisher's noncentral hypergeometric distribution.
    fn of_table(table: &Table, odds_ratio: f64, negligible: f64) -> Self {
        let [d, c, b, a] = table.cells;
        let step = |more: f64| {
            odds_ratio * ((b - more) / (a + more + 1.0)) * ((c - more) / (d + more + 1.0))
        };
        let range = [-a.min(d), b.min(c)];
        let mode = (-Expected::new(table, odds_ratio).residual).round().max(range[0]).min(range[1]);
        Self::around(mode, range, negligible, step)
    }

    /// Walks outwards from about the mode. `step` is the next value's chance over this one's.
    /// Ratios lose no digits to the logarithms of huge factorials.
    fn around(mode: f64, range: Limits, negligible: f64, step: impl Fn(f64) -> f64) -> Self {
        let (mut chances, mut lowest, mut highest, mut chance) = (vec![1.0], mode, mode, 1.0);
        while lowest > range[0] && chance > negligible {
            lowest -= 1.0;
            chance /= step(lowest);
            chances.push(chance);
        }
        chances.reverse();
        chance = 1.0;
        while highest < range[1] && chance > negligible {
            chance *= step(highest);
            highest += 1.0;
            chances.push(chance);
        }
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        Self { lowest, chances }
    }

    /// The mean of a function of each value and its chance.
    fn mean(&self, of: impl Fn(f64, f64) -> f64) -> f64 {
        let terms = self.chances.iter().enumerate();
        terms.map(|(place, &chance)| chance * of(self.lowest + place as f64, chance)).sum()
    }

    /// The chances of a lower and of a higher count, each with this share of the observed one's.
    pub fn tails(&self, share: f64) -> [f64; 2] {
        [-1.0, 1.0].map(|side| {
            let counted =
                |value: f64, _| if value == 0.0 { share } else { f64::from(side * value > 0.0) };
            self.mean(counted).min(1.0)
        })
    }

    /// The chance of a count that is no likelier than the observed one.
    pub(super) fn as_rare(&self) -> f64 {
        // Rounding must not decide between counts that are equally likely.
        let observed = self.mean(|value, _| f64::from(value == 0.0)) * (1.0 + 1e-10);
        self.mean(|_, chance| f64::from(chance <= observed)).min(1.0)
    }
}

fn require_narrow(variance: f64) -> Result<()> {
    require!(
        variance <= MOST_VARIANCE,
        "These counts are in the billions, too many for an exact method. Use the default, which is as accurate there."
    );
    Ok(())
}

impl Table {
    /// Of the true positives if the rating is unrelated to the outcome. The table has its margins.
    pub(super) fn null_chances(&self) -> Result<Chances> {
        require_narrow(Expected::new(self, 1.0).variance)?;
        Ok(Chances::of_table(self, 1.0, f64::MIN_POSITIVE))
    }

    /// The odds ratio that is likeliest given the margins, its standard error, and the ratios at
    /// which a one-sided exact test just rejects (Cornfield 1956).
    pub(super) fn conditional_odds_ratio(
        &self,
        confidence: Confidence,
    ) -> Result<(f64, f64, Limits)> {
        if let Some(counts) = self.as_counts().filter(|_| !self.is_plain()) {
            return counts.conditional_odds_ratio(confidence);
        }
        require!(
            self.is_plain(),
            "The exact odds ratio needs independent rows of equal weight. With clusters or unequal weights, use the default method."
        );
        if !self.has_margins() {
            return Ok((f64::NAN, f64::NAN, NO_LIMITS));
        }
        let [d, c, b, a] = self.cells.map(|cell| cell + 0.5);
        let (guess, variance) = ((a * d / (b * c)).ln(), 1.0 / a + 1.0 / b + 1.0 / c + 1.0 / d);
        require_narrow(1.0 / variance)?;
        let at =
            |log_ratio: f64| Chances::of_table(self, log_ratio.exp(), 1e-17 * confidence.tail());
        let solve = |falling: &dyn Fn(Chances) -> f64| {
            let function = |log_ratio| falling(at(log_ratio));
            root_from(function, (guess, function(guess)), variance.sqrt()).exp()
        };
        let beyond =
            |chances: Chances, end: usize| (chances.tails(1.0)[end] / confidence.tail()).ln();
        let (is_fewest, is_most) = (a.min(d) < 1.0, b.min(c) < 1.0);
        let low = if is_fewest { 0.0 } else { solve(&|chances| -beyond(chances, 1)) };
        let high = if is_most { f64::INFINITY } else { solve(&|chances| beyond(chances, 0)) };
        if is_fewest || is_most {
            return Ok((if is_most { high } else { low }, f64::NAN, [low, high]));
        }
        let ratio = solve(&|chances| -chances.mean(|value, _| value));
        let information = at(ratio.ln()).mean(|value, _| value * value);
        Ok((ratio, ratio / information.sqrt(), [low, high]))
    }
}
