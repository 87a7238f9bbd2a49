//! The expected width of an interval, or the size that makes it narrow enough.

use statrs::function::factorial::ln_binomial;

use super::assumptions::variance;
use super::{Allocation, Assumptions, ByClass};
use crate::Result;
use crate::error::{choose, require};
use crate::estimate::Confidence;
use crate::input::{CASE, CONTROL};
use crate::machine::Watcher;
use crate::table::Proportion;

pub enum Subject {
    Area(Assumptions),
    /// The sensitivity or the specificity at a cut-off, as a share of this class.
    Share {
        class: usize,
        value: f64,
        design_effect: f64,
    },
}

#[derive(Debug, Clone)]
pub struct Precision {
    /// From the low limit to the high one.
    pub width: f64,
    pub sizes: ByClass,
    pub value: f64,
    /// Before rounding, where a formula gave the size.
    pub exact_cases: Option<f64>,
    /// How many were simulated.
    pub studies: usize,
    pub method: &'static str,
}

/// The mean width of a share's default interval over all its binomial outcomes.
fn mean_width(share: f64, people: f64, confidence: Confidence) -> f64 {
    let width = |share: f64| {
        let ([low, high], _) = Proportion::plain(share, people).default_interval(confidence);
        high - low
    };
    let (mean, sd) = (people * share, (people * share * (1.0 - share)).sqrt());
    if sd > 1e3 {
        return width(share);
    }
    let hits = (mean - 8.0 * sd - 8.0).max(0.0) as u64..=(mean + 8.0 * sd + 8.0).min(people) as u64;
    let (mut sum, mut total) = (0.0, 0.0);
    for hits in hits {
        let [x, y] = [hits as f64, people - hits as f64];
        let chance =
            (ln_binomial(people as u64, hits) + x * share.ln() + y * (-share).ln_1p()).exp();
        (sum, total) = (sum + chance * width(x / people), total + chance);
    }
    sum / total
}

/// The width with so many cases, or, without those, the cases for this width.
pub fn precision(
    subject: &Subject,
    (cases, width): (Option<f64>, Option<f64>),
    allocation: Allocation,
    method: &str,
    confidence: Confidence,
    watcher: Watcher,
) -> Result<Precision> {
    let is_wald = choose("a method of planning", method, &[("auto", false), ("wald", true)])?;
    let (value, [lowest, highest], of_one) = match *subject {
        Subject::Area(ref assumed) => (
            assumed.values[0],
            assumed.range(),
            assumed.pilot.unwrap_or_else(|| assumed.of_curves()).first,
        ),
        Subject::Share { class, value, design_effect } => {
            let of_class =
                |other| f64::from(other == class) * design_effect * value * (1.0 - value);
            (value, [0.0, 1.0], [CONTROL, CASE].map(of_class))
        }
    };
    let wald = |of_one, sizes| 2.0 * confidence.z * variance(of_one, sizes).sqrt();
    let mut measure = |sizes: ByClass| -> Result<Precision> {
        let (mut width, mut studies, mut method) = (wald(of_one, sizes), 0, "normal approximation");
        match *subject {
            _ if is_wald => {}
            Subject::Share { class, design_effect, .. } => {
                width =
                    mean_width(value, (sizes[class] / design_effect).round().max(1.0), confidence);
                method = "default interval, exact";
            }
            Subject::Area(ref assumed) => {
                if let Some(sizes) = assumed.simulated_sizes(sizes) {
                    let intervals = assumed.simulate(sizes, confidence, watcher)?;
                    let sum: f64 = intervals.iter().map(|[low, high]| high - low).sum();
                    (studies, method) = (intervals.len(), "default interval, simulated");
                    width *= sum / studies as f64 / wald(assumed.of_curves().first, sizes);
                }
            }
        }
        require!(
            width > 0.0,
            "The conjectured curve has no area to speak of in this range, or all of it. Choose another range."
        );
        Ok(Precision { width, sizes, value, exact_cases: None, studies, method })
    };
    let Some(width) = width else { return measure(allocation.whole(cases.unwrap_or(2.0))) };
    require!(
        width < highest - lowest,
        "The width is {width}, but the statistic only runs from {lowest:.4} to {highest:.4}. Give the whole width in its own units, such as 0.1."
    );
    let (formula, goal) = (|sizes| -wald(of_one, sizes).ln(), -width.ln());
    let found = allocation.fewest(
        formula,
        |sizes| measure(sizes).map(|found| (-found.width.ln(), found)),
        goal,
    )?;
    let is_formula = found.method == "normal approximation";
    Ok(Precision { exact_cases: is_formula.then(|| allocation.solve(formula, goal)), ..found })
}
