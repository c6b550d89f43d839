//! The seeds that a run is to try.

use serde::{Deserialize, Serialize};

/// The seeds that a run is to try, and when it may stop early.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goal {
    /// The first seed.
    pub seed: u64,
    /// The most jobs.
    pub jobs: u64,
    /// It stops once this many maps are accepted.
    pub accept: Option<u64>,
    /// It stops after this many jobs if no map has been accepted.
    pub patience: Option<u64>,
}

impl Goal {
    /// The seed after its last.
    pub fn end(&self) -> u64 {
        self.seed.saturating_add(self.jobs)
    }

    /// Whether a run with these counts is over.
    pub(crate) fn is_reached(&self, jobs: u64, accepted: u64) -> bool {
        jobs >= self.jobs
            || self.accept.is_some_and(|wanted| accepted >= wanted)
            || accepted == 0 && self.patience.is_some_and(|patience| jobs >= patience)
    }
}
