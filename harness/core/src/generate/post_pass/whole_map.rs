//! Solving the whole map again under all its constraints, where edits were not enough.

use std::sync::Arc;

use wavemill_engine::{Plan, Problem, Recover, Search, Status};

use super::editor::Editor;
use super::nearest::Nearest;
use crate::analysis::walk::Walk;
use crate::constraints::{ConstraintKind, ConstraintSet, ResolvedConstraint};
use crate::generate::patch::{Patch, Patcher};
use crate::model::Model;
use crate::tiles::Level;

/// The share of the job's budget that a connected solve may take.
const BUDGET_DIVISOR: u64 = 4;

/// Solvers for the whole map, made when first needed.
pub struct WholeMap {
    nearest: Nearest,
    /// For the job's problem with connection added.
    connected: Patcher,
    /// For the job's problem as it is.
    plain: Patcher,
}

impl WholeMap {
    pub fn new(model: &Arc<Model>, constraints: &Arc<ConstraintSet>, plan: &Arc<Plan>) -> Self {
        let nearest = Nearest::default();
        let plain = Patcher::with_plans(vec![plan.clone()]);
        let picker = Arc::new(nearest.clone());
        let (model, constraints, plan) = (model.clone(), constraints.clone(), plan.clone());
        let connected = Patcher::new(move |grid| {
            let mut problem = plan.problem().clone();
            let connect = ResolvedConstraint { label: "--fix".into(), kind: ConstraintKind::Connect };
            let mut only_connect = Problem::new(model.rules.clone(), grid);
            constraints.apply_only([&connect], &model, &mut only_connect);
            problem.constraints.extend(only_connect.constraints);
            let budget = Some(plan.budget() / BUDGET_DIVISOR);
            problem.search = Search { recover: Recover::Auto, budget, ..problem.search };
            problem.picker = Some(picker.clone());
            Plan::new(problem)
        });
        Self { nearest, connected, plain }
    }

    /// Solves for a connected map, as near to the level's as can be, and takes it if there is one.
    /// `walk` is on the level's map, before and after.
    pub fn connect(&mut self, editor: &mut Editor, level: &mut Level, walk: &mut Walk) -> Status {
        if self.connected.open(Patch::whole(editor.grid)).is_err() {
            return Status::GaveUp;
        }
        self.nearest.original().tiles.clone_from(&level.map.tiles);
        let status = solve(&mut self.connected, editor, level);
        if status == Status::Solved {
            walk.read(&level.map);
        }
        status
    }

    /// Gives the level an unrelated map, from the seed's own stream. False if none was found.
    pub fn replace(&mut self, editor: &mut Editor, level: &mut Level) -> bool {
        self.plain.open(Patch::whole(editor.grid)).is_ok() && solve(&mut self.plain, editor, level) == Status::Solved
    }
}

fn solve(patcher: &mut Patcher, editor: &mut Editor, level: &mut Level) -> Status {
    for &(site, tile) in editor.palette.pins() {
        patcher.keep(site, tile);
    }
    let Some(outcome) = patcher.solve(editor.random.bits(), &editor.cancel) else { return Status::GaveUp };
    if outcome.status == Status::Solved {
        patcher.solver_mut().swap_map(&mut level.map);
        level.filled = outcome.filled;
        level.broken.clear();
    }
    outcome.status
}
