//! Rules that are compiled once, and then give one map at a call, or a stream of them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use wavemill::constraints::{PinReader, PinnedCells, WrittenPins};
use wavemill::engine::{Outcome, Status};
use wavemill::metrics::Metrics;
use wavemill::pool::Pool;
use wavemill::recipe::Keywords;
use wavemill::single::Finished;
use wavemill::store::Snapshot;
use wavemill::{Cancel, Error, Result, Source, Worker, stream};

use crate::calls::{interruptibly, lock, raise, warn, warn_of_faults, without_gil};
use crate::functions::{self, Function};
use crate::given::{self, Arrays, Given};
use crate::level::Level;
use crate::level::rules::{self, Rules};

/// After a job that took less, the next runs on the caller's thread. Starting another would cost more than a small
/// map, and Ctrl-C is then seen between slices of the search.
const QUICK_JOB: Duration = Duration::from_millis(20);
const DECISIONS_PER_SLICE: u64 = 4096;
/// The most cells in one of a stream's arrays.
const MAX_CELLS_AT_ONCE: usize = 1 << 30;

#[pyfunction]
pub fn generate(py: Python<'_>, source: Given, keywords: &str, functions: Vec<Function>) -> PyResult<Level> {
    let mut keywords = Keywords::parse(keywords).map_err(raise)?;
    let seed = keywords.one("seed").map_err(raise)?;
    Generator::open(py, &source, keywords, functions)?.call(py, seed.unwrap_or(0), None)
}

#[pyclass(frozen)]
pub struct Generator {
    inner: wavemill::Generator,
    metrics: Metrics,
    #[pyo3(get)]
    threads: Option<usize>,
    #[pyo3(get)]
    quiet: bool,
    /// One for each thread that has called at once.
    idle: Mutex<Vec<Caller>>,
}

/// The memory that calls reuse.
struct Caller {
    worker: Worker,
    pin_reader: Option<PinReader>,
    was_quick: bool,
}

impl Generator {
    fn open(py: Python<'_>, source: &Given, mut keywords: Keywords<'_>, functions: Vec<Function>) -> PyResult<Self> {
        let generator = without_gil(py, || {
            let threads = keywords.one("threads")?;
            let quiet = keywords.one("quiet")?.unwrap_or(false);
            let options = keywords.recipe()?;
            keywords.finish()?;
            Self::compile(source.open(options)?, functions, threads, quiet)
        })?;
        if !generator.quiet {
            warn_of_faults(py, &generator.inner)?;
        }
        Ok(generator)
    }

    fn compile(source: Source, functions: Vec<Function>, threads: Option<usize>, quiet: bool) -> Result<Self> {
        let inner = functions::compile(source, functions)?;
        let metrics = Metrics::new(&inner, &[])?;
        Ok(Self { inner, metrics, threads, quiet, idle: Mutex::default() })
    }

    fn read_pins(&self, caller: &mut Caller, keywords: &str, arrays: &Arrays) -> Result<Vec<PinnedCells>> {
        let written = WrittenPins::take(&mut Keywords::parse(keywords)?)?;
        let generator = &self.inner;
        let reader = caller.pin_reader.get_or_insert_with(|| {
            PinReader::new(generator.source(), generator.tileset(), *generator.grid(), generator.constraints())
        });
        reader.read(written, given::files(arrays)?)
    }

    /// Runs the job that the caller's worker has started.
    fn finish(&self, py: Python<'_>, caller: &mut Caller) -> PyResult<Outcome> {
        if !caller.was_quick {
            return interruptibly(py, None, |watch| self.in_pool(|| caller.worker.finish(&watch.cancel)));
        }
        let never = Cancel::default();
        loop {
            let slice = || self.in_pool(|| caller.worker.advance(DECISIONS_PER_SLICE, &never));
            if let Some(outcome) = without_gil(py, slice)? {
                return Ok(outcome);
            }
            py.check_signals()?;
        }
    }

