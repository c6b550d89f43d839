//! Running some seeds of one row, here or on another machine.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, RecvTimeoutError};
use serde::{Deserialize, Serialize};
use wavemill_engine::{Outcome, Status};

use crate::pool::Pool;
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::generate::jobs::JobRunner;
use wavemill_core::recipe::{Bundle, Source};

/// Some seeds of one row, to be run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// The row's index.
    pub row: usize,
    /// The seeds.
    pub seeds: Range<u64>,
    /// What is left of the row's time limit, in seconds.
    pub time_left: Option<f64>,
    /// Metrics to measure besides those that the recipe asks for.
    pub needed: Vec<String>,
}

/// What came of a [`Task`]: all its jobs, or the first of them if it was stopped.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Piece {
    pub(super) row: usize,
    pub(super) first_seed: u64,
    pub(super) jobs: Vec<Job>,
    /// The metrics of each solved job in turn.
    pub(super) values: Vec<f64>,
    pub(super) seconds: f64,
    pub(super) timed_out: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Job {
    pub status: Status,
    pub contradictions: u64,
    pub decisions: u64,
    pub steps: u64,
    pub seconds: f64,
}

/// A row made ready to run.
pub(super) struct PreparedRow {
    pub generator: Generator,
    pub metrics: Metrics,
}

impl PreparedRow {
    pub fn new(source: Source, needed: &[String]) -> Result<Self> {
        let generator = Generator::new(source)?;
        Ok(Self { metrics: Metrics::new(&generator, needed)?, generator })
    }
}

impl Piece {
    /// Runs a task from [`Study::bundle`](super::Study::bundle), without touching the disk.
    pub fn compute(bundle: &Bundle, task: &Task, pool: &Pool, cancel: &Cancel) -> Result<Self> {
        let prepared = PreparedRow::new(Source::from_bundle(bundle)?, &task.needed)?;
        let piece = Self::run(&prepared, task, pool, cancel, |_| {});
        if cancel.is_set() { Err(Error::interrupted()) } else { Ok(piece) }
    }

    /// How long its jobs took, without building the rules.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// `progress` is told how many of the task's jobs have run.
    pub(super) fn run(
        prepared: &PreparedRow,
        task: &Task,
        pool: &Pool,
        cancel: &Cancel,
        mut progress: impl FnMut(u64),
    ) -> Self {
        let (began, stop) = (Instant::now(), cancel.child());
        let mut piece = Self { row: task.row, first_seed: task.seeds.start, ..Self::default() };
        progress(0);
        std::thread::scope(|scope| {
            // Dropping the sender wakes the watchdog.
            let (_running, ended) = channel::bounded::<()>(0);
            if let Some(limit) = task.time_left.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default())
            {
                let stop = &stop;
                scope.spawn(move || (ended.recv_timeout(limit) == Err(RecvTimeoutError::Timeout)).then(|| stop.set()));
            }
            let start = || JobRunner::new(&prepared.generator, Some(&prepared.metrics));
            let _: ControlFlow<()> = pool.in_order(task.seeds.clone(), &stop, start, Self::of_seeds, |part| {
                piece.jobs.extend(part.jobs);
                piece.values.extend(part.values);
                progress(piece.jobs.len() as u64);
                ControlFlow::Continue(())
            });
        });
        piece.seconds = began.elapsed().as_secs_f64();
        piece.timed_out = task.seeds.start + (piece.jobs.len() as u64) < task.seeds.end && !cancel.is_set();
        piece
    }

    fn of_seeds(runner: &mut JobRunner, seeds: Range<u64>, stop: &Cancel) -> Option<Self> {
        let mut part = Self::default();
        let mut began = Instant::now();
        let ran = runner.run(seeds, stop, |mut job| {
            let seconds = began.elapsed().as_secs_f64();
            let Outcome { status, contradictions, decisions, steps, .. } = job.outcome;
            part.jobs.push(Job { status, contradictions, decisions, steps, seconds });
            part.values.extend(job.measure());
            // A job's time leaves out its measuring.
            began = Instant::now();
            ControlFlow::Continue(())
        });
        ran.ok().map(|()| part)
    }
}
