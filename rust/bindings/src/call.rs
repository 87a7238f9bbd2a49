//! Calling the core: without the GIL, and with its errors as Python's.

use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;
use pyo3::{create_exception, import_exception};
use rocval_core::machine::Watcher;
use rocval_core::{Error, Result};

create_exception!(rocval._core, Unclean, PyException, "The input gate must look at the values.");
import_exception!(rocval.errors, InputError);

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Unclean => Unclean::new_err(()),
        Error::Input(message) if message.contains('`') => Python::attach(|py| {
            let spelled =
                py.import("rocval.errors").and_then(|it| it.call_method1("spelled", (message,)));
            spelled.map_or_else(|error| error, |message| InputError::new_err(message.unbind()))
        }),
        Error::Input(message) => InputError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(exception)
}

/// Holds an exception that Python raised under the core, which only needs to know to stop.
#[derive(Default)]
pub struct Raised(Option<PyErr>);

impl Raised {
    pub fn during<T>(&mut self, call: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
        Python::attach(call).map_err(|error| {
            self.0 = Some(error);
            Error::Interrupted
        })
    }

    pub fn or<T>(self, answer: PyResult<T>) -> PyResult<T> {
        self.0.map_or(answer, Err)
    }
}

/// Long work that Ctrl-C can stop. `advance` is told how many more replicates are done.
pub fn watched<T: Send>(
    py: Python,
    advance: &Py<PyAny>,
    work: impl FnOnce(Watcher) -> Result<T> + Send,
) -> PyResult<T> {
    let mut raised = Raised::default();
    let answer = detached(py, || {
        work(&mut |done| {
            raised
                .during(|py| py.check_signals().and_then(|()| advance.call1(py, (done,)).map(drop)))
        })
    });
    raised.or(answer)
}

/// Work that Ctrl-C can stop, with no progress to show.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(Watcher) -> Result<T> + Send,
) -> PyResult<T> {
    let mut raised = Raised::default();
    let answer = detached(py, || work(&mut |_| raised.during(|py| py.check_signals())));
    raised.or(answer)
}
