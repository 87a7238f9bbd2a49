//! Which groups differ: each pair, as two curves are compared.

use super::correlations::Correlations;
use super::evidence::Evidence;
use crate::compare::{Adjustment, Alternative, Difference, Doubt, Test};
use crate::estimate::{Confidence, Measure};
use crate::table::Indicator;

/// The first group minus the second.
pub struct Contrast {
    pub groups: [u32; 2],
    pub test: Test,
    /// By Holm's method, over this indicator's pairs.
    pub adjusted_pvalue: f64,
}

pub fn contrasts(
    name: &str,
    evidence: &[Evidence],
    correlations: &Correlations,
    confidence: Confidence,
) -> Vec<Contrast> {
    let (indicator, mut found) = (Indicator::named(name).ok(), vec![]);
    correlations.each_row(|place, row| {
        for other in place + 1..evidence.len() {
            let shared = row.iter().find(|&&(sharing, _)| sharing == other);
            let correlation = shared.map_or(0.0, |(_, correlation)| correlation.clamp(-1.0, 1.0));
            let pair = [&evidence[place], &evidence[other]];
            let measures = pair.map(|own| &*own.measure as &dyn Measure);
            let [a, b] = measures.map(|measure| measure.variance());
            let variance = (a + b - 2.0 * correlation * (a * b).sqrt()).max(0.0);
            let doubt = match (pair.map(|own| own.pairs), indicator) {
                _ if correlation == 0.0 => Doubt::default(),
                ([Some(a), Some(b)], _) => Doubt::of_areas(measures, (a * b).sqrt()),
                (_, Some(indicator)) => Doubt::of_indicator(measures, indicator, None, variance),
                _ => Doubt::at_cuts(measures),
            };
            let difference = Difference::new(measures, variance, doubt);
            let test = difference.test(Alternative::TwoSided, confidence);
            let adjusted_pvalue = test.pvalue;
            found.push(Contrast { groups: pair.map(|own| own.group), test, adjusted_pvalue });
        }
    });
    Adjustment::Holm.apply(found.iter_mut().map(|contrast| &mut contrast.adjusted_pvalue));
    found
}
