//! Logistic regression of the outcome on the log odds of the stated risks (Cox 1958).

use std::f64::consts::SQRT_2;
use std::ops::Range;
use std::str::FromStr;

use super::estimates::without_interval;
use super::losses::{CONTRADICTED, Unexplained, log_losses};
use super::mean::Mean;
use super::risks::{Risks, Side, TIED, column};
use super::significance::test;
use crate::association::logistic::{Failure, Fit, Regression, Term};
use crate::compare::{Test, at_least_a_leap};
use crate::distributions::chi_square_tail;
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, wald};
use crate::input::{CASE, CONTROL};
use crate::{Error, Result};

/// How many people the variances of a fitted line imagine, with very unequal weights: it leans hard
/// on the few heavy cases of low risk. Found by simulation, as is the next.
const HEAVY: f64 = 2.0;

/// Wald's margin grows with the slope that was found, and so overshoots towards 0 (Hauck and
/// Donner 1977). With very unequal weights it is twice too long if the rarer class is of this size.
const OVERSHOOTING: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Coefficient {
    /// The intercept when the slope is held at 1.
    InTheLarge,
    /// The intercept when the slope is fitted too.
    Intercept,
    Slope,
}

impl FromStr for Coefficient {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = [
            ("in_the_large", Self::InTheLarge),
            ("intercept", Self::Intercept),
            ("slope", Self::Slope),
        ];
        choose("a calibration coefficient", name, &names)
    }
}

/// What was read from a fit, or why there is none.
type Reading<T> = Result<std::result::Result<T, &'static str>>;

