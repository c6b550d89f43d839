//! A Wave Function Collapse batch engine: recipes, file formats, batches, metrics and reports on top
//! of [`wavemill_engine`].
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

pub mod animation;
pub mod batch;
pub mod choose;
pub mod cli;
pub mod demands;
pub mod diagnose;
pub mod disk;
mod error;
pub mod experiment;
mod files;
mod finish;
pub mod formats;
mod generator;
pub mod jobs;
mod level;
mod method;
pub mod metrics;
pub mod model;
pub mod pool;
pub mod recipe;
mod report;
pub mod single;
mod source;
pub mod stats;
pub mod store;
pub mod tileset;
pub mod verify;
mod walk;

pub use error::{Error, Exit, Result};
pub use files::Files;
pub use generator::Generator;
pub use level::{Blocks, Layout, Level, Marker, Room};
pub use method::stages::Stages;
pub use method::world::World;
pub use method::{Pin, Worker};
pub use pool::Cancel;
pub use recipe::Recipe;
pub use source::{Bundle, Source};
pub use tileset::{Tile, Tileset};
pub use wavemill_engine as engine;
