//! A group's indicator, allowing for heavy people whom only the other groups show.

use crate::compare::least_margin;
use crate::estimate::{Confidence, Estimate, Limits, Measure, union};
use crate::table::{Cells, Reading};

pub struct Lacking {
    reading: Reading,
    /// How much more a person in each cell typically weighs than this group shows.
    excess: Cells,
}

impl Lacking {
    /// `typical` is from [`super::sampling::Sampling::typical_weights`].
    pub fn new(reading: Reading, typical: Option<Cells>) -> Self {
        let table = &reading.table;
        let excess = typical.map_or([0.0; 4], |typical| {
            let shown = [0, 1, 2, 3].map(|i| table.squares[i] / table.effect / table.cells[i]);
            let lightest = shown.into_iter().fold(f64::NAN, f64::min);
            [0, 1, 2, 3].map(|i| (typical[i] - shown[i].max(lightest)).max(0.0))
        });
        Self { reading, excess }
    }

    /// The limits take in the value that any one cell would give with the people whom a sample can
    /// lack by chance: three, at 95%.
    fn widened(&self, limits: Limits, confidence: Confidence) -> Limits {
        let Reading { table, indicator, prevalence } = &self.reading;
        let lacking = (0..4).filter(|&cell| self.excess[cell] > 0.0 && !limits[0].is_nan());
        lacking.fold(limits, |limits, cell| {
            let mut cells = table.cells;
            cells[cell] += least_margin(self.excess[cell], confidence);
            union(limits, [indicator.value(&cells, *prevalence); 2])
        })
    }
}

impl Measure for Lacking {
    fn value(&self) -> f64 {
        self.reading.value()
    }

    fn variance(&self) -> f64 {
        self.reading.variance()
    }

    fn range(&self) -> Limits {
        self.reading.range()
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        self.widened(self.reading.limits(confidence), confidence)
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        let mut estimate = self.reading.estimate(confidence);
        let limits = self.widened(estimate.limits, confidence);
        if limits[0] < estimate.limits[0] || limits[1] > estimate.limits[1] {
            estimate.method += ", widened for everyone's weights";
        }
        Estimate { limits, ..estimate }
    }

    fn support(&self) -> f64 {
        self.reading.support()
    }

    fn df(&self) -> f64 {
        self.reading.df()
    }
}
