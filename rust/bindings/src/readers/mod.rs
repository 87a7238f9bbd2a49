//! Reader studies: their analysis, planning and simulation.

mod analysis;
mod description;
mod planning;
mod request;
mod roe_metz;

#[pyo3::pymodule(submodule, name = "readers")]
pub mod module {
    #[pymodule_export]
    use super::{
        analysis::analyze,
        description::{agreements, curves, mean_curves},
        planning::{plan, variance_of_area},
        roe_metz::RoeMetz,
    };
}
