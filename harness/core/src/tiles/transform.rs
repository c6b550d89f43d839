//! The eight turns and mirror images of a square: transform `k` is `k % 4` quarter turns
//! anticlockwise, then a left-right mirror if `k >= 4`. A hexagon's twelve go likewise, in sixths.

use std::sync::Arc;

use image::imageops;
use wavemill_engine::{Direction, Lattice, Map};

use super::honeycomb::Honeycomb;
use super::{Art, Voxels};

/// The most transforms that a tile of any shape has.
pub const MAX_TRANSFORMS: usize = 12;

/// The turns and mirror images of a tile of some shape.
#[derive(Debug, Clone, Copy)]
pub struct Transforms(pub Lattice);

impl Transforms {
    /// Those of a square or a cube.
    pub const SQUARE: Self = Self(Lattice::Square);

    /// How many turns make a full circle. That is also the number of the first mirror image.
    pub fn turns(self) -> u8 {
        self.0.turns() as u8
    }

    /// Every transform, the identity first.
    pub fn all(self) -> std::ops::Range<u8> {
        0..2 * self.turns()
    }

    /// Whether the transform ends in a mirror.
    pub fn is_mirrored(self, transform: u8) -> bool {
        transform >= self.turns()
    }

    /// The transforms that flip left to right, and north to south.
    pub fn mirrors(self) -> [u8; 2] {
        [self.turns(), self.turns() + self.turns() / 2]
    }

    /// The transform that does `first` and then `second`.
    pub fn compose(self, first: u8, second: u8) -> u8 {
        // A turn after a mirror is the opposite turn before it.
        let turns = if self.is_mirrored(first) { first + 2 * self.turns() - second } else { first + second };
        turns % self.turns() + if self.is_mirrored(first) == self.is_mirrored(second) { 0 } else { self.turns() }
    }

    /// Where a side goes.
    pub fn direction(self, side: Direction, transform: u8) -> Direction {
        self.0.transformed(side, transform.into(), self.is_mirrored(transform))
    }

    /// Where a set of sides goes, given as a bit per [`Direction::index`].
    pub fn sides(self, sides: impl IntoIterator<Item = Direction>, transform: u8) -> u8 {
        sides.into_iter().fold(0, |set, side| set | 1 << self.direction(side, transform).index())
    }

    /// The picture or model, transformed.
    pub fn art(self, upright: &Art, transform: u8) -> Art {
        let (Lattice::Hex(stagger), Art::Image(image)) = (self.0, upright) else { return art(upright, transform) };
        let turned = Honeycomb::new(stagger, image.dimensions()).turned(image, transform % self.turns());
        Art::Image(Arc::new(if self.is_mirrored(transform) { imageops::flip_horizontal(&turned) } else { turned }))
    }
}

/// The box, transformed about the vertical axis.
pub fn map(map: &Map, transform: u8) -> Map {
    let turned = (0..transform % 4).fold(map.clone(), |map, _| map.turned());
    if transform >= 4 { turned.mirrored() } else { turned }
}

/// The picture or model of a square, transformed. A model turns about the vertical axis.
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
