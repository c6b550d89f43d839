//! What a tileset keeps of a Tiled file, so that its levels can be drawn and written.

pub mod catalogue;
mod element;
mod gid;
pub mod scene;
pub mod sprite;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use wavemill_engine::TileId;
use xxhash_rust::xxh3::xxh3_64;

pub use self::catalogue::Catalogue;
pub use self::element::{Element, LAYERS};
pub use self::gid::Gid;
use self::scene::Scene;

/// The folder, beside a written map, that holds its tilesets and images.
pub const ASSET_FOLDER: &str = "tilesets/";

/// A Tiled map's layers and tilesets, and what each of our tiles is in them.
#[derive(Debug)]
pub struct Layout {
    pub(crate) template: Template,
    /// The names of the tile layers, from the bottom up.
    pub(crate) layers: Vec<String>,
    /// For each of our tiles, its gid on each tile layer.
    pub(crate) stacks: Vec<Vec<Gid>>,
    pub(crate) scene: Scene,
}

impl Layout {
    /// The images that its levels would be drawn with, and that are not there.
    pub fn missing_images(&self) -> impl Iterator<Item = &Path> {
        self.scene.missing.iter().map(PathBuf::as_path)
    }

    /// The names of the tile layers, from the bottom up.
    pub fn layers(&self) -> &[String] {
        &self.layers
    }

    /// The name and the first gid of each of the map's tilesets.
    pub fn tilesets(&self) -> impl Iterator<Item = (&str, u32)> {
        self.template.catalogue.0.iter().map(|entry| (entry.name.as_str(), entry.first_gid))
    }

    /// A tile's gid on each layer, with Tiled's flip bits.
    pub fn gids(&self, tile: TileId) -> Vec<u32> {
        (0..self.layers.len()).map(|layer| self.gid(tile, layer).0).collect()
    }

    /// A tile that was added later, such as a filler, is empty on every layer.
    pub(crate) fn gid(&self, tile: TileId, layer: usize) -> Gid {
        self.stacks.get(usize::from(tile)).map_or(Gid::EMPTY, |stack| stack[layer])
    }
}

/// A Tiled map with nothing on its tile layers, and all that it refers to.
#[derive(Debug, Clone, Default)]
pub struct Template {
    /// The `<map>`. Each `<tileset>` stands in it whole, and has a `source` if it had a file of its own.
    pub(crate) map: Element,
    /// The same tilesets, in the same order.
    pub(crate) catalogue: Catalogue,
    /// The images, by the paths that `map` has for them.
    pub(crate) images: BTreeMap<String, Arc<[u8]>>,
}

/// The path from a map to a file that it needs. It is safe on any system, and differs when the content does.
pub fn asset_path(stem: &str, content: &[u8], extension: &str) -> String {
    let safe = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let stem: String = stem.chars().take(40).map(safe).collect();
    format!("{ASSET_FOLDER}{stem}-{:012x}.{extension}", xxh3_64(content) >> 16)
}

/// A `<map>` with no size, tilesets or layers yet.
pub fn blank_map(orientation: &str, [width, height]: [u32; 2]) -> Element {
    let map = Element::new("map").with("version", "1.8").with("orientation", orientation);
    map.with("renderorder", "right-down").with("tilewidth", width).with("tileheight", height)
}
