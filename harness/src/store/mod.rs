//! The run folder: its files, and opening one again.
//!
//! ```no_run
//! use wavemill::store::Run;
//!
//! let run = Run::open("levels")?;
//! for stored in run.levels()? {
//!     let stored = stored?;
//!     println!("seed {} has {} cells", stored.level.seed, stored.level.map.tiles.len());
//! }
//! # Ok::<(), wavemill::Error>(())
//! ```

mod backup;
pub(crate) mod codec;
mod export;
pub(crate) mod folder;
mod goal;
mod identity;
mod index;
pub(crate) mod log;
mod manifest;
pub(crate) mod maps;
pub(crate) mod pack;
mod recorded;
pub(crate) mod rows;
mod run;
mod scorer;
mod snapshot;
mod tiles;
mod winners;

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

pub use self::codec::{from_bytes, to_bytes};
pub use self::export::{ExportOptions, Exported, Seeds};
pub use self::goal::Goal;
pub use self::identity::Identity;
pub use self::index::Index;
pub use self::manifest::{Manifest, Seal, Timing};
pub use self::run::{Levels, Run, Stored};
pub(crate) use self::run::{open_maps, resume_command, unfinished, verify};
pub(crate) use self::scorer::Scorer;
pub use self::snapshot::Snapshot;
pub(crate) use self::winners::{cells_inside, winners};
use wavemill_core::base::{Error, Files, Result};
use wavemill_core::export::disk;

/// Raised when a run folder's files change in a way that an earlier version cannot read.
pub(crate) const FORMAT_VERSION: u32 = 2;

/// The file with a row for each job.
pub(crate) const JOBS: &str = "jobs.csv";
/// The file that shows the run in a browser.
pub(crate) const REPORT: &str = "report.html";
/// The folder of winners.
pub(crate) const BEST: &str = "best";
pub(crate) const MANIFEST: &str = "manifest.json";
pub(crate) const MAPS: &str = "maps.bin";
pub(crate) const SUMMARY: &str = "summary.json";
pub(crate) const SHEET: &str = "contact-sheet.png";
const INPUTS: &str = "inputs";

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn damaged(path: &Path, how: impl Display) -> Error {
    Error::input(format!("the file is damaged: {how}"))
        .in_file(path)
        .help("run the batch again with --resume, which makes again what was lost")
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&Files::default().text(path)?).map_err(|error| damaged(path, error))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    disk::write(path, (serde_json::to_string_pretty(value).map_err(Error::input)? + "\n").as_bytes())
}
