//! How many jobs a row needs to reach a margin.
//!
//! A row that stopped when its own rate looked settled would stop early on lucky runs, and read low.
//! So its length comes from pilot jobs, on other seeds, which are counted nowhere else.

use std::ops::Range;

use super::piece::Job;
use super::{Margin, Row};
use wavemill_core::analysis::stats::{self, JOBS_PER_PILOT_JOB};

/// A row stops only at a multiple of this, so that where it stops does not depend on the tasks.
const JOBS_PER_LOOK: u64 = 100;
const PILOT_JOBS_PER_LOOK: u64 = JOBS_PER_LOOK / JOBS_PER_PILOT_JOB;
/// A task adds at most one part in this many to the pilot, so that few jobs run in vain.
const GROWTH: u64 = 4;
const MIDDLE_SEED: u64 = 1 << 63;

pub(super) struct Pilot {
    margin: Margin,
    seeds: Range<u64>,
    handed_out: u64,
    taken: u64,
    /// The rate's hits and trials.
    hits: u64,
    trials: u64,
    /// How many jobs the row needs, once that is known.
    planned: Option<u64>,
}

impl Pilot {
    /// A pilot for a row that runs at most these seeds.
    pub fn new(margin: Margin, counted: &Range<u64>) -> Self {
        // The other half of all seeds, where no run of the row can reach.
        let first = counted.start / 2 + if counted.start < MIDDLE_SEED { MIDDLE_SEED } else { 0 };
        let jobs = (counted.end - counted.start).div_ceil(JOBS_PER_PILOT_JOB);
        let seeds = first..first.saturating_add(jobs);
        Self { margin, seeds, handed_out: 0, taken: 0, hits: 0, trials: 0, planned: None }
    }

    /// How many more of the row's jobs may be handed out after so many. At 0, the pilot must go further first.
    pub fn allowance(&self, handed_out: u64) -> u64 {
        match self.planned {
            Some(planned) if handed_out < planned => planned - handed_out,
            Some(_) => JOBS_PER_LOOK,
            None => self.handed_out.saturating_mul(JOBS_PER_PILOT_JOB).saturating_sub(handed_out),
        }
    }

    pub fn next_seeds(&mut self, max_jobs: u64) -> Range<u64> {
        let first = self.seeds.start + self.handed_out;
        let count = (self.handed_out / GROWTH).max(PILOT_JOBS_PER_LOOK).min(max_jobs).min(self.seeds.end - first);
        self.handed_out += count;
        first..first + count
    }

    /// Whether the pilot's next piece begins at this seed.
    pub fn expects(&self, seed: u64) -> bool {
        seed == self.seeds.start + self.taken
    }

    /// Counts a pilot job of `row`.
    pub fn count(&mut self, row: &Row, job: &Job, metrics: &[f64]) {
        self.taken += 1;
        if let Some(is_hit) = row.flag(&self.margin.rate, job, metrics) {
            self.hits += u64::from(is_hit);
            self.trials += 1;
        }
        if self.planned.is_none()
            && self.taken.is_multiple_of(PILOT_JOBS_PER_LOOK)
            && stats::pilot_is_enough(self.hits, self.trials, self.margin.within)
        {
            self.planned = Some(self.taken * JOBS_PER_PILOT_JOB);
        }
    }

    /// Whether the row may stop. In the rare case that the plan falls short of the margin, it goes on.
    pub fn lets_stop(&self, row: &Row) -> bool {
        self.planned.is_some_and(|planned| row.jobs() >= planned)
            && row.jobs().is_multiple_of(JOBS_PER_LOOK)
            && self.is_within_margin(row)
    }

    pub fn is_within_margin(&self, row: &Row) -> bool {
        row.estimate(&self.margin.rate).is_some_and(|rate| rate.margin() <= self.margin.within)
    }
}
