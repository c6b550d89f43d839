//! One map, as `wavemill generate` and Python's `generate` make it.

use wavemill_engine::{Outcome, Status};

use crate::pool::Pool;
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::{Cancel, Result};
pub use wavemill_core::export::finished::{Finished, check_format, is_animation};
use wavemill_core::generate::Generator;

const DECISIONS_PER_REPORT: u64 = 4096;

/// How a job ended.
pub struct Attempt {
    /// What the search did.
    pub outcome: Outcome,
    /// Whether it failed at a cell that `explain` can show.
    pub has_dead_cell: bool,
    /// The level, or why there is none.
    pub result: Result<Finished>,
}

/// Runs one job. Only a map that is put together from parts uses more than one of the `threads`.
/// `progress` is told now and then what share of a refinement is done.
pub fn generate(
    generator: &Generator,
    seed: u64,
    threads: Option<usize>,
    cancel: &Cancel,
    mut progress: impl FnMut(f64),
) -> Result<Attempt> {
    let metrics = Metrics::new(generator, &[])?;
    let mut worker = generator.worker();
    worker.start(seed, &[])?;
    let outcome = match generator.plan() {
        Some(_) => loop {
            match worker.advance(DECISIONS_PER_REPORT, cancel)? {
                Some(outcome) => break outcome,
                None => progress(worker.refinement().map_or(0.0, |refinement| refinement.progress())),
            }
        },
        None => Pool::new(threads)?.install(|| worker.finish(cancel))?,
    };
    if outcome.status != Status::Solved {
        let has_dead_cell = outcome.status != Status::Impossible
            && outcome.contradictions > 0
            && generator.plan().is_some()
            && !worker.failed_after_search();
        return Ok(Attempt { outcome, has_dead_cell, result: Err(worker.failure(seed, &outcome)) });
    }
    let finished = Finished::solved(generator, worker.level().clone(), Some(outcome), &metrics);
    Ok(Attempt { outcome, has_dead_cell: false, result: Ok(finished) })
}
