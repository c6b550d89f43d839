//! Calling the library from Python: without the GIL, open to Ctrl-C, with exceptions and warnings.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use wavemill::{Cancel, Error, ErrorKind, Generator, diagnose};

/// How often signals are looked at and progress is reported.
const TICK: Duration = Duration::from_millis(50);

pyo3::import_exception!(wavemill._errors, FileError);
pyo3::import_exception!(wavemill._errors, InputError);
pyo3::import_exception!(wavemill._errors, NoMapError);
pyo3::import_exception!(wavemill._errors, ImpossibleError);

/// The exception for an error's exit code.
pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Io => FileError::new_err(message),
        ErrorKind::Input => InputError::new_err(message),
        ErrorKind::NoMap => NoMapError::new_err(message),
        ErrorKind::Impossible => ImpossibleError::new_err(message),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(message),
    }
}

/// Carries a Python function's exception through the library, whose metrics cannot fail, by unwinding. The library's
/// pool passes that on to the caller and a batch seals its run, and no value is made up for the map.
pub fn throw(exception: PyErr) -> ! {
    panic::resume_unwind(Box::new(exception))
}

/// Runs work, and gives its error, or what [`throw`] was given, as an exception.
fn catch<T>(work: impl FnOnce() -> wavemill::Result<T>) -> PyResult<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(raise),
        Err(cause) => match cause.downcast::<PyErr>() {
            Ok(exception) => Err(*exception),
            Err(cause) => panic::resume_unwind(cause),
        },
    }
}

/// Runs work that ends soon, without the GIL.
pub fn without_gil<T: Send>(py: Python<'_>, work: impl FnOnce() -> wavemill::Result<T> + Send) -> PyResult<T> {
    py.detach(|| catch(work))
}

/// What long work shares with the thread that waits for it.
#[derive(Default)]
pub struct Watch {
    pub cancel: Cancel,
    progress: Mutex<Option<(u64, u64)>>,
}

impl Watch {
    pub fn report(&self, done: u64, total: u64) {
        *lock(&self.progress) = Some((done, total));
    }
}

/// Runs long work on a thread of its own, for Python handles signals only on the one that called.
/// If a handler or `progress` raises, the work is cancelled and waited for, and the exception goes on.
pub fn interruptibly<T: Send>(
    py: Python<'_>,
    progress: Option<&Py<PyAny>>,
    work: impl FnOnce(&Watch) -> wavemill::Result<T> + Send,
) -> PyResult<T> {
    let watch = &Watch::default();
    let tick = |py: Python<'_>| {
        py.check_signals()?;
        let so_far = lock(&watch.progress).take();
        progress.zip(so_far).map_or(Ok(()), |(progress, so_far)| progress.call1(py, so_far).map(drop))
    };
    let result = py.detach(|| {
        std::thread::scope(|scope| {
            let (sender, ended) = mpsc::channel();
            scope.spawn(move || sender.send(catch(|| work(watch))).ok());
            loop {
                match ended.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => Python::attach(tick).inspect_err(|_| watch.cancel.set())?,
                    // After a panic there is no result, and the scope passes the panic on.
                    result => return result.unwrap_or_else(|_| Err(raise(Error::interrupted()))),
                }
            }
        })
    })?;
    tick(py).map(|()| result)
}

/// Issues each text as a Python warning.
pub fn warn(py: Python<'_>, texts: impl IntoIterator<Item = String>) -> PyResult<()> {
    texts.into_iter().try_for_each(|text| py.import("wavemill._errors")?.call_method1("warn", (text,)).map(drop))
}

/// Warns of what is wrong with a generator's source.
pub fn warn_of_faults(py: Python<'_>, generator: &Generator) -> PyResult<()> {
    warn(py, py.detach(|| diagnose::warnings(generator)))
}

pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that its last use takes away, as `finish` does.
pub struct UntilFinished<T>(Mutex<Option<T>>);

impl<T> UntilFinished<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(Some(value)))
    }

    pub fn with<R>(&self, call: impl FnOnce(&mut T) -> R) -> R {
        call(lock(&self.0).as_mut().expect("nothing is called after `finish`"))
    }

    pub fn take(&self) -> T {
        lock(&self.0).take().expect("`finish` is called once")
    }
}
