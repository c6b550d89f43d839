//! Reading back a picture of a map, with tile art or a block of colour for each cell, of which a
//! designer has erased a part.

use std::path::Path;

use image::RgbaImage;
use image::imageops::crop_imm;
use rustc_hash::FxHashMap;
use wavemill_engine::{Grid, TileId};

use crate::base::{Error, Result};
use crate::tiles::sprites::{cell_size, sprites};
use crate::tiles::{Colour, Tileset};

/// The longest side of a block of colour.
const MAX_BLOCK_SIDE: u32 = 8;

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
/// `None` if it is no such picture, or is paint that could as well have a pixel per cell. One with a cell
/// that was painted over is refused.
pub fn cells(
    image: &RgbaImage,
    tileset: &Tileset,
    grid: &Grid,
    purpose: Purpose,
    path: &Path,
) -> Result<Option<Cells>> {
    let mut cell_sizes = vec![cell_size(tileset, grid.sites())];
    if purpose == Purpose::Level {
        // A larger map is drawn in smaller blocks, and the level need not have the grid's size.
        let count = |side: u32| (image.width() / side) as usize * (image.height() / side) as usize;
        let sides = (2..=MAX_BLOCK_SIDE).rev().filter(|&side| cell_size(tileset, count(side)) == (side, side));
        cell_sizes.extend(sides.map(|side| (side, side)));
        cell_sizes.dedup();
    }
    let mut readings: Vec<Reading> =
        cell_sizes.into_iter().filter_map(|cell| Reading::of(image, tileset, cell)).collect();
    // With blocks of the wrong size, many span two tiles.
    readings.sort_by_key(|reading| reading.unknown.len());
    let Some(reading) = readings.into_iter().next() else { return Ok(None) };
    let known = reading.cells.iter().flatten().count();
    let shows_tiles = reading.has_art || known > 0 && purpose == Purpose::Level;
    let Some(&first) = reading.unknown.first() else {
        return Ok((shows_tiles || reading.size == grid.size()).then_some((reading.size, reading.cells)));
    };

    let (width, height) = reading.cell;
    let [x, y] = [first % reading.size[0], first / reading.size[0]].map(|place| place as u32);
    let block = crop_imm(image, x * width, y * height, width, height).to_image();
    let is_foreign = |colour: &Colour| tileset.tiles.iter().all(|tile| tile.colour != *colour);
    let foreign = block.pixels().map(|pixel| Colour(pixel.0)).find(is_foreign).filter(|_| !reading.has_art);
    let is_filled_in = foreign.is_some() && block.pixels().all(|pixel| *pixel == block[(0, 0)]);
    // A picture with a pixel per cell has some plain blocks too.
    if !shows_tiles || !(reading.has_art || is_filled_in || known >= reading.unknown.len()) {
        return Ok(None);
    }
    let message = match foreign {
        Some(colour) => format!("no tile has the colour {colour}"),
        None => format!("these {width}×{height} pixels are not the picture of a tile"),
    };
    let place = format!("{}, cell {x},{y} (pixel {},{})", path.display(), x * width, y * height);
    let help = "copy a tile over the whole cell, or erase it to have it solved; for a map with markers, use its .json";
    Err(Error::input(message).in_place(place).help(help))
}

/// A picture cut into cells of one size.
struct Reading {
    /// In pixels.
    cell: (u32, u32),
    size: [usize; 3],
    cells: Vec<Option<Vec<TileId>>>,
    /// The cells that are not erased and show no tile.
    unknown: Vec<usize>,
    /// Whether a cell shows a tile of more than one colour.
    has_art: bool,
}

impl Reading {
    fn of(image: &RgbaImage, tileset: &Tileset, (width, height): (u32, u32)) -> Option<Self> {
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
        let mut reading = Self { cell: (width, height), size, cells: Vec::new(), unknown: Vec::new(), has_art: false };
        for (x, y) in (0..size[1] as u32).flat_map(|y| (0..size[0] as u32).map(move |x| (x, y))) {
            let block = crop_imm(image, x * width, y * height, width, height).to_image();
            let tiles = tiles_of.get(&block);
            if tiles.is_none() && block.pixels().all(|pixel| pixel[3] == u8::MAX) {
                reading.unknown.push(reading.cells.len());
            }
            reading.has_art |= tiles.is_some() && block.pixels().any(|pixel| *pixel != block[(0, 0)]);
            reading.cells.push(tiles.cloned());
        }
        Some(reading)
    }
}
