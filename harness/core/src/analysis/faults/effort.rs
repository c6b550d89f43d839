//! How much work a check may do. It is counted in the solver's steps, so the findings are the same on any machine.

use wavemill_engine::{Grid, Outcome, Rules};

/// The work that one part of a check may do: steps, each counted once for every 64 values.
const MAX_WORK: u64 = 1 << 25;
/// A job takes a few steps a cell, and is begun only if that many are left.
const STEPS_PER_CELL: u64 = 4;

/// The steps that are left. A job that has begun runs to its end, within its own budget.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The steps that are left.
    pub steps: u64,
}

impl Effort {
    /// No bound.
    pub const UNLIMITED: Self = Self { steps: u64::MAX };

    /// The allowance for rules of this size.
    pub fn new(rules: &Rules) -> Self {
        Self { steps: MAX_WORK / rules.values().div_ceil(64).max(1) as u64 }
    }

    /// Whether a job on this grid may begin.
    pub fn allows(self, grid: &Grid) -> bool {
        self.steps >= STEPS_PER_CELL * grid.sites() as u64
    }

    /// Takes off what a job on `grid` cost.
    pub fn spend(&mut self, grid: &Grid, outcome: &Outcome) {
        self.steps = self.steps.saturating_sub(outcome.steps + grid.sites() as u64);
    }
}
