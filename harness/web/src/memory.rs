//! A module that runs out of memory traps, and cannot be trusted afterwards. So work is refused a little sooner.

use wavemill_core::{Error, Result};

/// Room for rules, pictures and files, whose sizes are not known beforehand.
const SPARE_BYTES: u64 = 64 << 20;

pub fn check_room(bytes: u64) -> Result<()> {
    let mut probe = Vec::<u8>::new();
    if probe.try_reserve_exact(usize::try_from(bytes + SPARE_BYTES).unwrap_or(usize::MAX)).is_err() {
        let error = Error::input("WebAssembly's memory is full");
        return Err(error.help("call free() on each generator and stop() on each job that you are done with"));
    }
    std::hint::black_box(&probe);
    Ok(())
}
