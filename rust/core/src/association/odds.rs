//! A score's logistic odds ratio, alone or beside covariates, and the test that it adds nothing.

use std::str::FromStr;

use super::coefficient::{Inference, Wald, by_likelihood, needs_correction, people_for_each};
use super::logistic::{Failure, Regression, Stop, Term};
use super::sample::Sample;
use super::scaled::{Scaled, Standardized};
use crate::compare::{Hypothesis, Test};
use crate::distributions::t_cdf;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, NO_LIMITS};
use crate::input::{CASE, CONTROL};
use crate::{Error, Result};

const MOST_COEFFICIENTS: usize = 500;

/// In the rarer class, for each coefficient. With fewer the reader is warned.
const FEW_PEOPLE: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OddsMethod {
    Auto,
    LikelihoodRatio,
    Wald,
}

impl FromStr for OddsMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("auto", Self::Auto),
            ("likelihood-ratio", Self::LikelihoodRatio),
            ("wald", Self::Wald),
        ];
        choose("a method for an odds ratio", name, &choices)
    }
}

/// A term, with what messages call it and its categories.
#[derive(Clone, Copy)]
pub struct Predictor<'a> {
    pub term: Term<'a>,
    pub name: &'a str,
    pub labels: &'a [String],
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub method: OddsMethod,
    /// A margin is a factor on the odds ratio for one point.
    pub hypothesis: Hypothesis,
    pub confidence: Confidence,
    pub is_stopped: Stop<'a>,
}

pub struct OddsRatio {
    /// Its estimate is the odds ratio for one point.
    pub test: Test,
    pub per_deviation: Estimate,
    pub deviation: f64,
    /// Each coefficient and its standard error: the intercept, the covariates and the score.
    pub coefficients: Vec<[f64; 2]>,
}

/// The score is the last predictor.
pub fn odds_ratio(
    sample: &Sample,
    predictors: &[Predictor],
    question: Question,
) -> Result<OddsRatio> {
    sample.require_both_classes()?;
    if question.method == OddsMethod::LikelihoodRatio {
        sample.require_simple("likelihood-ratio")?;
    }
    let Some(Term::Numbers(scores)) = predictors.last().map(|score| score.term) else {
        return Err(Error::Input("An odds ratio a point needs a score that is a number.".into()));
    };
    let terms: Vec<_> = predictors.iter().map(|predictor| predictor.term).collect();
    let last: usize = terms.iter().map(Term::width).sum();
    require!(
        last < MOST_COEFFICIENTS,
        "This model has {} coefficients, and at most {MOST_COEFFICIENTS} can be fitted. Merge categories, or adjust for less. A column of ids belongs in cluster.",
        last + 1
    );
    let Some(standardized) = Standardized::new(sample, scores) else {
        let none = undefined(last + 1);
        return Ok(OddsRatio {
            test: question.hypothesis.by_log_ratio(none.test, f64::NAN)?,
            ..none
        });
    };
    predictors.iter().try_for_each(|predictor| require_mixed_categories(sample, predictor))?;
    let explain = |failure| explanation(failure, predictors);
    let regression = Regression::new(sample.classes(), &terms).map_err(explain)?;
    let regression = regression.stopped_by(question.is_stopped);
    let fit = regression.fit().map_err(explain)?;

    let (mut coefficients, mut wald) = (vec![], Wald::of_model(&fit, last));
    for place in 0..=last {
        if (question.is_stopped)() {
            return Err(Error::Interrupted);
        }
        wald = match sample.is_simple() {
            true => Wald::of_model(&fit, place),
            false => Wald::robust(sample, &fit, place)?,
        };
        coefficients.push([wald.value, wald.se]);
    }
    let ([slope, se], mut notes) = (coefficients[last], Vec::from_iter(wald.note.clone()));
    let each = people_for_each(sample, last + 1);
    let inference = if !sample.is_simple() {
        wald.inference("robust Wald", question.confidence)
    } else if question.method == OddsMethod::Wald {
        wald.inference("Wald", question.confidence)
    } else {
        let corrected = question.method == OddsMethod::Auto && needs_correction(sample, last + 1);
        by_likelihood(&regression, &fit, corrected, question.confidence).map_err(explain)?
    };
    if each < FEW_PEOPLE {
        notes.push(format!(
            "The rarer outcome has {each:.1} people for each coefficient. With so few, odds ratios tend to lie too far from 1 and tests are approximate."
        ));
    }

    if slope.abs() > f64::MAX.ln() {
        notes.push("A point is so long on this scale that its odds ratio is beyond a float's range. Read that for a standard deviation.".into());
    }

    let Inference { statistic, df, deviate: (t, t_df), limits, factor, names } = inference;
    let per = |points: f64| {
        let (value, limits) = ((points * slope).exp(), limits.map(|limit| (points * limit).exp()));
        Estimate {
            value,
            se: value * (points * se),
            limits,
            method: names[1].into(),
            notes: notes.clone(),
        }
    };
    let deviation = standardized.standard_deviation(sample);
    let (estimate, per_deviation) = (per(1.0), per(deviation));
    let pvalue = question.hypothesis.alternative.pvalue(t_cdf(t, t_df), t_cdf(-t, t_df));
    let test = Test { statistic, pvalue, df, estimate, method: names[0].into(), notes };
    let test = question.hypothesis.by_ratio(test, t_df, |bound| match factor {
        Some(factor) => Ok(fit.deviate_above(last, bound.ln()).map_err(explain)? / factor.sqrt()),
        None => Ok(wald.deviate_above(bound.ln())),
    })?;
    Ok(OddsRatio { test, per_deviation, deviation, coefficients })
}

