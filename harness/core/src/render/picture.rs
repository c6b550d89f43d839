//! Drawing a level: with tile art where there is some, and otherwise in the tiles' colours.

use wavemill_engine::Lattice;

use image::{Rgba, RgbaImage};

use super::{hexagons, isometric, markers, piano_roll, way};
use crate::base::{Error, Result};
use crate::render::{self};
pub use crate::tiles::sprites::{cell_size, sprites};
use crate::tiles::tiled::scene::Orientation;
use crate::tiles::{Level, Native, Tileset};

/// The side of a letter, in pixels.
pub(crate) const GLYPH: u32 = 8;
/// The most pixels in a picture.
const MAX_PIXELS: u64 = 1 << 28;

/// A blank picture, unless it would be too large.
pub fn canvas(width: u64, height: u64) -> Result<RgbaImage> {
    if width.saturating_mul(height) > MAX_PIXELS {
        let error =
            Error::input(format!("a picture of {width}×{height} pixels is past the limit of {MAX_PIXELS} pixels"));
        return Err(error.help("ask for a smaller --size, or write .csv, .txt or .json"));
    }
    Ok(RgbaImage::new(width as u32, height as u32))
}

/// Whether a picture of a map of this size shows it from above, as rows of cells.
pub fn is_flat(tileset: &Tileset, size: [usize; 3]) -> bool {
    size[2] == 1 && !matches!(tileset.native, Native::Voxels(_) | Native::Melody(_)) && !tileset.has_models()
}

/// Whether such a picture has its cells in the rows and columns of the map. An isometric Tiled map's does not.
pub fn is_upright(tileset: &Tileset, size: [usize; 3]) -> bool {
    match &tileset.native {
        Native::Tiled(layout) if matches!(layout.scene.geometry.orientation, Orientation::Isometric) => false,
        _ => is_flat(tileset, size),
    }
}

/// A picture of the level, with its markers. A 3D map is isometric, and a melody is a piano roll.
pub fn draw(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    let mut picture = draw_with_markers(level, tileset)?;
    if way::draw(level, tileset, &mut picture) {
        // The markers belong on top of the way.
        markers::draw(level, &mut picture);
    }
    Ok(picture)
}

fn draw_with_markers(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    match (&tileset.native, tileset.lattice) {
        (Native::Melody(_), _) => piano_roll::draw(level, tileset),
        (Native::Tiled(layout), _) if level.map.size[2] == 1 => render::tiled::draw(layout, level),
        (_, Lattice::Hex(stagger)) => hexagons::draw(level, tileset, stagger),
        _ if is_flat(tileset, level.map.size) => {
            let mut picture = draw_flat(level, tileset)?;
            markers::draw(level, &mut picture);
            Ok(picture)
        }
        _ => {
            let (mut picture, floor) = isometric::draw(level, tileset)?;
            markers::draw_isometric(level, &mut picture, floor);
            Ok(picture)
        }
    }
}

fn draw_flat(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    let map = &level.map;
    let (width, height) = cell_size(tileset, map.tiles.len());
    let sprites = sprites(tileset, (width, height))?;
    let rows = map.tiles.chunks(map.size[0]);
    let mut picture = canvas(map.size[0] as u64 * u64::from(width), rows.len() as u64 * u64::from(height))?;
    let run = 4 * width as usize;
    let lines = rows.flat_map(|row| (0..height as usize).map(move |line| (row, line)));
    for (pixels, (row, line)) in picture.chunks_exact_mut(run * map.size[0]).zip(lines) {
        for (pixels, &tile) in pixels.chunks_exact_mut(run).zip(row) {
            pixels.copy_from_slice(&sprites[usize::from(tile)].as_raw()[line * run..][..run]);
        }
    }
    Ok(picture)
}

/// Writes a line of 8×8 letters with its top left corner at `(x, y)`. A letter the font lacks shows as `?`.
pub(crate) fn write_text(image: &mut RgbaImage, (x, y): (u32, u32), text: &str, ink: Rgba<u8>) {
    use font8x8::{BASIC_FONTS, BLOCK_FONTS, BOX_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
    let fonts: [&dyn UnicodeFonts; 6] =
        [&BASIC_FONTS, &LATIN_FONTS, &GREEK_FONTS, &BOX_FONTS, &BLOCK_FONTS, &HIRAGANA_FONTS];
    for (left, letter) in (x..).step_by(GLYPH as usize).zip(text.chars()) {
        let rows = fonts.iter().find_map(|font| font.get(letter)).or(BASIC_FONTS.get('?')).unwrap_or_default();
        for (top, row) in (y..).zip(rows) {
            for column in (0..GLYPH).filter(|column| row >> column & 1 == 1) {
                image.get_pixel_mut_checked(left + column, top).into_iter().for_each(|pixel| *pixel = ink);
            }
        }
    }
}
