//! Drawing a level's layers where Tiled puts them.

use image::RgbaImage;

use super::{markers, picture};
use crate::base::Result;
use crate::tiles::Level;
use crate::tiles::honeycomb::Honeycomb;
use crate::tiles::tiled::Layout;
use crate::tiles::tiled::scene::{Content, Geometry, Orientation, Scene};
use crate::tiles::tiled::sprite::Sprite;

/// Draws a level as Tiled would, and then its markers.
pub(crate) fn draw(layout: &Layout, level: &Level) -> Result<RgbaImage> {
    let scene = &layout.scene;
    let geometry = scene.geometry;
    let [width, height, _] = level.map.size;
    let before = margins(scene, -1.0);
    let after = margins(scene, 1.0);
    let extent = extent(geometry, [width, height]);
    let [across, down] = [0, 1].map(|axis| (before[axis] + extent[axis] + after[axis]) as u64);
    let mut picture = picture::canvas(across, down)?;

    let sites = sites(geometry, [width, height]);
    for plane in scene.planes.iter().filter(|plane| plane.style.opacity > 0.0) {
        let colour = plane.style.colour();
        let place = |at: [f64; 2]| [0, 1].map(|axis| pixel(before[axis] + plane.style.offset[axis] + at[axis]));
        match &plane.content {
            Content::Tiles(layer) => {
                let sprite_at = |site: usize| scene.sprites.get(&layout.gid(level.map.tiles[site], *layer));
                let sprites = (0..sites.len()).filter_map(sprite_at).flatten();
                let drift = drift(geometry, height, sprites);
                for site in sites.iter().map(|&site| site as usize) {
                    let Some(sprite) = sprite_at(site) else { continue };
                    let [x, y] = [site % width, site / width];
                    let foot = foot(geometry, [x, y], height);
                    let at = place([0, 1].map(|axis| foot[axis] + drift[(x + y) % 2][axis]));
                    sprite.as_ref().map_err(Clone::clone)?.draw(&mut picture, at, colour);
                }
            }
            Content::Image(sprite, repeats) => {
                draw_image(sprite.as_ref().map_err(Clone::clone)?, &mut picture, place([0.0; 2]), *repeats, colour);
            }
            Content::Nothing => {}
        }
    }

    let [cell_width, cell_height] = geometry.cell.map(f64::from);
    let middle = |[x, y, _]: [usize; 3]| {
        let [left, bottom] = foot(geometry, [x, y], height);
        [before[0] + left + cell_width / 2.0, before[1] + bottom - cell_height / 2.0].map(pixel)
    };
    match geometry.orientation {
        Orientation::Orthogonal => markers::draw(level, &mut picture),
        Orientation::Isometric => markers::draw_isometric(level, &mut picture, middle),
        Orientation::Staggered(honeycomb) => markers::draw_hexagons(level, &mut picture, honeycomb, before),
    }
    Ok(picture)
}

fn draw_image(sprite: &Sprite, picture: &mut RgbaImage, corner: [i64; 2], repeats: [bool; 2], colour: [u8; 4]) {
    let bounds = [picture.width(), picture.height()].map(i64::from);
    let places = |axis: usize| {
        let side = sprite.size()[axis];
        let at = corner[axis];
        let range = if repeats[axis] { at % side as i64 - side as i64..bounds[axis] } else { at..at + 1 };
        range.step_by(side)
    };
    for y in places(1) {
        for x in places(0) {
            sprite.draw(picture, [x, y], colour);
        }
    }
}

/// The nearest pixel, with halves rounded up as in Qt.
fn pixel(at: f64) -> i64 {
    (at + 0.5).floor() as i64
}

/// How far the layers' offsets reach past the map, along each axis in the direction of `sign`.
fn margins(scene: &Scene, sign: f64) -> [f64; 2] {
    [0, 1].map(|axis| scene.planes.iter().map(|plane| (sign * plane.style.offset[axis]).ceil()).fold(0.0, f64::max))
}

/// The width and height in pixels of a map of this size.
fn extent(geometry: Geometry, size: [usize; 2]) -> [f64; 2] {
    let cell = geometry.cell.map(f64::from);
    match geometry.orientation {
        Orientation::Orthogonal => [0, 1].map(|axis| size[axis] as f64 * cell[axis]),
        Orientation::Isometric => cell.map(|side| ((size[0] + size[1]) as f64 * side / 2.0).floor()),
        Orientation::Staggered(honeycomb) => honeycomb.extent(size).map(|side| side as f64),
    }
}

/// The bottom left corner of the box round a cell, in a map of `height` rows.
fn foot(geometry: Geometry, position: [usize; 2], height: usize) -> [f64; 2] {
    let [x, y] = position.map(|at| at as f64);
    let [across, down] = geometry.cell.map(f64::from);
    match geometry.orientation {
        Orientation::Orthogonal => [x * across, (y + 1.0) * down],
        Orientation::Isometric => [(x - y + height as f64 - 1.0) * across / 2.0, (x + y + 2.0) * down / 2.0],
        Orientation::Staggered(honeycomb) => {
            let [left, top] = honeycomb.corner(position.map(|at| at as i64));
            [left as f64, (top + i64::from(honeycomb.cell[1])) as f64]
        }
    }
}

/// How far Tiled draws a layer's even and odd rows from their true places. It steps across an isometric
/// map from a cell outside the picture, by half cells rounded down, which shows where a side is odd.
fn drift<'a>(geometry: Geometry, height: usize, sprites: impl Iterator<Item = &'a Sprite>) -> [[f64; 2]; 2] {
    if geometry.orientation != Orientation::Isometric || geometry.cell.iter().all(|side| side % 2 == 0) {
        return [[0.0; 2]; 2];
    }
    let [across, down] = geometry.cell.map(f64::from);
    let half = (across / 2.0).floor();
    let reach = sprites.map(|sprite| sprite.size()[0].max(sprite.size()[1]) as i64 + sprite.shift[0].max(0)).max();
    let left = across - reach.unwrap_or(0) as f64;
    let origin = (height as f64 * across / 2.0).floor();
    let along = (left - origin) / across;
    // A cell's column is its x less its y.
    let mut column = along.floor() - (-along).floor();
    let mut x = column * across / 2.0 + origin - half;
    let step = if left - x < half { -1.0 } else { 1.0 };
    let mut drift = [[0.0, down / 2.0 % 1.0]; 2];
    for step in [step, -step] {
        column += step;
        x += step * half;
        drift[column.rem_euclid(2.0) as usize][0] = x - (column + height as f64 - 1.0) * across / 2.0;
    }
    drift
}

/// The sites in the order in which they are drawn, which matters where tiles overlap.
fn sites(geometry: Geometry, [width, height]: [usize; 2]) -> Vec<u32> {
    let mut sites: Vec<u32> = (0..(width * height) as u32).collect();
    match geometry.orientation {
        Orientation::Isometric => {
            sites.sort_by_key(|&site| (site as usize % width + site as usize / width, site as usize % width));
        }
        Orientation::Staggered(Honeycomb { stagger, .. }) if stagger.axis() == 0 => {
            sites.sort_by_key(|&site| (site as usize / width, stagger.is_moved(site as usize % width)));
        }
        Orientation::Staggered(_) => {}
        Orientation::Orthogonal => {
            let [from_right, from_bottom] = geometry.reversed;
            if from_bottom {
                sites.reverse();
            }
            if from_right != from_bottom {
                sites.chunks_mut(width).for_each(<[u32]>::reverse);
            }
        }
    }
    sites
}
