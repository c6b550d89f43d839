//! An experiment under way: it hands out tasks and tallies what comes back.
//!
//! The rows run one after another, so only one has its rules in memory.

use std::ops::Range;

use wavemill_engine::Status;

use super::piece::{Job, PreparedRow};
use super::pilot::Pilot;
use super::row::JOB_MEASURES;
use super::{Comparison, Ending, Experiment, Margin, Piece, Row, Task};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::base::{Error, Result};
use wavemill_core::recipe::Bundle;

/// The most numbers that one task's jobs may give.
const MAX_VALUES_PER_TASK: usize = 1 << 19;

/// An experiment under way, for a driver that runs the jobs where it likes. Apart from times, the
/// result is that of [`compare`](super::compare), however the seeds are cut.
///
/// ```
/// # use wavemill::experiment::{Experiment, Piece, Study};
/// # let (pool, cancel) = (wavemill::pool::Pool::new(Some(1))?, wavemill::Cancel::default());
/// let mut study = Study::new(&Experiment::open(&["beach"])?)?;
/// while let Some(task) = study.next_task(300) {
///     let piece = Piece::compute(&study.bundle(task.row), &task, &pool, &cancel)?; // on any machine
///     study.take(piece)?;
/// }
/// assert_eq!(study.finish()?.rows[0].jobs(), 1000);
/// # Ok::<(), wavemill::Error>(())
/// ```
pub struct Study {
    comparison: Comparison,
    seeds: Range<u64>,
    margin: Option<Margin>,
    time_limit: Option<f64>,
    /// One for each row that has begun. Tasks come from the last.
    schedules: Vec<Schedule>,
    prepared: Option<PreparedRow>,
}

/// How far a row has been handed out.
struct Schedule {
    handed_out: u64,
    seconds: f64,
    pilot: Option<Pilot>,
}

impl Study {
    /// Lays out the rows. No job runs.
    pub fn new(experiment: &Experiment) -> Result<Self> {
        let as_flag = |error: Error| error.clone().in_place(format!("--{}", error.blamed_key().0.join("")));
        let seeds = experiment.effort.seeds().map_err(as_flag)?;
        Ok(Self {
            comparison: Comparison::new(experiment, seeds.start)?,
            seeds,
            margin: experiment.effort.margin.clone(),
            time_limit: experiment.effort.time_limit,
            schedules: Vec::new(),
            prepared: None,
        })
    }

    /// The next seeds to run, at most `max_jobs` of them, or `None` once all are handed out. Ask for as
    /// many as you want in flight.
    pub fn next_task(&mut self, max_jobs: u64) -> Option<Task> {
        self.next_task_of(|_| max_jobs)
    }

    /// The same, with a limit for each row, since one row's jobs may be far slower than another's.
    pub fn next_task_of(&mut self, max_jobs: impl FnOnce(usize) -> u64) -> Option<Task> {
        let row = self.row_with_seeds_left()?;
        let fitting = MAX_VALUES_PER_TASK / self.comparison.rows[row].record_width();
        let max_jobs = max_jobs(row).min(fitting as u64).max(1);
        let schedule = &mut self.schedules[row];
        let seeds = schedule.next_seeds(&self.seeds, max_jobs);
        let time_left = self.time_limit.map(|limit| limit - schedule.seconds);
        Some(Task { row, seeds, time_left, needed: self.needed() })
    }

    /// The source of a row that a task has named, with all its files.
    pub fn bundle(&self, row: usize) -> Bundle {
        self.comparison.rows[row].source.bundle()
    }

    /// Tallies a piece. Give them in the order in which their tasks were handed out.
    pub fn take(&mut self, piece: Piece) -> Result<()> {
        let schedule = self.schedules.get_mut(piece.row).ok_or_else(out_of_order)?;
        let Comparison { rows, log, .. } = &mut self.comparison;
        let row = &mut rows[piece.row];
        if !row.is_running() {
            return Ok(());
        }
        let jobs = with_metrics(&piece, row.metrics().len())?;
        if let Some(pilot) = &mut schedule.pilot
            && pilot.expects(piece.first_seed)
        {
            for (job, metrics) in jobs {
                pilot.count(row, job, metrics);
            }
        } else if piece.first_seed == self.seeds.start + row.jobs() && log.is_open(piece.row) {
            let mut records = Vec::new();
            for (seed, (job, metrics)) in (piece.first_seed..self.seeds.end).zip(jobs) {
                row.count(seed, job, metrics, &mut records);
                if schedule.pilot.as_ref().is_some_and(|pilot| pilot.lets_stop(row)) {
                    row.ending = Ending::Margin;
                    break;
                } else if seed + 1 == self.seeds.end {
                    row.ending = Ending::Jobs;
                    row.missed_margin = schedule.pilot.as_ref().is_some_and(|pilot| !pilot.is_within_margin(row));
                }
            }
            log.append(piece.row, &records)?;
        } else {
            return Err(out_of_order());
        }
        schedule.seconds += piece.seconds;
        let out_of_time = piece.timed_out || self.time_limit.is_some_and(|limit| schedule.seconds >= limit);
        if out_of_time && row.is_running() {
            row.ending = Ending::TimeLimit;
        }
        Ok(())
    }

