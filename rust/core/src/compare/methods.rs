//! Which method suits which statistic and design. Every refusal is worded from this one table.

use super::paired::{self, McNemar};
use super::{Difference, HomogeneityMethod, Hypothesis, Samples, Test, hanley, ratio};
use crate::estimate::Confidence;
use crate::statistic::Statistic;
use crate::table::Indicator;
use crate::{Curve, Error, Result};

pub struct Method {
    pub name: &'static str,
    statistics: Statistics,
    /// Whether it compares scores on the same people, and whether curves of different people.
    designs: [bool; 2],
    /// What it can allow for: any of [`WEIGHTS_AND_CLUSTERS`], [`PREVALENCE`], [`SEVERAL`] and [`MARGIN`].
    takes: u8,
    /// None for those that resample, which have a module of their own.
    run: Option<fn(&Question) -> Result<Test>>,
}

enum Statistics {
    Only(&'static [&'static str]),
    Except(&'static [&'static str]),
}
use Statistics::{Except, Only};

const ANY: Statistics = Except(&[]);
const AUC: Statistics = Only(&["auc"]);
/// Shares of people who are the same whichever score rates them.
const FIXED_SHARES: Statistics = Only(&["sensitivity", "specificity", "accuracy"]);
const PREDICTIVE: Statistics = Only(&["ppv", "npv"]);
const LIKELIHOOD_RATIOS: Statistics = Only(&["lr_positive", "lr_negative"]);
/// What is never negative, and so has a logarithm. AUCs are compared by their difference only.
const POSITIVE: Statistics =
    Except(&["auc", "partial_auc", "youden", "ppv_skill", "nnd_skill", "npv_skill", "nsd_skill"]);
const DOR: Statistics = Only(&["dor"]);

const PAIRED: [bool; 2] = [true, false];
const INDEPENDENT: [bool; 2] = [false, true];
const EITHER: [bool; 2] = [true, true];

const PLAIN: u8 = 0;
const WEIGHTS_AND_CLUSTERS: u8 = 1;
const PREVALENCE: u8 = 2;
/// More than two curves at once.
const SEVERAL: u8 = 4;
/// Equivalence and non-inferiority, which need an interval of the method's own.
const MARGIN: u8 = 8;
const ANY_DATA: u8 = WEIGHTS_AND_CLUSTERS | PREVALENCE;

const fn analytic(
    name: &'static str,
    statistics: Statistics,
    designs: [bool; 2],
    takes: u8,
    run: fn(&Question) -> Result<Test>,
) -> Method {
    Method { name, statistics, designs, takes, run: Some(run) }
}

const fn resampled(name: &'static str, designs: [bool; 2], takes: u8) -> Method {
    Method { name, statistics: ANY, designs, takes, run: None }
}

#[rustfmt::skip]
static METHODS: [Method; 28] = [
    analytic("auto", ANY, EITHER, ANY_DATA | SEVERAL | MARGIN, |q| q.mover()),
    analytic("delong", AUC, EITHER, ANY_DATA | SEVERAL | MARGIN, |q| q.wald("DeLong")),
    analytic("wald", Except(&["auc"]), EITHER, ANY_DATA | SEVERAL | MARGIN, |q| q.wald("Wald")),
    analytic("hanley-mcneil", AUC, EITHER, MARGIN, hanley::by_pearson),
    analytic("hanley-mcneil-kendall", AUC, PAIRED, MARGIN, hanley::by_kendall),
    analytic("mcnemar", FIXED_SHARES, PAIRED, MARGIN, |q| McNemar::Plain.test(q)),
    analytic("mcnemar-corrected", FIXED_SHARES, PAIRED, PLAIN, |q| McNemar::Corrected.test(q)),
    analytic("mcnemar-exact", FIXED_SHARES, PAIRED, PLAIN, |q| McNemar::Exact.test(q)),
    analytic("mcnemar-midp", FIXED_SHARES, PAIRED, PLAIN, |q| McNemar::MidP.test(q)),
    analytic("leisenring-wald", PREDICTIVE, PAIRED, WEIGHTS_AND_CLUSTERS | MARGIN, ratio::leisenring),
    analytic("leisenring-score", PREDICTIVE, PAIRED, WEIGHTS_AND_CLUSTERS, paired::leisenring),
    analytic("kosinski", PREDICTIVE, PAIRED, PLAIN, paired::kosinski),
    analytic("moskowitz-pepe", PREDICTIVE, PAIRED, WEIGHTS_AND_CLUSTERS | MARGIN, |q| ratio::log(q, "Moskowitz-Pepe")),
    analytic("gu-pepe", LIKELIHOOD_RATIOS, PAIRED, WEIGHTS_AND_CLUSTERS | MARGIN, |q| ratio::log(q, "Gu-Pepe")),
    analytic("log", POSITIVE, EITHER, ANY_DATA | MARGIN, |q| ratio::log(q, "Wald, log scale")),
    analytic("breslow-day", DOR, INDEPENDENT, PLAIN, |q| ratio::homogeneity(q, HomogeneityMethod::BreslowDay)),
    analytic("tarone", DOR, INDEPENDENT, PLAIN, |q| ratio::homogeneity(q, HomogeneityMethod::Tarone)),
    resampled("bootstrap", EITHER, ANY_DATA | MARGIN),
    resampled("bootstrap-percentile", EITHER, ANY_DATA | MARGIN),
    resampled("bootstrap-basic", EITHER, ANY_DATA | MARGIN),
    resampled("bootstrap-bca", EITHER, ANY_DATA | MARGIN),
    resampled("bootstrap-studentized", EITHER, ANY_DATA | MARGIN),
    resampled("permutation", PAIRED, ANY_DATA),
    resampled("permutation", INDEPENDENT, PREVALENCE),
    resampled("permutation-studentized", PAIRED, ANY_DATA),
    resampled("permutation-studentized", INDEPENDENT, PREVALENCE),
    Method { statistics: AUC, ..resampled("venkatraman", PAIRED, WEIGHTS_AND_CLUSTERS) },
    Method { statistics: AUC, ..resampled("venkatraman", INDEPENDENT, PLAIN) },
];

