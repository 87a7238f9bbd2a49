//! Many scores or many studies at once, a column each.

use std::ops::Range;

use super::{Numbers, Rows, Scores};
use crate::machine::threads;
use crate::{Error, Result};

/// Columns that are copied together out of a matrix stored by rows: as many as share a cache
/// line, if they hold no more than so many values.
const MOST_COPIED_COLUMNS: usize = 8;
const MOST_COPIED_VALUES: usize = 1 << 22;

/// The scores hold every column. So may the outcomes, or all share one.
pub struct Matrix<'a> {
    pub rows: Rows<'a>,
    pub columns: usize,
    /// Whether the outcomes, and whether the scores, are stored row by row.
    pub by_row: [bool; 2],
}

impl Matrix<'_> {
    /// The kernel's answer for each column.
    pub fn map<T: Send>(&self, kernel: impl Fn(&Rows) -> Result<T> + Sync) -> Result<Vec<T>> {
        let Rows { outcome, scores, .. } = self.rows;
        let len = scores.values.len() / self.columns.max(1);
        if ![len, len * self.columns].contains(&outcome.len()) {
            return Err(Error::Unclean);
        }
        let is_shared = outcome.len() == len;
        let task = |columns: Range<usize>| {
            let [mut for_outcomes, mut for_scores] = [vec![], vec![]];
            let outcomes = match is_shared {
                true => outcome,
                false => self.end_to_end(outcome, self.by_row[0], &columns, &mut for_outcomes)?,
            };
            let values =
                self.end_to_end(scores.values, self.by_row[1], &columns, &mut for_scores)?;
            let column = |column: usize| {
                let rows = column * len..(column + 1) * len;
                let outcome = if is_shared { outcome } else { outcomes.slice(rows.clone()) };
                let scores = Scores { values: values.slice(rows), ..scores };
                kernel(&Rows { outcome, scores, ..self.rows })
            };
            (0..columns.len()).map(column).collect::<Result<Vec<_>>>()
        };
        let mut together = (1 << 14) / len.max(1);
        if self.by_row.contains(&true) {
            together = together.max(MOST_COPIED_COLUMNS.min(MOST_COPIED_VALUES / len.max(1)));
        }
        let tasks = threads::ranges(self.columns, together.max(1));
        // Long columns go one at a time: each has work for every thread, and needs its own memory.
        let parts =
            if len > 1 << 19 { tasks.map(task).collect() } else { threads::map(tasks, task) };
        Ok(parts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn end_to_end<'a>(
        &self,
        values: Numbers<'a>,
        by_row: bool,
        columns: &Range<usize>,
        room: &'a mut Vec<u64>,
    ) -> Result<Numbers<'a>> {
        let len = values.len() / self.columns;
        match by_row && len > 0 {
            true => values.columns(self.columns, columns.clone(), room),
            false => Ok(values.slice(columns.start * len..columns.end * len)),
        }
    }
}
