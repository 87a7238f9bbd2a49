//! Score tests of a share that two scores have on the same people.

use super::methods::Question;
use super::{Departure, Test};
use crate::count::add_counts;
use crate::curve::{Correction, weighted_df};
use crate::distributions::boundary;
use crate::estimate::{Confidence, Estimate, Limits, Measure};
use crate::input::BATCH;
use crate::input::{CASE, CONTROL};
use crate::machine::simd::vectorized;
use crate::machine::{sum_over_pairs, threads};
use crate::statistic::Statistic;
use crate::table::formula::{ACCURACY, SENSITIVITY, SPECIFICITY};
use crate::table::{Cells, Chances, Indicator, Prevalence, Share, Table, table_cell};
use crate::{Curve, Error, Result};

type Cuts<'a> = [(&'a Curve, usize); 2];

fn cuts_and_share<'a>(question: &'a Question) -> Result<(Cuts<'a>, Share)> {
    let (cuts, indicator) = question.cuts()?;
    Ok((cuts, indicator.share().ok_or(Error::Input("This test is for a share.".into()))?))
}

/// The number of people by their cell under the first score, and by that under the second.
struct Crossed([Cells; 4]);

impl Crossed {
    fn new([(first, first_cut), (second, second_cut)]: Cuts) -> Result<Self> {
        let (a, b) = (first.paired_units()?, second.paired_units()?);
        let parts = threads::map(threads::ranges(a.cells.len(), 1 << 17), |rows| {
            let (of_a, of_b) = (&a.cells[rows.clone()], &b.cells[rows.clone()]);
            let place = |(&a, &b)| 4 * table_cell(a, first_cut) + table_cell(b, second_cut);
            if let Some(count) = &a.people.count {
                let (places, mut people) = (of_a.iter().zip(of_b).map(place), [0.0; 16]);
                places.zip(&count[rows]).for_each(|(place, count)| people[place] += count);
                return people;
            }
            let (mut codes, mut people) = ([0; BATCH], [0; 16]);
            for (of_a, of_b) in of_a.chunks(BATCH).zip(of_b.chunks(BATCH)) {
                vectorized!(for (code, pair) in codes.iter_mut().zip(of_a.iter().zip(of_b)) {
                    *code = place(pair) as u16;
                });
                add_counts(&codes[..of_a.len()], &mut people);
            }
            people.map(f64::from)
        });
        let total = |i: usize, j: usize| parts.iter().map(|people| people[4 * i + j]).sum();
        Ok(Self([0, 1, 2, 3].map(|i| [0, 1, 2, 3].map(|j| total(i, j)))))
    }

    /// Those who are in one set of cells by the first score, and in another by the second.
    fn among(&self, first: u8, second: u8) -> f64 {
        let cells = |set: u8| (0..4).filter(move |cell| set >> cell & 1 == 1);
        cells(first).flat_map(|i| cells(second).map(move |j| self.0[i][j])).sum()
    }
}

#[derive(Clone, Copy)]
pub(super) enum McNemar {
    Plain,
    Corrected,
    Exact,
    MidP,
}

impl McNemar {
    /// McNemar's (1947) test: of the people on whom the scores disagree, is each right on half?
    pub fn test(self, question: &Question) -> Result<Test> {
        let (cuts, Share { hits, misses }) = cuts_and_share(question)?;
        let crossed = Crossed::new(cuts)?;
        let (wins, losses) = (crossed.among(hits, misses), crossed.among(misses, hits));
        let people = crossed.among(hits | misses, hits | misses);
        let value = (wins - losses) / people;
        let estimate = Estimate {
            value,
            se: (wins + losses - (wins - losses) * value).sqrt() / people,
            limits: tango(wins, losses, people, question.confidence.z),
            method: "Tango".into(),
            notes: vec![],
        };
        let chi_square = |name, continuity, estimate| {
            let continuity = if wins + losses > 0.0 { continuity } else { 0.0 };
            let departure =
                Departure { continuity, ..Departure::new(wins - losses, wins + losses) };
            departure.test(name, question.hypothesis.alternative, estimate)
        };
        let binomial = |name, share_of_ties, estimate| {
            let [at_most, at_least] = Chances::of_heads(wins, losses)?.tails(share_of_ties);
            let pvalue = question.hypothesis.alternative.pvalue(at_most, at_least);
            Ok(Test::new(name, wins, pvalue, None, estimate))
        };
        match self {
            Self::Plain => {
                let limits = |confidence: Confidence| tango(wins, losses, people, confidence.z);
                question.hypothesis.by_interval(
                    chi_square("McNemar", 0.0, estimate),
                    [-1.0, 1.0],
                    limits,
                )
            }
            Self::Corrected => Ok(chi_square("McNemar, continuity corrected", 1.0, estimate)),
            Self::Exact => binomial("McNemar, exact", 1.0, estimate),
            Self::MidP => binomial("McNemar, mid-p", 0.5, estimate),
        }
    }
}

