//! `share.<tile>`: the part of the map that a tile covers.

use indexmap::IndexMap;
use wavemill_engine::TileId;

use super::{Column, Formula, Kind, Metric};
use crate::{Generator, Result, Tile};

pub const PREFIX: &str = "share.";
/// The default set has no more shares than this, so that a rich tileset leaves a report readable.
pub const MOST_BY_DEFAULT: usize = 64;

/// The share of whatever a user means by `name`: a tile, all its variants, or a tag.
pub fn named(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    Ok(of(generator, name, generator.tileset().select(name)?))
}

/// The shares of the `most` kinds of tile that the rules weigh most, in the tileset's order.
pub fn commonest(generator: &Generator, most: usize) -> impl Iterator<Item = Box<dyn Metric>> {
    let weights = tile_weights(generator);
    let weight = |tiles: &[TileId]| tiles.iter().map(|&tile| weights[usize::from(tile)]).sum::<f64>();
    let mut kinds: Vec<_> = kinds(generator).into_iter().collect();
    kinds.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    kinds.truncate(most);
    kinds.sort_by_key(|(_, tiles)| tiles[0]);
    kinds.into_iter().map(|(name, tiles)| of(generator, name, tiles))
}

/// The tiles that a map can hold within its mask, with the variants of each together under its name.
pub fn kinds(generator: &Generator) -> IndexMap<&str, Vec<TileId>> {
    let mut kinds = IndexMap::<_, Vec<_>>::new();
    for (id, tile) in generator.tileset().iter().filter(|&(id, _)| Some(id) != generator.demands().void_tile()) {
        kinds.entry(kind(tile)).or_default().push(id);
    }
    kinds
}

/// `corner` for the variant `corner 2`, and otherwise the tile's own name.
fn kind(tile: &Tile) -> &str {
    match tile.name.rsplit_once(' ') {
        Some((base, turn)) if turn.parse::<u8>().is_ok() && tile.groups.first().is_some_and(|of| of == base) => base,
        _ => &tile.name,
    }
}

/// For each tile, the weights of the values that hold it, added up.
pub(crate) fn tile_weights(generator: &Generator) -> Vec<f64> {
    let rules = &generator.model().rules;
    let mut weights = vec![0.0; generator.tileset().tiles.len()];
    for (value, weight) in rules.weights().iter().enumerate() {
        rules.tiles_of(value).iter().for_each(|&tile| weights[usize::from(tile)] += weight);
    }
    weights
}

fn of(generator: &Generator, name: &str, mut tiles: Vec<TileId>) -> Box<dyn Metric> {
    let (void, sites) = (generator.demands().void_tile(), generator.grid().sites() as u32);
    tiles.retain(|&tile| Some(tile) != void);
    let column = Column::new(format!("{PREFIX}{name}"), Kind::Real, format!("share of cells that hold {name}"));
    Formula::boxed(column, move |survey| {
        let counts = survey.tile_counts();
        let count = |&tile: &TileId| counts[usize::from(tile)];
        f64::from(tiles.iter().map(count).sum::<u32>()) / f64::from(sites - void.as_ref().map_or(0, count))
    })
}
