//! Intervals for the AUC.

use std::str::FromStr;

use super::{Area, hanley, unseen_variance};
use crate::distributions::boundary;
use crate::error::choose;
use crate::estimate::{
    Confidence, Estimate, Limits, Measure, NO_LIMITS, is_below, union, wald, wilson,
};
use crate::{Curve, Error, Result};

/// With fewer people than this on the wrong side, DeLong's variance is too uncertain to go by.
const FEW: f64 = 5.0;
/// From this many people on the wrong side, clusters are charged for in full. By simulation.
const CROWD: f64 = 9.0;
/// Kish's size of a handful of people overcharges for their weights, since Newcombe's interval is
/// only a floor. They regain this many times the unevenness that both classes show. By simulation.
const REGAINED: f64 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AreaMethod {
    /// The logit interval, widened in small or lopsided samples.
    Auto,
    /// The Wald interval with DeLong's variance.
    DeLong,
    Logit,
    Newcombe,
    /// The Wald interval with Hanley and McNeil's variance, as if the scores were exponential.
    HanleyMcNeil,
    /// The same with its two terms taken from the data.
    HanleyMcNeilEmpirical,
}

impl FromStr for AreaMethod {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let methods = [
            ("auto", Self::Auto),
            ("delong", Self::DeLong),
            ("logit", Self::Logit),
            ("newcombe", Self::Newcombe),
            ("hanley-mcneil", Self::HanleyMcNeil),
            ("hanley-mcneil-empirical", Self::HanleyMcNeilEmpirical),
        ];
        choose("a method for the AUC's interval", name, &methods)
    }
}

impl Area {
    /// With the variance that this method goes by.
    pub fn by(method: AreaMethod, curve: &Curve) -> Result<Self> {
        let area = Self::new(curve)?;
        let variance = match method {
            AreaMethod::HanleyMcNeil => hanley::exponential_variance(curve)?,
            AreaMethod::HanleyMcNeilEmpirical => hanley::empirical_variance(curve)?,
            _ => area.variance,
        };
        Ok(Self { variance, ..area })
    }

    pub fn limits_by(&self, method: AreaMethod, confidence: Confidence) -> Limits {
        if self.value.is_nan() {
            return NO_LIMITS;
        }
        let z = confidence.z;
        match method {
            AreaMethod::DeLong | AreaMethod::HanleyMcNeil | AreaMethod::HanleyMcNeilEmpirical => {
                wald(self.value, self.variance.sqrt(), z, self.range())
            }
            AreaMethod::Logit => self.logit(0.0, confidence.with_df(self.df)),
            AreaMethod::Newcombe => self.newcombe(z, [self.sizes; 2]),
            AreaMethod::Auto => self.widened(self.default_df() * self.relief(), confidence),
        }
    }

    /// The logit interval on these degrees of freedom, with the default's allowances.
    fn widened(&self, df: f64, confidence: Confidence) -> Limits {
        let z = confidence.z;
        let t = confidence.with_df(df);
        // No AUC varies more than a share among the smaller class does.
        let bound = wilson(self.value, self.smaller_size(), z);
        let mut limits = self.logit(0.0, t);
        let unseen = unseen_variance(self.variance, self.step(), confidence);
        if unseen > 0.0 {
            // Near 0 or 1 the logit scale would blow a few more steps up to nearly the whole range.
            let [low, high] = self.logit(unseen, t);
            limits = union(limits, [low.max(bound[0]), high.min(bound[1])]);
        }
        if self.needs_newcombe() {
            // A sample without its few heavy errors lies too far from a half, not too near.
            // At a half, rounding in sums of weights must not choose the side.
            let outward = [self.value < 0.5 - 1e-9, self.value > 0.5 + 1e-9];
            let inward = [0, 1].map(|class| {
                let size = self.sizes[class];
                (size + REGAINED * self.lean.unevenness).min(self.heads()[class])
            });
            let sizes = outward.map(|is| if is { self.heads() } else { inward });
            limits = union(limits, self.newcombe(z, sizes));
        }
        if self.needs_bound() {
            limits = union(limits, bound);
        }
        self.lean.with_stratum(self.value, limits, confidence)
    }

    /// The value, its standard error and its limits, for callers with no time for words.
    pub fn numbers(&self, method: AreaMethod, confidence: Confidence) -> [f64; 4] {
        let [low, high] = self.limits_by(method, confidence);
        [self.value, self.variance.sqrt(), low, high]
    }

    pub fn estimate_by(&self, method: AreaMethod, confidence: Confidence) -> Estimate {
        let variance = if self.clustered { "Obuchowski" } else { "DeLong" };
        let name = match method {
            AreaMethod::DeLong => format!("{variance}, Wald"),
            AreaMethod::Newcombe => "Newcombe".into(),
            AreaMethod::HanleyMcNeil => "Hanley-McNeil, Wald".into(),
            AreaMethod::HanleyMcNeilEmpirical => "Hanley-McNeil empirical, Wald".into(),
            AreaMethod::Auto if self.needs_bound() => {
                format!("{variance}, logit, widened to the largest variance")
            }
            AreaMethod::Auto if self.needs_newcombe() => {
                format!("{variance}, logit, widened to Newcombe's")
            }
            AreaMethod::Auto if unseen_variance(self.variance, self.step(), confidence) > 0.0 => {
                format!("{variance}, logit, widened for ties")
            }
            AreaMethod::Auto | AreaMethod::Logit => format!("{variance}, logit"),
        };
        let (limits, notes) =
            (self.limits_by(method, confidence), Vec::from_iter(self.note(method)));
        Estimate { value: self.value, se: self.variance.sqrt(), limits, method: name, notes }
    }

