//! The figures of merit by name.

use super::{Fitted, Merit, NOISE, SIGNAL, Summary, View};
use crate::Result;
use crate::error::{choose, require};
use crate::partial::Part;

/// Where on the curve a figure of merit is taken.
#[derive(Debug, Clone, Copy)]
pub enum Setting {
    Whole,
    Part(Part),
    Threshold(f64),
    /// A false-positive fraction, or false marks for each case.
    Noise(f64),
}

impl Merit {
    pub fn named(name: &str, setting: Setting, model: Option<&str>) -> Result<Self> {
        let afroc = |weighted, all_cases| View::Afroc { weighted, all_cases };
        let froc = View::Froc { all_cases: true };
        let views = [
            ("auc", View::Roc),
            ("partial_auc", View::Roc),
            ("sensitivity", View::Roc),
            ("specificity", View::Roc),
            ("lroc", View::Lroc),
            ("correct_localization", View::Lroc),
            ("afroc", afroc(false, false)),
            ("wafroc", afroc(true, false)),
            ("afroc1", afroc(false, true)),
            ("wafroc1", afroc(true, true)),
            ("froc", froc),
            ("lesion_fraction", froc),
            ("false_marks", froc),
            ("false_marks_normal", View::Froc { all_cases: false }),
        ];
        let view = choose("a figure of merit", name, &views)?;
        let rate = |side, threshold, rest| Summary::Rate { side, threshold, rest };
        let summary = match (name, setting) {
            (_, Setting::Whole) => Summary::Area,
            (_, Setting::Part(part)) => Summary::Part(part),
            ("specificity", Setting::Threshold(at)) => rate(NOISE, at, true),
            ("false_marks" | "false_marks_normal", Setting::Threshold(at)) => {
                rate(NOISE, at, false)
            }
            (_, Setting::Threshold(at)) => rate(SIGNAL, at, false),
            ("lroc" | "froc", Setting::Noise(noise)) => Summary::AreaUpTo(noise),
            // Where an LROC curve is vertical, the published figure takes its foot.
            (_, Setting::Noise(noise)) => Summary::Height { noise, furthest: view != View::Lroc },
        };
        let merit = Self { view, summary };
        let Some(model) = model else { return Ok(merit) };
        require!(
            view == View::Roc && merit.only_side().is_none(),
            "A model is fitted for an ROC area, a partial area, or one rate at a fixed value of the other. Leave out `model`."
        );
        Ok(Self {
            view,
            summary: Summary::Fitted(Fitted { model: model.parse()?, part: merit.part() }),
        })
    }
}
