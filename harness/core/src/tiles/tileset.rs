//! The tiles that a map can hold: their names, their looks, and whether a walk can cross them.

use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use wavemill_engine::{Direction, Lattice, MAX_VALUES, TileId};

use super::platformer::Platformer;
use super::tiled::Template;
use super::{Colour, Native, Part, Voxels};
use crate::base::{Error, Result};

/// [`Tile::opens`] of a tile that a walk may leave by any side.
pub const ALL_SIDES: u8 = 0b11_1111;

/// The colour of empty space in 3D.
pub(crate) const AIR: Colour = Colour([244, 244, 240, 0]);

/// One tile, or one variant of a tile that turns.
#[derive(Debug, Clone)]
pub struct Tile {
    /// Its name, unique in its set.
    pub name: String,
    /// Names that it shares: the tile it is a variant of, and its tags.
    pub groups: Vec<String>,
    /// The name that its variants share, if it may have any.
    pub variant_of: Option<String>,
    /// Its character in text, unique in its set.
    pub glyph: String,
    /// Whether the source gave it no glyph. One that was made up is for showing maps, and names no tile.
    pub has_made_up_glyph: bool,
    /// Its colour where there is no art.
    pub colour: Colour,
    /// Its picture.
    pub art: Art,
    /// `k % 4` quarter turns anticlockwise, then a mirror if `k >= 4`, make it from its first variant.
    pub transform: u8,
    /// The tiles that it becomes when flipped left to right, and north to south.
    pub mirrors: [TileId; 2],
    /// Whether a walk may stand on it.
    pub walkable: bool,
    /// The sides through which a walk may pass, a bit per [`Direction::index`].
    pub opens: u8,
    /// Its place in a tile of several cells, if it is a part of one.
    pub part: Option<Part>,
}

/// A tile's picture.
#[derive(Debug, Clone, Default)]
pub enum Art {
    /// It is drawn in its colour.
    #[default]
    None,
    /// An image, already turned.
    Image(Arc<RgbaImage>),
    /// A model, already turned.
    Voxels(Arc<Voxels>),
    /// It has art that could not be read, which matters only when something is drawn.
    Unreadable(Error),
}

impl Art {
    /// The mean colour of the picture.
    fn colour(&self) -> Option<Colour> {
        match self {
            Self::Image(image) => Some(mean(image.pixels().map(|pixel| Colour(pixel.0)))),
            Self::Voxels(model) => Some(mean(model.colours())),
            Self::None | Self::Unreadable(_) => None,
        }
    }
}

/// The mean of colours, each counted by its alpha. Clear if they all are.
fn mean(colours: impl Iterator<Item = Colour>) -> Colour {
    let [red, green, blue, alpha] = colours.fold([0u64; 4], |sums, Colour([red, green, blue, alpha])| {
        let parts = [red, green, blue, 1];
        std::array::from_fn(|part| sums[part] + u64::from(parts[part]) * u64::from(alpha))
    });
    Colour([red, green, blue, 255 * alpha].map(|sum| (sum / alpha.max(1)) as u8))
}

impl Tile {
    /// `corner` for the variant `corner 2`, and otherwise the tile's own name.
    pub fn family(&self) -> &str {
        self.variant_of.as_deref().unwrap_or(&self.name)
    }

    /// The other names that select it, each once.
    pub fn tags(&self) -> Vec<&str> {
        let groups: indexmap::IndexSet<&str> = self.groups.iter().map(String::as_str).collect();
        groups.into_iter().filter(|group| *group != self.name).collect()
    }

    /// Whether a walk may leave this tile in a direction.
    pub fn is_open(&self, direction: Direction) -> bool {
        self.walkable && self.opens >> direction.index() & 1 == 1
    }

    /// Gives the tile a picture, and that picture's mean colour.
    pub fn set_art(&mut self, art: Art) {
        self.colour = art.colour().unwrap_or(self.colour);
        self.art = art;
    }
}

/// The tiles of a source, numbered as in its maps.
#[derive(Debug, Clone, Default)]
pub struct Tileset {
    /// The tiles.
    pub tiles: Vec<Tile>,
    /// The source's own format, with whatever is needed to write it again.
    pub native: Native,
    /// Whether the tiles are squares or hexagons, and how those are staggered.
    pub lattice: Lattice,
    /// The Tiled map that levels are painted from, whose objects and properties they keep.
    pub painted_map: Option<Arc<Template>>,
    /// The rules of a walk under gravity, if the tiles are those of a platformer.
    pub platformer: Option<Arc<Platformer>>,
    ids: FxHashMap<String, TileId>,
}

