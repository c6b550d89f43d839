//! A Tiled map as a sample, and the model that suits it.

use std::path::PathBuf;

use wavemill_engine::{Map, Windows};

use super::stacks;
use super::union::Union;
use crate::base::{Error, Result};
use crate::import::{Samples, patterns};
use crate::recipe::{Learning, ModelKind, Source};

/// The most patterns in a model that nobody asked for.
const MAX_PATTERNS: usize = 4096;

/// Reads one or more maps.
pub(crate) fn read(source: &Source, paths: &[PathBuf]) -> Result<Samples> {
    let mut union = Union::new(&source.files, &paths[0]).map_err(|error| error.in_file(&paths[0]))?;
    for path in &paths[1..] {
        union.add(&source.files, path).map_err(|error| error.in_file(path))?;
    }
    if source.recipe.learning.symmetry.is_some_and(|symmetry| symmetry > 1) {
        let error = Error::input("a Tiled map cannot be turned or mirrored: its tiles would face the wrong way");
        let help = "leave `symmetry` out, and draw the turned parts in the map; flipped tiles are kept";
        return Err(source.locate(error.at_key(&["symmetry"]).help(help)));
    }
    let Union { document, stacks: distinct, maps } = union;
    let distinct = distinct.into_iter().collect();
    let tileset = stacks::tileset(source, document, distinct).map_err(|error| source.locate(error))?;
    let side = [3, 2].into_iter().find(|&side| repeats(&maps, side));
    let model = Some(if side.is_some() { ModelKind::Overlapping } else { ModelKind::Adjacent });
    let defaults = Learning { model, pattern_size: side.or(Some(2)), ..Learning::default() };
    Ok(Samples { tileset, default_size: maps[0].size, maps, axes: 2, defaults })
}

/// Whether the maps have enough repeats of their windows of this side for them to be put together in
/// new ways. Where most are seen only once, the solver can only copy the map or fill it with one tile.
/// Windows of one tile are left out, so that a wide empty margin makes no difference.
fn repeats(maps: &[Map], side: usize) -> bool {
    let windows = Windows { size: [side, side, 1], wrap: [false; 3], symmetry: 1 };
    patterns::learn(maps, &vec![1.0; maps.len()], windows).is_ok_and(|(found, _)| {
        let is_mixed = |pattern: &Map| pattern.tiles.iter().any(|&tile| tile != pattern.tiles[0]);
        let counts = found.patterns.iter().zip(&found.counts).filter(|(pattern, _)| is_mixed(pattern));
        let (once, all) = counts.fold((0, 0), |(once, all), (_, &count)| (once + u64::from(count == 1), all + count));
        2 * once < all && found.patterns.len() <= MAX_PATTERNS
    })
}
