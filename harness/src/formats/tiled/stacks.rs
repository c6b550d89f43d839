//! From stacks of gids to our tiles: their names, their looks, and whether a walk can cross them.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use wavemill_engine::TileId;

use super::Layout;
use super::assets::Assets;
use super::element::Element;
use super::gid::{Catalogue, Gid, switches};
use super::load::Loaded;
use super::scene::Scene;
use crate::formats::Native;
use crate::tileset::Art;
use crate::{Error, Result, Source, Tileset};

/// The layers, classes and properties that stop a walk, unless the recipe names others.
const USUALLY_BLOCKING: [&str; 9] =
    ["blocking", "blocked", "collision", "collisions", "collides", "solid", "obstacle", "obstacles", "walls"];
/// Past this many pixels in all, tiles go without portraits. Levels are drawn without them anyway.
const MOST_PORTRAIT_PIXELS: usize = 1 << 25;

/// The layers that the stacks stand on.
pub enum Layers<'a> {
    /// The map's own.
    Own,
    /// One new layer with this name, in their place.
    One(&'a str),
}

/// A tile for each stack, in order.
pub fn tileset(source: &Source, loaded: &Loaded, layers: Layers<'_>, stacks: Vec<Vec<Gid>>) -> Result<Tileset> {
    let (assets, mut blank) = Assets::gather(&source.files, loaded);
    let (lineages, names, labels) = match layers {
        Layers::Own => {
            let lineages = loaded.layers();
            let tiled = lineages.iter().filter(|lineage| lineage.iter().any(|layer| layer.as_tile_layer().is_some()));
            let labels = tiled.map(|lineage| lineage.iter().flat_map(layer_labels).collect()).collect();
            (lineages, loaded.tile_layers().into_iter().map(|(name, _)| name).collect(), labels)
        }
        Layers::One(name) => {
            blank.children.retain(|child| ["properties", "tileset"].contains(&child.name.as_str()));
            blank.children.push(Element::new("layer").with("name", name));
            (Vec::new(), vec![name.to_owned()], vec![Vec::new()])
        }
    };
    let scene = Scene::new(&source.files, loaded, &lineages, &stacks);
    let layout = Arc::new(Layout { blank, assets, catalogue: loaded.catalogue.clone(), layers: names, stacks, scene });

    let Layout { catalogue, stacks, scene, .. } = &*layout;
    let walkable = walkable(source, catalogue, &labels, stacks)?;
    let has_portraits = stacks.len() <= MOST_PORTRAIT_PIXELS / (scene.cell[0] * scene.cell[1]) as usize;
    let mut tileset = Tileset::new(Native::Tiled(layout.clone()));
    for (stack, walkable) in stacks.iter().zip(walkable) {
        let id = tileset.intern(&name(catalogue, stack))?;
        let tile = &mut tileset[id];
        (tile.groups, tile.walkable) = (groups(&layout, stack), walkable);
        if has_portraits {
            tile.set_art(scene.portrait(stack).map_or_else(Art::Unreadable, |image| Art::Image(Arc::new(image))));
        }
    }
    pair_mirrors(&mut tileset, stacks, |stack, flip| {
        stack.iter().map(|&gid| if gid.is_empty() { gid } else { Gid(gid.0 ^ flip) }).collect()
    });
    Ok(tileset)
}

/// Makes tiles each other's mirror image where one's key is the other's, `flipped`. Those that have
/// an image already are left alone, and those with equal keys pair off in order.
pub fn pair_mirrors<K: Hash + Eq + Clone>(tileset: &mut Tileset, keys: &[K], flipped: impl Fn(&K, u32) -> K) {
    for (axis, flip) in [Gid::HORIZONTAL, Gid::VERTICAL].into_iter().enumerate() {
        let mut waiting = FxHashMap::<K, VecDeque<TileId>>::default();
        for (id, key) in (0..).zip(keys) {
            let image = flipped(key, flip);
            if tileset[id].mirrors[axis] != id || image == *key {
                continue;
            }
            match waiting.get_mut(&image).and_then(VecDeque::pop_front) {
                Some(other) => (tileset[id].mirrors[axis], tileset[other].mirrors[axis]) = (other, id),
                None => waiting.entry(key.clone()).or_default().push_back(id),
            }
        }
    }
}

/// The ids from the bottom layer up, as in `3+_+17h`.
pub fn name(catalogue: &Catalogue, stack: &[Gid]) -> String {
    match stack.iter().rposition(|gid| !gid.is_empty()) {
        Some(top) => stack[..=top].iter().map(|&gid| catalogue.name(gid)).collect::<Vec<_>>().join("+"),
        None => "empty".to_owned(),
    }
}

