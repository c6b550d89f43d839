//! Walking on a finished map: where one can stand, which regions that makes, and how far things are.
//!
//! A walk follows the grid's horizontal wrap, and crosses only edges that both tiles open. In 3D a
//! walker stands in a walkable cell on the map's floor or above one that is not walkable, and may
//! climb one level in a step if the cell above the lower place is walkable too.

mod bits;
mod ground;
mod regions;
mod routes;

use wavemill_engine::{Grid, Map};

use ground::Ground;
pub use regions::Regions;
pub use routes::Routes;

use crate::demands::End;
use crate::formats::Native;
use crate::{Error, Generator, Level, Result, Tileset};

/// The name of the marker at which a level begins.
pub const START: &str = "start";
/// The name of the marker at which a level ends.
pub const GOAL: &str = "goal";

/// Walks on one map after another, reusing its memory. Each part is worked out when first asked for.
#[derive(Clone)]
pub struct Walk {
    ground: Ground,
    regions: Regions,
    routes: Routes,
    has_regions: bool,
    has_routes: bool,
}

impl Walk {
    pub fn new(grid: Grid, tileset: &Tileset) -> Self {
        let (regions, routes) = Default::default();
        Self { ground: Ground::new(grid, tileset), regions, routes, has_regions: false, has_routes: false }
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

    pub fn regions(&mut self) -> &Regions {
        if !std::mem::replace(&mut self.has_regions, true) {
            self.regions.read(&self.ground);
        }
        &self.regions
    }

    pub fn routes(&mut self) -> &mut Routes {
        if !std::mem::replace(&mut self.has_routes, true) {
            self.routes.read(&self.ground);
        }
        &mut self.routes
    }

    /// Two sites far apart in the largest region, and the steps between them.
    pub fn across(&mut self) -> Option<([usize; 2], u32)> {
        let regions = self.regions();
        let within = regions.first_site(regions.largest()?);
        Some(self.routes().far_apart(within))
    }
}

/// The sites of a level's start and goal, where the recipe has a `path`: its first and last end. Of
/// several sites with an end's tile, the start takes the first and the goal the last.
pub fn path_ends(generator: &Generator, level: &Level) -> Option<[usize; 2]> {
    let (ends, tiles) = (generator.demands().paths().next()?, &level.map.tiles);
    let site = |end: &End, is_goal: bool| match end {
        End::Site(site) => Some(*site),
        End::Tiles(wanted) if is_goal => tiles.iter().rposition(|tile| wanted.contains(tile)),
        End::Tiles(wanted) => tiles.iter().position(|tile| wanted.contains(tile)),
    };
    // In 3D an end may be in mid-air, and the walker lands below it.
    let layer = level.map.size[0] * level.map.size[1];
    let fall = |site: &usize| site.checked_sub(layer).filter(|&below| generator.tileset()[tiles[below]].walkable);
    let landing = |site| std::iter::successors(site, fall).last();
    Some([landing(site(ends.first()?, false))?, landing(site(ends.last()?, true))?])
}

/// Refuses `what`, which needs a walk, if no tile is walkable.
pub fn require_walkable(tileset: &Tileset, what: &str) -> Result<()> {
    let refuse = || {
        Error::input(format!("`{what}` needs walkable tiles, and this source names none"))
.help(match tileset.native {
 Native::Tiled(_) => "name what blocks a walk with --blocking NAME (a layer, class, property or terrain), or call that layer `Collision`",
 _ => "add --walkable TILE for each tile that a walk may stand on",
})
    };
    tileset.has_walkable().then_some(()).ok_or_else(refuse)
}
