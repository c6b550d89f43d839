//! A voxel model, as a tile's art or a sample.

use std::sync::Arc;

use wavemill_engine::{Map, TileId};

use super::Colour;

/// The longest side of any model.
pub const MODEL_SIDE: usize = 256;

/// The palette slot of a place that holds no voxel.
pub const EMPTY: TileId = 0;

/// A box of voxels, on a map's axes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Voxels {
    /// The palette slot at each place, from 1 to 255, or 0 where it is empty.
    pub slots: Map,
    /// Each slot's colour.
    pub palette: Arc<[Colour; 256]>,
}

impl Voxels {
    /// The colour of each voxel.
    pub fn colours(&self) -> impl Iterator<Item = Colour> {
        self.slots.tiles.iter().filter(|&&slot| slot != EMPTY).map(|&slot| self.palette[usize::from(slot)])
    }
}
