//! Decoding a map's images, and cutting its tiles from them.

use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::{ImageReader, Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::base::{Error, Files, Result};
use crate::tiles::tiled::catalogue::{Entry, ImageFile, Scaling};
use crate::tiles::tiled::sprite::Sprite;
use crate::tiles::tiled::{Catalogue, Gid};

/// The most pixels in all the images that a map draws with.
const MAX_PIXELS: u64 = 1 << 27;

/// An image's width and height.
pub fn size(files: &Files, path: &Path) -> Result<[u32; 2]> {
    Ok(reader(files, path)?.into_dimensions().map_err(|error| unreadable(path, error))?.into())
}

fn reader(files: &Files, path: &Path) -> Result<ImageReader<Cursor<Arc<[u8]>>>> {
    ImageReader::new(Cursor::new(files.bytes(path)?)).with_guessed_format().map_err(|error| unreadable(path, error))
}

fn unreadable(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::input(format!("cannot be read as an image: {error}")).in_file(path).help("save it as PNG, JPEG, GIF or BMP")
}

/// Decodes each image once.
pub struct Images<'a> {
    files: &'a Files,
    decoded: FxHashMap<ImageFile, Result<Arc<RgbaImage>>>,
    pixels: u64,
    cross: Option<Arc<RgbaImage>>,
    /// The files that were asked about, and are not there.
    pub missing: BTreeSet<PathBuf>,
}

impl<'a> Images<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, decoded: FxHashMap::default(), pixels: 0, cross: None, missing: BTreeSet::new() }
    }

    pub fn exists(&mut self, file: &ImageFile) -> bool {
        let exists = self.files.bytes(&file.path).is_ok();
        if !exists {
            self.missing.insert(file.path.clone());
        }
        exists
    }

    /// Whether the file with a tile's picture is not there.
    pub fn is_missing(&mut self, catalogue: &Catalogue, gid: Gid) -> bool {
        let found = catalogue.locate(gid).and_then(|(index, id)| part(&catalogue.0[index], id));
        found.is_some_and(|(file, ..)| !self.exists(file))
    }

    /// What Tiled draws in a cell whose image is missing: a red cross in a red box, on a shade.
    pub fn cross(&mut self, [width, height]: [u32; 2]) -> Sprite {
        let pixel = |x: u32, y: u32| {
            let on_sides = [x == 0 || x == width - 1, y == 0 || y == height - 1];
            let diagonal = (2 * y + 1) * width / (2 * height);
            let is_red = on_sides.contains(&true) || x == diagonal || x == width - 1 - diagonal;
            Rgba(if is_red { [255, 0, 0, 255] } else { [0, 0, 0, 128] })
        };
        let image = self.cross.get_or_insert_with(|| Arc::new(RgbaImage::from_fn(width, height, pixel)));
        Sprite { shift: [0, -i64::from(height)], ..Sprite::whole(image.clone()) }
    }

    pub fn get(&mut self, file: &ImageFile) -> Result<Arc<RgbaImage>> {
        if !self.decoded.contains_key(file) {
            let image = self.decode(file).map(Arc::new);
            self.decoded.insert(file.clone(), image);
        }
        self.decoded[file].clone()
    }

    fn decode(&mut self, ImageFile { path, transparent }: &ImageFile) -> Result<RgbaImage> {
        let [width, height] = size(self.files, path)?;
        self.pixels = self.pixels.saturating_add(u64::from(width) * u64::from(height));
        if self.pixels > MAX_PIXELS {
            let error = Error::input(format!("the map's images have more than the limit of {MAX_PIXELS} pixels"));
            return Err(error.in_file(path).help("write .tmx, and draw it with Tiled"));
        } else if width == 0 || height == 0 {
            return Err(unreadable(path, "it has no pixels"));
        }
        let mut image = reader(self.files, path)?.decode().map_err(|error| unreadable(path, error))?.into_rgba8();
        if let Some(transparent) = transparent {
            image.pixels_mut().filter(|pixel| pixel.0[..3] == *transparent).for_each(|pixel| pixel.0 = [0; 4]);
        }
        Ok(image)
    }

    /// A tile, or the first frame of its animation, to be drawn at the bottom left corner of a cell.
    pub fn sprite(&mut self, catalogue: &Catalogue, gid: Gid, cell: [u32; 2]) -> Result<Sprite> {
        let pictureless =
            || Error::input(format!("tile {} has no picture", catalogue.id(gid))).help("give it one in Tiled");
        let (index, id) = catalogue.locate(gid).ok_or_else(pictureless)?;
        let set = &catalogue.0[index];
        let id = set.tile(id).and_then(|tile| tile.first_frame).unwrap_or(id);
        let (file, corner, size) = part(set, id).ok_or_else(pictureless)?;
        let sheet = self.get(file)?;
        let bounds = [sheet.width(), sheet.height()].map(i64::from);
        let size = [0, 1].map(|axis| if size[axis] == 0 { bounds[axis] } else { size[axis] });
        if (0..2).any(|axis| corner[axis] + size[axis] > bounds[axis]) {
            return Err(pictureless());
        }

        let cell = cell.map(i64::from);
        let (room, drawn) = match set.scaling {
            Scaling::None => (size, size),
            Scaling::Stretch => (cell, cell),
            Scaling::Fit => {
                (cell, [cell[0].min(size[0] * cell[1] / size[1]), cell[1].min(size[1] * cell[0] / size[0])])
            }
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
        let offset = [0, 1].map(|axis| i64::from(set.offset[axis]) * drawn[axis] / size[axis]);
        let shift = [offset[0] + (room[0] - drawn[0]) / 2, offset[1] - (room[1] - drawn[1]) / 2 - rows.len() as i64];
        Ok(Sprite { sheet, columns, rows, shift })
    }
}

/// The image that a tile is in, and its corner and size there.
fn part(set: &Entry, id: u32) -> Option<(&ImageFile, [i64; 2], [i64; 2])> {
    let tile = set.tile(id)?;
    if let Some(image) = &tile.image {
        let [x, y, width, height] = tile.part.map(i64::from);
        return Some((image, [x, y], [width, height]));
    }
    let sheet = set.sheet.as_ref()?;
    let size = sheet.tile_size.map(i64::from);
    let place = [id.checked_rem(sheet.columns)?, id / sheet.columns].map(i64::from);
    let corner = [0, 1].map(|axis| i64::from(sheet.margin) + place[axis] * (size[axis] + i64::from(sheet.spacing)));
    Some((&sheet.image, corner, size))
}
