//! The test and the interval of one logistic coefficient: Wald's, or by the likelihood ratio.

use super::logistic::{Failure, Fit, Regression};
use super::sample::Sample;
use crate::count::Cell;
use crate::estimate::{Confidence, Limits};
use crate::input::{CASE, CONTROL};

/// In the rarer class, for each coefficient. With fewer the likelihood ratio is corrected.
const ENOUGH_PEOPLE: f64 = 20.0;

/// What is known of a coefficient, as log odds.
pub(super) struct Inference {
    pub statistic: f64,
    pub df: Option<f64>,
    /// The statistic as a deviate of Student's t, and that one's degrees of freedom.
    pub deviate: (f64, f64),
    pub limits: Limits,
    /// What the likelihood ratio is divided by. None for Wald's test.
    pub factor: Option<f64>,
    /// The names of the test and of the interval.
    pub names: [&'static str; 2],
}

/// A coefficient, to be judged by its standard error.
pub(super) struct Wald {
    pub value: f64,
    pub se: f64,
    pub df: f64,
    /// What `se` gains downwards and upwards. See [`Sample::lacking`].
    lacking: Limits,
    pub note: Option<String>,
}

impl Wald {
    pub fn of_model(fit: &Fit, place: usize) -> Self {
        let (value, se) = (fit.coefficient(place), fit.standard_error(place));
        Self { value, se, df: f64::INFINITY, lacking: [0.0; 2], note: None }
    }

    /// With the sandwich, which is found in units of the model's own standard error.
    pub fn robust(sample: &Sample, fit: &Fit, place: usize) -> crate::Result<Self> {
        let (influence, Self { value, se, .. }) =
            (fit.influence(place)?, Self::of_model(fit, place));
        let slopes = |cell: Cell| influence[cell as usize / 2].map(|slope| slope / se);
        let spread = sample.spread_with_leverage(|cell| {
            let slopes = slopes(cell);
            [slopes[cell as usize % 2], -slopes[CONTROL] * slopes[CASE]]
        })?;
        let lacking = sample.lacking(|cell| influence[cell as usize / 2][cell as usize % 2]);
        Ok(Self { value, se: se * spread.se(), df: spread.df, lacking, note: spread.note() })
    }

    fn se_towards(&self, end: usize) -> f64 {
        self.se.hypot(self.lacking[end])
    }

    pub fn deviate_above(&self, bound: f64) -> f64 {
        (self.value - bound) / self.se_towards(usize::from(bound > self.value))
    }

    pub fn inference(&self, name: &'static str, confidence: Confidence) -> Inference {
        let (statistic, t) = (self.deviate_above(0.0), confidence.with_df(self.df).z);
        Inference {
            statistic,
            df: self.df.is_finite().then_some(self.df),
            deviate: (statistic, self.df),
            limits: [self.value - t * self.se_towards(0), self.value + t * self.se_towards(1)],
            factor: None,
            names: [name; 2],
        }
    }
}

pub(super) fn by_likelihood(
    regression: &Regression,
    fit: &Fit,
    corrected: bool,
    confidence: Confidence,
) -> Result<Inference, Failure> {
    let last = regression.size() - 1;
    let LikelihoodRatio { statistic, factor, names } =
        LikelihoodRatio::new(regression, fit.log_likelihood, corrected)?;
    Ok(Inference {
        statistic,
        df: Some(1.0),
        deviate: (statistic.sqrt().copysign(fit.coefficient(last)), f64::INFINITY),
        limits: fit.profile_limits(last, Confidence { z: confidence.z * factor.sqrt() })?,
        factor: Some(factor),
        names,
    })
}

/// The test that the last coefficient is zero.
pub(super) struct LikelihoodRatio {
    pub statistic: f64,
    /// What the statistic was divided by.
    factor: f64,
    /// The names of the test and of its interval.
    pub names: [&'static str; 2],
}

impl LikelihoodRatio {
    /// `best` is the whole model's log-likelihood.
    pub fn new(regression: &Regression, best: f64, corrected: bool) -> Result<Self, Failure> {
        let without = regression.fit_without(regression.size() - 1..regression.size())?;
        // Only ever towards caution: where the factor is below 1, its series is not to be trusted.
        let factor =
            corrected.then(|| without.bartlett_factor()).flatten().filter(|&factor| factor > 1.0);
        let names = match factor {
            Some(_) => {
                ["likelihood ratio, Bartlett corrected", "profile likelihood, Bartlett corrected"]
            }
            None => ["likelihood ratio", "profile likelihood"],
        };
        let (mut statistic, factor) =
            ((2.0 * (best - without.log_likelihood)).max(0.0), factor.unwrap_or(1.0));
        if 1e-15 * best.abs() > 1e-4 * statistic.max(1.0) {
            // With astronomical counts the difference is lost to rounding, and Rao's equals it.
            statistic = without.score_statistic().unwrap_or(statistic);
        }
        Ok(Self { statistic: statistic / factor, factor, names })
    }
}

pub(super) fn people_for_each(sample: &Sample, coefficients: usize) -> f64 {
    sample.people[CONTROL].min(sample.people[CASE]) / coefficients as f64
}

pub(super) fn needs_correction(sample: &Sample, coefficients: usize) -> bool {
    people_for_each(sample, coefficients) < ENOUGH_PEOPLE
}
