//! A box of the map around some sites, and solvers for boxes, so that an edit costs what it touches.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{Grid, Limit, Plan, Problem, Recover, Search, Solver};

use super::likeness::Likeness;
use crate::Generator;

/// The solvers that are kept are dropped when together they may need more than this.
const MOST_KEPT_BYTES: u64 = 256 << 20;
/// A box that takes more steps than this for each site is given up.
const STEPS_PER_SITE: u64 = 40;

/// A box of a map. It may lie over the map's seam, and wraps only if it spans the map.
pub struct Window {
    map: Grid,
    origin: [usize; 3],
    pub grid: Grid,
}

impl Window {
    /// A box that holds `sites` and `margin` more on every side, and spans the axes in `whole`.
    /// Its sides are rounded up, so that a few solvers serve all boxes.
    pub fn around(map: Grid, sites: impl Iterator<Item = usize> + Clone, margin: usize, whole: [bool; 3]) -> Self {
        let (mut origin, mut size, mut wrap) = ([0; 3], map.size(), map.wrap());
        for axis in (0..map.axes()).filter(|&axis| !whole[axis]) {
            let side = map.size()[axis];
            let (first, length) = span(sites.clone().map(|site| map.position(site)[axis]), side, wrap[axis]);
            let needed = length + 2 * margin;
            let rounded = needed.next_multiple_of((needed.next_power_of_two() / 4).max(4));
            if rounded < side {
                origin[axis] = match wrap[axis] {
                    true => (first + side - margin) % side,
                    false => first.saturating_sub(margin).min(side - rounded),
                };
                (size[axis], wrap[axis]) = (rounded, false);
            }
        }
        let grid = Grid::new(&size[..map.axes()]).expect("it is no larger than the map").wrapping(wrap);
        Self { map, origin, grid }
    }

    /// The map's site under each of the box's, in order.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        let line = |axis: usize| {
            let (first, side) = (self.origin[axis], self.map.size()[axis]);
            (first..first + self.grid.size()[axis]).map(move |at| if at < side { at } else { at - side })
        };
        let rows = line(2).flat_map(move |z| line(1).map(move |y| self.map.site([0, y, z])));
        rows.flat_map(move |row| line(0).map(move |x| row + x))
    }

    /// The box's number for a site of the map that lies in it.
    pub fn inner(&self, site: usize) -> usize {
        let (at, size) = (self.map.position(site), self.map.size());
        self.grid.site(std::array::from_fn(|axis| (at[axis] + size[axis] - self.origin[axis]) % size[axis]))
    }
}

/// The start and length of a short stretch of an axis that holds all the coordinates.
fn span(coordinates: impl Iterator<Item = usize> + Clone, side: usize, wraps: bool) -> (usize, usize) {
    // Turned by half the side, a stretch that lies over the seam is in one piece.
    let turned = |turn: usize| {
        let moved = coordinates.clone().map(|at| (at + turn) % side);
        let (least, most) = moved.fold((side, 0), |(least, most), at| (least.min(at), most.max(at)));
        ((least + side - turn) % side, most + 1 - least)
    };
    if wraps { std::cmp::min_by_key(turned(0), turned(side / 2), |span| span.1) } else { turned(0) }
}

/// Solvers that stay close to [`Self::likeness`], one for each shape of box.
#[derive(Default)]
pub struct Solvers {
    pub likeness: Likeness,
    kept: FxHashMap<[usize; 3], Solver>,
    kept_bytes: u64,
    special: Option<Solver>,
}

impl Solvers {
    /// A solver for a box in which the rules leave the sites `inert` alone, and `pins` hold.
    pub fn get(
        &mut self,
        generator: &Generator,
        grid: Grid,
        inert: Vec<usize>,
        pins: Vec<Limit>,
    ) -> Option<&mut Solver> {
        if !inert.is_empty() || !pins.is_empty() {
            let mut problem = self.problem(generator, grid);
            problem.void = Some((inert, 0));
            problem.limits.extend(pins);
            return Some(self.special.insert(Solver::new(Plan::new(problem).ok()?)));
        }
        if !self.kept.contains_key(&grid.size()) {
            let plan = Plan::new(self.problem(generator, grid)).ok()?;
            if self.kept_bytes > MOST_KEPT_BYTES {
                self.kept.clear();
                self.kept_bytes = 0;
            }
            self.kept_bytes += plan.shared_bytes() + plan.solver_bytes();
            self.kept.insert(grid.size(), Solver::new(plan));
        }
        self.kept.get_mut(&grid.size())
    }

    fn problem(&self, generator: &Generator, grid: Grid) -> Problem {
        let budget = Some(STEPS_PER_SITE * grid.sites() as u64);
        Problem {
            search: Search { recover: Recover::Backtrack, budget, ..Search::default() },
            order: Some(Arc::new(self.likeness.clone())),
            picker: Some(Arc::new(self.likeness.clone())),
            ..generator.model().problem(grid)
        }
    }
}
