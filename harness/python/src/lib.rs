//! `wavemill._native`: the library's calls, for the Python code beside it.
//!
//! Options and summaries cross as JSON, and tiles as bytes, so nothing here names an option or needs numpy.

mod batch;
mod calls;
mod compare;
mod functions;
mod generator;
mod given;
mod level;
mod run;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| wavemill::cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        batch::{Batch, Prepared, Writer},
        compare::{Compare, Study, run_row},
        generator::{Generator, Stream, generate},
        level::Level,
        level::rules::Rules,
        main,
        run::{Index, Levels, Run},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const GENERATOR_VERSION: u32 = wavemill::engine::GENERATOR_VERSION;
}
