//! A stored run, opened for reading. Nothing outside its folder is needed.

use std::path::{Path, PathBuf};

use super::maps::{MapReader, Record};
use super::{JOBS, MANIFEST, MAPS, Manifest, SUMMARY, damaged, log};
use crate::batch::Summary;
use crate::formats::Output;
use crate::{Error, Generator, Level, Result, Source, Tileset};

/// A run folder, opened for reading.
pub struct Run {
    path: PathBuf,
    manifest: Manifest,
    generator: Generator,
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
        let generator = Generator::new(Source::from_bundle(&manifest.bundle(&path)?)?)?;
        let names = generator.tileset().tiles.iter().map(|tile| &tile.name);
        if !names.eq(&manifest.tiles) || generator.grid().size() != manifest.size {
            return Err(damaged(&path.join(MANIFEST), "its tiles or size are not those that its recipe gives"));
        }
        Ok(Self { path, manifest, generator })
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the run is, and how far it got.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The generator that the run's recipe gives.
    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// The tiles of its maps.
    pub fn tileset(&self) -> &Tileset {
        self.generator.tileset()
    }

    /// The summary. A run that is still going, or that crashed, has none.
    pub fn summary(&self) -> Result<Summary> {
        let path = self.path.join(SUMMARY);
        if path.exists() { super::read_json(&path) } else { Err(unfinished(&self.path)) }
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

    /// The winners, best first.
    pub fn winners(&self) -> Result<Vec<Stored>> {
        let seeds: Vec<u64> = self.summary()?.winners.iter().map(|winner| winner.seed).collect();
        let places: rustc_hash::FxHashMap<u64, usize> = seeds.iter().copied().zip(0..).collect();
        let (mut maps, mut record, mut found) = (self.maps()?, Record::default(), Vec::new());
        while found.len() < seeds.len() && maps.next(&mut record)? {
            if places.contains_key(&record.level.seed) {
                found.push(record.unpacked_copy(maps.header())?);
            }
        }
        found.sort_by_key(|stored| places[&stored.level.seed]);
        maps.intact().map(|()| found)
    }

    /// Reads every file through, and reports any damage with what can still be read.
    pub fn verify(&self) -> Result<()> {
        verify(&self.path, &self.manifest)
    }

    pub(super) fn maps(&self) -> Result<MapReader> {
        maps(&self.path, &self.manifest)
    }
}

fn maps(folder: &Path, manifest: &Manifest) -> Result<MapReader> {
    let path = folder.join(MAPS);
    if !path.exists() {
        return Err(damaged(&path, "it is missing"));
    }
    MapReader::open(&path, manifest.header(), manifest.seal.map(|seal| seal.maps))
}

pub(crate) fn verify(folder: &Path, manifest: &Manifest) -> Result<()> {
    let (mut maps, mut record) = (maps(folder, manifest)?, Record::default());
    while maps.next(&mut record)? {}
    maps.intact().and_then(|()| log::check_rows(folder, manifest))
}

pub(crate) fn unfinished(folder: &Path) -> Error {
    Error::input("the run is not finished").in_file(folder).help(format!("finish it with {}", resume_command(folder)))
}

/// The command that goes on with the run in a folder, for a message.
pub(crate) fn resume_command(folder: &Path) -> String {
    let name = folder.to_string_lossy();
    format!("`wavemill batch {} --resume`", shlex::try_quote(&name).unwrap_or_default())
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
