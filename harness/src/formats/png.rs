//! PNG: decoding images, and writing pictures of maps.

use std::io::Cursor;
use std::path::Path;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, Limits, RgbaImage};

use super::{Encoded, Native, Output, picture};
use crate::{Error, Files, Level, Result, Tileset};

/// The longest side of an image that is read.
const MOST_SIDE: u32 = 8192;
/// In a cell with a shorter side, a marker would hide its tile.
const MIN_MARKED_SIDE: u32 = 5;

/// Decodes a PNG of any colour type. All pixels that are wholly transparent come out the same.
pub fn image(files: &Files, path: &Path) -> Result<RgbaImage> {
    pixels(header(files, path)?, path)
}

/// An image's width and height, without decoding it.
pub fn dimensions(files: &Files, path: &Path) -> Result<(u32, u32)> {
    Ok(header(files, path)?.dimensions())
}

/// Reads as far as the image's size, and refuses one past the limit.
fn header(files: &Files, path: &Path) -> Result<impl ImageDecoder + use<>> {
    let decoder = PngDecoder::with_limits(Cursor::new(files.bytes(path)?), Limits::default());
    let decoder = decoder.map_err(|error| unreadable(path, &error))?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MOST_SIDE {
        let error = Error::input(format!("{width}×{height} pixels is past the limit of {MOST_SIDE} a side"));
        return Err(error.in_file(path).help("crop it or scale it down"));
    }
    Ok(decoder)
}

fn pixels(decoder: impl ImageDecoder, path: &Path) -> Result<RgbaImage> {
    let mut image = DynamicImage::from_decoder(decoder).map_err(|error| unreadable(path, &error))?.into_rgba8();
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(image)
}

fn unreadable(path: &Path, error: &ImageError) -> Error {
    let error = Error::input(format!("cannot be read as a PNG: {error}")).in_file(path);
    error.help("save it again as a PNG; it may be cut short, or be another format under this name")
}

/// The bytes of a PNG file.
pub fn encode(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(Error::input)?;
    Ok(bytes.into_inner())
}

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    Ok(encode(&draw(output.level, output.tileset)?)?.into())
}

/// A picture for a file, in which no marker takes the place of a tile.
pub fn draw(level: &Level, tileset: &Tileset) -> Result<RgbaImage> {
    if level.markers.is_empty() || has_room_for_markers(level, tileset) {
        picture::draw(level, tileset)
    } else {
        picture::draw(&Level { markers: Vec::new(), ..level.clone() }, tileset)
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
