//! Several maps as one sample. A gid means nothing outside its own map, so tiles are matched by tileset and
//! layer. The first map gains the tilesets and tile layers that it lacks, and its gids stay as they are.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{MAX_VALUES, Map, TileId};

use super::document::{Document, Layer, LayerKind, MAX_LAYERS, Objects};
use crate::base::{Error, Files, Result, files};
use crate::import::several::check_cells;
use crate::tiles::tiled::catalogue::{Entry, ImageFile};
use crate::tiles::tiled::{Element, Gid, LAYERS};

/// The attributes of a `<map>` that give its cells their shape.
const GRID_KEYS: [&str; 3] = ["orientation", "tilewidth", "tileheight"];
const STAGGER_KEYS: [&str; 3] = ["staggeraxis", "staggerindex", "hexsidelength"];

/// Maps over one list of stacks.
pub struct Union {
    /// The first map, with the others' tilesets and layers.
    pub document: Document,
    pub stacks: IndexSet<Vec<Gid>, FxBuildHasher>,
    /// Each map's cells, as indexes into `stacks`.
    pub maps: Vec<Map>,
}

impl Union {
    /// Reads one or more maps.
    pub fn read(files: &Files, paths: &[PathBuf]) -> Result<Self> {
        let mut union = Self::new(files, &paths[0]).map_err(|error| error.in_file(&paths[0]))?;
        for path in &paths[1..] {
            union.add(files, path).map_err(|error| error.in_file(path))?;
        }
        Ok(union)
    }

    fn new(files: &Files, path: &Path) -> Result<Self> {
        let document = Document::map(files, path, Objects::Drop)?;
        let (stacks, map) = distinct_stacks(&document)?;
        Ok(Self { stacks: stacks.into_iter().map(<[Gid]>::to_vec).collect(), maps: vec![map], document })
    }

    fn add(&mut self, files: &Files, path: &Path) -> Result<()> {
        let other = Document::map(files, path, Objects::Drop)?;
        self.check_grid(&other)?;
        let layers = self.match_layers(&other)?;
        let depth = self.document.tile_layers().count();
        let (stacks, mut map) = distinct_stacks(&other)?;
        let mut first_gids = vec![None; other.template.catalogue.0.len()];
        let mut ids = Vec::new();
        for stack in stacks {
            let mut ours = vec![Gid::EMPTY; depth];
            for (&gid, &layer) in stack.iter().zip(&layers) {
                let Some((set, id)) = other.template.catalogue.locate(gid) else { continue };
                let first_gid = match first_gids[set] {
                    Some(first_gid) => first_gid,
                    None => *first_gids[set].insert(self.match_tileset(files, &other, set)?),
                };
                ours[layer] = Gid((first_gid + id) | gid.flips());
            }
            ids.push(self.stacks.insert_full(ours).0 as TileId);
            if self.stacks.len() > MAX_VALUES {
                return Err(too_many_stacks(path));
            }
        }
        for tile in &mut map.tiles {
            *tile = ids[usize::from(*tile)];
        }
        self.maps.push(map);
        check_cells(&self.maps, path)
    }

    fn check_grid(&self, other: &Document) -> Result<()> {
        let (ours, theirs) = (&self.document.template.map, &other.template.map);
        let is_staggered = ["staggered", "hexagonal"].contains(&ours.string("orientation"));
        let stagger_keys: &[&str] = if is_staggered { &STAGGER_KEYS } else { &[] };
        for key in GRID_KEYS.iter().chain(stagger_keys) {
            if ours.string(key) != theirs.string(key) {
                let first = self.document.origin.path.display();
                let message = format!("`{key}` is {} here, and {} in {first}", theirs.string(key), ours.string(key));
                return Err(other.origin.blame(theirs, message).help("give maps whose cells have one shape and size"));
            }
        }
        Ok(())
    }

    /// Our tile layer for each of the other's: its namesake, if that keeps them in their order, or else a new one.
    fn match_layers(&mut self, other: &Document) -> Result<Vec<usize>> {
        if self.document.tile_layers().count() == 1 && other.tile_layers().count() == 1 {
            return Ok(vec![0]);
        }
        let mut their_map = other.template.map.clone();
        let mut matched: Vec<usize> = Vec::new();
        for (layer, element) in other.tile_layers().zip(their_map.find_all(&["layer"])) {
            let lowest = matched.last().map_or(0, |below| below + 1);
            let name = plain_name(&layer.name);
            let namesake = self.document.tile_layers().skip(lowest).position(|ours| plain_name(&ours.name) == name);
            matched.push(match namesake {
                Some(above) => lowest + above,
                None => self.insert_layer(layer, element, lowest),
            });
        }
        if self.document.tile_layers().count() > MAX_LAYERS {
            let message = format!("with this map the samples are past the limit of {MAX_LAYERS} layers");
            return Err(Error::input(message)
                .in_file(&other.origin.path)
                .help("give like layers one name in all maps"));
        }
        Ok(matched)
    }

