//! Putting a level's files on the disk.

use std::path::Path;

use super::{check_writable, parent, write};
use crate::Result;
use crate::formats::{Encoded, Output};

impl Output<'_> {
    /// Writes the level in the format that the path's extension names.
    pub fn save(&self, path: &Path) -> Result<()> {
        let encoded = self.encode(&crate::files::extension(path)).map_err(|error| error.in_file(path))?;
        check_writable(path)?;
        write_assets(parent(path), &encoded)?;
        write(path, &encoded.main)
    }
}

/// An asset is named for its content, so one that is there and differs has been edited, and is kept.
fn write_assets(folder: &Path, encoded: &Encoded) -> Result<()> {
    for (name, bytes) in &encoded.assets {
        let path = folder.join(name);
        if !path.is_file() {
            write(&path, bytes)?;
        }
    }
    Ok(())
}
