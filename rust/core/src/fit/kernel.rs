//! The curve of two Gaussian kernel densities with one bandwidth.
//!
//! Scores are held in bandwidths. Those that crowd within one are replaced by weights on twelve
//! Chebyshev nodes, which changes any sum of kernels by about 1e-12 and makes the cost linear.

use std::f64::consts::PI;
use std::ops::Range;

use super::categories::plus;
use super::influence::{self, Influence};
use super::reading::{IntervalMethod, sensitivity_at};
use super::search::cosine_steps;
use crate::bivariate::normal_density;
use crate::distributions::normal_cdf;
use crate::error::require;
use crate::estimate::{Confidence, Estimate, Limits, union, wald};
use crate::input::{CASE, CONTROL, Score};
use crate::partial::{Focus, Part, Scale};
use crate::quadrature::GAUSS_20;
use crate::roots::root;
use crate::statistic::Statistic;
use crate::{Curve, Result};

/// In bandwidths. A kernel has 1e-17 beyond it.
const REACH: f64 = 8.5;
const NODES: usize = 12;
const MOST_BINS: usize = 50_000;
/// The smoothed area's standard error may shorten a margin only to this share, since it takes no
/// account of the bias. By simulation.
const SHORTEST: f64 = 0.95;
const WHOLE: Part = Part { focus: Focus::Specificity, range: [0.0, 1.0], scale: Scale::Raw };

pub struct Kernel {
    pub bandwidth: f64,
    /// Of each level.
    places: Vec<f64>,
    /// Levels within one bandwidth of the first of them.
    bins: Vec<Range<usize>>,
    cloud: Cloud,
}

/// Places in rising order, each with a weight for either class.
#[derive(Default)]
struct Cloud {
    places: Vec<f64>,
    weights: Vec<[f64; 2]>,
    /// The weight up to and including each.
    passed: Vec<[f64; 2]>,
}

impl Cloud {
    fn push(&mut self, place: f64, weights: [f64; 2]) {
        self.passed.push(plus(self.passed.last().copied().unwrap_or_default(), weights));
        self.places.push(place);
        self.weights.push(weights);
    }

    /// The smoothed weight below a place, and its density there.
    fn at(&self, place: f64) -> [[f64; 2]; 2] {
        let first = self.places.partition_point(|&other| other < place - REACH);
        let mut sums =
            [first.checked_sub(1).map_or([0.0; 2], |before| self.passed[before]), [0.0; 2]];
        let near = self.places[first..].iter().take_while(|&&other| other < place + REACH);
        for (other, weights) in near.zip(&self.weights[first..]) {
            let kernel = [normal_cdf(place - other), normal_density(place - other)];
            sums = [0, 1].map(|i| plus(sums[i], weights.map(|weight| weight * kernel[i])));
        }
        sums
    }
}

/// Polynomial interpolation between 0 and 1.
struct Chebyshev {
    nodes: [f64; NODES],
    /// The barycentric weights.
    pulls: [f64; NODES],
}

impl Chebyshev {
    fn new() -> Self {
        let angles: [f64; NODES] = std::array::from_fn(|i| PI * (i as f64 + 0.5) / NODES as f64);
        let pulls = std::array::from_fn(|i| angles[i].sin() * [1.0, -1.0][i % 2]);
        Self { nodes: angles.map(|angle| (1.0 - angle.cos()) / 2.0), pulls }
    }

    /// Each node's share in the value at `x`.
    fn shares(&self, x: f64) -> [f64; NODES] {
        let terms: [f64; NODES] =
            std::array::from_fn(|i| self.pulls[i] / (x - self.nodes[i] + 1e-200));
        let per_sum = 1.0 / terms.iter().sum::<f64>();
        terms.map(|term| term * per_sum)
    }
}

impl Kernel {
    /// The bandwidth is Silverman's for the pooled scores unless given.
    pub fn new(curve: &Curve, bandwidth: Option<f64>) -> Result<Self> {
        require!(!curve.people.contains(&0.0), "A fit needs both cases and controls.");
        require!(
            curve.levels.len() > 1,
            "Everyone has the same score, so there is nothing to smooth."
        );
        let mut places = distances(curve);
        require!(
            (places[places.len() - 1] - places[0]).is_finite(),
            "Kernel smoothing needs finite scores. Fit a model such as 'binormal', which goes by ranks."
        );
        let bandwidth = bandwidth.unwrap_or_else(|| silverman(curve, &places));
        places.iter_mut().for_each(|place| *place /= bandwidth);
        let (mut bins, mut start) = (vec![], 0);
        while start < places.len() && bins.len() <= MOST_BINS {
            let length =
                places[start..].partition_point(|place| place - places[start] <= 1.0).max(1);
            bins.push(start..start + length);
            start += length;
        }
        require!(
            bins.len() <= MOST_BINS && places[places.len() - 1] - places[0] < 1e9,
            "The bandwidth, {bandwidth:.3e}, is too small for the spread of these scores: they may span 1e9 bandwidths and fill {MOST_BINS}. Give a larger one, transform the scores, or fit a model such as 'binormal'."
        );
        let shares = |level: usize| {
            [CONTROL, CASE].map(|i| curve.levels.weights[i][level] / curve.totals.weights[i])
        };
        let (mut cloud, chebyshev) = (Cloud::default(), Chebyshev::new());
        for bin in &bins {
            if bin.len() <= NODES {
                bin.clone().for_each(|level| cloud.push(places[level], shares(level)));
                continue;
            }
            let mut sums = [[0.0; 2]; NODES];
            for level in bin.clone() {
                let (weights, parts) =
                    (shares(level), chebyshev.shares(places[level] - places[bin.start]));
                sums =
                    std::array::from_fn(|i| plus(sums[i], weights.map(|weight| weight * parts[i])));
            }
            chebyshev
                .nodes
                .iter()
                .zip(sums)
                .for_each(|(node, sum)| cloud.push(places[bin.start] + node, sum));
        }
        Ok(Self { bandwidth, places, bins, cloud })
    }

