//! Tiled maps and tilesets, as XML or JSON. The stack of layers in a cell is one tile.
//!
//! `read` turns a file into a sample, rules or paint, and leaves on the tileset the `data` that
//! `draw` and `write` need, so that neither goes back to the source's files. The three import
//! `data`, and not each other.

mod data;
mod draw;
mod read;
mod write;

pub use self::data::{Layout, Template};
pub(crate) use self::draw::draw;
pub(crate) use self::read::{is_map, paint, read, stored_tileset, wang_model};
pub(crate) use self::write::{write_json, write_xml};
