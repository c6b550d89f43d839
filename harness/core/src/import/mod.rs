//! Readers, which turn files into samples and art. A format is one file here and one line in `READERS`.

pub mod array;
pub mod grid;
mod hex_text;
pub(crate) mod level_model;
#[cfg(feature = "midi")]
pub mod midi;
pub(crate) mod patterns;
pub(crate) mod picture;
pub mod png;
pub(crate) mod sample;
mod several;
#[cfg(feature = "tiled")]
pub mod tiled;
#[cfg(feature = "vox")]
pub mod vox;
#[cfg(feature = "gumin")]
pub mod xml;

use std::path::Path;
use std::sync::Arc;

use wavemill_engine::Map;

pub use self::several::{Samples, read_all};
use crate::base::{Error, Result, files};
use crate::recipe::{Learning, Source};
use crate::tiles::{Art, Tileset};

/// A map read from a file, to learn from.
#[derive(Debug, Clone)]
pub struct Sample {
    /// The tiles that it holds.
    pub tileset: Tileset,
    /// The map.
    pub map: Map,
    /// 1, 2 or 3.
    pub axes: usize,
    /// What suits this kind of file. What is not set here or by the user is the overlapping model,
    /// with a pattern size of 3 (2 in 3D), no symmetry and no wrap.
    pub defaults: Learning,
    /// The size of a map when none is asked for.
    pub default_size: [usize; 3],
}

/// Reads the sample at a path.
type Reader = fn(&Source, &Path) -> Result<Sample>;

/// Each extension, with its reader.
const READERS: &[(&str, Reader)] = &[
    ("png", picture::read),
    ("txt", sample::read),
    #[cfg(feature = "csv")]
    ("csv", sample::read),
    #[cfg(feature = "vox")]
    ("vox", vox::read),
    #[cfg(feature = "midi")]
    ("mid", midi::read),
    #[cfg(feature = "midi")]
    ("midi", midi::read),
];

/// The extensions of Tiled's maps, which are read together, and of the sources that state their rules.
const OTHER_SOURCES: &[&str] = &[
    #[cfg(feature = "tiled")]
    "tmx",
    #[cfg(feature = "tiled")]
    "tmj",
    #[cfg(feature = "tiled")]
    "json",
    "toml",
    #[cfg(feature = "gumin")]
    "xml",
    #[cfg(feature = "tiled")]
    "tsx",
];

/// Reads a sample in the format that the path's extension names.
fn read(source: &Source, path: &Path) -> Result<Sample> {
    reader(path).and_then(|read| read(source, path)).map_err(|error| error.in_file(path))
}

fn reader(path: &Path) -> Result<Reader> {
    let extension = files::extension(path);
    if extension == array::EXTENSION {
        return Ok(sample::read);
    }
    if let Some((_, reader)) = READERS.iter().find(|(known, _)| *known == extension) {
        return Ok(*reader);
    }
    let known = READERS.iter().map(|(known, _)| known).chain(OTHER_SOURCES);
    Err(Error::unknown("kind of file", &extension, known))
}

/// Reads a tile's picture or model.
pub fn read_art(source: &Source, path: &Path) -> Art {
    let art = match &*files::extension(path) {
        #[cfg(feature = "vox")]
        "vox" => vox::art(&source.files, path).map(|model| Art::Voxels(Arc::new(model))),
        _ => png::image(&source.files, path).map(|image| Art::Image(Arc::new(image))),
    };
    art.unwrap_or_else(Art::Unreadable)
}
