//! What is asked of the groups, and the order in which it is answered.

use std::collections::BTreeMap;
use std::ops::Range;

use super::correlations::Correlations;
use super::evidence::Evidence;
use super::findings::{Findings, Subject};
use super::homogeneity::Homogeneity;
use super::members::{Headcount, Partition};
use super::pairs::{self, Contrast};
use super::reweighing::reweigh;
use super::sampling::Sampling;
use super::sheet::Sheet;
use super::summary::Summary;
use super::{binary, timed};
use crate::count::Cell;
use crate::estimate::Confidence;
use crate::input::{Numbers, Weights};
use crate::machine::{Watcher, threads};
use crate::survival::FollowUp;
use crate::table::Prevalence;
use crate::{Error, Result};

/// With more groups than this, pairs of them are not compared.
pub const MOST_GROUPS_PAIRED: usize = 20;
/// The rows of one task. A group costs as much as some rows, however small it is.
const TASK: usize = 1 << 14;
const ROWS_A_GROUP: usize = 500;

/// Rows that the input gate has checked.
pub struct Study<'a> {
    /// Each row's group, from 0 to below `n_groups`.
    pub groups: &'a [u32],
    pub n_groups: usize,
    /// The groups whose results are not to be shown.
    pub withheld: BTreeMap<u32, Withheld>,
    /// At least one.
    pub scores: Vec<Score<'a>>,
    /// Each row's stated risk, for every risk to be checked.
    pub risks: Vec<&'a [f64]>,
    pub weights: Weights<'a>,
    pub cluster: Option<Numbers<'a>>,
    /// With the horizon.
    pub follow_up: Option<(FollowUp<'a>, f64)>,
    pub prevalence: Option<Prevalence>,
    pub confidence: Confidence,
}

#[derive(Clone)]
pub struct Withheld {
    pub reason: String,
    /// The AUC and Harrell's C are given all the same.
    pub keeps_ranking: bool,
}

pub struct Score<'a> {
    /// Each row's class, and its level among everyone's scores.
    pub cells: &'a [Cell],
    /// Rising. The levels from a cut up are positive.
    pub cuts: Vec<usize>,
    /// For each group and cut in turn.
    pub are_shown: &'a [bool],
    /// Whether the cuts were given or chosen, and not spread over the sample.
    pub are_asked_for: bool,
    /// Each level as a number that rises with risk, or why the levels are not numbers.
    pub points: std::result::Result<&'a [f64], String>,
}

pub struct Groups {
    pub headcounts: Vec<Headcount>,
    /// Why a group has no results, or only some.
    pub reasons: Vec<Option<String>>,
    /// For each group, score and cut in turn. NaN where it is withheld.
    pub tables: Vec<[f64; 4]>,
    pub findings: Findings,
    pub across: Vec<Across>,
}

/// One indicator, from group to group.
pub struct Across {
    pub subject: Subject,
    /// The groups that the summary is of. The first `n_compared` have a variance, and are also in
    /// the test and the contrasts.
    pub groups: Vec<u32>,
    pub n_compared: usize,
    pub test: Homogeneity,
    pub summary: Summary,
    pub contrasts: Vec<Contrast>,
}

