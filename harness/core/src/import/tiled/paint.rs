//! A partly drawn Tiled map as the tiles that each cell may hold.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use wavemill_engine::TileId;

use super::document::{Document, Objects};
use crate::base::{Error, Result};
use crate::recipe::Source;
use crate::tiles::tiled::{Catalogue, Gid, Layout, Template};
use crate::tiles::{Native, Tile, Tileset};

/// The tiles that a site allows, or `None` if it is free.
type Allowed = Option<Vec<TileId>>;

/// A partly drawn map.
pub(crate) struct PaintedMap {
    pub size: [usize; 3],
    pub sites: Vec<Allowed>,
    /// All else that it holds, which the finished level keeps.
    pub template: Template,
}

pub(crate) fn paint(source: &Source, path: &Path, tileset: &Tileset) -> Result<PaintedMap> {
    match_tiles(Document::map(&source.files, path, Objects::Keep)?, path, tileset)
}

/// A finished level. Each stack of it that the source lacks, as after an edit by hand, becomes a tile.
pub(crate) fn level(source: &Source, path: &Path, tileset: &mut Tileset) -> Result<PaintedMap> {
    let document = Document::map(&source.files, path, Objects::Keep)?;
    if let Native::Tiled(layout) = &tileset.native {
        let layers: Vec<String> = document.tile_layers().map(|layer| layer.name.clone()).collect();
        let mut names: Vec<String> = tileset.tiles.iter().map(|tile| tile.name.clone()).collect();
        for stack in document.cells.stacks().collect::<IndexSet<_>>() {
            let stack = in_source(layout, &document.template.catalogue, &layers, stack)?;
            if !layout.stacks.contains(&stack) {
                names.push(layout.template.catalogue.name(&stack));
            }
        }
        if names.len() > tileset.tiles.len()
            && let Some(larger) = super::stored_tileset(source, &names, Some(tileset))
        {
            for tile in &larger.tiles[tileset.tiles.len()..] {
                let id = tileset.intern(&tile.name)?;
                tileset[id] = Tile { mirrors: tileset[id].mirrors, ..tile.clone() };
            }
            tileset.native = larger.native;
        }
    }
    match_tiles(document, path, tileset)
}

fn match_tiles(document: Document, path: &Path, tileset: &Tileset) -> Result<PaintedMap> {
    if document.template.map.is_on("infinite") {
        let error = document.origin.blame(&document.template.map, "an infinite map has no corner to paint from");
        return Err(error.help("untick Infinite in Tiled's map properties"));
    }
    if document.geometry.lattice() != tileset.lattice {
        let error = document
            .origin
            .blame(&document.template.map, "its cells do not have the shape or the stagger of the source's");
        return Err(error.help("paint on a map with the source's orientation, stagger axis and stagger index"));
    }
    let cells = &document.cells;
    let drawn = &document.template.catalogue;
    let names: Vec<String> = document.tile_layers().map(|layer| layer.name.clone()).collect();
    let mut known = FxHashMap::<&[Gid], Allowed>::default();
    let mut sites = Vec::new();
    for (site, stack) in cells.stacks().enumerate() {
        if !known.contains_key(stack) {
            let allowed = match (&tileset.native, stack.iter().rfind(|gid| !gid.is_empty())) {
                (_, None) => Ok(None),
                (Native::Tiled(layout), _) => matching(layout, drawn, &names, stack).map(Some),
                // A map that wavemill wrote from other tiles has their names as classes.
                (_, Some(&top)) => {
                    let class = drawn.tile(top).map(|tile| tile.class.clone()).unwrap_or_default();
                    tileset.id(&class).map_or_else(|| tileset.select(&class), |id| Ok(vec![id])).map(Some)
                }
            };
            let place = || format!("{}, cell {},{}", path.display(), site % cells.size[0], site / cells.size[0]);
            known.insert(stack, allowed.map_err(|error| error.in_place(place()))?);
        }
        sites.push(known[stack].clone());
    }
    Ok(PaintedMap { size: [cells.size[0], cells.size[1], 1], sites, template: document.template })
}

/// The source's stack that is just what was drawn, or else all that agree on the layers drawn on.
fn matching(layout: &Layout, drawn: &Catalogue, names: &[String], stack: &[Gid]) -> Result<Vec<TileId>> {
    let wanted = in_source(layout, drawn, names, stack)?;
    if let Some(exact) = layout.stacks.iter().position(|known| *known == wanted) {
        return Ok(vec![exact as TileId]);
    }
    let agrees = |known: &[Gid]| known.iter().zip(&wanted).all(|(known, wanted)| wanted.is_empty() || known == wanted);
    let found: Vec<TileId> = (0..).zip(&layout.stacks).filter(|(_, known)| agrees(known)).map(|(id, _)| id).collect();
    if found.is_empty() {
        let error = Error::input(format!("the source has no cell with `{}`", layout.template.catalogue.name(&wanted)));
        return Err(error.help("paint with tiles that the source uses, on the same layers and with the same flips"));
    }
    Ok(found)
}

/// A drawn stack, in the source's layers and gids.
fn in_source(layout: &Layout, drawn: &Catalogue, names: &[String], stack: &[Gid]) -> Result<Vec<Gid>> {
    let mut wanted = vec![Gid::EMPTY; layout.layers.len()];
    for (index, &gid) in stack.iter().enumerate().filter(|(_, gid)| !gid.is_empty()) {
        wanted[layer(&layout.layers, names, index)?] = translate(layout, drawn, gid)?;
    }
    Ok(wanted)
}

/// The source's layer for a drawn one: that with its name, or else the only one.
fn layer(layers: &[String], names: &[String], index: usize) -> Result<usize> {
    let name = &names[index];
    let namesakes_before = names[..index].iter().filter(|other| *other == name).count();
    let found = (0..layers.len()).filter(|&layer| layers[layer] == *name).nth(namesakes_before);
    found.or((layers.len() == 1 && names.len() == 1).then_some(0)).ok_or_else(|| Error::unknown("layer", name, layers))
}

/// The same tile in the source, whose tilesets may come in another order.
fn translate(layout: &Layout, drawn: &Catalogue, gid: Gid) -> Result<Gid> {
    let (index, id) = drawn.locate(gid).unwrap_or_default();
    let name = &drawn.0[index].name;
    let sets = &layout.template.catalogue.0;
    let Some(set) = sets.get(index).into_iter().chain(sets).find(|set| set.name == *name) else {
        return Err(Error::unknown("tileset", name, sets.iter().map(|set| &set.name)));
    };
    if set.tile(id).is_none() {
        return Err(
            Error::input(format!("the source's tileset `{name}` has no tile {id}")).help("use the same tileset")
        );
    }
    Ok(Gid((set.first_gid + id) | gid.flips()))
}
