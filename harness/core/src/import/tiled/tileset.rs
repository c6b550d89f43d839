//! Reading a map's tilesets, and gathering the images that they name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::classes::{Classes, class};
use super::origin::{Origin, colour};
use super::{images, wang_sets};
use crate::base::{Files, Result, files};
use crate::tiles::tiled::catalogue::{Entry, ImageFile, Scaling, Sheet, TileInfo, Transformations};
use crate::tiles::tiled::{Catalogue, Element, Gid, asset_path};

const MAX_TILESETS: usize = 1024;
/// The most tiles in all of a map's tilesets together.
const MAX_TILES: u64 = 1 << 18;
/// Only pictures are copied, whatever file an `<image>` names.
const PICTURES: [&str; 10] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "svg", "tga", "tif", "tiff"];

/// What has been read so far of the things that a map refers to.
pub struct Resources<'a> {
    pub files: &'a Files,
    pub classes: Classes<'a>,
    pub catalogue: Catalogue,
    pub images: BTreeMap<String, Arc<[u8]>>,
    tiles: u64,
}

impl<'a> Resources<'a> {
    pub fn new(files: &'a Files, classes: Classes<'a>) -> Self {
        Self { files, classes, catalogue: Catalogue::default(), images: BTreeMap::new(), tiles: 0 }
    }

    /// Reads a map's `<tileset>`. If it names a file, it is replaced by what that file holds.
    pub fn add_tileset(&mut self, origin: &Origin, tileset: &mut Element) -> Result<()> {
        let first_gid: u32 = origin.number(tileset, "firstgid", None)?;
        // A tileset with no tiles shares its first gid with the next.
        let least = self.catalogue.0.last().map_or(1, |last| last.first_gid + last.span().min(1));
        if !(least..=Gid::NUMBER).contains(&first_gid) {
            let error = origin.blame(tileset, format!("`firstgid` cannot be {first_gid}"));
            return Err(error.help("it must be above that of the tileset before, and at least 1"));
        } else if self.catalogue.0.len() == MAX_TILESETS {
            let error = origin.blame(tileset, format!("the map is past the limit of {MAX_TILESETS} tilesets"));
            return Err(error.help("remove those that it does not use"));
        }
        let Some(source) = tileset.get("source") else { return self.read_tileset(origin, tileset, first_gid) };
        let (own_origin, mut own) = Origin::open(self.files, &origin.resolve(source), &["tileset"])?;
        self.read_tileset(&own_origin, &mut own, first_gid)?;
        *tileset = own.with("firstgid", first_gid).with("source", source);
        Ok(())
    }

    /// Checks a whole `<tileset>`, and gives it the sizes that old files leave out.
    pub fn read_tileset(&mut self, origin: &Origin, tileset: &mut Element, first_gid: u32) -> Result<()> {
        let (sheet, count) = self.sheet(origin, tileset)?.unzip();
        let listed = tileset.named("tile").count() as u64;
        self.tiles = self.tiles.saturating_add(count.unwrap_or(listed));
        if self.tiles > MAX_TILES {
            let error = origin.blame(tileset, format!("the tilesets have more than the limit of {MAX_TILES} tiles"));
            return Err(error.help("check the tile size, and remove the tilesets that the map does not use"));
        }
        tileset.set("columns", sheet.as_ref().map_or(0, |sheet| sheet.columns));
        tileset.set("tilecount", count.unwrap_or(listed));

        let mut tiles = BTreeMap::new();
        for tile in tileset.named_mut("tile") {
            let id = origin.number::<u32>(tile, "id", None)?;
            if id > Gid::NUMBER {
                return Err(origin.blame(tile, "this id is too large for a map to use").help("remove the tile"));
            }
            tiles.insert(id, self.tile(origin, tile)?);
        }
        let nothing = Element::default();
        let allowed = tileset.child("transformations").unwrap_or(&nothing);
        self.catalogue.0.push(Entry {
            first_gid,
            name: tileset.string("name").to_owned(),
            sheet,
            count: count.unwrap_or(0) as u32,
            tiles,
            offset: origin.pair(tileset.child("tileoffset").unwrap_or(&nothing), ["x", "y"], Some(0))?,
            scaling: match (tileset.string("tilerendersize"), tileset.string("fillmode")) {
                ("grid", "preserve-aspect-fit") => Scaling::Fit,
                ("grid", _) => Scaling::Stretch,
                _ => Scaling::None,
            },
            wang_sets: wang_sets::read(origin, tileset)?,
            transformations: Transformations {
                horizontal: allowed.is_on("hflip"),
                vertical: allowed.is_on("vflip"),
                rotate: allowed.is_on("rotate"),
                prefer_untransformed: allowed.is_on("preferuntransformed"),
            },
        });
        Ok(())
    }

