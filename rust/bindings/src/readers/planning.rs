//! The power and the size of a reader study.

use pyo3::prelude::*;
use rocval_core::readers::planning::{self, Df, Interaction, Planner, Variability};

use crate::call::detached;
use crate::hypothesis::Stated;

#[derive(FromPyObject)]
enum Between {
    Variance(f64),
    Ranges(f64, f64, f64, bool),
}

/// The interaction, the shared and the own error of one case, and whether they are DBM's.
#[derive(FromPyObject)]
pub struct Components(Between, f64, f64, bool);

/// Readers, cases, difference and power. One is NaN, and is solved for.
type Quantities = [f64; 4];

/// Also the standard error, its degrees of freedom, and the cases before they were rounded up.
#[pyfunction]
pub fn plan(
    py: Python,
    components: Components,
    given: Quantities,
    fixed: &str,
    hypothesis: Stated,
    alpha: f64,
) -> PyResult<(Quantities, f64, f64, Option<f64>)> {
    let Components(between, modality_case, error, of_pseudovalues) = components;
    let (modality_reader, df) = match between {
        Between::Variance(variance) => (
            Interaction::Variance(variance),
            if of_pseudovalues { Df::Pseudovalues } else { Df::Hillis },
        ),
        Between::Ranges(between, within, correlation, quarter) => {
            (Interaction::Ranges { between, within, correlation, quarter }, Df::Readers)
        }
    };
    let ([mut readers, mut cases, mut difference, target], mut exact) = (given, None);
    detached(py, || {
        let variability = Variability { modality_reader, modality_case, error, df };
        let planner = Planner::new(variability, fixed.parse()?, hypothesis.hypothesis()?, alpha)?;
        if readers.is_nan() {
            readers = planner.readers(cases, difference, target)?;
        } else if cases.is_nan() {
            let (whole, fraction) = planner.cases(readers, difference, target)?;
            (cases, exact) = (whole, Some(fraction));
        } else if difference.is_nan() {
            difference = planner.difference(readers, cases, target)?;
        }
        let found = planner.power(readers, cases, difference);
        Ok(([readers, cases, difference, found.power], found.se, found.df, exact))
    })
}

#[pyfunction]
pub fn variance_of_area(area: f64, normal_per_diseased: f64) -> f64 {
    planning::variance_of_area(area, normal_per_diseased)
}
