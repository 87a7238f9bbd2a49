//! The search and the outline against a grid over all the parameters.

use super::categories::Categories;
use super::likelihood::Likelihood;
use super::maximum::{Finding, Maximum};
use super::models::{Domain, Model, Theta};
use super::region::Region;
use super::search::cosine_steps;

const MODELS: [Model; 4] = [Model::Binormal, Model::Proper, Model::Bigamma, Model::Contaminated];

/// Rough and smooth tables of 3 to 7 categories, small and large, that lean either way.
fn tables(count: usize) -> impl Iterator<Item = Categories> {
    let mut state = 1u64;
    let mut uniform = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };
    let table = move |index: usize| {
        let (length, slope) = (3 + index % 5, 3.0 * uniform() - 0.4);
        let (size, roughness) = (200f64.powf(uniform()), 3.0 * uniform());
        let [controls, cases] = [-slope, slope].map(|slope| {
            let lean = |k: usize| slope * (2.0 * k as f64 / (length - 1) as f64 - 1.0);
            let count = |k| (size * (lean(k) - roughness * uniform()).exp() + uniform()).floor();
            Vec::from_iter((0..length).map(count))
        });
        Categories::runs([&controls, &cases], [1.0; 2])
    };
    (0..count).map(table).filter(|table| table.len() > 1 && !table.totals.contains(&0.0))
}

fn grid(likelihood: Likelihood) -> Vec<(Theta, f64)> {
    let [[lowest, highest], shapes] = likelihood.model.traits().bounds;
    let heights = || cosine_steps([lowest.max(-5.0), highest.min(5.0)], 24);
    let thetas = cosine_steps(shapes, 25).flat_map(|shape| heights().map(move |it| [it, shape]));
    thetas.filter_map(|theta| Some((theta, likelihood.at(theta, None, 1e-7)?.height))).collect()
}

#[test]
fn no_point_of_a_grid_is_higher_or_lies_beyond_the_limits() {
    for model in MODELS {
        for table in tables(30) {
            let (likelihood, area) = (Likelihood::new(model, &table), model.traits().area);
            let maximum = Maximum::of(likelihood, None);
            assert_ne!(maximum.finding, Finding::Unconverged, "{model:?} {table:?}");
            let (best, value) = (maximum.log_likelihood, maximum.value(None));
            let region = Region::new(model, table.clone(), maximum, f64::INFINITY);
            let [low, high] = region.limits(area, value, Domain::Share, 1.959963984540);
            for (theta, height) in grid(likelihood) {
                assert!(height < best + 1e-5, "{model:?} {table:?} {theta:?}");
                let is_inside = (low - 2e-3..high + 2e-3).contains(&area(theta));
                assert!(is_inside || height < best - 1.92, "{model:?} {table:?} {theta:?}");
            }
        }
    }
}