impl Study<'_> {
    /// The watcher is told of each group.
    pub fn analyse(&self, watcher: Watcher) -> Result<Groups> {
        self.check()?;
        let partition = Partition::new(self)?;
        let sampling = threads::map(&self.scores, |score| Sampling::new(self, score));
        let (mut all, mut evidence) = (Part::default(), BTreeMap::<_, Vec<_>>::new());
        for wave in tasks(&partition).chunks(16) {
            for part in
                threads::map(wave, |groups| self.part(&partition, &sampling, groups.clone()))
            {
                let part = part?;
                all.headcounts.extend(part.headcounts);
                all.reasons.extend(part.reasons);
                all.tables.extend(part.tables);
                all.findings.append(part.findings);
                for (subject, own) in part.evidence {
                    evidence.entry(subject).or_default().push(own);
                }
            }
            watcher(wave.iter().map(|groups| groups.len() as f64).sum())?;
        }
        evidence.retain(|_, groups| groups.iter().any(Evidence::has_variance));
        evidence.values_mut().for_each(|groups| groups.sort_by_key(|own| !own.has_variance()));
        for (subject, evidence) in &mut evidence {
            // A risk goes by the first score's scales.
            if let Some(sampling) = sampling.get(subject.source).unwrap_or(&sampling[0]) {
                reweigh(evidence, &sampling.scales, self.cluster.is_some());
            }
        }
        let (mut across, evidence) = (vec![], Vec::from_iter(evidence));
        let design_effect = sampling[0].as_ref().map_or(1.0, |sampling| sampling.effect);
        for wave in evidence.chunks(8) {
            across.extend(threads::map(wave, |(subject, evidence)| {
                self.across(*subject, evidence, partition.n_clusters(), design_effect)
            }));
            watcher(0.0)?;
        }
        let Part { headcounts, reasons, tables, findings, .. } = all;
        Ok(Groups { headcounts, reasons, tables, findings, across })
    }

    fn check(&self) -> Result<()> {
        let mut lengths = Vec::from_iter(self.scores.iter().map(|score| score.cells.len()));
        lengths.extend(self.risks.iter().map(|risks| risks.len()));
        lengths
            .extend([self.weights.count, self.weights.sampling].iter().flatten().map(|w| w.len()));
        lengths.extend(self.cluster.map(Numbers::len));
        if let Some((follow_up, _)) = self.follow_up {
            lengths.extend([follow_up.time.len(), follow_up.event.len()]);
            lengths.extend(follow_up.strata.map(Numbers::len));
        }
        let is_sound = !self.scores.is_empty()
            && lengths.iter().all(|&length| length == self.groups.len())
            && self.scores.iter().all(|s| s.are_shown.len() == self.n_groups * s.cuts.len())
            && self.groups.iter().all(|&group| (group as usize) < self.n_groups);
        if is_sound { Ok(()) } else { Err(Error::Unclean) }
    }

    fn part(
        &self,
        partition: &Partition,
        sampling: &[Option<Sampling>],
        groups: Range<usize>,
    ) -> Result<Part> {
        let mut part = Part::default();
        for group in groups {
            let members = partition.members(self, group);
            let mut sheet = Sheet::new(self, &members, sampling, &mut part.findings);
            let headcount = match self.follow_up {
                None => binary::describe(&mut sheet)?,
                Some((follow_up, horizon)) => timed::describe(&mut sheet, follow_up, horizon)?,
            };
            part.headcounts.push(headcount);
            part.reasons.push(sheet.reason(headcount));
            part.tables.extend(sheet.tables);
            part.evidence.extend(sheet.evidence);
        }
        Ok(part)
    }

    fn across(
        &self,
        subject: Subject,
        evidence: &[Evidence],
        n_clusters: f64,
        design_effect: f64,
    ) -> Across {
        let n_compared = evidence.partition_point(Evidence::has_variance);
        let compared = &evidence[..n_compared];
        let correlations = Correlations::new(compared, n_clusters);
        let test = Homogeneity::new(compared, &correlations);
        // Groups with one case, or one positive, are no random few: without them the mean is biased.
        let summary = Summary::new(
            evidence,
            test.mean_correlation,
            n_clusters,
            design_effect,
            self.confidence,
        );
        let contrasts = match n_compared {
            ..=MOST_GROUPS_PAIRED => {
                pairs::contrasts(subject.name, compared, &correlations, self.confidence)
            }
            _ => vec![],
        };
        let groups = evidence.iter().map(|own| own.group).collect();
        Across { subject, groups, n_compared, test, summary, contrasts }
    }
}

/// What some consecutive groups gave.
#[derive(Default)]
struct Part {
    headcounts: Vec<Headcount>,
    reasons: Vec<Option<String>>,
    tables: Vec<[f64; 4]>,
    findings: Findings,
    evidence: Vec<(Subject, Evidence)>,
}

fn tasks(partition: &Partition) -> Vec<Range<usize>> {
    let (mut tasks, mut first, mut cost) = (vec![], 0, 0);
    for group in 0..partition.len() {
        cost += partition.rows(group).len() + ROWS_A_GROUP;
        if cost >= TASK || group + 1 == partition.len() {
            tasks.push(first..group + 1);
            (first, cost) = (group + 1, 0);
        }
    }
    tasks
}
