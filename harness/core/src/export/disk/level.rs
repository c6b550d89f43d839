//! Putting a level's files on the disk: its own, its markers' and those of its tilesets.

use std::path::Path;

use super::{OutFolder, check_writable, parent, write};
use crate::base::{Result, files};
use crate::export::{Encoded, Output};

/// The work under which a file of markers is recorded when the user named the level's file.
const SAVING: &str = "wavemill generate";

impl Output<'_> {
    /// Writes the level in the format that the path's extension names. If that format has no place for
    /// the level's markers, they go beside it in `NAME.EXT.markers.json`.
    pub fn save(&self, path: &Path) -> Result<()> {
        let encoded = self.encode(&files::extension(path)).map_err(|error| error.in_file(path))?;
        write_level(path, &encoded, false)
    }
}

/// Writes a level to a file that the user named. `overwrite` is for the files beside it.
pub fn write_level(path: &Path, level: &Encoded, overwrite: bool) -> Result<()> {
    files::check_name(path)?;
    check_writable(path)?;
    let folder = OutFolder::new(parent(path)).for_work(SAVING).overwrite(overwrite);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    folder.check_side_files(&name, level)?;
    folder.write_side_files(&name, level)?;
    write(path, &level.main)
}

/// Writes the files that a level in this folder refers to.
pub fn write_assets(folder: &Path, level: &Encoded) -> Result<()> {
    for (name, bytes) in &level.assets {
        // An asset is named for its content. One that is there and differs was edited, and is kept.
        let path = folder.join(name);
        if !path.is_file() {
            write(&path, bytes)?;
        }
    }
    Ok(())
}

/// The name of the file that holds the markers of the level in the file `name`.
pub fn markers_name(name: &str) -> String {
    format!("{name}.markers.json")
}

impl OutFolder {
    /// Refuses a level if one of its files may not be replaced.
    pub fn check_level(&self, name: &str, level: &Encoded) -> Result<()> {
        self.check(name, Some(&level.main))?;
        self.check_side_files(name, level)
    }

    /// Writes all of a level's files, or none if one is refused.
    pub fn save_level(&self, name: &str, level: &Encoded) -> Result<()> {
        self.check_level(name, level)?;
        self.write_side_files(name, level)?;
        self.write(name, &level.main)
    }

    fn check_side_files(&self, name: &str, level: &Encoded) -> Result<()> {
        match &level.markers {
            Some(markers) => self.check(&markers_name(name), Some(markers)),
            None => Ok(()),
        }
    }

    fn write_side_files(&self, name: &str, level: &Encoded) -> Result<()> {
        write_assets(self.path(), level)?;
        match &level.markers {
            Some(markers) => self.write(&markers_name(name), markers),
            // Those of the level that had this name before would be taken for this one's.
            None => self.remove_if_replaceable(&markers_name(name)),
        }
    }
}
