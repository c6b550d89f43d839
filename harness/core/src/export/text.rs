//! Writing text: a character per tile.

use super::{Encoded, Output};
use crate::base::Result;
use crate::render::rows;

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    let glyphs: Vec<&str> = output.tileset.tiles.iter().map(|tile| tile.glyph.as_str()).collect();
    Ok(rows::lines(&output.level.map, &glyphs, b"").into())
}
