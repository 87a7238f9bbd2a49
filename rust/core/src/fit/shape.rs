//! A fitted curve, and what can be read from it.

use super::models::{Latent, Model, Theta};
use super::search::cosine_steps;
use crate::input::{CASE, CONTROL};
use crate::partial::Part;
use crate::quadrature::GAUSS_20;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Smooth(Model, Theta),
    /// The limit that degenerate data lead to: a rectangle, by its specificity and sensitivity.
    Corner([f64; 2]),
    Unknown,
}

/// Between these shares of a class, from either end, its distribution is smooth enough to integrate.
const TAILS: [f64; 6] = [1e-14, 1e-8, 1e-4, 0.01, 0.1, 0.5];
const STEPS: usize = 200;

impl Shape {
    /// The whole area for no part, and otherwise the part's statistic.
    pub fn value(self, part: Option<Part>) -> f64 {
        let height = self.height(part);
        part.map_or(height, |part| part.of_height(height))
    }

    /// The curve's mean height over a part, or over the whole.
    pub fn height(self, part: Option<Part>) -> f64 {
        match (self, part) {
            (Self::Unknown, _) => f64::NAN,
            (Self::Smooth(model, theta), None) => (model.traits().area)(theta),
            (Self::Corner([a, b]), None) => a * b,
            (_, Some(part)) if part.range == [0.0; 2] => 1.0,
            (Self::Corner(corner), Some(part)) => {
                let ([along, up], [low, high]) =
                    (part.focus.classes().map(|i| corner[i]), part.range);
                up * if along >= high { 1.0 } else { ((along - low) / (high - low)).max(0.0) }
            }
            (Self::Smooth(..), Some(part)) if part.range == [1.0; 2] => 0.0,
            (Self::Smooth(model, theta), Some(part)) => {
                mean_height(&model.latent(theta), part).clamp(0.0, 1.0)
            }
        }
    }

    /// False and true positive rates from (0, 0) to (1, 1).
    pub fn points(self) -> Vec<[f64; 2]> {
        let inner = match self {
            Self::Unknown => return vec![],
            Self::Corner([specificity, sensitivity]) => {
                vec![[1.0 - specificity, 0.0], [1.0 - specificity, sensitivity], [1.0, sensitivity]]
            }
            Self::Smooth(model, theta) => {
                let (latent, mut at) = (model.latent(theta), 0.0);
                let point = |above: f64| {
                    at = latent.locate([1.0; 2], [2.0 - above, above], at, 1e-9);
                    latent.splits(at).map(|split| split.above.clamp(0.0, 1.0))
                };
                cosine_steps([0.0, 2.0], STEPS).take(STEPS).skip(1).map(point).collect()
            }
        };
        let mut points = [vec![[0.0; 2]], inner, vec![[1.0; 2]]].concat();
        points.dedup();
        points
    }
}

/// The threshold with these shares of one class below and above it.
fn quantile(latent: &Latent<1>, class: usize, sides: [f64; 2], guess: f64, precision: f64) -> f64 {
    let mix = [CONTROL, CASE].map(|other| f64::from(other == class));
    latent.locate(mix, sides, guess, precision * sides[0].min(sides[1]) + 1e-16)
}

fn mean_height(latent: &Latent<1>, part: Part) -> f64 {
    let [along, up] = part.focus.classes();
    let end = |rate: f64| {
        let sides = if along == CONTROL { [rate, 1.0 - rate] } else { [1.0 - rate, rate] };
        quantile(latent, along, sides.map(|share| share.max(TAILS[0])), 0.0, 1e-13)
    };
    let [low, high] = part.range;
    if part.is_point() {
        return latent.splits(end(low))[up].side(up);
    }
    let mut cuts = vec![end(low), end(high)];
    let span = cuts[0].min(cuts[1])..cuts[0].max(cuts[1]);
    for class in [CONTROL, CASE] {
        let [first, last] = [span.start, span.end].map(|at| latent.splits(at)[class]);
        let lower = TAILS.iter().map(|&tail| [tail, 1.0 - tail]);
        let upper = TAILS.iter().rev().skip(1).map(|&tail| [1.0 - tail, tail]);
        let mut at = span.start;
        for sides in lower.chain(upper).filter(|&[a, b]| a > first.below.value && b > last.above) {
            at = quantile(latent, class, sides, at, 0.2);
            cuts.extend(span.contains(&at).then_some(at));
        }
    }
    cuts.sort_by(f64::total_cmp);
    let nodes = cuts.windows(2).flat_map(|ends| GAUSS_20.nodes([ends[0], ends[1]]));
    let (area, width) = nodes.fold((0.0, 0.0), |(area, width), (at, weight)| {
        let splits = latent.splits(at);
        let step = weight * splits[along].below.slope[0];
        (area + step * splits[up].side(up), width + step)
    });
    if width > 0.0 { area / width } else { latent.splits(span.start)[up].side(up) }
}
