//! The finished map's tiles: those of every kind of room, in one set.

use rustc_hash::FxHashSet;

use super::Kind;
use crate::base::{Error, Result};
use crate::model::decorate;
use crate::recipe::Source;
use crate::tiles::{Art, Native, Tile, Tileset, transform};

/// Unites the kinds' tiles, and tells each kind their new numbers. Tiles of one name are one tile if
/// they look and walk alike. Otherwise the later one is called `KIND NAME`, and `NAME` means both.
pub fn unite(source: &Source, kinds: &mut [Kind]) -> Result<Tileset> {
    let (mut united, mut glyphs) = (Tileset::default(), FxHashSet::default());
    for kind in kinds.iter_mut() {
        for tile in &kind.tileset.tiles {
            let mut name = tile.name.clone();
            while united.id(&name).is_some_and(|known| !alike(&united[known], tile)) {
                name = format!("{} {name}", kind.name);
            }
            let is_new = united.id(&name).is_none();
            let id = united.intern(&name)?;
            if is_new {
                let glyph = if glyphs.insert(tile.glyph.clone()) { tile.glyph.clone() } else { String::new() };
                let groups = (name != tile.name).then(|| tile.name.clone()).into_iter().collect();
                united[id] = Tile { name, glyph, groups, ..tile.clone() };
            }
            let groups: Vec<_> = tile.groups.iter().filter(|group| !united[id].groups.contains(group)).collect();
            united[id].groups.extend(groups.into_iter().cloned());
            kind.finished.push(id);
        }
    }
    if let Some((name, _)) = source.recipe.tiles.iter().find(|(_, spec)| spec.weight.is_some()) {
        let error = Error::input("a weight cannot apply to a map in stages").at_key(&["tiles", name, "weight"]);
        return Err(error.help("put it in the recipe of the layout or of a room"));
    }
    decorate::apply(source, &mut united)?;
    if united.tiles.iter().any(|tile| !matches!(tile.art, Art::None)) {
        united.native = Native::Picture;
    } else if kinds.iter().all(|kind| matches!(kind.tileset.native, Native::Pixels)) {
        united.native = Native::Pixels;
    }
    Ok(united)
}

fn alike(a: &Tile, b: &Tile) -> bool {
    let walk_alike = a.walkable == b.walkable && (!a.walkable || a.opens == b.opens);
    walk_alike && a.part == b.part && a.colour == b.colour && transform::same_art(&a.art, &b.art)
}
