//! Experiments: a grid of sources and options run on the same seeds, and which rows differ by more than noise.
//!
//! ```
//! use wavemill::experiment::{Experiment, compare};
//! use wavemill::{Cancel, pool::Pool};
//!
//! let mut experiment = Experiment::open(&["beach"])?;
//! experiment.vary("heuristic", ["mrv", "scanline"])?;
//! experiment.effort.jobs = Some(100);
//! let comparison = compare(&experiment, &Pool::new(None)?, &Cancel::default(), |_| {})?;
//! assert_eq!(comparison.rows[1].contradicted().mean(), 0.0);
//! assert!(comparison.differences.iter().any(|found| found.measure == "contradicted" && found.beyond_noise));
//! # Ok::<(), wavemill::Error>(())
//! ```
//!
//! To run the jobs elsewhere, drive a [`Study`] yourself.

mod comparison;
mod design;
mod difference;
mod effort;
mod file;
mod findings;
mod job_log;
mod output;
mod page;
mod piece;
mod pilot;
mod plots;
mod reproduce;
mod row;
mod samples;
mod study;
mod sweep;
mod tables;
mod times;

pub use self::comparison::Comparison;
pub use self::design::{Entry, Experiment};
pub use self::difference::Difference;
pub use self::effort::{Effort, Margin};
pub use self::piece::{Piece, Task};
pub use self::reproduce::{Reproduction, Trial, reproduce};
pub use self::row::{Ending, Measure, Row};
pub use self::samples::samples;
pub use self::study::Study;
pub use self::tables::Record;
pub use self::times::Timing;
use crate::pool::Pool;
use wavemill_core::base::{Cancel, Result};

/// How far an experiment has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress<'a> {
    /// The row that is running.
    pub row: &'a str,
    /// The jobs that have run, or that will not be needed.
    pub done: u64,
    /// The most jobs that there can be.
    pub total: u64,
}

/// Runs an experiment on this machine. If `cancel` is set, the rows hold what had run by then.
pub fn compare(
    experiment: &Experiment,
    pool: &Pool,
    cancel: &Cancel,
    mut progress: impl FnMut(Progress<'_>),
) -> Result<Comparison> {
    let mut study = Study::new(experiment)?;
    while let Some(task) = study.next_task(u64::MAX).filter(|_| !cancel.is_set()) {
        let row = study.label(task.row);
        let (done, total) = study.progress();
        let report = |ran| progress(Progress { row, done: done + ran, total });
        study.take(Piece::run(study.prepared(), &task, pool, cancel, report))?;
    }
    study.finish()
}
