//! The C library: a thin layer over the core. Its doc comments become include/wavemill.h.
//!
//! Objects cross the boundary as `Box` and `Option<&T>`, which have the layout of a C pointer, so only strings and
//! arrays need `unsafe`. A struct that C reads points into its own `owned` field, and Rust never reads those pointers.
//! Every function that could panic runs inside [`status::guard`].

mod arguments;
mod cancel;
mod encoded;
mod files;
mod generator;
mod job;
mod level;
mod status;
mod strings;
#[cfg(test)]
mod tests;
mod tiles;

use std::ffi::c_char;

// C may use an object on any thread. The raw pointers in its struct hide that from the compiler, so it is checked here.
const _: () = {
    const fn shared_by_threads<T: Send + Sync>() {}
    shared_by_threads::<cancel::WavemillCancel>();
    shared_by_threads::<files::WavemillFiles>();
    shared_by_threads::<generator::Shared>();
    shared_by_threads::<job::WavemillJob>();
    shared_by_threads::<wavemill_core::export::Encoded>();
    shared_by_threads::<wavemill_core::export::Finished>();
};

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
