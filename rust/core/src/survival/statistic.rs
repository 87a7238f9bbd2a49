//! What can be asked of a cohort by name, and the answers that need no resampling.

use std::str::FromStr;

use super::cohort::{Cohort, Fate, Sample};
use super::concordance::Pairs;
use super::horizon::{Horizon, Sizes};
use super::influence::{Design, Influence};
use super::table::with_variance;
use super::{conditional, cox};
use crate::curve::Correction;
use crate::error::{choose, require};
use crate::estimate::{Confidence, Estimate, Measure, NO_LIMITS, wald};
use crate::machine::threads;
use crate::table::{Indicator, Prevalence, Reading};
use crate::{Error, Result};

/// About a second's work for the estimators that need a pass over the rows for each level.
const MOST_STEPS: usize = 1_000_000_000;

#[derive(Clone, Copy)]
pub enum Statistic {
    /// Cumulative/dynamic, by inverse probability of censoring weights.
    Auc,
    KaplanMeier,
    NearestNeighbour {
        span: f64,
    },
    ChamblessDiao,
    Harrell,
    Uno,
    HeagertyZheng,
    Brier,
    /// Levels from `cut` up are positive.
    AtCut {
        indicator: &'static Indicator,
        cut: usize,
        prevalence: Option<Prevalence>,
    },
}

/// How an interval or a test is made without resampling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Method {
    /// As for a binary outcome, which keeps its level in small samples.
    Auto,
    /// As published: the estimate over its standard error is normal.
    Wald,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("a method for time at risk", name, &[("auto", Self::Auto), ("wald", Self::Wald)])
    }
}

/// A statistic of one of the cohort's scores. A concordance's horizon may be infinite.
#[derive(Clone, Copy)]
pub struct Target {
    pub statistic: Statistic,
    pub score: usize,
    pub horizon: f64,
}

/// A statistic that has an influence function.
pub(super) struct Measured {
    pub measure: Box<dyn Measure>,
    pub influence: Influence,
}

impl Statistic {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Auc | Self::Brier | Self::AtCut { .. } => "IPCW",
            Self::KaplanMeier => "Heagerty's Kaplan-Meier",
            Self::NearestNeighbour { .. } => "Heagerty's nearest neighbour",
            Self::ChamblessDiao => "Chambless-Diao",
            Self::Harrell => "Harrell",
            Self::Uno => "Uno",
            Self::HeagertyZheng => "Heagerty-Zheng",
        }
    }

    /// Puts the estimator before the kind of each interval or test, where the AUC's has DeLong.
    pub(super) fn label<'a>(self, methods: impl IntoIterator<Item = &'a mut String>) {
        for method in methods.into_iter().filter(|method| !method.starts_with(self.name())) {
            let kind = method.trim_start_matches("DeLong, ").trim_start_matches("Obuchowski, ");
            // Two Brier scores differ by one mean, so there are no two intervals to combine.
            let combined = if matches!(self, Self::Brier) { "skew-adjusted Wald" } else { "MOVER" };
            *method = format!("{}, {}", self.name(), kind.replace("MOVER", combined));
        }
    }

    pub(super) fn correction(self) -> Correction {
        if matches!(self, Self::Auc) { Correction::ByClass } else { Correction::Pooled }
    }

    /// With the small-sample factor of the published method, where the default interval has that
    /// of its binary counterpart.
    pub(super) fn published_variance(self, design: &Design, influence: &Influence) -> Result<f64> {
        match self {
            Self::Auc | Self::Brier if !design.is_clustered() => design.sample_variance(influence),
            _ => design.variance(influence, self.correction()),
        }
    }

    /// A guess at the nanoseconds that one value takes.
    pub(super) fn cost(self, cohort: &Cohort) -> usize {
        let levels = cohort.scores.iter().map(|score| score.n_levels()).max().unwrap_or(0);
        let per_row = match self {
            Self::KaplanMeier | Self::NearestNeighbour { .. } => levels,
            Self::ChamblessDiao | Self::HeagertyZheng => 200,
            _ => 20,
        };
        cohort.len().saturating_mul(per_row)
    }
}

impl Target {
    /// How many rows end by the horizon. An error if the statistic is undefined on this cohort.
    pub(super) fn prepare(self, cohort: &Cohort) -> Result<usize> {
        use Statistic::*;
        if !matches!(self.statistic, Auc | Brier | AtCut { .. }) {
            cohort.require_no_strata()?;
            if !matches!(self.statistic, Harrell | Uno) {
                cohort.require_one_kind_of_event()?;
            }
        }
        require!(
            !matches!(self.statistic, KaplanMeier | NearestNeighbour { .. })
                || self.statistic.cost(cohort) <= MOST_STEPS,
            "This estimator reads every row for each distinct score, and rows times scores may be at most {MOST_STEPS}. Round the score, or use the default estimator."
        );
        match self.statistic {
            Harrell | Uno | HeagertyZheng => {
                let ended = cohort.cases_by(self.horizon)?;
                cohort.require_pairs(ended).map(|()| ended)
            }
            Brier => cohort.ended_by(self.horizon),
            _ => cohort
                .require_both_classes(self.horizon)
                .and_then(|()| cohort.ended_by(self.horizon)),
        }
    }

