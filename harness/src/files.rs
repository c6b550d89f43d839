//! Reading files. Every input is read through [`Files`], which remembers it, so that a
//! run can be hashed, stored and sent to other machines whole.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use path_clean::PathClean;

use crate::{Error, Result};

/// The largest input file.
const MOST_BYTES: u64 = 256 << 20;
/// The largest recipe or .xml file, whose parsed tree takes many times its size.
const MOST_MARKUP_BYTES: u64 = 8 << 20;
/// The folder in which the built-in datasets seem to lie.
const BUILT_IN: &str = "built-in:";

type Contents = BTreeMap<String, Arc<[u8]>>;

/// A view of the disk and the built-in datasets that remembers what was read. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Files {
    read: Arc<Mutex<Contents>>,
    /// Whether files that are not yet known count as missing.
    sealed: bool,
}

impl Files {
    /// Only these files, and nothing from the disk.
    pub(crate) fn sealed(contents: impl IntoIterator<Item = (String, Arc<[u8]>)>) -> Self {
        Self { read: Arc::new(Mutex::new(contents.into_iter().collect())), sealed: true }
    }

    /// Makes `bytes` the content of `path`, whatever is on the disk.
    pub fn insert(&self, path: &Path, bytes: impl Into<Arc<[u8]>>) {
        self.lock().insert(key(path), bytes.into());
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
            Some(name) => wavemill_datasets::file(name.trim_start_matches('/')).ok_or_else(missing)?.into(),
            None if !path.exists() => return Err(missing()),
            None => read_from_disk(path)?.into(),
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
    pub(crate) fn list(&self, folder: &Path, wanted: &str) -> Vec<PathBuf> {
        let is_inside = |path: &PathBuf| path.parent().is_some_and(|parent| key(parent) == key(folder));
        let mut paths: BTreeSet<PathBuf> = self.lock().keys().map(PathBuf::from).filter(is_inside).collect();
        if !self.sealed {
            let entries = std::fs::read_dir(folder.clean()).into_iter().flatten().flatten();
            paths.extend(entries.map(|entry| entry.path().clean()));
        }
        paths.into_iter().filter(|path| extension(path) == wanted).collect()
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

fn key(path: &Path) -> String {
    path.clean().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn read_from_disk(path: &Path) -> Result<Vec<u8>> {
    let most = if ["toml", "xml"].contains(&&*extension(path)) { MOST_MARKUP_BYTES } else { MOST_BYTES };
    let too_large = || {
        let error = Error::input(format!("the file is larger than the limit of {} MB", most >> 20));
        error.in_file(path).help("see that it is the file you meant, or use a part of it")
    };
    let metadata = path.metadata().map_err(|error| Error::io(path, error))?;
    if metadata.is_dir() {
        return Err(Error::input("this is a folder").in_file(path).help("name a file in it"));
    } else if metadata.len() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    std::fs::File::open(path)
        .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path, error))?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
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
