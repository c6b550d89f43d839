//! `--edges sample`: each side of the map holds only the tiles that the sample has on that side.
//!
//! That is a preference, and never makes a request fail: a job that cannot keep the sides tries
//! again with fewer, and at last with none.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use wavemill_engine::{CellConstraint, Direction, Grid, Lattice, Map, Plan, Problem, TileId};

use super::platform_ends::end_limits;

/// A job stops trying to keep some sides after these steps, and those that its sites add.
const BASE_STEPS: u64 = 50_000;
const STEPS_PER_SITE: u64 = 40;
/// Trouble starts at the rim, of which a small map has more, so its first sites add this many more.
const EXTRA_STEPS_PER_SITE: u64 = 160;
const SITES_WITH_EXTRA_STEPS: u64 = 2500;

/// The plans that keep some sides, in the order in which a job tries them.
#[derive(Default)]
pub struct EdgePlans {
    choices: Vec<Choice>,
}

/// The limits of some sides, and their plan once a job has needed it.
type Choice = (Vec<CellConstraint>, OnceLock<Option<Arc<Plan>>>);

impl EdgePlans {
    /// For the problem of `free`, which leaves all sides free.
    pub fn new(free: &Plan, samples: &[&Map], is_platformer: bool) -> Self {
        let (problem, grid) = (free.problem(), free.problem().grid);
        // The ground matters most, so the last axis goes first, and on it the bottom.
        let mut sides: Vec<Direction> =
            Direction::within(grid.axes()).iter().copied().filter(|side| !grid.wrap()[side.axis()]).collect();
        sides.sort_by_key(|side| (std::cmp::Reverse(side.axis()), *side == Direction::Up));
        if sides.is_empty() || free.dead_site().is_some() {
            return Self::default();
        }
        let limits_of = |side: Direction| {
            let ends = if is_platformer { end_limits(problem, samples, side) } else { None };
            ends.unwrap_or_else(|| vec![side_limit(problem, samples, side)])
        };
        let mut kept: Vec<_> = sides.iter().map(|&side| (side, limits_of(side))).collect();
        let limits = |sides: &[(Direction, Vec<CellConstraint>)]| {
            sides.iter().flat_map(|(_, limits)| limits.clone()).collect::<Vec<_>>()
        };

        let mut best = plan_with(free, &limits(&kept));
        if best.is_none() {
            for side in std::mem::take(&mut kept) {
                kept.push(side);
                match plan_with(free, &limits(&kept)) {
                    Some(plan) => best = Some(plan),
                    None => drop(kept.pop()),
                }
            }
        }
        if best.is_none() {
            return Self::default();
        }
        let mut choices = vec![(limits(&kept), OnceLock::from(best))];
        for axis in (0..grid.axes()).rev() {
            let across: Vec<_> = kept.iter().filter(|(side, _)| side.axis() == axis).cloned().collect();
            if !across.is_empty() && across.len() < kept.len() {
                choices.push((limits(&across), OnceLock::new()));
            }
        }
        Self { choices }
    }

    /// Puts these limits first, in order, each with all the sides that can be kept.
    pub fn prefer(&mut self, preferred: Vec<Vec<CellConstraint>>) {
        let sides = self.choices.first().map(|(limits, _)| limits.clone()).unwrap_or_default();
        self.choices
            .splice(..0, preferred.into_iter().map(|limits| ([limits, sides.clone()].concat(), OnceLock::new())));
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.choices.len()
    }

    /// One of them, unless it turns out to have no map.
    pub fn get(&self, index: usize, free: &Plan) -> Option<&Arc<Plan>> {
        let (limits, plan) = &self.choices[index];
        plan.get_or_init(|| plan_with(free, limits)).as_ref()
    }
}

/// The plan with these limits too, unless they leave some cell nothing.
fn plan_with(free: &Plan, limits: &[CellConstraint]) -> Option<Arc<Plan>> {
    let mut problem = free.problem().clone();
    problem.limits.extend_from_slice(limits);
    let sites = problem.grid.sites() as u64;
    let steps = BASE_STEPS + STEPS_PER_SITE * sites + EXTRA_STEPS_PER_SITE * sites.min(SITES_WITH_EXTRA_STEPS);
    problem.search.budget = Some(free.budget().min(steps));
    // With a filler nothing would ever fail: the sides would be kept by filling the cells within them.
    problem.search.filler = None;
    Plan::new(problem).ok().filter(|plan| plan.dead_site().is_none())
}

/// Limits the sites that face `side`, at the map's edge or its mask's, to the samples' tiles there.
fn side_limit(problem: &Problem, samples: &[&Map], side: Direction) -> CellConstraint {
    let mut tiles: Vec<TileId> = Vec::new();
    for sample in samples {
        let edge = if side.is_forward() { sample.size[side.axis()] - 1 } else { 0 };
        tiles.extend(sample.positions().filter(|at| at[side.axis()] == edge).map(|at| sample.at(at)));
    }
    tiles.sort_unstable();
    tiles.dedup();

    // Where the user asks for other tiles, as with a pin or a border, that wins.
    let mut overruled = FxHashSet::<usize>::default();
    for limit in &problem.limits {
        if let CellConstraint::Tiles { sites, tiles: asked } = limit
            && !asked.iter().any(|tile| tiles.binary_search(tile).is_ok())
        {
            overruled.extend(sites);
        }
    }
    let void = problem.void.as_ref().map_or(&[][..], |(sites, _)| sites);
    let sites = facing(problem.grid.on(Lattice::Square), void, side).filter(|site| !overruled.contains(site)).collect();
    CellConstraint::Tiles { sites, tiles }
}

/// The sites that have nothing on that side, along their row or column. `void` is in rising order.
fn facing(grid: Grid, void: &[usize], side: Direction) -> impl Iterator<Item = usize> {
    let is_void = move |site: usize| void.binary_search(&site).is_ok();
    (0..grid.sites()).filter(move |&site| grid.neighbour(site, side).is_none_or(is_void) && !is_void(site))
}
