//! Tiles of one set keep their distance from those of another.
//!
//! Invariant: `near` counts, for each site, the other sites too close to it that must be of a set.

use std::sync::Arc;

use super::{Conflict, Constraint};
use crate::{Grid, Lattice, Rules, TileId, TileMask, Wave};

/// Tiles of one set keep their distance from those of another, or from each other. Distance is the
/// number of steps between neighbours, across an edge that wraps if that is shorter.
#[derive(Clone)]
pub struct Spacing {
    /// One for each way round, or one in all if the sets are the same.
    guards: Vec<Guard>,
    radius: usize,
}

/// Keeps `barred` away from `placed`.
#[derive(Clone)]
struct Guard {
    placed: Arc<TileMask>,
    barred: Arc<TileMask>,
    /// See [`Spacing::with_large_tiles`]. Empty if there are none.
    parts: Arc<[[[usize; 3]; 2]]>,
    /// At each site that must be `placed`, its tile, or 0 where that does not matter.
    standing: Vec<Option<TileId>>,
    near: Vec<u32>,
    /// Sites that have come too close to one, and have not been barred yet.
    pending: Vec<u32>,
}

impl Spacing {
    /// Each site that holds one of `first` is at least `distance` from any other that holds one of `second`.
    pub fn new(rules: &Rules, first: &[TileId], second: &[TileId], distance: usize) -> Self {
        let mask = |tiles: &[TileId]| Arc::new(rules.mask(tiles.iter().copied()));
        let guards = [(first, second), (second, first)].into_iter().take(if first == second { 1 } else { 2 });
        let guards = guards.map(|(placed, barred)| Guard {
            placed: mask(placed),
            barred: mask(barred),
            parts: Arc::default(),
            standing: Vec::new(),
            near: Vec::new(),
            pending: Vec::new(),
        });
        Self { guards: guards.collect(), radius: distance.saturating_sub(1) }
    }

    /// Lets the cells of one large tile be close to each other. For each tile, `parts` has its offset in the
    /// box that it is a part of, and that box's size.
    pub fn with_large_tiles(mut self, parts: &[[[usize; 3]; 2]]) -> Self {
        for guard in &mut self.guards {
            guard.parts = parts.into();
        }
        self
    }
}

impl Guard {
    fn check(
        &mut self,
        wave: &mut Wave,
        radius: usize,
        changed: impl Iterator<Item = usize> + Clone,
    ) -> Result<(), Conflict> {
        for site in changed.clone() {
            let now = match wave.must(site, &self.placed) {
                false => None,
                true if self.parts.is_empty() => Some(0),
                true => wave.tile(site),
            };
            let before = std::mem::replace(&mut self.standing[site], now);
            if before == now {
                continue;
            }
            if let Some(tile) = before {
                self.tell_around(wave, site, radius, tile, -1);
            }
            if let Some(tile) = now {
                self.tell_around(wave, site, radius, tile, 1);
            }
        }
        let sites = changed.chain(self.pending.iter().map(|&site| site as usize));
        sites.filter(|&site| self.near[site] > 0).try_for_each(|site| wave.ban(site, &self.barred))?;
        self.pending.clear();
        Ok(())
    }

    /// Adds `change` to the count of each site that is too close to the tile at `site`.
    fn tell_around(&mut self, wave: &mut Wave, site: usize, radius: usize, tile: TileId, change: i32) {
        let grid = wave.grid();
        let part = self.parts.get(usize::from(tile));
        let mut visited = 0;
        each_within(grid, site, radius, |other| {
            visited += 1;
            if part.is_some_and(|&part| is_same_tile(grid, site, part, other)) {
                return;
            }
            let near = &mut self.near[other];
            *near = near.wrapping_add_signed(change);
            if change > 0 && *near == 1 {
                self.pending.push(other as u32);
            }
        });
        wave.spend(visited / 8);
    }
}

/// Whether `other` lies in the box of which `site` holds the part at `offset`.
fn is_same_tile(grid: &Grid, site: usize, [offset, size]: [[usize; 3]; 2], other: usize) -> bool {
    let from = grid.position(site);
    let to = grid.position(other);
    (0..3).all(|axis| {
        let steps = (to[axis] + offset[axis]) as isize - from[axis] as isize;
        let steps = if grid.wrap()[axis] { steps.rem_euclid(grid.size()[axis] as isize) } else { steps };
        (0..size[axis] as isize).contains(&steps)
    })
}

/// Visits each other site within `radius` steps, once.
fn each_within(grid: &Grid, site: usize, radius: usize, mut visit: impl FnMut(usize)) {
    let (centre, size, wrap) = (grid.position(site), grid.size(), grid.wrap());
    // Each coordinate within `reach` on an axis, with the steps that are then left.
    let line = |axis: usize, reach: usize| {
        let (at, side) = (centre[axis], size[axis]);
        let (back, on) = if wrap[axis] { ((side - 1) / 2, side / 2) } else { (at, side - 1 - at) };
        (at + side - back.min(reach)..at + side + on.min(reach) + 1).map(move |far| {
            let once = if far >= side { far - side } else { far };
            (if once >= side { once - side } else { once }, reach - far.abs_diff(at + side))
        })
    };
    if let Lattice::Hex(stagger) = grid.lattice() {
        let (across, along) = (stagger.axis(), 1 - stagger.axis());
        let side = size[along] as isize;
        for (number, left) in line(across, radius) {
            // In half cells: how far the line is moved from the site's own, and how far the steps reach along it.
            let moved = isize::from(stagger.is_moved(number)) - isize::from(stagger.is_moved(centre[across]));
            let reach = radius.saturating_add(left).min(4 * size[along]) as isize;
            let first = centre[along] as isize - (reach + moved) / 2;
            let end = centre[along] as isize + (reach - moved) / 2 + 1;
            let mut at = centre;
            at[across] = number;
            for place in if wrap[along] { first..end.min(first + side) } else { first.max(0)..end.min(side) } {
                at[along] = place.rem_euclid(side) as usize;
                if at != centre {
                    visit(grid.site(at));
                }
            }
        }
        return;
    }
    for (z, left) in line(2, radius) {
        for (y, left) in line(1, left) {
            let row = grid.site([0, y, z]);
            line(0, left).map(|(x, _)| row + x).filter(|&other| other != site).for_each(&mut visit);
        }
    }
}

impl Constraint for Spacing {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let sites = wave.grid().sites();
        self.guards.iter_mut().try_for_each(|guard| {
            guard.pending.clear();
            guard.standing.clear();
            guard.standing.resize(sites, None);
            guard.near.clear();
            guard.near.resize(sites, 0);
            guard.check(wave, self.radius, 0..sites)
        })
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let changed = changed.iter().map(|&site| site as usize);
        self.guards.iter_mut().try_for_each(|guard| guard.check(wave, self.radius, changed.clone()))
    }
}
