//! A stored run, opened for reading. Nothing outside its folder is needed.

use std::path::{Path, PathBuf};

use super::maps::{MapReader, Record};
use super::recorded::{self, Recorded};
use super::{JOBS, MAPS, Manifest, damaged, log};
use crate::choose::{Ranking, Requirement, column_of, named_metrics};
use wavemill_core::base::{Error, Result, shell};
use wavemill_core::export::Output;
use wavemill_core::generate::Generator;
use wavemill_core::tiles::{Level, Tileset};

/// The metrics that compare a map with its source's sample or weights.
const METRICS_OF_RULES: [&str; 4] = ["tile_distance", "kl_divergence", "copied", "bias"];

/// A run folder, opened for reading.
pub struct Run {
    path: PathBuf,
    manifest: Manifest,
    generator: Generator,
    /// Whether the generator has the rules and the sample of the source.
    has_rules: bool,
}

/// A level from a run, with its metrics.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    /// The level, without its `blocks` and `layout`, which are not stored.
    pub level: Level,
    /// Its metrics, by name.
    pub metrics: Vec<(String, f64)>,
}

impl Stored {
    /// The level, ready to be saved in any format.
    pub fn output<'a>(&'a self, tileset: &'a Tileset) -> Output<'a> {
        Output { level: &self.level, tileset, metrics: &self.metrics }
    }
}

impl Run {
    /// Opens a folder that a batch or a merge wrote, whether or not the run was finished.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let manifest = Manifest::read(&path)?;
        let Recorded { generator, has_rules } = recorded::rebuild(&manifest, &path)?;
        Ok(Self { path, manifest, generator, has_rules })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the run is, and how far it got.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The generator that the run's recipe gives. It always has the run's size and tiles. If the recipe or the
    /// source is no longer read as it was, or a program added code to the solver, it refuses to generate.
    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// The tiles of its maps.
    pub fn tileset(&self) -> &Tileset {
        self.generator.tileset()
    }

    /// The path of jobs.csv, unless it is still being written or has been changed since.
    pub fn jobs_file(&self) -> Result<PathBuf> {
        self.manifest.seal.ok_or_else(|| unfinished(&self.path))?;
        log::check_rows(&self.path, &self.manifest).map(|()| self.path.join(JOBS))
    }

    /// The accepted levels in seed order, read one at a time. Damage ends them with an error.
    pub fn levels(&self) -> Result<Levels> {
        Ok(Levels { maps: Some(self.maps()?), record: Record::default() })
    }

    /// Reads every file through, and reports any damage with what can still be read.
    pub fn verify(&self) -> Result<()> {
        verify(&self.path, &self.manifest)
    }

    /// Refuses a metric that was not stored, and that needs rules which could not be rebuilt.
    pub(crate) fn check_measurable(&self, require: &[Requirement], ranking: &Ranking) -> Result<()> {
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_.".contains(letter);
        for (_, name) in named_metrics(require, ranking) {
            let is_stored = column_of(name, &self.manifest.columns).is_ok();
            if !self.has_rules && !is_stored && name.split(is_separator).any(|word| METRICS_OF_RULES.contains(&word)) {
                return Err(Error::input(format!(
                    "`{name}` needs the run's source, which is no longer read as it was"
                ))
                .in_file(&self.path)
                .help("choose by another metric"));
            }
        }
        Ok(())
    }

    pub(crate) fn maps(&self) -> Result<MapReader> {
        open_maps(&self.path, &self.manifest)
    }
}

pub(crate) fn open_maps(folder: &Path, manifest: &Manifest) -> Result<MapReader> {
    let path = folder.join(MAPS);
    if !path.exists() {
        return Err(damaged(&path, "it is missing"));
    }
    MapReader::open(&path, manifest.header(), manifest.seal.map(|seal| seal.maps))
}

pub(crate) fn verify(folder: &Path, manifest: &Manifest) -> Result<()> {
    let (mut maps, mut record) = (open_maps(folder, manifest)?, Record::default());
    while maps.next(&mut record)? {}
    maps.intact().and_then(|()| log::check_rows(folder, manifest))
}

pub(crate) fn unfinished(folder: &Path) -> Error {
    Error::input("the run is not finished").in_file(folder).help(format!("finish it with {}", resume_command(folder)))
}

/// The command that goes on with the run in a folder, for a message.
pub(crate) fn resume_command(folder: &Path) -> String {
    let name = folder.to_string_lossy();
    format!("`wavemill batch {} --resume`", shell::path(&name))
}

/// The levels of a run, from [`Run::levels`].
pub struct Levels {
    maps: Option<MapReader>,
    record: Record,
}

impl Iterator for Levels {
    type Item = Result<Stored>;

    fn next(&mut self) -> Option<Self::Item> {
        let maps = self.maps.as_mut()?;
        let next = match maps.next(&mut self.record) {
            Ok(true) => return Some(self.record.unpacked_copy(maps.header())),
            Ok(false) => maps.intact().err(),
            Err(error) => Some(error),
        };
        self.maps = None;
        next.map(Err)
    }
}
