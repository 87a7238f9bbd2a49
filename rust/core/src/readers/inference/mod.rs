//! From figures of merit and their covariances to intervals and tests.

mod anova;
mod dbm;
mod gallas;
mod rivals;
mod unpooled;

pub use anova::{Anova, Fixed, Readers, Rules, Source};
pub use gallas::{Gallas, Moments};
pub use rivals::{Groups, against_algorithm, between_groups};

use super::merit::Merit;
use super::work;
use crate::Result;
use crate::compare::{Adjustment, Alternative, Hypothesis, Test};
use crate::distributions::{f_tail, t_cdf};
use crate::estimate::{Confidence, Estimate, Limits, NO_LIMITS, wald};

/// A variance this small is rounding: every reader, or every case, gave the same answer.
const NO_VARIANCE: f64 = 1e-26;

/// A mean over readers, or a difference of two.
#[derive(Debug, Clone, Copy)]
pub struct Contrast {
    pub value: f64,
    pub variance: f64,
    pub df: f64,
}

/// A way to find the variances of the means of several arms, such as modalities.
pub trait Arms {
    fn count(&self) -> usize;
    fn mean(&self, arm: usize) -> Contrast;
    fn difference(&self, arms: [usize; 2]) -> Contrast;
    /// F for no difference at all, and its denominator's degrees of freedom, if there is such a test.
    fn omnibus(&self) -> Option<[f64; 2]> {
        None
    }
    /// The degrees of freedom with which t is looked up.
    fn looked_up(&self, df: f64) -> f64 {
        df
    }
}

/// A line of a table of results.
#[derive(Debug, Clone)]
pub struct Row {
    /// The codes of what it is about.
    pub place: Vec<usize>,
    pub df: f64,
    pub test: Test,
    pub adjusted_pvalue: f64,
}

/// The one test that answers a question.
#[derive(Debug, Clone)]
pub struct Verdict {
    pub statistic: f64,
    pub pvalue: f64,
    /// Two for F and chi-square, and one for t.
    pub df: Vec<f64>,
    pub name: String,
    /// The estimate that it is about. Of several differences, the one furthest from none.
    pub row: Row,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Asked {
    pub hypothesis: Hypothesis,
    pub confidence: Confidence,
    pub adjustment: Adjustment,
    /// The values that the figure of merit can take.
    pub range: Limits,
    /// Gives a mean over readers the interval that one reader's value has, which keeps its level
    /// near the end of the range.
    pub widen_as: Option<Merit>,
}

impl Contrast {
    pub fn se(&self) -> f64 {
        if self.variance.abs() < NO_VARIANCE { 0.0 } else { self.variance.sqrt() }
    }

    fn deviate(&self, null: f64) -> f64 {
        match self.se() {
            0.0 if (self.value - null).abs() < NO_VARIANCE.sqrt() => 0.0,
            0.0 => f64::NAN,
            se => (self.value - null) / se,
        }
    }

    fn note(&self) -> Option<String> {
        let why = match self.se() {
            0.0 => "is 0, since the readers or the cases agree exactly",
            _ if self.variance < 0.0 => "is negative, as an unbiased one can be",
            se if se.is_nan() => "needs at least two readers",
            _ => return None,
        };
        Some(format!("There is no interval: the estimate of the variance {why}."))
    }
}

impl Asked {
    fn test(
        &self,
        contrast: Contrast,
        df: f64,
        null: f64,
        alternative: Alternative,
        range: Limits,
    ) -> Test {
        let (value, se) = (contrast.value, contrast.se());
        // A difference of none has the same p-value with any degrees of freedom.
        let df = if se > 0.0 { df } else { f64::INFINITY };
        let limits = if se > 0.0 {
            wald(value, se, self.confidence.with_df(df).z, range)
        } else {
            NO_LIMITS
        };
        let notes = Vec::from_iter(contrast.note());
        let estimate = Estimate { value, se, limits, method: "t".into(), notes };
        Test::of_deviate("t", contrast.deviate(null), df, alternative, estimate)
    }

    /// Each arm's mean, with the published test against `null` if that is a number.
    pub fn means(
        &self,
        arms: &dyn Arms,
        readers: &Anova,
        null: f64,
        place: impl Fn(usize) -> Vec<usize>,
    ) -> Vec<Row> {
        let alternative =
            if arms.count() == 1 { self.hypothesis.alternative } else { Alternative::TwoSided };
        let row = |arm| {
            let mean = arms.mean(arm);
            let df = arms.looked_up(mean.df);
            let mut test = self.test(mean, df, null, alternative, self.range);
            if let Some(merit) = self.widen_as.filter(|_| mean.se() >= 0.0) {
                widen(&mut test, readers.limits(arm, mean, merit, self.confidence), null);
            }
            Row { place: place(arm), df: mean.df, adjusted_pvalue: test.pvalue, test }
        };
        (0..arms.count()).map(row).collect()
    }

