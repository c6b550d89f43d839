//! A finished map, or a sample to learn from.

use crate::grid::positions;

/// A tile's number.
pub type TileId = u16;

/// A box of tiles, stored along x first, then y, then z.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Map {
    /// The side along x, y and z.
    pub size: [usize; 3],
    /// The tile at each site.
    pub tiles: Vec<TileId>,
}

impl Map {
    /// A map with the tile that `tile_at` gives for each position.
    pub fn from_fn(size: [usize; 3], tile_at: impl FnMut([usize; 3]) -> TileId) -> Self {
        Self { size, tiles: positions(size).map(tile_at).collect() }
    }

    /// The tile at a position.
    #[inline]
    pub fn at(&self, [x, y, z]: [usize; 3]) -> TileId {
        self.tiles[(z * self.size[1] + y) * self.size[0] + x]
    }

    /// Every position, in the order of [`Self::tiles`].
    pub fn positions(&self) -> impl Iterator<Item = [usize; 3]> + Clone + use<> {
        positions(self.size)
    }

    /// Flipped left to right.
    pub fn mirrored(&self) -> Self {
        Self::from_fn(self.size, |[x, y, z]| self.at([self.size[0] - 1 - x, y, z]))
    }

    /// Turned a quarter anticlockwise about the z axis.
    pub fn turned(&self) -> Self {
        let [width, height, depth] = self.size;
        Self::from_fn([height, width, depth], |[x, y, z]| self.at([width - 1 - y, x, z]))
    }

    /// The first `count` of: itself, mirrored, turned once, that mirrored, turned twice, and so on.
    pub fn symmetries(&self, count: usize) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |map| Some(map.turned()))
            .flat_map(|map| {
                let mirrored = map.mirrored();
                [map, mirrored]
            })
            .take(count)
    }
}
