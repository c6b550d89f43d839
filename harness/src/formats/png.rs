//! PNG: a sample with a pixel per tile, tile art, and pictures of maps.

use std::io::Cursor;
use std::path::Path;

use image::{ImageFormat, ImageReader, Limits, RgbaImage};
use rustc_hash::FxHashMap;
use wavemill_engine::Map;

use super::{Native, Output, picture};
use crate::model::Sample;
use crate::recipe::{Colour, Learning};
use crate::{Error, Files, Result, Source, Tileset, files};

/// The longest side of an image that is read.
const MOST_SIDE: u32 = 8192;

/// Decodes a PNG of any colour type. All pixels that are wholly transparent come out the same.
pub fn image(files: &Files, path: &Path) -> Result<RgbaImage> {
    let mut reader = ImageReader::with_format(Cursor::new(files.bytes(path)?), ImageFormat::Png);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MOST_SIDE), Some(MOST_SIDE));
    reader.limits(limits);
    let unreadable = |error| {
        let error = Error::input(format!("cannot be read as a PNG: {error}")).in_file(path);
        error.help(format!("save it again as a PNG of at most {MOST_SIDE} pixels a side"))
    };
    let mut image = reader.decode().map_err(unreadable)?.into_rgba8();
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    Ok(image)
}

/// The bytes of a PNG file.
pub fn encode(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(Error::input)?;
    Ok(bytes.into_inner())
}

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let image = image(&source.files, path)?;
    let (mut tileset, mut ids) = (Tileset::new(Native::Pixels), FxHashMap::default());
    let mut map = Map { size: [image.width() as usize, image.height() as usize, 1], tiles: Vec::new() };
    for colour in image.pixels().map(|pixel| Colour(pixel.0)) {
        map.tiles.push(match ids.get(&colour) {
            Some(&id) => id,
            None => {
                let id = tileset.intern(&colour.to_string())?;
                tileset[id].colour = colour;
                *ids.entry(colour).or_insert(id)
            }
        });
    }
    let defaults = Learning { symmetry: Some(8), periodic_input: Some(true), ..Learning::default() };
    Ok(Sample { tileset, map, axes: 2, defaults, usual_size: [48, 48, 1] })
}

pub fn write(output: &Output<'_>, path: &Path) -> Result<()> {
    files::write(path, &encode(&picture::draw(output.level, output.tileset)?)?)
}
