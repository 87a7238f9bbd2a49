//! How heavy the people are whom a weighted sample may lack by chance.
//!
//! A two-phase design gives cases and controls the same weights, and a few dozen cases often
//! include nobody from its heavy stratum. The controls still show it. Only the spread of each
//! class's weights counts here, so a factor on all of one class's changes nothing.

use crate::estimate::is_below;

#[derive(Debug, Clone, Copy)]
pub struct Unevenness {
    /// For each class, the share of its people that unequal weights cost it by Kish's rule.
    lost: [f64; 2],
    /// Kish's.
    sizes: [f64; 2],
    /// Each class's [`excess_weight`], or 0 where that is negative or not known.
    excess: [f64; 2],
    /// Each class's [`over_light`], or 0 where that is not known.
    over_light: [f64; 2],
}

/// What some people of one weight add to the sums of the weights' 0th to 3rd powers.
#[inline(always)]
pub fn powers(people: f64, weight: f64) -> [f64; 4] {
    let (sum, squares) = (people * weight, people * weight * weight);
    [people, sum, squares, squares * weight]
}

/// By how many mean weights a class's heavy people exceed its mean, from the sums of the 0th to
/// the 3rd powers of its weights. Kish's rule sees less and less of a stratum as it gets rarer,
/// whereas the third central moment over the second tends to that stratum's own excess.
/// It is negative if the light people are the rare ones.
pub fn excess_weight([people, weights, squares, cubes]: [f64; 4]) -> f64 {
    let mean = weights / people;
    let [second, third] = [squares / weights / mean, cubes / squares / mean];
    if second > 1.0 + 1e-6 { second * (third - 1.0) / (second - 1.0) - 2.0 } else { 0.0 }
}

/// By how many light weights a class's typical weight exceeds them, if it is the two strata that
/// have its weights' moments. Another class that comes wholly from the light one lacks people so
/// heavy, however even this one looks by Kish's rule.
fn over_light(lost: f64, excess: f64) -> f64 {
    let variance = lost / (1.0 - lost);
    let gap = (excess * excess + 4.0 * variance).sqrt();
    let light = 1.0 + (excess - gap) / 2.0;
    if lost == 0.0 || light <= 0.0 {
        return 0.0;
    }
    // A stratum with next to none of this class's weight could not hold all of another's.
    let share = light * (excess + gap) / (2.0 * gap);
    // Where the heavy people are under half, Kish's rule and the excess weight take over.
    let common = (1.0 - excess / gap).min(1.0);
    ((1.0 + variance) / light - 1.0).min(THINNED) * (share / SCREENED).min(1.0) * common
}

/// A share of one class gets half of a large class's allowance at this size. By simulation.
const SMALL: f64 = 30.0;
/// A stratum is at most this many times commoner in one class than in the other. Without such a
/// bound, one stray weight among thousands of controls would blur all that the cases show.
const ENRICHED: f64 = 20.0;
/// The most that [`over_light`] can be, so that weights near 0 act as those of 0 do.
const THINNED: f64 = 20.0;
/// A good screen gathers most of one class among this share of the other.
const SCREENED: f64 = 0.01;

/// How far an allowance goes. The constants were found by simulation.
#[derive(Debug, Clone, Copy)]
pub struct Caution {
    /// At the most, a heavy person weighs this many typical weights more than is typical.
    tail: f64,
    /// How many times a class is charged what the other class's heavy person exceeds its own by.
    borrowing: f64,
}

impl Caution {
    pub const INTERVAL: Self = Self { tail: 4.0, borrowing: 3.0 };
    /// If the score is unrelated to the outcome, those who are missing are not all on one side.
    pub const TEST: Self = Self { tail: 2.0, borrowing: 1.0 };
    /// An average puts the person at the very end of the scores, where few of a stratum would lie.
    pub const AVERAGE: Self = Self { tail: 4.0, borrowing: 1.0 };

    /// In mean weights.
    fn heavy(self, unevenness: f64) -> f64 {
        (1.0 + self.tail * unevenness) / (1.0 - unevenness).max(f64::EPSILON)
    }
}

