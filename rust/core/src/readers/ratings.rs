//! A study as arrays of codes.

use std::ops::Range;

use crate::error::require;
use crate::{Error, Result};

/// Their covariance matrix takes 128 MB.
const MOST_SESSIONS: usize = 4000;
const MOST_MODALITIES: usize = 100;

/// One entry for each reading, sorted by modality, reader, occasion and case.
pub struct Ratings<'a> {
    pub modality: &'a [u32],
    pub reader: &'a [u32],
    pub occasion: &'a [u32],
    pub case: &'a [u32],
    /// Higher means diseased. In a free-response study it is the highest mark, or minus infinity.
    pub rating: &'a [f64],
    pub localized: Option<&'a [bool]>,
    pub marks: Option<Marks<'a>>,
    /// For each case, whether it is diseased.
    pub truth: &'a [bool],
    pub names: &'a Names,
}

/// The marks of a free-response study.
pub struct Marks<'a> {
    /// Where each case's lesions begin, and where the last one's end.
    pub lesion_start: &'a [u32],
    pub lesion_weight: &'a [f64],
    /// For each reading in turn, a rating for each lesion of its case. Unmarked is minus infinity.
    pub lesion_rating: &'a [f64],
    /// For each false mark, its reading and its rating.
    pub false_reading: &'a [u32],
    pub false_rating: &'a [f64],
}

/// The labels of the codes, as messages show them.
pub struct Names {
    pub modalities: Vec<String>,
    pub readers: Vec<String>,
}

/// What one reader read under one modality on one occasion.
#[derive(Debug, Clone)]
pub struct Session {
    pub modality: usize,
    pub reader: usize,
    pub readings: Range<usize>,
    /// Where its part of `lesion_rating` begins.
    pub first_lesion: usize,
}

impl Marks<'_> {
    pub fn lesions(&self, case: u32) -> Range<usize> {
        self.lesion_start[case as usize] as usize..self.lesion_start[case as usize + 1] as usize
    }

    fn fit(&self, cases: usize, readings: usize) -> bool {
        self.lesion_start.len() == cases + 1
            && self.lesion_start.is_sorted()
            && self.lesion_start[cases] as usize == self.lesion_weight.len()
            && self.false_reading.len() == self.false_rating.len()
            && self.false_reading.iter().all(|&reading| (reading as usize) < readings)
    }
}

impl Ratings<'_> {
    /// The sessions in order. This checks every code, so that nothing later can be out of bounds.
    pub fn sessions(&self) -> Result<Vec<Session>> {
        let broken =
            || Error::Input("The study's arrays do not fit together. Read the study again.".into());
        let count = self.case.len();
        let lengths =
            [self.modality.len(), self.reader.len(), self.occasion.len(), self.rating.len()];
        let fit = lengths == [count; 4]
            && count > 0
            && self.localized.is_none_or(|localized| localized.len() == count)
            && self.marks.as_ref().is_none_or(|marks| marks.fit(self.truth.len(), count));
        if !fit {
            return Err(broken());
        }
        let key = |row: usize| (self.modality[row], self.reader[row], self.occasion[row]);
        let (mut sessions, mut start, mut lesions) = (vec![], 0, 0);
        while start < count {
            let end = (start..count).find(|&row| key(row) != key(start)).unwrap_or(count);
            let (modality, reader) = (self.modality[start] as usize, self.reader[start] as usize);
            let cases = &self.case[start..end];
            let in_order = (start == 0 || key(start - 1) < key(start))
                && cases.is_sorted_by(|a, b| a < b)
                && (self.case[end - 1] as usize) < self.truth.len()
                && modality < self.names.modalities.len()
                && reader < self.names.readers.len();
            if !in_order {
                return Err(broken());
            }
            sessions.push(Session {
                modality,
                reader,
                readings: start..end,
                first_lesion: lesions,
            });
            if let Some(marks) = &self.marks {
                lesions += cases.iter().map(|&case| marks.lesions(case).len()).sum::<usize>();
            }
            start = end;
        }
        if self.marks.as_ref().is_some_and(|marks| marks.lesion_rating.len() != lesions) {
            return Err(broken());
        }
        require!(
            sessions.len() <= MOST_SESSIONS && self.names.modalities.len() <= MOST_MODALITIES,
            "The study has {} modalities and {} combinations of modality, reader and occasion. At most {MOST_MODALITIES} and {MOST_SESSIONS} can be analysed: check that the columns are the right ones.",
            self.names.modalities.len(),
            sessions.len()
        );
        Ok(sessions)
    }
}

impl Names {
    /// "reader 3 under modality 'MRI'", or just the reader if there is one modality.
    pub fn place(&self, modality: usize, reader: usize) -> String {
        match &self.modalities[..] {
            [_] => format!("reader {}", self.readers[reader]),
            all => format!("reader {} under modality {}", self.readers[reader], all[modality]),
        }
    }
}
