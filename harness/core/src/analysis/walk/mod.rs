//! Walking on a finished map: where one can stand, which regions that makes, and how far things are.
//!
//! A walk follows the grid's horizontal wrap, and crosses only edges that both tiles open. In 3D a
//! walker stands in a walkable cell on the map's floor or above one that is not walkable, and may
//! climb one level in a step if the cell above the lower place is walkable too.

mod bits;
mod diameter;
mod ground;
mod regions;
mod routes;

use wavemill_engine::{Grid, Map};

use self::diameter::Diameter;
use self::ground::Ground;
pub use self::regions::Regions;
pub use self::routes::{FAR, Routes};
use crate::base::{Error, Result};
use crate::constraints::End;
use crate::model::open_sides::require_known_sides;
use crate::tiles::Tileset;
pub use crate::tiles::level::{GOAL, START};

/// The most searches for two sites that are far apart. Only a region that wraps or is a ring needs more to be sure.
const MAX_SEARCHES: usize = 64;

/// Walks on one map after another, reusing its memory. Each part is worked out when first asked for.
#[derive(Clone)]
pub struct Walk {
    ground: Ground,
    regions: Regions,
    routes: Routes,
    diameter: Diameter,
    has_regions: bool,
    has_routes: bool,
}

impl Walk {
    /// Walks on maps of this shape and these tiles.
    pub fn new(grid: Grid, tileset: &Tileset) -> Self {
        let (regions, routes, diameter) = Default::default();
        Self { ground: Ground::new(grid, tileset), regions, routes, diameter, has_regions: false, has_routes: false }
    }

    /// Turns to another map.
    pub fn read(&mut self, map: &Map) {
        self.ground.read(&map.tiles);
        (self.has_regions, self.has_routes) = (false, false);
    }

    /// Whether there is exactly one region.
    pub fn is_connected(&mut self) -> bool {
        self.regions().sizes().len() == 1
    }

    /// The regions of the map that was last read.
    pub fn regions(&mut self) -> &Regions {
        if !std::mem::replace(&mut self.has_regions, true) {
            self.regions.read(&self.ground);
        }
        &self.regions
    }

    /// The routes over the map that was last read.
    pub fn routes(&mut self) -> &mut Routes {
        if !std::mem::replace(&mut self.has_routes, true) {
            self.routes.read(&self.ground);
        }
        &mut self.routes
    }

    /// Two sites far apart in the largest region, and the steps between them, in time proportional to the map.
    pub fn across(&mut self) -> Option<([usize; 2], u32)> {
        self.farthest_pair(MAX_SEARCHES)
    }

    /// The steps between the two sites of the largest region that are farthest apart.
    pub fn diameter(&mut self) -> Option<u32> {
        self.farthest_pair(usize::MAX).map(|(_, steps)| steps)
    }

    fn farthest_pair(&mut self, max_searches: usize) -> Option<([usize; 2], u32)> {
        let regions = self.regions();
        let within = regions.first_site(regions.largest()?);
        self.routes();
        Some(self.diameter.find(&mut self.routes, within, max_searches))
    }
}

/// The sites of a map's start and goal: the first and last end of a path. Of several sites with an
/// end's tile, the start takes the first and the goal the last.
pub fn path_ends(ends: &[End], tileset: &Tileset, map: &Map) -> Option<[usize; 2]> {
    let tiles = &map.tiles;
    let site = |end: &End, is_goal: bool| match end {
        End::Site(site) => Some(*site),
        End::Tiles(wanted) if is_goal => tiles.iter().rposition(|tile| wanted.contains(tile)),
        End::Tiles(wanted) => tiles.iter().position(|tile| wanted.contains(tile)),
    };
    // In 3D an end may be in mid-air, and the walker lands below it.
    let layer = map.size[0] * map.size[1];
    let fall = |site: &usize| site.checked_sub(layer).filter(|&below| tileset[tiles[below]].walkable);
    let landing = |site| std::iter::successors(site, fall).last();
    Some([landing(site(ends.first()?, false))?, landing(site(ends.last()?, true))?])
}

/// Refuses `what`, which needs a walk, if no tile is walkable or it is not known where one leads.
pub fn require_walkable(tileset: &Tileset, what: &str) -> Result<()> {
    if tileset.platformer.is_some() {
        let error = Error::input(format!("`{what}` needs steps that can be taken back, and a platformer's cannot"));
        return Err(error.help("leave it out, or leave out --move platformer"));
    }
    if tileset.has_walkable() {
        return require_known_sides(tileset);
    }
    Err(Error::input(format!("`{what}` needs walkable tiles, and this source names none"))
        .help(tileset.walkable_help()))
}
