//! Jobs that stop at their first contradiction, and that contradiction in words.

use std::sync::Arc;

use serde::Serialize;
use wavemill_engine::{Grid, Outcome, Plan, Problem, Propagation, Recover, Search, Solver};

use super::Request;
use super::dead_cell::Cause;
use super::words;
use crate::base::Result;
use crate::constraints::ConstraintKind;
use crate::constraints::aims::BaseLevel;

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

/// Searches that stop at their first contradiction.
pub struct Attempts<'a> {
    /// What the jobs are for.
    pub request: Request<'a>,
    /// The solver, as the last job left it.
    pub solver: Solver,
    /// Whether the search also keeps to the sample's edges or to a guide.
    pub has_preferences: bool,
}

impl<'a> Attempts<'a> {
    /// Attempts with full propagation and free edges, whose contradictions are all due to the rules and constraints.
    /// For a world, which has no one plan, they fill a patch under the same rules.
    pub fn new(request: Request<'a>) -> Result<Self> {
        let patch = || -> Result<Problem> {
            let (grid, model) = (request.grid, request.model);
            let mut problem = model
                .problem(Grid::new(&grid.size().map(|side| side.min(MAX_PATCH))[..grid.axes()])?.on(grid.lattice()));
            problem.search = request.search;
            Ok(problem)
        };
        let plan = match request.plan {
            Some(plan) => stopping(plan, Propagation::Full)?,
            None => stopping_plan(patch()?, Propagation::Full)?,
        };
        Ok(Self { request, solver: Solver::new(plan), has_preferences: false })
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
        let mut labels: Vec<&str> = whole_map.map(|constraint| &*constraint.label).collect();
        if self.request.constraints.aims.base.as_ref().is_some_and(BaseLevel::has_exclusions) {
            labels.push("what may not stand beside an edit by hand");
        }
        let labels = if labels.is_empty() { "a constraint".to_owned() } else { words::list(labels, "or", 3) };
        let limits = match self.has_preferences {
            true => "an edge of the sample, the guide, a constraint or a weight of 0",
            false => "a constraint or a weight of 0",
        };
        let (neighbourhood, verdict) = cause.describe(model, &labels, limits);
        let help = cause.advice(model);
        let cell = self.solver.wave().grid().position(site);
        DeadEnd { neighbourhood, verdict, help, jobs: 1, turned: false, seed, cell }
    }
}

/// The plan under which a search is the same as under `plan` up to its first contradiction, and stops there.
pub fn stopping(plan: &Arc<Plan>, propagation: Propagation) -> Result<Arc<Plan>> {
    let Problem { search, rules, .. } = plan.problem();
    if search.recover == Recover::None && search.filler.is_none() && search.propagation_under(rules) == propagation {
        return Ok(plan.clone());
    }
    stopping_plan(plan.problem().clone(), propagation)
}

fn stopping_plan(mut problem: Problem, propagation: Propagation) -> Result<Arc<Plan>> {
    problem.search = Search { recover: Recover::None, filler: None, propagation: Some(propagation), ..problem.search };
    Ok(Plan::new(problem)?)
}