    /// How many jobs have been tallied or will not be needed, and the most that there can be.
    pub fn progress(&self) -> (u64, u64) {
        let rows = &self.comparison.rows;
        let jobs = self.seeds.end - self.seeds.start;
        let done = rows.iter().map(|row| if row.is_running() { row.jobs() } else { jobs });
        (done.fold(0, u64::saturating_add), jobs.saturating_mul(rows.len() as u64))
    }

    /// The rows as they stand, with their differences tested. An error if none had sound input.
    pub fn finish(mut self) -> Result<Comparison> {
        if self.comparison.faults().count() == self.comparison.rows.len()
            && let Some((_, error)) = self.comparison.faults().next()
        {
            return Err(error.clone());
        }
        self.comparison.conclude()?;
        Ok(self.comparison)
    }

    pub(super) fn label(&self, row: usize) -> &str {
        &self.comparison.rows[row].label
    }

    /// The row of the task that was handed out last.
    pub(super) fn prepared(&self) -> &PreparedRow {
        self.prepared.as_ref().expect("only a prepared row gets tasks")
    }

    /// The metric that the margin is on, if it is on one.
    fn needed(&self) -> Vec<String> {
        let rate = self.margin.iter().map(|margin| margin.rate.clone());
        rate.filter(|rate| JOB_MEASURES.iter().all(|(name, ..)| name != rate)).collect()
    }

    fn row_with_seeds_left(&mut self) -> Option<usize> {
        loop {
            let begun = self.schedules.len();
            if let Some(schedule) = self.schedules.last()
                && schedule.handed_out < self.seeds.end - self.seeds.start
                && self.comparison.rows[begun - 1].is_running()
            {
                return Some(begun - 1);
            }
            if begun == self.comparison.rows.len() {
                return None;
            }
            let pilot = self.margin.clone().map(|margin| Pilot::new(margin, &self.seeds));
            self.schedules.push(Schedule { handed_out: 0, seconds: 0.0, pilot });
            // The last row's rules are freed before the next are built.
            self.prepared = None;
            match self.prepare(begun) {
                Ok(prepared) => self.prepared = Some(prepared),
                Err(error) => self.comparison.rows[begun].ending = Ending::Failed(error),
            }
        }
    }

    fn prepare(&mut self, row: usize) -> Result<PreparedRow> {
        let needed = self.needed();
        let row = &mut self.comparison.rows[row];
        let prepared = PreparedRow::new(row.source.clone(), &needed)?;
        row.prepare(&prepared);
        if let Some(margin) = &self.margin {
            check_rate(row, &margin.rate)?;
        }
        Ok(prepared)
    }
}

impl Schedule {
    /// The next of `seeds`, or of the pilot's, which keeps ahead of them.
    fn next_seeds(&mut self, seeds: &Range<u64>, mut max_jobs: u64) -> Range<u64> {
        if let Some(pilot) = &mut self.pilot {
            match pilot.allowance(self.handed_out) {
                0 => return pilot.next_seeds(max_jobs),
                allowance => max_jobs = max_jobs.min(allowance),
            }
        }
        let first = seeds.start + self.handed_out;
        let count = max_jobs.min(seeds.end - first);
        self.handed_out += count;
        first..first + count
    }
}

/// Each of a piece's jobs with its metrics. One that gave no map has none.
fn with_metrics(piece: &Piece, metrics: usize) -> Result<Vec<(&Job, &[f64])>> {
    let mut values = &piece.values[..];
    let mut jobs = Vec::with_capacity(piece.jobs.len());
    for job in &piece.jobs {
        let count = if job.status == Status::Solved { metrics } else { 0 };
        jobs.push((job, values.split_off(..count).ok_or_else(out_of_order)?));
    }
    if values.is_empty() { Ok(jobs) } else { Err(out_of_order()) }
}

fn out_of_order() -> Error {
    Error::input("a piece of the experiment came out of order, or from another experiment")
}

fn check_rate(row: &Row, name: &str) -> Result<()> {
    if row.measure(name).is_some_and(|measure| measure.column.kind == Kind::Flag) {
        return Ok(());
    }
    let error = Error::input(format!("`{name}` is not a rate")).in_place("--margin");
    Err(error.help("name contradicted, solved, or a metric that is true or false, such as connected"))
}
