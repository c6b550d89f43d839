//! The one job runner: solve each seed of a range on this thread, and measure the maps.

use std::ops::{ControlFlow, Range};

use wavemill_engine::{Outcome, Status};

use super::{Generator, Worker};
use crate::analysis::metrics::{Measurer, Metrics};
use crate::base::{Cancel, Error, Result};
use crate::tiles::Level;

/// Runs range after range of seeds, reusing its memory.
pub struct JobRunner {
    worker: Worker,
    measurer: Option<Measurer>,
}

/// A job that has just ended.
pub struct Job<'a> {
    /// Its seed.
    pub seed: u64,
    /// How it ended, and what it took.
    pub outcome: Outcome,
    worker: &'a Worker,
    measurer: Option<&'a mut Measurer>,
}

impl JobRunner {
    /// A runner that measures these metrics, if any.
    pub fn new(generator: &Generator, metrics: Option<&Metrics>) -> Self {
        Self { worker: generator.worker(), measurer: metrics.map(Metrics::measurer) }
    }

    /// Hands each job to `visit` in seed order, until it breaks. It fails only if `cancel` is set.
    pub fn run(
        &mut self,
        seeds: Range<u64>,
        cancel: &Cancel,
        mut visit: impl FnMut(Job<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        for seed in seeds {
            let outcome = self.worker.run_until(seed, cancel).ok_or_else(Error::interrupted)?;
            if visit(Job { seed, outcome, worker: &self.worker, measurer: self.measurer.as_mut() }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Job<'a> {
    /// Its level, if it was solved.
    pub fn level(&self) -> Option<&'a Level> {
        (self.outcome.status == Status::Solved).then(|| self.worker.level())
    }

    /// Measures its level. A job that was not solved has no values.
    pub fn measure(&mut self) -> &[f64] {
        match (self.level(), &mut self.measurer) {
            (Some(level), Some(measurer)) => measurer.measure(level),
            _ => &[],
        }
    }

    /// Why it has no level.
    pub fn failure(&self) -> Error {
        self.worker.failure(self.seed, &self.outcome)
    }
}
