//! The memory that jobs need.

use serde::Serialize;

use crate::analysis::faults::Severity::Warning;
use crate::analysis::faults::{Finding, words};
use crate::generate::Generator;

/// The memory of one job that is worth a warning.
const MUCH_MEMORY: u64 = 1 << 30;

/// About how many bytes jobs need.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Memory {
    /// For the tables that all jobs share.
    pub shared: u64,
    /// For each job that runs at once, at most.
    pub per_job: u64,
}

impl Memory {
    /// The memory of a generator that solves its maps whole.
    pub fn of(generator: &Generator) -> Option<Self> {
        generator.plan().map(|plan| Self { shared: plan.shared_bytes(), per_job: plan.solver_bytes() })
    }

    /// A warning, if it is much.
    pub fn finding(self) -> Option<Finding> {
        let message = format!("each job needs about {} of memory", words::bytes(self.per_job));
        let help = "run fewer --threads, or lower --size, --pattern-size or --symmetry";
        (self.per_job >= MUCH_MEMORY).then(|| Warning.finding("memory", message, help))
    }
}
