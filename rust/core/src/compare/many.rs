//! Several curves at once: is the statistic the same in all, and which pairs differ?

use super::{Adjustment, Alternative, Difference, Hypothesis, Method, Test};
use crate::association::linear::{Cholesky, dot};
use crate::distributions::chi_square_tail;
use crate::error::require;
use crate::estimate::{Confidence, Estimate, Measure};
use crate::machine::{Watcher, threads};
use crate::statistic::Statistic;
use crate::table::formula::Formula;
use crate::{Curve, Result};

/// Which makes half a million pairs.
const MOST_CURVES: usize = 1000;

/// An AUC's allowances are for a sample that flatters it by luck. That befalls about one contrast
/// among many, and not all of them at once.
const UNLUCKY_CONTRASTS: f64 = 1.2;

pub struct Many {
    /// A chi-square. With a margin, the lowest of the pairs' statistics.
    pub statistic: f64,
    pub df: f64,
    pub pvalue: f64,
    pub method: String,
    pub notes: Vec<String>,
    pub estimates: Vec<Estimate>,
    /// The first curve with each later one, then the second, and so on.
    pub pairs: Vec<Pair>,
}

pub struct Pair {
    pub places: [usize; 2],
    pub test: Test,
    pub adjusted_pvalue: f64,
    correlation: f64,
    allowance: f64,
    /// Its squared deviate, as the default omnibus test counts it.
    square: f64,
}

impl Many {
    /// `target` has one statistic for each curve. The watcher is told of each pair.
    pub fn new(
        curves: &[&Curve],
        target: &[Statistic],
        paired: bool,
        method: &str,
        adjustment: Adjustment,
        (hypothesis, confidence): (Hypothesis, Confidence),
        watcher: Watcher,
    ) -> Result<Self> {
        let count = curves.len();
        require!(
            (2..=MOST_CURVES).contains(&count) && target.len() == count,
            "A comparison takes from 2 to {MOST_CURVES} scores or curves, and this has {count}."
        );
        require!(
            hypothesis.has_margin() || hypothesis.alternative == Alternative::TwoSided,
            "The test of several at once is two-sided. Leave the alternative out, or give a margin."
        );
        let wald = match Method::for_several(method, curves, paired, target[0])?.name {
            "auto" => None,
            "delong" => Some("DeLong"),
            _ => Some("Wald"),
        };
        let (mut measures, mut components) = (vec![], vec![]);
        for (curve, statistic) in curves.iter().zip(target) {
            measures.push(statistic.measure(curve)?);
            components.extend(paired.then(|| statistic.components(curve)).transpose()?);
            watcher(0.0)?;
        }
        let many_areas = wald.is_none() && count > 2 && matches!(target[0], Statistic::Auc);
        let excess = if paired || count == 2 { 0.0 } else { excess_of_square(target[0]) };
        let pair = |places: [usize; 2]| {
            let measures = places.map(|place| &*measures[place]);
            let curves = places.map(|place| curves[place]);
            let difference = if paired {
                Difference::paired(
                    measures,
                    target[0],
                    curves,
                    places.map(|place| &components[place][..]),
                )?
            } else {
                Difference::independent(measures, target[0], curves)
            };
            let test = match wald {
                None => difference.test_of(hypothesis, confidence)?,
                Some(name) => difference.wald_test_of(name, hypothesis, confidence)?,
            };
            let correlation = if paired { difference.correlation() } else { 0.0 };
            let allowance = if many_areas { allowance(&difference) } else { 0.0 };
            let [a, b] = curves.map(Curve::kish_sizes).map(|[m, n]| 1.0 / (1.0 / m + 1.0 / n));
            let inflation = if excess > 0.0 { 1.0 + excess / (a + b) } else { 1.0 };
            let (square, adjusted_pvalue) = (test.statistic.powi(2) / inflation, test.pvalue);
            Ok(Pair { places, test, adjusted_pvalue, correlation, allowance, square })
        };
        let (places, mut pairs): (Vec<_>, _) = (pairs_of(count).collect(), vec![]);
        for wave in places.chunks(256) {
            let tasks = threads::map(wave.chunks(16), |task| {
                Vec::from_iter(task.iter().copied().map(pair))
            });
            pairs.extend(tasks.into_iter().flatten().collect::<Result<Vec<_>>>()?);
            watcher(wave.len() as f64)?;
        }
        adjustment.apply(pairs.iter_mut().map(|pair| &mut pair.adjusted_pvalue));

        let estimates = measures.iter().map(|measure| measure.estimate(confidence)).collect();
        if hypothesis.has_margin() {
            return Ok(Self::of_weakest(estimates, pairs));
        }
        let (statistic, df) = match wald {
            None => mean_square(&measures, &pairs),
            Some(_) => quadratic_form(&measures, &pairs),
        };
        let method = format!("{}, omnibus", wald.unwrap_or(&pairs[0].test.method));
        let pvalue = chi_square_tail(statistic, df);
        let notes = Vec::from_iter(shortfall(statistic, &pairs));
        Ok(Self { statistic, df, pvalue, method, notes, estimates, pairs })
    }

