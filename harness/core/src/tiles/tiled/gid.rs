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
    /// With x and y swapped, before the other two.
    pub const DIAGONAL: u32 = 1 << 29;
    /// The bit above these turns hexagons, and means nothing on squares.
    pub const NUMBER: u32 = (1 << 28) - 1;

    /// A gid as a file has it, without the bits that mean nothing.
    pub fn new(raw: u32) -> Self {
        let flips = raw & (Self::HORIZONTAL | Self::VERTICAL | Self::DIAGONAL);
        match raw & Self::NUMBER {
            0 => Self::EMPTY,
            number => Self(number | flips),
        }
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