impl Unevenness {
    /// See [`super::Curve::weighted_df`]. An empty class counts as even.
    pub fn new(kish_sizes: [f64; 2], weighted_df: [f64; 2]) -> Self {
        let lost = [0, 1].map(|class| (kish_sizes[class] / weighted_df[class]).max(0.0));
        Self { lost, sizes: kish_sizes, excess: [0.0; 2], over_light: [0.0; 2] }
    }

    pub fn with_excess(self, excess: [f64; 2]) -> Self {
        let over_light = [0, 1].map(|class| over_light(self.lost[class], excess[class]));
        Self { excess: excess.map(|it| it.max(0.0)), over_light, ..self }
    }

    /// As if neither class could come wholly from the other's light stratum.
    pub fn without_light(self) -> Self {
        Self { over_light: [0.0; 2], ..self }
    }

    /// How plainly this class lacks a stratum that the other has: 1 if its own weights are equal,
    /// and 0 once it is half as uneven, which weights of one law often are by chance.
    pub fn want(self, class: usize) -> f64 {
        let (twice, other) = (2.0 * self.lost[class], self.lost[1 - class]);
        if is_below(twice, other) { 1.0 - twice / other } else { 0.0 }
    }

    /// The share of a class's weight that its heavy stratum holds. Times the stratum's excess,
    /// that is the weights' relative variance. None if the weights are equal.
    fn stratum(self, class: usize) -> Option<f64> {
        let lost = self.lost[class];
        (lost > 0.0).then(|| lost / (1.0 - lost) / self.excess[class])
    }

    /// The other class's excess weight, but no more than this class could hold of that stratum.
    fn rare(self, class: usize) -> f64 {
        let most = |stratum: f64| ENRICHED * stratum * self.sizes[class];
        self.stratum(1 - class).map_or(0.0, |stratum| self.excess[1 - class].min(most(stratum)))
    }

    /// This class's own excess weight, in its typical weights, over the number of people who show
    /// it. Where one or two of them fell says little of where their stratum lies.
    pub fn stray(self, class: usize) -> f64 {
        self.excess[class] * (1.0 - self.lost[class]) / self.heavy_people(class)
    }

    /// How little the other class says of where this one's stratum lies: 1 if it lacks the
    /// stratum, and otherwise less with each heavy person of its own.
    pub fn unplaced(self, class: usize) -> f64 {
        self.want(1 - class).max(1.0 / self.heavy_people(1 - class))
    }

    /// How many people show a class's heavy stratum: at least 1, and infinite if its weights differ
    /// but have no excess.
    pub fn heavy_people(self, class: usize) -> f64 {
        let people = self.sizes[class] / (1.0 - self.lost[class]);
        self.stratum(class).map_or(1.0, |stratum| (stratum * people / self.excess[class]).max(1.0))
    }

    /// The weight that only the other class points to, in this class's typical weights.
    pub fn borrowed(self, class: usize, caution: Caution) -> f64 {
        let [own, other] = [class, 1 - class].map(|class| caution.heavy(self.lost[class]));
        let rare = self.want(class) * self.rare(class).max(self.over_light[1 - class]);
        caution.borrowing * (other - own).max(rare) * (1.0 - self.lost[class])
    }

    /// What a heavy person of this class weighs, in its typical weights by Kish's rule. The `parts`
    /// are how much counts of its own unevenness, and of what it borrows.
    pub fn heavy(self, class: usize, caution: Caution, parts: [f64; 2]) -> f64 {
        1.0 + parts[0] * caution.tail * self.lost[class] + parts[1] * self.borrowed(class, caution)
    }

    /// Those parts for a share of this class alone, given Kish's size of it. In a small class the
    /// people whom the interval imagines already stand in for most of those who are missing. And
    /// a class that borrows its heavy person does not need one of its own as well. The constants
    /// were found by simulation.
    pub fn parts_within(self, class: usize, size: f64) -> [f64; 2] {
        let (own, other) = (self.lost[class], self.lost[1 - class]);
        let [by_people, by_size] = [1.0 - own, 1.0].map(|kept| size / (size + SMALL * kept));
        let unborrowed = if own < other { (own / other).powi(10) } else { 1.0 };
        [1.5 * unborrowed * by_people, 2.0 * by_size]
    }
}
