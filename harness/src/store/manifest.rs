//! manifest.json: what a run is, what it was asked to do, and how far it got.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wavemill_engine::{GENERATOR_VERSION, MAX_SITES, Recover, TileId};

use super::maps::Header;
use super::{FORMAT_VERSION, Goal, INPUTS, Identity, MANIFEST, backup, damaged, folder, sha256};
use crate::choose::{Ranking, Requirement};
use crate::store::{self};
use wavemill_core::analysis::metrics::Column;
use wavemill_core::base::{Error, Files, Result, files};
use wavemill_core::export::disk;
use wavemill_core::generate::Generator;
use wavemill_core::recipe::Bundle;

/// The key of the hash by which an edited manifest is known.
const CHECKSUM: &str = "checksum";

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
    /// Whether the last tile marks the cells outside a mask.
    #[serde(default)]
    pub masked: bool,
    /// Whether jobs.csv ends with the column `tactic`.
    #[serde(default)]
    pub tactic_column: bool,
    /// The metrics in jobs.csv and maps.bin.
    pub columns: Vec<Column>,
    /// The metrics that were asked for beyond the recipe's, for requirements and ranking.
    pub measure: Vec<String>,
    /// The version of each metric that a program brought, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub own_metrics: BTreeMap<String, String>,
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
    /// The same for the summary, the report and the contact sheet.
    #[serde(default)]
    pub results: BTreeMap<String, Option<String>>,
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
            masked: generator.constraints().void_tile().is_some(),
            tactic_column: source.recipe.solving.search().recover != Recover::None,
            columns: Vec::new(),
            measure: Vec::new(),
            own_metrics: BTreeMap::new(),
            require: Vec::new(),
            goal,
            ranking: Ranking::default(),
            seal: None,
            best: BTreeMap::new(),
            results: BTreeMap::new(),
        }
    }

    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if !path.is_file() {
            let error = Error::input(format!("this is not a run folder: it has no {MANIFEST}")).in_file(folder);
            return Err(error.help("name a folder that `wavemill batch --out` wrote"));
        }
        let value: Value = store::read_json(&path)?;
        Self::check_format(folder, &value)?;
        let mut manifest: Self = serde_json::from_value(value).map_err(|error| damaged(&path, error))?;
        if !manifest.is_sound() {
            return Err(damaged(&path, "its size, seeds, counts or ranking cannot be those of a run"));
        }
        if manifest.format == 1 {
            // Format 1 does not say so, but it named that tile `void`, with a `_` for each time the name was taken.
            let is_void = |name: &String| name.trim_end_matches('_') == "void";
            manifest.masked = manifest.recipe.get("mask").is_some() && manifest.tiles.last().is_some_and(is_void);
        }
        Ok(manifest)
    }

    /// Refuses the JSON of a manifest that a later version wrote.
    pub(super) fn check_format(folder: &Path, value: &Value) -> Result<()> {
        match value["format"].as_u64() {
            Some(format) if format > u64::from(FORMAT_VERSION) => {
                let error = format!("the run has format {format}, and this version reads up to {FORMAT_VERSION}");
                Err(Error::input(error).in_file(&folder.join(MANIFEST)).help("update wavemill"))
            }
            _ => Ok(()),
        }
    }

    /// Whether this version makes the run's maps from its seeds.
    pub(crate) fn is_current(&self) -> bool {
        self.generator_version == GENERATOR_VERSION
    }

    /// Refuses to add jobs to a run whose seeds now give other maps.
    pub(crate) fn check_resumable(&self, folder: &Path) -> Result<()> {
        if !self.is_current() {
            let error = Error::input(format!(
                "the run was made by generator version {}, and this is version {GENERATOR_VERSION}, in which its \
                 seeds give other maps, so it cannot be resumed",
                self.generator_version
            ));
            return Err(error.in_file(folder).help(format!(
                "`wavemill export` and `wavemill merge` still read it; go on with wavemill {}, or choose another --out",
                self.wavemill
            )));
        }
        if self.identity.has_custom_code() {
            let error = Error::input("the run was made with `Generator::with`, whose code cannot be recognised again");
            return Err(error.in_file(folder).help("run further seeds into another folder, and merge the two"));
        }
        if let Some(name) = self.own_metrics.keys().next() {
            let error = Error::input(format!("the run's metric `{name}` is a function of the program that began it"));
            return Err(error.in_file(folder).help("resume it from that program, with the same function"));
        }
        Ok(())
    }

    /// A metric of a program's own that has another version in `others`.
    pub(crate) fn changed_metric(&self, others: &BTreeMap<String, String>) -> Option<&str> {
        let is_changed = |name: &&String| others.get(*name).is_some_and(|other| *other != self.own_metrics[*name]);
        self.own_metrics.keys().find(is_changed).map(String::as_str)
    }

    /// How many axes the maps have.
    pub(super) fn axes(&self) -> usize {
        self.identity.get("size").map_or(3, |size| size.split('x').count().min(3))
    }

    /// The tile that marks the cells outside the mask.
    pub(crate) fn void_tile(&self) -> Option<TileId> {
        self.masked.then(|| (self.tiles.len() - 1) as TileId)
    }

    /// The tiles' names, without that of the void.
    pub(super) fn source_tiles(&self) -> &[String] {
        &self.tiles[..self.tiles.len() - usize::from(self.masked)]
    }

    fn is_sound(&self) -> bool {
        let fits = |seal: Seal| seal.maps <= seal.jobs && seal.jobs <= self.goal.jobs;
        let cells = self.size.iter().fold(1, |cells: usize, &side| cells.saturating_mul(side));
        (1..=MAX_SITES).contains(&cells)
            && !self.tiles.is_empty()
            && self.goal.seed.checked_add(self.goal.jobs).is_some()
            && self.seal.is_none_or(fits)
            && self.ranking.validate().is_ok()
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let mut value = serde_json::to_value(self).map_err(Error::input)?;
        value[CHECKSUM] = sha256(value.to_string().as_bytes()).into();
        store::write_json(&folder.join(MANIFEST), &value)
    }

    /// Whether the folder's manifest still has the checksum that [`Self::write`] gave it.
    pub(super) fn is_as_written(folder: &Path) -> bool {
        let Ok(Value::Object(mut entries)) = store::read_json(&folder.join(MANIFEST)) else { return false };
        let checksum = entries.shift_remove(CHECKSUM);
        checksum.is_some_and(|checksum| checksum == sha256(Value::Object(entries).to_string().as_bytes()))
    }

    /// The seal, if the run reached its goal.
    pub(crate) fn final_seal(&self) -> Option<Seal> {
        self.seal.filter(|seal| self.goal.is_reached(seal.jobs, seal.maps))
    }

    pub(crate) fn header(&self) -> Header {
        let metrics = self.columns.iter().map(|column| column.name.clone()).collect();
        Header {
            format: self.format,
            identity: self.identity.digest(),
            size: self.size,
            tiles: self.tiles.len(),
            metrics,
        }
    }

    /// Copies the source's files into the folder, and says which edited copies it set aside.
    pub(crate) fn write_inputs(&self, folder: &Path, generator: &Generator) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for (path, hash) in &self.inputs {
            let copy = copy_of(folder, path, hash);
            if copy.exists() {
                if folder::hash_of(&copy)? == *hash {
                    continue;
                }
                notices.push(backup::set_aside(&copy)?);
            }
            disk::write(&copy, &generator.source().files.bytes(Path::new(path))?)?;
        }
        Ok(notices)
    }

    /// The source, from the copies in the folder.
    pub(crate) fn bundle(&self, folder: &Path) -> Result<Bundle> {
        let read = |(path, hash): (&String, &String)| {
            let copy = copy_of(folder, path, hash);
            let bytes = Files::default().bytes(&copy).map_err(|error| damaged(&copy, error.message()))?;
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
