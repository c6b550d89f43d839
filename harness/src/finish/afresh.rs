//! Solving the whole map again under all its constraints, as close to an edited draft as can be.

use std::sync::Arc;

use wavemill_engine::{Plan, Recover, Search, Solver, Status};

use super::editor::Editor;
use super::likeness::Likeness;
use super::palette::Need;
use crate::demands::{Demand, Kind};
use crate::{Level, method};

/// A solver for the generator's own problem, which must also come out connected.
pub struct Afresh {
    likeness: Likeness,
    solver: Option<Solver>,
}

impl Afresh {
    pub fn new(editor: &Editor, plan: &Plan) -> Self {
        let (likeness, mut problem) = (Likeness::default(), plan.problem().clone());
        if problem.grid.size()[2] == 1 {
            let connect = Demand { label: "--fix".into(), kind: Kind::Connect };
            editor.generator.demands().apply_only([&connect], editor.generator.model(), &mut problem);
        }
        problem.search = Search { recover: Recover::Auto, budget: Some(plan.budget() / 4), ..problem.search };
        problem.picker = Some(Arc::new(likeness.clone()));
        Self { likeness, solver: Plan::new(problem).ok().map(Solver::new) }
    }

    /// Replaces the level's map, if a solution is found.
    pub fn solve(&mut self, editor: &mut Editor, level: &mut Level) -> bool {
        let Some(solver) = &mut self.solver else { return false };
        self.likeness.original().tiles.clone_from(&level.map.tiles);
        let Editor { generator, palette, random, cancel, .. } = editor;
        // No constraint knows how to walk in 3D, so there each site stays as open or as solid as it is.
        let sites = level.map.tiles.iter().enumerate().take_while(|_| level.map.size[2] > 1);
        let given = sites.filter_map(|(site, &tile)| {
            let need = Need::like(&generator.tileset()[tile]);
            palette.can_replace(site, tile, need).then(|| (site, palette.mask(site, need)))
        });
        solver.start_given(random.bits(), given);
        let Some(outcome) = method::run(solver, cancel) else { return false };
        if outcome.status == Status::Solved {
            solver.swap_map(&mut level.map);
            level.filled = outcome.filled;
            level.broken.clear();
        }
        outcome.status == Status::Solved
    }
}
