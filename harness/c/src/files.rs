//! Files that a game has in memory.

use std::ffi::c_char;
use std::path::Path;

use wavemill_core::base::FileSystem;
use wavemill_core::{Error, Files, Result};

use crate::arguments::{array, required, text};
use crate::status::{WavemillStatus, free, guard};

/// Files in memory, which wavemill_open reads in place of the disk.
pub struct WavemillFiles(Files);

impl WavemillFiles {
    /// The files as they are now. A clone would see later changes.
    pub fn snapshot(&self) -> Files {
        let contents = self.0.contents();
        let snapshot = Files::new(NoOtherFiles { added: contents.keys().cloned().collect() });
        for (path, bytes) in contents {
            snapshot.insert(Path::new(&path), bytes);
        }
        snapshot
    }
}

/// Takes the disk's place behind the files that were added, to say why another is not found.
struct NoOtherFiles {
    added: Vec<String>,
}

impl FileSystem for NoOtherFiles {
    fn read(&self, path: &Path, _max_bytes: u64) -> Result<Option<Vec<u8>>> {
        let wanted = plain_name(&path.to_string_lossy());
        let help = match self.added.iter().find(|added| plain_name(added) == wanted) {
            Some(added) => format!("if it is the one that was added as `{added}`, add that under this path"),
            None => "add it to the files in memory under this path; the disk is not read beside them".to_owned(),
        };
        Err(Error::input("no such file").in_file(path).help(help))
    }
}

/// A file's name without what a game's assets tend to change: its folder, its case, and Unity's `.bytes`.
fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.to_lowercase().trim_end_matches(".bytes").to_owned()
}

/// An empty set of files.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_files_new() -> Box<WavemillFiles> {
    Box::new(WavemillFiles(Files::in_memory()))
}

/// Adds a copy of a file, or replaces the one with that path. Files find each other by relative paths, as on a
/// disk: "maps/town.tmx" may name "../art/town.tsx". The extension tells the format.
///
/// # Safety
/// `path` is a string, and `bytes` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_files_add(
    files: Option<&WavemillFiles>,
    path: *const c_char,
    bytes: *const u8,
    size: usize,
) -> WavemillStatus {
    guard(|| {
        // SAFETY: the caller passes a string and `size` bytes.
        let (path, bytes) = unsafe { (text(path, "path")?, array(bytes, size, "bytes")?) };
        required(files, "files")?.0.try_insert(Path::new(path), bytes)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavemill_files_free(files: Option<Box<WavemillFiles>>) {
    free(files);
}
