//! Drawing a map's layers where Tiled puts them.

use std::collections::BTreeSet;

use image::RgbaImage;
use rustc_hash::FxHashMap;
use tiled::{LayerType, Orientation, RenderOrder};

use super::gid::Gid;
use super::load::{Lineage, Loaded};
use super::sprite::{Sheets, Sprite, tinted};
use crate::formats::picture;
use crate::{Files, Result};

/// All that is needed to draw a level.
#[derive(Debug)]
pub struct Scene {
    /// A cell's width and height in pixels.
    pub cell: [u32; 2],
    pub isometric: bool,
    order: RenderOrder,
    planes: Vec<Plane>,
    /// A picture that cannot be read is an error only when it is drawn.
    sprites: FxHashMap<Gid, Result<Sprite>>,
}

/// A layer, with what its groups do to it.
#[derive(Debug)]
struct Plane {
    content: Content,
    offset: [i64; 2],
    /// Its tint, with its opacity folded into the alpha. A hidden layer has none.
    tint: [u8; 4],
}

#[derive(Debug)]
enum Content {
    /// The tile layer with this index.
    Tiles(usize),
    /// An image, and whether it repeats across and down.
    Image(Sprite, [bool; 2]),
    Nothing,
}

impl Scene {
    /// With no `layers`, the scene has one plain tile layer.
    pub fn new(files: &Files, loaded: &Loaded, layers: &[Lineage<'_>], stacks: &[Vec<Gid>]) -> Self {
        let map = &loaded.map;
        let (mut sheets, cell) = (Sheets::new(files), [map.tile_width, map.tile_height]);
        let used: BTreeSet<Gid> = stacks.iter().flatten().copied().filter(|gid| !gid.is_empty()).collect();
        let sprites =
            used.into_iter().map(|gid| (gid, Sprite::of(&mut sheets, &loaded.catalogue, gid, cell))).collect();
        let mut tile_layers = 0..;
        let mut planes = Vec::new();
        for lineage in layers {
            let content = match lineage.last().map(tiled::Layer::layer_type) {
                Some(LayerType::Tiles(_)) => tile_layers.next().map(Content::Tiles),
                Some(LayerType::Image(layer)) => (layer.image.as_ref())
                    .and_then(|image| Sprite::whole(&mut sheets, image).ok())
                    .map(|sprite| Content::Image(sprite, [layer.repeat_x, layer.repeat_y])),
                _ => None,
            };
            planes.push(Plane::new(content.unwrap_or(Content::Nothing), lineage));
        }
        if planes.is_empty() {
            planes.push(Plane::new(Content::Tiles(0), &[]));
        }
        Self { cell, isometric: map.orientation == Orientation::Isometric, order: map.render_order, planes, sprites }
    }

    /// A map of this size, given the gid at each site of each tile layer.
    pub fn draw(&self, size: [usize; 2], gid_at: impl Fn(usize, usize) -> Gid) -> Result<RgbaImage> {
        let (cell, [width, height]) = (self.cell.map(i64::from), size.map(|side| side as i64));
        let extent = if self.isometric {
            cell.map(|side| (width + height) * side / 2)
        } else {
            [width * cell[0], height * cell[1]]
        };
        let whole = [0, 1].map(|axis| self.margin(axis, -1) + extent[axis] + self.margin(axis, 1));
        let mut picture = picture::canvas(whole[0] as u64, whole[1] as u64)?;
        let sites = self.sites(size);
        for plane in self.planes.iter().filter(|plane| plane.tint[3] > 0) {
            let origin = [0, 1].map(|axis| self.margin(axis, -1) + plane.offset[axis]);
            match &plane.content {
                Content::Tiles(layer) => {
                    for &site in &sites {
                        let Some(sprite) = self.sprites.get(&gid_at(site as usize, *layer)) else { continue };
                        let foot = self.foot([site as usize % size[0], site as usize / size[0]], size[1]);
                        let at = [origin[0] + foot[0], origin[1] + foot[1]];
                        sprite.as_ref().map_err(Clone::clone)?.draw(&mut picture, at, plane.tint);
                    }
                }
                Content::Image(sprite, repeats) => {
                    let places = |axis: usize| {
                        let (side, at) = (sprite.size()[axis], origin[axis]);
                        if repeats[axis] { at % side as i64 - side as i64..whole[axis] } else { at..at + 1 }
                            .step_by(side)
                    };
                    places(1).for_each(|y| places(0).for_each(|x| sprite.draw(&mut picture, [x, y], plane.tint)));
                }
                Content::Nothing => {}
            }
        }
        Ok(picture)
    }

    /// The pixel at the middle of a cell, in a map of `height` rows.
    pub fn middle(&self, position: [usize; 2], height: usize) -> [i64; 2] {
        let (foot, half) = (self.foot(position, height), self.cell.map(|side| i64::from(side / 2)));
        [self.margin(0, -1) + foot[0] + half[0], self.margin(1, -1) + foot[1] - half[1]]
    }

    /// The bottom left corner of the box round a cell, before any offset.
    fn foot(&self, position: [usize; 2], height: usize) -> [i64; 2] {
        let ([x, y], [across, down]) = (position.map(|at| at as i64), self.cell.map(i64::from));
        match self.isometric {
            true => [(x - y + height as i64 - 1) * across / 2, (x + y + 2) * down / 2],
            false => [x * across, (y + 1) * down],
        }
    }

    /// How far the layers' offsets reach past the map, along an axis in the direction of `sign`.
    fn margin(&self, axis: usize, sign: i64) -> i64 {
        self.planes.iter().map(|plane| sign * plane.offset[axis]).fold(0, i64::max)
    }

    /// What a stack shows within its own cell.
    pub fn portrait(&self, stack: &[Gid]) -> Result<RgbaImage> {
        let mut picture = RgbaImage::new(self.cell[0], self.cell[1]);
        for plane in &self.planes {
            if let Content::Tiles(layer) = plane.content
                && let Some(sprite) = self.sprites.get(&stack[layer])
            {
                sprite.as_ref().map_err(Clone::clone)?.draw(&mut picture, [0, self.cell[1].into()], plane.tint);
            }
        }
        Ok(picture)
    }

    /// The sites in the order in which they are drawn, which matters where tiles overlap.
    fn sites(&self, [width, height]: [usize; 2]) -> Vec<u32> {
        let mut sites: Vec<u32> = (0..(width * height) as u32).collect();
        if self.isometric {
            sites.sort_by_key(|&site| (site as usize % width + site as usize / width, site as usize % width));
            return sites;
        }
        if matches!(self.order, RenderOrder::LeftDown | RenderOrder::RightUp) {
            sites.chunks_mut(width).for_each(<[u32]>::reverse);
        }
        if matches!(self.order, RenderOrder::LeftUp | RenderOrder::RightUp) {
            sites.reverse();
        }
        sites
    }
}

impl Plane {
    fn new(content: Content, lineage: &[tiled::Layer<'_>]) -> Self {
        let opacity: f32 = lineage.iter().map(|layer| if layer.visible { layer.opacity } else { 0.0 }).product();
        let tints = lineage.iter().filter_map(|layer| layer.tint_color);
        let clear = [255, 255, 255, (opacity * 255.0) as u8];
        let tint = tints.fold(clear, |tint, by| tinted(tint, [by.red, by.green, by.blue, by.alpha]));
        let sum = |of: fn(&tiled::Layer<'_>) -> f32| i64::from(lineage.iter().map(of).sum::<f32>().round() as i32);
        Self { content, offset: [sum(|layer| layer.offset_x), sum(|layer| layer.offset_y)], tint }
    }
}
