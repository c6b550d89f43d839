//! Tiled's global tile ids.

/// A tile of one of a map's tilesets, with its flips in the top bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gid(pub u32);

impl Gid {
    pub const EMPTY: Self = Self(0);
    /// Mirrored left to right.
    pub const HORIZONTAL: u32 = 1 << 31;
    /// Mirrored top to bottom.
    pub const VERTICAL: u32 = 1 << 30;
    /// With x and y swapped, before the other two. On hexagons, turned 60° clockwise after them.
    pub const DIAGONAL: u32 = 1 << 29;
    /// Turned 120° clockwise. It means nothing unless the map is hexagonal.
    pub const TURNED: u32 = 1 << 28;
    pub const NUMBER: u32 = (1 << 28) - 1;

    /// A gid as a file has it. An empty cell has no flips.
    pub fn new(raw: u32) -> Self {
        if raw & Self::NUMBER == 0 { Self::EMPTY } else { Self(raw) }
    }

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }

    pub fn flips(self) -> u32 {
        self.0 & !Self::NUMBER
    }

    pub fn number(self) -> u32 {
        self.0 & Self::NUMBER
    }
}
