//! One map, as `wavemill generate` and Python's `generate` make and save it.

use std::path::Path;
use std::sync::OnceLock;

use wavemill_engine::{Map, Outcome, Status, TileId};

use crate::pool::Pool;
use crate::store::Stored;
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::{Cancel, Error, Result, files};
use wavemill_core::export::{self, Output, disk, gif};
use wavemill_core::generate::Generator;
use wavemill_core::tiles::Level;

/// The formats whose files hold a level's metrics.
const WITH_METRICS: [&str; 3] = ["json", "tmx", "tmj"];
const ANIMATION: &str = "gif";
const DECISIONS_PER_REPORT: u64 = 4096;

/// How a job ended.
pub struct Attempt {
    /// What the search did.
    pub outcome: Outcome,
    /// The level, or why there is none.
    pub result: Result<Finished>,
}

/// A level with all that is needed to measure and save it.
pub struct Finished {
    /// What made it.
    pub generator: Generator,
    /// The level.
    pub level: Level,
    origin: Origin,
}

enum Origin {
    Job {
        /// The search, if the seed alone repeats it.
        search: Option<Outcome>,
        metrics: Metrics,
        /// They are measured only when they are asked for.
        values: OnceLock<Vec<(String, f64)>>,
    },
    Run(Vec<(String, f64)>),
    Edited,
}

/// Runs one job. Only a map that is put together from parts uses more than one of the `threads`.
/// `progress` is told now and then what share of a refinement is done.
pub fn generate(
    generator: &Generator,
    seed: u64,
    threads: Option<usize>,
    cancel: &Cancel,
    mut progress: impl FnMut(f64),
) -> Result<Attempt> {
    let metrics = Metrics::new(generator, &[])?;
    let mut worker = generator.worker();
    worker.start(seed, &[])?;
    let outcome = match generator.plan() {
        Some(_) => loop {
            match worker.advance(DECISIONS_PER_REPORT, cancel)? {
                Some(outcome) => break outcome,
                None => progress(worker.refinement().map_or(0.0, |refinement| refinement.progress())),
            }
        },
        None => Pool::new(threads)?.install(|| worker.finish(cancel))?,
    };
    if outcome.status != Status::Solved {
        return Ok(Attempt { outcome, result: Err(worker.failure(seed, &outcome)) });
    }
    let finished = Finished::solved(generator, worker.level().clone(), Some(outcome), &metrics);
    Ok(Attempt { outcome, result: Ok(finished) })
}

/// Whether a file of this name shows the search, and not only its result.
pub fn is_animation(path: &Path) -> bool {
    files::extension(path) == ANIMATION
}

/// Refuses a path whose extension names no format.
pub fn check_format(path: &Path) -> Result<()> {
    let extension = files::extension(path);
    let known = || export::outputs().chain([ANIMATION]);
    if known().any(|known| known == extension) {
        return Ok(());
    }
    Err(Error::unknown("output format", &extension, known()).in_file(path))
}

impl Finished {
    /// A level that a job has made. `search` is that job's outcome, unless it had pins of its own.
    pub fn solved(generator: &Generator, level: Level, search: Option<Outcome>, metrics: &Metrics) -> Self {
        let origin = Origin::Job { search, metrics: metrics.clone(), values: OnceLock::new() };
        Self { generator: generator.clone(), level, origin }
    }

    /// A level that was read from a run.
    pub fn stored(generator: &Generator, Stored { level, metrics }: Stored) -> Self {
        Self { generator: generator.clone(), level, origin: Origin::Run(metrics) }
    }

    /// The level with other tiles. It keeps its markers, and has no metrics.
    pub fn edited(&self, tiles: Vec<TileId>) -> Result<Self> {
        let known = self.generator.tileset().tiles.len();
        if tiles.len() != self.level.map.tiles.len() || tiles.iter().any(|&tile| usize::from(tile) >= known) {
            return Err(Error::input("an edited map must keep its size, and hold only its source's tiles"));
        }
        let level = Level { map: Map { size: self.level.map.size, tiles }, ..self.level.clone() };
        Ok(Self { generator: self.generator.clone(), level, origin: Origin::Edited })
    }

    /// Its metrics, by name.
    pub fn metrics(&self) -> Vec<(String, f64)> {
        match &self.origin {
            Origin::Job { metrics, values, .. } => values.get_or_init(|| metrics.of(&self.level)).clone(),
            Origin::Run(metrics) => metrics.clone(),
            Origin::Edited => Vec::new(),
        }
    }

    /// Writes it in the format that the extension names, but never over one of its inputs. `overwrite`
    /// is for the files beside it.
    pub fn save(&self, path: &Path, overwrite: bool) -> Result<()> {
        check_format(path)?;
        disk::check_output(path, &self.generator.source().files)?;
        let extension = files::extension(path);
        let encoded = match &self.origin {
            Origin::Job { search: Some(outcome), .. } if is_animation(path) => {
                gif::encode_gif(&self.generator, &self.level, outcome)
            }
            _ if is_animation(path) => {
                Err(Error::input("a map that was stored, edited or pinned for one call has no search to animate")
                    .help("write a .png, or generate its seed again"))
            }
            _ => {
                let metrics = if WITH_METRICS.contains(&&*extension) { self.metrics() } else { Vec::new() };
                Output { level: &self.level, tileset: self.generator.tileset(), metrics: &metrics }.encode(&extension)
            }
        };
        disk::write_level(path, &encoded.map_err(|error| error.in_file(path))?, overwrite)
    }
}
