//! Simulation studies: generate many samples, analyse each with the code that users run, and
//! compare the answers with the population's value.

mod method;
mod performance;
mod population;
mod scenario;

pub use method::Method;
pub use performance::{Findings, performance, rejection};
pub use population::Population;
pub use scenario::{Design, Question, Scenario, Size, Study};
