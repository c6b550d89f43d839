//! The two files that grow as jobs end, jobs.csv and maps.bin: appending to them, and going over them again.
//!
//! Both are only ever appended to, so whatever a crash leaves is a prefix of each.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::maps::{MapReader, Record};
use super::rows::{self, Row, RowReader};
use super::{JOBS, MAPS, Manifest, damaged};
use crate::choose::Filter;
use crate::{Error, Result};

/// How many bytes of jobs.csv and of maps.bin.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lengths {
    rows: u64,
    maps: u64,
}

struct Appended {
    file: File,
    path: PathBuf,
}

impl Appended {
    /// Keeps the file's first `length` bytes, or if that is none, begins it with `opening`.
    fn open(path: PathBuf, length: u64, opening: &[u8]) -> Result<Self> {
        // On Windows a file that is open for appending cannot be cut.
        let cut = File::options().write(true).create(true).truncate(false).open(&path).and_then(|f| f.set_len(length));
        let file = cut.and_then(|()| File::options().read(true).append(true).open(&path));
        let mut appended = Self { file: file.map_err(|error| unwritable(&path, error))?, path };
        appended.append(if length == 0 { opening } else { &[] }).map(|()| appended)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|error| unwritable(&self.path, error))
    }
}

fn unwritable(path: &Path, error: std::io::Error) -> Error {
    let error = Error::io(path, format_args!("cannot be written: {error}"));
    error.help("free some space; the same command with --resume then goes on from where a folder's run stopped")
}

/// Appends rows and maps.
pub struct Log {
    rows: Option<Appended>,
    maps: Appended,
    checksum: crc32fast::Hasher,
}

impl Log {
    /// Opens a folder's files, and drops what they hold beyond `kept`.
    pub fn open(folder: &Path, manifest: &Manifest, kept: Lengths) -> Result<Self> {
        let maps = Appended::open(folder.join(MAPS), kept.maps, &manifest.header().to_bytes())?;
        let rows = Appended::open(folder.join(JOBS), kept.rows, &rows::heading(&manifest.columns))?;
        Ok(Self { checksum: rows::checksum(&rows.path, u64::MAX)?, rows: Some(rows), maps })
    }

    /// Keeps only the maps, in a file with no name that goes when the process does.
    pub fn scratch(manifest: &Manifest) -> Result<Self> {
        let path = std::env::temp_dir();
        let mut maps = Appended { file: tempfile::tempfile().map_err(|error| unwritable(&path, error))?, path };
        maps.append(&manifest.header().to_bytes())?;
        Ok(Self { rows: None, maps, checksum: crc32fast::Hasher::new() })
    }

    pub fn append(&mut self, rows: &[u8], maps: &[u8]) -> Result<()> {
        self.maps.append(maps)?;
        self.checksum.update(rows);
        self.rows.iter_mut().try_for_each(|file| file.append(rows))
    }

    /// The CRC-32 of jobs.csv.
    pub fn checksum(&self) -> u32 {
        self.checksum.clone().finalize()
    }

    pub fn into_maps(self, manifest: &Manifest) -> Result<MapReader> {
        MapReader::new(self.maps.file, &self.maps.path, manifest.header(), manifest.seal.map(|seal| seal.maps))
    }
}

/// Refuses a jobs.csv that is not as it was sealed.
pub fn check_rows(folder: &Path, manifest: &Manifest) -> Result<()> {
    let path = folder.join(JOBS);
    match manifest.seal {
        Some(seal) if !path.exists() || rows::checksum(&path, u64::MAX)?.finalize() != seal.jobs_crc32 => {
            Err(damaged(&path, "it is not as it was written; `wavemill export` can still read the maps"))
        }
        _ => Ok(()),
    }
}

/// A job as the files hold it.
pub struct Entry<'a> {
    pub row: Row,
    pub values: &'a [f64],
    /// Its map, if it was accepted.
    pub record: Option<&'a Record>,
}

/// Hands over each job, as far as both files hold it and agree, and says how much of them that is.
pub fn replay(folder: &Path, manifest: &Manifest, mut take: impl FnMut(Entry<'_>) -> Result<()>) -> Result<Lengths> {
    let (rows, maps) = (folder.join(JOBS), folder.join(MAPS));
    if !rows.exists() || !maps.exists() {
        return Ok(Lengths::default());
    }
    let mut rows = RowReader::open(&rows, &manifest.columns, manifest.goal.seed)?;
    let mut maps = MapReader::open(&maps, manifest.header(), None)?;
    let filter = Filter::new(&manifest.require, &manifest.columns)?;
    let (mut values, mut record) = (Vec::new(), Record::default());
    loop {
        let sound = Lengths { rows: rows.offset, maps: maps.offset() };
        let Some(row) = rows.next(&mut values)? else { return Ok(sound) };
        let accepted = filter.accepts(row.status, &values);
        if accepted && !(maps.next(&mut record)? && record.level.seed == row.seed && record.metrics == values) {
            return Ok(sound);
        }
        take(Entry { row, values: &values, record: accepted.then_some(&record) })?;
    }
}
