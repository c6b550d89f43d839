//! Turning seeds into pieces, on a thread of this process or on another machine.

use std::ops::{ControlFlow, Range};

use serde::{Deserialize, Serialize};
use wavemill_engine::GENERATOR_VERSION;

use super::piece::{Piece, PieceLayout};
use crate::choose::{Filter, Requirement};
use crate::store::rows::Row;
use crate::store::{Manifest, codec, pack};
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::{Cancel, Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::generate::jobs::JobRunner;
use wavemill_core::recipe::{Bundle, Source};

/// All that another machine needs to run a batch's seeds. It comes from [`Writer::task`](super::Writer::task).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    generator_version: u32,
    is_customised: bool,
    bundle: Bundle,
    require: Vec<String>,
    measure: Vec<String>,
    columns: Vec<String>,
    layout: PieceLayout,
}

impl Task {
    pub(super) fn new(generator: &Generator, manifest: &Manifest, layout: PieceLayout) -> Self {
        Self {
            generator_version: manifest.generator_version,
            is_customised: generator.is_customised(),
            bundle: generator.source().bundle(),
            require: manifest.require.iter().map(ToString::to_string).collect(),
            measure: manifest.measure.clone(),
            columns: manifest.header().metrics,
            layout,
        }
    }

    /// Compiles the rules, once for any number of seeds and threads. It refuses another generator version, and a
    /// generator from [`Generator::with`], whose code cannot travel.
    pub fn prepare(&self) -> Result<Prepared> {
        self.prepare_with(Generator::new)
    }

    /// The same for a run with metrics of your own. `build` gives them to [`Generator::with_metrics`].
    pub fn prepare_with(&self, build: impl FnOnce(Source) -> Result<Generator>) -> Result<Prepared> {
        let mismatch = |what: String| Error::input(what).help("install the same version of wavemill on every machine");
        let version = self.generator_version;
        if version != GENERATOR_VERSION {
            return Err(mismatch(format!("this worker has generator version {GENERATOR_VERSION}, the run {version}")));
        }
        if self.is_customised {
            return Err(Error::input("the run uses code from `Generator::with`, which a task cannot carry")
                .help("run your program on each machine with seeds of its own, and merge the folders"));
        }
        let generator = build(Source::from_bundle(&self.bundle)?)?;
        let metrics = Metrics::new(&generator, &self.measure)?;
        if !metrics.columns().iter().map(|column| &column.name).eq(&self.columns) {
            return Err(mismatch("this worker's metrics are not those of the run".to_owned()));
        }
        let require = self.require.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>();
        Prepared::new(generator, metrics, &require.map_err(Error::input)?, self.layout)
    }

    /// The task as bytes with a checksum, to send to another process.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::to_bytes(self)
    }

    /// Reads what [`Self::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::from_bytes(bytes).ok_or_else(|| Error::input("the task is damaged, or is from another wavemill version"))
    }
}

/// A task with its rules compiled, which threads can share.
#[derive(Clone)]
pub struct Prepared {
    generator: Generator,
    metrics: Metrics,
    filter: Filter,
    layout: PieceLayout,
}

impl Prepared {
    pub(super) fn new(
        generator: Generator,
        metrics: Metrics,
        require: &[Requirement],
        layout: PieceLayout,
    ) -> Result<Self> {
        Ok(Self { filter: Filter::new(require, metrics.columns())?, generator, metrics, layout })
    }

    /// A runner for one thread.
    pub fn runner(&self) -> Runner {
        Runner {
            jobs: JobRunner::new(&self.generator, Some(&self.metrics)),
            packed: Vec::new(),
            last_lengths: [0; 4],
            task: self.clone(),
        }
    }
}

/// Runs range after range of seeds on one thread, reusing its memory.
pub struct Runner {
    task: Prepared,
    jobs: JobRunner,
    packed: Vec<u8>,
    last_lengths: [usize; 4],
}

impl Runner {
    /// Solves, measures and filters these seeds. The same seeds always give the same piece.
    pub fn run(&mut self, seeds: Range<u64>, cancel: &Cancel) -> Result<Piece> {
        let Prepared { generator, metrics, filter, layout } = &self.task;
        let bits = pack::bits_for(generator.tileset().tiles.len());
        let mut piece = Piece::new(*layout, seeds.start, self.last_lengths);
        self.jobs.run(seeds, cancel, |mut job| {
            let outcome = job.outcome;
            let tactic = layout.tactics.then_some(outcome.tactic);
            let row = Row { seed: job.seed, status: outcome.status, contradictions: outcome.contradictions, tactic };
            let level = job.level();
            let values = job.measure();
            match level {
                Some(level) if filter.accepts(row.status, values) => {
                    pack::pack(&level.map.tiles, bits, &mut self.packed);
                    piece.push(row, metrics.columns(), values, Some((level, &self.packed)));
                }
                _ => piece.push(row, metrics.columns(), values, None),
            }
            ControlFlow::Continue(())
        })?;
        self.last_lengths = piece.lengths();
        Ok(piece)
    }
}
