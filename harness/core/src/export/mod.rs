//! Writers, which turn a level into the bytes of its files. A format is one file here and one line in `WRITERS`.

#[cfg(feature = "csv")]
mod csv;
#[cfg(feature = "disk")]
pub mod disk;
pub mod finished;
#[cfg(feature = "gif")]
pub mod gif;
mod json;
#[cfg(feature = "midi")]
mod midi;
mod png;
mod text;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(feature = "vox")]
mod vox;

use std::sync::Arc;

pub use self::finished::Finished;
pub use self::json::Gids;
pub(crate) use self::json::markers_file;
use crate::base::{Error, Result};
use crate::render;
use crate::tiles::{Level, Tileset};

/// A level to be written, with all that a format may want to say of it.
#[derive(Debug, Clone, Copy)]
pub struct Output<'a> {
    /// The level.
    pub level: &'a Level,
    /// Its tiles.
    pub tileset: &'a Tileset,
    /// Its metrics, by name.
    pub metrics: &'a [(String, f64)],
}

/// The files that make up a level.
#[derive(Debug, Clone, Default)]
pub struct Encoded {
    /// The level's own file.
    pub main: Vec<u8>,
    /// The files that it refers to, such as tilesets, by their paths from its folder. Each is named for
    /// its content, so levels can share them.
    pub assets: Vec<(String, Arc<[u8]>)>,
    /// Its markers as JSON, if it has any and `main` has no place for them.
    pub markers: Option<Vec<u8>>,
}

impl From<Vec<u8>> for Encoded {
    fn from(main: Vec<u8>) -> Self {
        Self { main, ..Self::default() }
    }
}

/// Turns a level into the bytes of its files.
type Writer = fn(&Output<'_>) -> Result<Encoded>;

/// Each extension, with its writer.
const WRITERS: &[(&str, Writer)] = &[
    ("png", png::write),
    ("txt", text::write),
    #[cfg(feature = "csv")]
    ("csv", csv::write),
    #[cfg(feature = "tiled")]
    ("tmx", tiled::write_xml),
    #[cfg(feature = "tiled")]
    ("tmj", tiled::write_json),
    #[cfg(feature = "vox")]
    ("vox", vox::write),
    #[cfg(feature = "midi")]
    ("mid", midi::write),
    #[cfg(feature = "midi")]
    ("midi", midi::write),
    ("json", json::write),
];

impl Output<'_> {
    /// The level's files in the format of an extension, such as `tmx`.
    pub fn encode(&self, extension: &str) -> Result<Encoded> {
        let mut encoded = writer(extension)?(self)?;
        let holds_markers = match extension {
            "json" => true,
            // Tiled's objects have no height.
            "tmx" | "tmj" => self.level.map.size[2] == 1,
            "png" => render::png::has_room_for_markers(self.level, self.tileset),
            _ => false,
        };
        if !holds_markers {
            encoded.markers = markers_file(self.level)?;
        }
        Ok(encoded)
    }
}

/// Refuses an extension that no map can be written with.
pub fn check_output(extension: &str) -> Result<()> {
    writer(extension).map(drop)
}

/// The extensions that a map can be written with.
pub fn outputs() -> impl Iterator<Item = &'static str> {
    WRITERS.iter().map(|(extension, _)| *extension)
}

fn writer(extension: &str) -> Result<Writer> {
    match WRITERS.iter().find(|(known, _)| *known == extension) {
        Some((_, writer)) => Ok(*writer),
        None => Err(Error::unknown("output format", extension, outputs())),
    }
}
