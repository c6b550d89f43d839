//! Stopping a call from another thread.

use wavemill_core::Cancel;

use crate::arguments::required;
use crate::status::{WavemillStatus, free, guard};

/// A flag that stops the calls that were given it. Once set, it stays set.
#[derive(Default)]
pub struct WavemillCancel(pub Cancel);

/// A flag that is not set.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_cancel_new() -> Box<WavemillCancel> {
    Box::default()
}

/// Sets the flag, and returns at once. The calls that were given it soon end with WAVEMILL_STATUS_CANCELLED.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_cancel_set(cancel: Option<&WavemillCancel>) -> WavemillStatus {
    guard(|| {
        required(cancel, "cancel")?.0.set();
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavemill_cancel_free(cancel: Option<Box<WavemillCancel>>) {
    free(cancel);
}
