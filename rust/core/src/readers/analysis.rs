//! A whole analysis, as tables of results.

use super::inference::{
    Anova, Arms, Asked, Fixed, Groups, Readers, Row, Rules, Source, Verdict, against_algorithm,
    between_groups,
};
use super::measurement::Measurement;
use super::ratings::{Names, Ratings};
use super::request::{Method, Request};
use crate::error::require;
use crate::estimate::wald;
use crate::machine::Watcher;
use crate::{Error, Result};

/// Below this, the test's level depends much on the study.
const ENOUGH_READERS: usize = 5;

pub struct Analysis {
    pub measured: Measurement,
    pub method: String,
    /// What the verdict is about: "modalities", "algorithm", "groups" or "null".
    pub question: &'static str,
    pub verdict: Verdict,
    /// What each modality is tested against. NaN if nothing.
    pub null: f64,
    /// Each cell's value, standard error and limits.
    pub readers: Vec<[f64; 4]>,
    pub modalities: Vec<Row>,
    pub differences: Vec<Row>,
    /// Each reader's own differences, with the reader's code first in the place.
    pub reader_differences: Vec<Row>,
    pub standalone: Option<Standalone>,
    pub groups: Option<Groups>,
    /// Both are empty for Gallas's method.
    pub sources: Vec<Source>,
    pub components: Vec<(&'static str, f64)>,
    pub notes: Vec<String>,
}

/// For each modality.
pub struct Standalone {
    pub differences: Vec<Row>,
    /// The algorithm's value, then the differences' variance among readers, error and cov2.
    pub numbers: Vec<[f64; 4]>,
}

impl Request {
    pub(super) fn asked(&self) -> Asked {
        let Self { hypothesis, confidence, adjustment, .. } = *self;
        let widen_as = (!self.wald).then_some(self.merit);
        Asked { hypothesis, confidence, adjustment, range: self.merit.range(), widen_as }
    }

    fn rules(&self, measured: &Measurement) -> Rules {
        match self.method {
            Method::DorfmanBerbaumMetz => {
                Rules { fixed: self.fixed, truncate: false, case_df: measured.cases - 1.0 }
            }
            _ => Rules { fixed: self.fixed, truncate: self.truncate, case_df: f64::INFINITY },
        }
    }
}

impl Measurement {
    pub(super) fn anova(&self, request: &Request) -> Anova<'_> {
        let readers = if self.design.readers_are_crossed() {
            Readers::Same
        } else if self.design.readers_are_nested() {
            Readers::Own
        } else {
            Readers::Overlapping(&self.design.cells)
        };
        Anova::new(&self.figures, self.design.arms(), readers, request.rules(self))
    }

    /// The modalities as the method has them.
    pub(super) fn arms<'a>(&'a self, anova: &'a Anova) -> &'a dyn Arms {
        self.gallas.as_ref().map_or(anova, |gallas| gallas)
    }

    fn readers(&self, request: &Request) -> Vec<[f64; 4]> {
        let row = |(cell, &value): (usize, &f64)| {
            let variance = self.figures.covariance(cell, cell).max(0.0);
            let (merit, confidence) = (request.merit, request.confidence);
            let [low, high] = match request.wald {
                true => wald(value, variance.sqrt(), confidence.z, merit.range()),
                false => merit.limits(value, variance, &self.figures.grounds[cell], confidence),
            };
            [value, variance.sqrt(), low, high]
        };
        self.figures.values.iter().enumerate().map(row).collect()
    }

