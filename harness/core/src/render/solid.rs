//! A map seen as voxels, without building them all: each cell is its tile's model, or a block of its colour.

use wavemill_engine::Map;

use crate::base::Result;
use crate::tiles::voxels::EMPTY;
use crate::tiles::{Art, Colour, Tile, Tileset};

/// A voxel's colour, and the palette slot that it came from, or 0.
pub type Paint = (Colour, u8);

/// A map, and the voxels of each of its tiles.
pub struct Solid<'a> {
    pub map: &'a Map,
    /// A cell's size in voxels: that of the largest model.
    pub cell: [usize; 3],
    tileset: &'a Tileset,
    /// How many cells hold each tile.
    pub counts: Vec<usize>,
}

impl<'a> Solid<'a> {
    pub fn new(map: &'a Map, tileset: &'a Tileset) -> Result<Self> {
        let mut cell = [1; 3];
        for tile in &tileset.tiles {
            match &tile.art {
                Art::Voxels(model) => cell = std::array::from_fn(|axis| cell[axis].max(model.slots.size[axis])),
                Art::Unreadable(error) => return Err(error.clone()),
                _ => {}
            }
        }
        let mut counts = vec![0; tileset.tiles.len()];
        map.tiles.iter().for_each(|&tile| counts[usize::from(tile)] += 1);
        Ok(Self { map, cell, tileset, counts })
    }

    /// The whole map's size in voxels.
    pub fn size(&self) -> [usize; 3] {
        std::array::from_fn(|axis| self.map.size[axis] * self.cell[axis])
    }

    /// A tile's voxel at a place in its cell. A small model stands in the middle of the cell's floor.
    #[inline]
    pub fn paint(&self, tile: usize, [x, y, z]: [usize; 3]) -> Option<Paint> {
        let Tile { art, colour, .. } = &self.tileset.tiles[tile];
        let Art::Voxels(model) = art else {
            return (colour.0[3] > 0).then(|| (*colour, self.tileset.native.slot(tile)));
        };
        let size = model.slots.size;
        let at = [x.wrapping_sub((self.cell[0] - size[0]) / 2), y.wrapping_sub((self.cell[1] - size[1]) / 2), z];
        let slot = if (0..3).all(|axis| at[axis] < size[axis]) { model.slots.at(at) } else { EMPTY };
        (slot != EMPTY).then(|| (model.palette[usize::from(slot)], slot as u8))
    }

    /// A tile's voxels, or none if the map does not hold the tile.
    pub fn voxels(&self, tile: usize) -> impl Iterator<Item = ([usize; 3], Paint)> {
        let cell = Map { size: if self.counts[tile] > 0 { self.cell } else { [0; 3] }, tiles: Vec::new() };
        cell.positions().filter_map(move |at| Some((at, self.paint(tile, at)?)))
    }

    /// The voxel at a place in the whole map.
    #[inline]
    pub fn at(&self, place: [i32; 3]) -> Option<Paint> {
        // A negative place wraps to one far past the map's end.
        let split = |axis: usize| (place[axis] as u32, self.cell[axis] as u32);
        let site: [usize; 3] = std::array::from_fn(split).map(|(at, side)| (at / side) as usize);
        if (0..3).any(|axis| site[axis] >= self.map.size[axis]) {
            return None;
        }
        self.paint(self.map.at(site).into(), std::array::from_fn(split).map(|(at, side)| (at % side) as usize))
    }
}
