//! The bivariate binormal model of two ratings of the same people, as in CORROC and ROCKIT.
//!
//! Each class is bivariate normal with a correlation of its own, and each margin is binormal. A
//! person with one rating adds to that margin alone. It is fitted by Fisher scoring.

use std::f64::consts::TAU;

use super::categories::Categories;
use super::jet::Jet;
use super::likelihood::Likelihood;
use super::maximum::{Finding, Maximum};
use super::models::{Model, Normals, Theta};
use crate::association::linear::{Cholesky, dot};
use crate::bivariate::{bivariate_normal_cdf, normal_density};
use crate::distributions::normal_cdf;
use crate::error::require;
use crate::machine::Watcher;
use crate::{Curve, Result};

const MOST_CATEGORIES: usize = 20;
const MOST_CORRELATION: f64 = 0.995;
/// The parameters are two for each rating, the two correlations, and then the thresholds.
const CORRELATIONS: usize = 4;
const THRESHOLDS: usize = 6;

pub struct Correlated {
    pub(super) thetas: [Theta; 2],
    pub(super) covariance: [[f64; 4]; 4],
    /// Among the controls and among the cases.
    pub correlations: [f64; 2],
    /// Each rating's, as deviates among the controls.
    pub thresholds: [Vec<f64>; 2],
    pub log_likelihood: f64,
    pub(super) notes: Vec<String>,
}

/// The people of one class in one cell: a category of each rating, or the whole of a missing one.
struct Cell {
    class: usize,
    /// For each rating, the edges below and above. Edge 0 is at minus infinity.
    edges: [[usize; 2]; 2],
    count: f64,
    /// The people of this class who have the same ratings missing.
    among: f64,
}

struct Table {
    sizes: [usize; 2],
    cells: Vec<Cell>,
}

#[derive(Clone)]
struct State {
    parameters: Vec<f64>,
    height: f64,
    gradient: Vec<f64>,
    information: Vec<f64>,
}

impl Correlated {
    /// The reason instead, where the data have no such fit. A row that a curve counts as nobody
    /// lacks that rating.
    pub(super) fn new(
        curves: [&Curve; 2],
        watcher: Watcher,
    ) -> Result<std::result::Result<Self, String>> {
        require!(
            curves.iter().all(|curve| curve.is_plain()),
            "The bivariate binormal model needs independent rows of equal weight. The default method allows for weights and clusters."
        );
        let runs = curves.map(|curve| {
            let weights = curve.levels.weights.each_ref().map(Vec::as_slice);
            Categories::runs(weights, [curve.people_per_weight(); 2])
        });
        let mut notes =
            Vec::from_iter(runs.iter().any(|runs| runs.len() > MOST_CATEGORIES).then(|| {
                format!("The scores were pooled into at most {MOST_CATEGORIES} categories.")
            }));
        let margins = runs.map(few_categories);
        let mut parameters = vec![0.0; THRESHOLDS];
        for (rating, margin) in margins.iter().enumerate() {
            let maximum = Maximum::of(Likelihood::new(Model::Binormal, margin), None);
            if maximum.finding != Finding::Peak {
                return Ok(Err(format!(
                    "There is no bivariate fit: the {} score's table is degenerate, and has no binormal fit of its own. The default method allows for that.",
                    ["first", "second"][rating]
                )));
            }
            parameters[2 * rating..][..2].copy_from_slice(&maximum.peaks[0].theta);
            parameters.extend(&maximum.peaks[0].thresholds);
        }
        let table = Table::new(curves, &margins)?;
        let Some((State { parameters, height, .. }, factor)) = table.climb(parameters, watcher)?
        else {
            return Ok(Err(
                "There is no bivariate fit: the search did not converge. Use the default method."
                    .into(),
            ));
        };
        let unit = |i: usize| Vec::from_iter((0..parameters.len()).map(|j| f64::from(i == j)));
        let columns = [0, 1, 2, 3].map(|i| factor.solve(&unit(i)));
        let thetas = [0, 2].map(|first| [parameters[first], parameters[first + 1]]);
        let correlations =
            [0, 1].map(|class| match table.cells.iter().any(|cell| table.is_paired(cell, class)) {
                true => parameters[CORRELATIONS + class],
                false => f64::NAN,
            });
        if correlations.iter().any(|r| r.abs() >= MOST_CORRELATION) {
            notes.push(format!("The ratings of a class agree so closely that their correlation is held at {MOST_CORRELATION} in size, which distorts both curves and may overstate the evidence. The default method needs no such bound."));
        }
        if correlations.iter().any(|r| r.is_nan()) {
            notes.push(
                "Nobody in one class has both ratings, so that class has no correlation.".into(),
            );
        }
        let thresholds = [0, 1].map(|rating| {
            let latent = &parameters[table.first_threshold(rating)..][..table.sizes[rating] - 1];
            latent.iter().map(|&v| (Model::Binormal.traits().axis)(thetas[rating], v)).collect()
        });
        let covariance = columns.map(|column| [0, 1, 2, 3].map(|j| column[j]));
        Ok(Ok(Self { thetas, covariance, correlations, thresholds, log_likelihood: height, notes }))
    }
}

