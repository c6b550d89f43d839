//! A short search that shows whether what is kept of a level leaves a map.

use wavemill_engine::{CellConstraint, Grid, Outcome, Plan, Solver, Status, TileId};

use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::model::Model;

/// A trial gives up after these steps, and those that its sites add.
const TRIAL_STEPS: u64 = 50_000;
const TRIAL_STEPS_PER_SITE: u64 = 40;

/// Fills the free sites of a level, under the rules and the limits on single cells.
pub struct Trial<'a> {
    pub model: &'a Model,
    pub grid: Grid,
    pub constraints: &'a ConstraintSet,
}

impl Trial<'_> {
    pub fn run(&self, tiles: &[Option<TileId>], is_broken: &[bool]) -> Outcome {
        let mut problem = self.model.problem(self.grid);
        let limits = self.constraints.list.iter().filter(|limit| matches!(limit.kind, ConstraintKind::Allow { .. }));
        self.constraints.apply_only(limits, self.model, &mut problem);
        problem.search.filler = None;
        problem.search.budget = Some(TRIAL_STEPS + TRIAL_STEPS_PER_SITE * tiles.len() as u64);

        let mut sites_of = vec![Vec::new(); self.model.tileset.tiles.len()];
        for (site, &tile) in tiles.iter().enumerate() {
            match tile {
                Some(_) if is_broken[site] => problem.void.get_or_insert_default().0.push(site),
                Some(tile) => sites_of[usize::from(tile)].push(site),
                None => {}
            }
        }
        for (tile, sites) in (0..).zip(sites_of) {
            problem.limits.push(CellConstraint::Tiles { sites, tiles: vec![tile] });
        }
        match Plan::new(problem) {
            Ok(plan) => Solver::new(plan).solve(0),
            Err(_) => Outcome { status: Status::GaveUp, ..Outcome::default() },
        }
    }
}
