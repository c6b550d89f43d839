//! One cell of a large tile: a tile of several cells. A map holds each part as a tile of its own.

use wavemill_engine::{Direction, TileId};

use super::Tileset;

/// Where a tile lies in the large tile that it is a part of.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// The name of the large tile, or of its variant if it turns.
    pub whole: String,
    /// The large tile's cells along x, y and z, as it stands.
    pub size: [usize; 3],
    /// The steps along each axis from its first part, which is at the north-west and the bottom.
    pub offset: [usize; 3],
}

impl Part {
    /// Whether the large tile goes on past this side.
    pub fn joins(&self, side: Direction) -> bool {
        let axis = side.axis();
        if side.is_forward() { self.offset[axis] + 1 < self.size[axis] } else { self.offset[axis] > 0 }
    }

    /// Whether it is the part that stands for the whole in a pin or a count.
    pub fn is_first(&self) -> bool {
        self.offset == [0; 3]
    }
}

impl Tileset {
    /// Each tile that is a part of a large tile.
    pub fn parts(&self) -> impl Iterator<Item = (TileId, &Part)> + Clone {
        self.iter().filter_map(|(id, tile)| Some((id, tile.part.as_ref()?)))
    }

    /// Whether a tile's large tile goes on past one of its sides.
    pub(crate) fn joins(&self, tile: TileId, side: Direction) -> bool {
        self[tile].part.as_ref().is_some_and(|part| part.joins(side))
    }
}