fn few_categories(runs: Categories) -> Categories {
    let (mut table, mut width) = (runs.clone(), 0.2);
    while table.len() > MOST_CATEGORIES {
        table = runs.no_wider_than(width);
        width *= 1.1;
    }
    table
}

impl Table {
    fn new(curves: [&Curve; 2], margins: &[Categories; 2]) -> Result<Self> {
        let (sizes, units) = (
            margins.each_ref().map(Categories::len),
            [curves[0].paired_units()?, curves[1].paired_units()?],
        );
        // One more category of each rating holds those who lack it.
        let mut counts = vec![[[0.0; MOST_CATEGORIES + 1]; MOST_CATEGORIES + 1]; 2];
        for row in 0..units[0].cells.len() {
            let people = units.map(|units| units.people.weights().of(row).0);
            let [x, y] = [0, 1].map(|rating| match people[rating] {
                0.0 => sizes[rating],
                _ => {
                    margins[rating]
                        .starts
                        .partition_point(|&start| start <= units[rating].cells[row] as usize / 2)
                        - 1
                }
            });
            counts[units[0].cells[row] as usize % 2][x][y] += people[0].max(people[1]);
        }
        let mut cells = vec![];
        for (class, counts) in counts.iter().enumerate() {
            for is_rated in [[true, true], [true, false], [false, true]] {
                let categories = |rating: usize| match is_rated[rating] {
                    true => Vec::from_iter((0..sizes[rating]).map(|k| (k, [k, k + 1]))),
                    false => vec![(sizes[rating], [0, sizes[rating]])],
                };
                let pairs = Vec::from_iter(
                    categories(0)
                        .into_iter()
                        .flat_map(|x| categories(1).into_iter().map(move |y| (x, y))),
                );
                let among: f64 = pairs.iter().map(|(x, y)| counts[x.0][y.0]).sum();
                let cell = |(x, y): &((usize, _), (usize, _))| Cell {
                    class,
                    edges: [x.1, y.1],
                    count: counts[x.0][y.0],
                    among,
                };
                cells.extend(pairs.iter().filter(|_| among > 0.0).map(cell));
            }
        }
        Ok(Self { sizes, cells })
    }

    fn is_paired(&self, cell: &Cell, class: usize) -> bool {
        cell.class == class && cell.edges.iter().all(|[low, high]| high - low == 1)
    }

    fn first_threshold(&self, rating: usize) -> usize {
        THRESHOLDS + rating * (self.sizes[0] - 1)
    }

    /// Each edge of a rating as a deviate in a class.
    fn deviates(&self, parameters: &[f64], rating: usize, class: usize) -> Vec<Jet<3>> {
        let normals =
            Normals::new([0, 1].map(|i| Jet::variable(parameters[2 * rating + i], 1 + i)), false);
        let thresholds = &parameters[self.first_threshold(rating)..][..self.sizes[rating] - 1];
        let inner = thresholds.iter().map(|&v| normals.deviate(class, Jet::variable(v, 0)));
        [Jet::constant(-40.0)].into_iter().chain(inner).chain([Jet::constant(40.0)]).collect()
    }

    /// None if the thresholds are out of order, or leave an occupied cell no chance.
    fn state(&self, parameters: Vec<f64>) -> Option<State> {
        let size = parameters.len();
        let deviates =
            [0, 1].map(|class| [0, 1].map(|rating| self.deviates(&parameters, rating, class)));
        if !deviates
            .iter()
            .flatten()
            .all(|edges| edges[1..edges.len() - 1].is_sorted_by(|a, b| a.value < b.value))
        {
            return None;
        }
        let corners = [0, 1].map(|class| {
            let ([xs, ys], r) = (&deviates[class], parameters[CORRELATIONS + class]);
            Vec::from_iter(
                xs.iter().map(|x| Vec::from_iter(ys.iter().map(|y| corner(x.value, y.value, r)))),
            )
        });
        let mut state = State {
            parameters,
            height: 0.0,
            gradient: vec![0.0; size],
            information: vec![0.0; size * size],
        };
        let mut slopes = vec![0.0; size];
        for cell in &self.cells {
            let mut chance = 0.0;
            slopes.fill(0.0);
            for ends in [[0, 0], [0, 1], [1, 0], [1, 1]] {
                let (edges, sign) = (
                    [0, 1].map(|i| cell.edges[i][ends[i]]),
                    if ends[0] == ends[1] { 1.0 } else { -1.0 },
                );
                let [value, by_r, by_deviates @ ..] =
                    corners[cell.class][edges[0]][edges[1]].map(|term| sign * term);
                chance += value;
                slopes[CORRELATIONS + cell.class] += by_r;
                for rating in
                    (0..2).filter(|&rating| (1..self.sizes[rating]).contains(&edges[rating]))
                {
                    let places = [
                        self.first_threshold(rating) + edges[rating] - 1,
                        2 * rating,
                        2 * rating + 1,
                    ];
                    for (place, slope) in
                        places.into_iter().zip(deviates[cell.class][rating][edges[rating]].slope)
                    {
                        slopes[place] += by_deviates[rating] * slope;
                    }
                }
            }
            if chance < 1e-13 {
                if cell.count > 0.0 {
                    return None;
                }
                continue;
            }
            state.height += cell.count * chance.ln();
            for (i, &slope) in slopes.iter().enumerate().filter(|(_, slope)| **slope != 0.0) {
                state.gradient[i] += cell.count * slope / chance;
                let (row, weight) =
                    (&mut state.information[i * size..][..=i], cell.among * slope / chance);
                row.iter_mut().zip(&slopes).for_each(|(entry, other)| *entry += weight * other);
            }
        }
        state.height.is_finite().then_some(state)
    }

