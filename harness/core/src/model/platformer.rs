//! What a recipe says of walks under gravity, applied to a source's tiles.

use std::sync::Arc;

use wavemill_engine::{Map, TileId};

use super::Model;
use crate::base::{Error, Result};
use crate::recipe::Recipe;
use crate::tiles::Tileset;
use crate::tiles::platformer::{Footing, Platformer};

/// Makes the model's tiles those of a platformer, if the recipe asks for that.
pub fn apply(model: &mut Model, recipe: &Recipe) -> Result<()> {
    let asked = &recipe.moving;
    if !asked.is_platformer() {
        let Some(key) = asked.key_for_platformers() else { return Ok(()) };
        let error = Error::input(format!("`{key}` is for walks under gravity")).at_key(&[key]);
        return Err(error.help(format!("add --move platformer, or drop it with --clear {key}")));
    }
    if model.rules.axes() != 2 {
        let error = Error::input("a platformer is a flat side view, and this source is not flat").at_key(&["move"]);
        return Err(error.help("leave out `move`: walks in 3D have gravity already"));
    }
    if model.rules.lattice().is_hex() {
        let error = Error::input("a platformer is made of squares, and this source of hexagons").at_key(&["move"]);
        return Err(error.help("leave out `move`"));
    }
    let tileset = &mut model.tileset;
    if !tileset.has_walkable() {
        let error = Error::input("a platformer needs to know which tiles are solid").at_key(&["move"]);
        return Err(error.help("name each with --blocking TILE, or the others with --walkable TILE"));
    }
    let traits = traits(tileset, recipe)?;
    for (tile, footing) in tileset.tiles.iter_mut().zip(&traits) {
        tile.walkable = footing.map_or(tile.walkable, Footing::is_passable);
    }
    let arcs = asked.jump.clone().unwrap_or_default().arcs();
    let mut platformer = Platformer { arcs, traits, margins: [0; 2], shows_way: asked.show_way == Some(true) };
    let footings = platformer.footings(tileset);
    if !footings.iter().any(|&footing| footing.is_floor() || footing == Footing::Rope) {
        let error = Error::input("no tile of this platformer can be stood on").at_key(&["move"]);
        return Err(error.help("name the solid tiles with --blocking TILE"));
    }
    for sample in model.learned.iter().flat_map(|learned| &learned.samples) {
        let [west, east] = margins(sample, &footings);
        platformer.margins = [platformer.margins[0].max(west), platformer.margins[1].max(east)];
    }
    tileset.platformer = Some(Arc::new(platformer));
    Ok(())
}

/// Each tile's trait. A trait that the recipe gives to no tile goes to those that have its name, or that tag.
fn traits(tileset: &Tileset, recipe: &Recipe) -> Result<Vec<Option<Footing>>> {
    let asked = &recipe.moving;
    let kinds = [
        ("ladder", Footing::Ladder, &asked.ladder),
        ("one-way", Footing::OneWay, &asked.one_way),
        ("rope", Footing::Rope, &asked.rope),
        ("hazard", Footing::Hazard, &asked.hazard),
    ];
    let mut traits = vec![None; tileset.tiles.len()];
    for (key, footing, _) in kinds.iter().filter(|(.., names)| names.is_empty()) {
        let spellings = [(*key).to_owned(), key.replace('-', "_"), key.replace('-', "")];
        for tile in spellings.iter().flat_map(|name| tileset.select(name).unwrap_or_default()) {
            traits[usize::from(tile)] = Some(*footing);
        }
    }
    let mut named_by: Vec<Option<&str>> = vec![None; traits.len()];
    for (key, footing, names) in kinds {
        for tile in tileset.select_all(names).map_err(|error| error.at_key(&[key]))? {
            if let Some(other) = named_by[usize::from(tile)].replace(key) {
                let error = Error::input(format!("`{}` is named by both `{other}` and `{key}`", tileset[tile].name));
                return Err(error.at_key(&[key]).help("give each tile one trait"));
            }
            traits[usize::from(tile)] = Some(footing);
        }
    }
    Ok(traits)
}

/// How many columns at the west and at the east edge of a sample have nowhere to stand.
fn margins(sample: &Map, footings: &[Footing]) -> [usize; 2] {
    let [width, height, _] = sample.size;
    let footing = |tile: TileId| footings[usize::from(tile)];
    let has_place =
        |x: usize| (1..height).any(|y| footing(sample.at([x, y - 1, 0])).holds(footing(sample.at([x, y, 0]))));
    [(0..width).position(has_place).unwrap_or(0), (0..width).rev().position(has_place).unwrap_or(0)]
}
