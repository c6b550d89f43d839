//! Reading back a picture of a map, with tile art or a block of colour for each cell, of which a
//! designer has erased a part.

use image::RgbaImage;
use image::imageops::crop_imm;
use rustc_hash::FxHashMap;
use wavemill_engine::{Grid, TileId};

use crate::tiles::Tileset;
use crate::tiles::sprites::{cell_size, sprites};

/// A map's size, and the tiles that each cell allows unless it is free.
type Cells = ([usize; 3], Vec<Option<Vec<TileId>>>);

/// What a picture is read as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A drawing, which often has a pixel per cell.
    Paint,
    /// A level that was written earlier, whose blocks of plain colour are therefore cells.
    Level,
}

/// The cells of a picture drawn as maps of these tiles are. A cell that is partly erased is free.
/// `None` if it is no such picture, or is paint that could as well have a pixel per cell.
pub fn cells(image: &RgbaImage, tileset: &Tileset, grid: &Grid, purpose: Purpose) -> Option<Cells> {
    let (width, height) = cell_size(tileset, grid.sites());
    if width * height == 1 || !image.width().is_multiple_of(width) || !image.height().is_multiple_of(height) {
        return None;
    }
    let size = [(image.width() / width) as usize, (image.height() / height) as usize, 1];
    let mut tiles_of = FxHashMap::<RgbaImage, Vec<TileId>>::default();
    for (tile, mut sprite) in (0..).zip(sprites(tileset, (width, height)).ok()?) {
        sprite.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
        if sprite.pixels().any(|pixel| pixel[3] > 0) {
            tiles_of.entry(sprite).or_default().push(tile);
        }
    }
    let (mut cells, mut is_certain) = (Vec::new(), size == grid.size());
    for (x, y) in (0..size[1] as u32).flat_map(|y| (0..size[0] as u32).map(move |x| (x, y))) {
        let block = crop_imm(image, x * width, y * height, width, height).to_image();
        let tiles = tiles_of.get(&block);
        if tiles.is_none() && block.pixels().all(|pixel| pixel[3] == u8::MAX) {
            return None;
        }
        is_certain |=
            tiles.is_some() && (purpose == Purpose::Level || block.pixels().any(|pixel| *pixel != block[(0, 0)]));
        cells.push(tiles.cloned());
    }
    is_certain.then_some((size, cells))
}
