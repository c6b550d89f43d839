//! Running a search of the last job again, up to its first contradiction.

use wavemill_engine::{Outcome, Propagation, Status};

use super::{Runner, Start};
use crate::analysis::faults::attempts::{self, Attempts};
use crate::analysis::faults::dead_cell::Cause;
use crate::analysis::faults::{DeadEnd, Request};
use crate::base::Result;
use crate::generate::patch::Patcher;

/// What it takes to repeat one of a job's searches, besides the job's pins.
pub struct EndedSearch {
    pub edges: usize,
    pub start: Start,
    pub seed: u64,
    pub outcome: Outcome,
}

/// A contradiction, and the search that has stopped at it.
pub type Stopped<'a> = Option<(DeadEnd, Attempts<'a>)>;

impl Runner {
    /// The first contradiction of the job that ended in `outcome`. If it ended with a search that failed, then
    /// the first of that search: those before it may have failed for preferences, which were then dropped.
    pub fn first_contradiction<'a>(&self, request: Request<'a>, seed: u64, outcome: &Outcome) -> Result<Stopped<'a>> {
        let failed = |last: &&EndedSearch| outcome.status != Status::Solved && last.outcome.status != Status::Solved;
        let first = || self.ended.iter().find(|search| search.outcome.contradictions > 0);
        let Some(search) = self.ended.last().filter(failed).or_else(first) else { return Ok(None) };
        match self.replay(request, seed, search, search.outcome.propagation)? {
            // It met its contradictions lazily, and none once it had fallen back to full propagation.
            None if search.outcome.propagation == Propagation::Full => {
                self.replay(request, seed, search, Propagation::Lazy)
            }
            stopped => Ok(stopped),
        }
    }

    /// The contradiction that the job's first search would have met with full propagation.
    pub fn textbook_contradiction<'a>(&self, request: Request<'a>, seed: u64) -> Result<Stopped<'a>> {
        match self.ended.first() {
            Some(search) => self.replay(request, seed, search, Propagation::Full),
            None => Ok(None),
        }
    }

    fn replay<'a>(
        &self,
        request: Request<'a>,
        seed: u64,
        search: &EndedSearch,
        propagation: Propagation,
    ) -> Result<Stopped<'a>> {
        let plan = self.plan(search.edges).expect("a search has run under this plan");
        let mut patcher = Patcher::with_plans(vec![attempts::stopping(plan, propagation)?]);
        self.begin(&mut patcher, search.seed, search.start)?;
        let mut solver = patcher.into_solver();
        let outcome = loop {
            if let Some(outcome) = solver.advance(u64::MAX) {
                break outcome;
            }
        };
        let attempts = Attempts { request, solver, has_preferences: search.edges < self.whole.edges.count() };
        let Some((site, mut cause)) = attempts.cause(&outcome) else { return Ok(None) };
        if let Some(&(_, tile)) = self.pins.iter().find(|pin| pin.0 == site)
            && let Some(pinned) = Cause::of_pin(attempts.solver.plan().problem(), attempts.solver.wave(), site, tile)
        {
            cause = pinned;
        }
        Ok(Some((attempts.dead_end(seed, site, &cause), attempts)))
    }
}