    /// Gives a map that is made in parts its threads. They end with the call, for a forked process would lack them.
    fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        match self.inner.plan() {
            Some(_) => work(),
            None => Pool::new(self.threads)?.install(work),
        }
    }

    fn run(&self, py: Python<'_>, caller: &mut Caller, seed: u64, pins: &[PinnedCells]) -> PyResult<Finished> {
        let began = Instant::now();
        without_gil(py, || caller.worker.start_pinned(seed, pins))?;
        let outcome = self.finish(py, caller)?;
        caller.was_quick = began.elapsed() < QUICK_JOB;
        if outcome.status != Status::Solved {
            return without_gil(py, move || Err(caller.worker.failure(seed, &outcome)));
        }
        let search = pins.is_empty().then_some(outcome);
        Ok(Finished::solved(&self.inner, caller.worker.level().clone(), search, &self.metrics))
    }
}

#[pymethods]
impl Generator {
    #[new]
    fn new(py: Python<'_>, source: Given, keywords: &str, functions: Vec<Function>) -> PyResult<Self> {
        Self::open(py, &source, Keywords::parse(keywords).map_err(raise)?, functions)
    }

    /// The generator whose [`Rules`] gave these bytes.
    #[staticmethod]
    fn restore(
        py: Python<'_>,
        rules: &[u8],
        functions: Vec<Function>,
        threads: Option<usize>,
        quiet: bool,
    ) -> PyResult<Self> {
        without_gil(py, || Self::compile(rules::unpickle::<Snapshot>(rules)?.source()?, functions, threads, quiet))
    }

    fn rules(&self) -> Rules {
        Rules::of(&self.inner)
    }

    /// One seed's map. `pins` has the keywords `pin`, `paint` and `legend`, and the array that `paint` may name.
    fn call(&self, py: Python<'_>, seed: u64, pins: Option<(String, Arrays)>) -> PyResult<Level> {
        let caller = lock(&self.idle).pop();
        let mut caller =
            caller.unwrap_or_else(|| Caller { worker: self.inner.worker(), pin_reader: None, was_quick: false });
        let pins = match pins {
            Some((keywords, arrays)) => self.read_pins(&mut caller, &keywords, &arrays).map_err(raise)?,
            None => Vec::new(),
        };
        let finished = self.run(py, &mut caller, seed, &pins);
        // A job that an exception cut short leaves its worker in no known state.
        if finished.is_ok() {
            lock(&self.idle).push(caller);
        }
        let finished = finished?;
        // A function's exception belongs to this call, and not to the first look at the metrics.
        if !self.inner.own_metrics().is_empty() {
            without_gil(py, || Ok(finished.metrics()))?;
        }
        if !self.quiet {
            warn(py, finished.level.blocks.warning())?;
        }
        Ok(Level(finished))
    }

    /// `functions` are the generator's own, and any that only the requirements name.
    fn stream(&self, py: Python<'_>, keywords: &str, functions: Vec<Function>) -> PyResult<Stream> {
        without_gil(py, || {
            let generator = &self.inner;
            let mut keywords = Keywords::parse(keywords)?;
            let size = keywords.one("size")?.unwrap_or(0);
            let max_size = (MAX_CELLS_AT_ONCE / generator.grid().sites()).max(1);
            if !(1..=max_size).contains(&size) {
                return Err(Error::input(format!("an array must hold from 1 to {max_size} maps")).in_place("size"));
            }
            let first: u64 = keywords.one("seed")?.unwrap_or(0);
            let end = first.saturating_add(keywords.one("jobs")?.unwrap_or(u64::MAX));
            let threads = keywords.one("threads")?.or(self.threads);
            let own = functions::metrics_of(generator, functions)?;
            let maps = stream::Stream::new(generator, first..end, &keywords.list("require")?, &own, threads)?;
            Ok(Stream { maps, size })
        })
    }
}

#[pyclass]
pub struct Stream {
    maps: stream::Stream,
    size: usize,
}

#[pymethods]
impl Stream {
    /// The seeds and the tiles of the next maps. Both are empty at the end.
    fn next<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyByteArray>, Bound<'py, PyByteArray>)> {
        if !self.maps.is_ready(self.size) {
            interruptibly(py, None, |watch| self.maps.fill(self.size, &watch.cancel))?;
        }
        let (seeds, tiles) = self.maps.take(self.size);
        Ok((PyByteArray::new(py, bytemuck::cast_slice(seeds)), PyByteArray::new(py, bytemuck::cast_slice(tiles))))
    }
}
