//! A Tiled map as a sample, and the model that suits it.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{MAX_VALUES, Map, Patterns, TileId, Windows};

use super::document::{Document, Objects};
use super::stacks;
use crate::base::{Error, Result};
use crate::import::Sample;
use crate::recipe::{Learning, ModelKind, Source};
use crate::tiles::tiled::Gid;

/// The most patterns in a model that nobody asked for.
const MAX_PATTERNS: usize = 4096;

pub(crate) fn read(source: &Source, path: &Path) -> Result<Sample> {
    let document = Document::map(&source.files, path, Objects::Drop)?;
    if source.recipe.learning.symmetry.is_some_and(|symmetry| symmetry > 1) {
        let error = Error::input("a Tiled map cannot be turned or mirrored: its tiles would face the wrong way");
        let help = "leave `symmetry` out, and draw the turned parts in the map; flipped tiles are kept";
        return Err(source.locate(error.at_key(&["symmetry"]).help(help)));
    }
    let cells = &document.cells;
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
    let tileset = stacks::tileset(source, document, distinct).map_err(|error| source.locate(error))?;
    let side = [3, 2].into_iter().find(|&side| repeats(&map, side));
    let model = Some(if side.is_some() { ModelKind::Overlapping } else { ModelKind::Adjacent });
    let defaults = Learning { model, pattern_size: side.or(Some(2)), ..Learning::default() };
    Ok(Sample { tileset, default_size: map.size, map, axes: 2, defaults })
}

/// Whether the map has enough repeats of its windows of this side for them to be put together in
/// new ways. Where most are seen only once, the solver can only copy the map or fill it with one tile.
/// Windows of one tile are left out, so that a wide empty margin makes no difference.
fn repeats(map: &Map, side: usize) -> bool {
    Patterns::learn(map, Windows { size: [side, side, 1], wrap: [false; 3], symmetry: 1 }).is_ok_and(|found| {
        let is_mixed = |pattern: &Map| pattern.tiles.iter().any(|&tile| tile != pattern.tiles[0]);
        let counts = found.patterns.iter().zip(&found.counts).filter(|(pattern, _)| is_mixed(pattern));
        let (once, all) = counts.fold((0, 0), |(once, all), (_, &count)| (once + u64::from(count == 1), all + count));
        2 * once < all && found.patterns.len() <= MAX_PATTERNS
    })
}
