//! What the tiles of a side view mean to a walker under gravity, and how that walker jumps.

use super::Tileset;

/// The cells that a jump passes, in order, as steps east and south from where it began.
pub type JumpArc = Vec<[isize; 2]>;

/// What a cell does to a walker under gravity.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    /// It is fallen through.
    Open,
    /// It is never entered, and can be stood on.
    Solid,
    /// It is entered from below and from the sides, and can be stood on.
    OneWay,
    /// It is climbed up and down, and its top can be stood on.
    Ladder,
    /// It is hung from: a walker moves along it, or lets go.
    Rope,
    /// It is neither entered nor stood on.
    Hazard,
}

impl Footing {
    /// Whether a walker may be in such a cell.
    pub fn is_passable(self) -> bool {
        !matches!(self, Self::Solid | Self::Hazard)
    }

    /// Whether a walker above such a cell stands on it.
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Solid | Self::OneWay | Self::Ladder)
    }

    /// Whether a walker stays in such a cell, given the one below.
    pub fn holds(self, below: Self) -> bool {
        matches!(self, Self::Ladder | Self::Rope) || self.is_passable() && below.is_floor()
    }
}

/// The rules of a walk under gravity.
#[derive(Debug, Clone, Default)]
pub struct Platformer {
    /// The jumps to the east. Their mirror images lead west.
    pub arcs: Vec<JumpArc>,
    /// For each tile of the source, its footing if that is more than open or solid.
    pub traits: Vec<Option<Footing>>,
    /// How many columns at the west and at the east edge may have nowhere to stand.
    pub margins: [usize; 2],
    /// Whether pictures show the way from the start to the goal.
    pub shows_way: bool,
}

impl Platformer {
    /// Each tile's footing. What lies outside a mask is no tile of the source, and is kept away from.
    pub fn footings(&self, tileset: &Tileset) -> Vec<Footing> {
        let footing = |(id, tile): (usize, &super::Tile)| match self.traits.get(id) {
            Some(&Some(footing)) => footing,
            _ if tile.walkable => Footing::Open,
            Some(None) => Footing::Solid,
            None => Footing::Hazard,
        };
        tileset.tiles.iter().enumerate().map(footing).collect()
    }
}
