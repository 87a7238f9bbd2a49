//! The difference between two correlations, of different people or of the same.

use super::biserial::{Pair, fisher_limits};
use super::linear::Cholesky;
use super::sample::Sample;
use super::scaled::Standardized;
use crate::compare::revision::Revision;
use crate::compare::{Difference, Doubt, Hypothesis, Test};
use crate::curve::Correction;
use crate::distributions::t_cdf;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, Measure, correlation, joint_margin};
use crate::input::{CASE, CONTROL};
use crate::machine::sum_over_pairs;
use crate::{Error, Result};

/// How r(j, k) stands to the correlation that it is compared with.
#[derive(Debug, Clone, Copy)]
pub enum Relation {
    /// That one is of this many other people.
    Independent(f64),
    /// That one is r(j, h), and this is r(k, h).
    Overlapping(f64),
    /// That one is r(h, m), and these are r(j, h), r(j, m), r(k, h) and r(k, m).
    Disjoint([f64; 4]),
}

/// Two correlations as a paper reports them. Their tests assume that all the variables are normal.
#[derive(Debug, Clone, Copy)]
pub struct Reported {
    pub r: [f64; 2],
    pub people: f64,
    pub relation: Relation,
}

#[derive(Clone, Copy)]
enum Classical {
    Fisher,
    Steiger,
    PearsonFilon,
    Unpooled,
    Williams,
    Meng,
}

/// Pearson and Filon's covariance of r(j, k) and r(h, m), times the number of people.
fn covariance([jk, hm]: [f64; 2], relation: Relation) -> f64 {
    let [jh, jm, kh, km] = match relation {
        Relation::Independent(_) => return 0.0,
        Relation::Overlapping(between) => [1.0, hm, jk, between],
        Relation::Disjoint(between) => between,
    };
    let terms = [
        (jh - jk * kh) * (km - kh * hm),
        (jm - jh * hm) * (kh - jk * jh),
        (jh - jm * hm) * (km - jk * jm),
        (jm - jk * km) * (kh - km * hm),
    ];
    terms.iter().sum::<f64>() / 2.0
}

/// The correlation between the two estimates.
fn dependence([a, b]: [f64; 2], relation: Relation) -> f64 {
    covariance([a, b], relation) / ((1.0 - a * a) * (1.0 - b * b))
}

impl Relation {
    fn method(self, name: &str) -> Result<(Classical, &'static str)> {
        let fisher = (Classical::Fisher, "Fisher z");
        let steiger = (Classical::Steiger, "Steiger");
        let shared = [
            ("auto", steiger),
            ("steiger", steiger),
            ("pearson-filon", (Classical::PearsonFilon, "Pearson-Filon")),
        ];
        match self {
            Self::Independent(_) => {
                choose("a test for different people", name, &[("auto", fisher), ("fisher", fisher)])
            }
            Self::Overlapping(_) => {
                let own = [
                    ("williams", (Classical::Williams, "Williams")),
                    ("dunn-clark", (Classical::Unpooled, "Dunn-Clark")),
                    ("meng", (Classical::Meng, "Meng-Rosenthal-Rubin")),
                ];
                choose("a test for two scores with one outcome", name, &[shared, own].concat())
            }
            Self::Disjoint(_) => {
                let own = [("raghunathan", (Classical::Unpooled, "Raghunathan-Rosenthal-Rubin"))];
                choose(
                    "a test for the same people with two outcomes",
                    name,
                    &[&shared[..], &own].concat(),
                )
            }
        }
    }
}

impl Reported {
    fn sizes(&self) -> [f64; 2] {
        [
            self.people,
            if let Relation::Independent(others) = self.relation { others } else { self.people },
        ]
    }

