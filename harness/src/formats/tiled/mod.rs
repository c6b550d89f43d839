//! Tiled maps and tilesets. The stack of layers in a cell is one tile.
//!
//! A file is parsed (`element`), checked and brought up to date (`mend`), and handed to the tiled
//! crate (`load`). Its stacks become tiles (`stacks`), and a [`Layout`] keeps what writing and
//! drawing need, so that neither goes back to the source's files.

mod assets;
mod element;
mod gid;
mod learn;
mod load;
mod mend;
mod paint;
mod scene;
mod sprite;
mod stacks;
mod stored;
mod wang;
mod write;

use image::RgbaImage;
use wavemill_engine::TileId;

use self::gid::Gid;
pub(crate) use self::{learn::read, paint::paint, stored::stored_tileset, wang::wang_model, write::write};
use super::markers;
use crate::{Level, Result, Tileset};

/// A Tiled map's layers and tilesets, and what each of our tiles is in them.
#[derive(Debug)]
pub struct Layout {
    /// The source's `<map>`, with its layers emptied and its paths leading to `assets`.
    blank: element::Element,
    assets: assets::Assets,
    catalogue: gid::Catalogue,
    /// The names of the tile layers, from the bottom up.
    layers: Vec<String>,
    /// For each of our tiles, its gid on each tile layer.
    stacks: Vec<Vec<Gid>>,
    scene: scene::Scene,
}

impl Layout {
    /// A tile that was added later, such as a filler, is empty on every layer.
    fn gid(&self, tile: TileId, layer: usize) -> Gid {
        self.stacks.get(usize::from(tile)).map_or(Gid::EMPTY, |stack| stack[layer])
    }
}

/// Draws a level as Tiled would, and then its markers.
pub(crate) fn draw(layout: &Layout, level: &Level, _tileset: &Tileset) -> Result<RgbaImage> {
    let (scene, [width, height, _]) = (&layout.scene, level.map.size);
    let mut picture = scene.draw([width, height], |site, layer| layout.gid(level.map.tiles[site], layer))?;
    if scene.isometric {
        markers::draw_isometric(level, &mut picture, |[x, y, _]| scene.middle([x, y], height));
    } else {
        markers::draw(level, &mut picture);
    }
    Ok(picture)
}
