//! Pictures of levels and of searches, for files and for terminals.

pub mod animation;
mod hexagons;
mod isometric;
mod markers;
mod piano_roll;
pub mod picture;
pub mod png;
pub(crate) mod rows;
pub mod sheet;
pub(crate) mod solid;
pub mod terminal;
mod tiled;
mod way;
