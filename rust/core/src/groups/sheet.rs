//! Where one group's answers are written, and what is withheld so that nobody is singled out.

use super::evidence::{Evidence, Size};
use super::findings::{Findings, Subject};
use super::lacking::Lacking;
use super::members::{Headcount, Members};
use super::sampling::Sampling;
use super::study::{Score, Study, Withheld};
use crate::estimate::{Estimate, Measure, NO_LIMITS};
use crate::table::{Cells, INDICATORS, Indicator, Reading, Table, TableMethod};
use crate::{Error, Result};

/// The results of fewer observations on one side of a base rate would give away their outcomes.
const FEWEST_PEOPLE: f64 = 5.0;

/// These are estimated without bias in a group of any size, as comparing many small groups needs.
const COMPARED: [&str; 6] = ["accuracy", "ppv", "npv", "youden", "sensitivity", "specificity"];
const DOR_CORRECTIONS: [(&str, f64); 2] = [("dor_plus_half", 0.5), ("dor_plus_one", 1.0)];
const NARROW_BAND: &str =
    "This cut-off would set a few people apart, in this group or by subtraction in another.";
const NARROW_SIDE: &str = "One side holds so few people that this would give away their outcomes.";

pub struct Sheet<'a> {
    pub study: &'a Study<'a>,
    pub members: &'a Members<'a>,
    /// For each score.
    sampling: &'a [Option<Sampling>],
    withheld: Option<Withheld>,
    findings: &'a mut Findings,
    pub tables: Vec<Cells>,
    pub evidence: Vec<(Subject, Evidence)>,
}

/// A group's 2x2 table, with a yes/no outcome or at a horizon.
pub trait AtCut {
    fn table(&self) -> &Table;
    fn reading(&self, indicator: &'static Indicator) -> Reading;
    /// Each cluster's pull on an indicator that has these derivatives by the cells.
    fn pulls(&self, slopes: Cells) -> Result<Vec<f64>>;
}

impl<'a> Sheet<'a> {
    pub fn new(
        study: &'a Study,
        members: &'a Members,
        sampling: &'a [Option<Sampling>],
        findings: &'a mut Findings,
    ) -> Self {
        let withheld = study.withheld.get(&members.group).cloned();
        Self { study, members, sampling, withheld, findings, tables: vec![], evidence: vec![] }
    }

    pub fn withhold(&mut self, reason: &str) {
        let reason = self.withheld.take().map_or_else(|| reason.into(), |first| first.reason);
        self.withheld = Some(Withheld { reason, keeps_ranking: false });
    }

    pub fn reason(&self, headcount: Headcount) -> Option<String> {
        let lacking = [(headcount.cases, "cases"), (headcount.controls, "controls")];
        self.withheld.as_ref().map(|withheld| withheld.reason.clone()).or_else(|| {
            let (_, class) = lacking.iter().find(|(people, _)| *people == 0.0)?;
            Some(format!("There are no {class}, so the AUC and all that needs them is undefined."))
        })
    }

    /// The answer, or why this group has none. Any other failure stops the work.
    pub fn attempt<T>(&self, answer: impl FnOnce() -> Result<T>) -> Result<Answer<T>> {
        match &self.withheld {
            Some(withheld) => Ok(Err(withheld.reason.clone())),
            None => explained(answer()),
        }
    }

    /// The same for the AUC or Harrell's C, which is no count.
    pub fn attempt_ranking<T>(&self, answer: impl FnOnce() -> Result<T>) -> Result<Answer<T>> {
        match &self.withheld {
            Some(withheld) if withheld.keeps_ranking => explained(answer()),
            _ => self.attempt(answer),
        }
    }

