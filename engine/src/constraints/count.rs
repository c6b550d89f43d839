//! The number of sites that hold some tiles lies between two bounds.
//!
//! Invariant: `open` lists the sites that may yet go either way, so reaching a bound costs only as
//! much as it decides.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::pace::Pace;
use super::{Conflict, Constraint};
use crate::{Random, Rules, TileId, TileMask, Wave};

/// In `places`, for sites that are not open.
const COUNTED: u32 = u32::MAX;
const PASSED_OVER: u32 = u32::MAX - 1;

/// The number of sites that hold some tiles lies between two bounds.
///
/// It also steers decisions, so that the tiles are spread over the map.
#[derive(Clone)]
pub struct Count {
    tiles: Arc<TileMask>,
    min: usize,
    max: usize,
    pace: Pace,
    counted: usize,
    open: Vec<u32>,
    /// Each site's index in `open`, or else how it went.
    places: Vec<u32>,
    /// The sites that were open when the attempt began, which are all that repair can change.
    free: Vec<u32>,
    conflicts: u64,
}

impl Count {
    /// The number of sites that hold one of `tiles` is within `bounds`.
    pub fn new(rules: &Rules, tiles: &[TileId], bounds: RangeInclusive<usize>) -> Self {
        let tiles = Arc::new(rules.mask(tiles.iter().copied()));
        let (pace, (min, max)) = (Pace::new(rules, &tiles), bounds.into_inner());
        Self { tiles, min, max, pace, counted: 0, open: Vec::new(), places: Vec::new(), free: Vec::new(), conflicts: 0 }
    }

    #[inline]
    fn read(&mut self, wave: &Wave, site: usize) {
        let old = self.places[site];
        self.places[site] = match wave.may_and_must(site, &self.tiles) {
            (true, false) if old < PASSED_OVER => return,
            (true, false) => {
                self.open.push(site as u32);
                self.open.len() as u32 - 1
            }
            (_, true) => COUNTED,
            _ => PASSED_OVER,
        };
        self.counted = self.counted + usize::from(self.places[site] == COUNTED) - usize::from(old == COUNTED);
        if old < PASSED_OVER {
            self.open.swap_remove(old as usize);
            if let Some(&moved) = self.open.get(old as usize) {
                self.places[moved as usize] = old;
            }
        }
    }

    /// A site that went the wrong way. No place is more to blame than another, so it is drawn at
    /// random, and if possible beside a site that went the right way, where the rules let it turn.
    fn culprit(&mut self, wave: &mut Wave, wrong: u32, last: usize) -> usize {
        self.conflicts += 1;
        let (mut random, grid) = (Random::new(last as u64, self.conflicts), *wave.grid());
        let is_wrong = |&site: &usize| self.places[site] == wrong;
        let is_at_rim = |&site: &usize| {
            grid.directions().iter().filter_map(|&way| grid.neighbour(site, way)).any(|next| !is_wrong(&next))
        };
        let mut tried = 0;
        let mut drawn = (0..self.free.len()).map(|_| {
            tried += 1;
            self.free[random.below(self.free.len())] as usize
        });
        let found = drawn.by_ref().take(32).filter(is_wrong).find(is_at_rim).or_else(|| drawn.find(is_wrong));
        wave.spend(tried);
        found.unwrap_or(last)
    }
}

impl Constraint for Count {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (self.counted, self.conflicts) = (0, 0);
        self.open.clear();
        self.places.clear();
        self.places.resize(wave.grid().sites(), PASSED_OVER);
        (0..self.places.len()).for_each(|site| self.read(wave, site));
        self.free.clone_from(&self.open);
        self.pace.start(self.counted, self.open.len());
        if self.min > self.max { Err(Conflict::at(0)) } else { self.check(wave, &[]) }
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        changed.iter().for_each(|&site| self.read(wave, site as usize));
        let (most, last) = (self.counted + self.open.len(), changed.last().map_or(0, |&site| site as usize));
        let mut open = self.open.iter().map(|&site| site as usize);
        if wave.is_balancing() {
            Ok(())
        } else if self.counted > self.max {
            Err(Conflict::at(self.culprit(wave, COUNTED, last)))
        } else if most < self.min {
            Err(Conflict { mend: Some(self.tiles.clone()), ..Conflict::at(self.culprit(wave, PASSED_OVER, last)) })
        } else if self.counted == self.max {
            open.try_for_each(|site| wave.ban(site, &self.tiles))
        } else if most == self.min {
            open.try_for_each(|site| wave.keep(site, &self.tiles))
        } else {
            Ok(())
        }
    }

    fn shortfall(&self) -> Option<usize> {
        Some(self.min.saturating_sub(self.counted) + self.counted.saturating_sub(self.max))
    }

    fn steers(&mut self) -> bool {
        self.pace.update(self.counted, self.open.len(), [self.min, self.max])
    }

    fn steer(&mut self, _: &Wave, _: usize, odds: &mut [(usize, f64)]) {
        self.pace.steer(odds);
    }
}
