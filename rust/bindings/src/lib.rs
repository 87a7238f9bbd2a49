//! `rocval._core`: borrows arrays, releases the GIL, calls the core and maps its errors.
//! `python/rocval/_core/*.pyi` document what Python sees.

mod arrays;
mod association;
mod calibration;
mod call;
mod columns;
mod curve;
mod cutoffs;
mod fits;
mod groups;
mod hypothesis;
mod inference;
mod multiclass;
mod partial;
mod pickle;
mod plain;
mod power;
mod readers;
mod results;
mod rows;
mod simulate;
mod stream;
mod survival;
mod table;
mod text;
mod tools;

use pyo3::prelude::pymodule;
use rocval_core::machine::HugePages;

#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

#[pymodule]
mod _core {
    use pyo3::prelude::*;
    use rocval_core::machine;

    #[pymodule_export]
    use crate::{
        association::module as association,
        calibration::module as calibration,
        call::Unclean,
        columns::{distinct_rows, list_numbers},
        curve::Counts,
        cutoffs::module as cutoffs,
        fits::module as fits,
        groups::module as groups,
        inference::{band, bootstrap, bootstrap_function, compare, permutation_test, replicates},
        multiclass::module as multiclass,
        partial::module as partial,
        pickle::unpickle,
        plain::{plain_auc, plain_paired},
        power::module as power,
        readers::module as readers,
        rows::{auc, auc_columns, auc_components, auc_intervals, count, count_paired},
        simulate::{Population, Scenario, child_seed, findings, performance, rejection},
        stream::module as stream,
        survival::module as survival,
        table::{Cells, indicators},
        text::{
            arrow_codes, in_reading_order, in_text_order, list_codes, maybe_untidy, text_codes,
        },
        tools::module as tools,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const BLOCK: usize = rocval_core::resample::BLOCK;

    #[pymodule_export]
    const OPTIMIZED: bool = !cfg!(debug_assertions);

    #[pyfunction]
    fn thread_count() -> usize {
        machine::thread_count()
    }

    #[pyfunction]
    fn require_bytes(bytes: f64, remedy: &str) -> PyResult<()> {
        machine::require_bytes(bytes, remedy).map_err(crate::call::exception)
    }

    #[pyfunction]
    fn instruction_set() -> String {
        machine::instruction_set()
    }
}
