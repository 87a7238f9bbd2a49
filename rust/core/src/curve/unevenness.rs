//! How heavy the people are whom a weighted sample may lack by chance.
//!
//! A two-phase design gives cases and controls the same weights, and a few dozen cases often
//! include nobody from its heavy stratum. The controls still show it. Only the spread of each
//! class's weights counts here, so a factor on all of one class's changes nothing.

/// For each class, the share of its people that unequal weights cost it by Kish's rule.
#[derive(Debug, Clone, Copy)]
pub struct Unevenness([f64; 2]);

/// A share of one class gets half of a large class's allowance at this size. By simulation.
const SMALL: f64 = 30.0;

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
        Self([0, 1].map(|class| (kish_sizes[class] / weighted_df[class]).max(0.0)))
    }

    /// The weight that only the other class points to, in this class's typical weights.
    pub fn borrowed(self, class: usize, caution: Caution) -> f64 {
        let [own, other] = [class, 1 - class].map(|class| caution.heavy(self.0[class]));
        caution.borrowing * (other - own).max(0.0) * (1.0 - self.0[class])
    }

    /// What a heavy person of this class weighs, in its typical weights by Kish's rule.
    /// A `part` of what is borrowed counts.
    pub fn heavy(self, class: usize, caution: Caution, part: f64) -> f64 {
        1.0 + caution.tail * self.0[class] + part * self.borrowed(class, caution)
    }

    /// The same for a share of this class alone, given Kish's size of it. In a small class the
    /// people whom the interval imagines already stand in for most of those who are missing. And
    /// a class that borrows its heavy person does not need one of its own as well. The constants
    /// were found by simulation.
    pub fn heavy_within(self, class: usize, size: f64, part: f64) -> f64 {
        let (own, other) = (self.0[class], self.0[1 - class]);
        let [by_people, by_size] = [1.0 - own, 1.0].map(|kept| size / (size + SMALL * kept));
        let unborrowed = if own < other { (own / other).powi(10) } else { 1.0 };
        let borrowed = self.borrowed(class, Caution::INTERVAL);
        1.0 + 6.0 * own * unborrowed * by_people + 2.0 * part * borrowed * by_size
    }
}
