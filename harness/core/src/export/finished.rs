//! A level together with what made it, as the command and the bindings hand it out.

use std::path::Path;
use std::sync::OnceLock;

use wavemill_engine::{Map, Outcome, TileId};

use super::{Encoded, Output, outputs};
use crate::analysis::metrics::Metrics;
use crate::base::{Error, Result, files};
use crate::generate::Generator;
use crate::tiles::Level;

/// The formats whose files hold a level's metrics.
const WITH_METRICS: [&str; 3] = ["json", "tmx", "tmj"];
const ANIMATION: &str = "gif";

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

/// Whether a file of this name shows the search, and not only its result.
pub fn is_animation(path: &Path) -> bool {
    files::extension(path) == ANIMATION
}

/// The extensions that [`Finished::encode`] takes.
pub fn formats() -> impl Iterator<Item = &'static str> {
    outputs().chain(cfg!(feature = "gif").then_some(ANIMATION))
}

/// Refuses a path whose extension names no format.
pub fn check_format(path: &Path) -> Result<()> {
    check_extension(&files::extension(path)).map_err(|error| error.in_file(path))
}

fn check_extension(extension: &str) -> Result<()> {
    if formats().any(|known| known == extension) {
        return Ok(());
    }
    Err(Error::unknown("output format", extension, formats()))
}

impl Finished {
    /// A level that a job has made. `search` is that job's outcome, unless it had pins of its own.
    pub fn solved(generator: &Generator, level: Level, search: Option<Outcome>, metrics: &Metrics) -> Self {
        let origin = Origin::Job { search, metrics: metrics.clone(), values: OnceLock::new() };
        Self { generator: generator.clone(), level, origin }
    }

    /// A level that was read from a run, with the metrics that it had there.
    pub fn stored(generator: &Generator, level: Level, metrics: Vec<(String, f64)>) -> Self {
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

    /// Its files in the format of an extension: any of [`formats`].
    pub fn encode(&self, extension: &str) -> Result<Encoded> {
        #[cfg(feature = "gif")]
        if extension == ANIMATION {
            return match &self.origin {
                Origin::Job { search: Some(outcome), .. } => {
                    super::gif::encode_gif(&self.generator, &self.level, outcome)
                }
                _ => Err(Error::input("a map that was stored, edited or pinned for one call has no search to animate")
                    .help("write a .png, or generate its seed again")),
            };
        }
        check_extension(extension)?;
        let metrics = if WITH_METRICS.contains(&extension) { self.metrics() } else { Vec::new() };
        Output { level: &self.level, tileset: self.generator.tileset(), metrics: &metrics }.encode(extension)
    }

    /// Writes it in the format that the extension names, but never over one of its inputs. `overwrite`
    /// is for the files beside it.
    #[cfg(feature = "disk")]
    pub fn save(&self, path: &Path, overwrite: bool) -> Result<()> {
        check_format(path)?;
        super::disk::check_output(path, &self.generator.source().files)?;
        let encoded = self.encode(&files::extension(path)).map_err(|error| error.in_file(path))?;
        super::disk::write_level(path, &encoded, overwrite)
    }
}
