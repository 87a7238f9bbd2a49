//! The table that a likelihood sees: levels joined into categories.

use crate::distributions::{normal_cdf, normal_quantile};
use crate::input::{CASE, CONTROL};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Categories {
    /// The controls and the cases in each, lowest first. None is empty.
    pub counts: Vec<[f64; 2]>,
    /// The first level of each.
    pub starts: Vec<usize>,
    pub totals: [f64; 2],
}

/// Up to here a table is searched as it is.
const FEW: usize = 24;
/// The width of a coarse category in normal deviates. It loses about 1% of the information.
const COARSE_WIDTH: f64 = 0.3;

impl Categories {
    /// `joins` says whether a level goes into the category so far.
    pub fn joining(
        levels: impl Iterator<Item = [f64; 2]>,
        mut joins: impl FnMut([f64; 2], [f64; 2]) -> bool,
    ) -> Self {
        let mut table = Self::default();
        for (level, counts) in levels.enumerate().filter(|(_, counts)| *counts != [0.0; 2]) {
            table.totals = plus(table.totals, counts);
            if let Some(last) = table.counts.last_mut()
                && joins(*last, counts)
            {
                *last = plus(*last, counts);
            } else {
                table.counts.push(counts);
                table.starts.push(level);
            }
        }
        table
    }

    /// Truth-state runs (Metz, Herman and Shen 1998): neighbours that hold only one and the same
    /// class are joined, which leaves the estimate as it is. Weights are multiplied by `scale`.
    pub fn runs([controls, cases]: [&[f64]; 2], scale: [f64; 2]) -> Self {
        let scaled = |(a, b): (&f64, &f64)| [a * scale[CONTROL], b * scale[CASE]].map(rounded);
        let levels = controls.iter().zip(cases).map(scaled);
        Self::joining(levels, |run, next| plus(run, next).contains(&0.0))
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// The table for a confidence region: each class at its size if `sizes` are given, the ends
    /// shared, and coarse if it is long. A long one is read in passing, and never copied.
    pub fn stand_in(&self, sizes: Option<[f64; 2]>) -> Self {
        let resized = |index: usize| {
            let counts = self.counts[index];
            sizes.map_or(counts, |to| [CONTROL, CASE].map(|i| counts[i] / self.totals[i] * to[i]))
        };
        let counts = (0..self.len()).map(|index| match self.len() - 1 {
            3.. if index < 2 => shared([0, 1].map(resized))[index],
            last @ 3.. if last - index < 2 => shared([last, last - 1].map(resized))[last - index],
            _ => resized(index),
        });
        let totals = sizes.unwrap_or(self.totals);
        match self.len() {
            ..=FEW => Self { counts: counts.collect(), starts: self.starts.clone(), totals },
            _ => self.joined_within(COARSE_WIDTH, counts, totals),
        }
    }

    /// A long table in categories that are narrow for both classes. None for a short one.
    pub fn coarse(&self) -> Option<Self> {
        (self.len() > FEW).then(|| self.no_wider_than(COARSE_WIDTH))
    }

    /// Joins neighbours while they span no more than so many normal deviates of either class.
    pub fn no_wider_than(&self, width: f64) -> Self {
        self.joined_within(width, self.counts.iter().copied(), self.totals)
    }

    /// The same, with other counts in these categories.
    fn joined_within(
        &self,
        width: f64,
        counts: impl Iterator<Item = [f64; 2]>,
        totals: [f64; 2],
    ) -> Self {
        let room = |passed: [f64; 2]| {
            [CONTROL, CASE].map(|class| {
                let (passed, all) = (passed[class] + 0.5, totals[class] + 1.0);
                all * normal_cdf(normal_quantile((passed / all).min(1.0)) + width) - passed
            })
        };
        let (mut passed, mut most) = ([0.0; 2], room([0.0; 2]));
        let mut coarse = Self::joining(counts, |so_far, next| {
            let both = plus(so_far, next);
            let fits = both[CONTROL] <= most[CONTROL] && both[CASE] <= most[CASE];
            if !fits {
                passed = plus(passed, so_far);
                most = room(passed);
            }
            fits || both.contains(&0.0)
        });
        coarse.starts.iter_mut().for_each(|start| *start = self.starts[*start]);
        coarse
    }

    /// Each category's levels, out of so many.
    pub fn ranges(&self, levels: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let ends = self.starts.iter().skip(1).copied().chain([levels]);
        self.starts.iter().zip(ends).map(|(&start, end)| start..end)
    }

    /// The lowest and the highest category that holds any of a class.
    pub fn span(&self, class: usize) -> [usize; 2] {
        let holds = |counts: &[f64; 2]| counts[class] > 0.0;
        [self.counts.iter().position(holds), self.counts.iter().rposition(holds)]
            .map(Option::unwrap_or_default)
    }

    /// The log-likelihood if each class has its own observed shares.
    pub fn saturated(&self) -> f64 {
        let term =
            |count: f64, all: f64| if count > 0.0 { count * (count / all).ln() } else { 0.0 };
        self.counts.iter().map(|c| term(c[0], self.totals[0]) + term(c[1], self.totals[1])).sum()
    }

    /// The log-likelihood of the diagonal, where both classes have the pooled shares.
    pub fn pooled(&self) -> f64 {
        let all = self.totals[CONTROL] + self.totals[CASE];
        self.counts.iter().map(|[a, b]| (a + b) * ((a + b) / all).ln()).sum()
    }

    /// The trapezoidal area.
    pub fn area(&self) -> f64 {
        let (_, wins) = self.counts.iter().fold((0.0, 0.0), |(below, wins), [controls, cases]| {
            (below + controls, wins + cases * (below + controls / 2.0))
        });
        wins / (self.totals[CONTROL] * self.totals[CASE])
    }
}

/// A run at either end stops at the first person of the other class, so it is pure by its very
/// making, which flatters extreme shapes. This gives it half of that person.
fn shared([mut end, mut next]: [[f64; 2]; 2]) -> [[f64; 2]; 2] {
    let lacking = [CONTROL, CASE].into_iter().find(|&class| end[class] == 0.0);
    if let Some(class) = lacking.filter(|&class| next[1 - class] == 0.0) {
        let share = next[class].min(1.0) / 2.0;
        end[class] += share;
        next[class] -= share;
    }
    [end, next]
}

/// To eleven digits. A search along a flat ridge can turn on the last bits of a count, which hang on
/// the weights' scale and the rows' order.
pub fn rounded(count: f64) -> f64 {
    const LAST: u64 = 1 << 16;
    f64::from_bits((count.to_bits() + LAST / 2) & !(LAST - 1))
}

pub fn plus(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
