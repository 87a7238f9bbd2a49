//! Whether the outcome goes with a score at all, by a logistic regression on the score's levels.

use super::coefficient::{LikelihoodRatio, Wald, needs_correction};
use super::logistic::{Failure, Regression, Term};
use super::sample::Sample;
use crate::{Error, Result};

/// If a cut-off parts the classes, ties aside: the log-likelihood that a regression tends to.
pub(super) fn separation(sample: &Sample) -> Option<f64> {
    let [controls, cases] = sample.classes();
    let span =
        |class: &[f64]| (class.iter().position(|&w| w > 0.0), class.iter().rposition(|&w| w > 0.0));
    let (control_span, case_span) = (span(controls), span(cases));
    // In the limit every level is fitted exactly.
    let part = |a: f64, b: f64| if a > 0.0 { a * (a / (a + b)).ln() } else { 0.0 };
    (control_span.1 <= case_span.0 || case_span.1 <= control_span.0)
        .then(|| controls.iter().zip(cases).map(|(&a, &b)| part(a, b) + part(b, a)).sum())
}

/// The test of a logistic regression on the score, which stands under separation too.
pub(super) fn likelihood_ratio(sample: &Sample, scores: &[f64]) -> Result<LikelihoodRatio> {
    let regression =
        Regression::new(sample.classes(), &[Term::Numbers(scores)]).map_err(too_extreme)?;
    let best = match separation(sample) {
        Some(limit) => limit,
        None => regression.fit().map_err(too_extreme)?.log_likelihood,
    };
    LikelihoodRatio::new(&regression, best, needs_correction(sample, 2)).map_err(too_extreme)
}

/// That regression's slope over its robust standard error, and the degrees of freedom.
pub(super) fn robust_wald(sample: &Sample, scores: &[f64]) -> Result<(f64, f64)> {
    let regression =
        Regression::new(sample.classes(), &[Term::Numbers(scores)]).map_err(too_extreme)?;
    let fit = regression.fit().map_err(too_extreme)?;
    if !(fit.coefficient(1) / fit.standard_error(1)).is_finite() {
        return Err(Error::Input(
            "The scores are too large or too small for a logistic regression. Rescale them.".into(),
        ));
    }
    let wald = Wald::robust(sample, &fit, 1)?;
    Ok((wald.deviate_above(0.0), wald.df))
}

fn too_extreme(_: Failure) -> Error {
    Error::Input(
        "Some scores lie too far from the rest for a logistic regression. Transform them.".into(),
    )
}
