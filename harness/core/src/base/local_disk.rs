//! The local disk as a [`FileSystem`].

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Error, FileSystem, Result};

pub struct LocalDisk;

impl FileSystem for LocalDisk {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        if !path.exists() {
            return Ok(None);
        }
        let metadata = path.metadata().map_err(|error| Error::io(path, error))?;
        if metadata.is_dir() {
            return Err(Error::input("this is a folder").in_file(path).help("name a file in it"));
        }
        super::files::check_size(path, metadata.len(), max_bytes)?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        // A pipe or a device has no length to go by.
        let file = std::fs::File::open(path).map_err(|error| Error::io(path, error))?;
        file.take(max_bytes + 1).read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
        Ok(Some(bytes))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }
}
