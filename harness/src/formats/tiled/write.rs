//! Writing a level as a .tmx map with CSV layers.

use image::{RgbaImage, imageops};
use wavemill_engine::TileId;

use super::assets::{self, Assets};
use super::element::Element;
use super::load::blank_map;
use crate::choose::has_many_shares;
use crate::formats::{Encoded, Native, Output, picture, png};
use crate::tileset::Art;
use crate::{Level, Result, Tileset};

/// The side in pixels of a tile that has only a colour.
const PLAIN_SIDE: u32 = 16;
const MARKERS: &str = "markers";

pub(crate) fn write(output: &Output<'_>) -> Result<Encoded> {
    let level = output.level;
    let [width, height, depth] = level.map.size;
    let (mut map, assets) = match &output.tileset.native {
        Native::Tiled(layout) => {
            let mut map = layout.blank.clone();
            for (index, layer) in map.find_all(&["layer"]).into_iter().enumerate() {
                fill(layer, width, &level.map.tiles, |tile| layout.gid(tile, index).0);
            }
            (map, layout.assets.files())
        }
        _ => {
            let layers = level.map.tiles.chunks(width * height).enumerate().map(|(z, tiles)| {
                let mut layer =
                    Element::new("layer").with("name", if depth == 1 { "tiles".into() } else { format!("z {z}") });
                fill(&mut layer, width, tiles, |tile| u32::from(tile) + 1);
                layer
            });
            let (map, assets) = with_own_tileset(output.tileset)?;
            (map.holding(layers), assets.files())
        }
    };
    map = map.with("width", width).with("height", height).with("infinite", 0);
    describe(&mut map, output);
    mark(&mut map, level);
    Ok(Encoded { assets, ..map.to_file().into_bytes().into() })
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
fn with_own_tileset(tileset: &Tileset) -> Result<(Element, Assets)> {
    let has_art = tileset.tiles.iter().any(|tile| matches!(tile.art, Art::Image(_)));
    let (width, height) = if has_art { picture::cell_size(tileset, 1) } else { (PLAIN_SIDE, PLAIN_SIDE) };
    let count = tileset.tiles.len() as u32;
    let columns = count.isqrt().next_power_of_two();
    let mut sheet: RgbaImage =
        picture::canvas(u64::from(columns) * u64::from(width), u64::from(count.div_ceil(columns)) * u64::from(height))?;
    for (index, sprite) in (0..).zip(picture::sprites(tileset, (width, height))?) {
        imageops::replace(&mut sheet, &sprite, (index % columns * width).into(), (index / columns * height).into());
    }
    let name = assets::name(&format!("tiles_{width}x{height}_{columns}"), &sheet, "png");
    let assets = Assets::one(&name, png::encode(&sheet)?);

    let image = Element::new("image").with("source", assets::link(&name));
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
    Ok((blank_map("orthogonal", [width, height]).holding([own]), assets))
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
    let is_ours =
        |old: &Element| old.get("name").is_some_and(|old| old == "seed" || metrics.iter().any(|new| new.0 == old));
    let kept = map.children.extract_if(.., |child| child.name == "properties").flat_map(|old| old.children);
    let properties = (Element::new("properties").holding(kept.filter(|old| !is_ours(old))))
        .holding([seed])
        .holding(measured.map(|(name, value)| property(name, "float", value)));
    map.children.insert(0, properties);
}

/// Adds the markers as points on a layer of their own, and numbers the layers that lack an id.
fn mark(map: &mut Element, level: &Level) {
    let side = |key| map.get(key).and_then(|side| side.parse::<f64>().ok()).unwrap_or_default();
    // On an isometric map, objects are measured in tile heights along both axes.
    let across = side(if map.get("orientation") == Some("isometric") { "tileheight" } else { "tilewidth" });
    let down = side("tileheight");
    let points = (1..).zip(&level.markers).map(|(id, marker)| {
        let [x, y, _] = marker.position.map(|at| at as f64 + 0.5);
        let object = Element::new("object").with("id", id).with("name", &marker.name).with("type", &marker.name);
        object.with("x", x * across).with("y", y * down).holding([Element::new("point")])
    });
    map.children.retain(|child| child.name != "objectgroup" || child.get("name") != Some(MARKERS));
    if !level.markers.is_empty() {
        map.children.push(Element::new("objectgroup").with("name", MARKERS).holding(points));
    }
    let mut next = highest_layer_id(map) + 1;
    for layer in map.find_all(&["layer", "objectgroup", "imagelayer", "tileset"]) {
        if layer.name != "tileset" && layer.get("id").is_none() {
            layer.set("id", next);
            next += 1;
        }
    }
    map.set("nextlayerid", next);
    map.set("nextobjectid", level.markers.len() + 1);
}

fn highest_layer_id(parent: &Element) -> u64 {
    let layers = parent.children.iter().filter(|child| child.name != "tileset");
    let id = |layer: &Element| layer.get("id").and_then(|id| id.parse::<u32>().ok()).map_or(0, u64::from);
    layers.map(|layer| id(layer).max(highest_layer_id(layer))).max().unwrap_or(0)
}