    /// The place with this much of a mixture of the classes below it.
    fn quantile(&self, mix: [f64; 2], share: f64) -> f64 {
        let ends = [self.places[0] - REACH, self.places[self.places.len() - 1] + REACH];
        let short = |place| {
            let [below, _] = self.cloud.at(place);
            share - mix[0] * below[0] - mix[1] * below[1]
        };
        match share {
            0.0 => ends[0],
            1.0 => ends[1],
            _ => root(short, [(ends[0], share), (ends[1], share - 1.0)]),
        }
    }

    /// Quadrature nodes over the stretches of a span that any kernel reaches.
    fn nodes(&self, [from, to]: Limits) -> Vec<(f64, f64)> {
        let (mut nodes, mut done) = (vec![], from);
        let gapless = |a: &Range<usize>, b: &Range<usize>| {
            self.places[b.start] - self.places[a.end - 1] < 2.0 * REACH
        };
        for bins in self.bins.chunk_by(gapless) {
            let start = done.max(self.places[bins[0].start] - REACH);
            let end = to.min(self.places[bins[bins.len() - 1].end - 1] + REACH);
            if start < end {
                nodes.extend(GAUSS_20.panels([start, end], ((end - start) / 4.0).ceil() as usize));
                done = end;
            }
        }
        nodes
    }

    /// The mean height over a part, and the thresholds that it averages over. These are weighted by
    /// what a person of each class adds to the height by being above them.
    fn height(&self, part: Part) -> (f64, Cloud) {
        let [along, up] = part.focus.classes();
        let mix = [CONTROL, CASE].map(|class| f64::from(class == along));
        let [a, b] = part
            .range
            .map(|rate| self.quantile(mix, if along == CONTROL { rate } else { 1.0 - rate }));
        let nodes = if part.is_point() { vec![(a, 1.0)] } else { self.nodes([a.min(b), a.max(b)]) };
        let read = Vec::from_iter(nodes.iter().map(|&(place, _)| self.cloud.at(place)));
        let rightly =
            |[below, _]: [[f64; 2]; 2]| if up == CASE { 1.0 - below[CASE] } else { below[CONTROL] };
        let width: f64 = nodes
            .iter()
            .zip(&read)
            .map(|((_, weight), [_, density])| weight * density[along])
            .sum();
        let (mut height, mut thresholds) = (0.0, Cloud::default());
        if part.is_point() && [0.0, 1.0].contains(&part.range[0]) {
            return (1.0 - part.range[0], thresholds);
        }
        for (&(place, weight), &read @ [_, density]) in nodes.iter().zip(&read) {
            let share = if part.is_point() { 1.0 } else { weight * density[along] / width };
            height += share * rightly(read);
            thresholds.push(place, [-density[CASE], density[CONTROL]].map(|d| d * weight / width));
        }
        (height.clamp(0.0, 1.0), thresholds)
    }

    fn variance(&self, curve: &Curve, thresholds: &Cloud) -> Result<f64> {
        let pull = |place: f64| {
            [CONTROL, CASE].map(|i| thresholds.at(place)[0][i] / curve.totals.weights[i])
        };
        let (mut slopes, chebyshev) = (Vec::with_capacity(self.places.len()), Chebyshev::new());
        for places in self.bins.iter().map(|bin| &self.places[bin.clone()]) {
            if places.len() <= NODES {
                slopes.extend(places.iter().map(|&place| pull(place)));
                continue;
            }
            let pulls = chebyshev.nodes.map(|node| pull(places[0] + node));
            slopes.extend(places.iter().map(|place| {
                let shares = chebyshev.shares(place - places[0]);
                [CONTROL, CASE].map(|i| (0..NODES).map(|node| shares[node] * pulls[node][i]).sum())
            }));
        }
        Ok(influence::covariance(curve, &[Influence::centred(curve, slopes.into_flattened())])?[0]
            [0])
    }

