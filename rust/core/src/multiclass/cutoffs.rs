//! The pair of cut-offs with the largest generalised Youden index, found exactly in two passes.
//!
//! The index is half of (the sum of the three shares rated right, less 1). That is the sum of what
//! the lower cut-off gains between the first two classes and the upper one between the last two,
//! so each upper cut-off needs only the best lower one so far.

use super::Surface;
use super::surface::{Triple, add};

const MOST_TIES: usize = 1000;

/// A cut is the lowest level rated above it, or the number of levels if none is.
pub struct BestCuts {
    /// Every best pair up to a limit, by its upper cut and then its lower one.
    pub pairs: Vec<[usize; 2]>,
    pub has_more: bool,
    /// Of the first pair: the share of each class that is rated right.
    pub shares: Triple,
}

impl BestCuts {
    pub fn new(surface: &Surface) -> Self {
        let totals = surface.totals();
        // Whole numbers are compared exactly, since floats would break ties.
        let is_exact = surface.members.people.sampling.is_none()
            && totals.iter().product::<f64>() < 2f64.powi(120);
        let whole = totals.map(|total| if is_exact { total as i128 } else { 0 });
        let others = [[1, 2], [0, 2], [0, 1]].map(|[a, b]| whole[a] * whole[b]);
        let slack = if is_exact { 0 } else { 1 << 20 };
        let gains = || {
            weights_below(&surface.weights).map(|below| {
                let [first, middle, last] = [0, 1, 2].map(|class| match is_exact {
                    true => i128::from(below[class] as i64) * others[class],
                    false => i128::from((below[class] / totals[class] * 2f64.powi(60)) as i64),
                });
                (first - middle, middle - last)
            })
        };
        let (_, best) = gains().fold((0, 0), |(lower, best): (i128, i128), gain| {
            (lower.max(gain.0), best.max(lower.max(gain.0) + gain.1))
        });

        let (mut pairs, mut leaders, mut lead) = (vec![], vec![], 0);
        for (cut, (as_lower, as_upper)) in gains().enumerate() {
            if as_lower > lead + slack {
                leaders.clear();
            }
            lead = lead.max(as_lower);
            if as_lower >= lead - slack && leaders.len() <= MOST_TIES {
                leaders.push(cut);
            }
            if lead + as_upper >= best - slack && pairs.len() <= MOST_TIES {
                pairs.extend(leaders.iter().map(|&lower| [lower, cut]));
            }
        }
        let has_more = pairs.len() > MOST_TIES;
        pairs.truncate(MOST_TIES);
        let edges = [0, pairs[0][0], pairs[0][1], surface.weights.len()];
        let shares = [0, 1, 2].map(|class| {
            let rated = &surface.weights[edges[class]..edges[class + 1]];
            rated.iter().fold([0.0; 3], add)[class] / totals[class]
        });
        Self { pairs, has_more, shares }
    }
}

/// At each cut.
fn weights_below(weights: &[Triple]) -> impl Iterator<Item = Triple> {
    let running = weights.iter().scan([0.0; 3], |below, level| {
        *below = add(*below, level);
        Some(*below)
    });
    std::iter::once([0.0; 3]).chain(running)
}