/// The share of the sample's own people that an indicator is, if it is one.
pub(super) fn share_of(indicator: &Indicator, prevalence: Option<Prevalence>) -> Option<Share> {
    indicator.share().filter(|_| prevalence.is_none() || !indicator.depends_on_base_rate)
}

/// How many people a statistic is a share of, if they are independent, weigh the same and are the
/// same whichever score rates them.
pub(super) fn shared_people(statistic: Statistic, curve: &Curve) -> Option<f64> {
    let Statistic::AtCut { indicator, prevalence, .. } = statistic else { return None };
    let classes = match share_of(indicator, prevalence).filter(|_| curve.clusters().is_none())? {
        SENSITIVITY => &[CASE][..],
        SPECIFICITY => &[CONTROL],
        ACCURACY => &[CONTROL, CASE],
        _ => return None,
    };
    let sum = |values: [f64; 2]| classes.iter().map(|&class| values[class]).sum::<f64>();
    let (people, weight) = (sum(curve.people), sum(curve.totals.weights));
    let kish = weight * (weight / sum(curve.totals.squares));
    (people > 0.0 && weighted_df(kish, people).is_infinite()).then_some(people)
}

/// Tango's (1998) interval: every difference that the score test does not reject.
pub(super) fn tango(wins: f64, losses: f64, people: f64, z: f64) -> Limits {
    let (wins, losses) = (wins / people, losses / people);
    let plausible = |difference: f64| {
        // The likeliest chance of a loss, given this difference, is the root of a quadratic.
        let spread = difference * (1.0 - difference);
        let linear = (2.0 - wins + losses) * difference - wins - losses;
        let loss = ((linear * linear + 8.0 * losses * spread).max(0.0).sqrt() - linear) / 4.0;
        people * (wins - losses - difference).powi(2) <= z * z * (2.0 * loss + spread)
    };
    [-1.0, 1.0].map(|end| boundary(wins - losses, end, plausible))
}

/// Two predictive values, and what both score tests need of them under the null.
struct Pooled {
    /// The weight of those whom each score puts in the share.
    sizes: [f64; 2],
    value: f64,
}

impl Pooled {
    fn new([first, second]: Cuts, share: Share) -> Result<Self> {
        let sums = |(curve, cut)| Table::at(curve, cut).map(|table| share.sums(&table.cells));
        let ((a_hits, _, a), (b_hits, _, b)) = (sums(first)?, sums(second)?);
        Ok(Self { sizes: [a, b], value: (a_hits + b_hits) / (a + b) })
    }
}

/// A score test has no interval of its own, so its estimate is the default one.
fn score_test(question: &Question, name: &str, variance: f64) -> Result<Test> {
    let estimate = question.difference()?.estimate(question.confidence);
    Ok(Departure::new(estimate.value, variance).test(
        name,
        question.hypothesis.alternative,
        estimate,
    ))
}

/// Leisenring, Alonzo and Pepe's (2000) generalised score test.
pub(super) fn leisenring(question: &Question) -> Result<Test> {
    let (cuts, share) = cuts_and_share(question)?;
    let pooled = Pooled::new(cuts, share)?;
    let components = |score: usize| {
        let (curve, cut) = cuts[score];
        let slopes = [0, 1, 2, 3].map(|cell| {
            let [hit, miss] = [share.hits, share.misses].map(|set| f64::from(set >> cell & 1));
            (hit - (hit + miss) * pooled.value) / pooled.sizes[score]
        });
        curve.paired_units()?.components(Correction::Pooled, |cell| slopes[table_cell(cell, cut)])
    };
    let variance = sum_over_pairs(&components(0)?, &components(1)?, |a, b| (a - b) * (a - b));
    score_test(question, "Leisenring, score", variance)
}

/// Kosinski's (2013) weighted generalised score test.
pub(super) fn kosinski(question: &Question) -> Result<Test> {
    let (cuts, share) = cuts_and_share(question)?;
    let (Pooled { sizes: [a, b], value }, crossed) =
        (Pooled::new(cuts, share)?, Crossed::new(cuts)?);
    // His P(1 - P) - 2C is a sum over the people whom only one score puts in the share.
    let alone = |set: u8| crossed.among(set, !set) + crossed.among(!set, set);
    let squares = alone(share.hits) * (1.0 - value).powi(2) + alone(share.misses) * value * value;
    let [a, b] = [a, b].map(|weight| weight * cuts[0].0.people_per_weight());
    score_test(question, "Kosinski", squares / (a * b))
}
