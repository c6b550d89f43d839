//! Opens a map and its tilesets with the tiled crate, and reads off the gids in each cell.

use std::io::{Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use tiled::{ChunkData, LayerTileData, LayerType, Loader, TileLayer};

use super::element::{Element, Origin};
use super::gid::{Catalogue, Gid};
use super::mend;
use crate::{Error, Files, Result, files};

/// The size of a map made from a tileset alone.
const USUAL_SIDE: u32 = 24;
const MOST_LAYERS: usize = 256;
const MOST_TILESETS: usize = 1024;

/// A map, opened.
pub struct Loaded {
    pub origin: Origin,
    /// Its `<map>`, with no tiles or objects on its layers.
    pub blank: Element,
    /// The `<tileset>` of each .tsx file that it names.
    pub external: FxHashMap<PathBuf, Element>,
    pub map: tiled::Map,
    pub catalogue: Catalogue,
}

/// What stands on each tile layer in each cell.
pub struct Cells {
    pub size: [usize; 2],
    layers: usize,
    gids: Vec<Gid>,
}

impl Cells {
    /// Each cell's gids from the bottom layer up, row by row.
    pub fn stacks(&self) -> impl Iterator<Item = &[Gid]> {
        self.gids.chunks(self.layers)
    }
}

/// A layer that is not a group, after the groups that it lies in.
pub type Lineage<'a> = Vec<tiled::Layer<'a>>;

impl Loaded {
    pub fn map(files: &Files, path: &Path) -> Result<Self> {
        let (origin, map) = Origin::open(files, path, "map")?;
        Self::new(files, origin, map)
    }

    /// A map with no layers that uses one .tsx file.
    pub fn tileset(files: &Files, path: &Path) -> Result<Self> {
        let (origin, tileset) = Origin::open(files, path, "tileset")?;
        let grid = tileset.named("grid").find(|grid| grid.get("orientation") == Some("isometric"));
        let side = |key: &str| match grid {
            Some(grid) => origin.number::<u32>(grid, key, None),
            None => origin.number(&tileset, &format!("tile{key}"), None),
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let orientation = if grid.is_some() { "isometric" } else { "orthogonal" };
        let map = blank_map(orientation, [side("width")?, side("height")?])
            .with("width", USUAL_SIDE)
            .with("height", USUAL_SIDE)
            .holding([Element::new("tileset").with("firstgid", 1).with("source", name)]);
        Self::new(files, Origin::made(path), map)
    }

    fn new(files: &Files, origin: Origin, mut blank: Element) -> Result<Self> {
        // Objects mark places that a new level does not have, and the editor's settings name a file
        // that exporting a level would overwrite.
        for layer in blank.children.iter_mut().filter(|child| child.name != "tileset") {
            layer.prune(&["object"]);
        }
        blank.prune(&["editorsettings"]);
        if blank.find_all(&["layer", "imagelayer"]).len() > MOST_LAYERS
            || blank.named("tileset").count() > MOST_TILESETS
        {
            let message = format!("the map is past the limit of {MOST_LAYERS} layers or {MOST_TILESETS} tilesets");
            return Err(origin.blame(&blank, message).help("merge or remove some"));
        }
        mend::map(&origin, &mut blank)?;
        let mut mended = blank.clone();
        blank.find_all(&["layer"]).into_iter().for_each(|layer| layer.prune(&["data"]));
        for layer in mended.find_all(&["imagelayer"]) {
            layer
                .children
                .retain(|child| child.name != "image" || child.get("source").is_some_and(|to| !to.is_empty()));
            // A layer's image is drawn at its own size, so only the crate asks for one.
            layer
                .named_mut("image")
                .for_each(|image| ["width", "height"].into_iter().for_each(|key| image.set(key, 0)));
        }

        let (mut texts, mut external) = (FxHashMap::default(), FxHashMap::default());
        let (mut first_gids, mut tiles) = (Vec::new(), 0);
        for (tileset, for_crate) in blank.named_mut("tileset").zip(mended.named_mut("tileset")) {
            let first: u32 = origin.number(tileset, "firstgid", None)?;
            if first <= first_gids.last().copied().unwrap_or(0) || first > Gid::NUMBER {
                let error = origin.blame(tileset, format!("`firstgid` cannot be {first}"));
                return Err(error.help("it must be above that of the tileset before, and at least 1"));
            }
            first_gids.push(first);
            let Some(path) = tileset.get("source").map(|source| files::beside(&origin.path, Path::new(source))) else {
                *for_crate = mend::tileset(files, &origin, tileset, &mut tiles)?;
                continue;
            };
            let (own_origin, mut own) = Origin::open(files, &path, "tileset")?;
            own.prune(&["editorsettings"]);
            texts.insert(path.clone(), mend::tileset(files, &own_origin, &mut own, &mut tiles)?.to_file());
            *for_crate =
                Element::new("tileset").with("firstgid", first).with("source", tileset.get("source").unwrap_or(""));
            external.insert(path, own);
        }
        // A name of its own, since a map made for a tileset has that tileset's path.
        let entry = origin.path.with_added_extension("map");
        texts.insert(entry.clone(), mended.to_file());
        let reader = |path: &Path| texts.get(path).map(Cursor::new).ok_or(std::io::Error::from(ErrorKind::NotFound));
        let map = Loader::with_reader(reader).load_tmx_map(entry).map_err(|error| {
            let error = Error::input(format!("the map or one of its tilesets cannot be read: {error}"));
            error.in_file(&origin.path).help("open it in Tiled and save it again")
        })?;
        let catalogue = Catalogue(first_gids.into_iter().zip(map.tilesets().iter().cloned()).collect());
        Ok(Self { origin, blank, external, map, catalogue })
    }

    /// Every layer that is not a group, from the bottom up.
    pub fn layers(&self) -> Vec<Lineage<'_>> {
        fn flatten<'a>(layer: tiled::Layer<'a>, groups: &[tiled::Layer<'a>]) -> Vec<Lineage<'a>> {
            let lineage = [groups, &[layer]].concat();
            match layer.layer_type() {
                LayerType::Group(group) => group.layers().flat_map(|inner| flatten(inner, &lineage)).collect(),
                _ => vec![lineage],
            }
        }
        self.map.layers().flat_map(|layer| flatten(layer, &[])).collect()
    }

    /// The tile layers with their names, from the bottom up.
    pub fn tile_layers(&self) -> Vec<(String, TileLayer<'_>)> {
        let leaves = self.layers().into_iter().filter_map(|mut lineage| lineage.pop());
        leaves.filter_map(|layer| Some((layer.name.clone(), layer.as_tile_layer()?))).collect()
    }

    /// The whole of a finite map, or the least box round all that is drawn on an infinite one.
    pub fn cells(&self) -> Result<Cells> {
        let layers = self.tile_layers();
        let ([left, top], size) = match self.map.infinite() {
            true => drawn_box(&layers),
            false => ([0; 2], [self.map.width as usize, self.map.height as usize]),
        };
        let count = (size[0] as u64 * size[1] as u64).saturating_mul(layers.len() as u64);
        if count == 0 {
            return Err(self.origin.blame(&self.blank, "the map has no tiles").help("draw on a tile layer"));
        } else if count > mend::MOST_CELLS {
            return Err(mend::too_large(&self.origin, &self.blank));
        }
        let mut gids = Vec::with_capacity(count as usize);
        let mut known = rustc_hash::FxHashSet::from_iter([Gid::EMPTY]);
        for (x, y) in (top..).take(size[1]).flat_map(|y| (left..).take(size[0]).map(move |x| (x, y))) {
            for (name, layer) in &layers {
                let gid = layer.get_tile(x, y).map_or(Gid::EMPTY, |tile| self.gid(&tile));
                if known.insert(gid) && self.catalogue.tile(gid).is_none() {
                    let message = format!("layer `{name}` has tile {} at {x},{y}, and no tileset has", gid.number());
                    return Err(Error::input(message).in_file(&self.origin.path).help("erase or redraw that cell"));
                }
                gids.push(gid);
            }
        }
        Ok(Cells { size, layers: layers.len(), gids })
    }

    fn gid(&self, tile: &LayerTileData) -> Gid {
        let flips = [(tile.flip_h, Gid::HORIZONTAL), (tile.flip_v, Gid::VERTICAL), (tile.flip_d, Gid::DIAGONAL)];
        let number = (self.catalogue.0[tile.tileset_index()].0 + tile.id()) & Gid::NUMBER;
        Gid(flips.iter().filter(|flip| flip.0).fold(number, |gid, flip| gid | flip.1))
    }
}

/// A `<map>` with no size, tilesets or layers yet.
pub fn blank_map(orientation: &str, [width, height]: [u32; 2]) -> Element {
    let map = Element::new("map").with("version", "1.8").with("orientation", orientation);
    map.with("renderorder", "right-down").with("tilewidth", width).with("tileheight", height)
}

/// The corner and the size of the least box that holds every tile of some infinite layers.
fn drawn_box(layers: &[(String, TileLayer<'_>)]) -> ([i32; 2], [usize; 2]) {
    let side = ChunkData::WIDTH as i32;
    let (mut least, mut most) = ([i32::MAX; 2], [i32::MIN; 2]);
    for (_, layer) in layers {
        let TileLayer::Infinite(layer) = layer else { continue };
        for ((column, row), chunk) in layer.chunk_data() {
            let cells = (0..side * side).map(|index| (index % side, index / side));
            for (x, y) in cells.filter(|&(x, y)| chunk.get_tile_data(x, y).is_some()) {
                let at = [column * side + x, row * side + y];
                least = [0, 1].map(|axis| least[axis].min(at[axis]));
                most = [0, 1].map(|axis| most[axis].max(at[axis]));
            }
        }
    }
    (least, [0, 1].map(|axis| (most[axis].saturating_sub(least[axis]) + 1).max(0) as usize))
}
