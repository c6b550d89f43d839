//! A tile's picture, cut from its sheet and flipped, and laying it over a picture.

use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashMap;
use tiled::{FillMode, TileRenderSize};

use super::gid::{Catalogue, Gid};
use crate::formats::png;
use crate::{Error, Files, Result};

/// The most pixels in all the images that a map draws with.
const MOST_PIXELS: usize = 1 << 27;

/// An image's path, and the colour that is transparent in it.
type SheetKey = (PathBuf, Option<[u8; 3]>);

/// Decodes each image once.
pub struct Sheets<'a> {
    files: &'a Files,
    decoded: FxHashMap<SheetKey, Result<Arc<RgbaImage>>>,
    pixels: usize,
}

impl<'a> Sheets<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, decoded: FxHashMap::default(), pixels: 0 }
    }

    fn get(&mut self, image: &tiled::Image) -> Result<Arc<RgbaImage>> {
        let clear = image.transparent_colour.map(|colour| [colour.red, colour.green, colour.blue]);
        let decode = || {
            if self.pixels > MOST_PIXELS {
                let error = Error::input(format!("the map's images have more than the limit of {MOST_PIXELS} pixels"));
                return Err(error.in_file(&image.source).help("write .tmx, and draw it with Tiled"));
            }
            let mut sheet = png::image(self.files, &image.source)?;
            if let Some(clear) = clear {
                sheet.pixels_mut().filter(|pixel| pixel.0[..3] == clear).for_each(|pixel| pixel.0 = [0; 4]);
            }
            self.pixels += sheet.len() / 4;
            Ok(Arc::new(sheet))
        };
        self.decoded.entry((image.source.clone(), clear)).or_insert_with(decode).clone()
    }
}

/// A view of part of a sheet. Its pixel `(x, y)` is the sheet's pixel number `columns[x] + rows[y]`,
/// which serves for every flip and scale.
#[derive(Debug)]
pub struct Sprite {
    sheet: Arc<RgbaImage>,
    columns: Vec<u32>,
    rows: Vec<u32>,
    /// From the point that it is drawn at to its top left corner.
    shift: [i64; 2],
}

impl Sprite {
    /// A whole image, to be drawn at its top left corner.
    pub fn whole(sheets: &mut Sheets<'_>, image: &tiled::Image) -> Result<Self> {
        let sheet = sheets.get(image)?;
        let (width, height) = sheet.dimensions();
        Ok(Self { columns: (0..width).collect(), rows: (0..height).map(|y| y * width).collect(), sheet, shift: [0; 2] })
    }

