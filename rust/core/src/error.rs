//! Why a kernel gave no answer.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// Some value is missing or out of range. Kernels only notice; the caller, who knows the
    /// columns' names, finds out which and either explains or leaves those rows out.
    #[error("a value is missing or out of range")]
    Unclean,
    /// The input cannot be used. The text gives the cause and the remedy. An option stands in
    /// backticks, as `fixed` or `fixed=readers`, for the caller to spell as its user would.
    #[error("{0}")]
    Input(String),
    #[error("interrupted")]
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error::Input`] with this message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Input(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Looks up what a user named, or lists what they could have named.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    choices.iter().find(|(known, _)| *known == name).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(known, _)| format!("'{known}'")).collect();
        let name = name.escape_debug();
        Error::Input(format!("'{name}' is not {what}. Choose from {}.", names.join(", ")))
    })
}
