//! The tiles of a stored run, from their names alone: a name spells out its stack.

use super::document::Document;
use super::union::Union;
use super::{is_map, is_tileset, stacks};
use crate::recipe::Source;
use crate::tiles::tiled::{Catalogue, Gid};
use crate::tiles::{Native, Tileset};

/// A tile for each of `names` in order, if the source is Tiled files that can still be loaded. `current` is
/// today's reading of it, which knows the stacks of tiles that a recipe has renamed.
pub fn stored_tileset(source: &Source, names: &[String], current: Option<&Tileset>) -> Option<Tileset> {
    let paths = &source.recipe.source;
    let path = paths.first()?;
    let wang_set = source.recipe.tiled.wang_set.as_deref();
    let is_wang = wang_set.is_some() || is_tileset(&source.files, path);
    if !is_wang && !is_map(path) {
        return None;
    }
    let mut document = match paths.len() {
        1 => Document::map_or_tileset(&source.files, path).ok()?,
        _ => Union::read(&source.files, paths).ok()?.document,
    };
    let layout = match current.map(|current| &current.native) {
        Some(Native::Tiled(layout)) => Some(layout),
        _ => None,
    };
    let depth = if is_wang { 1 } else { document.tile_layers().count() };
    let mut all_stacks = Vec::new();
    for name in names {
        let known = layout.zip(current.and_then(|current| current.id(name)));
        let stack = match known {
            Some((layout, id)) => Some((0..depth).map(|layer| layout.gid(id, layer)).collect()),
            None => parse_stack(&document.template.catalogue, name, depth),
        };
        // A filler comes last, and has no stack.
        let Some(stack) = stack else { break };
        all_stacks.push(stack);
    }
    let layer_name = layout.and_then(|layout| layout.layers.first()).map(String::as_str).or(wang_set);
    if is_wang {
        document.replace_layers(layer_name.unwrap_or("tiles"));
    }
    let mut tileset = stacks::tileset(source, document, all_stacks).ok()?;
    for (id, name) in (0..).zip(names).take(tileset.tiles.len()) {
        if tileset[id].name != *name {
            tileset.rename(id, name);
        }
    }
    Some(tileset)
}

/// The inverse of [`Catalogue::name`].
fn parse_stack(catalogue: &Catalogue, name: &str, depth: usize) -> Option<Vec<Gid>> {
    let mut stack = vec![Gid::EMPTY; depth];
    if name != "empty" {
        for (layer, piece) in name.split('+').enumerate() {
            *stack.get_mut(layer)? = parse_gid(catalogue, piece)?;
        }
    }
    Some(stack)
}

fn parse_gid(catalogue: &Catalogue, name: &str) -> Option<Gid> {
    if name == "_" {
        return Some(Gid::EMPTY);
    }
    let mut rest = name;
    let mut flips = 0;
    for (letter, flip) in [('t', Gid::TURNED), ('d', Gid::DIAGONAL), ('v', Gid::VERTICAL), ('h', Gid::HORIZONTAL)] {
        if let Some(shorter) = rest.strip_suffix(letter) {
            rest = shorter;
            flips |= flip;
        }
    }
    let id: u32 = rest.rsplit(':').next()?.parse().ok()?;
    let mut candidates = catalogue.0.iter().filter_map(|entry| Some(Gid(entry.first_gid.checked_add(id)? | flips)));
    candidates.find(|&gid| catalogue.name(&[gid]) == name)
}
