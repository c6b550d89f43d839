//! How a call ends: its status, and the thread's last error.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use wavemill_core::{ErrorKind, Result};

use crate::strings::terminated;

/// How a call ended.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WavemillStatus {
    Ok = 0,
    /// A file could not be read or written.
    Io = 1,
    /// A bad argument, option or file.
    BadInput = 2,
    /// This seed found no map. Another may.
    NoMap = 3,
    /// It was proved that no map exists.
    Impossible = 4,
    /// The call's WavemillCancel was set.
    Cancelled = 5,
    /// A bug in wavemill. The job that met it is lost; other objects can still be used.
    Panic = 6,
}

thread_local! {
    static LAST_ERROR: RefCell<Vec<u8>> = RefCell::new(terminated(""));
}

/// The message of the last call that failed on this thread, as the command prints it, or "" if none has.
/// It lasts until another call fails on this thread, or the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr().cast()).unwrap_or(c"".as_ptr())
}

/// Runs a call's body, and turns its error or its panic into a status and the last error.
pub fn guard(body: impl FnOnce() -> Result<()>) -> WavemillStatus {
    // Printing an error could panic too. A panic can only spoil a job, whose lock it poisons.
    let attempt = AssertUnwindSafe(|| body().map_err(|error| (status_of(error.kind()), error.to_string())));
    let (status, message) = match catch_unwind(attempt) {
        Ok(Ok(())) => return WavemillStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => (WavemillStatus::Panic, format!("a bug in wavemill: {}", panic_message(&*panic))),
    };
    // A thread that is ending has no place for the message, and still gets the status.
    let _ = LAST_ERROR.try_with(|last| last.replace(terminated(&message)));
    status
}

/// Frees an object. A panic on the way leaks what is left of it.
pub fn free<T>(object: Option<Box<T>>) {
    let _ = catch_unwind(AssertUnwindSafe(|| drop(object)));
}

fn status_of(kind: ErrorKind) -> WavemillStatus {
    match kind {
        ErrorKind::Io => WavemillStatus::Io,
        ErrorKind::Input => WavemillStatus::BadInput,
        ErrorKind::NoMap => WavemillStatus::NoMap,
        ErrorKind::Impossible => WavemillStatus::Impossible,
        ErrorKind::Interrupted => WavemillStatus::Cancelled,
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message;
    }
    panic.downcast_ref::<&str>().unwrap_or(&"a panic")
}
