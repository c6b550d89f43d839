//! Which tiles a walk may enter, as `walkable` or `blocking` names them.

use wavemill_engine::TileId;

use crate::base::{Error, Result};
use crate::recipe::{Recipe, SourceKind};
use crate::tiles::{Native, Tileset};

/// Marks the walkable tiles, if the recipe names them or the others.
pub fn apply(tileset: &mut Tileset, recipe: &Recipe, kind: SourceKind) -> Result<()> {
    let (walkable, blocking) = (&recipe.measuring.walkable, &recipe.tiled.blocking);
    if !walkable.is_empty() && !blocking.is_empty() {
        let error = Error::input("`blocking` and `walkable` both say where a walk may go").at_key(&["blocking"]);
        return Err(error.help("leave one of them out; --clear walkable drops a recipe's own"));
    }
    // Tiled's reader has applied `blocking`, which there may name layers too.
    let is_tiled = matches!(kind, SourceKind::TiledMap | SourceKind::WangSet);
    let (named, are_walkable) = if !walkable.is_empty() {
        (tileset.select_all(walkable).map_err(|error| error.at_key(&["walkable"]))?, true)
    } else if !blocking.is_empty() && !is_tiled {
        (solid_tiles(tileset, blocking).map_err(|error| error.at_key(&["blocking"]))?, false)
    } else {
        return Ok(());
    };
    for (id, tile) in (0..).zip(&mut tileset.tiles) {
        tile.walkable = named.contains(&id) == are_walkable;
    }
    Ok(())
}

/// A game's text levels share one legend, so it may list characters that these samples lack.
fn solid_tiles(tileset: &Tileset, names: &[String]) -> Result<Vec<TileId>> {
    let parts = names.iter().flat_map(|name| match tileset.select(name) {
        Ok(_) => vec![name.as_str()],
        Err(_) => name.split('|').collect(),
    });
    let (known, unknown): (Vec<&str>, Vec<&str>) = parts.partition(|name| tileset.select(name).is_ok());
    let solid = tileset.select_all(&known)?;
    for name in unknown {
        let is_character = matches!(tileset.native, Native::Text) && name.chars().count() == 1;
        let is_misspelt = tileset.iter().any(|(id, tile)| tile.name.eq_ignore_ascii_case(name) && !solid.contains(&id));
        if solid.is_empty() || !is_character || is_misspelt {
            tileset.select(name)?;
        }
    }
    Ok(solid)
}