    /// Smoothing pulls a curve towards the diagonal by about a standard error, so the default
    /// interval is the empirical curve's, stretched to hold the smoothed value.
    pub fn estimate(
        &self,
        curve: &Curve,
        part: Option<Part>,
        method: IntervalMethod,
        confidence: Confidence,
    ) -> Result<Estimate> {
        let is_whole = part.is_none();
        let (empirical, part) =
            (part.map_or(Statistic::Auc, Statistic::Partial), part.unwrap_or(WHOLE));
        let (height, thresholds) = self.height(part);
        let value = part.of_height(height);
        let se = self.variance(curve, &thresholds)?.sqrt() * part.per_height();
        let empirical = empirical.measure(curve)?;
        let seen = empirical.estimate(confidence);
        let limits = if is_whole { steadied(&seen, value, se) } else { seen.limits };
        let (limits, method) = match method {
            IntervalMethod::Auto => (stretched(limits, value), "kernel fit, empirical limits"),
            IntervalMethod::Wald => {
                (wald(value, se, confidence.z, empirical.range()), "kernel fit, Wald")
            }
        };
        Ok(Estimate { value, se, limits, method: method.into(), notes: seen.notes })
    }

    /// The sensitivity at a specificity, and its default limits.
    pub fn band_at(
        &self,
        curve: &Curve,
        specificity: f64,
        confidence: Confidence,
    ) -> Result<[f64; 3]> {
        let part = sensitivity_at(specificity);
        let value = self.height(part).0;
        let [low, high] =
            stretched(Statistic::Partial(part).measure(curve)?.limits(confidence), value);
        Ok([value, low, high])
    }

    /// False and true positive rates from (0, 0) to (1, 1).
    pub fn points(&self) -> Vec<[f64; 2]> {
        let point = |share: f64| match share {
            0.0 | 1.0 => [1.0 - share; 2],
            _ => self.cloud.at(self.quantile([0.5; 2], share))[0]
                .map(|below| (1.0 - below).clamp(0.0, 1.0)),
        };
        // Rounding must not turn the curve back.
        let rising = |last: &mut [f64; 2], next: [f64; 2]| {
            *last = [last[0].max(next[0]), last[1].max(next[1])];
            Some(*last)
        };
        cosine_steps([1.0, 0.0], 200).map(point).scan([0.0; 2], rising).collect()
    }
}

/// The empirical area's limits. Its standard error rests on the few people who are misranked, so
/// the margin away from a half is shortened where the smoothed area's is less on the logit scale.
fn steadied(seen: &Estimate, smoothed: f64, se: f64) -> Limits {
    let on_logits = |area: f64, se: f64| se / (area * (1.0 - area));
    let ratio = on_logits(smoothed, se) / on_logits(seen.value, seen.se);
    let share = if ratio < 1.0 { ratio.max(SHORTEST) } else { 1.0 };
    seen.limits.map(|limit| match limit - seen.value {
        margin if margin * (seen.value - 0.5) > 1e-12 => seen.value + share * margin,
        _ => limit,
    })
}

fn stretched(limits: Limits, value: f64) -> Limits {
    if limits[0].is_nan() { limits } else { union(limits, [value; 2]) }
}

/// How much riskier each level's score is than the middle one's. Integers are subtracted exactly.
fn distances(curve: &Curve) -> Vec<f64> {
    let middle = curve.levels.len() / 2;
    let distance = |level: usize| match (curve.score(level), curve.score(middle)) {
        (Score::Signed(a), Score::Signed(b)) => a.abs_diff(b) as f64,
        (Score::Unsigned(a), Score::Unsigned(b)) => a.abs_diff(b) as f64,
        (Score::Float(a), Score::Float(b)) => (a - b).abs(),
        _ => f64::NAN,
    };
    (0..curve.levels.len())
        .map(|level| if level < middle { -distance(level) } else { distance(level) })
        .collect()
}

/// 0.9 min(sd, IQR / 1.34) n^(-1/5), with Kish's n for sampling weights.
fn silverman(curve: &Curve, places: &[f64]) -> f64 {
    let ([controls, cases], totals) = (&curve.levels.weights, &curve.totals);
    let (all, squares): (f64, f64) = (totals.weights.iter().sum(), totals.squares.iter().sum());
    let (per_weight, unit) = (all / squares, places[places.len() - 1] - places[0]);
    let n = all * per_weight;
    let people =
        || places.iter().zip(controls.iter().zip(cases).map(|(a, b)| (a + b) * per_weight));
    let mean = people().map(|(place, count)| place / unit * count).sum::<f64>() / n;
    let sum_of_squares: f64 =
        people().map(|(place, count)| (place / unit - mean).powi(2) * count).sum();
    let sd = unit * (sum_of_squares / (n - 1.0)).sqrt();
    // The mean score of one person's worth of weight, which for counts is R's default quantile.
    let quartile = |share: f64| {
        let (from, mut passed) = (share * (n - 1.0), 0.0);
        let terms = people().map(|(place, count)| {
            passed += count;
            place * ((passed - from).clamp(0.0, 1.0) - (passed - count - from).clamp(0.0, 1.0))
        });
        terms.sum::<f64>()
    };
    let range = quartile(0.75) - quartile(0.25);
    0.9 * if range > 1e-12 * sd { sd.min(range / 1.34) } else { sd } * n.powf(-0.2)
}
