//! One group, when the outcome is yes or no.

use super::evidence::{Ratio, Size};
use super::findings::Subject;
use super::members::Headcount;
use super::sheet::{Answer, AtCut, Sheet, exact, require_both_classes};
use super::study::Score;
use crate::area::{self, Area};
use crate::association::logistic::Term;
use crate::association::odds::{self, OddsMethod, Predictor, Question};
use crate::association::{Sample, biserial};
use crate::calibration::{self, Coefficient, Decomposition, Risks, Side};
use crate::compare::Alternative;
use crate::count::Cell;
use crate::cutoffs::average::{AVERAGES, every_average};
use crate::estimate::{Estimate, Measure};
use crate::input::Numbers;
use crate::table::{Cells, Indicator, Prevalence, Reading, Table, table_cell};
use crate::{Curve, Error, Result};

/// Beyond this the profile likelihood's many fits are slow.
const MOST_LEVELS_TO_PROFILE: usize = 100_000;

pub fn describe(sheet: &mut Sheet) -> Result<Headcount> {
    let study = sheet.study;
    for score in study.scores.iter().enumerate() {
        of_score(sheet, score)?;
    }
    for (source, risks) in (study.scores.len()..).zip(&study.risks) {
        of_risks(sheet, source, &sheet.members.own(risks))?;
    }
    Ok(sheet.members.headcount())
}

struct Split<'a> {
    curve: &'a Curve,
    cut: usize,
    table: Table,
    prevalence: Option<Prevalence>,
}

impl AtCut for Split<'_> {
    fn table(&self) -> &Table {
        &self.table
    }

    fn reading(&self, indicator: &'static Indicator) -> Reading {
        Reading::new(self.table.clone(), indicator, self.prevalence)
    }

    fn pulls(&self, slopes: Cells) -> Result<Vec<f64>> {
        pulls(self.curve, |cell| slopes[table_cell(cell, self.cut)])
    }
}

fn pulls(curve: &Curve, slope: impl Fn(Cell) -> f64 + Sync) -> Result<Vec<f64>> {
    let (units, clusters) = curve.clusters().ok_or(Error::Unclean)?;
    let sums = units.cluster_sums(clusters, |cell| [slope(cell), 0.0, 0.0, 0.0])?;
    Ok(sums.iter().map(|sums| sums[0]).collect())
}

fn of_score(sheet: &mut Sheet, (source, score): (usize, &Score)) -> Result<()> {
    let (confidence, prevalence) = (sheet.study.confidence, sheet.study.prevalence);
    // The group's scores are everyone's levels, so the keys of its curve say which it has.
    let levels = sheet.members.levels(score);
    let curve = &Curve::count(&sheet.members.with_scores(Numbers::U32(&levels)))?;
    let at_cut = |cut: usize| {
        let cut = curve.levels.keys.partition_point(|&level| (level as usize) < cut);
        Ok(Split { curve, cut, table: Table::at(curve, cut)?, prevalence })
    };

    let area = sheet
        .attempt_ranking(|| require_both_classes(curve.people).and_then(|()| Area::new(curve)))?;
    sheet.find((source, "auc"), &area, |area| Ok(area.estimate(confidence)))?;
    if let Ok(area) = area {
        let subject = Subject { source, cut: None, name: "auc" };
        sheet.testify(subject, Box::new(area), Size::of_area(curve)?, || {
            area::slopes(curve).and_then(|slopes| pulls(curve, |cell| slopes[cell as usize]))
        })?;
    }
    sheet.base_rate(source, &sheet.attempt(|| at_cut(0))?)?;
    sheet.at_cuts((source, score), at_cut)?;

    let averages = sheet.attempt(|| {
        require_both_classes(curve.people).and_then(|()| every_average(curve, prevalence))
    })?;
    for (place, average) in AVERAGES.iter().enumerate() {
        sheet.find((source, average.name), &averages, |all| Ok(all[place].estimate(confidence)))?;
    }
    associations(sheet, (source, score), curve)
}

