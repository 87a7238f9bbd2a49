//! A curve from the columns of a file, which may hold anything.

use super::{Curve, Headcount};
use crate::count::Levels;
use crate::error::require;
use crate::input::Scores;
use crate::machine::{memory, threads};
use crate::{Error, Result};

const TASK: usize = 1 << 17;
/// Allowed for rounding in sums of weights.
const SLACK: f64 = 1.0 + 1e-6;

impl Curve {
    /// From levels as they were counted, or else an error that says what no count could give.
    /// `squares` and `people` go with sampling weights.
    pub fn from_stored(
        scores: &Scores,
        weights: [&[f64]; 2],
        squares_and_people: Option<([&[f64]; 2], Headcount)>,
    ) -> Result<Self> {
        let (squares, people) = squares_and_people.unzip();
        let mut keys = memory::zeros(scores.values.len())?;
        if weights.iter().chain(squares.iter().flatten()).any(|column| column.len() != keys.len()) {
            return Err(Error::Unclean);
        }
        let are_numbers = threads::map(keys.chunks_mut(TASK).enumerate(), |(task, keys)| {
            scores.keys(task * TASK, keys).check().is_ok()
        });
        require!(!are_numbers.contains(&false), "a score is not a number");
        require!(keys.is_sorted_by(|a, b| a < b), "its scores are not distinct and in order");
        let is_level = |(&a, &b): (&f64, &f64)| a >= 0.0 && b >= 0.0 && a + b > 0.0;
        require!(
            weights[0].iter().zip(weights[1]).all(is_level),
            "a score has nobody, or a weight below zero"
        );
        for (weights, squares) in weights.iter().zip(squares.iter().flatten()) {
            let fits = |(weight, square): (&f64, &f64)| {
                (0.0..=SLACK * weight * weight + f64::MIN_POSITIVE).contains(square)
            };
            require!(weights.iter().zip(*squares).all(fits), "its weights and squares disagree");
        }
        let copy =
            |[controls, cases]: [&[f64]; 2]| Ok([memory::copy(controls)?, memory::copy(cases)?]);
        let levels =
            Levels { keys, weights: copy(weights)?, squares: squares.map(copy).transpose()? };
        let curve = Self::new(levels, scores, people, None)?;
        // Kish's size lies between 1 and the number of people.
        let sizes_fit = |(size, people): (f64, f64)| match size.is_nan() {
            true => people == 0.0,
            false => size <= SLACK * people,
        };
        require!(
            curve.kish_sizes().into_iter().zip(curve.people).all(sizes_fit),
            "its weights and its numbers of people disagree"
        );
        let cubes_fit = |class: usize| {
            let (weights, squares) = (curve.totals.weights[class], curve.totals.squares[class]);
            let least = squares * (squares / weights.max(f64::MIN_POSITIVE)) / SLACK;
            let underflow = curve.people[class] * f64::MIN_POSITIVE;
            let most = SLACK * squares * squares.sqrt();
            ((least - underflow).max(0.0)..=most + underflow).contains(&curve.cubes[class])
        };
        require!((0..2).all(cubes_fit), "its squares and cubes disagree");
        Ok(curve)
    }
}
