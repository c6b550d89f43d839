//! A map's objects: a sample's are removed, and a painted map's are made to stand on their own.

use std::path::PathBuf;

use path_clean::PathClean;
use rustc_hash::FxHashMap;

use super::origin::Origin;
use super::tileset::Resources;
use crate::base::Result;
use crate::tiles::tiled::{Element, Gid};

/// Removes the objects, and unsets the properties that refer to them.
pub fn remove(parent: &mut Element) {
    parent.children.retain(|child| child.name != "object");
    // The objects in a tileset are its tiles' collision shapes.
    for child in parent.children.iter_mut().filter(|child| child.name != "tileset") {
        if child.name == "property" && child.string("type") == "object" {
            child.set("value", 0);
        }
        remove(child);
    }
}

/// Gives each object all that its template says, since a level is written away from the template's file.
/// `paths` has the file of each of the map's tilesets.
pub fn detach_templates(
    origin: &Origin,
    map: &mut Element,
    resources: &mut Resources<'_>,
    mut paths: Vec<PathBuf>,
) -> Result<()> {
    let mut templates = FxHashMap::<PathBuf, Element>::default();
    let mut added = Vec::new();
    for object in map.layers_mut().flat_map(|layer| layer.find_all(&["object"])) {
        let Some(path) = object.get("template").map(|path| origin.resolve(path)) else { continue };
        if !templates.contains_key(&path) {
            let (own_origin, template) = Origin::open(resources.files, &path, &["template"])?;
            let mut model = template.child("object").cloned().unwrap_or_default();
            if let (Some(tileset), Some(gid)) = (template.child("tileset"), model.parsed("gid").map(Gid)) {
                let file = own_origin.resolve(tileset.string("source")).clean();
                let index = paths.iter().position(|known| known.clean() == file).unwrap_or(paths.len());
                if index == paths.len() {
                    let mut new = tileset.clone().with("firstgid", resources.catalogue.next_gid());
                    resources.add_tileset(&own_origin, &mut new)?;
                    added.push(new);
                    paths.push(file);
                }
                let id = gid.number().saturating_sub(tileset.parsed("firstgid").unwrap_or(1));
                model.set("gid", (resources.catalogue.0[index].first_gid + id) | gid.flips());
            }
            templates.insert(path.clone(), model);
        }
        object.unset("template");
        inherit(object, &templates[&path]);
    }
    map.children.extend(added);
    Ok(())
}

fn inherit(object: &mut Element, model: &Element) {
    for (key, value) in &model.attributes {
        if object.get(key).is_none() {
            object.set(key, value);
        }
    }
    if object.children.iter().all(|child| child.name == "properties") {
        object.children.extend(model.children.iter().filter(|child| child.name != "properties").cloned());
    }
    let own = object.properties().cloned().collect();
    object.set_properties(model.properties().cloned().collect());
    object.set_properties(own);
}
