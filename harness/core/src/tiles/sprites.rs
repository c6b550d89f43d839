//! The picture of each tile in a flat map, by which maps are drawn and read back.

use image::{Rgba, RgbaImage, imageops};

use super::{Art, Native, Tile, Tileset};
use crate::base::Result;

/// The width and height in pixels of one cell in a picture of a flat map with this many cells.
pub fn cell_size(tileset: &Tileset, cells: usize) -> (u32, u32) {
    let sizes = tileset.tiles.iter().filter_map(|tile| match &tile.art {
        Art::Image(image) => Some(image.dimensions()),
        _ => None,
    });
    let side =
        if matches!(tileset.native, Native::Pixels) { 1 } else { (2048 / cells.isqrt().max(1)).clamp(1, 8) as u32 };
    sizes.max().unwrap_or((side, side))
}

/// Each tile's picture, at one size.
pub fn sprites(tileset: &Tileset, (width, height): (u32, u32)) -> Result<Vec<RgbaImage>> {
    let sprite = |tile: &Tile| match &tile.art {
        Art::Image(image) if image.dimensions() == (width, height) => Ok((**image).clone()),
        Art::Image(image) => Ok(imageops::resize(&**image, width, height, imageops::FilterType::Nearest)),
        Art::Unreadable(error) => Err(error.clone()),
        Art::None | Art::Voxels(_) => Ok(RgbaImage::from_pixel(width, height, Rgba(tile.colour.0))),
    };
    tileset.tiles.iter().map(sprite).collect()
}
