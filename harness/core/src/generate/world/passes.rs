//! Solving an area of a world, in passes of blocks over a background.
//!
//! Invariant: the plane is valid before and after every block, because a block changes only what is
//! inside its rim, and changes nothing if it is not solved. What a block finds depends only on the
//! blocks of earlier passes that overlap it, so every tile is a function of the seed and its place.

use std::ops::Range;
use std::sync::Arc;
use std::sync::{Mutex, PoisonError};

#[cfg(feature = "threads")]
use rayon::prelude::*;
use wavemill_engine::{CellConstraint, Grid, Map, Outcome, Plan, Problem, Random, Status};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::background;
use super::edge::Edge;
use super::lattice::{Lattice, Reach};
use super::section::{Area, Section, areas, sides};
use crate::base::{Cancel, Result};
use crate::generate::add_effort;
use crate::generate::patch::{Patch, Patcher};
use crate::model::Model;
use crate::tiles::Blocks;

/// A block's budget, unless the recipe sets one. It is low because smaller blocks can take over.
const STEPS_PER_SITE: u64 = 200;
const BASE_STEPS: u64 = 100_000;
/// The random streams that move the background and shape a block's edge.
const SHIFT_STREAM: u64 = 1 << 33;
const EDGE_STREAM: u64 = SHIFT_STREAM + 1;

/// What is worked out once for a recipe's worlds.
pub struct Passes {
    lattices: [Lattice; 2],
    background: Map,
    /// In the order that they run. The first has the smallest blocks.
    passes: Vec<Pass>,
    /// The solvers that no thread is using.
    idle: Mutex<Vec<Solvers>>,
}

struct Pass {
    reach: [Reach; 2],
    plan: Arc<Plan>,
}

/// What one thread solves blocks with.
struct Solvers {
    patcher: Patcher,
    edge: Edge,
}

/// What an area took.
#[derive(Default)]
pub struct Tally {
    pub effort: Outcome,
    pub blocks: Blocks,
}

impl Tally {
    fn add(&mut self, other: &Self) {
        add_effort(&mut self.effort, &other.effort);
        self.blocks.total += other.blocks.total;
        self.blocks.background += other.blocks.background;
    }
}

impl Passes {
    /// `problem` is that of some window. Each of its limits and zones must cover whole layers.
    pub fn new(model: &Model, problem: &Problem) -> Result<Self> {
        // One column says it all, and is quick to copy however large the window is.
        let problem = &resized(problem, [1, 1], false)?;
        let (axes, footprint) = (problem.grid.axes(), problem.rules.footprint());
        let lattices =
            [0, 1].map(|axis| if axis < axes { Lattice::new(axes, footprint[axis]) } else { Lattice::MISSING });
        let own = model.learned.as_ref().map(|learned| [0, 1].map(|axis| learned.samples[0].size[axis]));
        let background = background::find(lattices[0].chunk as usize, own, |period| resized(problem, period, true))?;
        let reaches = lattices[1].reaches().iter().flat_map(|&y| lattices[0].reaches().iter().map(move |&x| [x, y]));
        let pass = |reach: [Reach; 2]| {
            let size = sides(&[0, 1].map(|axis| lattices[axis].block(reach[axis])));
            let mut problem = resized(problem, size, false)?;
            let grid = problem.grid;
            problem.search.budget.get_or_insert(BASE_STEPS + STEPS_PER_SITE * grid.sites() as u64);
            Ok(Pass { reach, plan: Plan::new(problem)? })
        };
        Ok(Self { lattices, background, passes: reaches.map(pass).collect::<Result<_>>()?, idle: Mutex::default() })
    }

    /// The side of a chunk.
    pub fn chunk(&self) -> usize {
        self.lattices[0].chunk as usize
    }

    /// An area of a seed's world, solved on the current rayon pool. `None` if it was cancelled.
    pub fn solve(&self, seed: u64, area: Area, cancel: &Cancel) -> Option<(Map, Tally)> {
        let [xs, ys] = [0, 1].map(|axis| self.lattices[axis].regions(&area[axis]));
        let (mut window, mut tally) = (Section::blank(area, self.background.size[2]), Tally::default());
        for region in areas(&xs, &ys) {
            let solved = self.solve_region(seed, &region, &mut tally, cancel)?;
            window.paste(&solved.cut(region));
        }
        Some((window.map, tally))
    }

