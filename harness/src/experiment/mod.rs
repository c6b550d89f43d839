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
mod effort;
mod file;
mod findings;
mod page;
mod piece;
mod reproduce;
mod row;
mod samples;
mod study;
mod tables;
mod times;

pub use comparison::{Comparison, Difference};
pub use design::{Entry, Experiment};
pub use effort::{Effort, Margin};
pub use piece::{Piece, Task};
pub use reproduce::{Reproduction, Trial, reproduce};
pub use row::{Ending, Measure, Row};
pub use samples::samples;
pub use study::Study;
pub use tables::Record;
pub use times::Timing;

use std::path::Path;

use crate::pool::Pool;
use crate::{Cancel, Error, Result, store};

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
        let (row, (done, total)) = (study.label(task.row), study.progress());
        let report = |ran| progress(Progress { row, done: done + ran, total });
        study.take(Piece::run(study.machine(task.row), &task, pool, cancel, report))?;
    }
    study.finish()
}

/// Makes the folder for [`Comparison::save`] and tries it, so that no work is lost to a bad path.
pub fn prepare_folder(folder: &Path) -> Result<()> {
    if folder.join(store::MANIFEST).exists() {
        let error = Error::input("this folder holds a batch, whose report would be lost").in_file(folder);
        return Err(error.help("choose another --out"));
    }
    let tried = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    tried.map(drop).map_err(|error| Error::io(folder, error))
}
