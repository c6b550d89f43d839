//! Writing CSV: a tile's name per cell, and no header.

use super::{Encoded, Output};
use crate::base::{Result, table};
use crate::render::rows;

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    let cells: Vec<String> = output.tileset.tiles.iter().map(|tile| table::cell(&tile.name)).collect();
    Ok(rows::lines(&output.level.map, &cells, b",").into())
}
