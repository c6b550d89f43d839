//! Runs whose length is not fixed beforehand.
//!
//! A run that stops when its own results look a certain way is biased toward that look. So a margin
//! is judged on pilot jobs that are never counted, and a run that ends at its Nth accepted map is
//! estimated from the jobs before that one.

use super::rate::score_lower_end;
use super::{Estimate, Z, exact, wilson};

/// How many counted jobs there are for each pilot job.
pub const JOBS_PER_PILOT_JOB: u64 = 4;
/// How many standard deviations a pilot's rate is taken to be out by, so that a run seldom falls short.
const PILOT_Z: f64 = 3.5;

/// Whether a pilot shows that [`JOBS_PER_PILOT_JOB`] times its trials give a rate to within `margin`.
pub fn pilot_is_enough(hits: u64, trials: u64, margin: f64) -> bool {
    if trials == 0 {
        return false;
    }
    // Of the rates that the pilot leaves possible, the one nearest a half has the widest interval.
    let commoner = hits.max(trials - hits);
    let rate = score_lower_end(commoner as f64, trials as f64, PILOT_Z).max(0.5);
    let planned = (JOBS_PER_PILOT_JOB * trials) as f64;
    Z * (rate * (1.0 - rate) / planned).sqrt() <= margin
}

/// What ended a run, which decides how its rates are estimated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// The number of jobs was fixed.
    Fixed,
    /// It would have ended at its Nth accepted map, and ended sooner.
    Capped,
    /// Its last job gave the Nth accepted map.
    Accepted,
}

impl Stop {
    /// An unbiased rate and its interval, from the `hits` among all the `trials`.
    ///
    /// The job that ends a run is no fair draw, and those before it are. For the yield itself, leaving it
    /// out gives Haldane's estimator for inverse sampling, `(N - 1) / (jobs - 1)`.
    pub fn rate(self, hits: u64, trials: u64, last_is_hit: bool) -> Estimate {
        match self {
            Self::Fixed => wilson(hits, trials),
            Self::Capped => exact(hits, trials),
            Self::Accepted if trials <= 1 => Estimate { value: hits as f64, low: 0.0, high: 1.0 },
            Self::Accepted => exact(hits - u64::from(last_is_hit), trials - 1),
        }
    }
}
