//! Showing the way through a platformer's level on its picture.

use image::{Rgba, RgbaImage};

use crate::analysis::platformer::Platforms;
use crate::tiles::{Level, Tileset};

const INK: Rgba<u8> = Rgba([255, 255, 255, 255]);
const OUTLINE: Rgba<u8> = Rgba([20, 16, 28, 255]);

/// Draws a dot in each cell between the level's start and goal, if the tileset asks for it.
pub fn draw(level: &Level, tileset: &Tileset, picture: &mut RgbaImage) {
    if !tileset.platformer.as_ref().is_some_and(|platformer| platformer.shows_way) {
        return;
    }
    let (Some(mut platforms), Some(leg)) = (Platforms::new(tileset), Platforms::marked_leg(level)) else { return };
    platforms.read(&level.map);
    let [width, height, _] = level.map.size;
    let cell = [picture.width() / width as u32, picture.height() / height as u32];
    let side = (cell[0].min(cell[1]) / 2).max(1);
    let rim = u32::from(side >= 3);
    for site in platforms.way(&[leg]).unwrap_or_default().sites {
        let position = [site % width, site / width, 0];
        if level.markers.iter().any(|marker| marker.position == position) {
            continue;
        }
        let [left, top] = [0, 1].map(|axis| position[axis] as u32 * cell[axis] + cell[axis].saturating_sub(side) / 2);
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            let edges = [x, y].into_iter().filter(|at| !(rim..side - rim).contains(at)).count();
            match (edges, picture.get_pixel_mut_checked(left + x, top + y)) {
                (0, Some(pixel)) => *pixel = INK,
                (1, Some(pixel)) => *pixel = OUTLINE,
                _ => {}
            }
        }
    }
}