    /// NaN in a resample whose follow-up does not reach the horizon.
    pub(super) fn value(self, sample: Sample, ended: usize) -> Result<f64> {
        let ranking = sample.cohort.ranking(self.score)?;
        let at_horizon = |of: &dyn Fn(Horizon) -> Result<f64>| match Horizon::new(sample, ended)? {
            at if at.censoring.runs_out => Ok(f64::NAN),
            at => of(at),
        };
        match self.statistic {
            Statistic::Auc => at_horizon(&|at| Ok(at.bare_curve(ranking)?.totals.area)),
            Statistic::Brier => at_horizon(&|at| Ok(at.of_everyone().brier(ranking))),
            Statistic::AtCut { indicator, cut, prevalence } => {
                at_horizon(&|at| Ok(indicator.value(&at.cells(ranking, cut), prevalence)))
            }
            Statistic::Harrell => Pairs::new(sample, ranking, ended, false)?.value(),
            Statistic::Uno => Pairs::new(sample, ranking, ended, true)?.value(),
            Statistic::KaplanMeier => Ok(conditional::kaplan_meier(sample, ranking, ended)),
            Statistic::NearestNeighbour { span } => {
                Ok(conditional::nearest_neighbour(sample, ranking, ended, span))
            }
            Statistic::ChamblessDiao => cox::chambless_diao(sample, ranking, ended),
            Statistic::HeagertyZheng => {
                Ok(cox::IncidentAreas::new(sample, ranking, ended)?.integral())
            }
        }
    }

    /// None for the estimators whose only standard error is the bootstrap's.
    pub(super) fn measure(
        self,
        cohort: &Cohort,
        ended: usize,
        design: &Design,
    ) -> Result<Option<Measured>> {
        let (sample, ranking) = (cohort.sample(), cohort.ranking(self.score)?);
        let correction = self.statistic.correction();
        let area = |influence: &Influence, sizes: Sizes| {
            let ties = || sample.chance_of_a_tie(ranking, ended);
            design.area(influence, sizes, correction, ties).map(Box::new)
        };
        let (measure, influence): (Box<dyn Measure>, _) = match self.statistic {
            Statistic::Auc => {
                let at = Horizon::new(sample, ended)?;
                let influence = at.influence_on_area(ranking)?;
                (area(&influence, at.sizes())?, influence)
            }
            Statistic::Harrell | Statistic::Uno => {
                let pairs =
                    Pairs::new(sample, ranking, ended, matches!(self.statistic, Statistic::Uno))?;
                let (influence, sizes) = pairs.influence()?;
                (area(&influence, sizes)?, influence)
            }
            Statistic::Brier => {
                let at = Horizon::new(sample, ended)?.of_everyone();
                let (brier, influence) = at.measured_brier(design, ranking)?;
                (Box::new(brier), influence)
            }
            Statistic::AtCut { indicator, cut, prevalence } => {
                let at = Horizon::new(sample, ended)?;
                let reading = Reading::new(at.table(ranking, cut)?, indicator, prevalence);
                let influence =
                    at.influence_on_cells(ranking, cut, reading.value(), reading.slopes())?;
                (
                    Box::new(with_variance(reading, design.variance(&influence, correction)?)),
                    influence,
                )
            }
            _ => return Ok(None),
        };
        Ok(Some(Measured { measure, influence }))
    }
}

impl Cohort {
    pub fn estimate(
        &self,
        target: Target,
        method: Method,
        confidence: Confidence,
    ) -> Result<Estimate> {
        let ended = target.prepare(self)?;
        let design = Design::new(self, ended);
        let Some(Measured { measure, influence }) = target.measure(self, ended, &design)? else {
            require!(method == Method::Auto, "{NO_FORMULA}");
            let (value, method) =
                (target.value(self.sample(), ended)?, target.statistic.name().into());
            return Ok(Estimate {
                value,
                se: f64::NAN,
                limits: NO_LIMITS,
                method,
                notes: vec![NO_FORMULA.into()],
            });
        };
        let mut estimate = measure.estimate(confidence);
        if !estimate.se.is_nan() {
            estimate.se = target.statistic.published_variance(&design, &influence)?.sqrt();
        }
        if method == Method::Wald {
            estimate.limits = wald(estimate.value, estimate.se, confidence.z, measure.range());
            estimate.method = "Wald".into();
            if estimate.se == 0.0 {
                estimate.notes.push("The estimated variance is 0, so this interval has no width and understates the uncertainty.".into());
            }
        }
        target.statistic.label([&mut estimate.method]);
        Ok(estimate)
    }

    /// Each on a thread of its own.
    pub fn estimates(
        &self,
        targets: &[Target],
        method: Method,
        confidence: Confidence,
    ) -> Result<Vec<Estimate>> {
        threads::map(targets, |&target| self.estimate(target, method, confidence))
            .into_iter()
            .collect()
    }

    pub(super) fn require_pairs(&self, ended: usize) -> Result<()> {
        let first = self.fate[..ended].iter().position(|&fate| fate == Fate::Case);
        let Some(first) = first else {
            return Err(Error::Input("There are no events, so there are no pairs to compare. Check the event, and any horizon.".into()));
        };
        require!(
            (first + 1..self.len()).any(|row| !self.is_tied_case(row))
                || (self.competing_are_controls && self.fate[..first].contains(&Fate::Competing)),
            "Nobody outlasts an event, so there are no pairs to compare. Check the times and the event."
        );
        Ok(())
    }

    pub(super) fn require_no_strata(&self) -> Result<()> {
        require!(
            self.strata.is_none(),
            "Censoring strata are not supported here, only by the 'ipcw' AUC, the indicators, the Brier score and calibration. Leave them out, or use one of those."
        );
        Ok(())
    }

    pub(super) fn require_one_kind_of_event(&self) -> Result<()> {
        require!(
            !self.fate.contains(&Fate::Competing),
            "This estimator does not allow for competing events. Use the 'ipcw' AUC at a horizon, or Harrell's or Uno's concordance."
        );
        Ok(())
    }
}

pub(super) const NO_FORMULA: &str = "This estimator has no formula for its standard error. For an interval or a test, use method='bootstrap'.";
