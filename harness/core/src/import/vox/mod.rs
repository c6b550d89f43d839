//! MagicaVoxel .vox: samples with a voxel per tile, and a model per tile as art.
//!
//! A file's y axis points north and a map's points south, so y is reversed on the way in and out.

mod chunks;
mod scene;

use std::path::Path;

use wavemill_engine::TileId;

use crate::tiles::voxels::{EMPTY, Voxels};

use super::Sample;
use crate::base::{Error, Files, Result};
use crate::recipe::{Ground, Learning, Source};
use crate::tiles::{Colour, Native, Tileset};

/// The longest side of a tile's model.
const MAX_ART_SIDE: usize = 128;
/// Reads a tile's model.
pub(super) fn art(files: &Files, path: &Path) -> Result<Voxels> {
    let fits = |size: [usize; 3]| match size.iter().all(|&side| side <= MAX_ART_SIDE) {
        true => Ok(()),
        false => Err(Error::input(format!("a tile's model is past the limit of {MAX_ART_SIDE} voxels a side"))
            .help("save one small model in each file")),
    };
    scene::read(&files.bytes(path)?, fits).map_err(|error| error.in_file(path))
}

pub(super) fn read(source: &Source, path: &Path) -> Result<Sample> {
    let Voxels { slots: mut map, palette } = scene::read(&source.files.bytes(path)?, |_| Ok(()))?;
    let [width, height, depth] = map.size;
    if map.tiles.iter().all(|&slot| slot == EMPTY) {
        return Err(Error::input("the file shows no voxels").help("draw some, or show the layers that hold them"));
    }
    let has_floor = !map.tiles[..width * height].contains(&EMPTY);

    let (mut tileset, mut ids, mut slots) = (Tileset::default(), [None; 256], Vec::new());
    for tile in &mut map.tiles {
        let slot = *tile as u8;
        *tile = match ids[usize::from(slot)] {
            Some(id) => id,
            None => {
                slots.push(slot);
                *ids[usize::from(slot)].insert(add_tile(&mut tileset, slot, palette[usize::from(slot)])?)
            }
        };
    }
    tileset.native = Native::Voxels(slots.into());
    // Whoever sets the edges themselves does not want them set again.
    let grounded = has_floor && !["border", "paint"].iter().any(|key| source.recipe.sets(key));
    let defaults = Learning { ground: grounded.then_some(Ground(Some(-1))), ..Learning::default() };
    Ok(Sample { tileset, map, axes: 3, defaults, default_size: [24, 24, depth] })
}

/// The palette slot of each of these tiles. A stored run may have tiles of a model that is hidden today.
pub fn slots_of_tiles(source: &Source, tiles: &[String]) -> Option<Vec<u8>> {
    let used = scene::used_slots(&source.files.bytes(source.recipe.only_source()?).ok()?).ok()?;
    let slot_of = |name: &String| {
        let named = used.iter().find(|(slot, colour)| {
            let numbered = format!("{colour} {slot}");
            *name == numbered || *name == colour.to_string() && !tiles.contains(&numbered)
        });
        named.map_or(0, |(&slot, _)| slot)
    };
    Some(tiles.iter().map(slot_of).collect())
}

/// Adds the tile for a palette slot. Slots of one colour stay apart, and that colour selects them all.
fn add_tile(tileset: &mut Tileset, slot: u8, colour: Colour) -> Result<TileId> {
    if TileId::from(slot) == EMPTY {
        let id = tileset.intern("empty")?;
        tileset[id].glyph = ".".into();
        return Ok(id);
    }
    let name = colour.to_string();
    let id = tileset.intern(&if tileset.id(&name).is_some() { format!("{name} {slot}") } else { name.clone() })?;
    tileset[id].colour = colour;
    tileset[id].variant_of = Some(name.clone());
    tileset[id].groups.push(name);
    Ok(id)
}