fn undefined(size: usize) -> OddsRatio {
    let notes = vec!["The odds ratio is undefined: a score is infinite.".to_string()];
    let (nan, method) = (f64::NAN, "logistic regression".to_string());
    let estimate = Estimate {
        value: nan,
        se: nan,
        limits: NO_LIMITS,
        method: method.clone(),
        notes: notes.clone(),
    };
    OddsRatio {
        per_deviation: estimate.clone(),
        test: Test { statistic: nan, pvalue: nan, df: None, estimate, method, notes },
        deviation: nan,
        coefficients: vec![[nan; 2]; size],
    }
}

/// The commonest kind of separation, which can be named exactly and before any fitting.
fn require_mixed_categories(sample: &Sample, predictor: &Predictor) -> Result<()> {
    let Term::Categories { codes, count } = predictor.term else { return Ok(()) };
    let mut held = vec![[false; 2]; count];
    for (class, weights) in sample.classes().into_iter().enumerate() {
        codes
            .iter()
            .zip(weights)
            .for_each(|(&code, &weight)| held[code as usize][class] |= weight > 0.0);
    }
    for (held, label) in held.iter().zip(predictor.labels) {
        require!(
            held[CONTROL] && held[CASE],
            "Separation: the category {label} of {} has no {}, so its odds ratio is not finite. Merge it with another category, or leave its rows out.",
            predictor.name,
            if held[CASE] { "controls" } else { "cases" }
        );
    }
    Ok(())
}

fn explanation(failure: Failure, predictors: &[Predictor]) -> Error {
    let name = |place: usize| {
        let mut names = predictors.iter().flat_map(|predictor| {
            (1..=predictor.term.width()).map(|category| match predictor.labels.get(category) {
                Some(label) => format!("the category {label} of {}", predictor.name),
                None => predictor.name.into(),
            })
        });
        names.nth(place.saturating_sub(1)).unwrap_or_default()
    };
    let is_wild = |predictor: &&Predictor| match predictor.term {
        Term::Numbers(values) => Scaled::new(values).is_some_and(|values| values.has_wild_value()),
        Term::Categories { .. } => false,
    };
    // To the fit, such a value looks like separation.
    if let (Failure::Separated(_), Some(wild)) = (failure, predictors.iter().find(is_wild)) {
        return Error::Input(format!(
            "A value of {} lies too far from the rest to be fitted. If it is a code for missing, recode it; otherwise transform the column.",
            wild.name
        ));
    }
    let is_alone = predictors.len() == 1;
    Error::Input(match failure {
        Failure::Interrupted => return Error::Interrupted,
        Failure::OneClass => "This needs both cases and controls.".into(),
        Failure::NotFinite(place) => format!(
            "There is an infinite value in {}. Recode it, or leave its row out.",
            name(place)
        ),
        Failure::Collinear(place) if is_alone => {
            format!(
                "Everybody has the same value of {}, so it has no odds ratio. Check the column.",
                name(place)
            )
        }
        Failure::Collinear(place) => format!(
            "Collinearity: {} is constant, or follows from the covariates before it, so its effect cannot be told from theirs. Leave one of them out.",
            name(place)
        ),
        Failure::Separated(place) if is_alone => format!(
            "Separation: a cut-off on {} has all the cases on one side and all the controls on the other, ties aside, so the odds ratio is not finite. Report the AUC or the 2x2 table instead.",
            name(place)
        ),
        Failure::Separated(place) => format!(
            "Separation: {}, alone or with the other terms, predicts some outcomes perfectly, so its odds ratio is not finite. Adjust for less, merge categories or add data.",
            name(place)
        ),
    })
}
