//! Tiles from a sprite sheet. They become a recipe's own tiles, whose rules come from their seams.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::Model;
use super::listed::{self, Table};
use crate::base::{Error, Result};
use crate::import::picture::{Cut, is_blank};
use crate::recipe::{Source, TileSpec};
use crate::tiles::Art;

/// A tile's name is its place in the sheet, counted from 0 in reading order, as Tiled counts.
pub fn model(source: &Source, path: &Path, Cut { tiles, map }: Cut) -> Result<Model> {
    let (rotate, reflect) = turns(source)?;
    let arts: Vec<_> = tiles.into_iter().map(|tile| (!is_blank(&tile)).then(|| Arc::new(tile))).collect();
    let mut asked = source.recipe.tiles.clone();
    let mut tables = IndexMap::<_, Table>::new();
    for (place, &index) in map.tiles.iter().enumerate() {
        let Some(art) = &arts[usize::from(index)] else { continue };
        let name = place.to_string();
        let spec = asked.shift_remove(&name);
        if let Some(first) = tables.get_mut(&index) {
            if spec.is_some() {
                let error = Error::input(format!("tile {name} of the sheet is a copy of tile {}", first.name));
                return Err(error.at_key(&["tiles", &name]).help(format!("write [tiles.{}]", first.name)));
            }
            first.spec.tags.push(name);
            continue;
        }
        let spec = spec.unwrap_or_default();
        if let Some(key) = [("art", spec.art.is_some()), ("size", spec.size.is_some())].iter().find(|key| key.1) {
            let error = Error::input(format!("a tile of a sheet cannot have its own `{}`", key.0));
            return Err(error
                .at_key(&["tiles", &name, key.0])
                .help("leave it out, or list the tiles with no `source`"));
        }
        let spec = TileSpec { rotate: spec.rotate.or(Some(rotate)), reflect: spec.reflect.or(Some(reflect)), ..spec };
        tables.insert(index, Table { name, spec, art: Art::Image(art.clone()) });
    }
    if let Some((name, _)) = asked.first() {
        let error = Error::input(format!("{} has no tile `{name}`", path.display())).at_key(&["tiles", name]);
        let last = map.tiles.len() - 1;
        return Err(error.help(format!("name a place in it that is not blank, from 0 to {last}, and give that `tags`")));
    }
    listed::of_tables(source, &tables.into_values().collect::<Vec<_>>())
}

/// Whether the tiles' quarter turns are tiles too, and whether their mirror images are.
fn turns(source: &Source) -> Result<(bool, bool)> {
    match source.recipe.learning.symmetry {
        None | Some(1) => Ok((false, false)),
        Some(2) => Ok((false, true)),
        Some(8) => Ok((true, true)),
        Some(other) => {
            let error = Error::input(format!("`symmetry` cannot be {other} for a sheet")).at_key(&["symmetry"]);
            Err(error.help("choose 1, 2 to add mirror images, or 8 to add turns too"))
        }
    }
}