impl Risks<'_> {
    /// The levels whose log odds are finite. A risk of 0 or 1 that came true adds nothing to the
    /// likelihood at any positive slope, so leaving it out is the exact limit, not a clipping.
    fn uncertain(&self) -> Range<usize> {
        self.stated.partition_point(|&risk| risk <= 0.0)
            ..self.stated.partition_point(|&risk| risk < 1.0)
    }

    fn refit<T>(&self, frees_slope: bool, read: impl FnOnce(&Fit) -> Result<T>) -> Reading<T> {
        if self.is_contradicted(self.levels(Side::Both)) {
            return Ok(Err(CONTRADICTED));
        }
        let levels = self.uncertain();
        let stated = &self.stated[levels.clone()];
        let log_odds = column(stated.len(), |level| (stated[level] / (1.0 - stated[level])).ln())?;
        let weights = self.curve.levels.weights.each_ref().map(|class| &class[levels.clone()]);
        let regression = match frees_slope {
            true => Regression::new(weights, &[Term::Numbers(&log_odds)]),
            false => {
                Regression::new(weights, &[]).map(|regression| regression.with_offset(&log_odds))
            }
        };
        match regression.as_ref().map_err(|&failure| failure).and_then(Regression::fit) {
            Ok(fit) => read(&fit).map(Ok),
            Err(Failure::Interrupted) => Err(Error::Interrupted),
            Err(Failure::OneClass) => Ok(Err(
                "The people whose risk is neither 0 nor 1 do not include both cases and controls.",
            )),
            Err(Failure::Collinear(_) | Failure::NotFinite(_)) => Ok(Err(
                "The risks do not vary, apart from any that are 0 or 1, so they have no slope.",
            )),
            Err(Failure::Separated(_)) => Ok(Err(
                "The risks separate the cases from the controls, so the likelihood has no maximum.",
            )),
        }
    }

    /// The standard error is the model's for plain rows. The interval also heeds the sandwich
    /// variance, since the model is wrong just when the risks are.
    pub fn coefficient(&self, coefficient: Coefficient) -> Result<Estimate> {
        let (place, levels) = (usize::from(coefficient == Coefficient::Slope), self.uncertain());
        let estimate = self.refit(coefficient != Coefficient::InTheLarge, |fit| {
            let influence = fit.influence(place)?;
            let mean = self.mean(levels.clone(), |level| influence[level - levels.start])?;
            let sandwich = mean.weight * mean.variance.sqrt();
            let [controls, cases] = self.weighing.typical;
            let typical = self.base_rate() * controls + (1.0 - self.base_rate()) * cases;
            let (value, model) = (fit.coefficient(place), fit.standard_error(place) * typical.sqrt());
            let per_case = self.total() * (influence[0][CASE] - influence[0][CONTROL]);
            let limits = self.coefficient_limits(coefficient, value, model, mean, per_case);
            let se = if self.curve.is_plain() { model } else { sandwich };
            let mut estimate = self.estimate(value, se, limits, "Wald, larger of model and sandwich");
            estimate.notes.extend((levels.len() < self.stated.len()).then(|| {
                "Risks of exactly 0 or 1 all came true. They have no log odds and do not move this fit.".into()
            }));
            Ok(estimate)
        })?;
        Ok(estimate.unwrap_or_else(|why| without_interval(f64::NAN, why)))
    }

    /// From the model's standard error, and the mean of the coefficient's influence. At a slope of 1
    /// the intercept moves by `per_case` times the mean residual.
    fn coefficient_limits(
        &self,
        which: Coefficient,
        value: f64,
        model: f64,
        mean: Mean,
        per_case: f64,
    ) -> Limits {
        let t = |df: f64| self.confidence.with_df(df).z;
        // A control moves the intercept down and a case up, so each limit is for what one class lacks.
        let (lacking, rarer) = (self.lacking(), usize::from(self.has_fewer_cases()));
        let robust = [CONTROL, CASE].map(|class| {
            let (df, heavy) = match which {
                Coefficient::InTheLarge if class == rarer => (mean.of_classes().df, lacking[class]),
                Coefficient::InTheLarge => (mean.df, lacking[class]),
                _ => (mean.of_classes().df, HEAVY),
            };
            let variance = mean.jackknife_variance() + heavy * self.unevenness() * mean.unseen;
            t(df) * mean.weight * variance.sqrt()
        });
        // With weights an intercept's floor needs t, since it is skewed as a count of cases is,
        // while a steep slope's variance errs on the high side.
        let is_weighted = self.curve.has_unequal_weights();
        let floor = match if is_weighted { which == Coefficient::Slope } else { mean.few.is_some() }
        {
            true => self.confidence.z * model.hypot(mean.weight * mean.variance.sqrt()) / SQRT_2,
            false => t(self.weighted_df()) * model,
        };
        let mut margins = robust.map(|robust| if robust < floor { floor } else { robust });
        // A flat line has no side that is towards 0, whatever rounding says.
        if is_weighted && which == Coefficient::Slope && value.abs() > 1e-9 * model {
            let overshoot = (OVERSHOOTING / self.rarer_size().max(OVERSHOOTING - 1.0)).powi(2);
            margins[usize::from(value < 0.0)] /= 1.0 + self.unevenness() * overshoot;
        }
        // A line that is held back by a person or two could well be far steeper, since the
        // likelihood is flatter on the side away from their pull, by a sixth of z times its skewness.
        // Weights and clusters have allowances of their own.
        if which != Coefficient::InTheLarge && self.curve.is_plain() {
            let skewness = mean.third_moment / mean.variance.powf(1.5);
            let (z, away) = (self.confidence.z, usize::from(skewness < 0.0));
            margins[away] =
                margins[away].max(z * model * (z * skewness.abs().min(1.0) / 6.0).exp());
        }
        // Near-perfect risks leave a sample few outcomes that are in doubt, or none.
        if which == Coefficient::InTheLarge {
            let at_ends = self.leaps_of_residuals();
            margins = [CONTROL, CASE].map(|class| {
                let leap = (mean.weight * mean.leaps()[class]).max(per_case * at_ends[class]);
                at_least_a_leap(margins[class], leap, self.confidence)
            });
        }
        let margins = [-margins[0], margins[1]];
        // An intercept at a slope of 1 has had its allowance for what a class lacks.
        let scale = if which == Coefficient::InTheLarge { 0.0 } else { mean.weight };
        let mean = Mean { shifts: mean.shifts.map(|shift| scale * shift), ..mean };
        margins.map(|margin| value + mean.shifted(margin, self.confidence))
    }

    /// Nagelkerke's R² once the intercept and the slope are put right.
    pub fn recalibrated_nagelkerke(&self) -> Result<Estimate> {
        let estimate = self.refit(true, |fit| {
            let mut stated = self.stated.to_vec();
            stated[self.uncertain()].copy_from_slice(&fit.risks()?);
            let (Unexplained { ratio, influence, .. }, _) =
                Risks { stated: &stated, ..*self }.unexplained()?;
            // Near 0 it is a chi-square over n times the most that Cox and Snell's R² can be. Its
            // root has a steady variance, and chance adds the mean of that.
            let betting = log_losses(self.base_rate());
            let most = -(-2.0 * self.average(|_| betting)).exp_m1();
            let value = (1.0 - ratio).max(0.0);
            // A flat line's influence is nothing but rounding, so the outcome's own stands in.
            let design = if value > TIED { influence } else { self.mean_of_all(|_| [0.0, 1.0])? };
            let chance = design.design_effect() / (self.kish_size() * most);
            let root_variance = if value > 1e-6 * chance {
                influence.cautious_variance() / (4.0 * value)
            } else {
                chance
            };
            let z = self.confidence.with_df(influence.of_classes().df).z;
            let [low, high] = wald(value.sqrt(), root_variance.sqrt(), z, [0.0, 1.0]);
            // A line that lacks the cases at the top may be flat or fall, and then has no influence.
            let signed = value.sqrt().copysign(fit.coefficient(1));
            let [leap, shift] =
                self.rises_of_correlation(influence.copies).map(|it| it / most.sqrt());
            let margin =
                (z * root_variance.sqrt()).hypot(shift * self.confidence.z / Confidence::USUAL.z);
            let high = high.max(signed + at_least_a_leap(margin, leap, self.confidence)).min(1.0);
            let limits = [(low * low - chance).clamp(0.0, 1.0), high * high];
            Ok(self.estimate(value, influence.variance.sqrt(), limits, "Wald on the root"))
        })?;
        Ok(estimate.unwrap_or_else(|why| without_interval(f64::NAN, why)))
    }

    /// How far the correlation of risk and outcome would rise for an unseen person at an end, and
    /// for the heavy people whom a class plainly lacks.
    fn rises_of_correlation(&self, copies: f64) -> [f64; 2] {
        let (mean, rate) = (self.average(|level| [self.stated[level]; 2]), self.base_rate());
        let spread = self.average(|level| [(self.stated[level] - mean).powi(2); 2]);
        let scale = (spread * rate * (1.0 - rate)).sqrt();
        let term = |risk: f64| [0.0, 1.0].map(|outcome| (outcome - rate) * (risk - mean) / scale);
        let pull = |level: usize, class: usize| term(self.stated[level])[class] / self.total();
        [self.ends().leaps_within(copies, term), self.shifts(self.levels(Side::Both), pull)]
            .map(|[_, up]| up)
    }

    /// The test that the intercept is 0 and the slope 1. With a single risk there is only the first.
    pub fn likelihood_ratio_test(&self) -> Result<Test> {
        const METHOD: &str = "likelihood-ratio test of intercept 0 and slope 1";
        self.require_plain("The likelihood-ratio test")?;
        let ratio = self.observed(self.levels(Side::Both))?.ratio;
        let frees_slope = self.uncertain().len() > 1;
        let df = if frees_slope { 2.0 } else { 1.0 };
        let as_stated = -self.total() * self.average(|level| log_losses(self.stated[level]));
        Ok(match self.refit(frees_slope, |fit| Ok(fit.log_likelihood))? {
            Ok(refitted) => {
                let statistic = self.heads(2.0 * (refitted - as_stated)).max(0.0);
                test(statistic, chi_square_tail(statistic, df), Some(df), ratio, METHOD)
            }
            Err(why) => {
                let statistic = if self.is_contradicted(self.levels(Side::Both)) {
                    f64::INFINITY
                } else {
                    f64::NAN
                };
                Test {
                    notes: vec![why.into()],
                    ..test(statistic, f64::NAN, Some(df), ratio, METHOD)
                }
            }
        })
    }
}
