//! An experiment under way: it hands out tasks and tallies what comes back.
//!
//! Rows that differ only in their search form a group, and take turns over the same seeds. A job's
//! values are held only until the rest of its group has reached that seed and they are paired.

use std::ops::Range;

use wavemill_engine::Status;

use super::comparison::{self, Contrast};
use super::design::is_search;
use super::piece::Machine;
use super::row::OWN;
use super::{Comparison, Ending, Experiment, Margin, Piece, Row, Task};
use crate::metrics::Kind;
use crate::{Bundle, Error, Exit, Result};

/// The most numbers that one task's jobs may give.
const MOST_VALUES_PER_TASK: usize = 1 << 19;
/// A margin is looked at after every so many jobs, so that where a row stops does not depend on the tasks.
const JOBS_PER_LOOK: u64 = 100;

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
    lanes: Vec<Lane>,
    group_size: usize,
    /// The rows that tasks now come from, and their machines.
    group: Range<usize>,
    machines: Vec<Option<Machine>>,
    /// For each group that has begun, the pairs of its rows.
    contrasts: Vec<Vec<Contrast>>,
}

#[derive(Clone, Default)]
struct Lane {
    handed_out: u64,
    seconds: f64,
    /// The values of the jobs that are not yet paired.
    backlog: Vec<f64>,
}

impl Study {
    /// Lays out the rows. No job runs.
    pub fn new(experiment: &Experiment) -> Result<Self> {
        let as_flag = |error: Error| error.clone().in_place(format!("--{}", error.blamed_key().0.join("")));
        let seeds = experiment.effort.seeds().map_err(as_flag)?;
        let comparison = Comparison::new(experiment, seeds.start)?;
        Ok(Self {
            lanes: vec![Lane::default(); comparison.rows.len()],
            group_size: comparison.axes.iter().filter(|axis| is_search(&axis.0)).map(|axis| axis.1).product(),
            comparison,
            seeds,
            margin: experiment.effort.margin.clone(),
            time_limit: experiment.effort.time_limit,
            group: 0..0,
            machines: Vec::new(),
            contrasts: Vec::new(),
        })
    }

    /// The next seeds to run, at most `most_jobs` of them, or `None` once all are handed out. Ask for as
    /// many as you want in flight.
    pub fn next_task(&mut self, most_jobs: u64) -> Option<Task> {
        self.next_task_of(|_| most_jobs)
    }

    /// The same, with a most for each row, since one row's jobs may be far slower than another's.
    pub fn next_task_of(&mut self, most_jobs: impl FnOnce(usize) -> u64) -> Option<Task> {
        let jobs = self.seeds.end - self.seeds.start;
        let row = loop {
            let wanting = self.group.clone().filter(|&row| self.is_running(row) && self.lanes[row].handed_out < jobs);
            match wanting.min_by_key(|&row| self.lanes[row].handed_out) {
                Some(row) => break row,
                None if self.group.end == self.lanes.len() => return None,
                None => self.begin_next_group(),
            }
        };
        let (needed, lane) = (self.needed(), &mut self.lanes[row]);
        let mut count = (MOST_VALUES_PER_TASK / self.comparison.rows[row].measures.len()) as u64;
        if self.margin.is_some() {
            // Few jobs should run past the one that settles the rate.
            count = count.min((lane.handed_out / 4).max(2 * JOBS_PER_LOOK));
        }
        let first = self.seeds.start + lane.handed_out;
        let count = count.min(most_jobs(row)).clamp(1, self.seeds.end - first);
        lane.handed_out += count;
        Some(Task {
            row,
            seeds: first..first + count,
            time_left: self.time_limit.map(|all| all - lane.seconds),
            needed,
        })
    }

    /// The source of a row that a task has named, with all its files.
    pub fn bundle(&self, row: usize) -> Bundle {
        self.comparison.rows[row].source.bundle()
    }

