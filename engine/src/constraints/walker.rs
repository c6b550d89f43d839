//! The graph of a walk: its nodes are the sites where a walker stands, and its edges are steps.
//!
//! On a flat map a walker stands on any walkable tile, and a way is a [`Direction`]. In 3D it stands in
//! a walkable cell on the map's floor or above one that is not walkable, and each of the four
//! directions has three ways: level, and a climb up or down, which needs room above its lower end.

use std::sync::{Arc, OnceLock};

use super::network::{Neighbours, Network, Sides};
use super::{Conflict, Passage};
use crate::grid::positions;
use crate::{Direction, Grid, Wave, bits};

/// The directions of a walk in 3D.
const COMPASS: usize = 4;
/// How far each way rises in 3D.
const RISES: [isize; 3 * COMPASS] = [0, 0, 0, 0, 1, -1, 1, -1, -1, 1, -1, 1];
/// The ways that rise, and all ways in one direction, as bits.
const UPWARD: u16 = 0b1010_0101_0000;
const EACH_RISE: u16 = 0b0001_0001_0001;

/// Reads the graph of a walk from a wave.
#[derive(Clone)]
pub struct Walker {
    pub passage: Passage,
    /// Made for the first wave, and shared by all copies.
    neighbours: Arc<OnceLock<Neighbours>>,
}

/// The sites in one level, if the map is in 3D.
#[inline]
fn layer(grid: &Grid) -> Option<usize> {
    (grid.axes() == 3).then(|| grid.size()[0] * grid.size()[1])
}

#[inline]
fn below(grid: &Grid, site: usize) -> Option<usize> {
    site.checked_sub(layer(grid)?)
}

#[inline]
fn above(grid: &Grid, site: usize) -> Option<usize> {
    Some(site + layer(grid)?).filter(|&above| above < grid.sites())
}

/// The directions in which a walker steps.
fn directions(grid: &Grid) -> &'static [Direction] {
    if grid.axes() == 3 { &Direction::ALL[..COMPASS] } else { grid.directions() }
}

pub fn direction(grid: &Grid, way: usize) -> Direction {
    Direction::ALL[way % directions(grid).len()]
}

/// The sites whose sides depend on the tile at this one.
#[inline]
pub fn affected(grid: &Grid, site: usize) -> impl Iterator<Item = usize> + Clone + use<> {
    std::iter::once(site).chain(column(grid, site))
}

/// The sites below and above this one. A flat map has none.
#[inline]
pub fn column(grid: &Grid, site: usize) -> impl Iterator<Item = usize> + Clone + use<> {
    below(grid, site).into_iter().chain(above(grid, site))
}

/// The sites that a value chosen at `site` covers, each with its offset in the value.
fn footprint(wave: &Wave, site: usize) -> impl Iterator<Item = (usize, usize)> {
    let corner = wave.grid().position(site);
    let offsets = positions(wave.rules().footprint()).enumerate();
    offsets.filter_map(move |(offset, at)| Some((wave.grid().shifted(corner, at.map(|at| at as isize))?, offset)))
}

/// False if deciding the site's cell cannot cut the witness there.
#[inline]
pub fn may_cut(network: &Network, wave: &Wave, site: usize) -> bool {
    let decides_more = wave.grid().axes() == 3 || wave.rules().footprint() != [1; 3];
    decides_more || network.links(site) & !network.sides(site).must != 0
}

impl Walker {
    pub fn new(passage: Passage) -> Self {
        Self { passage, neighbours: Arc::default() }
    }

    pub fn neighbours(&self, grid: &Grid) -> &Neighbours {
        self.neighbours.get_or_init(|| {
            let Some(layer) = layer(grid) else {
                return Neighbours::new(grid.sites(), grid.directions().len(), |site, way| {
                    grid.neighbour(site, Direction::ALL[way])
                });
            };
            Neighbours::new(grid.sites(), RISES.len(), |site, way| {
                let next = grid.neighbour(site, direction(grid, way))?.checked_add_signed(RISES[way] * layer as isize);
                next.filter(|&next| next < grid.sites())
            })
        })
    }

    /// Whether a walker may and must stand at the site, and the ways in which it may and must leave.
    #[inline]
    pub fn sides(&self, wave: &Wave, site: usize) -> Sides {
        let tile = self.passage.sides(wave, site);
        let grid = wave.grid();
        if grid.axes() < 3 || !tile.is_possible() {
            return tile;
        }
        let walkable =
            |site: Option<usize>| site.map_or((false, false), |site| wave.may_and_must(site, &self.passage.walkable));
        let (may_fall, must_fall) = walkable(below(grid, site));
        let (may_climb, must_climb) = walkable(above(grid, site));
        let ways = |tile: u16, falls: bool, climbs: bool| {
            let level = tile & ((1 << COMPASS) - 1);
            let ways = (level * EACH_RISE) | (tile & Sides::NODE);
            match (falls, climbs) {
                (true, _) => 0,
                (false, true) => ways,
                (false, false) => ways & !UPWARD,
            }
        };
        Sides { may: ways(tile.may, must_fall, may_climb), must: ways(tile.must, may_fall, must_climb) }
    }

    /// A site whose tile leaves this one's sides in doubt, if they are.
    pub fn undecided(&self, wave: &Wave, site: usize) -> Option<usize> {
        let tile = self.passage.sides(wave, site);
        if tile.may != tile.must {
            return Some(site);
        }
        column(wave.grid(), site).find(|&site| wave.may_and_must(site, &self.passage.walkable) == (true, false))
    }

    /// Makes the site a place to stand.
    pub fn require(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        wave.keep(site, &self.passage.walkable)?;
        below(wave.grid(), site).map_or(Ok(()), |below| wave.ban(below, &self.passage.walkable))
    }

    /// Makes the site no place to stand, unless that can still be done in either of two ways.
    pub fn forbid(&self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let walkable = &self.passage.walkable;
        match below(wave.grid(), site) {
            Some(below) if wave.may(below, walkable) && wave.must(site, walkable) => wave.keep(below, walkable),
            Some(below) if wave.may(below, walkable) => Ok(()),
            _ => wave.ban(site, walkable),
        }
    }

    /// The conflict of a step that is needed and cannot be taken.
    pub fn blocked(&self, wave: &Wave, site: usize, way: usize, firm: bool) -> Conflict {
        Conflict { site, mend: Some(self.passage.open(direction(wave.grid(), way)).clone()), firm }
    }

    /// Multiplies by `penalty` the odds of each value at `site` that would cut the witness.
    pub fn spare(&self, network: &Network, wave: &Wave, site: usize, penalty: f64, odds: &mut [(usize, f64)]) {
        let grid = wave.grid();
        for (site, offset) in footprint(wave, site) {
            let links = network.links(site);
            let is_floor = above(grid, site).is_some_and(|above| network.links(above) != 0);
            let is_headroom = below(grid, site).is_some_and(|below| network.links(below) & UPWARD != 0);
            if links == 0 && !is_floor && !is_headroom {
                continue;
            }
            for (value, odds) in odds.iter_mut() {
                let tile = wave.rules().tiles_of(*value)[offset];
                let is_closed = |way: usize| !self.passage.open(direction(grid, way)).contains(tile);
                let is_misplaced = if self.passage.walkable.contains(tile) { is_floor } else { is_headroom };
                if is_misplaced || bits::ones(links.into()).any(is_closed) {
                    *odds = (*odds * penalty).max(1e-100);
                }
            }
        }
    }
}
