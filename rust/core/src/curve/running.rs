//! Running sums over the levels, for reading at a few places.

/// Only every so many sums are kept, since fresh memory costs more than adding does.
const STRIDE: usize = 64;

pub struct RunningSum<F> {
    term: F,
    len: usize,
    marks: Vec<f64>,
}

impl<F: Fn(usize) -> f64> RunningSum<F> {
    pub fn new(len: usize, term: F) -> Self {
        let mut sum = 0.0;
        let mark = |stride: usize| {
            sum =
                (stride * STRIDE..(stride + 1) * STRIDE).fold(sum, |sum, level| sum + term(level));
            sum
        };
        let marks = [0.0].into_iter().chain((0..len / STRIDE).map(mark)).collect();
        Self { term, len, marks }
    }

    /// Of the levels below this one, added in order.
    pub fn below(&self, level: usize) -> f64 {
        let rest = level - level % STRIDE..level;
        rest.fold(self.marks[level / STRIDE], |sum, level| sum + (self.term)(level))
    }

    pub fn share_below(&self, level: usize) -> f64 {
        self.below(level) / self.below(self.len)
    }
}

/// The first of `len` levels that is high enough, or else the last.
pub fn first_level(len: usize, is_high_enough: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len.saturating_sub(1));
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if is_high_enough(middle) { (low, middle) } else { (middle + 1, high) };
    }
    low
}