    /// Why the estimate or its interval falls short, if it does.
    pub fn note(&self, method: AreaMethod) -> Option<String> {
        if self.value.is_nan() {
            Some("The AUC is undefined: it needs both cases and controls.".into())
        } else if self.variance.is_nan() {
            let unit = if self.clustered {
                "clusters with cases and two with controls"
            } else {
                "cases and two controls"
            };
            Some(format!("The variance is undefined: it needs at least two {unit}."))
        } else if self.variance == 0.0 && !matches!(method, AreaMethod::Auto | AreaMethod::Newcombe)
        {
            Some("The estimated variance is 0, so this interval has no width and understates the uncertainty. The default method allows for that.".into())
        } else {
            None
        }
    }

    pub(super) fn smaller_size(&self) -> f64 {
        self.sizes[0].min(self.sizes[1])
    }

    /// The classes' sizes if their weights were equal.
    fn heads(&self) -> [f64; 2] {
        [0, 1].map(|class| self.people[class].max(self.sizes[class]))
    }

    fn needs_newcombe(&self) -> bool {
        // Rounding in sums of weights must not tip a sample that is exactly on the line.
        self.support() < FEW - 1e-9 || self.variance == 0.0 || self.variance.is_nan()
    }

    fn needs_bound(&self) -> bool {
        let [controls, cases] = self.heads();
        let misranked = controls.min(cases) * self.value.min(1.0 - self.value);
        is_below(misranked, 1.0) || self.variance.is_nan()
    }

    /// Newcombe's interval already allows for the few people whom unequal weights leave.
    fn default_df(&self) -> f64 {
        match () {
            () if self.clustered => self.clustered_df,
            () if self.needs_newcombe() => f64::INFINITY,
            () => self.df,
        }
    }

    /// The factor on those degrees of freedom for an area alone. Its variance rests on the people
    /// who are misranked. A few seldom share a cluster, and Newcombe's interval allows for how few
    /// they are. A difference has no such floor under its variance, and gets no relief.
    fn relief(&self) -> f64 {
        let misranked = self.unclustered * self.value.min(1.0 - self.value);
        if self.clustered && self.df > 0.0 { (CROWD / misranked).max(1.0).powi(2) } else { 1.0 }
    }

    fn logit(&self, unseen: f64, confidence: Confidence) -> Limits {
        let area = self.value;
        if self.variance == 0.0 {
            return [area; 2];
        }
        logit_limits(area, self.variances().map(|variance| variance + unseen), confidence)
    }

    /// For the low limit, and for the high one.
    fn variances(&self) -> [f64; 2] {
        let variance = self.inflation * self.variance;
        self.lean.variances(self.value, variance).map(|gain| variance + gain)
    }

    /// Newcombe's (2006) score interval, from Hanley and McNeil's variance made symmetric,
    /// with the classes' sizes for each end.
    fn newcombe(&self, z: f64, sizes: [[f64; 2]; 2]) -> Limits {
        [0, 1].map(|end| {
            let [controls, cases] = sizes[end];
            let (others, scale) = ((controls + cases) / 2.0 - 1.0, z * z / (controls * cases));
            boundary(self.value, end as f64, |t: f64| {
                let spread = 1.0 + others * ((1.0 - t) / (2.0 - t) + t / (1.0 + t));
                (self.value - t).powi(2) <= scale * t * (1.0 - t) * spread
            })
        })
    }
}

/// Wald's interval on the logit scale, with a variance for each end.
pub fn logit_limits(chance: f64, variances: [f64; 2], confidence: Confidence) -> Limits {
    let z = confidence.z / (chance * (1.0 - chance));
    [z * variances[0].sqrt(), -z * variances[1].sqrt()]
        .map(|shift| chance / (chance + (1.0 - chance) * libm::exp(shift)))
}

impl Measure for Area {
    fn value(&self) -> f64 {
        self.value
    }

    fn variance(&self) -> f64 {
        self.variance
    }

    fn range(&self) -> Limits {
        [0.0, 1.0]
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        self.limits_by(AreaMethod::Auto, confidence)
    }

    /// A third of the way to Wald's. Much of two areas' skew cancels, and with the whole of it a
    /// difference misses on one side only, the side opposite to Wald's.
    fn limits_in_difference(&self, confidence: Confidence) -> Limits {
        if self.value.is_nan() {
            return NO_LIMITS;
        }
        let df = self.default_df();
        let (own, z) = (self.widened(df, confidence), confidence.with_df(df).z);
        let [below, above] =
            if self.variance == 0.0 { [0.0; 2] } else { self.variances().map(f64::sqrt) };
        let plain = [self.value - z * below, self.value + z * above];
        [0, 1].map(|end| {
            if plain[end].is_finite() { own[end] + (plain[end] - own[end]) / 3.0 } else { own[end] }
        })
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        self.estimate_by(AreaMethod::Auto, confidence)
    }

    fn support(&self) -> f64 {
        self.smaller_size() * self.value.min(1.0 - self.value)
    }

    fn support_of_bootstrap(&self) -> f64 {
        self.support().min(self.steps())
    }

    fn sizes(&self) -> Option<[f64; 2]> {
        Some(self.sizes)
    }

    fn df(&self) -> f64 {
        self.df
    }
}
