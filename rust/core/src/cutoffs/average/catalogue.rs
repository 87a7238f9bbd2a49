//! The averages by name: each end's mean predictive value, in four forms.

use crate::Result;
use crate::error::choose;
use crate::estimate::Limits;
use crate::input::{CASE, CONTROL};
use crate::machine::lanes::Real;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum End {
    Low,
    High,
}

impl End {
    /// Turns `[controls, cases]` into `[hits, misses]`, and back.
    #[inline(always)]
    pub fn turn<T: Copy>(self, pair: [T; 2]) -> [T; 2] {
        match self {
            Self::Low => [pair[CONTROL], pair[CASE]],
            Self::High => [pair[CASE], pair[CONTROL]],
        }
    }

    /// The level that lies so many steps in from this end.
    #[inline(always)]
    pub fn level(self, step: usize, levels: usize) -> usize {
        if self == Self::High { levels - 1 - step } else { step }
    }

    pub fn focus(self) -> &'static str {
        match self {
            Self::Low => "low-risk",
            Self::High => "high-risk",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Form {
    Share,
    Reciprocal,
    Odds,
    /// The part of the way from the base rate to 1 that the share has come.
    Skill,
    /// The same for the misses per hit, on their way to 0.
    SkillOfOdds,
}

pub struct Average {
    pub name: &'static str,
    pub label: &'static str,
    pub end: End,
    form: Form,
    pub meaning: &'static str,
    pub limitation: &'static str,
}

/// In what follows `mean` is the mean predictive value and `base` the hits' share of everyone.
/// Each comes with its complement, which keeps its digits when the share is close to 1.
impl Average {
    pub fn named(name: &str) -> Result<&'static Self> {
        choose("an average", name, &AVERAGES.each_ref().map(|average| (average.name, average)))
    }

    #[inline(always)]
    pub fn value<T: Real>(&self, [mean, rest]: [T; 2], [base, others]: [T; 2]) -> T {
        let one = T::from(1.0);
        match self.form {
            Form::Share => mean,
            Form::Reciprocal => one / mean,
            Form::Odds => mean / rest,
            Form::Skill => one - rest / others,
            Form::SkillOfOdds => one - (rest * base) / (mean * others),
        }
    }

    /// The derivative by the mean, and the derivative by the base as a multiple of that.
    #[inline(always)]
    pub fn slopes<T: Real>(&self, [mean, rest]: [T; 2], [base, others]: [T; 2]) -> (T, T) {
        let (zero, one) = (T::from(0.0), T::from(1.0));
        match self.form {
            Form::Share => (one, zero),
            Form::Reciprocal => (zero - one / (mean * mean), zero),
            Form::Odds => (one / (rest * rest), zero),
            Form::Skill => (one / others, zero - rest / others),
            Form::SkillOfOdds => {
                (base / (others * mean * mean), zero - (mean * rest) / (base * others))
            }
        }
    }

    /// The mean that has, at the base `to`, the value that this one has at the base `from`.
    pub(super) fn rebased(&self, [mean, rest]: [f64; 2], from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let [hits, misses] = [mean * (to[0] / from[0]), rest * (to[1] / from[1])];
        match self.form {
            Form::Share | Form::Reciprocal | Form::Odds => [mean, rest],
            Form::Skill => [1.0 - misses, misses],
            Form::SkillOfOdds => [hits, misses].map(|part| part / (hits + misses)),
        }
    }

    pub fn range(&self) -> Limits {
        match self.form {
            Form::Share => [0.0, 1.0],
            Form::Reciprocal => [1.0, f64::INFINITY],
            Form::Odds => [0.0, f64::INFINITY],
            Form::Skill | Form::SkillOfOdds => [f64::NEG_INFINITY, 1.0],
        }
    }

    /// Whether a better score has a lower value.
    pub fn falls(&self) -> bool {
        self.form == Form::Reciprocal
    }
}

/// Each end's forms stand together, the mean itself first.
pub static AVERAGES: [Average; 8] = [
    Average {
        name: "average_ppv",
        label: "Average PPV",
        end: End::High,
        form: Form::Share,
        meaning: "The PPV with the cut-off at the score of someone who had the outcome, averaged over all who had it.",
        limitation: "It follows the base rate, which is what a useless score gives in a large sample; in a small one it gives more. It does not show whether stated risks are right.",
    },
    Average {
        name: "average_nnd",
        label: "NND at the average PPV",
        end: End::High,
        form: Form::Reciprocal,
        meaning: "How many people would be detained to prevent one outcome, at the average PPV.",
        limitation: "It describes no single cut-off and holds for one base rate. What number is acceptable is a moral question.",
    },
    Average {
        name: "ppv_skill",
        label: "PPV skill",
        end: End::High,
        form: Form::Skill,
        meaning: "The average PPV, rescaled so that betting the base rate is 0 and perfection is 1.",
        limitation: "Rescaling fixes the two ends only: the same score has less skill where the outcome is rarer. Noise scores above 0 in small samples.",
    },
    Average {
        name: "nnd_skill",
        label: "NND skill",
        end: End::High,
        form: Form::SkillOfOdds,
        meaning: "The share of needless detentions per outcome prevented that the score saves, against betting the base rate.",
        limitation: "When the outcome is rare it can be high while most detentions are still needless. Noise scores above 0 in small samples.",
    },
    Average {
        name: "average_npv",
        label: "Average NPV",
        end: End::Low,
        form: Form::Share,
        meaning: "The NPV of those who score no higher than someone who did not have the outcome, averaged over all who did not.",
        limitation: "When the outcome is rare it is high for any score, even a useless one. It does not show whether stated risks are right.",
    },
    Average {
        name: "average_nsd",
        label: "NSD at the average NPV",
        end: End::Low,
        form: Form::Odds,
        meaning: "How many people could be discharged for each one who has the outcome, at the average NPV.",
        limitation: "It describes no single cut-off and holds for one base rate. One outcome among the lowest scores moves it a long way.",
    },
    Average {
        name: "npv_skill",
        label: "NPV skill",
        end: End::Low,
        form: Form::Skill,
        meaning: "The average NPV, rescaled so that betting the base rate is 0 and perfection is 1.",
        limitation: "Rescaling fixes the two ends only: the same score has more skill where the outcome is rarer. With few outcomes it is imprecise.",
    },
    Average {
        name: "nsd_skill",
        label: "NSD skill",
        end: End::Low,
        form: Form::SkillOfOdds,
        meaning: "The share of outcomes per safe discharge that the score avoids, against betting the base rate.",
        limitation: "When the outcome is rare it says much the same as the NPV skill. With few outcomes it is imprecise.",
    },
];
