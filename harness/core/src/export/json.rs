//! JSON: the tiles' names and what a game needs to know of each, and the map as rows of indexes into them.

use serde::Serialize;
use wavemill_engine::{Lattice, Stagger, TileId};

use super::{Encoded, Output};
use crate::base::{Error, Result};
use crate::tiles::{Level, Marker, Native, Tile, Tileset};

#[derive(Serialize)]
struct Document<'a> {
    seed: u64,
    size: &'a [usize],
    /// Only a map of hexagons has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    stagger: Option<Stagger>,
    names: Vec<&'a str>,
    /// These two have an entry for each name.
    tags: Vec<Vec<&'a str>>,
    walkable: Vec<bool>,
    #[serde(flatten)]
    tiled: Option<Gids<'a>>,
    tiles: Tiles<'a>,
    markers: &'a [Marker],
    metrics: indexmap::IndexMap<&'a str, f64>,
}

/// What the tiles are in a Tiled source.
#[derive(Serialize)]
pub struct Gids<'a> {
    /// For each tile, its gid on each layer, with Tiled's flip bits.
    gids: Vec<Vec<u32>>,
    layers: &'a [String],
    tilesets: Vec<TilesetStart<'a>>,
}

#[derive(Serialize)]
struct TilesetStart<'a> {
    name: &'a str,
    firstgid: u32,
}

impl<'a> Gids<'a> {
    /// `None` unless the source is a Tiled map.
    pub fn of(tileset: &'a Tileset) -> Option<Self> {
        let Native::Tiled(layout) = &tileset.native else { return None };
        Some(Self {
            gids: tileset.iter().map(|(tile, _)| layout.gids(tile)).collect(),
            layers: layout.layers(),
            tilesets: layout.tilesets().map(|(name, firstgid)| TilesetStart { name, firstgid }).collect(),
        })
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Tiles<'a> {
    Rows(Vec<&'a [TileId]>),
    Layers(Vec<Vec<&'a [TileId]>>),
}

impl Output<'_> {
    /// The level as the object that a .json file holds.
    pub fn document(&self) -> impl Serialize {
        let map = &self.level.map;
        let [width, height, depth] = map.size;
        Document {
            seed: self.level.seed,
            size: &map.size[..if depth > 1 { 3 } else { 2 }],
            stagger: match self.tileset.lattice {
                Lattice::Hex(stagger) => Some(stagger),
                Lattice::Square => None,
            },
            names: self.tileset.tiles.iter().map(|tile| tile.name.as_str()).collect(),
            tags: self.tileset.tiles.iter().map(Tile::tags).collect(),
            walkable: self.tileset.tiles.iter().map(|tile| tile.walkable).collect(),
            tiled: Gids::of(self.tileset),
            tiles: match depth {
                1 => Tiles::Rows(map.tiles.chunks(width).collect()),
                _ => {
                    Tiles::Layers(map.tiles.chunks(width * height).map(|layer| layer.chunks(width).collect()).collect())
                }
            },
            markers: &self.level.markers,
            metrics: self.metrics.iter().map(|(name, value)| (name.as_str(), *value)).collect(),
        }
    }
}

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    Ok(line(&output.document())?.into())
}

/// The file that goes beside a level whose own format has no place for its markers.
pub fn markers_file(level: &Level) -> Result<Option<Vec<u8>>> {
    if level.markers.is_empty() {
        return Ok(None);
    }
    line(&serde_json::json!({ "seed": level.seed, "markers": level.markers })).map(Some)
}

fn line(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec(value).map_err(Error::input)?;
    bytes.push(b'\n');
    Ok(bytes)
}
