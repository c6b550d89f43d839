//! Placing a start, a goal, keys, locks and named markers, all within reach of each other and spaced out.

mod chokepoints;
mod locks;
mod places;
mod scatter;

use wavemill_engine::{Direction, Grid, Random};

use self::locks::{LockPlacer, Pair};
use self::places::Place;
pub use self::places::Scope;
use self::scatter::Scatter;
use super::no_level;
use crate::analysis::walk::{GOAL, Routes, START, Walk};
use crate::base::{Cancel, Error, Result};
use crate::recipe::PostPassSettings;
use crate::tiles::level::{KEY, LOCK};
use crate::tiles::{Level, Marker};

/// Places markers on one map after another.
#[derive(Clone)]
pub struct MarkerPlacer {
    grid: Grid,
    start_goal: bool,
    min_steps: u32,
    start_place: Place,
    goal_place: Place,
    locks: Option<LockPlacer>,
    scatter: Scatter,
}

impl MarkerPlacer {
    /// Fails if `--place` names what the maps do not have.
    pub fn new(options: &PostPassSettings, scope: &Scope<'_>) -> Result<Self> {
        places::check_names(options)?;
        let grid = scope.grid;
        let min_steps = options.marker_spacing.unwrap_or(1).max(1);
        let mut locks = None;
        if options.locks > 0 {
            let (lock_place, key_place) = (scope.place_of_locks(options)?, scope.place(options, KEY)?);
            locks = Some(LockPlacer::new(grid, options.locks as usize, min_steps, lock_place, key_place));
        }
        let named = options.markers.iter().map(|spec| Ok((spec, scope.place(options, &spec.name)?)));
        let place_of_end = |name| if options.start_goal { scope.place(options, name) } else { Ok(Place::default()) };
        Ok(Self {
            grid,
            start_goal: options.start_goal,
            min_steps,
            start_place: place_of_end(START)?,
            goal_place: place_of_end(GOAL)?,
            locks,
            scatter: Scatter::new(grid, min_steps, named.collect::<Result<_>>()?),
        })
    }

    /// `walk` is on the level's map.
    pub fn run(
        &mut self,
        level: &mut Level,
        walk: &mut Walk,
        path_ends: Option<[usize; 2]>,
        random: Random,
        cancel: &Cancel,
    ) -> Result<()> {
        level.markers.clear();
        let Some((mut ends, mut steps)) = self.ends(level, walk, path_ends) else {
            return Err(self.no_room(level, "a start and a goal"));
        };
        let routes = walk.routes();
        let mut pairs = Vec::new();
        if let Some(count) = self.locks.as_ref().map(LockPlacer::count) {
            let Some(found) = self.place_locks(level, routes, ends, path_ends.is_none()) else {
                return Err(self.no_room_for_locks(level, count));
            };
            (ends, pairs) = found;
            steps = routes.distance(ends[0], ends[1]).unwrap_or(steps);
        }
        let mut mark =
            |name: String, site: usize| level.markers.push(Marker { name, position: self.grid.position(site) });
        if self.start_goal {
            mark(START.to_owned(), ends[0]);
            mark(GOAL.to_owned(), ends[1]);
        }
        for (number, [key, lock]) in (1..).zip(pairs) {
            mark(format!("{KEY}{number}"), key);
            mark(format!("{LOCK}{number}"), lock);
        }
        cancel.check()?;
        match self.scatter.run(level, routes, (ends[0], steps), random, cancel)? {
            Some(left_over) => Err(self.no_room(level, &left_over)),
            None => Ok(()),
        }
    }

    /// The sites of the start and the goal, and the steps between them.
    fn ends(&self, level: &Level, walk: &mut Walk, path_ends: Option<[usize; 2]>) -> Option<([usize; 2], u32)> {
        let (mut ends, mut steps) = match path_ends {
            Some([start, goal]) => ([start, goal], walk.routes().distance(start, goal)?),
            None => walk.across()?,
        };
        let routes = walk.routes();
        let allows = |place: &Place, site, routes: &Routes| place.allows(site, &self.grid, level, routes);
        if !allows(&self.start_place, ends[0], routes) || !allows(&self.goal_place, ends[1], routes) {
            if path_ends.is_some() {
                return None;
            }
            let mut farthest = |from: usize, place: &Place| {
                let region = routes.distances_from(from).to_vec();
                let site = region.into_iter().map(|site| site as usize).rfind(|&site| allows(place, site, routes))?;
                Some((site, routes.distances()[site]))
            };
            (ends[1], _) = farthest(ends[0], &self.goal_place)?;
            (ends[0], _) = farthest(ends[1], &self.start_place)?;
            (ends[1], steps) = farthest(ends[0], &self.goal_place)?;
        }
        (!self.start_goal || steps >= self.min_steps).then_some((ends, steps))
    }

    /// The keys and locks, and the ends that they lie between: these, or if they `may_move`, any with more room.
    fn place_locks(
        &mut self,
        level: &Level,
        routes: &mut Routes,
        ends: [usize; 2],
        may_move: bool,
    ) -> Option<([usize; 2], Vec<Pair>)> {
        let locks = self.locks.as_mut()?;
        if let Some(pairs) = locks.place(level, routes, ends) {
            return Some((ends, pairs));
        }
        if !may_move {
            return None;
        }
        let goal = locks.deepest(level, routes, ends[0], &self.goal_place)?;
        let start = locks.deepest(level, routes, goal, &self.start_place)?;
        let goal = locks.deepest(level, routes, start, &self.goal_place)?;
        Some(([start, goal], locks.place(level, routes, [start, goal])?))
    }

    fn no_room(&self, level: &Level, what: &str) -> Error {
        let apart = if self.min_steps > 1 { format!(", {} steps apart", self.min_steps) } else { String::new() };
        no_level(level.seed, &format!("no room within reach for {what}{apart}")).help(
            "ask for fewer markers, a lower --marker-spacing or a larger --size, or join regions with --fix carve",
        )
    }

    fn no_room_for_locks(&self, level: &Level, count: usize) -> Error {
        let what = if count == 1 { "a lock and its key".to_owned() } else { format!("{count} locks and their keys") };
        self.no_room(level, &what).help(
            "a lock needs a door, or with no doors any cell, that every way to the goal passes: ask for fewer locks \
             or a larger --size, add --no-loops, or allow other tiles with --place lock=TILE",
        )
    }
}

/// The directions in which a walker steps.
fn level_directions(grid: &Grid) -> impl Iterator<Item = Direction> + use<> {
    let directions = if grid.axes() == 3 { Direction::within(2) } else { grid.directions() };
    directions.iter().copied()
}

/// The sites that a walker reaches from this one in a step.
fn steps(grid: &Grid, routes: &Routes, site: usize) -> impl Iterator<Item = usize> {
    level_directions(grid).filter_map(move |way| routes.next(site, way))
}
