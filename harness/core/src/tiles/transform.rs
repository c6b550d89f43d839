//! The eight turns and mirror images of a square: transform `k` is `k % 4` quarter turns
//! anticlockwise, then a left-right mirror if `k >= 4`.

use std::sync::Arc;

use image::imageops;
use wavemill_engine::{Direction, Map};

use super::{Art, Voxels};

/// The transforms that flip left to right, and north to south.
pub const MIRRORS: [u8; 2] = [4, 6];

/// The transform that does `first` and then `second`.
pub fn compose(first: u8, second: u8) -> u8 {
    // A turn after a mirror is the opposite turn before it.
    let turns = if first < 4 { first + second } else { first + 8 - second };
    turns % 4 + ((first ^ second) & 4)
}

/// Where a side goes.
pub fn direction(side: Direction, transform: u8) -> Direction {
    use Direction::*;
    const ANTICLOCKWISE: [Direction; 4] = [East, North, West, South];
    let Some(at) = ANTICLOCKWISE.iter().position(|&known| known == side) else { return side };
    let turned = ANTICLOCKWISE[(at + usize::from(transform)) % 4];
    if transform >= 4 && turned.axis() == 0 { turned.opposite() } else { turned }
}

/// Where a set of sides goes, given as a bit per [`Direction::index`].
pub fn sides(sides: impl IntoIterator<Item = Direction>, transform: u8) -> u8 {
    sides.into_iter().fold(0, |set, side| set | 1 << direction(side, transform).index())
}

/// The box, transformed about the vertical axis.
pub fn map(map: &Map, transform: u8) -> Map {
    let turned = (0..transform % 4).fold(map.clone(), |map, _| map.turned());
    if transform >= 4 { turned.mirrored() } else { turned }
}

/// The picture or model, transformed. A model turns about the vertical axis.
pub fn art(art: &Art, transform: u8) -> Art {
    match art {
        Art::Image(image) if transform > 0 => {
            let turned = (0..transform % 4).fold((**image).clone(), |image, _| imageops::rotate270(&image));
            Art::Image(Arc::new(if transform >= 4 { imageops::flip_horizontal(&turned) } else { turned }))
        }
        Art::Voxels(model) if transform > 0 => {
            Art::Voxels(Arc::new(Voxels { slots: map(&model.slots, transform), palette: model.palette.clone() }))
        }
        _ => art.clone(),
    }
}

/// Whether two pictures are the same.
pub fn same_art(a: &Art, b: &Art) -> bool {
    match (a, b) {
        (Art::Image(a), Art::Image(b)) => a == b,
        (Art::Voxels(a), Art::Voxels(b)) => a == b,
        _ => true,
    }
}
