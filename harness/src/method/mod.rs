//! How a seed becomes a map. Every method runs on the one solver.

pub mod stages;

use std::sync::Arc;

use wavemill_engine::{Map, Outcome, Plan, Problem, Solver, Status};

use crate::model::Model;
use crate::{Cancel, Result, Source};

/// Decisions between looks at whether the work was cancelled.
const DECISIONS_PER_LOOK: u64 = 2048;

/// A way to make maps, shared by all threads.
pub trait Method: Send + Sync {
    /// A maker for one thread.
    fn maker(&self) -> Box<dyn Maker>;

    /// The plan, if one plan solves the whole map.
    fn plan(&self) -> Option<&Arc<Plan>> {
        None
    }
}

/// Makes map after map on one thread.
pub trait Maker: Send {
    /// Runs a job, and if it is solved puts its map in `map`. `None` if it was cancelled.
    fn make(&mut self, seed: u64, map: &mut Map, cancel: &Cancel) -> Option<Outcome>;
}

/// The method that the recipe calls for.
pub fn choose(_source: &Source, _model: &Model, problem: Problem) -> Result<Box<dyn Method>> {
    Ok(Box::new(Plan::new(problem)?))
}

impl Method for Arc<Plan> {
    fn maker(&self) -> Box<dyn Maker> {
        Box::new(Solver::new(self.clone()))
    }

    fn plan(&self) -> Option<&Arc<Plan>> {
        Some(self)
    }
}

impl Maker for Solver {
    fn make(&mut self, seed: u64, map: &mut Map, cancel: &Cancel) -> Option<Outcome> {
        self.start(seed);
        while !cancel.is_set() {
            if let Some(outcome) = self.advance(DECISIONS_PER_LOOK) {
                if outcome.status == Status::Solved {
                    self.swap_map(map);
                }
                return Some(outcome);
            }
        }
        None
    }
}
