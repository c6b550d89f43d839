//! What a solved job gives.

use serde::{Deserialize, Serialize};
use wavemill_engine::{Map, TileId};

/// A finished map and what was placed on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The job's seed.
    pub seed: u64,
    /// The tiles.
    #[serde(with = "MapFields")]
    pub map: Map,
    /// The start, the goal and other things placed on the map.
    pub markers: Vec<Marker>,
    /// How many cells hold the filler.
    pub filled: usize,
    /// The sites, in rising order, at which the post-pass could not keep to the rules.
    pub broken: Vec<u32>,
    /// For a window on an endless world, the blocks that were solved for it.
    pub blocks: Blocks,
    /// For a recipe in stages, the coarse map and the rooms.
    pub layout: Option<Box<Layout>>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Map")]
struct MapFields {
    size: [usize; 3],
    tiles: Vec<TileId>,
}

/// The name of the marker at which a level begins.
pub const START: &str = "start";
/// The name of the marker at which a level ends.
pub const GOAL: &str = "goal";
/// With a number from 1 after it, the name of a key's marker.
pub const KEY: &str = "key";
/// With the same number after it, the name of the lock that the key opens.
pub const LOCK: &str = "lock";

/// For a name such as `key2` or `lock2`: [`KEY`] or [`LOCK`], and the number.
pub fn lock_number(name: &str) -> Option<(&'static str, u32)> {
    [KEY, LOCK].into_iter().find_map(|kind| {
        let digits = name.strip_prefix(kind).filter(|digits| !digits.starts_with(['0', '+']))?;
        Some((kind, digits.parse().ok()?))
    })
}

/// A named thing at a site.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    /// `start`, `goal`, or a name from the recipe.
    pub name: String,
    /// x, y and z.
    pub position: [usize; 3],
}

/// How many of a world's blocks lie under a window, and how many of those could not be solved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blocks {
    /// All the blocks that the window depends on.
    pub total: u64,
    /// Those that were left as background.
    pub background: u64,
}

impl Blocks {
    /// The share that was left as background.
    pub fn share(self) -> f64 {
        self.background as f64 / self.total.max(1) as f64
    }

    /// What to tell the user, if any block was left as background.
    pub fn warning(self) -> Option<String> {
        let Self { total, background } = self;
        (background > 0).then(|| {
            format!(
                "{background} of {total} blocks ({:.1}%) could not be solved and show the world's repeating \
                 background; the map is valid, and a higher --budget may solve more",
                100.0 * self.share()
            )
        })
    }
}

/// How a map in stages was laid out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// The coarse map, in the tiles of the layout's own source.
    pub coarse: Level,
    /// The rooms, which cover the finished map without overlapping.
    pub rooms: Vec<Room>,
}

/// A rectangle of a map in stages that one source filled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// The x and y of its top left tile.
    pub corner: [usize; 2],
    /// Its width and height in tiles.
    pub size: [usize; 2],
    /// Its own layout, if its source has stages too.
    pub layout: Option<Box<Layout>>,
}
