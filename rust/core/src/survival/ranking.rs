//! One score on a cohort's rows.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::count::Levels;
use crate::curve::Headcount;
use crate::input::{Key, Score};
use crate::machine::memory;
use crate::{Curve, Result};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Ranking {
    pub levels: Vec<u32>,
    /// Says which score each level stands for.
    scale: Arc<Curve>,
    /// Each row's score, once asked for. Looking up its level's misses the cache on every pass.
    #[serde(skip)]
    numbers: OnceLock<Vec<f64>>,
}

impl PartialEq for Ranking {
    fn eq(&self, other: &Self) -> bool {
        self.levels == other.levels && self.scale == other.scale
    }
}

impl Ranking {
    pub fn new(levels: Vec<u32>, scale: Arc<Curve>) -> Self {
        Self { levels, scale, numbers: OnceLock::new() }
    }

    /// Other rows on the same scale.
    pub fn on_rows(&self, levels: Vec<u32>) -> Self {
        Self::new(levels, self.scale.clone())
    }

    #[inline(always)]
    pub fn risk(&self, row: usize) -> f64 {
        self.numbers.get_or_init(|| self.numbers_of_rows())[row]
    }

    fn numbers_of_rows(&self) -> Vec<f64> {
        let (keys, mut numbers) = (&self.scale.levels.keys[..], vec![0.0; self.levels.len()]);
        let key = |row: usize| keys[self.level(row)];
        memory::in_two_steps(numbers.len(), key, |row, key| numbers[row] = self.number_of(key));
        numbers
    }

    pub fn level(&self, row: usize) -> usize {
        self.levels[row] as usize
    }

    pub fn n_levels(&self) -> usize {
        self.scale.levels.len()
    }

    pub fn number(&self, level: usize) -> f64 {
        self.number_of(self.scale.levels.keys[level])
    }

    fn number_of(&self, key: Key) -> f64 {
        match self.scale.score_of(key) {
            Score::Signed(score) => score as f64,
            Score::Unsigned(score) => score as f64,
            Score::Float(score) => score,
        }
    }

    /// How many levels stand for less than this number, if higher scores have higher levels.
    pub fn levels_below(&self, number: f64) -> usize {
        self.scale.levels.keys.partition_point(|&key| self.number_of(key) < number)
    }

    /// Each level's weight in the cohort as it was given, whatever rows were taken from it since.
    pub fn weights_as_counted(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        let [controls, cases] = &self.scale.levels.weights;
        controls.iter().zip(cases).map(|(controls, cases)| controls + cases)
    }

    /// The curve that has these weights of controls and of cases at each level.
    pub fn curve(
        &self,
        weights: [Vec<f64>; 2],
        squares: Option<[Vec<f64>; 2]>,
        people: Headcount,
    ) -> Curve {
        let levels = Levels { keys: self.scale.levels.keys.clone(), weights, squares };
        self.scale.with_people(levels, people, None)
    }

    /// The same for its area and placements alone. The keys are left blank, which costs nothing.
    pub fn bare_curve(&self, weights: [Vec<f64>; 2]) -> Result<Curve> {
        let levels = Levels { keys: memory::zeros(self.n_levels())?, weights, squares: None };
        Ok(self.scale.with_levels(levels, None))
    }

    /// A scale of just the two sides of a cut-off, on which the caller places the rows.
    pub fn two_levels(&self) -> Self {
        let levels =
            Levels { keys: vec![0, 1], weights: [vec![0.0; 2], vec![0.0; 2]], squares: None };
        Self::new(vec![], Arc::new(self.scale.with_people(levels, Headcount::default(), None)))
    }

    /// The AUC when each level's weight is divided between the classes by its risk.
    pub fn area_of_risks(&self, weights: &[f64], risks: impl Iterator<Item = f64>) -> f64 {
        let divided = weights.iter().zip(risks).map(|(all, risk)| (all * (1.0 - risk), all * risk));
        let (controls, cases) = divided.unzip();
        self.curve([controls, cases], None, Headcount::default()).totals.area
    }
}
