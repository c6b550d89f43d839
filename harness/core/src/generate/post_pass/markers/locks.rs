//! `--locks`: locks that every walk from the start to the goal must pass, each with its key before it.
//!
//! The **gates** are the chokepoints between the two on which a lock may stand. They cut the region
//! into a row of **zones**. Some gates become locks, and the zones between two locks hold one key.

use std::ops::Range;

use wavemill_engine::Grid;

use super::chokepoints::Chokepoints;
use super::places::Place;
use crate::analysis::walk::Routes;
use crate::tiles::Level;

/// The part behind the last lock needs no key, so it may be this many times smaller than the others.
const LAST_PART_DIVISOR: u32 = 2;

/// A key's site and its lock's.
pub type Pair = [usize; 2];

/// Places keys and locks on one map after another.
#[derive(Clone)]
pub struct LockPlacer {
    grid: Grid,
    count: usize,
    min_steps: u32,
    lock_place: Place,
    key_place: Place,
    chokepoints: Chokepoints,
    from_start: Vec<u32>,
    /// The gates in the order of the walk. Zone `i` lies before gate `i`, and the last zone holds the goal.
    gates: Vec<usize>,
    zones: Vec<Zone>,
    /// Scratch space, by site.
    zone_of: Vec<u32>,
    progress: Vec<Progress>,
}

#[derive(Clone, Copy, Default)]
struct Zone {
    sites: u32,
    /// How many of them could hold a key.
    hiding_places: u32,
    /// The one that lengthens the walk most, after the steps that it adds.
    best: (u32, usize),
}

/// How far a site lies behind gates.
#[derive(Clone, Copy, Default)]
struct Progress {
    /// The last gate on the way to it, or else the start.
    gate: u32,
    /// How many gates on the way have room for a key before them.
    locks: u32,
}

impl LockPlacer {
    pub fn new(grid: Grid, count: usize, min_steps: u32, lock_place: Place, key_place: Place) -> Self {
        Self {
            grid,
            count,
            min_steps,
            lock_place,
            key_place,
            chokepoints: Chokepoints::default(),
            from_start: Vec::new(),
            gates: Vec::new(),
            zones: Vec::new(),
            zone_of: Vec::new(),
            progress: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Of the sites that `place` allows, the one with room for the most locks on the way from `start`.
    pub fn deepest(&mut self, level: &Level, routes: &mut Routes, start: usize, place: &Place) -> Option<usize> {
        self.survey(routes, start);
        let (chokepoints, steps) = (&self.chokepoints, &self.from_start);
        self.progress.resize(steps.len(), Progress::default());
        self.progress[start] = Progress { gate: start as u32, locks: 0 };
        for site in chokepoints.sites() {
            let guard = chokepoints.guard(site);
            let mut progress = self.progress[guard];
            if guard != start && self.lock_place.allows(guard, &self.grid, level, routes) {
                let previous = progress.gate as usize;
                let sites_between = chokepoints.guarded(previous) - chokepoints.guarded(guard);
                progress.locks += u32::from(sites_between > steps[guard] - steps[previous]);
                progress.gate = guard as u32;
            }
            self.progress[site] = progress;
        }
        let allowed = chokepoints.sites().filter(|&site| place.allows(site, &self.grid, level, routes));
        allowed.max_by_key(|&site| (self.progress[site].locks, steps[site]))
    }

    /// The keys and locks between two sites of one region, in order, if there is room for them.
    pub fn place(&mut self, level: &Level, routes: &mut Routes, [start, goal]: [usize; 2]) -> Option<Vec<Pair>> {
        self.survey(routes, start);
        self.list_gates(level, routes, start, goal);
        if self.gates.len() < self.count {
            return None;
        }
        self.measure_zones(level, routes, start, goal);

        // The parts between locks are as even as can be: the smallest is as large as can be.
        let mut parts = self.divide(1, goal)?;
        let mut sizes = 1..self.chokepoints.guarded(start);
        while sizes.len() > 1 {
            let size = sizes.start.midpoint(sizes.end);
            match self.divide(size, goal) {
                Some(larger) => (parts, sizes.start) = (larger, size),
                None => sizes.end = size,
            }
        }
        let pair = |part: Range<usize>| {
            let lock = self.gates[part.end - 1];
            let (_, key) = self.zones[part].iter().map(|zone| zone.best).max()?;
            Some([key, lock])
        };
        parts.into_iter().map(pair).collect()
    }

    fn survey(&mut self, routes: &mut Routes, start: usize) {
        self.chokepoints.find(&self.grid, routes, start);
        routes.distances_from(start);
        routes.distances().clone_into(&mut self.from_start);
    }

    fn list_gates(&mut self, level: &Level, routes: &Routes, start: usize, goal: usize) {
        self.gates.clear();
        let mut site = self.chokepoints.guard(goal);
        while site != start {
            if self.lock_place.allows(site, &self.grid, level, routes) {
                self.gates.push(site);
            }
            site = self.chokepoints.guard(site);
        }
        self.gates.reverse();
    }

    fn measure_zones(&mut self, level: &Level, routes: &mut Routes, start: usize, goal: usize) {
        self.zones.clear();
        self.zones.resize(self.gates.len() + 1, Zone::default());
        self.zone_of.clear();
        self.zone_of.resize(self.from_start.len(), 0);
        for (zone, &gate) in (1..).zip(&self.gates) {
            self.zone_of[gate] = zone;
        }
        routes.distances_from(goal);
        let from_goal = routes.distances();
        for site in self.chokepoints.sites() {
            self.zone_of[site] = self.zone_of[site].max(self.zone_of[self.chokepoints.guard(site)]);
            let zone = &mut self.zones[self.zone_of[site] as usize];
            zone.sites += 1;
            // A site is at least half its detour from any shortest walk, and so from every other marker.
            let detour = self.from_start[site] + from_goal[site] - from_goal[start];
            if detour.div_ceil(2) >= self.min_steps && self.key_place.allows(site, &self.grid, level, routes) {
                zone.hiding_places += 1;
                zone.best = zone.best.max((detour, site));
            }
        }
    }

    /// The zones before each lock, if each such part can have `size` places for its key.
    fn divide(&self, size: u32, goal: usize) -> Option<Vec<Range<usize>>> {
        let mut parts: Vec<Range<usize>> = Vec::new();
        let mut first = 0;
        let mut hiding_places = 0;
        let mut last_lock_steps = 0;
        for (index, &gate) in self.gates.iter().enumerate() {
            hiding_places += self.zones[index].hiding_places;
            let steps = self.from_start[gate];
            if parts.len() < self.count && hiding_places >= size && steps - last_lock_steps >= self.min_steps {
                parts.push(first..index + 1);
                first = index + 1;
                hiding_places = 0;
                last_lock_steps = steps;
            }
        }
        let behind: u32 = self.zones[first..].iter().map(|zone| zone.sites).sum();
        let has_room = behind >= size / LAST_PART_DIVISOR && self.from_start[goal] - last_lock_steps >= self.min_steps;
        (parts.len() == self.count && has_room).then_some(parts)
    }
}
