//! Taking a folder to write in: one process at a time, and never over files that are not this run's.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::maps::Header;
use super::{
    BEST, INPUTS, JOBS, MANIFEST, MAPS, Manifest, REPORT, SHEET, SUMMARY, backup, read_json, resume_command, sha256,
};
use wavemill_core::base::{Error, Result, files};
use wavemill_core::export::Output;
use wavemill_core::export::disk::{self, TEMPORARY, markers_name};

const RESULTS: [&str; 3] = [SUMMARY, REPORT, SHEET];
const LOCK: &str = ".lock";
/// Files that a desktop drops into any folder that it shows.
const DESKTOP_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// A folder that only this process may write, until it is dropped or the process ends.
pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

/// What a folder held when it was taken.
pub enum Found {
    Nothing,
    /// This run's maps, without a manifest that can be read.
    MapsOnly,
    Run(Box<Manifest>),
}

impl Folder {
    /// Takes the folder for the run that `wanted` describes, making it if need be.
    pub fn claim(path: &Path, wanted: &Manifest) -> Result<(Self, Found)> {
        // A folder that is refused is left without even a lock file.
        inspect(path, wanted)?;
        let failed = |error| Error::io(path, format_args!("cannot be written: {error}"));
        fs::create_dir_all(path).map_err(failed)?;
        let lock = File::options().write(true).create(true).truncate(false).open(path.join(LOCK)).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => failed(error),
            TryLockError::WouldBlock => Error::input("another process is writing this folder")
                .in_file(path)
                .help("wait for it, or give each process a folder of its own and join them with `wavemill merge`"),
        })?;
        let found = inspect(path, wanted)?;
        Ok((Self { path: path.to_owned(), _lock: lock }, found))
    }

    /// Removes what was worked out from the jobs. An edited winner stays, and another edited file is set aside,
    /// which is said in the notices that it returns.
    pub fn clear_results(&self, manifest: &mut Manifest) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for name in RESULTS {
            let path = self.path.join(name);
            if !path.exists() {
                continue;
            }
            let is_ours = match manifest.results.get(name) {
                Some(Some(hash)) => hash_of(&path)? == *hash,
                Some(None) => true,
                None => false,
            };
            if is_ours {
                remove(&path)?;
            } else {
                notices.push(backup::set_aside(&path)?);
            }
        }
        manifest.results.clear();
        let best = self.path.join(BEST);
        let mut edited = std::collections::BTreeMap::new();
        for name in entries(&best)? {
            match manifest.best.remove_entry(&name) {
                Some((name, Some(hash))) if hash_of(&best.join(&name))? != hash => {
                    // Its markers stay with it.
                    edited.extend(manifest.best.remove_entry(&markers_name(&name)));
                    edited.insert(name, Some(hash));
                }
                Some(_) => remove(&best.join(name))?,
                None => {}
            }
        }
        manifest.best = edited;
        for folder in [&self.path, &best, &self.path.join(INPUTS)] {
            let mut stale = entries(folder)?.into_iter().filter(|name| name.starts_with(TEMPORARY));
            stale.try_for_each(|name| remove(&folder.join(name)))?;
        }
        Ok(notices)
    }

    /// Runs `write`, which writes the summary, the report and the contact sheet, and records their hashes.
    pub fn write_results(&self, manifest: &mut Manifest, write: impl FnOnce(&Manifest) -> Result<()>) -> Result<()> {
        // Listed first, so that files written just before a crash are known to be ours.
        manifest.results = RESULTS.iter().map(|name| (name.to_string(), None)).collect();
        manifest.write(&self.path)?;
        write(manifest)?;
        manifest.results.clear();
        for name in RESULTS.into_iter().filter(|name| self.path.join(name).exists()) {
            manifest.results.insert(name.to_owned(), Some(hash_of(&self.path.join(name))?));
        }
        manifest.write(&self.path)
    }

    /// Sets aside a manifest that was edited or damaged, and says so.
    pub fn set_aside_edited_manifest(&self) -> Result<Option<String>> {
        let path = self.path.join(MANIFEST);
        if path.metadata().map_or(0, |file| file.len()) == 0 {
            return Ok(None);
        }
        if Manifest::is_as_written(&self.path) {
            return Ok(None);
        }
        backup::copy_aside(&path).map(Some)
    }

    /// Writes the winners under these names in `best/`, with their markers, except where a file already has the name.
    pub fn write_best(&self, manifest: &mut Manifest, winners: &[(String, Output<'_>)]) -> Result<()> {
        let best = self.path.join(BEST);
        let is_free = |name: &str| best.join(name).symlink_metadata().is_err();
        // Listed first, so that files written just before a crash are known to be ours.
        for (name, _) in winners {
            for name in [name.clone(), markers_name(name)].into_iter().filter(|name| is_free(name)) {
                manifest.best.insert(name, None);
            }
        }
        manifest.write(&self.path)?;
        for (name, output) in winners {
            let level = output.encode(&files::extension(name.as_ref()))?;
            disk::write_assets(&best, &level)?;
            for (name, bytes) in [(name.clone(), Some(level.main)), (markers_name(name), level.markers)] {
                if is_free(&name)
                    && let Some(bytes) = bytes
                {
                    disk::write(&best.join(&name), &bytes)?;
                    manifest.best.insert(name, Some(sha256(&bytes)));
                }
            }
        }
        manifest.best.retain(|_, hash| hash.is_some());
        manifest.write(&self.path)
    }
}

/// Does `work`, which may write the manifest, and returns once the device holds all that the run's
/// results can be made again from. The long wait, for the jobs, runs beside the work.
pub fn durably<T: Send>(folder: &Path, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let flush = |path: PathBuf| {
        let flushed = File::options().write(true).open(&path).and_then(|file| file.sync_all());
        flushed.map_err(|error| Error::io(&path, format_args!("cannot be written: {error}")))
    };
    let inputs = entries(&folder.join(INPUTS))?.into_iter().filter(|name| !DESKTOP_FILES.contains(&name.as_str()));
    let files = inputs.map(|name| folder.join(INPUTS).join(name)).chain([JOBS, MAPS].map(|name| folder.join(name)));
    let (done, flushed) = rayon::join(work, || files.into_iter().try_for_each(flush));
    flushed.and_then(|()| flush(folder.join(MANIFEST))).and(done)
}

fn inspect(path: &Path, wanted: &Manifest) -> Result<Found> {
    let refuse = |reason: String| Error::input(reason).in_file(path).help("choose another --out, or move this away");
    if path.exists() && !path.is_dir() {
        return Err(refuse("this is a file, and a run needs a folder".into()));
    }
    let mut names = entries(path)?;
    if let Ok(value) = read_json::<Value>(&path.join(MANIFEST))
        && value.get("identity").is_some()
    {
        Manifest::check_format(path, &value)?;
    }
    let header = Header::of_file(&path.join(MAPS));
    if let Ok(manifest) = Manifest::read(path) {
        // A merge makes no maps, so it may go on with shards of any version.
        if manifest.generator_version != wanted.generator_version && wanted.is_current() {
            manifest.check_resumable(path)?;
        }
        if header.is_some_and(|header| header != manifest.header()) {
            return Err(refuse(format!("{MANIFEST} does not describe the maps in {MAPS}: one was edited or replaced")));
        }
        return match manifest.identity.difference(&wanted.identity) {
            Some(difference) => Err(refuse(format!("the folder holds a different run: it differs in {difference}"))
                .help(format!("choose another --out, or go on with that run by {}", resume_command(path)))),
            None => Ok(Found::Run(Box::new(manifest))),
        };
    }
    if header.as_ref().is_some_and(|header| header.identity != wanted.identity.digest()) {
        return Err(refuse("the folder holds the maps of a different run".into()));
    }
    names.retain(|name| name != LOCK && !name.starts_with(TEMPORARY) && !DESKTOP_FILES.contains(&name.as_str()));
    let is_empty = |name: &str| path.join(name).metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    let is_ours = |name: &str| [MANIFEST, JOBS, MAPS, SUMMARY, REPORT, SHEET, BEST, INPUTS].contains(&name);
    // Our names prove nothing alone. Next to our lock, before any job was written, they do.
    let is_unwritten = |name: &str| !path.join(name).exists() || is_empty(name);
    let is_half_made = path.join(LOCK).exists() && is_unwritten(MAPS) && is_unwritten(JOBS);
    match names.iter().find(|name| !(is_ours(name) && (is_half_made || is_empty(name)))) {
        _ if header.is_some() => Ok(Found::MapsOnly),
        Some(name) => Err(refuse(format!("the folder holds other files, such as `{name}`"))),
        None => Ok(Found::Nothing),
    }
}

/// The names in a folder, in order. A missing folder has none.
fn entries(path: &Path) -> Result<Vec<String>> {
    let name = |entry: std::io::Result<fs::DirEntry>| Ok(entry?.file_name().to_string_lossy().into_owned());
    let mut names: Vec<String> = match fs::read_dir(path).and_then(|entries| entries.map(name).collect()) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        names => names.map_err(|error| Error::io(path, error))?,
    };
    names.sort();
    Ok(names)
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io(path, error)),
        _ => Ok(()),
    }
}

pub(crate) fn hash_of(path: &Path) -> Result<String> {
    Ok(sha256(&fs::read(path).map_err(|error| Error::io(path, error))?))
}
