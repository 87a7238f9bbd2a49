//! Multi-reader multi-case studies.
//!
//! Three things are kept apart. A [`Merit`] turns one reader's ratings into a number. A
//! [`Covariance`] method says how those numbers vary and covary from one sample of cases to the
//! next. The [`Design`] says who read what, and so which of them are averaged and compared.

mod analysis;
mod covariance;
pub mod description;
mod design;
mod inference;
mod measurement;
mod merit;
pub mod planning;
mod ratings;
mod request;
mod roe_metz;
mod work;

pub use analysis::{Analysis, Standalone};
pub use covariance::Covariance;
pub use design::Design;
pub use inference::{Fixed, Moments, Row, Verdict};
pub use merit::{Merit, Setting};
pub use ratings::{Marks, Names, Ratings, Session};
pub use request::{Method, Request};
pub use roe_metz::RoeMetz;
