//! Checking an edited map by the solver's own rules and constraints. The verifier is kept out of
//! it, so that it stays an independent judge of the result.

use std::sync::Arc;

use wavemill_engine::{CellConstraint, Grid, Map, Plan, Problem, Rules, Status};

use crate::base::Cancel;
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::generate::patch::{Patch, Patcher};
use crate::model::Model;

/// How to know that a map still meets the constraints that speak of more than one site.
pub enum ConstraintCheck {
    /// There are none.
    Needless,
    /// They are put to a solver that is given every tile, under rules that allow anything.
    Replay(Grid, Box<Patcher>),
    /// Some are a library user's, which work only under the real rules, so the map must be solved again.
    Unknown,
}

impl ConstraintCheck {
    pub fn new(model: &Arc<Model>, constraints: &Arc<ConstraintSet>, problem: &Problem) -> Self {
        let mut stated = model.problem(problem.grid);
        constraints.apply(model, &mut stated);
        let beyond_tiles = |problem: &Problem| {
            let on_values = problem.limits.iter().filter(|limit| matches!(limit, CellConstraint::Values { .. }));
            problem.constraints.len() + on_values.count()
        };
        if beyond_tiles(problem) != beyond_tiles(&stated) {
            return Self::Unknown;
        }
        if problem.constraints.is_empty() {
            return Self::Needless;
        }
        let (model, constraints) = (model.clone(), constraints.clone());
        let patcher = Patcher::new(move |grid| {
            let weights = vec![1.0; model.tileset.tiles.len()];
            let rules = Arc::new(Rules::from_sockets_on(grid.lattice(), grid.axes(), &weights, |_, _| ((), ()))?);
            let mut problem = Problem::new(rules.clone(), grid);
            let is_local =
                |kind: &ConstraintKind| matches!(kind, ConstraintKind::Allow { .. } | ConstraintKind::Weight { .. });
            let global = constraints.list.iter().filter(|constraint| !is_local(&constraint.kind));
            constraints.apply_only(global, &Model { rules, learned: None, ..Model::clone(&model) }, &mut problem);
            problem.search.filler = None;
            Plan::new(problem)
        });
        Self::Replay(problem.grid, Box::new(patcher))
    }

    /// Whether the answer depends on the map.
    pub fn can_fail_and_pass(&self) -> bool {
        matches!(self, Self::Replay(..))
    }

    /// Whether the map is known to meet the constraints.
    pub fn passes(&mut self, map: &Map, cancel: &Cancel) -> bool {
        let Self::Replay(grid, patcher) = self else { return matches!(self, Self::Needless) };
        if patcher.open(Patch::whole(*grid)).is_err() {
            return false;
        }
        for (site, &tile) in map.tiles.iter().enumerate() {
            patcher.keep(site, tile);
        }
        patcher.solve(0, cancel).is_some_and(|outcome| outcome.status == Status::Solved)
    }
}
