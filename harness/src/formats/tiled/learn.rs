//! A Tiled map as a sample, and the model that suits it.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{MAX_VALUES, Map, TileId};

use super::gid::Gid;
use super::load::Loaded;
use super::stacks::{self, Layers};
use crate::model::Sample;
use crate::recipe::Learning;
use crate::{Error, Result, Source};

pub(crate) fn read(source: &Source, path: &Path) -> Result<Sample> {
    let loaded = Loaded::map(&source.files, path)?;
    if source.recipe.learning.symmetry.is_some_and(|symmetry| symmetry > 1) {
        let error = Error::input("a Tiled map cannot be turned or mirrored: its tiles would face the wrong way");
        let help = "leave `symmetry` out, and draw the turned parts in the map; flipped tiles are kept";
        return Err(source.locate(error.at_key(&["symmetry"]).help(help)));
    }
    let cells = loaded.cells()?;
    let mut distinct = IndexSet::<&[Gid], FxBuildHasher>::default();
    let mut map = Map { size: [cells.size[0], cells.size[1], 1], tiles: Vec::new() };
    for stack in cells.stacks() {
        map.tiles.push(distinct.insert_full(stack).0 as TileId);
        if distinct.len() > MAX_VALUES {
            let error = Error::input(format!("the map has more than {MAX_VALUES} different stacks of tiles"));
            return Err(error.help("learn from a part of it, or remove layers of decoration"));
        }
    }
    let distinct = distinct.into_iter().map(<[Gid]>::to_vec).collect();
    let tileset = stacks::tileset(source, &loaded, Layers::Own, distinct).map_err(|error| source.locate(error))?;
    let defaults = Learning::default();
    Ok(Sample { tileset, usual_size: map.size, map, axes: 2, defaults })
}
