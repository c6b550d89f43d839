//! The format that a source came in.

use std::sync::Arc;

use super::music::Score;
use super::tiled;

/// A source's own format, with whatever is needed to write it again.
#[derive(Debug, Clone, Default)]
pub enum Native {
    /// A character per tile.
    #[default]
    Text,
    /// A name per cell.
    Csv,
    /// A pixel per cell.
    Pixels,
    /// Tile art.
    Picture,
    /// A Tiled map.
    Tiled(Arc<tiled::Layout>),
    /// Voxels, with the palette slot of each tile of a .vox sample.
    Voxels(Arc<[u8]>),
    /// A melody.
    Melody(Arc<Score>),
}

impl Native {
    /// The extension of files in this format.
    pub fn extension(&self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Csv => "csv",
            Self::Pixels | Self::Picture => "png",
            Self::Tiled(_) => "tmx",
            Self::Voxels(_) => "vox",
            Self::Melody(_) => "mid",
        }
    }

    /// How it is played, if it is a melody.
    pub fn score(&self) -> Option<&Score> {
        if let Self::Melody(score) = self { Some(score) } else { None }
    }

    /// The palette slot that a tile had in a .vox sample, or 0.
    pub(crate) fn slot(&self, tile: usize) -> u8 {
        if let Self::Voxels(slots) = self { slots.get(tile).copied().unwrap_or(0) } else { 0 }
    }
}
