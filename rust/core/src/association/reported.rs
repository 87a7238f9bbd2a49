//! The published tests of two correlations, which need only the correlations themselves.

use super::biserial::fisher_limits;
use super::linear::Cholesky;
use crate::Result;
use crate::compare::{Hypothesis, Test};
use crate::distributions::t_cdf;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, joint_margin};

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
pub(super) enum Classical {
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
    pub(super) fn method(self, name: &str) -> Result<(Classical, &'static str)> {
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
