//! One group at a horizon. It has a censoring curve of its own, as it would if analysed alone.

use super::evidence::{Ratio, Size};
use super::findings::Subject;
use super::members::Headcount;
use super::sheet::{AtCut, Sheet, exact, require_both_classes};
use super::study::Score;
use crate::Result;
use crate::calibration::boundary;
use crate::estimate::Measure;
use crate::input::Numbers;
use crate::survival::{Cohort, FollowUp, HorizonTable, Method, Statistic, Target};
use crate::table::{Cells, Indicator, Prevalence, Reading, Table};

const TOO_SHORT: &str =
    "Follow-up in this group, or in one of its censoring strata, ends before the horizon.";

pub fn describe(sheet: &mut Sheet, all: FollowUp, horizon: f64) -> Result<Headcount> {
    let (study, members) = (sheet.study, sheet.members);
    let (time, event) = (members.own(all.time), members.own(all.event));
    let strata = members.strata.as_deref().map(Numbers::U32);
    let follow_up = FollowUp { time: &time, event: &event, strata, ..all };
    let mut headcount = members.headcount();
    for (source, score) in study.scores.iter().enumerate() {
        let levels = members.levels(score);
        let rows = [members.with_scores(Numbers::U32(&levels))];
        let cohort = Cohort::new(&rows, follow_up)?;
        if source == 0 {
            let census = cohort.census_by(horizon);
            let competing = if all.competing_are_controls { census.competing } else { 0.0 };
            (headcount.cases, headcount.controls) = (census.cases, census.event_free + competing);
            (headcount.censored, headcount.competing) = (census.censored, census.competing);
            if cohort.census(horizon).is_err() {
                sheet.withhold(TOO_SHORT);
            }
        }
        let classes = [headcount.controls, headcount.cases];
        let group = Followed { cohort: &cohort, horizon, prevalence: study.prevalence };
        group.ranking(sheet, (source, "auc"), Statistic::Auc, classes)?;
        group.at_cuts(sheet, (source, score), &levels)?;
        // Harrell's C estimates no censoring curve, and so takes no strata.
        let without_strata = FollowUp { strata: None, ..follow_up };
        let plain = strata.map(|_| Cohort::new(&rows, without_strata)).transpose()?;
        let group = Followed { cohort: plain.as_ref().unwrap_or(&cohort), ..group };
        group.ranking(sheet, (source, "concordance"), Statistic::Harrell, classes)?;
    }
    for (source, risks) in (study.scores.len()..).zip(&study.risks) {
        let risks = members.own(risks);
        let cohort = &Cohort::new(&[members.with_scores(Numbers::F64(&risks))], follow_up)?;
        Followed { cohort, horizon, prevalence: None }.calibration(sheet, source, &risks)?;
    }
    Ok(headcount)
}

#[derive(Clone, Copy)]
struct Followed<'a> {
    cohort: &'a Cohort,
    horizon: f64,
    prevalence: Option<Prevalence>,
}

struct Split<'a> {
    group: Followed<'a>,
    /// None for the table of everyone, in which competing events always count.
    cut: Option<usize>,
    table: HorizonTable,
}

impl AtCut for Split<'_> {
    fn table(&self) -> &Table {
        &self.table.table
    }

    fn reading(&self, indicator: &'static Indicator) -> Reading {
        self.table.reading(indicator, self.group.prevalence)
    }

    fn pulls(&self, slopes: Cells) -> Result<Vec<f64>> {
        self.group.cohort.pulls_on_cells(self.group.horizon, self.cut, slopes)
    }
}

impl<'a> Followed<'a> {
    fn everyone(self) -> Result<Split<'a>> {
        Ok(Split { group: self, cut: None, table: self.cohort.table_of_everyone(self.horizon)? })
    }

    /// A share of pairs that the score puts in the right order.
    fn ranking(
        self,
        sheet: &mut Sheet,
        (source, name): (usize, &'static str),
        statistic: Statistic,
        classes: [f64; 2],
    ) -> Result<()> {
        let (target, confidence) =
            (Target { statistic, score: 0, horizon: self.horizon }, sheet.study.confidence);
        let estimate = sheet.attempt_ranking(|| {
            require_both_classes(classes)?;
            self.cohort.estimate(target, Method::Auto, confidence)
        })?;
        sheet.find((source, name), &estimate, |estimate| Ok(estimate.clone()))?;
        if estimate.is_ok() {
            let (area, pulls) = self.cohort.ranked(target)?;
            let curve = self.cohort.curve(0, self.horizon)?;
            let size = match statistic {
                Statistic::Auc => Size::of_area(&curve)?,
                _ => Size::of_pairs(&curve)?,
            };
            let subject = Subject { source, cut: None, name };
            sheet.testify(subject, Box::new(area), size, || Ok(pulls))?;
        }
        Ok(())
    }

    fn at_cuts(self, sheet: &mut Sheet, score: (usize, &Score), levels: &[u32]) -> Result<()> {
        sheet.base_rate(score.0, &sheet.attempt(|| self.everyone())?)?;
        let mut own = levels.to_vec();
        own.sort_unstable();
        own.dedup();
        sheet.at_cuts(score, |cut| {
            let cut = own.partition_point(|&level| (level as usize) < cut);
            let table = self.cohort.table(0, self.horizon, cut)?;
            Ok(Split { group: self, cut: Some(cut), table })
        })
    }

    fn calibration(self, sheet: &mut Sheet, source: usize, risks: &[f64]) -> Result<()> {
        let (confidence, base_rate) = (sheet.study.confidence, Indicator::named("base_rate")?);
        let found = sheet.attempt(|| {
            let observed = self.everyone()?.reading(base_rate);
            Ok((self.cohort.calibration(self.horizon, confidence)?, observed))
        })?;
        sheet
            .find((source, "expected"), &found, |(found, _)| Ok(exact(found.observed.expected)))?;
        let subject = Subject { source, cut: None, name: "observed_expected" };
        sheet
            .find((source, subject.name), &found, |(found, _)| Ok(found.observed.ratio.clone()))?;
        let sides = match &found {
            Ok((_, observed)) => sheet.attempt(|| {
                let boundary = boundary(observed.value());
                sheet.require_wide_sides(risks, boundary)?;
                self.cohort.ratios_beside(self.horizon, boundary, confidence)
            })?,
            Err(reason) => Err(reason.clone()),
        };
        for (name, side) in [("observed_expected_high", 1), ("observed_expected_low", 0)] {
            sheet.find((source, name), &sides, |sides| Ok(sides[side].clone()))?;
        }
        sheet.find((source, "brier"), &found, |(found, _)| Ok(found.brier.clone()))?;
        sheet.find((source, "brier_skill"), &found, |(found, _)| Ok(found.brier_skill.clone()))?;

        let Ok((found, observed)) = found else { return Ok(()) };
        let size = Size::of_ratio(&self.everyone()?.table.table, found.observed.expected);
        let ratio = Ratio { estimate: found.observed.ratio, confidence, df: observed.df() };
        let value = ratio.value();
        sheet.testify(subject, Box::new(ratio), size, || {
            self.cohort.pulls_on_ratio(self.horizon, value, found.observed.expected)
        })
    }
}
