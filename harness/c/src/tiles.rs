//! A generator's tiles, laid out for C.

use std::ffi::c_char;

use wavemill_core::Tileset;
use wavemill_core::engine::{Lattice, Stagger};
use wavemill_core::tiles::Native;

use crate::strings::{Strings, start_of};

/// The shape of the cells. Of hexagons, every other row is moved to the east, or every other column to the south.
#[repr(C)]
pub enum WavemillGrid {
    Square = 0,
    HexOddRows = 1,
    HexEvenRows = 2,
    HexOddColumns = 3,
    HexEvenColumns = 4,
}

impl From<Lattice> for WavemillGrid {
    fn from(lattice: Lattice) -> Self {
        match lattice {
            Lattice::Square => Self::Square,
            Lattice::Hex(Stagger::OddRows) => Self::HexOddRows,
            Lattice::Hex(Stagger::EvenRows) => Self::HexEvenRows,
            Lattice::Hex(Stagger::OddColumns) => Self::HexOddColumns,
            Lattice::Hex(Stagger::EvenColumns) => Self::HexEvenColumns,
        }
    }
}

/// What a tile's number stands for.
#[repr(C)]
pub struct WavemillTile {
    pub name: *const c_char,
    /// Its character in a text file.
    pub glyph: *const c_char,
    /// The other names that select it.
    pub tags: *const *const c_char,
    pub tag_count: usize,
    /// Its Tiled gid on each of the generator's layers, with Tiled's flip bits. 0 is an empty cell.
    pub gids: *const u32,
    /// Red, green, blue and alpha. It is made up if the tile's image is missing.
    pub colour: [u8; 4],
    pub walkable: bool,
}

/// One tileset of a Tiled map.
#[repr(C)]
pub struct WavemillTileset {
    pub name: *const c_char,
    /// The gid of its first tile.
    pub first_gid: u32,
}

/// The arrays that a generator's fields point into.
#[derive(Default)]
pub struct TileTables {
    pub tiles: Vec<WavemillTile>,
    pub layers: Vec<*const c_char>,
    pub tilesets: Vec<WavemillTileset>,
    gids: Vec<Vec<u32>>,
    strings: Strings,
}

impl TileTables {
    pub fn new(tileset: &Tileset) -> Self {
        let mut tables = Self::default();
        let Self { tiles, layers, tilesets, gids, strings } = &mut tables;
        if let Native::Tiled(layout) = &tileset.native {
            layers.extend(layout.layers().iter().map(|name| strings.add(name)));
            gids.extend(tileset.iter().map(|(id, _)| layout.gids(id)));
            for (name, first_gid) in layout.tilesets() {
                tilesets.push(WavemillTileset { name: strings.add(name), first_gid });
            }
        }
        for (id, tile) in tileset.tiles.iter().enumerate() {
            let tags = tile.tags();
            tiles.push(WavemillTile {
                name: strings.add(&tile.name),
                glyph: strings.add(&tile.glyph),
                tags: strings.add_list(&tags),
                tag_count: tags.len(),
                gids: gids.get(id).map_or(std::ptr::null(), |gids| start_of(gids)),
                colour: tile.colour.0,
                walkable: tile.walkable,
            });
        }
        tables
    }
}