    /// That every pair is within the margin is shown when the weakest pair is, and needs no
    /// correction (Berger 1982).
    fn of_weakest(estimates: Vec<Estimate>, pairs: Vec<Pair>) -> Self {
        // A pair that has no test is the weakest.
        let tests = pairs.iter().map(|pair| &pair.test);
        let weakest = tests.fold(&pairs[0].test, |weakest, test| {
            if test.pvalue.is_nan() || test.pvalue > weakest.pvalue { test } else { weakest }
        });
        let Test { statistic, pvalue, df, method, notes, .. } = weakest.clone();
        let (df, method) = (df.unwrap_or(f64::NAN), format!("{method} of every pair"));
        Self { statistic, df, pvalue, method, notes, estimates, pairs }
    }
}

fn pairs_of(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).flat_map(move |first| (first + 1..count).map(move |second| [first, second]))
}

fn shortfall(statistic: f64, pairs: &[Pair]) -> Option<String> {
    let untested = pairs.iter().filter(|pair| pair.test.pvalue.is_nan()).count();
    match untested {
        _ if untested == pairs.len() => Some("There is no test, since no pair has one. The pairs' notes say why.".into()),
        _ if statistic.is_nan() => Some("There is no omnibus test: the differences' covariance is singular. The default method allows for that.".into()),
        0 => None,
        _ => Some(format!("Left out, for the reasons in their notes: {untested} of the {} pairs.", pairs.len())),
    }
}

/// How far the squared deviate of two samples averages above 1 with both of an indicator's shares
/// near a half, times the sum of the samples' mn / (m + n). That is little for one pair, but adds up
/// over many. Found by simulation.
fn excess_of_square(statistic: Statistic) -> f64 {
    let Statistic::AtCut { indicator, .. } = statistic else { return 0.0 };
    match indicator.formula {
        Formula::Difference(..) => 1.0,
        Formula::Ratio(..) => 0.6,
        _ => 0.0,
    }
}

/// The share of the variance implied by the 95% interval that is beyond the estimated variance.
/// Where it is not needed, a squared deviate averages that much less than 1.
fn allowance(difference: &impl Measure) -> f64 {
    let [low, high] = difference.limits(Confidence::USUAL);
    // Student's t is no allowance: the deviates are already on the normal scale.
    let t = Confidence::USUAL.with_df(difference.df()).z;
    (1.0 - difference.variance() * (2.0 * t / (high - low)).powi(2)).max(0.0)
}

