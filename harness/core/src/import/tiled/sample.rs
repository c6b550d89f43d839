//! A Tiled map as a sample.

use std::path::PathBuf;

use super::stacks;
use super::union::Union;
use crate::base::{Error, Result};
use crate::import::{Samples, level_model};
use crate::recipe::Source;

/// Reads one or more maps.
pub(crate) fn read(source: &Source, paths: &[PathBuf]) -> Result<Samples> {
    let union = Union::read(&source.files, paths)?;
    if source.recipe.learning.symmetry.is_some_and(|symmetry| symmetry > 1) {
        let error = Error::input("a Tiled map cannot be turned or mirrored: its tiles would face the wrong way");
        let help = "leave `symmetry` out, and draw the turned parts in the map; flipped tiles are kept";
        return Err(source.locate(error.at_key(&["symmetry"]).help(help)));
    }
    let Union { document, stacks: distinct, maps } = union;
    let distinct = distinct.into_iter().collect();
    let tileset = stacks::tileset(source, document, distinct).map_err(|error| source.locate(error))?;
    let defaults = level_model::defaults(&maps);
    Ok(Samples { tileset, default_size: maps[0].size, maps, axes: 2, defaults })
}
