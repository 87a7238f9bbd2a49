//! From a study's arrays to the tables of its analysis.

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use rocval_core::readers::{Analysis, Marks, Moments, Names, Ratings, Row, Verdict};

use super::request::Asked;
use crate::arrays::{Codes, Floats, NewFloats, slice};
use crate::call::watched;

#[derive(FromPyObject)]
pub struct Study<'py> {
    truth: PyReadonlyArray1<'py, bool>,
    readings: Readings<'py>,
    marks: Option<Marked<'py>>,
}

#[derive(FromPyObject)]
struct Readings<'py> {
    modality: Codes<'py>,
    reader: Codes<'py>,
    occasion: Codes<'py>,
    case: Codes<'py>,
    rating: Floats<'py>,
    localized: Option<PyReadonlyArray1<'py, bool>>,
}

#[derive(FromPyObject)]
struct Marked<'py> {
    lesion_start: Codes<'py>,
    lesion_weight: Floats<'py>,
    lesion_rating: Floats<'py>,
    false_reading: Codes<'py>,
    false_rating: Floats<'py>,
}

impl Study<'_> {
    pub fn ratings<'a>(&'a self, names: &'a Names) -> PyResult<Ratings<'a>> {
        let readings = &self.readings;
        Ok(Ratings {
            modality: slice(&readings.modality)?,
            reader: slice(&readings.reader)?,
            occasion: slice(&readings.occasion)?,
            case: slice(&readings.case)?,
            rating: slice(&readings.rating)?,
            localized: readings.localized.as_ref().map(slice).transpose()?,
            marks: self.marks.as_ref().map(Marked::marks).transpose()?,
            truth: slice(&self.truth)?,
            names,
        })
    }
}

impl Marked<'_> {
    fn marks(&self) -> PyResult<Marks<'_>> {
        Ok(Marks {
            lesion_start: slice(&self.lesion_start)?,
            lesion_weight: slice(&self.lesion_weight)?,
            lesion_rating: slice(&self.lesion_rating)?,
            false_reading: slice(&self.false_reading)?,
            false_rating: slice(&self.false_rating)?,
        })
    }
}

/// Each row's place, then the numbers of one row after another.
type Rows<'py> = (Vec<Vec<usize>>, NewFloats<'py>);
/// Statistic, p, degrees of freedom, name and notes; then the place, numbers and notes of its row.
type Tested = (f64, f64, Vec<f64>, String, Vec<String>, Vec<usize>, [f64; 8], Vec<String>);
/// The moments and their coefficients; each component's name, value, biased value and coefficient.
type Gallas = ([f64; 8], [f64; 8], Vec<(&'static str, f64, f64, f64)>);

#[derive(IntoPyObject)]
pub struct Found<'py> {
    method: String,
    question: &'static str,
    null: f64,
    design: (String, usize, usize, usize, usize, usize),
    cases: f64,
    modality_codes: Vec<usize>,
    test: Tested,
    readers: Rows<'py>,
    modalities: Rows<'py>,
    differences: Rows<'py>,
    reader_differences: Rows<'py>,
    standalone: Option<(Rows<'py>, Vec<[f64; 4]>)>,
    groups: Option<(Rows<'py>, Rows<'py>, Option<Tested>)>,
    sources: Vec<(&'static str, f64, f64)>,
    components: Vec<(&'static str, f64)>,
    gallas: Option<Vec<Vec<Gallas>>>,
    covariance: NewFloats<'py>,
    pseudovalues: NewFloats<'py>,
    notes: Vec<String>,
}

fn numbers(Row { df, test, adjusted_pvalue, .. }: &Row) -> [f64; 8] {
    let (estimate, [low, high]) = (&test.estimate, test.estimate.limits);
    [estimate.value, estimate.se, *df, low, high, test.statistic, test.pvalue, *adjusted_pvalue]
}

fn rows<'py>(py: Python<'py>, rows: Vec<Row>) -> Rows<'py> {
    let all = Vec::from_iter(rows.iter().flat_map(numbers));
    (rows.into_iter().map(|row| row.place).collect(), all.into_pyarray(py))
}

fn tested(Verdict { statistic, pvalue, df, name, row, notes }: Verdict) -> Tested {
    let numbers = numbers(&row);
    (statistic, pvalue, df, name, notes, row.place, numbers, row.test.estimate.notes)
}

fn gallas(moments: &Moments) -> Gallas {
    let [unbiased, biased] = [moments.unbiased, moments.biased].map(|it| moments.components(it));
    let weights = moments.weights();
    let component = |i: usize| (Moments::COMPONENTS[i], unbiased[i], biased[i], weights[i]);
    (moments.unbiased, moments.coefficients, (0..7).map(component).collect())
}

/// `labels` are the modalities and the readers, as messages are to show them.
#[pyfunction]
pub fn analyze<'py>(
    py: Python<'py>,
    study: Study<'py>,
    labels: (Vec<String>, Vec<String>),
    asked: Asked,
    advance: Py<PyAny>,
) -> PyResult<Found<'py>> {
    let names = Names { modalities: labels.0, readers: labels.1 };
    let ratings = study.ratings(&names)?;
    let found =
        watched(py, &advance, |watcher| Analysis::new(&ratings, &asked.request()?, watcher))?;
    let (measured, design) = (found.measured, |it: &rocval_core::readers::Design| {
        (it.name(), it.readers.len(), it.normal, it.diseased, it.blocks[1], it.missing)
    });
    let triangle = measured.gallas.map(|it| it.moments);
    Ok(Found {
        method: found.method,
        question: found.question,
        null: found.null,
        design: design(&measured.design),
        cases: measured.cases,
        modality_codes: measured.design.modalities,
        test: tested(found.verdict),
        readers: (
            measured.cells.into_iter().map(Vec::from).collect(),
            found.readers.into_flattened().into_pyarray(py),
        ),
        modalities: rows(py, found.modalities),
        differences: rows(py, found.differences),
        reader_differences: rows(py, found.reader_differences),
        standalone: found.standalone.map(|it| (rows(py, it.differences), it.numbers)),
        groups: found
            .groups
            .map(|it| (rows(py, it.means), rows(py, it.differences), it.verdict.map(tested))),
        sources: found.sources,
        components: found.components,
        gallas: triangle.map(|it| it.iter().map(|row| row.iter().map(gallas).collect()).collect()),
        covariance: measured.figures.covariances.into_pyarray(py),
        pseudovalues: measured.pseudovalues.into_pyarray(py),
        notes: found.notes,
    })
}
