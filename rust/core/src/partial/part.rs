//! Which part of the curve, and on what scale.
//!
//! One rate runs along the range and the other is the curve's height. Every statistic here is the
//! mean height, rescaled, and a point is a range of no width.

use crate::Result;
use crate::error::{choose, require};
use crate::estimate::Limits;
use crate::input::{CASE, CONTROL};

/// Shares this close differ by rounding alone: 7 of 100 is 0.07.
pub(super) const ROUNDING: f64 = 1e-12;
/// A narrower range would be lost in that rounding.
const NARROWEST: f64 = 1e-8;

/// The rate that the range is of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Focus {
    Specificity,
    Sensitivity,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scale {
    Raw,
    /// McClish (1989): 0.5 for the diagonal and 1 for a perfect score.
    McClish,
    /// The mean height. It is Jiang, Metz and Nishikawa's (1996) index for sensitivities up to 1.
    Jiang,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    pub focus: Focus,
    pub range: Limits,
    pub scale: Scale,
}

impl Focus {
    /// The class whose rate runs along the range, then the one whose rate is the height.
    pub fn classes(self) -> [usize; 2] {
        match self {
            Self::Specificity => [CONTROL, CASE],
            Self::Sensitivity => [CASE, CONTROL],
        }
    }

    /// The level that is met at this step, as the rate rises from 0 to 1.
    #[inline(always)]
    pub fn level(self, step: usize, levels: usize) -> usize {
        match self {
            Self::Specificity => step,
            Self::Sensitivity => levels - 1 - step,
        }
    }
}

impl Part {
    pub fn named(focus: &str, range @ [low, high]: Limits, scale: &str) -> Result<Self> {
        let rates = [("specificity", Focus::Specificity), ("sensitivity", Focus::Sensitivity)];
        let scales = [("raw", Scale::Raw), ("mcclish", Scale::McClish), ("jiang", Scale::Jiang)];
        require!(
            0.0 <= low && high <= 1.0 && (low == high || high - low >= NARROWEST),
            "The {focus} runs from {low} to {high}. Give shares from 0 to 1, the lower first and at least {NARROWEST:e} apart."
        );
        let scale = if low == high { Scale::Jiang } else { choose("a scale", scale, &scales)? };
        Ok(Self { focus: choose("a rate", focus, &rates)?, range, scale })
    }

    pub fn is_point(self) -> bool {
        self.width() == 0.0
    }

    /// The AUC, on every scale.
    pub fn is_whole(self) -> bool {
        self.width() == 1.0
    }

    #[inline(always)]
    pub fn width(self) -> f64 {
        self.range[1] - self.range[0]
    }

    /// As users ask for it.
    pub fn name(self) -> &'static str {
        match self.focus {
            _ if !self.is_point() => "partial_auc",
            Focus::Specificity => "sensitivity at a specificity",
            Focus::Sensitivity => "specificity at a sensitivity",
        }
    }

    /// The mean height of the diagonal.
    pub fn chance(self) -> f64 {
        1.0 - (self.range[0] + self.range[1]) / 2.0
    }

    /// The share of the class along the range that lies between its middle and the nearer end.
    pub fn share_beyond(self) -> f64 {
        self.chance().min(1.0 - self.chance())
    }

    /// The statistic's derivative by the mean height.
    pub fn per_height(self) -> f64 {
        match self.scale {
            Scale::Raw => self.width(),
            Scale::McClish => 0.5 / (1.0 - self.chance()),
            Scale::Jiang => 1.0,
        }
    }

    /// The statistic, from the curve's mean height over the range.
    #[inline(always)]
    pub fn of_height(self, height: f64) -> f64 {
        match self.scale {
            Scale::McClish => 1.0 - (1.0 - height) * self.per_height(),
            _ => height * self.per_height(),
        }
    }

    /// The statistic, from the raw area. For a point, that is the height.
    pub fn standardize(self, raw: f64) -> f64 {
        self.of_height(if self.is_point() { raw } else { raw / self.width() })
    }

    /// The slope of [`Self::standardize`].
    pub fn stretch(self) -> f64 {
        if self.is_point() { 1.0 } else { self.per_height() / self.width() }
    }

    /// From the weights of the controls and of the cases at each level, lowest first. Points are
    /// joined by straight lines. NaN if a class is empty.
    pub fn value(self, weights: [&[f64]; 2]) -> f64 {
        let [along, up] = self.focus.classes().map(|class| weights[class]);
        let [all_along, all_up]: [f64; 2] = [along, up].map(|weights| weights.iter().sum());
        if all_along == 0.0 {
            return f64::NAN;
        }
        let (mut passed, mut credit) = (0.0, 0.0);
        for level in (0..along.len()).map(|step| self.focus.level(step, along.len())) {
            if up[level] > 0.0 {
                credit += up[level] * self.credit(passed / all_along, along[level] / all_along);
            }
            passed += along[level];
        }
        self.of_height((credit / all_up).min(1.0))
    }

    /// What one person adds to the mean height: the share of the range over which they are rated
    /// rightly. The rate stands at `start` before their level, and ties spread them over `span`.
    ///
    /// At a point where the curve is vertical, this gives the best height.
    #[inline(always)]
    pub fn credit(self, start: f64, span: f64) -> f64 {
        let ([low, high], end) = (self.range, start + span);
        let (from, to) = (start.max(low).min(high), end.max(low).min(high));
        let per_width = if high > low { 1.0 / (high - low) } else { 0.0 };
        let beyond = (end - start.max(high)).max(0.0);
        let spread = ((to - from) * ((from + to) / 2.0 - low) * per_width + beyond) / (end - start);
        let untied = if end > start { spread } else { (from - low) * per_width };
        if start >= high - ROUNDING { 1.0 } else { untied }
    }
}
