//! The difference between two volumes.

use super::{Model, Surface, Trinormal};
use crate::Result;
use crate::compare::{Difference, Doubt, Scales};
use crate::estimate::Measure;

/// Fewer than one volume needs, since a difference rests on those out of order by either score.
const FEW_OF_EITHER: f64 = 0.75;

/// The first volume minus the second, and both. Paired surfaces must have been counted together.
pub fn compare(
    [a, b]: [&Surface; 2],
    paired: bool,
    model: Model,
) -> Result<(Difference, [f64; 2])> {
    let ((first, a_slopes), (second, b_slopes)) =
        (a.volume_and_slopes(model)?, b.volume_and_slopes(model)?);
    let (mut variance, mut doubt) = (first.variance() + second.variance(), Doubt::default());
    if paired {
        variance = match model {
            Model::Trinormal { likeliest } if a.members.is_simple() => {
                let (a, b) = (Trinormal::new(a, likeliest)?, Trinormal::new(b, likeliest)?);
                let (of_a, of_b) = (a.derived_volume(), b.derived_volume());
                (variance - 2.0 * a.covariance(&of_a, (&b, &of_b), a.correlations(&b))).max(0.0)
            }
            _ => {
                let (of_a, of_b) = (a.of_rows(&a_slopes), b.of_rows(&b_slopes));
                a.members.variance(|row| of_a(row) - of_b(row))
            }
        };
        let [low, middle, high] = [0, 1, 2].map(|class| a.members.sizes[class].kish_people());
        // The share of them that clusters leave.
        let left =
            (first.precision.size * second.precision.size).sqrt() / low.min(middle).min(high);
        doubt = match model {
            // People change places with those of the next class.
            Model::Empirical => {
                let scales = Scales {
                    sizes: [[left * middle, left * low.min(high)]; 2],
                    levels: [a, b].map(|it| it.weights.len()),
                    weights: a.members.people.weights(),
                    rows: a.members.classes.len(),
                    level: |row: usize| [a.level(row), b.level(row)],
                };
                Doubt::of_rankings([&first, &second], variance, &scales)?
            }
            // The smallest class's own correlation is the least certain.
            Model::Trinormal { .. } => {
                let pairs = first.precision.size * second.precision.size;
                Doubt::of_fitted_areas([&first, &second], pairs)
            }
        };
    }
    let volumes = [first.value, second.value];
    let measures = [first, second].map(|mut volume| {
        (volume.precision.few, volume.precision.step) = (FEW_OF_EITHER, 0.0);
        Box::new(volume) as Box<dyn Measure>
    });
    Ok((Difference::new(measures, variance, doubt), volumes))
}