    /// Writes an estimate that needs no cut-off, read from an answer.
    pub fn find<T>(
        &mut self,
        (source, name): (usize, &'static str),
        answer: &Answer<T>,
        read: impl FnOnce(&T) -> Result<Estimate>,
    ) -> Result<()> {
        self.write(Subject { source, cut: None, name }, answer, read)
    }

    fn write<T>(
        &mut self,
        subject: Subject,
        answer: &Answer<T>,
        read: impl FnOnce(&T) -> Result<Estimate>,
    ) -> Result<()> {
        let estimate = match answer {
            Ok(answer) => explained(read(answer))?.unwrap_or_else(undefined),
            Err(reason) => undefined(reason.clone()),
        };
        self.findings.push(self.members.group, subject, &estimate);
        Ok(())
    }

    /// Keeps a measure for comparing the groups, if it has a variance.
    pub fn testify(
        &mut self,
        subject: Subject,
        measure: Box<dyn Measure + Send>,
        size: Size,
        pulls: impl FnOnce() -> Result<Vec<f64>>,
    ) -> Result<()> {
        let evidence = Evidence::new(self.members, measure, size, pulls)?;
        self.evidence.extend(evidence.map(|evidence| (subject, evidence)));
        Ok(())
    }

    /// `everyone` is a table of the whole group, at any cut.
    pub fn base_rate(&mut self, source: usize, everyone: &Answer<impl AtCut>) -> Result<()> {
        let (subject, confidence) =
            (Subject { source, cut: None, name: "base_rate" }, self.study.confidence);
        let base_rate = Indicator::named(subject.name)?;
        let typical = self.typical_weights(subject);
        self.write(subject, everyone, |at| {
            let reading = at.reading(base_rate);
            Ok(match reading.prevalence {
                Some(_) => Estimate { method: "given".into(), ..exact(reading.value()) },
                None => Lacking::new(reading, typical).estimate(confidence),
            })
        })?;
        // It is the same for every score, so it is compared once.
        let rated = self.rated(source, 0);
        everyone.iter().filter(|_| source == 0).try_for_each(|at| self.compare(subject, at, rated))
    }

    /// The table and its indicators at each of a score's cuts.
    pub fn at_cuts<T: AtCut>(
        &mut self,
        (source, score): (usize, &Score),
        at_cut: impl Fn(usize) -> Result<T>,
    ) -> Result<()> {
        let confidence = self.study.confidence;
        let n_cuts = score.cuts.len();
        let are_shown = &score.are_shown[self.members.group as usize * n_cuts..][..n_cuts];
        for (place, &is_shown) in are_shown.iter().enumerate() {
            let at = self.attempt(|| match is_shown {
                true => at_cut(score.cuts[place]),
                false => Err(Error::Input(NARROW_BAND.into())),
            })?;
            self.tables.push(at.as_ref().map_or([f64::NAN; 4], |at| at.table().cells));
            let subject = |name| Subject { source, cut: Some(place), name };
            let typical = self.typical_weights(subject(""));
            for indicator in INDICATORS.iter().filter(|indicator| indicator.name != "base_rate") {
                let estimate =
                    |at: &T| Ok(Lacking::new(at.reading(indicator), typical).estimate(confidence));
                self.write(subject(indicator.name), &at, estimate)?;
            }
            let Ok(shown) = &at else { continue };
            if shown.table().has_margins() && shown.table().cells.contains(&0.0) {
                let reading = shown.reading(Indicator::named("dor")?);
                for (name, added) in DOR_CORRECTIONS {
                    let corrected = |_: &T| {
                        let estimate =
                            reading.corrected_estimate(added, TableMethod::Auto, confidence)?;
                        Ok(Estimate { notes: vec![], ..estimate })
                    };
                    self.write(subject(name), &at, corrected)?;
                }
            }
            if score.are_asked_for {
                let rated = self.rated(source, score.cuts[place]);
                COMPARED.iter().try_for_each(|name| self.compare(subject(name), shown, rated))?;
            }
        }
        Ok(())
    }

    pub fn has_unequal_weights(&self) -> bool {
        self.sampling[0].is_some()
    }

    fn typical_weights(&self, subject: Subject) -> Option<Cells> {
        Some(
            self.sampling[subject.source]
                .as_ref()?
                .typical_weights(self.members.group, subject.cut),
        )
    }

    /// How many people lie below a cut, and from it up. Only unequal weights need them counted.
    fn rated(&self, source: usize, cut: usize) -> [f64; 2] {
        match self.sampling[source] {
            Some(_) => self.members.rated(&self.study.scores[source], cut),
            None => [f64::NAN; 2],
        }
    }

    fn compare(&mut self, subject: Subject, at: &impl AtCut, rated: [f64; 2]) -> Result<()> {
        let reading = at.reading(Indicator::named(subject.name)?);
        if reading.prevalence.is_some() {
            return Ok(()); // Restated, it only repeats the sensitivity and the specificity.
        }
        let (size, slopes) =
            (Size::of_indicator(at.table(), reading.indicator, rated), reading.slopes());
        let measure = Lacking::new(reading, self.typical_weights(subject));
        self.testify(subject, Box::new(measure), size, || at.pulls(slopes))
    }

    /// An error if the boundary leaves only a few people's risks on one side.
    pub fn require_wide_sides(&self, risks: &[f64], boundary: f64) -> Result<()> {
        let sides = self.members.people_by(2, |row| usize::from(risks[row] >= boundary));
        if sides.into_iter().any(is_few) { Err(Error::Input(NARROW_SIDE.into())) } else { Ok(()) }
    }
}

pub type Answer<T> = std::result::Result<T, String>;

fn explained<T>(answer: Result<T>) -> Result<Answer<T>> {
    match answer {
        Ok(answer) => Ok(Ok(answer)),
        Err(Error::Input(reason)) => Ok(Err(reason)),
        Err(other) => Err(other),
    }
}

fn is_few(people: f64) -> bool {
    people > 0.0 && people < FEWEST_PEOPLE
}

/// A number that describes this sample, and so has no interval.
pub fn exact(value: f64) -> Estimate {
    Estimate { value, se: f64::NAN, limits: NO_LIMITS, method: "none".into(), notes: vec![] }
}

pub fn undefined(mut reason: String) -> Estimate {
    if let Some(first) = reason.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Estimate { notes: vec![reason], ..exact(f64::NAN) }
}

/// An error unless there are controls and cases.
pub fn require_both_classes(people: [f64; 2]) -> Result<()> {
    match people.iter().position(|&people| people == 0.0) {
        None => Ok(()),
        Some(class) => Err(Error::Input(format!(
            "This needs both cases and controls, and the group has no {}.",
            ["controls", "cases"][class]
        ))),
    }
}
