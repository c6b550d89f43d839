//! The part of wavemill that a game embeds: from a recipe and bytes to a level and bytes.
//!
//! ```
//! use wavemill_core::{Generator, Recipe, Source};
//!
//! let options = Recipe::from_toml("size = '12x8'")?;
//! let generator = Generator::new(Source::open("island", options)?)?;
//! let level = generator.generate(3)?;
//! assert_eq!(level.map.size, [12, 8, 1]);
//! # Ok::<(), wavemill_core::Error>(())
//! ```
//!
//! It uses no clock, and no disk or threads unless a feature asks for them.
#![warn(missing_docs)]
// Shared code keeps what only some formats use.
#![cfg_attr(not(all(feature = "formats", feature = "disk")), allow(dead_code, unused_imports))]

// The layers. Each imports only those above it, which `tests/it/layers.rs` in the harness enforces.
pub mod base;

pub mod tiles;

pub mod recipe;

pub mod import;

pub mod model;

pub mod constraints;

pub mod analysis;

pub mod generate;

pub mod verify;

pub mod render;

pub mod export;

pub mod diagnose;

pub use base::{Cancel, Error, ErrorKind, FileSystem, Files, Result};
pub use export::Output;
pub use generate::{Generator, Pin, Stages, Worker, World};
pub use recipe::{Bundle, Recipe, Source};
pub use tiles::{Blocks, Layout, Level, Marker, Room, Tile, Tileset};
pub use wavemill_engine as engine;

/// The Rust examples in the README and the manual, as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/rust.md")]
struct ManualExamples;
