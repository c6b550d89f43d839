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

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
