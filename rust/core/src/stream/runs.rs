//! A merge sort on disk: each batch of rows is counted into a sorted run, and the runs are added.

use std::ops::{Bound, RangeBounds};
use std::path::{Path, PathBuf};

use super::pages::{Page, Pages};
use super::{Streamed, Written, tied_pairs};
use crate::count::{Level, Levels};
use crate::curve::Totals;
use crate::input::{Key, Rows};
use crate::machine::{Watcher, threads};
use crate::{Curve, Result};

const PAGE: usize = 1 << 10;
/// A merged part comes from about this many pages, which keeps it in the cache.
const PAGES_A_PART: usize = 64;
/// More at once would add to the peak of memory.
const PARTS_AT_ONCE: usize = 8;

pub struct Runs {
    pages: Pages,
    runs: Vec<Vec<Page>>,
    /// The scale and the number of people, with no levels. None before the first batch.
    empty: Option<Curve>,
    folder: PathBuf,
}

impl Runs {
    /// The caller removes the folder afterwards.
    pub fn new(folder: &Path) -> Result<Self> {
        let pages = Pages::create(&folder.join("runs"))?;
        Ok(Self { pages, runs: vec![], empty: None, folder: folder.into() })
    }

    /// Every batch has scores of one type and direction, and no clusters.
    pub fn add(&mut self, rows: &Rows) -> Result<()> {
        let curve = Curve::count(rows)?;
        let pages = threads::ranges(curve.levels.len(), PAGE);
        let run = pages.map(|levels| self.pages.write(&curve.levels, levels));
        self.runs.push(run.collect::<Result<_>>()?);
        let before = self.empty.as_ref().map(Curve::headcount).unwrap_or_default();
        let no_levels = Levels::from_table(vec![], curve.is_weighted());
        self.empty = Some(curve.with_people(no_levels, before + curve.headcount(), None));
        Ok(())
    }

    /// None if there were no rows. The watcher is told how many of the runs' levels are read.
    pub fn merge(self, watcher: Watcher) -> Result<Option<Streamed>> {
        let Some(empty) = &self.empty else { return Ok(None) };
        let merged = Pages::create(&self.folder.join("levels"))?;
        let part = |keys| -> Result<Written> {
            let levels = Levels::from_table(self.levels_within(keys)?, empty.is_weighted());
            Ok((merged.write(&levels, 0..levels.len())?, Totals::new(&levels), tied_pairs(&levels)))
        };
        let key_ranges = self.key_ranges();
        let parts = self.pages.watched(watcher, || {
            let mut parts = vec![];
            for wave in key_ranges.chunks(PARTS_AT_ONCE) {
                parts.extend(threads::map(wave, part).into_iter().collect::<Result<Vec<_>>>()?);
            }
            Ok(parts)
        })?;
        Streamed::new(merged, parts, empty).map(Some)
    }

    /// Each starts at some page's first key, so none is empty and no ties can make one large.
    fn key_ranges(&self) -> Vec<(Bound<Key>, Bound<Key>)> {
        let mut starts: Vec<Key> = self.runs.iter().flatten().map(|page| page.first_key).collect();
        starts.sort_unstable();
        starts = starts.into_iter().step_by(PAGES_A_PART.max(self.runs.len())).collect();
        starts.dedup();
        let ends = starts.iter().skip(1).map(|&end| Bound::Excluded(end)).chain([Bound::Unbounded]);
        starts.iter().map(|&start| Bound::Included(start)).zip(ends).collect()
    }

    fn levels_within(&self, keys: &(Bound<Key>, Bound<Key>)) -> Result<Vec<Level>> {
        let (from_start, up_to_end) = ((keys.0, Bound::Unbounded), (Bound::Unbounded, keys.1));
        let mut table = Vec::with_capacity(PAGE * (PAGES_A_PART + self.runs.len()));
        for run in &self.runs {
            let first = run.partition_point(|page| !from_start.contains(&page.first_key));
            let end = run.partition_point(|page| up_to_end.contains(&page.first_key));
            for page in &run[first.saturating_sub(1)..end] {
                let levels = self.pages.read(page)?;
                let rows = (0..levels.len()).filter(|&level| keys.contains(&levels.keys[level]));
                table.extend(rows.map(|level| levels.row(level)));
            }
        }
        Ok(table)
    }
}
