//! Reading samples and writing maps. A format is one file here and one line in `FORMATS`.

pub mod array;
pub(crate) mod csv;
pub(crate) mod grid;
mod json;
mod markers;
pub(crate) mod midi;
pub mod picture;
pub(crate) mod png;
mod rows;
pub(crate) mod sample;
pub(crate) mod shell;
pub(crate) mod table;
pub mod terminal;
mod text;
pub mod tiled;
pub(crate) mod vox;
pub(crate) mod xml;

use std::path::Path;
use std::sync::Arc;

pub(crate) use self::json::markers_file;
use crate::model::Sample;
use crate::model::music::Score;
use crate::tileset::Art;
use crate::{Error, Level, Result, Source, Tileset, files};

/// A source's own format, with whatever is needed to write it again.
#[derive(Debug, Clone, Default)]
pub enum Native {
    /// A character per tile.
    #[default]
    Text,
    /// A name per cell.
    Csv,
    /// A pixel per cell.
    Pixels,
    /// Tile art.
    Picture,
    /// A Tiled map.
    Tiled(Arc<tiled::Layout>),
    /// Voxels, with the palette slot of each tile of a .vox sample.
    Voxels(Arc<[u8]>),
    /// A melody.
    Melody(Arc<Score>),
}

impl Native {
    /// The extension of files in this format.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Csv => "csv",
            Self::Pixels | Self::Picture => "png",
            Self::Tiled(_) => "tmx",
            Self::Voxels(_) => "vox",
            Self::Melody(_) => "mid",
        }
    }

    /// How it is played, if it is a melody.
    pub(crate) fn score(&self) -> Option<&Score> {
        if let Self::Melody(score) = self { Some(score) } else { None }
    }

    /// The palette slot that a tile had in a .vox sample, or 0.
    fn slot(&self, tile: usize) -> u8 {
        if let Self::Voxels(slots) = self { slots.get(tile).copied().unwrap_or(0) } else { 0 }
    }
}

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

/// Reads the sample at a path.
type Reader = fn(&Source, &Path) -> Result<Sample>;
/// Turns a level into the bytes of its files.
type Writer = fn(&Output<'_>) -> Result<Encoded>;

/// Each extension, with its reader and its writer.
const FORMATS: &[(&str, Option<Reader>, Writer)] = &[
    ("png", Some(sample::read), png::write),
    ("txt", Some(sample::read), text::write),
    ("csv", Some(sample::read), csv::write),
    ("tmx", Some(tiled::read), tiled::write_xml),
    ("tmj", Some(tiled::read), tiled::write_json),
    ("vox", Some(vox::read), vox::write),
    ("mid", Some(midi::read), midi::write),
    ("midi", Some(midi::read), midi::write),
    ("json", Some(tiled::read), json::write),
];

impl Output<'_> {
    /// The level's files in the format of an extension, such as `tmx`.
    pub fn encode(&self, extension: &str) -> Result<Encoded> {
        let mut encoded = writer(extension)?(self)?;
        let holds_markers = match extension {
            "json" => true,
            // Tiled's objects have no height.
            "tmx" | "tmj" => self.level.map.size[2] == 1,
            "png" => png::has_room_for_markers(self.level, self.tileset),
            _ => false,
        };
        if !holds_markers {
            encoded.markers = markers_file(self.level)?;
        }
        Ok(encoded)
    }
}

/// Refuses an extension that no map can be written with.
pub(crate) fn check_output(extension: &str) -> Result<()> {
    writer(extension).map(drop)
}

/// The extensions that a map can be written with.
pub(crate) fn outputs() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().map(|format| format.0)
}

fn writer(extension: &str) -> Result<Writer> {
    let found = FORMATS.iter().find(|format| format.0 == extension);
    found.map(|format| format.2).ok_or_else(|| Error::unknown("output format", extension, outputs()))
}

fn reader(path: &Path) -> Result<Reader> {
    let readable = || FORMATS.iter().filter_map(|&(extension, reader, _)| Some((extension, reader?)));
    let extension = files::extension(path);
    if extension == array::EXTENSION {
        return Ok(sample::read);
    }
    let unknown =
        || Error::unknown("kind of file", &extension, readable().map(|format| format.0).chain(["toml", "xml"]));
    readable().find(|format| format.0 == extension).map(|format| format.1).ok_or_else(unknown)
}

/// Refuses a file that is neither a tileset nor a sample.
pub(crate) fn check_source(path: &Path) -> Result<()> {
    if ["xml", "tsx", "tsj"].contains(&&*files::extension(path)) { Ok(()) } else { reader(path).map(drop) }
}

/// Reads a sample in the format that the path's extension names.
pub(crate) fn read(source: &Source, path: &Path) -> Result<Sample> {
    reader(path).and_then(|read| read(source, path)).map_err(|error| error.in_file(path))
}

/// Reads a tile's picture or model.
pub(crate) fn read_art(source: &Source, path: &Path) -> Art {
    let art = match &*files::extension(path) {
        "vox" => vox::art(&source.files, path).map(|model| Art::Voxels(Arc::new(model))),
        _ => png::image(&source.files, path).map(|image| Art::Image(Arc::new(image))),
    };
    art.unwrap_or_else(Art::Unreadable)
}
