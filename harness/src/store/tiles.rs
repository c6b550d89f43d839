//! A tileset in a stored run's own names and numbers, for a source that is no longer read as it was.

use std::sync::Arc;

use serde_json::Value;
use wavemill_engine::TileId;

use super::Manifest;
use wavemill_core::base::{Error, Result, files};
use wavemill_core::import::{midi, tiled, vox};
use wavemill_core::model::decorate;
use wavemill_core::recipe::Source;
use wavemill_core::tiles::{Colour, Native, Tileset};

const FILLER_COLOUR: Colour = Colour([255, 0, 255, 255]);
const CLEAR: Colour = Colour([0; 4]);

/// The manifest's tiles. Each looks as its namesake in `current`, today's reading of the source, or else as its name says.
pub(super) fn stored_tileset(manifest: &Manifest, source: &Source, current: Option<&Tileset>) -> Result<Tileset> {
    let names = manifest.source_tiles();
    let mut tileset = match current {
        Some(current) if is_numbered_alike(manifest, current) => current.clone(),
        _ => renumbered(names, source, current)?,
    };
    // A filler may be a tile that the source lacks.
    for name in names {
        tileset.intern(name)?;
    }
    tileset.complete_glyphs();
    if manifest.axes() == 3 {
        tileset.clear_air();
    }
    mark_walkable(&mut tileset, &manifest.recipe);

    if let Some(name) = manifest.tiles.get(names.len()) {
        let free = [" ", "·"].into_iter().find(|glyph| tileset.tiles.iter().all(|tile| tile.glyph != *glyph));
        let void = tileset.intern(name)?;
        tileset[void].glyph = free.unwrap_or_default().to_owned();
        tileset[void].colour = CLEAR;
        tileset.complete_glyphs();
    }
    if let Some(filler) = manifest.recipe["filler"].as_str().and_then(|name| tileset.id(name))
        && current.is_some_and(|current| current.id(&tileset[filler].name).is_none())
    {
        tileset[filler].colour = colour_in(&tileset[filler].name).unwrap_or(FILLER_COLOUR);
    }
    if tileset.tiles.len() != manifest.tiles.len() {
        return Err(Error::input("two of its tiles have one name"));
    }
    Ok(tileset)
}

/// Whether the source's tiles are the manifest's in the same order, but for a filler that was added to them.
pub(super) fn is_numbered_alike(manifest: &Manifest, current: &Tileset) -> bool {
    let mut names = manifest.source_tiles();
    if let Some((last, others)) = names.split_last()
        && manifest.recipe["filler"] == *last
        && current.id(last).is_none()
    {
        names = others;
    }
    current.tiles.iter().map(|tile| &tile.name).eq(names)
}

fn renumbered(names: &[String], source: &Source, current: Option<&Tileset>) -> Result<Tileset> {
    let extension = source.recipe.source.first().map(|path| files::extension(path)).unwrap_or_default();
    // The tiles of these files are nothing but their names, and their made-up glyphs follow their numbers.
    let current = current.filter(|_| !["txt", "csv", "png"].contains(&extension.as_str()));
    let namesakes: Vec<Option<TileId>> = names.iter().map(|name| current?.id(name)).collect();

    let mut tileset = tiled::stored_tileset(source, names, current).unwrap_or_default();
    if tileset.tiles.is_empty() {
        tileset.native = native_format(source, &extension, current, names);
    }
    for (name, namesake) in names.iter().zip(&namesakes) {
        let id = tileset.intern(name)?;
        if let Some((current, namesake)) = current.zip(*namesake) {
            tileset[id] = current[namesake].clone();
            tileset[id].mirrors = [id; 2];
            continue;
        }
        if let Some(colour) = colour_in(name) {
            tileset[id].colour = colour;
        }
        if let Some(spec) = source.recipe.tiles.get(name) {
            decorate::dress(&mut tileset, &[id], name, spec)?;
        }
    }
    Ok(tileset)
}

fn native_format(source: &Source, extension: &str, current: Option<&Tileset>, names: &[String]) -> Native {
    if extension.starts_with("mid")
        && let Some(native) = midi::format_of_part(source, names)
    {
        return native;
    }
    match (current.map(|current| &current.native), extension) {
        (_, "vox") => Native::Voxels(vox::slots_of_tiles(source, names).unwrap_or_default().into()),
        // Its layers are numbered for other tiles.
        (Some(Native::Tiled(_)), _) => Native::Csv,
        (Some(native), _) => native.clone(),
        (None, "txt") => Native::Text,
        (None, "png") => Native::Pixels,
        (None, "mid" | "midi") => Native::Melody(Arc::default()),
        (None, _) => Native::Csv,
    }
}

/// The colour that a pixel's or a voxel's name begins with.
fn colour_in(name: &str) -> Option<Colour> {
    let first_word = name.split(' ').next()?;
    if first_word.starts_with('#') { first_word.parse().ok() } else { None }
}

/// Walkable are the tiles that the recipe says so of, and those at which its paths end.
fn mark_walkable(tileset: &mut Tileset, recipe: &Value) {
    let list = |key: &str| recipe[key].as_array().into_iter().flatten().filter_map(Value::as_str);
    if list("walkable").next().is_some() {
        for tile in &mut tileset.tiles {
            tile.walkable = false;
        }
    }
    let path_ends = list("path").flat_map(|path| path.split([':', '|']));
    for name in list("walkable").chain(path_ends) {
        for id in tileset.select(name).unwrap_or_default() {
            tileset[id].walkable = true;
        }
    }
}
