//! Cutting a picture into tiles.

use image::RgbaImage;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{MAX_VALUES, Map, TileId};

use crate::base::{Error, Result};
use crate::recipe::{PictureOptions, Pixels};

/// The bytes of a pixel.
const CHANNELS: usize = 4;

/// A picture as a grid of tiles.
pub struct Cut {
    /// Each different tile once, in reading order.
    pub tiles: Vec<RgbaImage>,
    /// Each cell's index into `tiles`.
    pub map: Map,
}

/// Cuts a picture into tiles of `size`, with the margin and spacing in `options`.
pub fn cut(image: &RgbaImage, size: Pixels, options: &PictureOptions) -> Result<Cut> {
    let [width, height] = size.0.map(|side| side as usize);
    let [lefts, tops] = corners(image, size, options)?;
    let stride = image.width() as usize * CHANNELS;
    let mut distinct = IndexSet::<Vec<u8>, FxBuildHasher>::default();
    let mut map = Map { size: [lefts.len(), tops.len(), 1], tiles: Vec::new() };
    let mut pixels = Vec::new();
    for &top in &tops {
        for &left in &lefts {
            pixels.clear();
            for y in top..top + height {
                pixels.extend_from_slice(&image.as_raw()[y * stride + left * CHANNELS..][..width * CHANNELS]);
            }
            let index = distinct.get_index_of(&pixels).unwrap_or_else(|| distinct.insert_full(pixels.clone()).0);
            if index == MAX_VALUES {
                let message =
                    format!("the tile at pixel {left},{top} is past the limit of {MAX_VALUES} different tiles");
                return Err(Error::input(message).help("check --tile-size, or use a part of the picture"));
            }
            map.tiles.push(index as TileId);
        }
    }
    let tile = |pixels| RgbaImage::from_raw(size.0[0], size.0[1], pixels).expect("a tile has all its pixels");
    Ok(Cut { tiles: distinct.into_iter().map(tile).collect(), map })
}

/// Where the tiles begin across the picture, and down it.
fn corners(image: &RgbaImage, size: Pixels, options: &PictureOptions) -> Result<[Vec<usize>; 2]> {
    let (width, height) = image.dimensions();
    let margin = options.tile_margin.unwrap_or_default().0;
    let spacing = options.tile_spacing.unwrap_or_default().0;
    let mut corners = [Vec::new(), Vec::new()];
    for (axis, length) in [width, height].into_iter().enumerate() {
        let step = size.0[axis] + spacing[axis];
        let Some(room) = length.checked_sub(margin[axis] + size.0[axis]) else {
            let error = Error::input(format!("no tile of {size} pixels fits in its {width}×{height}"));
            return Err(error.help("give --tile-size and --tile-margin in pixels of this picture"));
        };
        // A sheet may end with its spacing.
        let left_over = room % step;
        if options.tile_margin.is_none() && left_over != 0 && left_over != spacing[axis] {
            let side = ["right", "bottom"][axis];
            let message =
                format!("tiles of {size} leave {left_over} of its {width}×{height} pixels over at the {side}");
            let help =
                "check --tile-size and --tile-spacing, or say where the first tile begins with --tile-margin, even 0";
            return Err(Error::input(message).help(help));
        }
        corners[axis] = (0..=room / step).map(|index| (margin[axis] + index * step) as usize).collect();
    }
    Ok(corners)
}
