//! Readers against an algorithm, and against each other in groups.
//!
//! Each makes new figures as weighted sums of the readers', and analyses those in the usual way.

use super::{Anova, Arms, Asked, Readers, Row, Rules, Verdict};
use crate::Result;
use crate::readers::covariance::{Figures, Terms};
use crate::readers::design::{Design, distinct};
use crate::readers::work;

/// The readers' mean less the algorithm's value, under each modality. `algorithm` gives the number
/// of its figure for each. Also the components of variance of those differences.
pub fn against_algorithm(
    figures: &Figures,
    design: &Design,
    algorithm: &[usize],
    rules: Rules,
    asked: &Asked,
) -> Result<(Vec<Row>, Vec<[f64; 3]>)> {
    let (mut rows, mut components) = (vec![], vec![]);
    for ((arm, &rival), &modality) in design.arms().iter().zip(algorithm).zip(&design.modalities) {
        let gaps = Vec::from_iter(arm.iter().map(|&cell| vec![(cell, 1.0), (rival, -1.0)]));
        let gaps = figures.combine(&gaps);
        let anova = Anova::new(&gaps, vec![(0..arm.len()).collect()], Readers::Own, rules);
        let gap = anova.mean(0);
        rows.push(asked.difference(gap, gap.df, vec![modality])?);
        components.push([anova.spread, anova.covariances[0], anova.covariances[2]]);
    }
    asked.adjust(&mut rows);
    Ok((rows, components))
}

#[derive(Debug, Default)]
pub struct Groups {
    pub means: Vec<Row>,
    pub differences: Vec<Row>,
    /// Of the mean over modalities, if there is one.
    pub verdict: Option<Verdict>,
}

/// Compares groups in each scope: each modality and, if all readers had several, their mean and
/// each difference of two. A row's place begins with the scope's number in that order.
pub fn between_groups(
    figures: &Figures,
    design: &Design,
    group_of_reader: &[u32],
    rules: Rules,
    asked: &Asked,
) -> Result<Groups> {
    let arms = design.arms();
    let mut scopes = Vec::from_iter((0..arms.len()).map(|arm| vec![(arm, 1.0)]));
    if arms.len() > 1 && design.readers_are_crossed() {
        scopes.push((0..arms.len()).map(|arm| (arm, 1.0 / arms.len() as f64)).collect());
        scopes.extend(work::pairs(arms.len()).map(|[a, b]| vec![(a, 1.0), (b, -1.0)]));
    }
    let mut found = Groups::default();
    for (number, scope) in scopes.iter().enumerate() {
        let cells = &arms[scope[0].0];
        let of_reader = |reader: usize| -> Terms {
            scope.iter().map(|&(arm, weight)| (arms[arm][reader], weight)).collect()
        };
        let figures = figures.combine(&Vec::from_iter((0..cells.len()).map(of_reader)));
        let group = |reader: &usize| group_of_reader[design.cells[cells[*reader]][1]] as usize;
        let groups = distinct((0..cells.len()).map(|reader| group(&reader)));
        let members = groups
            .iter()
            .map(|&own| (0..cells.len()).filter(|reader| group(reader) == own).collect());
        let anova = Anova::new(&figures, members.collect(), Readers::Own, rules);
        let span = asked.range[1] - asked.range[0];
        let asked = if number > arms.len() {
            Asked { range: [-span, span], widen_as: None, ..*asked }
        } else {
            *asked
        };
        found.means.extend(asked.means(&anova, &anova, f64::NAN, |arm| vec![number, groups[arm]]));
        let differences = asked.differences(&anova, |[a, b]| vec![number, groups[a], groups[b]])?;
        if scope.len() == arms.len() && number <= arms.len() && groups.len() > 1 {
            found.verdict = Some(asked.verdict(&anova, &differences));
        }
        found.differences.extend(differences);
    }
    Ok(found)
}