    /// `df` is the one with which t is looked up.
    pub fn difference(&self, contrast: Contrast, df: f64, place: Vec<usize>) -> Result<Row> {
        let (span, unbounded) = (self.range[1] - self.range[0], [f64::NEG_INFINITY, f64::INFINITY]);
        let test = self.test(contrast, df, 0.0, self.hypothesis.alternative, unbounded);
        let test = self.hypothesis.by_t(test, [-span, span], df)?;
        Ok(Row { place, df: contrast.df, adjusted_pvalue: test.pvalue, test })
    }

    pub fn differences(
        &self,
        arms: &dyn Arms,
        place: impl Fn([usize; 2]) -> Vec<usize>,
    ) -> Result<Vec<Row>> {
        let row = |pair| {
            let difference = arms.difference(pair);
            self.difference(difference, arms.looked_up(difference.df), place(pair))
        };
        let mut rows = work::pairs(arms.count()).map(row).collect::<Result<Vec<_>>>()?;
        self.adjust(&mut rows);
        Ok(rows)
    }

    pub fn adjust(&self, rows: &mut [Row]) {
        self.adjustment.apply(rows.iter_mut().map(|row| &mut row.adjusted_pvalue));
    }

    /// A single row's test, as the F that is published. A one-sided p-value goes by its signed root.
    pub fn verdict_of(&self, row: &Row) -> Verdict {
        let Test { statistic, pvalue, method, notes, .. } = row.test.clone();
        let (statistic, df, name) = match self.hypothesis.has_margin() {
            true => (statistic, vec![row.df], method),
            false => (statistic * statistic, vec![1.0, row.df], f_name(row.df).into()),
        };
        Verdict { statistic, pvalue, df, name, row: row.clone(), notes }
    }

    /// Whether the arms differ. `rows` are their differences.
    pub fn verdict(&self, arms: &dyn Arms, rows: &[Row]) -> Verdict {
        if let [row] = rows {
            return self.verdict_of(row);
        }
        let contrasts = Vec::from_iter(work::pairs(arms.count()).map(|pair| arms.difference(pair)));
        let tails =
            contrasts.iter().map(|it| 2.0 * t_cdf(-it.deviate(0.0).abs(), arms.looked_up(it.df)));
        let (clearest, tail) = tails
            .enumerate()
            .filter(|(_, tail)| !tail.is_nan())
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or((0, f64::NAN));
        let (contrast, row) = (contrasts[clearest], rows[clearest].clone());
        let mut notes = row.test.estimate.notes.clone();
        if self.hypothesis != Alternative::TwoSided.into() {
            notes.push("This test is of any difference. The alternative and the margin apply to each pair.".into());
        }
        let above = arms.count() as f64 - 1.0;
        let (statistic, pvalue, df, name) = match arms.omnibus() {
            Some([f, below]) => {
                let f = if contrast.se() > 0.0 { f } else { f64::NAN };
                let statistic = if below.is_infinite() { f * above } else { f };
                (statistic, f_tail(f, above, below), vec![above, below], f_name(below))
            }
            None => {
                let pvalue = (tail * rows.len() as f64).clamp(0.0, 1.0);
                (
                    contrast.deviate(0.0).powi(2),
                    pvalue,
                    vec![1.0, contrast.df],
                    "F of the clearest pair, Bonferroni",
                )
            }
        };
        Verdict { statistic, pvalue, df, name: name.into(), row, notes }
    }
}

/// Gives a mean these limits. Its test stays as published, so the two can disagree.
fn widen(test: &mut Test, limits: Limits, null: f64) {
    let holds = |[low, high]: Limits| low <= null && null <= high;
    let published = std::mem::replace(&mut test.estimate.limits, limits);
    let note = if test.pvalue.is_nan() && test.estimate.se == 0.0 {
        Some("Nothing in the sample varies, so there is no test. Judge by the interval.")
    } else {
        (test.estimate.se > 0.0 && holds(published) != holds(limits)).then_some(
            "The published test and the interval disagree. Trust the interval, which allows for the ends of the scale.",
        )
    };
    test.notes = Vec::from_iter(note.map(String::from));
    test.estimate.notes.clear();
}

fn f_name(df_below: f64) -> &'static str {
    if df_below.is_infinite() { "chi-square" } else { "F" }
}
