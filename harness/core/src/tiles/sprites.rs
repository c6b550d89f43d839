//! The picture of each tile in a flat map, by which maps are drawn and read back.

use wavemill_engine::Lattice;

use image::{Rgba, RgbaImage, imageops};

use super::honeycomb::Honeycomb;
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
    match (tileset.lattice, sizes.max()) {
        (Lattice::Square, size) => size.unwrap_or((side, side)),
        // Lines are moved by half a cell, which must be whole pixels.
        (Lattice::Hex(_), Some((width, height))) => (width.next_multiple_of(2), height.next_multiple_of(2)),
        (Lattice::Hex(stagger), None) => {
            let (along, across) = match side {
                8.. => (14, 16),
                4.. => (6, 8),
                _ => (4, 4),
            };
            if stagger.axis() == 1 { (along, across) } else { (across, along) }
        }
    }
}

/// Each tile's picture, at one size. That of a hexagon is clear outside it.
pub fn sprites(tileset: &Tileset, (width, height): (u32, u32)) -> Result<Vec<RgbaImage>> {
    let sprite = |tile: &Tile| match &tile.art {
        Art::Image(image) if image.dimensions() == (width, height) => Ok((**image).clone()),
        Art::Image(image) => Ok(imageops::resize(&**image, width, height, imageops::FilterType::Nearest)),
        Art::Unreadable(error) => Err(error.clone()),
        Art::None | Art::Voxels(_) => Ok(RgbaImage::from_pixel(width, height, Rgba(tile.colour.0))),
    };
    let mut sprites: Vec<RgbaImage> = tileset.tiles.iter().map(sprite).collect::<Result<_>>()?;
    if let Lattice::Hex(stagger) = tileset.lattice {
        let honeycomb = Honeycomb::new(stagger, (width, height));
        sprites.iter_mut().for_each(|sprite| honeycomb.clip(sprite));
    }
    Ok(sprites)
}
