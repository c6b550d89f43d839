//! Writing a level as a Tiled map, in XML or JSON.

mod json;
mod painted;
mod xml;

use std::path::Path;

use image::{RgbaImage, imageops};
use rustc_hash::FxHashSet;
use wavemill_engine::{Lattice, TileId};

use super::{Encoded, Output};
use crate::analysis::metrics::has_many_shares;
use crate::base::Result;
use crate::render::{picture, png};
use crate::tiles::honeycomb::Honeycomb;
use crate::tiles::tiled::catalogue::Entry;
use crate::tiles::tiled::scene::Orientation;
use crate::tiles::tiled::{ASSET_FOLDER, Catalogue, Element, Template, asset_path, blank_map};
use crate::tiles::{Art, Level, Native, Tileset};

/// The side in pixels of a tile that has only a colour.
const PLAIN_SIDE: u32 = 16;
const MARKERS: &str = "markers";

/// A .tmx map with CSV layers. A tileset that had a file of its own has one again.
pub(crate) fn write_xml(output: &Output<'_>) -> Result<Encoded> {
    let Template { mut map, mut images, .. } = build(output)?;
    for tileset in map.named_mut("tileset") {
        let Some(source) = tileset.get("source").map(Path::new) else { continue };
        let stem = source.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let reference = Element::new("tileset").with("firstgid", tileset.string("firstgid"));
        tileset.unset("firstgid");
        tileset.unset("source");
        for image in tileset.find_all(&["image"]) {
            let path = image.string("source").to_owned();
            if images.contains_key(&path) {
                image.set("source", &path[ASSET_FOLDER.len()..]);
            }
        }
        let bytes = xml::to_bytes(tileset);
        let path = asset_path(&stem, &bytes, "tsx");
        *tileset = reference.with("source", &path);
        images.insert(path, bytes.into());
    }
    Ok(Encoded { main: xml::to_bytes(&map), assets: images.into_iter().collect(), ..Encoded::default() })
}

/// A .tmj map with plain arrays and embedded tilesets, which every web engine loads.
pub(crate) fn write_json(output: &Output<'_>) -> Result<Encoded> {
    let Template { mut map, images, .. } = build(output)?;
    for tileset in map.named_mut("tileset") {
        tileset.unset("source");
    }
    Ok(Encoded { main: json::to_bytes(&map), assets: images.into_iter().collect(), ..Encoded::default() })
}

/// The source's map, filled with the level.
fn build(output: &Output<'_>) -> Result<Template> {
    let level = output.level;
    let [width, height, depth] = level.map.size;
    let mut built;
    if let Native::Tiled(layout) = &output.tileset.native {
        built = layout.template.clone();
        for (index, layer) in built.map.find_all(&["layer"]).into_iter().enumerate() {
            fill(layer, width, &level.map.tiles, |tile| layout.gid(tile, index).0);
        }
    } else {
        built = with_own_tileset(output.tileset)?;
        for (z, tiles) in level.map.tiles.chunks(width * height).enumerate() {
            let name = if depth == 1 { "tiles".into() } else { format!("z {z}") };
            let mut layer = Element::new("layer").with("name", name);
            fill(&mut layer, width, tiles, |tile| u32::from(tile) + 1);
            built.map.children.push(layer);
        }
    }
    built.map.children.retain(|child| !is_marker_layer(child));
    if let Some(painted) = &output.tileset.painted_map {
        painted::merge(&mut built, painted);
    }
    built.map = built.map.with("width", width).with("height", height).with("infinite", 0);
    describe(&mut built.map, output);
    mark(&mut built.map, level, honeycomb(output.tileset));
    number_layers(&mut built.map);
    Ok(built)
}

fn fill(layer: &mut Element, width: usize, tiles: &[TileId], gid: impl Fn(TileId) -> u32) {
    let (mut data, mut digits) = (Element::new("data").with("encoding", "csv"), itoa::Buffer::new());
    for row in tiles.chunks(width) {
        data.text.push('\n');
        row.iter().for_each(|&tile| data.text.extend([digits.format(gid(tile)), ","]));
    }
    data.text.pop();
    data.text.push('\n');
    layer.set("width", width);
    layer.set("height", tiles.len() / width);
    layer.children.push(data);
}

/// A `<map>` for tiles that did not come from Tiled, and their sheet.
fn with_own_tileset(tileset: &Tileset) -> Result<Template> {
    let has_art = tileset.tiles.iter().any(|tile| matches!(tile.art, Art::Image(_)));
    let (width, height) =
        if has_art || tileset.lattice.is_hex() { picture::cell_size(tileset, 1) } else { (PLAIN_SIDE, PLAIN_SIDE) };
    let count = tileset.tiles.len() as u32;
    let columns = count.isqrt().next_power_of_two();
    let mut sheet: RgbaImage =
        picture::canvas(u64::from(columns) * u64::from(width), u64::from(count.div_ceil(columns)) * u64::from(height))?;
    for (index, sprite) in (0..).zip(picture::sprites(tileset, (width, height))?) {
        imageops::replace(&mut sheet, &sprite, (index % columns * width).into(), (index / columns * height).into());
    }
    let path = asset_path(&format!("tiles_{width}x{height}_{columns}"), &sheet, "png");

    let image = Element::new("image").with("source", &path);
    let tiles = tileset.iter().map(|(id, tile)| {
        let walkable = tile.walkable.then(|| Element::new("properties").holding([property("walkable", "bool", true)]));
        Element::new("tile").with("id", id).with("type", &tile.name).holding(walkable)
    });
    let own = (Element::new("tileset").with("firstgid", 1).with("name", "tiles"))
        .with("tilewidth", width)
        .with("tileheight", height)
        .with("tilecount", count)
        .with("columns", columns)
        .holding([image.with("width", sheet.width()).with("height", sheet.height())])
        .holding(tiles);
    let count = columns * count.div_ceil(columns);
    let map = match honeycomb(tileset) {
        Some(Honeycomb { stagger, side, .. }) => blank_map("hexagonal", [width, height])
            .with("hexsidelength", side)
            .with("staggeraxis", ["x", "y"][stagger.axis()])
            .with("staggerindex", if stagger.is_moved(0) { "even" } else { "odd" }),
        None => blank_map("orthogonal", [width, height]),
    };
    Ok(Template {
        map: map.holding([own]),
        catalogue: Catalogue(vec![Entry { first_gid: 1, name: "tiles".into(), count, ..Entry::default() }]),
        images: [(path, png::encode(&sheet)?.into())].into(),
    })
}