/// The mean of the pairs' squared deviates, scaled to a chi-square with the same mean and
/// variance (Box 1954). It inherits the pairs' care in small samples, and inverts no matrix.
fn mean_square(measures: &[Box<dyn Measure>], pairs: &[Pair]) -> (f64, f64) {
    let count = measures.len();
    // The default interval has a width even where the estimated variance is 0.
    let widths = Vec::from_iter(measures.iter().map(|measure| {
        let [low, high] = measure.limits(Confidence { z: 1.0 });
        if low.is_nan() { 0.0 } else { (high - low).min(1e100) }
    }));
    // The sum of squares is the quadratic form in the estimates that has the matrix `form`.
    let (mut form, mut covariance) = (vec![vec![0.0; count]; count], vec![vec![0.0; count]; count]);
    let (mut tested, mut terms, mut squares, mut allowances) = (false, 0.0, 0.0, 0.0);
    for pair in pairs {
        let [i, j] = pair.places;
        let (of_i, of_j, of_both) =
            (widths[i].powi(2), widths[j].powi(2), pair.correlation * widths[i] * widths[j]);
        (covariance[i][i], covariance[j][j]) = (of_i, of_j);
        (covariance[i][j], covariance[j][i]) = (of_both, of_both);
        let variance = (of_i + of_j - 2.0 * of_both).max(1e-9 * (of_i + of_j));
        tested |= !pair.test.pvalue.is_nan();
        if !pair.test.pvalue.is_nan() && !pair.is_one_score() && variance > 0.0 {
            for (row, column, sign) in [(i, i, 1.0), (j, j, 1.0), (i, j, -1.0), (j, i, -1.0)] {
                form[row][column] += sign / variance;
            }
            (terms, squares) = (terms + 1.0, squares + pair.square);
            allowances += pair.allowance;
        }
    }
    if terms == 0.0 {
        return (if tested { 0.0 } else { f64::NAN }, 0.0);
    }
    let rows = threads::map(form.chunks(64), |rows| {
        let times_covariance =
            |row: &Vec<f64>| Vec::from_iter(covariance.iter().map(|column| dot(row, column)));
        Vec::from_iter(rows.iter().map(times_covariance))
    });
    let product: Vec<Vec<f64>> = rows.into_iter().flatten().collect();
    let trace: f64 = (0..count)
        .flat_map(|i| (0..count).map(move |j| (i, j)))
        .map(|(i, j)| product[i][j] * product[j][i])
        .sum();
    let df = (terms * terms / trace).max(1.0).min(count as f64 - 1.0);
    let expected = terms - allowances * (1.0 - UNLUCKY_CONTRASTS / df).max(0.0);
    (df * squares / expected, df)
}

/// Wald's chi-square, as DeLong, DeLong and Clarke-Pearson (1988) have it for AUCs.
fn quadratic_form(measures: &[Box<dyn Measure>], pairs: &[Pair]) -> (f64, f64) {
    let count = measures.len();
    let mut usable = Vec::from_iter(measures.iter().map(|measure| !measure.variance().is_nan()));
    let mut variances = vec![vec![0.0; count]; count];
    for pair in pairs {
        let ([i, j], variance) = (pair.places, pair.test.estimate.se.powi(2));
        (variances[i][j], variances[j][i]) = (variance, variance);
        usable[j] &= !pair.is_one_score();
    }
    let used = Vec::from_iter((0..count).filter(|&place| usable[place]));
    let Some((&first, others)) = used.split_first() else { return (f64::NAN, 0.0) };
    if pairs.iter().all(|pair| pair.test.pvalue.is_nan()) {
        return (f64::NAN, 0.0);
    }
    // Each of the others less the first. Their covariances follow from the pairs' variances.
    let between =
        |i: usize, j: usize| (variances[i][first] + variances[j][first] - variances[i][j]) / 2.0;
    let covariance =
        Vec::from_iter(others.iter().flat_map(|&i| others.iter().map(move |&j| between(i, j))));
    let differences =
        Vec::from_iter(others.iter().map(|&i| measures[i].value() - measures[first].value()));
    let factor = Cholesky::new(&covariance, others.len(), 1e-10);
    (factor.map_or(f64::NAN, |factor| factor.quadratic_form(&differences)), others.len() as f64)
}

impl Pair {
    /// Whether the two cannot be told apart, so that the second adds nothing to the first.
    fn is_one_score(&self) -> bool {
        self.test.estimate.value.abs() < 1e-14 && self.test.estimate.se < 1e-14
    }
}
