//! A Wave Function Collapse batch engine: batches, run folders, experiments, reports and the command line
//! on top of [`wavemill_core`], all of which it re-exports.
//!
//! ```
//! use wavemill::{Generator, Recipe, Source};
//!
//! let options = Recipe::from_toml("size = '12x8'")?;
//! let generator = Generator::new(Source::open("island", options)?)?;
//! let level = generator.generate(3)?;
//! assert_eq!(level.map.size, [12, 8, 1]);
//! # Ok::<(), wavemill::Error>(())
//! ```
#![warn(missing_docs)]

pub mod batch;
pub mod check;
pub mod choose;
pub mod cli;
pub mod experiment;
pub mod pool;
mod report;
pub mod single;
pub mod store;
pub mod stream;

pub use wavemill_core::analysis::{metrics, stats};
pub use wavemill_core::export::disk;
pub use wavemill_core::render::animation;
pub use wavemill_core::*;

/// The core's diagnoses, and `check`, which also needs batches.
pub mod diagnose {
    pub use crate::check::check;
    pub use wavemill_core::diagnose::*;
}

/// Drawing and writing levels, under the path that the manual's example uses.
pub mod formats {
    pub use wavemill_core::export::Output;
    pub use wavemill_core::render::{picture, terminal};
}
