//! Rows that each hold some weight of controls and of cases: people, or a curve's levels.

use std::array::from_fn;
use std::borrow::Cow;
use std::sync::Arc;

use crate::count::Cell;
use crate::curve::{Clusters, MOST_PEOPLE, People, Units};
use crate::error::require;
use crate::input::{BATCH, CASE, CONTROL, Rows, Seen};
use crate::machine::{memory, threads};
use crate::{Curve, Result};

const TASK: usize = 1 << 16;

/// Pairs are `[controls, cases]`, and a cell is twice a row plus a class. Sampling weights that are
/// all equal are dropped, so that a likelihood counts people.
pub struct Sample<'a> {
    pub(super) weights: [Cow<'a, [f64]>; 2],
    pub(super) totals: [f64; 2],
    /// Sums of each person's squared weight.
    squares: [f64; 2],
    pub people: [f64; 2],
    /// None where the weights are plain counts of independent people.
    pub(super) units: Option<Cow<'a, Units>>,
}

impl<'a> Sample<'a> {
    /// A row for each level.
    pub fn of_curve(curve: &'a Curve) -> Result<Self> {
        require!(
            curve.units.is_some() || !curve.is_weighted(),
            "With sampling weights this needs the rows, and this curve has only their sums."
        );
        if curve.is_weighted() && curve.is_plain() {
            let per_weight = curve.people_per_weight();
            let counts = |class: &[f64]| class.iter().map(|it| (it * per_weight).round()).collect();
            let (weights, people) =
                (curve.levels.weights.each_ref().map(|class| counts(class)), curve.people);
            return Ok(Self { weights, totals: people, squares: people, people, units: None });
        }
        Ok(Self {
            weights: curve.levels.weights.each_ref().map(|class| class.into()),
            totals: curve.totals.weights,
            squares: curve.totals.squares,
            people: curve.people,
            units: curve.units.as_ref().map(Cow::Borrowed),
        })
    }

    /// The rows as they are. Their scores are checked, and otherwise left to the caller.
    pub fn of_rows(rows: &Rows) -> Result<Self> {
        let people = Arc::new(People::new(rows)?);
        let mut cells: Vec<Cell> = memory::zeros(rows.len())?;
        let seen = threads::map(cells.chunks_mut(TASK).enumerate(), |(task, cells)| {
            let (mut keys, mut classes, mut seen) = ([0; BATCH], [0; BATCH], Seen::default());
            for (batch, cells) in cells.chunks_mut(BATCH).enumerate() {
                let (start, len) = (task * TASK + batch * BATCH, cells.len());
                seen |= rows.read(start, &mut keys[..len], &mut classes[..len]);
                for (i, (cell, class)) in cells.iter_mut().zip(classes).enumerate() {
                    *cell = 2 * (start + i) as Cell + Cell::from(class);
                }
            }
            seen
        });
        Seen::check_all(seen)?;
        Self::of_units(Units { cells, people })
    }

    fn of_units(mut units: Units) -> Result<Self> {
        if units.people.sampling.is_some() && !units.people.has_unequal_weights() {
            Arc::make_mut(&mut units.people).sampling = None;
        }
        let (len, design) = (units.cells.len(), units.people.weights());
        let [mut controls, mut cases] = [memory::zeros(len)?, memory::zeros(len)?];
        let tasks = controls.chunks_mut(TASK).zip(cases.chunks_mut(TASK)).enumerate();
        let parts = threads::map(tasks, |(task, (controls, cases))| {
            let mut sums = [0.0; 4];
            for (row, (control, case)) in (task * TASK..).zip(controls.iter_mut().zip(cases)) {
                let ((people, weight), class) = (design.of(row), f64::from(units.cells[row] % 2));
                (*control, *case) = (people * weight * (1.0 - class), people * weight * class);
                sums = add(sums, [*control, *case, *control * weight, *case * weight]);
            }
            sums
        });
        let [totals @ .., control_squares, case_squares] = parts.into_iter().fold([0.0; 4], add);
        require!(
            totals.iter().all(|&total| total == 0.0 || (1e-100..=1e100).contains(&total)),
            "The weights are too extreme. Rescale them so that their sum lies between 1e-100 and 1e100."
        );
        let people = units.class_sizes();
        require!(
            people[CONTROL] + people[CASE] < MOST_PEOPLE,
            "The counts add up to more than {MOST_PEOPLE:.0e} people. Are they sampling weights?"
        );
        Ok(Self {
            weights: [controls.into(), cases.into()],
            totals,
            squares: [control_squares, case_squares],
            people,
            units: Some(Cow::Owned(units)),
        })
    }

