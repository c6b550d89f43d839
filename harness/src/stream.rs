//! Maps in seed order for as long as they are asked for, made on all cores and kept nowhere.
//!
//! Work is done in rounds, and only while the caller waits. No thread outlives a call, so a stream can be dropped,
//! or its process forked, at any time.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use wavemill_engine::{Status, TileId};

use crate::choose::{Filter, Requirement};
use crate::pool::Pool;
use wavemill_core::analysis::metrics::{Metric, Metrics};
use wavemill_core::base::text::count;
use wavemill_core::base::{Cancel, Error, ErrorKind, Result};
use wavemill_core::generate::Generator;
use wavemill_core::generate::jobs::JobRunner;

/// Rounds grow until one takes this long, which hides the cost of starting its threads...
const ROUND_TIME: Duration = Duration::from_millis(50);
/// ...or until it makes this many cells.
const MAX_CELLS_AHEAD: usize = 1 << 24;
/// A stream that has accepted nothing after this many jobs fails.
const MAX_JOBS_BEFORE_FIRST_MAP: u64 = 100_000;

/// The accepted maps of a range of seeds.
///
/// ```
/// use wavemill::stream::Stream;
/// use wavemill::{Cancel, Generator, Recipe, Source};
///
/// let generator = Generator::new(Source::open("terrain", Recipe::from_toml("size = 8")?)?)?;
/// let mut stream = Stream::new(&generator, 0..u64::MAX, &[], &[], None)?;
/// stream.fill(3, &Cancel::default())?;
/// let (seeds, tiles) = stream.take(3);
/// assert_eq!((seeds, tiles.len()), (&[0, 1, 2][..], 3 * 64));
/// # Ok::<(), wavemill::Error>(())
/// ```
pub struct Stream {
    jobs: Jobs,
    threads: Option<usize>,
    first_seed: u64,
    /// The seeds still to run.
    seeds: Range<u64>,
    jobs_per_round: u64,
    ready: Maps,
    /// How many of `ready` have been handed over.
    taken: usize,
    has_accepted: bool,
}

/// What the threads share.
struct Jobs {
    generator: Generator,
    /// `None` if nothing is required.
    metrics: Option<Metrics>,
    filter: Filter,
    idle: Mutex<Vec<JobRunner>>,
}

#[derive(Default)]
struct Maps {
    seeds: Vec<u64>,
    tiles: Vec<TileId>,
}

impl Stream {
    /// A stream of the maps that a batch of these seeds would accept. `require` may name your `own` metrics.
    pub fn new(
        generator: &Generator,
        seeds: Range<u64>,
        require: &[Requirement],
        own: &[Box<dyn Metric>],
        threads: Option<usize>,
    ) -> Result<Self> {
        generator.check_solver()?;
        let needed: Vec<String> = require.iter().map(|requirement| requirement.metric.clone()).collect();
        let metrics = Metrics::with(generator, &needed, own)?;
        let jobs = Jobs {
            generator: generator.clone(),
            filter: Filter::new(require, metrics.columns())?,
            metrics: (!require.is_empty()).then_some(metrics),
            idle: Mutex::default(),
        };
        Ok(Self {
            jobs,
            threads,
            first_seed: seeds.start,
            seeds,
            jobs_per_round: Pool::new(threads)?.threads() as u64,
            ready: Maps::default(),
            taken: 0,
            has_accepted: false,
        })
    }

    /// Whether [`Self::fill`] has nothing to do for this many maps.
    pub fn is_ready(&self, maps: usize) -> bool {
        self.ready.seeds.len() - self.taken >= maps || self.seeds.is_empty()
    }

    /// Runs jobs until this many maps are ready, or the seeds run out.
    pub fn fill(&mut self, maps: usize, cancel: &Cancel) -> Result<()> {
        let cells = self.jobs.generator.grid().sites();
        self.ready.seeds.drain(..self.taken);
        self.ready.tiles.drain(..self.taken * cells);
        self.taken = 0;
        let pool = Pool::new(self.threads)?;
        let max_jobs_per_round = (MAX_CELLS_AHEAD / cells).max(pool.threads()) as u64;
        while !self.is_ready(maps) {
            let lacking = (maps - self.ready.seeds.len()) as u64;
            let began = Instant::now();
            self.run_round(&pool, self.jobs_per_round.max(lacking), cancel)?;
            if began.elapsed() < ROUND_TIME {
                self.jobs_per_round = (2 * self.jobs_per_round).min(max_jobs_per_round);
            }
            self.has_accepted |= !self.ready.seeds.is_empty();
            self.check_progress(cancel)?;
        }
        Ok(())
    }

    /// The seeds and the tiles of up to this many of the maps that are ready.
    pub fn take(&mut self, maps: usize) -> (&[u64], &[TileId]) {
        let cells = self.jobs.generator.grid().sites();
        let first = self.taken;
        self.taken = first.saturating_add(maps).min(self.ready.seeds.len());
        (&self.ready.seeds[first..self.taken], &self.ready.tiles[first * cells..self.taken * cells])
    }

    fn run_round(&mut self, pool: &Pool, jobs: u64, cancel: &Cancel) -> Result<()> {
        let round = self.seeds.start..self.seeds.start.saturating_add(jobs).min(self.seeds.end);
        let work = |(): &mut (), seeds: Range<u64>, cancel: &Cancel| Some((seeds.end, self.jobs.run(seeds, cancel)));
        let take = |(end, maps): (u64, Result<Maps>)| match maps {
            Ok(maps) => {
                self.ready.seeds.extend(maps.seeds);
                self.ready.tiles.extend(maps.tiles);
                self.seeds.start = end;
                ControlFlow::Continue(())
            }
            Err(error) => ControlFlow::Break(error),
        };
        match pool.in_order(round, cancel, || (), work, take) {
            ControlFlow::Break(error) => Err(error),
            ControlFlow::Continue(()) => cancel.check(),
        }
    }

    /// Fails a stream that would keep its caller waiting for ever.
    fn check_progress(&self, cancel: &Cancel) -> Result<()> {
        let done = self.seeds.start - self.first_seed;
        if self.has_accepted || done < MAX_JOBS_BEFORE_FIRST_MAP && !self.seeds.is_empty() {
            return Ok(());
        }
        self.jobs.generator.generate_until(self.first_seed, cancel)?;
        let error = Error::new(ErrorKind::NoMap, format!("none of {} jobs met the requirements", count(done)));
        Err(error.help("loosen them; a batch shows how many maps each one rejects"))
    }
}

impl Jobs {
    /// The accepted maps of these seeds. Fails if it is cancelled, or if no map exists.
    fn run(&self, seeds: Range<u64>, cancel: &Cancel) -> Result<Maps> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let runner = idle().pop();
        let mut runner = runner.unwrap_or_else(|| JobRunner::new(&self.generator, self.metrics.as_ref()));
        let mut maps = Maps::default();
        let mut impossible = None;
        runner.run(seeds, cancel, |mut job| {
            if job.outcome.status == Status::Impossible {
                impossible = Some(job.failure());
                return ControlFlow::Break(());
            }
            if let Some(level) = job.level()
                && self.filter.accepts(Status::Solved, job.measure())
            {
                maps.seeds.push(level.seed);
                maps.tiles.extend(&level.map.tiles);
            }
            ControlFlow::Continue(())
        })?;
        idle().push(runner);
        impossible.map_or(Ok(maps), Err)
    }
}
