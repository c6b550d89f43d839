//! Reading a run's maps by their place in it.

use std::path::PathBuf;

use super::maps::{Position, Record};
use super::{Manifest, Run, Stored, open_maps};
use wavemill_core::base::{Cancel, Result};

/// The place in the file is noted for one map in this many.
const MAPS_PER_ENTRY: u64 = 32;

/// Where a run's maps lie in its file, from [`Run::index`]. It holds no file open, so threads and forked processes
/// can share it.
pub struct Index {
    folder: PathBuf,
    manifest: Manifest,
    entries: Vec<Position>,
    maps: u64,
}

impl Run {
    /// Reads the maps through once, so that any of them can then be found at once.
    pub fn index(&self, cancel: &Cancel) -> Result<Index> {
        let mut reader = self.maps()?;
        let mut record = Record::default();
        let mut entries = vec![reader.position()];
        let mut maps: u64 = 0;
        while reader.next(&mut record)? {
            cancel.check()?;
            maps += 1;
            if maps.is_multiple_of(MAPS_PER_ENTRY) {
                entries.push(reader.position());
            }
        }
        reader.intact()?;
        Ok(Index { folder: self.path().to_owned(), manifest: self.manifest().clone(), entries, maps })
    }
}

impl Index {
    /// How many maps the run has accepted.
    pub fn maps(&self) -> u64 {
        self.maps
    }

    /// The map at this place in seed order, counted from 0.
    pub fn get(&self, place: u64) -> Result<Option<Stored>> {
        if place >= self.maps {
            return Ok(None);
        }
        let mut reader = open_maps(&self.folder, &self.manifest)?;
        reader.seek(self.entries[(place / MAPS_PER_ENTRY) as usize])?;
        let mut record = Record::default();
        for _ in 0..=place % MAPS_PER_ENTRY {
            if !reader.next(&mut record)? {
                return reader.intact().map(|()| None);
            }
        }
        record.unpacked_copy(reader.header()).map(Some)
    }
}
