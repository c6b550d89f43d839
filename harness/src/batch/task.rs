//! Turning seeds into pieces, on a thread of this process or on another machine.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wavemill_engine::{GENERATOR_VERSION, Status};

use super::piece::{Form, Piece};
use crate::choose::{Filter, Requirement};
use crate::metrics::{Measurer, Metrics};
use crate::store::rows::Row;
use crate::store::{Manifest, codec, pack};
use crate::{Bundle, Cancel, Error, Generator, Result, Source, Worker};

/// All that another machine needs to run a batch's seeds. It comes from [`Writer::task`](super::Writer::task).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    generator_version: u32,
    bundle: Bundle,
    require: Vec<String>,
    measure: Vec<String>,
    columns: Vec<String>,
    form: Form,
}

impl Task {
    pub(super) fn new(generator: &Generator, manifest: &Manifest, form: Form) -> Self {
        Self {
            generator_version: manifest.generator_version,
            bundle: generator.source().bundle(),
            require: manifest.require.iter().map(ToString::to_string).collect(),
            measure: manifest.measure.clone(),
            columns: manifest.header().metrics,
            form,
        }
    }

    /// Compiles the rules, once for any number of seeds and threads. It refuses another generator version.
    pub fn prepare(&self) -> Result<Prepared> {
        let mismatch = |what: String| Error::input(what).help("install the same version of wavemill on every machine");
        let version = self.generator_version;
        if version != GENERATOR_VERSION {
            return Err(mismatch(format!("this worker has generator version {GENERATOR_VERSION}, the run {version}")));
        }
        let generator = Generator::new(Source::from_bundle(&self.bundle)?)?;
        let metrics = Metrics::new(&generator, &self.measure)?;
        if !metrics.columns().iter().map(|column| &column.name).eq(&self.columns) {
            return Err(mismatch("this worker's metrics are not those of the run".to_owned()));
        }
        let require = self.require.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>();
        Prepared::new(generator, metrics, &require.map_err(Error::input)?, self.form)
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
    form: Form,
}

impl Prepared {
    pub(super) fn new(generator: Generator, metrics: Metrics, require: &[Requirement], form: Form) -> Result<Self> {
        Ok(Self { filter: Filter::new(require, metrics.columns())?, generator, metrics, form })
    }

    /// A runner for one thread.
    pub fn runner(&self) -> Runner {
        Runner {
            worker: self.generator.worker(),
            measurer: self.metrics.measurer(),
            packed: Vec::new(),
            last_lengths: [0; 4],
            task: self.clone(),
        }
    }
}

/// Runs range after range of seeds on one thread, reusing its memory.
pub struct Runner {
    task: Prepared,
    worker: Worker,
    measurer: Measurer,
    packed: Vec<u8>,
    last_lengths: [usize; 4],
}

impl Runner {
    /// Solves, measures and filters these seeds. The same seeds always give the same piece.
    pub fn run(&mut self, seeds: Range<u64>, cancel: &Cancel) -> Result<Piece> {
        let Prepared { generator, metrics, filter, form } = &self.task;
        let bits = pack::bits_for(generator.tileset().tiles.len());
        let mut piece = Piece::new(*form, seeds.start, self.last_lengths);
        for seed in seeds {
            let outcome = self.worker.run_until(seed, cancel).ok_or_else(Error::interrupted)?;
            let row = Row { seed, status: outcome.status, contradictions: outcome.contradictions };
            let level = self.worker.level();
            let values = if row.status == Status::Solved { self.measurer.measure(level) } else { &[] };
            let accepted = filter.accepts(row.status, values);
            if accepted {
                pack::pack(&level.map.tiles, bits, &mut self.packed);
            }
            piece.push(row, metrics.columns(), values, accepted.then_some((level, &self.packed)));
        }
        self.last_lengths = piece.lengths();
        Ok(piece)
    }
}
