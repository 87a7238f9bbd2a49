//! What the levels of a weighted curve do not show of its people.

use std::ops::Add;

use serde::{Deserialize, Serialize};

/// Pairs are `[controls, cases]`.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Headcount {
    /// How many there are, whatever they weigh.
    pub people: [f64; 2],
    /// The sums of their cubed weights, which show a rare heavy stratum, or 0 to show none.
    /// See [`super::excess_weight`].
    pub cubes: [f64; 2],
}

impl Headcount {
    /// Of people who each weigh 1.
    pub fn even(people: [f64; 2]) -> Self {
        Self { people, cubes: people }
    }

    #[inline(always)]
    pub fn count_in(&mut self, class: usize, (people, weight): (f64, f64)) {
        // No branch and no index by the class, so that the sums stay in registers.
        let people = [1 - class, class].map(|is_own| people * is_own as f64);
        *self = *self + Self { people, cubes: people.map(|it| it * weight * weight * weight) };
    }
}

impl Add for Headcount {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        let add = |own: [f64; 2], more: [f64; 2]| [own[0] + more[0], own[1] + more[1]];
        Self { people: add(self.people, more.people), cubes: add(self.cubes, more.cubes) }
    }
}
