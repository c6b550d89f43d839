//! Telling a sheet from a screenshot: a sheet has each tile about once, and a level uses them again.

use image::RgbaImage;

use super::cut::Cut;
use crate::base::{Error, Result};
use crate::recipe::PictureKind;

/// The share of cells that are the first of their tile, up to which a picture is a level.
const MAX_NEW_IN_LEVEL: f64 = 0.6;
/// The same, from which it is a sheet.
const MIN_NEW_IN_SHEET: f64 = 0.8;

/// Whether every pixel is transparent.
pub fn is_blank(tile: &RgbaImage) -> bool {
    tile.pixels().all(|pixel| pixel[3] == 0)
}

/// Whether every pixel is the same.
pub fn is_flat(tile: &RgbaImage) -> bool {
    tile.pixels().all(|pixel| *pixel == tile[(0, 0)])
}

/// What the picture shows, or an error if it could be either.
pub fn judge(cut: &Cut) -> Result<PictureKind> {
    let cells = &cut.map.tiles;
    // A sheet is padded with blank cells anywhere, or with a flat colour after its last tile.
    let last = cells[cells.len() - 1];
    let padding = cells.iter().rev().take_while(|&&tile| tile == last).count();
    let is_padded = is_flat(&cut.tiles[usize::from(last)]) && 2 * padding <= cells.len();
    let cells = if is_padded { &cells[..=cells.len() - padding] } else { cells };

    let are_blank: Vec<bool> = cut.tiles.iter().map(is_blank).collect();
    let drawn = cells.iter().filter(|&&tile| !are_blank[usize::from(tile)]).count();
    let different = are_blank.iter().filter(|&&is_blank| !is_blank).count();
    let new = different as f64 / drawn.max(1) as f64;
    if new <= MAX_NEW_IN_LEVEL {
        return Ok(PictureKind::Level);
    }
    if new >= MIN_NEW_IN_SHEET {
        return Ok(PictureKind::Sheet);
    }
    let message =
        format!("its {drawn} cells hold {different} different tiles, so it could be a level or a sheet of tiles");
    Err(Error::input(message).help("add --picture level or --picture sheet"))
}
