//! What a recipe's `[tiles.NAME]` tables say of looks, tags and open sides, and how they name and
//! reweigh the tiles of a source.

use rustc_hash::FxHashMap;
use unicode_segmentation::UnicodeSegmentation;
use wavemill_engine::TileId;

use crate::base::{Error, Result};
use crate::import;
use crate::recipe::{Source, TileSpec};
use crate::tiles::Tileset;
use crate::tiles::tileset::ALL_SIDES;
use crate::tiles::transform::Transforms;

/// The open sides of a tile under a transform.
pub fn opens(name: &str, spec: &TileSpec, transforms: Transforms, k: u8) -> Result<u8> {
    let sides: Result<Vec<_>> = spec.opens.iter().map(|side| side.on(transforms.0)).collect();
    let sides = sides.map_err(|error| error.at_key(&["tiles", name, "opens"]))?;
    Ok(if sides.is_empty() { ALL_SIDES } else { transforms.sides(sides, k) })
}

/// Gives the variants `ids` of the tile `name` the glyphs, colour, tags and open sides in `spec`.
pub fn dress(tileset: &mut Tileset, ids: &[TileId], name: &str, spec: &TileSpec) -> Result<()> {
    let glyphs: Vec<&str> = spec.glyph.iter().flat_map(|glyph| glyph.graphemes(true)).collect();
    if let Some(glyph) =
        spec.glyph.as_ref().filter(|glyph| glyphs.len() != ids.len() || glyph.contains(char::is_control))
    {
        let each = if tileset[ids[0]].part.is_some() { "parts" } else { "variants" };
        let error = Error::input(format!("{glyph:?} is not one printable character for each of {} {each}", ids.len()));
        return Err(error
            .at_key(&["tiles", name, "glyph"])
            .help("give each a character of its own, or leave `glyph` out"));
    }
    let transforms = Transforms(tileset.lattice);
    for (index, &id) in ids.iter().enumerate() {
        let tile = &mut tileset[id];
        tile.glyph = glyphs.get(index).map_or_else(|| tile.glyph.clone(), ToString::to_string);
        tile.colour = spec.colour.unwrap_or(tile.colour);
        tile.groups.extend_from_slice(&spec.tags);
        if !spec.opens.is_empty() {
            tile.opens = opens(name, spec, transforms, tile.transform)?;
        }
    }
    Ok(())
}

/// Refuses two tiles with one glyph.
pub fn check_glyphs(tileset: &Tileset) -> Result<()> {
    let mut owners = FxHashMap::default();
    for tile in tileset.tiles.iter().filter(|tile| !tile.glyph.is_empty()) {
        if let Some(other) = owners.insert(&tile.glyph, &tile.name) {
            let error = Error::input(format!("`{other}` and `{}` have the same glyph `{}`", tile.name, tile.glyph));
            return Err(error.at_key(&["tiles", &tile.name, "glyph"]).help("give each tile a character of its own"));
        }
    }
    Ok(())
}

/// Applies a recipe's tables to the tiles of its source, and returns the factor on each one's weight.
/// A table finds its tile by name, or else by its glyph or colour, and then gives it the name.
pub fn apply(source: &Source, tileset: &mut Tileset) -> Result<Vec<f64>> {
    let mut factors = vec![1.0; tileset.tiles.len()];
    for (name, spec) in &source.recipe.tiles {
        if spec.states_neighbours() || spec.rotate.or(spec.reflect).is_some() || spec.size.is_some() {
            let error =
                Error::input(format!("tile `{name}` states rules, but the rules come from the recipe's source"));
            return Err(error
                .at_key(&["tiles", name])
                .help("remove its neighbours, sockets, turns and size, or remove `source`"));
        }
        let mut marks = spec.glyph.iter().cloned().chain(spec.colour.map(|colour| colour.to_string()));
        if let Some(id) = marks.find_map(|mark| tileset.id(&mark)).filter(|_| tileset.id(name).is_none()) {
            tileset.rename(id, name);
        }
        let ids = tileset.select(name).map_err(|error| error.at_key(&["tiles", name]))?;
        if let Some(path) = &spec.art {
            let art = import::read_art(source, path);
            for &id in &ids {
                let turned = Transforms(tileset.lattice).art(&art, tileset[id].transform);
                tileset[id].set_art(turned);
            }
        }
        dress(tileset, &ids, name, spec)?;
        ids.iter().for_each(|&id| factors[usize::from(id)] *= spec.weight.map_or(1.0, |weight| weight.get()));
    }
    check_glyphs(tileset)?;
    Ok(factors)
}
