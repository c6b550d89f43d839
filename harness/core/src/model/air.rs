//! Which tiles of a 3D map are empty space.

use wavemill_engine::Map;

use super::Model;
use crate::base::{Error, Result};
use crate::tiles::Native;
use crate::tiles::tileset::AIR;

/// What arrays of numbers hold where there is nothing. The first that a sample has counts.
const EMPTY_NUMBERS: [&str; 2] = ["-1", "0"];

/// Makes clear the tiles that are `named`, or else those whose names mean empty space.
pub fn clear(model: &mut Model, named: &[String]) -> Result<()> {
    if model.rules.axes() < 3 {
        if named.is_empty() {
            return Ok(());
        }
        let error = Error::input("only a 3D map has air").at_key(&["air"]);
        return Err(error.help("leave it out, or give a 3D size such as --size 16x16x4"));
    }
    let tileset = &mut model.tileset;
    tileset.clear_air();
    for tile in tileset.select_all(named).map_err(|error| error.at_key(&["air"]))? {
        tileset[tile].colour = AIR;
    }
    let is_drawn = matches!(tileset.native, Native::Text | Native::Csv);
    let has_air = tileset.tiles.iter().any(|tile| tile.colour.0[3] == 0);
    if let Some(learned) = &model.learned
        && is_drawn
        && !has_air
        && let Some((name, tile)) = EMPTY_NUMBERS.iter().find_map(|name| Some((name, tileset.id(name)?)))
    {
        // A number that the top layer lacks is more likely the id of the ground.
        let is_on_top = |sample: &Map| {
            let [width, length, height] = sample.size;
            sample.tiles[width * length * (height - 1)..].contains(&tile)
        };
        if learned.samples.iter().any(is_on_top) {
            tileset.clear_named(&[name]);
        }
    }
    Ok(())
}
