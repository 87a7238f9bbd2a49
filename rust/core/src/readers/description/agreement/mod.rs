//! Agreement between readers, and within a reader who read cases again.
//!
//! Any set of pairs of sessions has a coefficient, from the
//! disagreement summed over the cases that each pair shares, so no design needs a rule of its own.

mod disagreement;
mod interval;

pub use disagreement::Coefficient;
use disagreement::Disagreement;
pub use interval::Agreement;
use interval::Estimator;

use crate::Result;
use crate::estimate::Confidence;
use crate::machine::Watcher;
use crate::readers::{Ratings, Session};

/// Leaving out one of fewer would leave no two cases for chance to pair.
const FEWEST_SHARED: usize = 3;

/// Whose agreement it is.
#[derive(Debug, Clone, Copy)]
pub struct Among {
    pub modality: usize,
    /// None for all the readers together.
    pub readers: Option<[usize; 2]>,
    /// Of readers with themselves.
    pub within: bool,
}

/// Disagreement summed over pairs of sessions, with each case's part in it.
struct Pool {
    whole: Disagreement,
    /// By case: how many pairs share it, and what it adds.
    parts: Vec<(u32, Disagreement)>,
    shared: Vec<usize>,
}

impl Pool {
    fn new(n_cases: usize) -> Self {
        let parts = vec![Default::default(); n_cases];
        Self { whole: Disagreement::default(), parts, shared: vec![] }
    }

    fn add(&mut self, whole: Disagreement, cases: &[usize], parts: &[Disagreement]) {
        self.whole += whole;
        for (&case, &part) in cases.iter().zip(parts) {
            let (pairs, sum) = &mut self.parts[case];
            if *pairs == 0 {
                self.shared.push(case);
            }
            *pairs += 1;
            *sum += part;
        }
    }

    /// The coefficient of what was added, which leaves the pool empty.
    /// No rating in it is paired with more than `most_others`.
    fn drain(&mut self, estimator: &mut Estimator, most_others: f64) -> Option<Agreement> {
        let taken = self.shared.drain(..).map(|case| std::mem::take(&mut self.parts[case]));
        let (pairs, parts): (Vec<_>, Vec<_>) = taken.unzip();
        // A case that m + 1 readers share is in m (m + 1) / 2 pairs.
        let others = |pairs: f64| most_others.min(((1.0 + 8.0 * pairs).sqrt() - 1.0) / 2.0);
        let most = others(f64::from(*pairs.iter().max()?));
        let ratings = pairs.into_iter().map(f64::from).map(|pairs| 2.0 * pairs / others(pairs));
        Some(estimator.estimate(std::mem::take(&mut self.whole), &parts, ratings.sum(), most))
    }
}

/// The cases that both sessions have, and the ratings that each gave them.
fn shared(readings: &Ratings, sessions: [&Session; 2]) -> (Vec<usize>, [Vec<f64>; 2]) {
    let (mut cases, mut first, mut second) = (vec![], vec![], vec![]);
    let [mut a, mut b] = sessions.map(|session| session.readings.start);
    while a < sessions[0].readings.end && b < sessions[1].readings.end {
        let (one, other) = (readings.case[a], readings.case[b]);
        if one == other {
            cases.push(one as usize);
            first.push(readings.rating[a]);
            second.push(readings.rating[b]);
        }
        a += usize::from(one <= other);
        b += usize::from(other <= one);
    }
    (cases, [first, second])
}

/// Ratings scaled by a power of two so that no square overflows, and the least gap between two.
fn scaled(ratings: &[f64]) -> (Vec<f64>, f64) {
    let (_, exponent) = libm::frexp(ratings.iter().fold(0.0, |most, x| x.abs().max(most)));
    let scaled: Vec<_> = ratings.iter().map(|&x| libm::ldexp(x, -exponent)).collect();
    let mut sorted = scaled.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let gaps = sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0);
    (scaled, gaps.fold(2.0, f64::min))
}

/// Every agreement that the study has cases for, modality by modality. Ratings must be finite.
pub fn agreements(
    study: &Ratings,
    coefficient: Coefficient,
    confidence: Confidence,
    watcher: Watcher,
) -> Result<Vec<(Among, Agreement)>> {
    let (sessions, (rating, gap)) = (study.sessions()?, scaled(study.rating));
    let study = Ratings { rating: &rating, marks: None, ..*study };
    let mut estimator = Estimator::new(coefficient, confidence, gap);
    let [mut between, mut within, mut pair] = [(); 3].map(|()| Pool::new(study.truth.len()));
    let mut found = vec![];
    for of_modality in sessions.chunk_by(|a, b| a.modality == b.modality) {
        let readers = Vec::from_iter(of_modality.chunk_by(|a, b| a.reader == b.reader));
        let occasions = readers.iter().map(|own| own.len()).fold(0, usize::max);
        let mut finish = |pool: &mut Pool, readers, within| {
            let among = Among { modality: of_modality[0].modality, readers, within };
            let most_others = if within { occasions as f64 - 1.0 } else { f64::INFINITY };
            found.extend(
                pool.drain(&mut estimator, most_others).map(|agreement| (among, agreement)),
            );
        };
        for (index, own) in readers.iter().enumerate() {
            for others in &readers[index..] {
                let is_self = own[0].reader == others[0].reader;
                let all = if is_self { &mut within } else { &mut between };
                for (occasion, first) in own.iter().enumerate() {
                    for second in &others[if is_self { occasion + 1 } else { 0 }..] {
                        let (cases, [first, second]) = shared(&study, [first, second]);
                        if cases.len() >= FEWEST_SHARED {
                            let (whole, parts) = coefficient.between(&first, &second);
                            all.add(whole, &cases, &parts);
                            pair.add(whole, &cases, &parts);
                        }
                    }
                    watcher(0.0)?;
                }
                finish(&mut pair, Some([own[0].reader, others[0].reader]), is_self);
            }
        }
        finish(&mut between, None, false);
        finish(&mut within, None, true);
    }
    Ok(found)
}
