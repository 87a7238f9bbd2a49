//! Reader studies: their analysis, planning and simulation.

mod analysis;
mod planning;
mod request;
mod roe_metz;

#[pyo3::pymodule(submodule, name = "readers")]
pub mod module {
    #[pymodule_export]
    use super::{
        analysis::analyze,
        planning::{plan, variance_of_area},
        roe_metz::RoeMetz,
    };
}
