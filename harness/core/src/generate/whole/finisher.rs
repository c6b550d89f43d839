//! `--finishable`: refining a platformer's level, where its reach ends, until a way leads through.
//!
//! A round takes the place in reach that is closest to the goal, and tries changes near it under
//! the refinement's own costs and one more: how far the reach falls short. That cost searches only
//! the neighbourhood, so a long level costs no more per obstacle than a short one. Only a search of
//! the whole level, between rounds, can call it finishable.

use std::cmp::Reverse;

use wavemill_engine::refine::{Change, Cost, Refinement};
use wavemill_engine::{Map, Random, Solver};

use crate::analysis::platformer::{Platforms, Reach};
use crate::constraints::{ConstraintSet, End};
use crate::tiles::Tileset;

/// How far from the end of the reach, in cells, a change begins, may spread, and is searched through.
const CHANGE_RADIUS: usize = 8;
const SPREAD_RADIUS: usize = 20;
const SEARCH_RADIUS: usize = 32;
const PROPOSALS_PER_ROUND: u32 = 1500;
/// Low enough to keep the look that refinement gave, and high enough that an obstacle keeps changing shape.
const TEMPERATURE: f64 = 0.4;
/// What it is worth to get on, in units of cost, at first. It doubles with each round that gets nowhere.
const FIRST_REWARD: f64 = 4.0;
/// The cells of progress that earn the whole reward. Fewer may only push an obstacle along.
const FULL_PROGRESS: usize = 4;
/// A level is given up after this many rounds in a row that bring it no closer.
const MAX_IDLE_ROUNDS: i32 = 12;

/// The ways that every level must have.
#[derive(Clone)]
pub struct Course {
    platforms: Platforms,
    /// The ends of each path. One with no ends leads from west to east.
    paths: Vec<Vec<End>>,
}

/// How a level stands after a round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Finishable,
    Undecided,
    /// The reach still ends at this site.
    Stuck(usize),
}

/// The first leg that cannot be covered.
struct Gap {
    path: usize,
    leg: usize,
    /// The place in reach that is closest to its target, or its start if there is none.
    frontier: usize,
    distance: usize,
}

impl Course {
    /// `None` unless the tiles are a platformer's.
    pub fn new(tileset: &Tileset, constraints: &ConstraintSet) -> Option<Self> {
        let mut paths: Vec<Vec<End>> = constraints.paths().map(<[End]>::to_vec).collect();
        if paths.is_empty() {
            paths.push(Vec::new());
        }
        Some(Self { platforms: Platforms::new(tileset)?, paths })
    }

    /// Whether the map has all these ways.
    pub fn is_finishable(&mut self, map: &Map) -> bool {
        self.first_gap(map).is_none()
    }

    fn first_gap(&mut self, map: &Map) -> Option<Gap> {
        self.platforms.read(map);
        for (path, ends) in self.paths.iter().enumerate() {
            for (index, leg) in self.platforms.legs(ends, map).into_iter().enumerate() {
                let closest = self.platforms.closest(leg);
                let distance = closest.map_or(usize::MAX, |place| leg.target.distance(self.platforms.terrain(), place));
                if distance > 0 {
                    return Some(Gap { path, leg: index, frontier: closest.unwrap_or(leg.start), distance });
                }
            }
        }
        None
    }
}

/// The rounds on one level.
pub struct Finisher {
    course: Course,
    random: Random,
    /// The farthest that the level has got: the path, the leg, and the distance left.
    best: Option<(usize, usize, Reverse<usize>)>,
    idle_rounds: i32,
}

impl Finisher {
    pub fn new(course: Course, random: Random) -> Self {
        Self { course, random, best: None, idle_rounds: 0 }
    }

    /// Judges the refinement's map, and works on its first obstacle if it has one.
    pub fn round(&mut self, refinement: &mut Refinement, solver: &mut Solver) -> Verdict {
        let map = refinement.map().clone();
        let Some(gap) = self.course.first_gap(&map) else { return Verdict::Finishable };
        let progress = Some((gap.path, gap.leg, Reverse(gap.distance)));
        if progress > self.best {
            self.best = progress;
            self.idle_rounds = 0;
        } else if self.idle_rounds == MAX_IDLE_ROUNDS {
            return Verdict::Stuck(gap.frontier);
        } else {
            self.idle_rounds += 1;
        }

        let size = refinement.map().size;
        let reward = FIRST_REWARD * f64::from(1 << self.idle_rounds);
        let mut shortfall = Shortfall::new(&mut self.course, &gap, reward, map);
        let enough = shortfall.distance.saturating_sub(CHANGE_RADIUS);
        let area = Area::around(gap.frontier, CHANGE_RADIUS, size);
        for _ in 0..PROPOSALS_PER_ROUND {
            refinement.step_at(solver, area.random_position(&mut self.random), TEMPERATURE, &mut shortfall);
            if shortfall.distance <= enough {
                break;
            }
        }
        Verdict::Undecided
    }
}