/// A stack answers to what its top tile is, to `has:` and what any of its tiles has, and to `layer:`
/// and each layer that it is on.
fn groups(Layout { catalogue, layers, .. }: &Layout, stack: &[Gid]) -> Vec<String> {
    let pieces = || stack.iter().copied().zip(layers).filter(|(gid, _)| !gid.is_empty());
    let top = pieces().next_back().into_iter().flat_map(|(gid, _)| labels(catalogue, gid, true));
    let held = pieces().flat_map(|(gid, _)| labels(catalogue, gid, false)).map(|label| format!("has:{label}"));
    let layers = pieces().map(|(_, layer)| format!("layer:{layer}"));
    top.chain(held).chain(layers).collect::<IndexSet<_>>().into_iter().collect()
}

/// A tile's class, its true properties, its terrains (all, or only one that covers it) and its id.
fn labels(catalogue: &Catalogue, gid: Gid, only_covering: bool) -> Vec<String> {
    let Some(tile) = catalogue.tile(gid) else { return Vec::new() };
    let terrains = catalogue.terrains(gid).into_iter().filter(|&(_, covers)| covers || !only_covering);
    let words = [(&*tile.user_type, true)].into_iter().chain(switches(&tile.properties));
    let words = words.filter(|&(word, on)| on && !word.is_empty()).chain(terrains);
    words.map(|(word, _)| word.to_owned()).chain([catalogue.id(gid)]).collect()
}

fn layer_labels(layer: &tiled::Layer<'_>) -> Vec<String> {
    let words = [(&*layer.name, true), (&*layer.user_type, true)].into_iter().chain(switches(&layer.properties));
    words.filter(|&(word, on)| on && !word.is_empty()).map(|(word, _)| word.to_owned()).collect()
}

/// Whether a walk may stand on each stack. None is walkable if the map says nothing on the matter.
fn walkable(source: &Source, catalogue: &Catalogue, layers: &[Vec<String>], stacks: &[Vec<Gid>]) -> Result<Vec<bool>> {
    let named = &source.recipe.tiled.blocking;
    let used: IndexSet<Gid> = stacks.iter().flatten().copied().collect();
    let tile_labels: Vec<Vec<String>> = used.iter().map(|&gid| labels(catalogue, gid, false)).collect();
    let known: IndexSet<&String> = layers.iter().chain(&tile_labels).flatten().collect();
    if let Some(name) = named.iter().find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name))) {
        return Err(Error::unknown("layer, class or property", name, known).at_key(&["blocking"]));
    } else if !named.is_empty() && !source.recipe.measuring.walkable.is_empty() {
        let error = Error::input("`blocking` and `walkable` both say where a walk may go").at_key(&["blocking"]);
        return Err(error.help("leave one of them out"));
    }
    let blocking =
        if named.is_empty() { USUALLY_BLOCKING.to_vec() } else { named.iter().map(String::as_str).collect() };
    let blocks =
        |labels: &Vec<String>| labels.iter().any(|label| blocking.iter().any(|name| name.eq_ignore_ascii_case(label)));
    let blocked_layers: Vec<bool> = layers.iter().map(blocks).collect();
    let verdict = |(&gid, labels): (&Gid, &Vec<String>)| {
        let tile = catalogue.tile(gid)?;
        let stated = switches(&tile.properties).into_iter().find(|(name, _)| name.eq_ignore_ascii_case("walkable"));
        if blocks(labels) { Some(false) } else { stated.map(|(_, on)| on) }
    };
    let verdicts: Vec<Option<bool>> = used.iter().zip(&tile_labels).map(verdict).collect();

    // A map marks either what stops a walk, or where one may go.
    let marks_obstacles = blocked_layers.contains(&true)
        || tile_labels.iter().any(blocks)
        || verdicts.contains(&Some(false)) && !verdicts.contains(&Some(true));
    let judge = |stack: &Vec<Gid>| {
        let pieces = || stack.iter().zip(&blocked_layers).rev().filter(|(gid, _)| !gid.is_empty());
        let mut from_the_top = pieces().map(|(gid, &blocked)| match blocked {
            true => Some(false),
            false => used.get_index_of(gid).and_then(|index| verdicts[index]),
        });
        match pieces().next() {
            // Where there is no ground layer, the gaps between the obstacles are the floor.
            None => blocked_layers[0],
            Some(_) if marks_obstacles => from_the_top.flatten().next().unwrap_or(true),
            Some(_) => from_the_top.next() == Some(Some(true)),
        }
    };
    Ok(stacks.iter().map(judge).collect())
}