    /// A section that is right within `region`, and unfinished around it.
    fn solve_region(&self, seed: u64, region: &Area, tally: &mut Tally, cancel: &Cancel) -> Option<Section> {
        // Going back from the last pass, each needs the blocks under all that comes after it.
        let (mut needed, mut blocks_by_pass) = (region.clone(), Vec::new());
        for pass in self.passes.iter().rev() {
            let [xs, ys] = [0, 1].map(|axis| self.lattices[axis].blocks(pass.reach[axis], &needed[axis]));
            let blocks = areas(&xs, &ys);
            for block in blocks.first().into_iter().chain(blocks.last()) {
                needed = [0, 1].map(|axis| hull(&needed[axis], &block[axis]));
            }
            blocks_by_pass.push(blocks);
        }
        let mut random = Random::new(seed, SHIFT_STREAM);
        let shift = [0, 1].map(|axis| random.below(self.background.size[axis]));
        let mut canvas = Section::tiled(needed, &self.background, shift);
        for (pass, blocks) in blocks_by_pass.into_iter().rev().enumerate() {
            let solve = |area: Area| {
                let mut block = canvas.cut(area);
                let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
                let spare = idle().pop();
                let mut solvers = spare.unwrap_or_else(|| self.new_solvers());
                let took = self.solve_or_split(&mut solvers, pass, seed, &mut block, cancel);
                idle().push(solvers);
                Some((block, took?))
            };
            #[cfg(feature = "threads")]
            let blocks = blocks.into_par_iter().with_max_len(1);
            #[cfg(not(feature = "threads"))]
            let blocks = blocks.into_iter();
            for (block, took) in blocks.map(solve).collect::<Option<Vec<_>>>()? {
                canvas.paste(&block);
                tally.add(&took);
            }
        }
        Some(canvas)
    }

    fn new_solvers(&self) -> Solvers {
        let plans = self.passes.iter().map(|pass| pass.plan.clone()).collect();
        Solvers { patcher: Patcher::with_plans(plans), edge: Edge::default() }
    }

    /// Solves a block whole, or failing that, piece by overlapping piece.
    fn solve_or_split(
        &self,
        solvers: &mut Solvers,
        pass: usize,
        seed: u64,
        block: &mut Section,
        cancel: &Cancel,
    ) -> Option<Tally> {
        let mut tally = self.solve_block(solvers, pass, seed_at(seed, &block.area), block, cancel)?;
        if tally.blocks.background > 0 {
            tally.blocks = Blocks::default();
            let seed = seed_at(seed, &block.area);
            let [xs, ys] = [0, 1].map(|axis| self.lattices[axis].pieces(&block.area[axis]));
            for area in areas(&xs, &ys) {
                let mut piece = block.cut(area);
                tally.add(&self.solve_block(solvers, 0, seed_at(seed, &piece.area), &mut piece, cancel)?);
                block.paste(&piece);
            }
        }
        Some(tally)
    }

    fn solve_block(
        &self,
        solvers: &mut Solvers,
        pass: usize,
        seed: u64,
        block: &mut Section,
        cancel: &Cancel,
    ) -> Option<Tally> {
        let Pass { plan, reach } = &self.passes[pass];
        let Solvers { patcher, edge } = solvers;
        patcher.open(Patch::whole(plan.problem().grid)).expect("each pass has a plan");
        let depths = [0, 1].map(|axis| (self.lattices[axis].rim as usize, self.lattices[axis].fringe(reach[axis])));
        for &site in edge.draw(block.map.size, depths, &mut Random::new(seed, EDGE_STREAM)) {
            patcher.keep(site, block.map.tiles[site]);
        }
        let effort = patcher.solve(seed, cancel)?;
        let solved = effort.status == Status::Solved;
        if solved {
            patcher.solver_mut().swap_map(&mut block.map);
        }
        Some(Tally { effort, blocks: Blocks { total: 1, background: u64::from(!solved) } })
    }
}

fn hull(a: &Range<i128>, b: &Range<i128>) -> Range<i128> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// The seed of a block. No two passes have a block with the same area.
fn seed_at(seed: u64, [x, y]: &Area) -> u64 {
    xxh3_64_with_seed([x.start, x.end, y.start, y.end].map(i128::to_le_bytes).as_flattened(), seed)
}

/// The same problem with other sides on x and y, its limits and zones stretched over their layers.
fn resized(problem: &Problem, [width, length]: [usize; 2], wraps: bool) -> Result<Problem> {
    let [old_width, old_length, height] = problem.grid.size();
    let grid = Grid::new(&[width, length, height][..problem.grid.axes()])?.wrapping([wraps, wraps, false]);
    let old_layer = old_width * old_length;
    // A 1D grid has one row, whatever length was asked for.
    let layer = grid.sites() / height;
    let mut resized = Problem { grid, ..problem.clone() };
    let limited = resized
        .limits
        .iter_mut()
        .map(|(CellConstraint::Tiles { sites, .. } | CellConstraint::Values { sites, .. })| sites);
    for sites in limited.chain(resized.zones.iter_mut().map(|zone| &mut zone.sites)) {
        let layers = sites.iter().filter(|&site| site % old_layer == 0).map(|site| site / old_layer);
        *sites = layers.flat_map(|z| z * layer..(z + 1) * layer).collect();
    }
    Ok(resized)
}