    /// The image that a tileset is cut from, and how many tiles it holds.
    fn sheet(&mut self, origin: &Origin, tileset: &mut Element) -> Result<Option<(Sheet, u64)>> {
        let Some(image) = self.take_image(origin, tileset)? else { return Ok(None) };
        let tile_size = origin.tile_size(tileset)?;
        let [margin, spacing] = origin.pair::<u16>(tileset, ["margin", "spacing"], Some(0))?.map(u32::from);
        // As Tiled does, go by the image, which may have grown since the tileset was saved.
        let size: [u32; 2] = origin.pair(tileset.child("image").unwrap_or(tileset), ["width", "height"], Some(0))?;
        if size.contains(&0) {
            images::size(self.files, &image.path)?;
        }
        let fit = |axis: usize| size[axis].saturating_add(spacing).saturating_sub(margin) / (tile_size[axis] + spacing);
        let count = u64::from(fit(0)) * u64::from(fit(1));
        Ok(Some((Sheet { image, tile_size, margin, spacing, columns: fit(0) }, count)))
    }

    fn tile(&mut self, origin: &Origin, tile: &mut Element) -> Result<TileInfo> {
        let [x, y] = origin.pair(tile, ["x", "y"], Some(0))?;
        let [width, height] = origin.pair(tile, ["width", "height"], Some(0))?;
        let frame = tile.child("animation").and_then(|animation| animation.child("frame"));
        Ok(TileInfo {
            class: class(tile).to_owned(),
            switches: self.classes.switches(tile)?,
            probability: origin.number(tile, "probability", Some(1.0))?,
            first_frame: frame.and_then(|frame| frame.parsed("tileid")),
            image: self.take_image(origin, tile)?,
            part: [x, y, width, height],
        })
    }

    /// Gives the `<image>` of `owner` its true size and the path of its copy. One that is missing
    /// keeps its path, and Tiled asks for it as it did before.
    pub fn take_image(&mut self, origin: &Origin, owner: &mut Element) -> Result<Option<ImageFile>> {
        let Some(image) = owner.named_mut("image").next() else { return Ok(None) };
        if image.child("data").is_some() {
            let error = origin.blame(image, "this image names no file");
            return Err(error.help("save it as a PNG, and use that in Tiled"));
        } else if image.string("source").is_empty() {
            return Ok(None);
        }
        let path = origin.resolve(image.string("source"));
        let extension = files::extension(&path);
        if let Ok([width, height]) = images::size(self.files, &path) {
            image.set("width", width);
            image.set("height", height);
        }
        if PICTURES.contains(&extension.as_str())
            && let Ok(bytes) = self.files.bytes(&path)
        {
            let copy = asset_path(&path.file_stem().unwrap_or_default().to_string_lossy(), &bytes, &extension);
            image.set("source", &copy);
            self.images.insert(copy, bytes);
        }
        let transparent = colour(image.string("trans")).map(|[red, green, blue, _]| [red, green, blue]);
        Ok(Some(ImageFile { path, transparent }))
    }
}