    fn reader_differences(&self, request: &Request) -> Result<Vec<Row>> {
        let (cells, mut rows) = (&self.design.cells, vec![]);
        let rules = Rules { fixed: Fixed::Readers, ..request.rules(self) };
        for &reader in &self.design.readers {
            let own = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell][1] == reader));
            let anova = Anova::new(
                &self.figures,
                own.iter().map(|&cell| vec![cell]).collect(),
                Readers::Same,
                rules,
            );
            rows.extend(
                request.asked().differences(&anova, |[a, b]| {
                    vec![reader, cells[own[a]][0], cells[own[b]][0]]
                })?,
            );
        }
        Ok(rows)
    }

    /// The algorithm meets the readers of a modality with its own ratings there, or its only ones.
    fn standalone(&self, request: &Request, names: &Names) -> Result<Standalone> {
        let own = self.design.cells.len()..self.cells.len();
        let rival = |&modality: &usize| {
            let there = own.clone().find(|&cell| self.cells[cell][0] == modality);
            there.or((own.len() == 1).then_some(own.start)).ok_or_else(|| {
                Error::Input(format!(
                    "The algorithm has no ratings under modality {}. Give it ratings under every modality of the readers, or under just one.",
                    names.modalities[modality]
                ))
            })
        };
        let rivals = self.design.modalities.iter().map(rival).collect::<Result<Vec<_>>>()?;
        let (differences, components) = against_algorithm(
            &self.figures,
            &self.design,
            &rivals,
            request.rules(self),
            &request.asked(),
        )?;
        let numbers = rivals
            .iter()
            .zip(components)
            .map(|(&rival, [a, b, c])| [self.figures.values[rival], a, b, c]);
        Ok(Standalone { differences, numbers: numbers.collect() })
    }

    fn notes(&self, request: &Request, names: &Names) -> Vec<String> {
        let fewest = self.design.arms().iter().map(Vec::len).min().unwrap_or(0);
        let (is_gallas, has_rivals) =
            (self.gallas.is_some(), request.algorithm.is_some() || request.groups.is_some());
        let mut notes = self.notes.clone();
        notes.extend((fewest < ENOUGH_READERS && request.fixed != Fixed::Readers).then(|| {
            format!("With only {fewest} readers, a test that takes readers as random can reject too often or too seldom. Five or more are advised.")
        }));
        if let Some([modality, reader]) =
            self.design.absent_cell().filter(|_| !self.design.readers_are_nested())
        {
            let how = if is_gallas {
                ""
            } else {
                ", and the published variance is extended to readers who are only partly paired"
            };
            notes.push(format!(
                "There are no readings by {}. Each modality's mean is over its own readers{how}.",
                names.place(modality, reader)
            ));
        }
        let [sets, _] = self.design.blocks;
        let pools_unlike_pairs = !is_gallas
            && self.design.readers_are_crossed()
            && 1 < sets
            && sets < self.design.modalities.len();
        notes.extend(pools_unlike_pairs.then(|| "As published, all pairs of modalities have one standard error, though only some pairs share cases. For a pair's own, select those two modalities.".into()));
        notes.extend(is_gallas.then(|| "As in iMRMC, t is looked up with the degrees of freedom rounded down, and above 50 the normal is used.".into()));
        notes.extend((is_gallas && has_rivals).then(|| "An algorithm and groups are compared by Obuchowski and Rockette's formulas, with the unbiased covariances.".into()));
        notes
    }
}

impl Analysis {
    pub fn new(study: &Ratings, request: &Request, watcher: Watcher) -> Result<Self> {
        let measured = Measurement::new(study, request, watcher)?;
        let (design, asked, anova) = (&measured.design, request.asked(), measured.anova(request));
        let (arms, codes) = (measured.arms(&anova), &design.modalities);
        let null = request.null.or(request.merit.chance()).unwrap_or(f64::NAN);
        let modalities = asked.means(arms, &anova, null, |arm| vec![codes[arm]]);
        let differences = asked.differences(arms, |pair| pair.map(|arm| codes[arm]).into())?;
        let standalone =
            request.algorithm.map(|_| measured.standalone(request, study.names)).transpose()?;
        let compare = |groups: &Vec<u32>| {
            between_groups(&measured.figures, design, groups, request.rules(&measured), &asked)
        };
        let groups = request.groups.as_ref().map(compare).transpose()?;
        let (question, verdict) = if arms.count() > 1 {
            ("modalities", asked.verdict(arms, &differences))
        } else if let Some(standalone) = &standalone {
            ("algorithm", asked.verdict_of(&standalone.differences[0]))
        } else if let Some(verdict) = groups.as_ref().and_then(|groups| groups.verdict.clone()) {
            ("groups", verdict)
        } else {
            require!(
                !request.hypothesis.has_margin(),
                "A margin is for a comparison, and this study has one modality. To test it against a goal, give that with `null`."
            );
            let mut verdict = asked.verdict_of(&modalities[0]);
            verdict.notes.extend(null.is_nan().then(|| "There is no test, since this figure of merit has no chance value. Give a null value to test against.".into()));
            ("null", verdict)
        };
        let (sources, components) = match request.method {
            Method::ObuchowskiRockette => (anova.sources(), anova.components()),
            Method::DorfmanBerbaumMetz => {
                (anova.dbm_sources(measured.cases), anova.dbm_components(measured.cases))
            }
            Method::Gallas => Default::default(),
        };
        Ok(Self {
            method: request.name(),
            question,
            verdict,
            null,
            readers: measured.readers(request),
            modalities,
            differences,
            reader_differences: measured.reader_differences(request)?,
            standalone,
            groups,
            sources,
            components,
            notes: measured.notes(request, study.names),
            measured,
        })
    }
}