impl Tileset {
    /// An empty set for a source in this format.
    pub fn new(native: Native) -> Self {
        Self { native, ..Self::default() }
    }

    /// The tile with exactly this name, which is added, with no glyph yet, if it is new.
    pub fn intern(&mut self, name: &str) -> Result<TileId> {
        if let Some(&id) = self.ids.get(name) {
            return Ok(id);
        } else if self.tiles.len() >= MAX_VALUES {
            return Err(Error::input(format!("there are more than {MAX_VALUES} different tiles"))
                .help("reduce the colours or tiles used"));
        }
        let id = self.tiles.len() as TileId;
        self.ids.insert(name.to_owned(), id);
        self.tiles.push(Tile {
            name: name.to_owned(),
            groups: Vec::new(),
            variant_of: None,
            glyph: String::new(),
            has_made_up_glyph: false,
            colour: default_colour(name, id),
            art: Art::None,
            transform: 0,
            mirrors: [id; 2],
            walkable: false,
            opens: ALL_SIDES,
            part: None,
        });
        Ok(id)
    }

    /// The tile with exactly this name.
    pub fn id(&self, name: &str) -> Option<TileId> {
        self.ids.get(name).copied()
    }

    /// Gives a tile another name. The old one still selects it.
    pub(crate) fn rename(&mut self, id: TileId, name: &str) {
        let old = std::mem::replace(&mut self[id].name, name.to_owned());
        self.ids.remove(&old);
        self.ids.insert(name.to_owned(), id);
        self[id].groups.push(old);
        self[id].variant_of = None;
    }

    /// Each tile with its number.
    pub fn iter(&self) -> impl Iterator<Item = (TileId, &Tile)> + Clone {
        self.tiles.iter().enumerate().map(|(id, tile)| (id as TileId, tile))
    }