    /// The peak and the factor of its information. None if the search fails.
    fn climb(&self, start: Vec<f64>, watcher: Watcher) -> Result<Option<(State, Cholesky)>> {
        let Some(mut state) = self.state(start) else { return Ok(None) };
        for _ in 0..1000 {
            watcher(0.0)?;
            let Some((step, factor)) = state.step() else { break };
            let (slope, noise) = (dot(&step, &state.gradient), 1e-13 + 1e-15 * state.height.abs());
            if slope < noise {
                return Ok(Some((state, factor)));
            }
            let room = |i: usize| {
                (MOST_CORRELATION - step[i].signum() * state.parameters[i]) / step[i].abs()
            };
            let longest = room(CORRELATIONS).min(room(CORRELATIONS + 1));
            let after = |length: f64| {
                let mut parameters = Vec::from_iter(
                    state.parameters.iter().zip(&step).map(|(at, by)| at + length * by),
                );
                for r in parameters[CORRELATIONS..THRESHOLDS]
                    .iter_mut()
                    .filter(|r| r.abs() > MOST_CORRELATION - 1e-9)
                {
                    *r = MOST_CORRELATION.copysign(*r);
                }
                self.state(parameters)
                    .filter(|next| next.height > state.height)
                    .map(|next| (length, next))
            };
            let Some((length, next)) =
                (0..30).find_map(|halvings| after(longest.min(1.0) / f64::from(1 << halvings)))
            else {
                return Ok((slope < 1e-6 + 1e3 * noise).then_some((state, factor)));
            };
            // In sparse tables the expected information misjudges the step, and a secant mends it.
            let secant = slope / (slope - dot(&step, &next.gradient));
            let mended = (secant > 0.0 && (secant - 1.0).abs() > 0.2)
                .then(|| after(longest.min(length * secant.min(8.0))));
            state = mended
                .flatten()
                .map(|(_, state)| state)
                .filter(|state| state.height > next.height)
                .unwrap_or(next);
        }
        Ok(None)
    }
}

impl State {
    /// Fisher's step. A correlation is held if it would leave its bounds, or nothing bears on it.
    fn step(&self) -> Option<(Vec<f64>, Cholesky)> {
        let size = self.parameters.len();
        let (mut gradient, mut information) = (self.gradient.clone(), self.information.clone());
        (0..size).for_each(|i| information[i * size + i] += 1e-10);
        loop {
            let factor = Cholesky::new(&information, size, 0.0).ok()?;
            let step = factor.solve(&gradient);
            let leaves = |&i: &usize| {
                self.parameters[i].abs() >= MOST_CORRELATION && step[i] * self.parameters[i] > 0.0
            };
            let Some(held) = (CORRELATIONS..THRESHOLDS).find(leaves) else {
                return Some((step, factor));
            };
            gradient[held] = 0.0;
            for other in 0..size {
                information[held.max(other) * size + held.min(other)] = f64::from(other == held);
            }
        }
    }
}

/// The distribution function, with its derivatives by the correlation and by the two deviates.
fn corner(x: f64, y: f64, r: f64) -> [f64; 4] {
    let spread = (1.0 - r * r).sqrt();
    let by = |own: f64, other: f64| normal_density(own) * normal_cdf((other - r * own) / spread);
    let density =
        (-(x * x - 2.0 * r * x * y + y * y) / (2.0 * spread * spread)).exp() / (TAU * spread);
    [bivariate_normal_cdf(x, y, r), density, by(x, y), by(y, x)]
}
