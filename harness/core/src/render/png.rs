//! Pictures as PNG files.

use std::io::Cursor;

use image::{ImageFormat, RgbaImage};

use super::{picture, way};
use crate::base::{Error, Result};
use crate::tiles::{Level, Native, Tileset};

/// In a cell with a shorter side, a marker would hide its tile.
const MIN_MARKED_SIDE: u32 = 5;

/// The bytes of a PNG file.
pub fn encode(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(Error::input)?;
    Ok(bytes.into_inner())
}

/// A picture for a file, in which no marker takes the place of a tile.
pub fn draw(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    if level.markers.is_empty() || has_room_for_markers(level, tileset) {
        picture::draw(level, tileset)
    } else {
        let mut picture = picture::draw(&Level { markers: Vec::new(), ..level.clone() }, tileset)?;
        way::draw(level, tileset, &mut picture);
        Ok(picture)
    }
}

/// Whether the level's picture can show a marker and still show the tile under it.
pub fn has_room_for_markers(level: &Level, tileset: &Tileset) -> bool {
    let (width, height) = picture::cell_size(tileset, level.map.tiles.len());
    match tileset.native {
        Native::Melody(_) => false,
        Native::Tiled(_) => true,
        _ => !picture::is_flat(tileset, level.map.size) || width.min(height) >= MIN_MARKED_SIDE,
    }
}
