//! The integrated discrimination improvement: the mean change in risk.

use super::{BETTER, Gain, Improvement, Judge, by_wald, estimate, within_range};
use crate::Result;
use crate::association::lacking::with_lacking;
use crate::association::sample::sum_rows;
use crate::compare::least_margin;
use crate::compare::revision::{ROUNDING, Revision};
use crate::estimate::union;
use crate::input::{CASE, CONTROL};

/// Within a class, the spread of everybody's changes counts for as much as this many people.
const BORROWED_PEOPLE: f64 = 20.0;

impl Judge<'_> {
    pub(super) fn idi(
        &self,
        change: impl Fn(usize) -> f64 + Sync,
        revision: Revision,
    ) -> Result<Improvement> {
        let gains = self.gains(&change)?;
        let (sample, classes) = (self.sample, self.sample.classes());
        let [controls, cases, fourths] = sum_rows(sample.len(), |row| {
            let squares = [CONTROL, CASE]
                .map(|class| (change(row) - BETTER[class] * gains[class].value).powi(2));
            let [a, b] = [CONTROL, CASE].map(|class| classes[class][row] * squares[class]);
            [a, b, a * squares[CONTROL] + b * squares[CASE]]
        });
        let [of_controls, of_cases] = self.unseen_variances([controls, cases]);
        let unseen = [of_controls, of_cases, of_controls + of_cases];
        let least_reach = self.reach_in_risk([controls + cases, fourths]);
        let [a, b] = [CONTROL, CASE].map(|class| {
            let share = self.sample.totals[class] / self.sample.total();
            self.unseen[class] * revision.reach_in_class(share).max(least_reach)
        });
        let leaps = [a, b, a.max(b)];
        self.improvement(|part, confidence| {
            let Gain { value, spread, lacking } = gains[part];
            match self.is_wald {
                true => by_wald(value, spread, spread.se(), part, confidence),
                false => {
                    let se = (spread.variance + unseen[part]).sqrt();
                    let least = least_margin(leaps[part], confidence);
                    let limits =
                        union(spread.limits(value, se, confidence), [value - least, value + least]);
                    let limits =
                        within_range(with_lacking(value, limits, lacking, confidence), part);
                    estimate(value, spread, spread.se(), limits, "t, widened for skew")
                }
            }
        })
    }

    /// How far a person whom the sample lacks may move, however little the risks are spread. This
    /// is as far as a few were seen to, or the whole scale if nobody was. `sums` are of the changes'
    /// squares and fourth powers.
    fn reach_in_risk(&self, sums: [f64; 2]) -> f64 {
        let [second, fourth] = sums.map(|sum| sum / self.sample.total());
        if second <= ROUNDING {
            return 1.0;
        }
        let moved = self.sample.kish_sizes().iter().sum::<f64>() * second * second / fourth;
        let seen = (fourth / second).sqrt() * BORROWED_PEOPLE / (BORROWED_PEOPLE + moved);
        seen.max(1.0 / (1.0 + moved))
    }

    /// Changes in risk have long tails, which a small class often misses by chance. Where its
    /// changes vary less than everybody's, this is the variance that its mean may be hiding. With
    /// unequal weights it may also lack up to three heavy people.
    fn unseen_variances(&self, squares: [f64; 2]) -> [f64; 2] {
        let sample = self.sample;
        let pooled = (squares[CONTROL] + squares[CASE]) / sample.total();
        [CONTROL, CASE].map(|class| {
            let (own, people) = (squares[class] / sample.totals[class], sample.kish_sizes()[class]);
            let borrowed = (pooled - own).max(0.0) * BORROWED_PEOPLE / (BORROWED_PEOPLE + people);
            let unevenness = (1.0 - people / sample.people[class]).max(0.0);
            (borrowed + 3.0 * unevenness * own / people) / people
        })
    }
}
