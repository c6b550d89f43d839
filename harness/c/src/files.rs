//! Files that a game has in memory.

use std::ffi::c_char;
use std::path::Path;

use wavemill_core::Files;

use crate::arguments::{array, required, text};
use crate::status::{WavemillStatus, free, guard};

/// Files in memory, which wavemill_open reads in place of the disk.
pub struct WavemillFiles(Files);

impl WavemillFiles {
    /// The files as they are now. A clone would see later changes.
    pub fn snapshot(&self) -> Files {
        let snapshot = Files::in_memory();
        for (path, bytes) in self.0.contents() {
            snapshot.insert(Path::new(&path), bytes);
        }
        snapshot
    }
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
