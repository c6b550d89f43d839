//! The eight turns and mirror images of a square: transform `k` is `k % 4` quarter turns
//! anticlockwise, then a left-right mirror if `k >= 4`.

use std::sync::Arc;

use image::imageops;
use wavemill_engine::Direction;

use crate::tileset::Art;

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

/// The picture, transformed.
pub fn art(art: &Art, transform: u8) -> Art {
    let Art::Image(image) = art else { return art.clone() };
    let mut turned = (0..transform % 4).fold((**image).clone(), |image, _| imageops::rotate270(&image));
    if transform >= 4 {
        imageops::flip_horizontal_in_place(&mut turned);
    }
    Art::Image(Arc::new(turned))
}

/// Whether two pictures are the same.
pub fn same_art(a: &Art, b: &Art) -> bool {
    match (a, b) {
        (Art::Image(a), Art::Image(b)) => a == b,
        _ => true,
    }
}
