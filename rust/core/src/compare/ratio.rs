//! Tests whose estimate is the first value over the second, not their difference.

use super::methods::Question;
use super::test::{deviate, overstated};
use super::{Departure, HomogeneityMethod, Strata, Test};
use crate::Result;
use crate::estimate::{Estimate, NO_LIMITS};
use crate::table::Table;

/// The logarithm of a ratio, with its standard error and the estimate that a user sees.
struct Ratio {
    log: f64,
    se: f64,
    estimate: Estimate,
}

impl Ratio {
    /// Of the values, or of their odds. The limits are Wald's for the logarithm.
    fn new(question: &Question, of_odds: bool) -> Result<Self> {
        let (difference, confidence) = (question.difference()?, question.confidence);
        let values = difference.values();
        let rests = values.map(|value| if of_odds { 1.0 - value } else { 1.0 });
        let value = (values[0] * rests[1]) / (values[1] * rests[0]);
        let se = difference.variance_on([0, 1].map(|i| 1.0 / (values[i] * rests[i]))).sqrt();
        let se = if se.is_finite() { se } else { f64::NAN };
        let limits = [-se, se].map(|margin| value * (confidence.z * margin).exp());
        let (name, what) = if of_odds { ("odds ratio", "odds") } else { ("ratio", "value") };
        let mut notes = vec![format!(
            "The estimate is a ratio, the first {what} over the second, so 1 means no difference."
        )];
        if se.is_nan() {
            notes.push(
                "The ratio has no interval: its logarithm, or that one's variance, is not finite."
                    .into(),
            );
            notes.extend(difference.notes(NO_LIMITS, confidence));
        }
        notes.extend(overstated(value.ln(), se));
        let method = format!("{name}, Wald on the log scale");
        Ok(Self {
            log: value.ln(),
            se,
            estimate: Estimate { value, se: value * se, limits, method, notes },
        })
    }
}

/// Wald's test of the log ratio. It is Moskowitz and Pepe's (2006) for predictive values on the
/// same people, and Gu and Pepe's (2009) for likelihood ratios.
pub(super) fn log(question: &Question, name: &str) -> Result<Test> {
    let Ratio { log, se, estimate } = Ratio::new(question, false)?;
    let test = Test::of_deviate(
        name,
        deviate(log, se),
        f64::INFINITY,
        question.hypothesis.alternative,
        estimate,
    );
    question.hypothesis.by_log_ratio(test, se)
}

/// Leisenring, Alonzo and Pepe's (2000) Wald test: what their logistic model's sandwich comes to.
pub(super) fn leisenring(question: &Question) -> Result<Test> {
    let Ratio { log, se, estimate } = Ratio::new(question, true)?;
    let test = Departure::new(log, se * se).test(
        "Leisenring, Wald",
        question.hypothesis.alternative,
        estimate,
    );
    question.hypothesis.by_log_ratio(test, se)
}

/// Two independent odds ratios, as two strata.
pub(super) fn homogeneity(question: &Question, method: HomogeneityMethod) -> Result<Test> {
    let counted = |(curve, cut)| Table::at(curve, cut).map(|it| it.as_counts().unwrap_or(it));
    let tables = question.cuts()?.0.into_iter().map(counted);
    let found = Strata::of_tables(tables.collect::<Result<_>>()?)?
        .homogeneity(method, question.confidence)?;
    let Ratio { log, estimate, .. } = Ratio::new(question, false)?;
    let departure = Departure::new(found.statistic.sqrt().copysign(log), 1.0);
    let why_not = found.notes.into_iter().filter(|_| found.statistic.is_nan());
    Ok(departure.test(&found.method, question.hypothesis.alternative, estimate).noting(why_not))
}