    /// Only these rows of a sample made by [`Self::of_rows`]. Clusters keep their numbers.
    pub(super) fn only(&self, rows: &[usize]) -> Result<Sample<'static>> {
        fn taken<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let units = self.rows()?;
        let People { count, sampling, clusters } = &*units.people;
        let people = People {
            count: count.as_ref().map(|count| taken(count, rows)),
            sampling: sampling.as_ref().map(|weights| taken(weights, rows)),
            clusters: clusters.as_ref().map(|all| Clusters { ids: taken(&all.ids, rows), ..*all }),
        };
        let cells = (0..).zip(rows).map(|(new, &row)| 2 * new + units.cells[row] % 2).collect();
        Sample::of_units(Units { cells, people: Arc::new(people) })
    }

    pub(super) fn len(&self) -> usize {
        self.weights[CASE].len()
    }

    pub(super) fn classes(&self) -> [&[f64]; 2] {
        [&self.weights[CONTROL], &self.weights[CASE]]
    }

    pub(super) fn total(&self) -> f64 {
        self.totals[CONTROL] + self.totals[CASE]
    }

    /// Only for a sample made by [`Self::of_rows`].
    pub(super) fn rows(&self) -> Result<&Units> {
        self.units.as_deref().ok_or(crate::Error::Unclean)
    }

    pub(super) fn clusters(&self) -> Option<(&Units, &Clusters)> {
        let units = self.units.as_deref()?;
        Some((units, units.people.clusters.as_ref()?))
    }

    /// Whether these are independent people of equal weight, as a likelihood assumes.
    pub(super) fn is_simple(&self) -> bool {
        let people = self.units.as_ref().map(|units| &units.people);
        people.is_none_or(|people| people.sampling.is_none() && people.clusters.is_none())
    }

    pub(super) fn require_simple(&self, method: &str) -> Result<()> {
        require!(
            self.is_simple(),
            "The method '{method}' assumes independent people of equal weight. With clusters or sampling weights, use the default."
        );
        Ok(())
    }

    pub(super) fn require_both_classes(&self) -> Result<()> {
        let [controls, cases] = self.people;
        require!(controls + cases > 0.0, "There are no rows to analyse.");
        require!(
            controls > 0.0 && cases > 0.0,
            "There are no {}, and this needs both cases and controls. Check the outcome and which of its values is the event.",
            if cases > 0.0 { "controls" } else { "cases" }
        );
        Ok(())
    }

    /// As many people of equal weight would give a mean the same precision.
    pub(super) fn kish_size(&self) -> f64 {
        self.total() * (self.total() / (self.squares[CONTROL] + self.squares[CASE]))
    }

    pub(super) fn kish_sizes(&self) -> [f64; 2] {
        from_fn(|class| self.totals[class] * (self.totals[class] / self.squares[class]))
    }

    pub(super) fn mean(&self, of_row: impl Fn(usize) -> f64 + Sync) -> f64 {
        let [controls, cases] = self.classes();
        sum_rows(self.len(), |row| [(controls[row] + cases[row]) * of_row(row)])[0] / self.total()
    }
}

#[inline(always)]
pub fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    from_fn(|i| a[i] + b[i])
}

/// Several sums over the rows at once, in an order that no thread count changes.
pub fn sum_rows<const N: usize>(len: usize, of_row: impl Fn(usize) -> [f64; N] + Sync) -> [f64; N] {
    let sum = |rows: std::ops::Range<usize>| rows.map(&of_row).fold([0.0; N], add);
    threads::map(threads::ranges(len, TASK), sum).into_iter().fold([0.0; N], add)
}
