//! What metrics share about one level: each fact is worked out once, and only if it is asked for.

use std::sync::Arc;

use wavemill_engine::{Grid, TileId};

use crate::analysis::platformer::Platforms;
use crate::analysis::walk::{Regions, Routes, Walk};
use crate::tiles::{Level, Tileset};

/// Up to this many tiles, a vector pass for each beats one pass that adds to a table.
const FEW_TILES: usize = 10;

/// The grid and the tiles that the levels of one generator have in common.
pub struct Setting {
    pub(super) grid: Grid,
    pub(super) tileset: Tileset,
}

impl Setting {
    /// The shape of the maps.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The tiles.
    pub fn tileset(&self) -> &Tileset {
        &self.tileset
    }
}

/// The memory that surveys reuse.
pub struct Scratch {
    setting: Arc<Setting>,
    counts: Vec<u32>,
    walk: Option<Walk>,
    platforms: Option<Platforms>,
}

impl Scratch {
    pub fn new(setting: &Arc<Setting>) -> Self {
        let platforms = Platforms::new(&setting.tileset);
        Self { setting: setting.clone(), counts: vec![0; setting.tileset.tiles.len()], walk: None, platforms }
    }

    pub fn survey<'a>(&'a mut self, level: &'a Level) -> Survey<'a> {
        let Self { setting, counts, walk, platforms } = self;
        Survey {
            level,
            generator: setting,
            counts,
            walk,
            platforms,
            counted: false,
            walked: false,
            has_platforms: false,
        }
    }
}

/// A level being measured.
pub struct Survey<'a> {
    /// The level.
    pub level: &'a Level,
    /// The grid and the tiles of the generator that made it.
    pub generator: &'a Setting,
    counts: &'a mut [u32],
    walk: &'a mut Option<Walk>,
    platforms: &'a mut Option<Platforms>,
    counted: bool,
    walked: bool,
    has_platforms: bool,
}

impl Survey<'_> {
    /// How many sites hold each tile.
    pub fn tile_counts(&mut self) -> &[u32] {
        if !std::mem::replace(&mut self.counted, true) {
            count(&self.level.map.tiles, self.counts);
        }
        self.counts
    }

    /// The walkable regions.
    pub fn regions(&mut self) -> &Regions {
        self.walk().regions()
    }

    /// The steps that a walker can take, and distances along them.
    pub fn routes(&mut self) -> &mut Routes {
        self.walk().routes()
    }

    /// The walks under gravity, if the level is a platformer's.
    pub fn platforms(&mut self) -> Option<&mut Platforms> {
        let platforms = self.platforms.as_mut()?;
        if !std::mem::replace(&mut self.has_platforms, true) {
            platforms.read(&self.level.map);
        }
        Some(platforms)
    }

    pub(super) fn walk(&mut self) -> &mut Walk {
        let walk = self.walk.get_or_insert_with(|| Walk::new(*self.generator.grid(), self.generator.tileset()));
        if !std::mem::replace(&mut self.walked, true) {
            walk.read(&self.level.map);
        }
        walk
    }
}

fn count(tiles: &[TileId], counts: &mut [u32]) {
    counts.fill(0);
    if counts.len() > FEW_TILES {
        return tiles.iter().for_each(|&tile| counts[usize::from(tile)] += 1);
    }
    // Blocks short enough for a 16-bit sum, which takes the fewest vectors.
    for block in tiles.chunks(1 << 12) {
        for (id, count) in (0..).zip(counts.iter_mut()) {
            *count += u32::from(block.iter().fold(0u16, |sum, &tile| sum.wrapping_add(u16::from(tile == id))));
        }
    }
}
