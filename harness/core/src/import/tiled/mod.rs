//! Reading Tiled's files. A file is parsed once (`xml` or `json`) and checked into a `Document`,
//! from which come a `sample`, the rules of a `wang` set, or `paint`.

mod cells;
mod classes;
pub(crate) mod document;
mod images;
mod json;
mod objects;
mod origin;
mod paint;
mod sample;
pub(crate) mod stacks;
mod staggered;
mod stored;
mod tileset;
mod union;
mod wang_sets;
mod xml;

use std::path::Path;

pub(crate) use self::paint::{level, paint};
pub(crate) use self::sample::read;
pub use self::stored::stored_tileset;
use crate::base::{Files, files};

/// Whether a file with this name can be a Tiled map.
pub(crate) fn is_map(path: &Path) -> bool {
    ["tmx", "tmj", "json"].contains(&files::extension(path).as_str())
}

/// Whether a file is a tileset, and no map.
pub(crate) fn is_tileset(files: &Files, path: &Path) -> bool {
    match files::extension(path).as_str() {
        "tsx" | "tsj" => true,
        "json" => files.text(path).is_ok_and(|text| json::is_tileset(&text)),
        _ => false,
    }
}
