//! Drawing a map of hexagons that did not come from Tiled.

use image::{RgbaImage, imageops};
use wavemill_engine::Stagger;

use super::{markers, picture};
use crate::base::Result;
use crate::tiles::honeycomb::Honeycomb;
use crate::tiles::{Level, Tileset};

/// A picture of the level, with its markers.
pub fn draw(level: &Level, tileset: &Tileset, stagger: Stagger) -> Result<RgbaImage> {
    let map = &level.map;
    let cell = picture::cell_size(tileset, map.tiles.len());
    let honeycomb = Honeycomb::new(stagger, cell);
    let sprites = picture::sprites(tileset, cell)?;
    let [width, height] = honeycomb.extent([map.size[0], map.size[1]]);
    let mut picture = picture::canvas(width, height)?;
    let mut positions: Vec<[usize; 3]> = map.positions().collect();
    // Neighbours share some pixels of their common side, so they are drawn in Tiled's order.
    positions.sort_by_key(|&[x, y, _]| (y, stagger.axis() == 0 && stagger.is_moved(x)));
    for position in positions {
        let [left, top] = honeycomb.corner([position[0] as i64, position[1] as i64]);
        imageops::overlay(&mut picture, &sprites[usize::from(map.at(position))], left, top);
    }
    markers::draw_hexagons(level, &mut picture, honeycomb, [0.0; 2]);
    Ok(picture)
}
