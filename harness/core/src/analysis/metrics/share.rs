//! `share.<tile>`: the part of the map that a tile covers.

use indexmap::IndexMap;
use wavemill_engine::TileId;

use super::{Column, Formula, Inputs, Kind, Metric};
use crate::base::Result;

pub const PREFIX: &str = "share.";
/// The default set has no more shares than this, so that a rich tileset leaves a report readable.
pub const MAX_BY_DEFAULT: usize = 64;

/// The share of whatever a user means by `name`: a tile, all its variants, or a tag.
pub fn named(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    Ok(of(inputs, name, inputs.tileset.select(name)?))
}

/// The shares of the `most` kinds of tile that the rules weigh most, in the tileset's order.
pub fn commonest(inputs: &Inputs<'_>, most: usize) -> impl Iterator<Item = Box<dyn Metric>> {
    let weight = |tiles: &[TileId]| tiles.iter().map(|&tile| inputs.weights[usize::from(tile)]).sum::<f64>();
    let mut kinds: Vec<_> = kinds(inputs).into_iter().collect();
    kinds.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    kinds.truncate(most);
    kinds.sort_by_key(|(_, tiles)| tiles[0]);
    kinds.into_iter().map(|(name, tiles)| of(inputs, name, tiles))
}

/// The tiles that a map can hold within its mask, with the variants of each together under its name.
pub fn kinds<'a>(inputs: &Inputs<'a>) -> IndexMap<&'a str, Vec<TileId>> {
    let mut kinds = IndexMap::<_, Vec<_>>::new();
    for (id, tile) in inputs.tileset.iter().filter(|&(id, _)| Some(id) != inputs.void) {
        kinds.entry(tile.family()).or_default().push(id);
    }
    kinds
}

fn of(inputs: &Inputs<'_>, name: &str, mut tiles: Vec<TileId>) -> Box<dyn Metric> {
    let (void, sites) = (inputs.void, inputs.grid.sites() as u32);
    tiles.retain(|&tile| Some(tile) != void);
    let column = Column::new(format!("{PREFIX}{name}"), Kind::Real, format!("share of cells that hold {name}"));
    Formula::boxed(column, move |survey| {
        let counts = survey.tile_counts();
        let count = |&tile: &TileId| counts[usize::from(tile)];
        f64::from(tiles.iter().map(count).sum::<u32>()) / f64::from(sites - void.as_ref().map_or(0, count))
    })
}