/// What a method has to suit.
struct Setting {
    statistic: &'static str,
    paired: bool,
    needs: u8,
}

impl Method {
    /// The method of this name for two curves, or why it does not suit them and which ones do.
    pub fn for_two(
        name: &str,
        samples: Samples,
        statistic: Statistic,
        hypothesis: Hypothesis,
    ) -> Result<&'static Self> {
        let paired = matches!(samples, Samples::Paired(_));
        let needs = if hypothesis.has_margin() { MARGIN } else { PLAIN };
        Self::find(name, &Setting::new(samples.curves(), paired, statistic, needs))
    }

    /// The same for a test of several curves at once.
    pub fn for_several(
        name: &str,
        curves: &[&Curve],
        paired: bool,
        statistic: Statistic,
    ) -> Result<&'static Self> {
        Self::find(name, &Setting::new(curves, paired, statistic, SEVERAL))
    }

    /// None if the method resamples.
    pub fn test(
        &self,
        samples: Samples,
        target: &[Statistic],
        hypothesis: Hypothesis,
        confidence: Confidence,
    ) -> Option<Result<Test>> {
        self.run.map(|run| run(&Question { samples, target, hypothesis, confidence }))
    }

    fn find(name: &str, setting: &Setting) -> Result<&'static Self> {
        let suits = |method: &&Self| method.objection(setting).is_none();
        let named = || METHODS.iter().filter(|method| method.name == name);
        named().find(suits).ok_or_else(|| {
            let nearest = named().max_by_key(|method| method.designs[usize::from(!setting.paired)]);
            let objection = nearest.and_then(|method| method.objection(setting));
            let others = METHODS.iter().filter(suits).map(|method| method.name);
            Error::Input(format!(
                "The method '{}' {}. Choose from {}.",
                name.escape_debug(),
                objection.as_deref().unwrap_or("is not known"),
                quoted(others)
            ))
        })
    }

    fn objection(&self, setting: &Setting) -> Option<String> {
        let (statistic, lacks) = (setting.statistic, setting.needs & !self.takes);
        Some(match self.statistics {
            Only(names) if !names.contains(&statistic) => {
                format!("is for {}, not for '{statistic}'", quoted(names.iter().copied()))
            }
            Except(names) if names.contains(&statistic) => format!("is not for '{statistic}'"),
            _ if lacks & SEVERAL != 0 => "compares only two at a time".into(),
            _ if setting.paired && !self.designs[0] => {
                "needs independent samples, so it cannot compare scores on the same people".into()
            }
            _ if !setting.paired && !self.designs[1] => {
                "needs two scores on the same people".into()
            }
            _ if lacks & WEIGHTS_AND_CLUSTERS != 0 => {
                "needs independent rows of equal weight".into()
            }
            _ if lacks & PREVALENCE != 0 => "cannot restate the base rate".into(),
            _ if lacks & MARGIN != 0 => {
                "tests only for no difference, so it takes no margin".into()
            }
            _ => return None,
        })
    }
}

fn quoted(names: impl Iterator<Item = &'static str>) -> String {
    names.map(|name| format!("'{name}'")).collect::<Vec<_>>().join(", ")
}

impl Setting {
    fn new(curves: &[&Curve], paired: bool, statistic: Statistic, mut needs: u8) -> Self {
        if curves.iter().any(|curve| !curve.is_plain()) {
            needs |= WEIGHTS_AND_CLUSTERS;
        }
        let (statistic, prevalence) = match statistic {
            Statistic::Auc => ("auc", None),
            Statistic::Partial(part) => (part.name(), None),
            Statistic::AtCut { indicator, prevalence, .. } => {
                (indicator.name, prevalence.filter(|_| indicator.depends_on_base_rate))
            }
            Statistic::Average { average, prevalence } => (average.name, prevalence),
        };
        if prevalence.is_some() {
            needs |= PREVALENCE;
        }
        Self { statistic, paired, needs }
    }
}

/// What every analytic test of two curves is given.
pub(super) struct Question<'a> {
    pub samples: Samples<'a>,
    pub target: &'a [Statistic],
    pub hypothesis: Hypothesis,
    pub confidence: Confidence,
}

impl Question<'_> {
    pub fn difference(&self) -> Result<Difference> {
        self.samples.difference(self.target)
    }

    /// Each curve with its cut, and the indicator.
    pub fn cuts(&self) -> Result<([(&Curve, usize); 2], &'static Indicator)> {
        match (self.samples.curves(), self.target) {
            (
                &[first, second],
                &[Statistic::AtCut { indicator, cut: a, .. }, Statistic::AtCut { cut: b, .. }],
            ) => Ok(([(first, a), (second, b)], indicator)),
            _ => Err(Error::Input("This test needs two curves and their cut-offs.".into())),
        }
    }

    fn mover(&self) -> Result<Test> {
        self.difference()?.test_of(self.hypothesis, self.confidence)
    }

    fn wald(&self, name: &str) -> Result<Test> {
        self.difference()?.wald_test_of(name, self.hypothesis, self.confidence)
    }
}