    /// A tile, or the first frame of its animation, to be drawn at the bottom left corner of a cell.
    pub fn of(sheets: &mut Sheets<'_>, catalogue: &Catalogue, gid: Gid, cell: [u32; 2]) -> Result<Self> {
        let pictureless =
            || Error::input(format!("tile {} has no picture", catalogue.id(gid))).help("give it one in Tiled");
        let (index, id) = catalogue.locate(gid).ok_or_else(pictureless)?;
        let set = &catalogue.0[index].1;
        let id = set.get_tile(id).and_then(|tile| Some(tile.animation.as_ref()?.first()?.tile_id)).unwrap_or(id);
        let tile = set.get_tile(id).ok_or_else(pictureless)?;
        let (image, corner, size) = match (&tile.image, tile.image_rect, &set.image) {
            (Some(image), Some(part), _) => {
                (image, [part.x, part.y].map(i64::from), [part.width, part.height].map(i64::from))
            }
            (.., Some(image)) if set.columns > 0 => {
                let size = [set.tile_width, set.tile_height].map(i64::from);
                let place = [id % set.columns, id / set.columns].map(i64::from);
                (
                    image,
                    [0, 1].map(|axis| i64::from(set.margin) + place[axis] * (size[axis] + i64::from(set.spacing))),
                    size,
                )
            }
            _ => return Err(pictureless()),
        };
        let sheet = sheets.get(image)?;
        let bounds = [sheet.width(), sheet.height()].map(i64::from);
        if (0..2).any(|axis| corner[axis] < 0 || size[axis] < 1 || corner[axis] + size[axis] > bounds[axis]) {
            return Err(pictureless());
        }

        let cell = cell.map(i64::from);
        let (room, drawn) = match (set.tile_render_size, set.fill_mode) {
            (TileRenderSize::Tile, _) => (size, size),
            (_, FillMode::Stretch) => (cell, cell),
            _ => (cell, [cell[0].min(size[0] * cell[1] / size[1]), cell[1].min(size[1] * cell[0] / size[0])]),
        };
        let [mut columns, mut rows] = [(0, 1), (1, bounds[0])].map(|(axis, stride)| {
            let from = |at: i64| corner[axis] + (2 * at + 1) * size[axis] / (2 * drawn[axis]);
            (0..drawn[axis]).map(|at| (from(at) * stride) as u32).collect::<Vec<_>>()
        });
        if gid.has(Gid::DIAGONAL) {
            std::mem::swap(&mut columns, &mut rows);
        }
        if gid.has(Gid::HORIZONTAL) {
            columns.reverse();
        }
        if gid.has(Gid::VERTICAL) {
            rows.reverse();
        }
        let offset = [(0, set.offset_x), (1, set.offset_y)].map(|(axis, by)| i64::from(by) * drawn[axis] / size[axis]);
        let shift = [offset[0] + (room[0] - drawn[0]) / 2, offset[1] - (room[1] - drawn[1]) / 2 - rows.len() as i64];
        Ok(Self { sheet, columns, rows, shift })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.columns.len(), self.rows.len()]
    }

    /// Lays the sprite over a picture, with each channel scaled by that of `tint`.
    pub fn draw(&self, picture: &mut RgbaImage, at: [i64; 2], tint: [u8; 4]) {
        let bounds = [picture.width(), picture.height()].map(i64::from);
        let corner = [0, 1].map(|axis| at[axis] + self.shift[axis]);
        let [across, down] = [0, 1].map(|axis| {
            let clip = |edge: i64| (edge - corner[axis]).clamp(0, self.size()[axis] as i64) as usize;
            clip(0)..clip(bounds[axis])
        });
        if across.is_empty() {
            return;
        }
        let (sheet, pixels) = (self.sheet.as_chunks::<4>().0, picture.as_chunks_mut::<4>().0);
        for y in down {
            let start = (corner[1] + y as i64) * bounds[0] + corner[0] + across.start as i64;
            let row = &sheet[self.rows[y] as usize..];
            for (below, &column) in pixels[start as usize..].iter_mut().zip(&self.columns[across.clone()]) {
                match row[column as usize] {
                    [.., 0] => {}
                    above @ [.., 255] if tint == [255; 4] => *below = above,
                    above => *below = over(tinted(above, tint), *below),
                }
            }
        }
    }
}

pub fn tinted(colour: [u8; 4], tint: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|part| scaled(colour[part], tint[part]))
}

/// `value × by / 255`, rounded as in Qt, which Tiled draws with.
fn scaled(value: u8, by: u8) -> u8 {
    let product = u32::from(value) * u32::from(by);
    ((product + (product >> 8) + 128) >> 8) as u8
}

fn over(above: [u8; 4], below: [u8; 4]) -> [u8; 4] {
    let [above, below] = [above, below].map(|colour| tinted(colour, [colour[3], colour[3], colour[3], 255]));
    let sum = [0, 1, 2, 3].map(|part| u32::from(above[part]) + u32::from(scaled(below[part], 255 - above[3])));
    let straight = |part: usize| (sum[part] * 255 + sum[3] / 2) / sum[3].max(1);
    [straight(0), straight(1), straight(2), sum[3]].map(|part| part as u8)
}
