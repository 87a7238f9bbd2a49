//! The difference between two correlations, of different people or of the same.

use super::biserial::Pair;
use super::reported::{Relation, Reported};
use super::sample::Sample;
use super::scaled::Standardized;
use crate::compare::revision::Revision;
use crate::compare::{Difference, Doubt, Hypothesis, Test};
use crate::curve::Correction;
use crate::estimate::{Confidence, Measure, correlation};
use crate::input::{CASE, CONTROL};
use crate::machine::sum_over_pairs;
use crate::{Error, Result};

/// One of the two correlations: a score, with the outcome of a sample of rows.
pub type Side<'a> = (&'a Sample<'a>, &'a [f64]);

pub type Question<'a> = (&'a str, Hypothesis, Confidence);

/// Two correlations on the same rows. Both sides may have the very same sample.
pub fn compare_paired(sides: [Side; 2], question: Question) -> Result<Test> {
    let pairs = [checked_pair(sides[0])?, checked_pair(sides[1])?];
    let samples = sides.map(|(sample, _)| sample);
    if question.0 == "auto" {
        return robust(samples, &pairs, true, question);
    }
    let sample = samples[0];
    let between = |a: &Standardized, b: &Standardized| {
        sample.mean(|row| a.at(row) * b.at(row)).clamp(-1.0, 1.0)
    };
    let (j, h) = (&pairs[0].scores, &pairs[1].scores);
    let relation = if std::ptr::eq(samples[0], samples[1]) {
        Relation::Overlapping(between(j, h))
    } else {
        let outcomes =
            samples.map(|of| Vec::from_iter(of.weights[CASE].iter().map(|&w| f64::from(w > 0.0))));
        let [Some(k), Some(m)] =
            outcomes.each_ref().map(|outcome| Standardized::new(sample, outcome))
        else {
            return Err(Error::Unclean);
        };
        Relation::Disjoint([between(j, h), between(j, &m), between(&k, h), between(&k, &m)])
    };
    classical(sample, &pairs, relation, question)
}

/// One score's correlation in two groups of rows, which may share clusters.
pub fn compare_groups(
    (sample, scores): Side,
    in_second: &[bool],
    question: Question,
) -> Result<Test> {
    let rows = [false, true]
        .map(|second| Vec::from_iter((0..sample.len()).filter(|&row| in_second[row] == second)));
    let samples = [&sample.only(&rows[0])?, &sample.only(&rows[1])?];
    let scores = rows.map(|rows| Vec::from_iter(rows.iter().map(|&row| scores[row])));
    let pairs = [checked_pair((samples[0], &scores[0]))?, checked_pair((samples[1], &scores[1]))?];
    match question.0 {
        "auto" => robust(samples, &pairs, false, question),
        _ => classical(samples[0], &pairs, Relation::Independent(samples[1].total()), question),
    }
}

fn checked_pair<'a>((sample, scores): Side<'a>) -> Result<Pair<'a>> {
    sample.require_both_classes()?;
    Pair::new(sample, scores).filter(|pair| !pair.r.is_nan()).ok_or_else(|| {
        Error::Input("A score is infinite, or the same for everybody, so it has no correlation. Compare AUCs instead.".into())
    })
}

fn classical(
    first: &Sample,
    pairs: &[Pair; 2],
    relation: Relation,
    question: Question,
) -> Result<Test> {
    let (method, hypothesis, confidence) = question;
    relation.method(method)?;
    first.require_simple(method)?;
    Reported { r: [pairs[0].r, pairs[1].r], people: first.total(), relation }
        .test(method, hypothesis, confidence)
}

/// Joins the two default intervals, by the correlation of the units' pulls on the two.
fn robust(
    samples: [&Sample; 2],
    pairs: &[Pair; 2],
    same_rows: bool,
    question: Question,
) -> Result<Test> {
    let [mut a, mut b] = [pairs[0].measure(samples[0])?, pairs[1].measure(samples[1])?];
    let mut dependence = 0.0;
    if same_rows || samples[0].clusters().is_some() {
        let [x, y] = [pulls(samples[0], &pairs[0])?, pulls(samples[1], &pairs[1])?];
        let variances = [a.spread.plain_variance, b.spread.plain_variance];
        dependence = correlation(sum_over_pairs(&x, &y, |x, y| x * y), variances);
    } else {
        // Two separate variances are together better known than either (Welch).
        let [of_a, of_b] = [a.spread, b.spread].map(|it| it.variance.powi(2) / it.df);
        let df = (a.variance() + b.variance()).powi(2) / (of_a + of_b);
        for spread in [&mut a.spread, &mut b.spread] {
            spread.df = spread.df.max(df);
        }
    }
    let variance = a.variance() + b.variance() - 2.0 * dependence * a.spread.se() * b.spread.se();
    let leap = if same_rows { leap(samples, pairs, dependence)? } else { 0.0 };
    let difference: Difference =
        Difference::new([Box::new(a), Box::new(b)], variance.abs(), Doubt::of_leap(leap));
    let mut test = difference.test_of(question.1, question.2)?;
    if difference.value().abs() < 1e-13 && !variance.is_nan() && !question.1.has_margin() {
        // One score is the other in new units, and all that differs is rounding.
        (test.statistic, test.pvalue) = (0.0, question.1.alternative.pvalue(0.5, 0.5));
    }
    Ok(test)
}

/// How far the difference moves with one person whom two scores, or two outcomes, set apart.
fn leap([first, second]: [&Sample; 2], pairs: &[Pair; 2], dependence: f64) -> Result<f64> {
    let odds = |of: &Sample| of.totals[CASE] / of.totals[CONTROL];
    let people = &first.rows()?.people;
    if std::ptr::eq(first, second) {
        let [a, b] = [pairs[0].scores, pairs[1].scores];
        let scores = move |row: usize| [a.at(row), b.at(row)];
        let [controls, cases] = first.kish_sizes();
        let spread = odds(first).sqrt() / (1.0 + odds(first));
        return Ok(
            Revision::new(people, first.len(), scores)?.reach() * spread / controls.min(cases)
        );
    }
    let outcomes = |row: usize| {
        [0, 1].map(|i| pairs[i].outcomes[usize::from([first, second][i].weights[CASE][row] > 0.0)])
    };
    // The mean square of the scores in the rarer class, at most.
    let [a, b] = [(first, pairs[0].r), (second, pairs[1].r)]
        .map(|(of, r)| 1.0 + r * r * (odds(of).max(1.0 / odds(of)) - 1.0));
    let reach = Revision::new(people, first.len(), outcomes)?.reach() * dependence.max(0.0);
    Ok(reach * ((a + b) / 2.0).sqrt() / first.kish_size())
}

/// Each row's or cluster's pull on the correlation.
fn pulls(sample: &Sample, pair: &Pair) -> Result<Vec<f64>> {
    let units = sample.rows()?;
    let Some((_, clusters)) = sample.clusters() else {
        return units.components(Correction::Pooled, |cell| pair.slope(cell));
    };
    let sums = units.cluster_sums(clusters, |cell| [pair.slope(cell), 0.0, 0.0, 0.0])?;
    Ok(sums.into_iter().map(|[pull, ..]| pull).collect())
}