/// Where the cells lie, if they are staggered.
fn honeycomb(tileset: &Tileset) -> Option<Honeycomb> {
    let Lattice::Hex(stagger) = tileset.lattice else { return None };
    if let Native::Tiled(layout) = &tileset.native
        && let Orientation::Staggered(honeycomb) = layout.scene.geometry.orientation
    {
        return Some(honeycomb);
    }
    Some(Honeycomb::new(stagger, picture::cell_size(tileset, 1)))
}

fn property(name: &str, kind: &str, value: impl std::fmt::Display) -> Element {
    Element::new("property").with("name", name).with("type", kind).with("value", value)
}

/// Adds the seed and the metrics to the map's own properties, but not a share for each of many tiles.
fn describe(map: &mut Element, Output { level, metrics, tileset }: &Output<'_>) {
    // Tiled's whole numbers have 32 bits.
    let seed = property("seed", if i32::try_from(level.seed).is_ok() { "int" } else { "string" }, level.seed);
    let is_crowded = has_many_shares(metrics.iter().map(|(name, _)| name));
    let is_of_one_tile = |name: &str| name.strip_prefix("share.").is_some_and(|tile| tileset.id(tile).is_some());
    let measured = metrics.iter().filter(|(name, value)| value.is_finite() && !(is_crowded && is_of_one_tile(name)));
    let mut properties = vec![seed];
    properties.extend(measured.map(|(name, value)| property(name, "float", value)));
    // A map that we wrote before may have a value for a metric that is now left out.
    for old in map.named_mut("properties") {
        old.children.retain(|old| metrics.iter().all(|(name, _)| name != old.string("name")));
    }
    map.set_properties(properties);
}

fn is_marker_layer(element: &Element) -> bool {
    element.name == "objectgroup" && element.string("name") == MARKERS
}

/// Adds the markers as points on a layer of their own, in the place of any there with the same names.
fn mark(map: &mut Element, level: &Level, honeycomb: Option<Honeycomb>) {
    let side = |key| map.parsed::<f64>(key).unwrap_or_default();
    // On an isometric map, objects are measured in tile heights along both axes.
    let across = side(if map.string("orientation") == "isometric" { "tileheight" } else { "tilewidth" });
    let down = side("tileheight");
    let objects = map.layers_mut().flat_map(|layer| layer.find_all(&["object"]));
    let highest_id = objects.filter_map(|object| object.parsed::<u32>("id")).max().unwrap_or(0);
    let mut next_id = u64::from(highest_id) + 1;

    if !level.markers.is_empty() && !map.children.iter().any(is_marker_layer) {
        map.children.push(Element::new("objectgroup").with("name", MARKERS));
    }
    if let Some(layer) = map.children.iter_mut().find(|child| is_marker_layer(child)) {
        let names: FxHashSet<&str> = level.markers.iter().map(|marker| marker.name.as_str()).collect();
        layer.children.retain(|old| !names.contains(old.string("name")));
        for marker in &level.markers {
            let [x, y, _] = marker.position.map(|at| at as f64 + 0.5);
            let [x, y] = honeycomb.map_or([x * across, y * down], |honeycomb| honeycomb.centre(marker.position));
            let object =
                Element::new("object").with("id", next_id).with("name", &marker.name).with("type", &marker.name);
            layer.children.push(object.with("x", x).with("y", y).holding([Element::new("point")]));
            next_id += 1;
        }
    }
    map.set("nextobjectid", next_id);
}

/// Gives an id to each layer that has none, or that of a layer before it.
fn number_layers(map: &mut Element) {
    let mut next_id = 1;
    for_each_layer(map, &mut |layer| next_id = next_id.max(layer.parsed::<u32>("id").map_or(0, u64::from) + 1));
    let mut taken = FxHashSet::default();
    for_each_layer(map, &mut |layer| {
        if !layer.parsed::<u32>("id").is_some_and(|id| taken.insert(id)) {
            layer.set("id", next_id);
            next_id += 1;
        }
    });
    map.set("nextlayerid", next_id);
}

/// Visits each layer and each group, at any depth.
fn for_each_layer(parent: &mut Element, visit: &mut impl FnMut(&mut Element)) {
    for layer in parent.layers_mut() {
        visit(layer);
        for_each_layer(layer, visit);
    }
}
