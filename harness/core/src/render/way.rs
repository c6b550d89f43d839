//! Showing the way through a platformer's level on its picture.

use image::{Rgba, RgbaImage};

use crate::analysis::platformer::Platforms;
use crate::tiles::{Level, Tileset};

const INK: Rgba<u8> = Rgba([255, 255, 255, 255]);
const OUTLINE: Rgba<u8> = Rgba([20, 16, 28, 255]);
/// A cell's side over the line's half width.
const CELLS_PER_RADIUS: i64 = 16;
/// Smaller cells have no room for an outline.
const MIN_OUTLINED_CELL: i64 = 6;

/// Draws a line from the level's start to its goal if the tileset asks for it, and says whether it did.
pub fn draw(level: &Level, tileset: &Tileset, picture: &mut RgbaImage) -> bool {
    if !tileset.platformer.as_ref().is_some_and(|platformer| platformer.shows_way) {
        return false;
    }
    let (Some(mut platforms), Some(leg)) = (Platforms::new(tileset), Platforms::marked_leg(level)) else {
        return false;
    };
    platforms.read(&level.map);
    let [width, height, _] = level.map.size.map(|side| side as i64);
    let cell = [i64::from(picture.width()) / width, i64::from(picture.height()) / height];
    let middle =
        |site: usize| [site as i64 % width * cell[0] + cell[0] / 2, site as i64 / width * cell[1] + cell[1] / 2];
    let points: Vec<[i64; 2]> = platforms.way(&[leg]).unwrap_or_default().sites.into_iter().map(middle).collect();

    let side = cell[0].min(cell[1]);
    if side >= MIN_OUTLINED_CELL {
        stroke(picture, &points, side / CELLS_PER_RADIUS + 1, OUTLINE);
    }
    stroke(picture, &points, side / CELLS_PER_RADIUS, INK);
    true
}

/// Joins the points with a square pen.
fn stroke(picture: &mut RgbaImage, points: &[[i64; 2]], radius: i64, colour: Rgba<u8>) {
    for pair in points.windows(2) {
        let span = [0, 1].map(|axis| pair[1][axis] - pair[0][axis]);
        let length = span[0].abs().max(span[1].abs()).max(1);
        for step in 0..=length {
            let [x, y] = [0, 1].map(|axis| pair[0][axis] + span[axis] * step / length);
            for (x, y) in (y - radius..=y + radius).flat_map(|y| (x - radius..=x + radius).map(move |x| (x, y))) {
                if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                    *pixel = colour;
                }
            }
        }
    }
}
