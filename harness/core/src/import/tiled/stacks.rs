//! From stacks of gids to our tiles: their names, their looks, and whether a walk can cross them.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use wavemill_engine::TileId;

use super::document::Document;
use crate::base::{Error, Result};
use crate::recipe::Source;
use crate::tiles::tiled::catalogue::Marks;
use crate::tiles::tiled::{Catalogue, Gid, Layout};
use crate::tiles::tileset::ALL_SIDES;
use crate::tiles::{Art, Native, Tileset};

/// The layers, classes and properties that stop a walk, unless the recipe names others.
const DEFAULT_BLOCKING: [&str; 9] =
    ["blocking", "blocked", "collision", "collisions", "collides", "solid", "obstacle", "obstacles", "walls"];
/// Past this many pixels in all, tiles go without portraits. Levels are drawn without them anyway.
const MAX_PORTRAIT_PIXELS: usize = 1 << 25;

/// A tile for each stack, in order.
pub fn tileset(source: &Source, document: Document, stacks: Vec<Vec<Gid>>) -> Result<Tileset> {
    let (layers, labels): (_, Vec<_>) =
        document.tile_layers().map(|layer| (layer.name.clone(), layer.labels.clone())).unzip();
    let scene = document.scene(&source.files, &stacks);
    let layout = Arc::new(Layout { template: document.template, layers, stacks, scene });

    let Layout { stacks, scene, .. } = &*layout;
    let catalogue = &layout.template.catalogue;
    let walkable = walkable(source, catalogue, &labels, stacks)?;
    let [width, height] = scene.geometry.cell;
    let has_portraits = stacks.len() <= MAX_PORTRAIT_PIXELS / (width * height) as usize;
    let mut tileset = Tileset::new(Native::Tiled(layout.clone()));
    tileset.lattice = scene.geometry.lattice();
    let opens = if scene.geometry.has_diamonds() { tileset.walk_sides() } else { ALL_SIDES };
    for (stack, walkable) in stacks.iter().zip(walkable) {
        let id = tileset.intern(&catalogue.name(stack))?;
        let tile = &mut tileset[id];
        tile.opens = opens;
        (tile.groups, tile.walkable) = (groups(&layout, stack), walkable);
        if has_portraits {
            tile.set_art(scene.portrait(stack).map_or_else(Art::Unreadable, |image| Art::Image(Arc::new(image))));
        }
    }
    pair_mirrors(&mut tileset, stacks, |stack, flip| {
        stack.iter().map(|&gid| if gid.is_empty() { gid } else { Gid(gid.0 ^ flip) }).collect()
    });
    let shapes: Vec<Vec<Shape>> =
        stacks.iter().map(|stack| stack.iter().map(|&gid| Shape::of(catalogue, gid)).collect()).collect();
    pair_mirrors(&mut tileset, &shapes, |stack, flip| stack.iter().map(|shape| shape.flipped(flip)).collect());
    Ok(tileset)
}

/// What a tile is, as far as a mirror goes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    /// Its tileset's index, and its marks in each Wang set that has it.
    Terrains(usize, Vec<(String, Marks)>),
    /// A tile without terrains, such as a prop, which stays as it is.
    Plain(Gid),
}

impl Shape {
    fn of(catalogue: &Catalogue, gid: Gid) -> Self {
        let marks = catalogue.marks(gid).into_iter();
        let marks: Vec<_> = marks.map(|(set, marks)| (set.name.clone(), marks.flipped(gid.flips()))).collect();
        match catalogue.locate(gid) {
            Some((index, _)) if !marks.is_empty() => Self::Terrains(index, marks),
            _ => Self::Plain(gid),
        }
    }

    fn flipped(&self, flip: u32) -> Self {
        let mut image = self.clone();
        if let Self::Terrains(_, sets) = &mut image {
            for (_, marks) in sets {
                *marks = marks.flipped(flip);
            }
        }
        image
    }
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

/// A stack answers to what its top tile is, to `has:` and what any of its tiles has, and to `layer:`
/// and each layer that it is on.
fn groups(Layout { template, layers, .. }: &Layout, stack: &[Gid]) -> Vec<String> {
    let catalogue = &template.catalogue;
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
    let words = [(&*tile.class, true)].into_iter().chain(tile.switches.iter().map(|(name, &on)| (name.as_str(), on)));
    let words = words.filter(|&(word, on)| on && !word.is_empty()).chain(terrains);
    words.map(|(word, _)| word.to_owned()).chain([catalogue.id(gid)]).collect()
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
        if named.is_empty() { DEFAULT_BLOCKING.to_vec() } else { named.iter().map(String::as_str).collect() };
    let blocks =
        |labels: &Vec<String>| labels.iter().any(|label| blocking.iter().any(|name| name.eq_ignore_ascii_case(label)));
    let blocked_layers: Vec<bool> = layers.iter().map(blocks).collect();
    let verdict = |(&gid, labels): (&Gid, &Vec<String>)| {
        let tile = catalogue.tile(gid)?;
        let stated = tile.switches.iter().find(|(name, _)| name.eq_ignore_ascii_case("walkable"));
        if blocks(labels) { Some(false) } else { stated.map(|(_, &on)| on) }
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
