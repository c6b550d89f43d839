//! Setting aside a file that a resumed run must write again, and that is not as the run left it.

use std::path::{Path, PathBuf};

use wavemill_core::base::{Error, Result};

/// Moves the file to a free name beside it, and returns what to tell the user.
pub(super) fn set_aside(path: &Path) -> Result<String> {
    let backup = free_name(path);
    std::fs::rename(path, &backup).map_err(|error| Error::io(path, error))?;
    Ok(notice(path, &backup))
}

/// The same, but the file stays too.
pub(super) fn copy_aside(path: &Path) -> Result<String> {
    let backup = free_name(path);
    std::fs::copy(path, &backup).map_err(|error| Error::io(&backup, error))?;
    Ok(notice(path, &backup))
}

/// `jobs.old.csv` for `jobs.csv`, or if that is taken `jobs.old-2.csv`.
fn free_name(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let mut backup = path.with_extension(format!("old.{extension}"));
    let mut number = 1;
    while backup.symlink_metadata().is_ok() {
        number += 1;
        backup = path.with_extension(format!("old-{number}.{extension}"));
    }
    backup
}

fn notice(path: &Path, backup: &Path) -> String {
    format!("{} was edited or damaged, so it was set aside as {} and written again", path.display(), backup.display())
}
