//! Decoding PNG images.

use std::io::Cursor;
use std::path::Path;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, Limits, RgbaImage};

use crate::base::{Error, Files, Result};

/// The longest side of an image that is read.
const MAX_SIDE: u32 = 8192;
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
    if width.max(height) > MAX_SIDE {
        let error = Error::input(format!("{width}×{height} pixels is past the limit of {MAX_SIDE} a side"));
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