    /// The tiles that a user means by `name`: a tile, all variants of one, a tag, a glyph of the source, or the
    /// same in another Unicode form or letter case. Several of those may have `|` between them.
    pub fn select(&self, names: &str) -> Result<Vec<TileId>> {
        let whole = self.select_one(names);
        if whole.is_ok() || !names.contains('|') {
            return whole;
        }
        let mut tiles = Vec::new();
        for name in names.split('|') {
            tiles.extend(self.select_one(name.trim())?);
        }
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles)
    }

    fn select_one(&self, name: &str) -> Result<Vec<TileId>> {
        let named =
            |tile: &Tile, same: &dyn Fn(&str) -> bool| same(&tile.name) || tile.groups.iter().any(|group| same(group));
        let is_spelt = |known: &str| !name.is_ascii() && known.nfc().eq(name.nfc());
        let tests: [&dyn Fn(&Tile) -> bool; 4] = [
            &|tile| named(tile, &|known| known == name),
            &|tile| !tile.has_made_up_glyph && tile.glyph == name,
            &|tile| named(tile, &is_spelt) || !tile.has_made_up_glyph && is_spelt(&tile.glyph),
            &|tile| name.chars().count() > 1 && named(tile, &|known| known.eq_ignore_ascii_case(name.trim())),
        ];
        let matches =
            tests.iter().map(|test| self.iter().filter(|(_, tile)| test(tile)).map(|(id, _)| id).collect::<Vec<_>>());
        matches.into_iter().find(|found| !found.is_empty()).ok_or_else(|| {
            let names = self.tiles.iter().map(|tile| &tile.name);
            let groups = self.tiles.iter().flat_map(|tile| &tile.groups).filter(|group| !group.ends_with(" 0"));
            Error::unknown("tile", name, groups.chain(names).collect::<indexmap::IndexSet<_>>())
        })
    }

    /// The tiles meant by any of `names`, in rising order.
    pub fn select_all(&self, names: &[impl AsRef<str>]) -> Result<Vec<TileId>> {
        let mut tiles = names.iter().map(|name| self.select(name.as_ref())).collect::<Result<Vec<_>>>()?.concat();
        tiles.sort_unstable();
        tiles.dedup();
        Ok(tiles)
    }

    /// The sides that a walk can ever cross, a bit per [`Direction::index`]. The diamonds of a staggered Tiled
    /// map are hexagons with two sides of no length.
    pub fn walk_sides(&self) -> u8 {
        match (self.lattice, &self.native) {
            (Lattice::Square, _) => 0b1111,
            (Lattice::Hex(stagger), Native::Tiled(layout)) if layout.scene.geometry.has_diamonds() => {
                ALL_SIDES & !(0b11 << (2 * (1 - stagger.axis())))
            }
            _ => ALL_SIDES,
        }
    }

    /// Whether any tile is walkable.
    pub fn has_walkable(&self) -> bool {
        self.tiles.iter().any(|tile| tile.walkable)
    }

    /// What to tell someone who needs a walk, and has no walkable tile.
    pub(crate) fn walkable_help(&self) -> &'static str {
        match self.native {
            Native::Tiled(_) => {
                "name what blocks a walk with --blocking NAME (a layer, class, property or terrain), or call that layer `Collision`"
            }
            _ => {
                "add --walkable TILE for each tile that a walk may stand on, or --blocking TILE for each that stops it"
            }
        }
    }

    /// Whether any tile has a voxel model.
    pub(crate) fn has_models(&self) -> bool {
        self.tiles.iter().any(|tile| matches!(tile.art, Art::Voxels(_)))
    }

    /// Makes clear the tiles whose names mean empty space in 3D, unless they were given a colour.
    pub fn clear_air(&mut self) {
        self.clear_named(&["air", "empty", "sky", ".", " "]);
    }

    /// The same for tiles with one of these names.
    pub(crate) fn clear_named(&mut self, air: &[&str]) {
        for (id, tile) in (0..).zip(&mut self.tiles) {
            let is_air = |name: &String| air.contains(&&*name.to_lowercase());
            let mut names = [&tile.name].into_iter().chain(&tile.groups);
            if names.clone().any(is_air) && names.any(|name| tile.colour == default_colour(name, id)) {
                tile.colour = AIR;
            }
        }
    }

    /// Gives each tile that lacks a glyph a letter of its name, or else any that is free.
    pub fn complete_glyphs(&mut self) {
        let mut taken: FxHashSet<String> = self.tiles.iter().map(|tile| tile.glyph.clone()).collect();
        let (short, long): (Vec<_>, Vec<_>) = self
            .tiles
            .iter_mut()
            .filter(|tile| tile.glyph.is_empty())
            .partition(|tile| tile.name.graphemes(true).count() == 1);
        let mut spare = ('a'..='z')
            .chain('A'..='Z')
            .chain('0'..='9')
            .chain('\u{100}'..='\u{24f}')
            .chain('\u{4e00}'..='\u{9fff}')
            .map(String::from);
        for tile in short.into_iter().chain(long) {
            let initial = tile
                .name
                .graphemes(true)
                .next()
                .filter(|first| *first == tile.name || first.chars().all(char::is_alphabetic));
            let own = initial.into_iter().flat_map(|initial| [initial.to_owned(), initial.to_uppercase()]);
            let mut usable = own
                .filter(|glyph| glyph.graphemes(true).count() == 1 && !glyph.contains(char::is_control))
                .chain(&mut spare);
            tile.glyph = usable.find(|glyph| taken.insert(glyph.clone())).unwrap_or_default();
            tile.has_made_up_glyph = true;
        }
    }
}

impl std::ops::Index<TileId> for Tileset {
    type Output = Tile;

    fn index(&self, id: TileId) -> &Tile {
        &self.tiles[usize::from(id)]
    }
}

impl std::ops::IndexMut<TileId> for Tileset {
    fn index_mut(&mut self, id: TileId) -> &mut Tile {
        &mut self.tiles[usize::from(id)]
    }
}

/// A colour that suits a common name, or else one far from those of the tiles just before it.
fn default_colour(name: &str, id: TileId) -> Colour {
    let [red, green, blue] = match name.to_lowercase().as_str() {
        "water" | "sea" | "~" => [58, 124, 196],
        "sand" | "beach" => [230, 212, 154],
        "grass" => [124, 184, 92],
        "forest" | "tree" => [44, 108, 66],
        "wall" | "rock" | "#" => [58, 54, 70],
        "floor" | "." => [222, 212, 190],
        " " | "empty" => [244, 244, 240],
        _ => return Colour::distinct(id),
    };
    Colour([red, green, blue, 255])
}
