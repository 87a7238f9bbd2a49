//! Figures of merit of a fitted curve.

use super::{NOISE, SIGNAL, Sample};
use crate::Result;
use crate::fit::{Finding, Maximum, Model};
use crate::machine::Watcher;
use crate::partial::Part;
use crate::readers::work;

#[derive(Debug, Clone, Copy)]
pub struct Fitted {
    pub model: Model,
    /// The whole area for none.
    pub part: Option<Part>,
}

impl Fitted {
    /// From each class's count at each level, highest first.
    fn fit(&self, tallies: &[[f64; 2]], near: Option<&Maximum>) -> Maximum {
        let [normal, diseased] = [NOISE, SIGNAL]
            .map(|side| Vec::from_iter(tallies.iter().rev().map(|counts| counts[side])));
        Maximum::new(self.model, [&normal, &diseased], near)
    }

    pub fn value(&self, tallies: &[[f64; 2]]) -> f64 {
        self.fit(tallies, None).value(self.part)
    }

    pub fn is_degenerate(&self, sample: &Sample) -> bool {
        self.fit(&sample.tally(|_| 1.0).0, None).finding != Finding::Peak
    }

    /// A fit sees neighbouring levels of one class as one category, and cases of the same class and
    /// category as interchangeable. So one refit serves for all of them.
    pub fn leave_one_out(
        &self,
        sample: &Sample,
        cost: usize,
        watcher: Watcher,
    ) -> Result<Vec<f64>> {
        let (mut categories, mut category_of) = (Vec::<[f64; 2]>::new(), vec![]);
        for level in sample.tally(|_| 1.0).0 {
            match categories
                .last_mut()
                .map(|last| ([0, 1].map(|side| last[side] + level[side]), last))
            {
                Some((joined, last)) if joined.contains(&0.0) => *last = joined,
                _ => categories.push(level),
            }
            category_of.push(categories.len() - 1);
        }
        let whole = self.fit(&categories, None);
        let values = work::map(2 * categories.len(), cost / 2, watcher, |cell| {
            let mut without = categories.clone();
            let count = &mut without[cell / 2][cell % 2];
            *count -= 1.0;
            if *count < 0.0 { f64::NAN } else { self.fit(&without, Some(&whole)).value(self.part) }
        })?;
        let items = (0..sample.len()).map(|place| sample.items(place)[0]);
        Ok(items
            .map(|item| values[2 * category_of[item.level as usize] + usize::from(item.side)])
            .collect())
    }
}
