//! Reading files. Every input is read through [`Files`], which remembers it, so that a
//! run can be hashed, stored and sent to other machines whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use path_clean::PathClean;

use super::{Error, Result};

/// The largest input file.
const MAX_BYTES: u64 = 256 << 20;
/// The largest recipe or .xml file, whose parsed tree takes many times its size.
const MAX_MARKUP_BYTES: u64 = 8 << 20;
/// The folder in which the built-in datasets seem to lie.
const BUILT_IN: &str = "built-in:";

#[cfg(feature = "datasets")]
pub(crate) use wavemill_datasets as datasets;

/// Without their feature there are no datasets.
#[cfg(not(feature = "datasets"))]
pub(crate) mod datasets {
    pub fn names() -> Vec<&'static str> {
        Vec::new()
    }

    pub fn file(_: &str) -> Option<&'static [u8]> {
        None
    }
}

type Contents = BTreeMap<String, Arc<[u8]>>;

/// Where files come from: a disk, a game's asset pack, a browser's memory.
pub trait FileSystem: Send + Sync {
    /// A file's bytes, or `None` if there is no such file. It need not read further than one byte past `max_bytes`.
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>>;

    /// The files in a folder. A Tiled map's project file is found this way.
    fn list(&self, _folder: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Where a file is on the local disk, in a form that holds if the working folder changes. Nothing is saved over it.
    fn real_path(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether there is such a folder.
    fn is_folder(&self, path: &Path) -> bool {
        !self.list(path).is_empty()
    }
}

/// A view of a [`FileSystem`] and the built-in datasets that remembers what was read. Clones share it.
#[derive(Clone)]
pub struct Files {
    read: Arc<Mutex<Contents>>,
    real_paths: Arc<Mutex<BTreeSet<PathBuf>>>,
    system: Option<Arc<dyn FileSystem>>,
    /// Whether a dataset that is not yet known counts as missing too.
    sealed: bool,
}

/// The local disk, or without the `disk` feature [`Files::in_memory`].
impl Default for Files {
    fn default() -> Self {
        #[cfg(feature = "disk")]
        return Self::new(super::local_disk::LocalDisk);
        #[cfg(not(feature = "disk"))]
        Self::in_memory()
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.lock().keys()).finish()
    }
}

impl Files {
    /// Files that come from `system`.
    pub fn new(system: impl FileSystem + 'static) -> Self {
        Self { system: Some(Arc::new(system)), ..Self::in_memory() }
    }

    /// Only the built-in datasets, and what is put in with [`Self::insert`].
    pub fn in_memory() -> Self {
        Self { read: Arc::default(), real_paths: Arc::default(), system: None, sealed: false }
    }

    /// Only these files.
    pub(crate) fn sealed(contents: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Self {
        Self { read: Arc::new(Mutex::new(contents.into_iter().collect())), sealed: true, ..Self::in_memory() }
    }

    /// Makes `bytes` the content of `path`, whatever is on the disk.
    pub fn insert(&self, path: &Path, bytes: impl Into<Arc<[u8]>>) {
        self.lock().insert(key(path), bytes.into());
    }

    /// The same for a user's file, which must keep to the size limits of one on the disk.
    pub fn try_insert(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        check_size(path, bytes.len() as u64, max_bytes(path))?;
        self.insert(path, bytes);
        Ok(())
    }

    /// A file's bytes.
    pub fn bytes(&self, path: &Path) -> Result<Arc<[u8]>> {
        let key = key(path);
        if let Some(bytes) = self.lock().get(&key) {
            return Ok(bytes.clone());
        }
        let missing = || {
            Error::input("no such file").in_file(path).help("check the name; a path in a file is relative to that file")
        };
        let bytes: Arc<[u8]> = match key.strip_prefix(BUILT_IN) {
            _ if self.sealed => return Err(missing()),
            Some(name) => datasets::file(name.trim_start_matches('/')).ok_or_else(missing)?.into(),
            None => {
                let max_bytes = max_bytes(path);
                let system = self.system.as_ref().ok_or_else(missing)?;
                let bytes = system.read(path, max_bytes)?.ok_or_else(missing)?;
                check_size(path, bytes.len() as u64, max_bytes)?;
                self.real_paths.lock().unwrap_or_else(PoisonError::into_inner).extend(system.real_path(path));
                bytes.into()
            }
        };
        self.lock().insert(key, bytes.clone());
        Ok(bytes)
    }

    /// A file's text: UTF-8, or whatever its byte-order mark says.
    pub fn text(&self, path: &Path) -> Result<String> {
        let bytes = self.bytes(path)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
            return Err(Error::input(format!("line {line} is not UTF-8 text"))
                .in_file(path)
                .help("save the file as UTF-8"));
        }
        Ok(text.into_owned())
    }

    /// The files in a folder that have this extension, in order. One that cannot be listed has none.
    pub fn list(&self, folder: &Path, wanted: &str) -> Vec<PathBuf> {
        let mut paths = self.known_in(folder);
        if let Some(system) = &self.system {
            paths.extend(system.list(&folder.clean()).iter().map(|path| path.clean()));
        }
        paths.into_iter().filter(|path| extension(path) == wanted).collect()
    }

    /// Whether the path is that of a folder.
    pub fn is_folder(&self, path: &Path) -> bool {
        !self.known_in(path).is_empty() || self.system.as_ref().is_some_and(|system| system.is_folder(path))
    }

    /// The files in a folder that have been read or inserted.
    fn known_in(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let folder = key(folder);
        let is_inside = |path: &PathBuf| path.parent().is_some_and(|parent| key(parent) == folder);
        self.lock().keys().map(PathBuf::from).filter(is_inside).collect()
    }

    /// Whether a file with this canonical path was read from the local disk.
    pub(crate) fn has_read(&self, real_path: &Path) -> bool {
        self.real_paths.lock().unwrap_or_else(PoisonError::into_inner).contains(real_path)
    }

    /// Everything read so far, by path.
    pub fn contents(&self) -> BTreeMap<String, Arc<[u8]>> {
        self.lock().clone()
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Contents> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses a name that is not UTF-8, which no recipe, manifest or report could hold.
pub fn check_name(path: &Path) -> Result<()> {
    match path.to_str() {
        Some(_) => Ok(()),
        None => Err(Error::input("this name is not UTF-8").in_file(path).help("rename it, or use a name that is")),
    }
}

fn max_bytes(path: &Path) -> u64 {
    if ["toml", "xml"].contains(&&*extension(path)) { MAX_MARKUP_BYTES } else { MAX_BYTES }
}

pub(super) fn check_size(path: &Path, bytes: u64, max_bytes: u64) -> Result<()> {
    if bytes > max_bytes {
        let error = Error::input(format!("the file is larger than the limit of {} MB", max_bytes >> 20));
        return Err(error.in_file(path).help("see that it is the file you meant, or use a part of it"));
    }
    Ok(())
}

/// Whether two paths spell one name, such as `a/../b` and `b`.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    key(a) == key(b)
}

fn key(path: &Path) -> String {
    path.clean().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path of a file among the built-in datasets.
pub fn built_in(name: &str) -> PathBuf {
    Path::new(BUILT_IN).join(name)
}

/// Whether the path is that of a built-in file.
pub fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN)
}

/// Where `path`, as written in the file `within`, leads.
pub fn beside(within: &Path, path: &Path) -> PathBuf {
    within.parent().unwrap_or(Path::new("")).join(path)
}

/// The extension in lower case, or "".
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
