//! Tiles of one set keep their distance from those of another.
//!
//! Invariant: a site that may be `barred` is in `doubtful`, or else in `distant` and too close to no site
//! in `occupied`. A site leaves `distant` as it is barred, so a large distance costs no more than a small one.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::site_set::SiteSet;
use super::{Conflict, Constraint};
use crate::{Grid, Rules, TileId, TileMask, Wave};

/// Looking at this many boxes of a [`SiteSet`] counts as a step.
const BOXES_PER_STEP: usize = 16;

/// Tiles of one set keep their distance from those of another, or from each other. Distance is the
/// number of steps between neighbours, across an edge that wraps if that is shorter.
#[derive(Clone)]
pub struct Spacing {
    /// One for each way round, or one in all if the sets are the same.
    guards: Vec<Guard>,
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
    /// The sites that have a `standing` tile.
    occupied: SiteSet,
    distant: SiteSet,
    doubtful: Vec<usize>,
}

impl Spacing {
    /// Each site that holds one of `first` is at least `distance` from any other that holds one of `second`.
    pub fn new(rules: &Rules, first: &[TileId], second: &[TileId], distance: usize) -> Self {
        let radius = distance.saturating_sub(1);
        let mask = |tiles: &[TileId]| Arc::new(rules.mask(tiles.iter().copied()));
        let guards = [(first, second), (second, first)].into_iter().take(if first == second { 1 } else { 2 });
        let guards = guards.map(|(placed, barred)| Guard {
            placed: mask(placed),
            barred: mask(barred),
            parts: Arc::default(),
            standing: Vec::new(),
            occupied: SiteSet::new(radius),
            distant: SiteSet::new(radius),
            doubtful: Vec::new(),
        });
        Self { guards: guards.collect() }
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
    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        let grid = *wave.grid();
        self.doubtful.clear();
        self.standing.clear();
        self.standing.resize(grid.sites(), None);
        self.occupied.reset(&grid);
        self.distant.reset(&grid);
        for site in 0..grid.sites() {
            self.distant.set(&grid, site, wave.may(site, &self.barred));
        }
        self.check(wave, 0..grid.sites())
    }

    fn check(&mut self, wave: &mut Wave, changed: impl Iterator<Item = usize>) -> Result<(), Conflict> {
        let grid = *wave.grid();
        let mut too_close = Vec::new();
        let mut arrived = Vec::new();
        for site in changed {
            if !wave.may(site, &self.barred) {
                self.distant.set(&grid, site, false);
            } else if !self.distant.contains(site) {
                self.doubtful.push(site);
            }
            let now = match wave.must(site, &self.placed) {
                false => None,
                true if self.parts.is_empty() => Some(0),
                true => wave.tile(site),
            };
            if std::mem::replace(&mut self.standing[site], now) != now {
                self.occupied.set(&grid, site, now.is_some());
                arrived.extend(now.map(|_| site));
            }
        }
        for site in arrived {
            self.take_distant(&grid, site, &mut too_close);
        }
        self.doubtful.sort_unstable();
        self.doubtful.dedup();
        while let Some(site) = self.doubtful.pop() {
            if !wave.may(site, &self.barred) {
                continue;
            }
            match self.is_too_close(&grid, site) {
                true => too_close.push(site),
                false => self.distant.set(&grid, site, true),
            }
        }
        wave.spend((self.occupied.take_work() + self.distant.take_work()) / BOXES_PER_STEP);

        too_close.sort_unstable();
        let banned = too_close.iter().try_for_each(|&site| wave.ban(site, &self.barred));
        if banned.is_err() {
            // Recovery may remove what they are too close to, and leave them as they are.
            self.doubtful = too_close;
        }
        banned
    }

    /// Moves to `too_close` the sites that were distant until the tile at `site` came.
    fn take_distant(&mut self, grid: &Grid, site: usize, too_close: &mut Vec<usize>) {
        let first = too_close.len();
        let part = self.standing[site].and_then(|tile| self.parts.get(usize::from(tile)));
        let _ = self.distant.each_within(grid, site, |other| {
            if !is_same_tile(grid, site, part, other) {
                too_close.push(other);
            }
            ControlFlow::Continue(())
        });
        for &other in &too_close[first..] {
            self.distant.set(grid, other, false);
        }
    }

    fn is_too_close(&mut self, grid: &Grid, site: usize) -> bool {
        let found = self.occupied.each_within(grid, site, |other| {
            let part = self.standing[other].and_then(|tile| self.parts.get(usize::from(tile)));
            if is_same_tile(grid, other, part, site) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        found.is_break()
    }
}

/// Whether `other` is `site`, or lies in the box of which `site` holds this part.
fn is_same_tile(grid: &Grid, site: usize, part: Option<&[[usize; 3]; 2]>, other: usize) -> bool {
    let Some([offset, size]) = part else { return other == site };
    let from = grid.position(site);
    let to = grid.position(other);
    (0..3).all(|axis| {
        let steps = (to[axis] + offset[axis]) as isize - from[axis] as isize;
        let steps = if grid.wrap()[axis] { steps.rem_euclid(grid.size()[axis] as isize) } else { steps };
        (0..size[axis] as isize).contains(&steps)
    })
}

impl Constraint for Spacing {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        self.guards.iter_mut().try_for_each(|guard| guard.start(wave))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        let changed = changed.iter().map(|&site| site as usize);
        self.guards.iter_mut().try_for_each(|guard| guard.check(wave, changed.clone()))
    }
}
