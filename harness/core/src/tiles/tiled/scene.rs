//! A map's layers and sprites, ready to be drawn.

use std::collections::BTreeSet;
use std::path::PathBuf;

use image::RgbaImage;
use rustc_hash::FxHashMap;
use wavemill_engine::Lattice;

use super::Gid;
use super::sprite::{self, Sprite};
use crate::base::Result;
use crate::tiles::honeycomb::Honeycomb;

/// All that is needed to draw a level. A picture that cannot be read is an error only when it is drawn.
#[derive(Debug)]
pub struct Scene {
    pub geometry: Geometry,
    pub planes: Vec<Plane>,
    pub sprites: FxHashMap<Gid, Result<Sprite>>,
    /// The images that it would draw with, and that are not there.
    pub missing: BTreeSet<PathBuf>,
}

/// Where cells lie in a picture.
#[derive(Debug, Clone, Copy)]
pub struct Geometry {
    pub orientation: Orientation,
    /// A cell's width and height in pixels.
    pub cell: [u32; 2],
    /// Whether cells are drawn from the right, and from the bottom.
    pub reversed: [bool; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Orientation {
    Orthogonal,
    Isometric,
    /// Hexagonal, or staggered isometric.
    Staggered(Honeycomb),
}

impl Geometry {
    pub fn lattice(&self) -> Lattice {
        match self.orientation {
            Orientation::Staggered(honeycomb) => Lattice::Hex(honeycomb.stagger),
            _ => Lattice::Square,
        }
    }

    pub fn has_diamonds(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered(Honeycomb { side: 0, .. }))
    }
}

/// A layer, with what its groups do to it.
#[derive(Debug)]
pub struct Plane {
    pub content: Content,
    pub style: Style,
}

#[derive(Debug, Clone, Copy)]
pub struct Style {
    pub offset: [f64; 2],
    pub tint: [u8; 4],
    /// 0 for a hidden layer.
    pub opacity: f32,
}

#[derive(Debug)]
pub enum Content {
    /// The tile layer with this index.
    Tiles(usize),
    /// An image, and whether it repeats across and down.
    Image(Result<Sprite>, [bool; 2]),
    Nothing,
}

impl Style {
    pub const PLAIN: Self = Self { offset: [0.0; 2], tint: [255; 4], opacity: 1.0 };

    /// The tint, with the opacity folded into its alpha.
    pub fn colour(&self) -> [u8; 4] {
        sprite::tinted([255, 255, 255, (self.opacity * 255.0) as u8], self.tint)
    }
}

impl Scene {
    /// What a stack shows within its own cell.
    pub fn portrait(&self, stack: &[Gid]) -> Result<RgbaImage> {
        let [width, height] = self.geometry.cell;
        let mut picture = RgbaImage::new(width, height);
        for plane in &self.planes {
            if let Content::Tiles(layer) = plane.content
                && plane.style.opacity > 0.0
                && let Some(sprite) = self.sprites.get(&stack[layer])
            {
                sprite.as_ref().map_err(Clone::clone)?.draw(&mut picture, [0, height.into()], plane.style.colour());
            }
        }
        Ok(picture)
    }
}