fn associations(sheet: &mut Sheet, (source, score): (usize, &Score), curve: &Curve) -> Result<()> {
    let (confidence, alternative) = (sheet.study.confidence, Alternative::TwoSided);
    let scored = || -> Result<(Sample, Vec<f64>)> {
        let points = score.points.clone().map_err(Error::Input)?;
        require_both_classes(curve.people)?;
        let own = curve.levels.keys.iter().map(|&level| points.get(level as usize).copied());
        Ok((Sample::of_curve(curve)?, own.collect::<Option<_>>().ok_or(Error::Unclean)?))
    };
    let odds = sheet.attempt(|| {
        let (sample, points) = scored()?;
        let score = Predictor { term: Term::Numbers(&points), name: "the score", labels: &[] };
        let is_long = points.len() > MOST_LEVELS_TO_PROFILE;
        let method = if is_long { OddsMethod::Wald } else { OddsMethod::Auto };
        let hypothesis = alternative.into();
        let question = Question { method, hypothesis, confidence, is_stopped: &|| false };
        odds::odds_ratio(&sample, &[score], question)
    })?;
    sheet.find((source, "odds_ratio"), &odds, |odds| Ok(odds.test.estimate.clone()))?;
    sheet.find((source, "odds_ratio_per_sd"), &odds, |odds| Ok(odds.per_deviation.clone()))?;

    let r = sheet.attempt(|| {
        let (sample, points) = scored()?;
        biserial::point_biserial(&sample, &points, "auto", alternative, confidence)
    })?;
    sheet.find((source, "point_biserial"), &r, |r| Ok(r.test.estimate.clone()))?;
    if r.as_ref().is_ok_and(|r| !r.test.estimate.value.is_nan()) {
        sheet.find((source, "point_biserial_maximum"), &r, |r| Ok(exact(r.normal_maximum)))?;
        let in_sample = (source, "point_biserial_maximum_in_sample");
        sheet.find(in_sample, &r, |r| Ok(exact(r.sample_maximum)))?;
    }
    Ok(())
}

fn of_risks(sheet: &mut Sheet, source: usize, of_rows: &[f64]) -> Result<()> {
    let confidence = sheet.study.confidence;
    let curve = &Curve::count(&sheet.members.with_scores(Numbers::F64(of_rows)))?;
    let stated = calibration::of_scores(curve)?;
    // A group without cases still has an O/E, and leaving it out would bias the comparison.
    let any = sheet.attempt(|| Ok(Risks::of_any_class(curve, &stated, confidence)))?;
    let ratio = |risks: &Risks, side| Ok(risks.side(side)?.ratio);
    sheet.find((source, "expected"), &any, Risks::mean_risk)?;
    sheet.find((source, "observed_expected"), &any, |risks| ratio(risks, Side::Both))?;
    if let Ok(risks) = &any {
        let (estimate, table): (Estimate, _) = (ratio(risks, Side::Both)?, Table::at(curve, 0)?);
        let (value, size) = (estimate.value, Size::of_ratio(&table, risks.mean_risk()?.value));
        let size = match sheet.has_unequal_weights() {
            true => size.with_risks(curve, &stated, value, sheet.members.plain_mean(of_rows)),
            false => size,
        };
        let df = Reading::new(table, Indicator::named("base_rate")?, None).df();
        let subject = Subject { source, cut: None, name: "observed_expected" };
        sheet.testify(subject, Box::new(Ratio { estimate, confidence, df }), size, || {
            pulls(curve, |cell| f64::from(cell % 2) - value * stated[cell as usize / 2])
        })?;
    }

    let both = sheet.attempt(|| {
        require_both_classes(curve.people).and_then(|()| Risks::new(curve, &stated, confidence))
    })?;
    let sided: Answer<_> = match both.clone() {
        Ok(risks) => {
            sheet.attempt(|| sheet.require_wide_sides(of_rows, risks.boundary()).map(|()| risks))?
        }
        lacking => lacking,
    };
    sheet.find((source, "observed_expected_high"), &sided, |risks| ratio(risks, Side::High))?;
    sheet.find((source, "observed_expected_low"), &sided, |risks| ratio(risks, Side::Low))?;
    for (name, which) in [("in_the_large", Coefficient::InTheLarge), ("slope", Coefficient::Slope)]
    {
        sheet.find((source, name), &both, |risks| risks.coefficient(which))?;
    }
    sheet.find((source, "brier"), &any, Risks::brier)?;
    sheet.find((source, "brier_skill"), &both, Risks::brier_skill)?;
    let parts = match both {
        Ok(risks) => sheet.attempt(|| Decomposition::new(risks).miscalibration())?,
        Err(reason) => Err(reason),
    };
    let names = [("miscalibration", 2), ("miscalibration_high", 1), ("miscalibration_low", 0)];
    names.into_iter().try_for_each(|(name, place)| {
        sheet.find((source, name), &parts, |parts| Ok(parts[place].clone()))
    })
}
