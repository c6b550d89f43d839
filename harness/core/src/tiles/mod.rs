//! Tiles and levels, with all that a source says of them that is needed to draw and write them again.

mod colour;
pub(crate) mod honeycomb;
pub mod level;
pub mod mix;
pub mod music;
mod native;
mod part;
pub mod platformer;
pub mod socket;
pub mod sprites;
pub(crate) mod tiled;
pub mod tileset;
pub mod transform;
pub(crate) mod tune;
pub mod voxels;

pub use colour::Colour;
pub use level::{Blocks, Layout, Level, Marker, Room};
pub use native::Native;
pub use part::Part;
pub use tileset::{Art, Tile, Tileset};
pub use voxels::Voxels;
