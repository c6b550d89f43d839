//! Keeping all that a painted map holds besides its tiles: objects, images and properties.

use rustc_hash::{FxHashMap, FxHashSet};

use super::for_each_layer;
use crate::tiles::tiled::catalogue::Entry;
use crate::tiles::tiled::{Element, Gid, LAYERS, Template};

/// A layer's element name and its own name.
type Key = (String, String);

/// Adds the painted map's things to a level's map. Where the two have one of the same name, the painted one wins.
pub fn merge(level: &mut Template, painted: &Template) {
    let mut map = painted.map.clone();
    translate_objects(&mut map, painted, level);
    level.images.extend(painted.images.clone());

    let mut properties = FxHashMap::<Key, Vec<Element>>::default();
    for_each_layer(&mut map, &mut |layer| {
        properties.entry(key(layer)).or_default().extend(layer.properties().cloned());
    });
    remove_replaced(&mut level.map, &properties.keys().collect());
    for_each_layer(&mut level.map, &mut |layer| {
        if let Some(properties) = properties.remove(&key(layer)) {
            layer.set_properties(properties);
        }
    });
    level.map.set_properties(map.properties().cloned().collect());
    for attribute in ["class", "backgroundcolor", "parallaxoriginx", "parallaxoriginy"] {
        if let Some(value) = map.get(attribute) {
            level.map.set(attribute, value);
        }
    }
    insert_layers(&mut level.map, map);
}

fn key(layer: &Element) -> Key {
    (layer.name.clone(), layer.string("name").to_owned())
}

/// Gives the objects that are tiles the level's gids, and the level any tileset that it lacks for them.
fn translate_objects(map: &mut Element, painted: &Template, level: &mut Template) {
    let tilesets: Vec<&Element> = painted.map.named("tileset").collect();
    let mut first_gids = FxHashMap::default();
    for object in map.layers_mut().flat_map(|layer| layer.find_all(&["object"])) {
        let Some(gid) = object.parsed("gid").map(Gid) else { continue };
        let Some((index, id)) = painted.catalogue.locate(gid) else { continue };
        let entry = &painted.catalogue.0[index];
        let first_gid = *first_gids.entry(index).or_insert_with(|| find_or_add(level, entry, tilesets[index]));
        object.set("gid", first_gid.saturating_add(id) | gid.flips());
    }
}

/// The first gid in the level of one of the painted map's tilesets.
fn find_or_add(level: &mut Template, entry: &Entry, tileset: &Element) -> u32 {
    let images = |tileset: &Element| -> Vec<String> {
        tileset.clone().find_all(&["image"]).iter().map(|image| image.string("source").to_owned()).collect()
    };
    for (known, element) in level.catalogue.0.iter().zip(level.map.named("tileset")) {
        if known.name == entry.name && known.span() == entry.span() && images(element) == images(tileset) {
            return known.first_gid;
        }
    }
    let first_gid = level.catalogue.next_gid();
    level.catalogue.0.push(Entry { first_gid, ..entry.clone() });
    let after_tilesets = level.map.children.iter().rposition(|child| child.name == "tileset").map_or(0, |at| at + 1);
    level.map.children.insert(after_tilesets, tileset.clone().with("firstgid", first_gid));
    first_gid
}

/// Removes the object and image layers that the painted map has too.
fn remove_replaced(parent: &mut Element, painted: &FxHashSet<&Key>) {
    let is_replaced =
        |layer: &Element| ["objectgroup", "imagelayer"].contains(&&*layer.name) && painted.contains(&key(layer));
    parent.children.retain(|child| !is_replaced(child));
    for group in parent.named_mut("group") {
        remove_replaced(group, painted);
    }
}

/// Puts each of the painted map's object and image layers just under the layer that it was under.
fn insert_layers(parent: &mut Element, painted: Element) {
    let mut at = parent.children.len();
    for mut layer in painted.children.into_iter().rev().filter(|child| LAYERS.contains(&child.name.as_str())) {
        let has_tiles = layer.name == "layer" || layer.name == "group";
        let namesake = || parent.children[..at].iter().rposition(|own| key(own) == key(&layer));
        if has_tiles && let Some(index) = namesake() {
            at = index;
            insert_layers(&mut parent.children[index], layer);
        } else if layer.name != "layer" {
            layer.prune(&["layer"]);
            parent.children.insert(at, layer);
        }
    }
}
