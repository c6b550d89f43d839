//! manifest.json: what a run is, what it was asked to do, and how far it got.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wavemill_engine::{GENERATOR_VERSION, MAX_SITES};

use super::maps::Header;
use super::{FORMAT_VERSION, INPUTS, Identity, MANIFEST, damaged, sha256};
use crate::batch::Goal;
use crate::choose::{Ranking, Requirement};
use crate::metrics::Column;
use crate::{Bundle, Error, Generator, Result, files};

/// What a run is, what it was asked to do, and how far it got.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of the folder's format.
    pub format: u32,
    /// The version of the program that began the run.
    pub wavemill: String,
    /// The version of the generator, which decides each seed's map.
    pub generator_version: u32,
    /// What another run must share to be the same run.
    pub identity: Identity,
    /// The dataset's name or the file's path, as it was given.
    pub source: String,
    /// The options that were given with it, as TOML.
    pub options: String,
    /// Those options laid over the source's own.
    pub recipe: Value,
    /// The SHA-256 of each file that was read, by its path. Copies lie in `inputs/`.
    pub inputs: BTreeMap<String, String>,
    /// The maps' sides along x, y and z.
    pub size: [usize; 3],
    /// The tiles' names, as maps.bin numbers them.
    pub tiles: Vec<String>,
    /// The metrics in jobs.csv and maps.bin.
    pub columns: Vec<Column>,
    /// The metrics that were asked for beyond the recipe's, for requirements and ranking.
    pub measure: Vec<String>,
    /// What a map must meet to be accepted.
    pub require: Vec<Requirement>,
    /// The seeds to run.
    pub goal: Goal,
    /// How the winners are chosen.
    pub ranking: Ranking,
    /// What the files hold. `None` while they are being written, and after a crash.
    pub seal: Option<Seal>,
    /// The SHA-256 of each winner's file as it was written, so that an edited one is never removed.
    pub best: BTreeMap<String, Option<String>>,
}

/// What a run's files held when it last stopped in good order.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Seal {
    /// The rows in jobs.csv.
    pub jobs: u64,
    /// The maps in maps.bin.
    pub maps: u64,
    /// The CRC-32 of jobs.csv.
    pub jobs_crc32: u32,
    /// How long the jobs took.
    pub timing: Timing,
}

/// The time spent on jobs. Jobs that ran just before a crash are not in it.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Timing {
    /// How many jobs were timed.
    pub jobs: u64,
    /// How long they took.
    pub seconds: f64,
}

impl std::ops::Add for Timing {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { jobs: self.jobs.saturating_add(other.jobs), seconds: self.seconds + other.seconds }
    }
}

impl Manifest {
    /// The manifest of a run that has no metrics, requirements or ranking yet.
    pub(crate) fn new(generator: &Generator, identity: Identity, goal: Goal) -> Self {
        let source = generator.source();
        Self {
            format: FORMAT_VERSION,
            wavemill: env!("CARGO_PKG_VERSION").to_owned(),
            generator_version: GENERATOR_VERSION,
            identity,
            source: source.name.clone(),
            options: source.options.to_toml(),
            recipe: source.recipe.to_json(),
            inputs: source.files.contents().into_iter().map(|(path, bytes)| (path, sha256(&bytes))).collect(),
            size: generator.grid().size(),
            tiles: generator.tileset().tiles.iter().map(|tile| tile.name.clone()).collect(),
            columns: Vec::new(),
            measure: Vec::new(),
            require: Vec::new(),
            goal,
            ranking: Ranking::default(),
            seal: None,
            best: BTreeMap::new(),
        }
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.is_file() {
            let error = Error::input(format!("this is not a run folder: it has no {MANIFEST}")).in_file(folder);
            return Err(error.help("name a folder that `wavemill batch --out` wrote"));
        }
        let value: Value = super::read_json(&path)?;
        match value["format"].as_u64() {
            Some(format) if format > u64::from(FORMAT_VERSION) => {
                let error = format!("the run has format {format}, and this version reads up to {FORMAT_VERSION}");
                Err(Error::input(error).in_file(&path).help("update wavemill"))
            }
            _ => match serde_json::from_value::<Self>(value).map_err(|error| damaged(&path, error))? {
                manifest if manifest.is_sound() => Ok(manifest),
                _ => Err(damaged(&path, "its size, seeds, counts or ranking cannot be those of a run")),
            },
        }
    }

    fn is_sound(&self) -> bool {
        let fits = |seal: Seal| seal.maps <= seal.jobs && seal.jobs <= self.goal.jobs;
        let cells = self.size.iter().fold(1, |cells: usize, &side| cells.saturating_mul(side));
        (1..=MAX_SITES).contains(&cells)
            && self.goal.seed.checked_add(self.goal.jobs).is_some()
            && self.seal.is_none_or(fits)
            && self.ranking.validate().is_ok()
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        super::write_json(&folder.join(MANIFEST), self)
    }

    /// The seal, if the run reached its goal.
    pub(crate) fn final_seal(&self) -> Option<Seal> {
        self.seal.filter(|seal| self.goal.is_reached(seal.jobs, seal.maps))
    }

    pub(crate) fn header(&self) -> Header {
        let metrics = self.columns.iter().map(|column| column.name.clone()).collect();
        Header { identity: self.identity.digest(), size: self.size, tiles: self.tiles.len(), metrics }
    }

    /// Copies the source's files into the folder.
    pub(crate) fn write_inputs(&self, folder: &Path, generator: &Generator) -> Result<()> {
        self.inputs.iter().try_for_each(|(path, hash)| {
            files::write(&copy_of(folder, path, hash), &generator.source().files.bytes(Path::new(path))?)
        })
    }

    /// The source, from the copies in the folder.
    pub(crate) fn bundle(&self, folder: &Path) -> Result<Bundle> {
        let read = |(path, hash): (&String, &String)| {
            let copy = copy_of(folder, path, hash);
            let bytes = crate::Files::default().bytes(&copy).map_err(|error| damaged(&copy, error.message()))?;
            match sha256(&bytes) == *hash {
                true => Ok((path.clone(), bytes.to_vec())),
                false => Err(damaged(&copy, format_args!("it is no longer a true copy of {path}"))),
            }
        };
        let files = self.inputs.iter().map(read).collect::<Result<_>>()?;
        Ok(Bundle { name: self.source.clone(), options: self.options.clone(), files })
    }
}

/// Where an input's copy lies. Only letters and digits reach its name, whatever the manifest says.
fn copy_of(folder: &Path, path: &str, hash: &str) -> std::path::PathBuf {
    let plain = |text: &str| text.chars().filter(char::is_ascii_alphanumeric).take(16).collect::<String>();
    folder.join(INPUTS).join(plain(hash)).with_extension(plain(&files::extension(Path::new(path))))
}
