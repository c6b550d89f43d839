//! Jobs that stop at their first contradiction, and that contradiction in words.

use std::sync::Arc;

use serde::Serialize;
use wavemill_engine::{Grid, Outcome, Plan, Problem, Propagation, Recover, Search, Solver};

use super::Request;
use super::dead_cell::Cause;
use super::words;
use crate::base::Result;
use crate::constraints::ConstraintKind;

/// The longest side of the patch that stands in for a world.
const MAX_PATCH: usize = 48;

/// One cause of contradictions.
#[derive(Debug, Clone, Serialize)]
pub struct DeadEnd {
    /// What stood round the cell.
    pub neighbourhood: String,
    /// What follows from it, such as "no tile fits".
    pub verdict: String,
    /// What would keep it from happening.
    pub help: String,
    /// How many jobs it ended.
    pub jobs: u64,
    /// Whether some of those met it turned or mirrored.
    pub turned: bool,
    /// The first seed that meets it.
    pub seed: u64,
    /// The x, y and z of the cell in that job.
    pub cell: [usize; 3],
}

/// Jobs that stop at their first contradiction. Up to there they are the generator's own, if it propagates alike.
pub struct Attempts<'a> {
    /// What the jobs are for.
    pub request: Request<'a>,
    /// The solver, as the last job left it.
    pub solver: Solver,
}

impl<'a> Attempts<'a> {
    /// Attempts with full propagation, whose contradictions are all due to the rules and constraints.
    pub fn new(request: Request<'a>) -> Result<Self> {
        Self::with_propagation(request, Propagation::Full)
    }

    /// For a world, which has no one plan, they fill a patch under the same rules.
    pub fn with_propagation(request: Request<'a>, propagation: Propagation) -> Result<Self> {
        let patch = || -> Result<Problem> {
            let (grid, model) = (request.grid, request.model);
            let mut problem = model
                .problem(Grid::new(&grid.size().map(|side| side.min(MAX_PATCH))[..grid.axes()])?.on(grid.lattice()));
            problem.search = request.search;
            Ok(problem)
        };
        let mut problem = request.plan.map_or_else(patch, |plan| Ok(plan.problem().clone()))?;
        let search = Search { recover: Recover::None, filler: None, ..problem.search };
        let plan = match request.plan {
            Some(plan) if search == problem.search && search.propagation_under(&problem.rules) == propagation => {
                Arc::clone(plan)
            }
            _ => {
                problem.search = Search { propagation: Some(propagation), ..search };
                Plan::new(problem)?
            }
        };
        Ok(Self { request, solver: Solver::new(plan) })
    }

    /// Where and why the job that has just ended in `outcome` failed, if it did.
    pub fn cause(&self, outcome: &Outcome) -> Option<(usize, Cause)> {
        Some(Cause::of(self.solver.plan().problem(), self.solver.wave(), outcome.dead_site?))
    }

    /// A cause in words, as met by one job.
    pub fn dead_end(&self, seed: u64, site: usize, cause: &Cause) -> DeadEnd {
        let (model, constraints) = (self.request.model, &self.request.constraints.list);
        let whole_map = constraints.iter().filter(|constraint| {
            !matches!(constraint.kind, ConstraintKind::Allow { .. } | ConstraintKind::Weight { .. })
        });
        let labels: Vec<&str> = whole_map.map(|constraint| &*constraint.label).collect();
        let labels = if labels.is_empty() { "a constraint".to_owned() } else { words::list(labels, "or", 3) };
        let ((neighbourhood, verdict), help) = (cause.describe(model, &labels), cause.advice(model));
        let cell = self.solver.wave().grid().position(site);
        DeadEnd { neighbourhood, verdict, help, jobs: 1, turned: false, seed, cell }
    }
}