    fn check(&self) -> Result<()> {
        let [a, b] = self.r;
        require!(
            a.abs() < 1.0 && b.abs() < 1.0,
            "The correlations are {a} and {b}. To be compared, each must lie strictly between -1 and 1."
        );
        require!(
            self.sizes().iter().all(|&people| people > 3.0),
            "Each correlation needs at least 4 people."
        );
        // A hair above 1, since a variable may rightly be a copy of another.
        let one = 1.0 + 1e-9;
        let (matrix, size) = match self.relation {
            Relation::Independent(_) => return Ok(()),
            Relation::Overlapping(kh) => (vec![one, a, b, a, one, kh, b, kh, one], 3),
            Relation::Disjoint([jh, jm, kh, km]) => {
                (vec![one, a, jh, jm, a, one, kh, km, jh, kh, one, b, jm, km, b, one], 4)
            }
        };
        require!(
            Cholesky::new(&matrix, size, 0.0).is_ok(),
            "No set of people can have all these correlations at once. Check their values, signs and order."
        );
        Ok(())
    }

    pub fn test(
        &self,
        method: &str,
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Result<Test> {
        let (method, name) = self.relation.method(method)?;
        self.check()?;
        if !matches!(method, Classical::Fisher | Classical::Steiger) {
            hypothesis.refuse_margin(name)?;
        }
        let ([a, b], n, relation) = (self.r, self.people, self.relation);
        let (mean, gap) = ((a + b) / 2.0, a.atanh() - b.atanh());
        let of_gap = |dependence: f64| gap * ((n - 3.0) / (2.0 - 2.0 * dependence)).sqrt();
        let variances = [0, 1].map(|i| (1.0 - self.r[i].powi(2)).powi(2) / self.sizes()[i]);
        let se =
            (variances[0] + variances[1] - 2.0 * covariance(self.r, relation) / n).abs().sqrt();
        let between =
            if let Relation::Overlapping(between) = relation { between } else { f64::NAN };
        let statistic = match method {
            _ if (a - b).abs() < 1e-13 => 0.0,
            Classical::Fisher => {
                gap / self.sizes().iter().map(|n| 1.0 / (n - 3.0)).sum::<f64>().sqrt()
            }
            Classical::Steiger => of_gap(dependence([mean; 2], relation)),
            Classical::Unpooled => of_gap(dependence(self.r, relation)),
            Classical::PearsonFilon => (a - b) / se,
            Classical::Williams => {
                let determinant = 1.0 - a * a - b * b - between * between + 2.0 * a * b * between;
                let below = 2.0 * (n - 1.0) / (n - 3.0) * determinant
                    + mean * mean * (1.0 - between).powi(3);
                (a - b) * ((n - 1.0) * (1.0 + between) / below).sqrt()
            }
            Classical::Meng => {
                let square = (a * a + b * b) / 2.0;
                let f = ((1.0 - between) / (2.0 * (1.0 - square))).min(1.0);
                of_gap(1.0 - (1.0 - between) * (1.0 - f * square) / (1.0 - square))
            }
        };
        let df = if let Classical::Williams = method { n - 3.0 } else { f64::INFINITY };
        let zou = |confidence| {
            let [of_a, of_b] =
                [0, 1].map(|i| fisher_limits(self.r[i], self.sizes()[i], confidence));
            [(0, -1.0), (1, 1.0)].map(|(end, sign)| {
                let margins = [(of_a[end] - a).abs(), (of_b[1 - end] - b).abs()];
                a - b + sign * joint_margin(margins[0], margins[1], -dependence(self.r, relation))
            })
        };
        let limits = zou(confidence);
        let test = Test {
            statistic,
            pvalue: hypothesis.alternative.pvalue(t_cdf(statistic, df), t_cdf(-statistic, df)),
            df: df.is_finite().then_some(df),
            estimate: Estimate { value: a - b, se, limits, method: "Zou".into(), notes: vec![] },
            method: name.into(),
            notes: vec![],
        };
        hypothesis.by_interval(test, [-2.0, 2.0], zou)
    }
}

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
