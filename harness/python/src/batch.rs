//! A batch: run here, or cut into tasks for a cluster.

use pyo3::prelude::*;
use serde_json::json;
use wavemill::batch::{self, End, Options, Piece, Progress, Summary, Task};
use wavemill::recipe::Keywords;
use wavemill::{Cancel, Generator};

use crate::calls::{UntilFinished, Watch, interruptibly, raise, warn_of_faults, without_gil};
use crate::functions::{Function, compile};
use crate::given::Given;

/// The summary as JSON, and why the run fell short if it did.
type Ended = (String, Option<String>);

fn ended(summary: &Summary) -> wavemill::Result<Ended> {
    let shortfall = match (summary.verdict(), summary.end) {
        (Err(error), End::Capped) => Some(error.help(summary.advice.join("\nhelp: ")).to_string()),
        (verdict, _) => verdict.map(|()| None)?,
    };
    Ok((json!(summary).to_string(), shortfall))
}

#[pyclass(frozen)]
pub struct Batch {
    generator: Generator,
    options: Options,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python<'_>, source: Given, keywords: &str, functions: Vec<Function>) -> PyResult<Self> {
        let read = || {
            let mut keywords = Keywords::parse(keywords)?;
            let read = (keywords.group()?, keywords.one("quiet")?, keywords.recipe()?);
            keywords.finish().map(|()| read)
        };
        let (options, quiet, recipe) = read().map_err(raise)?;
        let generator = without_gil(py, || compile(source.open(recipe)?, functions))?;
        if quiet != Some(true) {
            warn_of_faults(py, &generator)?;
        }
        Ok(Self { generator, options })
    }

    fn run(&self, py: Python<'_>, progress: Option<Py<PyAny>>) -> PyResult<Ended> {
        interruptibly(py, progress.as_ref(), |watch: &Watch| {
            let report = |so_far: Progress| watch.report(so_far.jobs, so_far.expected_jobs);
            ended(&batch::run(&self.generator, &self.options, &watch.cancel, report)?)
        })
    }

    fn begin(&self, py: Python<'_>) -> PyResult<Writer> {
        let open = |watch: &Watch| batch::Writer::open(&self.generator, &self.options, &watch.cancel);
        let writer = interruptibly(py, None, open)?;
        Ok(Writer { next_seed: writer.remaining().start, writer: UntilFinished::new(writer) })
    }
}

/// The driver's side of a batch on a cluster. All its tasks are of row 0.
#[pyclass]
pub struct Writer {
    writer: UntilFinished<batch::Writer>,
    next_seed: u64,
}

#[pymethods]
impl Writer {
    fn shared(&self, _row: usize) -> Vec<u8> {
        self.writer.with(|writer| writer.task().to_bytes())
    }

    fn next_task(&mut self, sizes: Vec<u64>) -> Option<(usize, u64, (u64, u64))> {
        let remaining = self.writer.with(|writer| writer.remaining());
        let first = self.next_seed.max(remaining.start);
        let jobs = sizes.first().map_or(1, |&jobs| jobs).min(remaining.end - first);
        self.next_seed = first + jobs;
        (jobs > 0).then_some((0, jobs, (first, self.next_seed)))
    }

    fn take(&self, py: Python<'_>, piece: &[u8]) -> PyResult<()> {
        without_gil(py, || self.writer.with(|writer| writer.push(&Piece::from_bytes(piece)?)))
    }

    fn is_over(&self) -> bool {
        self.writer.with(|writer| writer.remaining().is_empty())
    }

    fn progress(&self) -> (u64, u64) {
        let so_far = self.writer.with(|writer| writer.progress());
        (so_far.jobs, so_far.expected_jobs)
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Ended> {
        interruptibly(py, None, |watch| ended(&self.writer.take().finish(&watch.cancel)?))
    }

    /// Leaves a valid partial run, and lets go of its folder.
    fn abandon(&self, py: Python<'_>) {
        py.detach(|| self.writer.take().abandon());
    }
}

/// A worker's side of a batch: the rules, compiled once.
#[pyclass(frozen)]
pub struct Prepared(batch::Prepared);

#[pymethods]
impl Prepared {
    #[new]
    fn new(py: Python<'_>, shared: &[u8], functions: Vec<Function>) -> PyResult<Self> {
        let build = |source| compile(source, functions);
        without_gil(py, || Task::from_bytes(shared)?.prepare_with(build).map(Self))
    }

    fn run(&self, py: Python<'_>, first: u64, end: u64) -> PyResult<Vec<u8>> {
        // A world's blocks would otherwise spread over cores that Dask has not given to this task.
        let pool = wavemill::pool::Pool::new(Some(1)).map_err(raise)?;
        without_gil(py, || pool.install(|| Ok(self.0.runner().run(first..end, &Cancel::default())?.to_bytes())))
    }
}