    /// Tallies a piece. Give them in the order in which their tasks were handed out.
    pub fn take(&mut self, piece: Piece) -> Result<()> {
        let misfit = || Error::input("a piece of the experiment came out of order, or from another experiment");
        let row = self.comparison.rows.get_mut(piece.row).filter(|_| piece.row < self.group.end).ok_or_else(misfit)?;
        if !matches!(row.ending, Ending::Unfinished) {
            return Ok(());
        }
        let (lane, width) = (&mut self.lanes[piece.row], row.metrics().len());
        let solved = piece.jobs.iter().filter(|job| job.status == Status::Solved).count();
        if piece.first_seed != self.seeds.start + row.jobs() || piece.values.len() != solved * width {
            return Err(misfit());
        }
        lane.seconds += piece.seconds;
        let settled = |row: &Row, Margin { rate, within }: &Margin| {
            row.jobs().is_multiple_of(JOBS_PER_LOOK) && row.estimate(rate).is_some_and(|rate| rate.margin() <= *within)
        };
        let mut values = &piece.values[..];
        for (job, seed) in piece.jobs.iter().zip(piece.first_seed..self.seeds.end) {
            let metrics = values.split_off(..if job.status == Status::Solved { width } else { 0 });
            row.count(seed, job, metrics.unwrap_or_default(), &mut lane.backlog);
            if self.margin.as_ref().is_some_and(|margin| settled(row, margin)) {
                row.ending = Ending::Margin;
                break;
            } else if seed + 1 == self.seeds.end {
                row.ending = Ending::Jobs;
            }
        }
        let out_of_time = piece.timed_out || self.time_limit.is_some_and(|limit| lane.seconds >= limit);
        if out_of_time && matches!(row.ending, Ending::Unfinished) {
            row.ending = Ending::TimeLimit;
        }
        self.pair(piece.row / self.group_size, false);
        Ok(())
    }

    /// How many jobs have been tallied or will not be needed, and the most that there can be.
    pub fn progress(&self) -> (u64, u64) {
        let jobs = self.seeds.end - self.seeds.start;
        let done = |(index, row): (usize, &Row)| if self.is_running(index) { row.jobs() } else { jobs };
        let done = self.comparison.rows.iter().enumerate().map(done).fold(0, u64::saturating_add);
        (done, jobs.saturating_mul(self.lanes.len() as u64))
    }

    /// The rows as they stand, with their differences tested. An error if none had sound input.
    pub fn finish(mut self) -> Result<Comparison> {
        (0..self.contrasts.len()).for_each(|group| self.pair(group, true));
        if self.comparison.faults().count() == self.lanes.len() {
            self.comparison.faults().try_for_each(|(_, error)| Err(error.clone()))?;
        }
        self.comparison.conclude(self.contrasts.into_iter().flatten().collect());
        Ok(self.comparison)
    }

    pub(super) fn label(&self, row: usize) -> &str {
        &self.comparison.rows[row].label
    }

    /// The machine for the task that was handed out last.
    pub(super) fn machine(&self, row: usize) -> &Machine {
        self.machines[row - self.group.start].as_ref().expect("only a row with a machine gets tasks")
    }

    fn is_running(&self, row: usize) -> bool {
        matches!(self.comparison.rows[row].ending, Ending::Unfinished)
    }

    fn needed(&self) -> Vec<String> {
        let rate = self.margin.iter().map(|margin| margin.rate.clone());
        rate.filter(|rate| OWN.iter().all(|own| own.0 != rate)).collect()
    }

    fn begin_next_group(&mut self) {
        self.group = self.group.end..self.group.end + self.group_size;
        self.machines.clear();
        let needed = self.needed();
        for row in &mut self.comparison.rows[self.group.clone()] {
            let machine = Machine::new(row.source.clone(), &needed).and_then(|machine| {
                row.prepare(&machine);
                self.margin.iter().try_for_each(|margin| check_rate(row, &margin.rate)).map(|()| machine)
            });
            self.machines.push(machine.map_err(|error| row.ending = Ending::Failed(error)).ok());
        }
        self.contrasts.push(comparison::contrasts(&self.comparison, self.group.clone(), is_search));
    }

    /// Pairs the jobs of a group as far as all its running rows have come, or with `all`, to the end.
    fn pair(&mut self, group: usize, all: bool) {
        let (members, rows) = (group * self.group_size..(group + 1) * self.group_size, &self.comparison.rows);
        let running = members.clone().filter(|&row| !all && self.is_running(row));
        let ready = running.map(|row| self.lanes[row].backlog.len() / rows[row].measures.len()).min();
        let ready = ready.unwrap_or(usize::MAX);
        let jobs = |row: usize| self.lanes[row].backlog.chunks(rows[row].measures.len()).take(ready);
        for contrast in &mut self.contrasts[group] {
            jobs(contrast.first).zip(jobs(contrast.second)).for_each(|(first, second)| contrast.push(first, second));
        }
        for row in members {
            let backlog = &mut self.lanes[row].backlog;
            *backlog = backlog.split_off(ready.saturating_mul(rows[row].measures.len()).min(backlog.len()));
        }
    }
}

fn check_rate(row: &Row, name: &str) -> Result<()> {
    if row.measure(name).is_some_and(|measure| measure.column.kind == Kind::Flag) {
        return Ok(());
    }
    let error = Error::new(Exit::Input, format!("`{name}` is not a rate")).in_place("--margin");
    Err(error.help("name contradicted, solved, or a metric that is true or false, such as connected"))
}