    /// Adds a tile layer outside any group, with at least `lowest` tile layers below it. Returns how many it has.
    fn insert_layer(&mut self, layer: &Layer, element: &Element, lowest: usize) -> usize {
        let Document { template, layers, .. } = &mut self.document;
        let mut child = 0;
        let mut tile_layers = 0;
        let mut all_layers = 0;
        for below in &mut template.map.children {
            // An image under all the tiles is a backdrop, and stays one.
            if tile_layers >= lowest && !below.find_all(&["layer"]).is_empty() {
                break;
            }
            child += 1;
            tile_layers += below.find_all(&["layer"]).len();
            all_layers += count_layers(below);
            if lowest > 0 && tile_layers >= lowest {
                break;
            }
        }
        template.map.children.insert(child, without_groups(element, layer));
        layers.insert(all_layers, Layer { kind: LayerKind::Tiles, ..layer.clone() });
        let widened = |mut stack: Vec<Gid>| {
            stack.insert(tile_layers, Gid::EMPTY);
            stack
        };
        self.stacks = std::mem::take(&mut self.stacks).into_iter().map(widened).collect();
        tile_layers
    }

    /// Our first gid for the other's tileset with this index, which is added if it is new.
    fn match_tileset(&mut self, files: &Files, other: &Document, index: usize) -> Result<u32> {
        let entry = &other.template.catalogue.0[index];
        let template = &mut self.document.template;
        if let Some(known) = template.catalogue.0.iter().find(|known| is_same_tileset(files, known, entry)) {
            return Ok(known.first_gid);
        }
        let first_gid = template.catalogue.next_gid();
        if first_gid.saturating_add(entry.span()) > Gid::NUMBER {
            let error = Error::input(format!("there are no gids left for the tileset `{}`", entry.name));
            return Err(error.in_file(&other.origin.path).help("remove the tilesets that the maps do not use"));
        }
        let mut element = other.template.map.named("tileset").nth(index).cloned().unwrap_or_default();
        for image in element.find_all(&["image"]) {
            if let Some((path, bytes)) = other.template.images.get_key_value(image.string("source")) {
                template.images.insert(path.clone(), bytes.clone());
            }
        }
        let after_last = template.map.children.iter().rposition(|child| child.name == "tileset").map_or(0, |at| at + 1);
        template.map.children.insert(after_last, element.with("firstgid", first_gid));
        template.catalogue.0.push(Entry { first_gid, ..entry.clone() });
        Ok(first_gid)
    }
}

/// A map's different stacks in the order in which they are met, and its cells as indexes into them.
fn distinct_stacks(document: &Document) -> Result<(IndexSet<&[Gid], FxBuildHasher>, Map)> {
    let cells = &document.cells;
    let mut distinct = IndexSet::default();
    let mut map = Map { size: [cells.size[0], cells.size[1], 1], tiles: Vec::new() };
    for stack in cells.stacks() {
        map.tiles.push(distinct.insert_full(stack).0 as TileId);
        if distinct.len() > MAX_VALUES {
            return Err(too_many_stacks(&document.origin.path));
        }
    }
    Ok((distinct, map))
}

fn too_many_stacks(path: &Path) -> Error {
    let error = Error::input(format!("there are more than {MAX_VALUES} different stacks of tiles")).in_file(path);
    error.help("learn from a part of the map or from fewer maps, or remove layers of decoration")
}

/// A layer's name in lower case. Tiled has called a new layer both `Layer 1` and `Tile Layer 1`.
fn plain_name(name: &str) -> String {
    name.trim().to_lowercase().replace("tile layer", "layer")
}

/// How many layers that are not groups an element is or holds.
fn count_layers(element: &Element) -> usize {
    match element.name.as_str() {
        "group" => element.children.iter().map(count_layers).sum(),
        name => usize::from(LAYERS.contains(&name)),
    }
}

/// A layer that is drawn alone as it was inside its groups.
fn without_groups(element: &Element, Layer { style, .. }: &Layer) -> Element {
    let mut alone = element.clone();
    for (key, offset) in ["offsetx", "offsety"].into_iter().zip(style.offset) {
        if offset != 0.0 {
            alone.set(key, offset);
        }
    }
    if style.opacity == 0.0 {
        alone.set("visible", 0);
    } else if style.opacity != 1.0 {
        alone.set("opacity", style.opacity);
    }
    if style.tint != [255; 4] {
        let [red, green, blue, alpha] = style.tint;
        alone.set("tintcolor", format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"));
    }
    alone
}

/// Whether each id shows the same picture in both, embedded or not. Under two names they must say nothing
/// of their tiles: one image may be a tileset of walls and another of props.
fn is_same_tileset(files: &Files, a: &Entry, b: &Entry) -> bool {
    let is_bare = |entry: &Entry| entry.tiles.is_empty() && entry.wang_sets.is_empty();
    if (a.span(), a.offset) != (b.span(), b.offset) || a.name != b.name && !(is_bare(a) && is_bare(b)) {
        return false;
    }
    match (&a.sheet, &b.sheet) {
        (Some(a), Some(b)) => {
            (a.tile_size, a.margin, a.spacing, a.columns) == (b.tile_size, b.margin, b.spacing, b.columns)
                && is_same_image(files, &a.image, &b.image)
        }
        (None, None) => {
            a.tiles.keys().eq(b.tiles.keys())
                && a.tiles.values().zip(b.tiles.values()).all(|(a, b)| match (&a.image, &b.image) {
                    (Some(one), Some(other)) => a.part == b.part && is_same_image(files, one, other),
                    (one, other) => one == other,
                })
        }
        _ => false,
    }
}

fn is_same_image(files: &Files, a: &ImageFile, b: &ImageFile) -> bool {
    let are_copies = || matches!((files.bytes(&a.path), files.bytes(&b.path)), (Ok(a), Ok(b)) if a == b);
    a.transparent == b.transparent && (files::is_same(&a.path, &b.path) || are_copies())
}