/// A rectangle of a map.
struct Area {
    first: [usize; 2],
    last: [usize; 2],
    width: usize,
}

impl Area {
    fn around(site: usize, radius: usize, [width, height, _]: [usize; 3]) -> Self {
        let [x, y] = [site % width, site / width];
        let first = [x.saturating_sub(radius), y.saturating_sub(radius)];
        Self { first, last: [(x + radius).min(width - 1), (y + radius).min(height - 1)], width }
    }

    fn contains(&self, site: usize) -> bool {
        let at = [site % self.width, site / self.width];
        (0..2).all(|axis| (self.first[axis]..=self.last[axis]).contains(&at[axis]))
    }

    fn random_position(&self, random: &mut Random) -> [usize; 3] {
        let [x, y] = [0, 1].map(|axis| self.first[axis] + random.below(self.last[axis] + 1 - self.first[axis]));
        [x, y, 0]
    }
}

/// The cost of a reach that falls short. It forbids a change that loses ground, or lies far from the obstacle.
struct Shortfall<'a> {
    platforms: &'a mut Platforms,
    map: Map,
    ends: &'a [End],
    leg: usize,
    /// The last place of the way to the frontier before it comes to where changes are made.
    entrance: Option<usize>,
    changeable: Area,
    searched: Area,
    reach: Reach,
    reward: f64,
    distance: usize,
    distance_before: usize,
}

impl<'a> Shortfall<'a> {
    /// The course's last search must be the one that found `gap`.
    fn new(course: &'a mut Course, gap: &Gap, reward: f64, map: Map) -> Self {
        let Course { platforms, paths } = course;
        let changeable = Area::around(gap.frontier, SPREAD_RADIUS, map.size);
        let terrain = platforms.terrain();
        let way = platforms.reach().way(terrain, gap.frontier).unwrap_or_default();
        let outside = way.sites.into_iter().take_while(|&site| !changeable.contains(site));
        let entrance = outside.filter(|&site| terrain.is_place(site)).last();
        let mut shortfall = Self {
            platforms,
            ends: &paths[gap.path],
            leg: gap.leg,
            entrance,
            changeable,
            searched: Area::around(gap.frontier, SEARCH_RADIUS, map.size),
            map,
            reach: Reach::default(),
            reward,
            distance: 0,
            distance_before: 0,
        };
        shortfall.distance = shortfall.measure();
        shortfall
    }

    fn measure(&mut self) -> usize {
        let terrain = self.platforms.terrain();
        let Some(&leg) = self.platforms.legs(self.ends, &self.map).get(self.leg) else { return usize::MAX };
        let start = terrain.landing(self.entrance.unwrap_or(leg.start));
        self.reach.search(terrain, start.as_slice(), |place| self.searched.contains(place));
        self.reach.places().iter().map(|&place| leg.target.distance(terrain, place)).min().unwrap_or(usize::MAX)
    }
}

impl Cost for Shortfall<'_> {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        self.distance_before = self.distance;
        let mut matters = false;
        for change in changes {
            self.map.tiles[change.site] = change.to;
            matters |= self.platforms.set(change.site, change.to);
        }
        if !changes.iter().all(|change| self.changeable.contains(change.site)) {
            return f64::INFINITY;
        }
        // Any change may move a tile that ends a path.
        if matters || !self.ends.is_empty() {
            self.distance = self.measure();
        }
        match self.distance_before.checked_sub(self.distance) {
            Some(progress) => -self.reward * progress.min(FULL_PROGRESS) as f64 / FULL_PROGRESS as f64,
            None => f64::INFINITY,
        }
    }

    fn undo(&mut self, changes: &[Change]) {
        for change in changes.iter().rev() {
            self.map.tiles[change.site] = change.from;
            self.platforms.set(change.site, change.from);
        }
        self.distance = self.distance_before;
    }

    fn max_gain(&self, _: &[Change]) -> f64 {
        self.reward
    }
}
