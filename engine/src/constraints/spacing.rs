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
    is_placed: Vec<bool>,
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
            is_placed: Vec::new(),
            near: Vec::new(),
            pending: Vec::new(),
        });
        Self { guards: guards.collect(), radius: distance.saturating_sub(1) }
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
            let placed = wave.must(site, &self.placed);
            if std::mem::replace(&mut self.is_placed[site], placed) == placed {
                continue;
            }
            let mut visited = 0;
            each_within(wave.grid(), site, radius, |other| {
                visited += 1;
                let near = &mut self.near[other];
                *near = if placed { *near + 1 } else { *near - 1 };
                if placed && *near == 1 {
                    self.pending.push(other as u32);
                }
            });
            wave.spend(visited / 8);
        }
        let sites = changed.chain(self.pending.iter().map(|&site| site as usize));
        sites.filter(|&site| self.near[site] > 0).try_for_each(|site| wave.ban(site, &self.barred))?;
        self.pending.clear();
        Ok(())
    }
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
            guard.is_placed.clear();
            guard.is_placed.resize(sites, false);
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
