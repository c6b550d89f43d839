//! The two files that grow as jobs end, jobs.csv and maps.bin: appending to them, and going over them again.
//!
//! Both are only ever appended to, so whatever a crash leaves is a prefix of each.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::maps::{MapReader, Record};
use super::rows::{self, Row, RowReader};
use super::{JOBS, MAPS, Manifest, backup, damaged};
use crate::choose::Filter;
use wavemill_core::base::{Error, Result};

/// How many bytes of jobs.csv and of maps.bin.
#[derive(Debug, Clone, Copy, Default)]
pub struct Lengths {
    rows: u64,
    maps: u64,
}

/// A file that is written from some point on. What it already holds past that point is never cut unseen: it is
/// compared with what comes, and the file is copied aside before the first byte that differs is replaced.
struct Appended {
    file: File,
    path: PathBuf,
    /// Where the next byte goes.
    position: u64,
    /// The file's length when it was opened, or when it was last cut.
    old_length: u64,
    notice: Option<String>,
}

impl Appended {
    /// Goes on after the file's first `kept` bytes, or if that is none, begins it with `opening`.
    fn open(path: PathBuf, kept: u64, opening: &[u8]) -> Result<Self> {
        let failed = |error| unwritable(&path, error);
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        let old_length = file.metadata().map_err(failed)?.len();
        file.seek(SeekFrom::Start(kept)).map_err(failed)?;
        let mut appended = Self { file, path, position: kept, old_length, notice: None };
        if kept == 0 {
            appended.append(opening)?;
        }
        Ok(appended)
    }

    /// How many old bytes are yet to be compared.
    fn ahead(&self) -> u64 {
        self.old_length.saturating_sub(self.position)
    }

    fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        let overlap = self.ahead().min(bytes.len() as u64) as usize;
        if overlap > 0 {
            let mut old = vec![0; overlap];
            self.file.read_exact(&mut old).map_err(|error| Error::io(&self.path, error))?;
            if old == bytes[..overlap] {
                self.position += overlap as u64;
                bytes = &bytes[overlap..];
            } else {
                self.cut()?;
            }
        }
        self.position += bytes.len() as u64;
        self.file.write_all(bytes).map_err(|error| unwritable(&self.path, error))
    }

    /// Drops the old bytes that lie ahead, once a copy has them.
    fn cut(&mut self) -> Result<()> {
        if self.ahead() == 0 {
            return Ok(());
        }
        self.notice = Some(backup::copy_aside(&self.path)?);
        self.old_length = self.position;
        self.file.set_len(self.position).map_err(|error| unwritable(&self.path, error))?;
        self.file.seek(SeekFrom::Start(self.position)).map_err(|error| unwritable(&self.path, error))?;
        Ok(())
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
    /// Opens a folder's files, to go on after `kept`.
    pub fn open(folder: &Path, manifest: &Manifest, kept: Lengths) -> Result<Self> {
        let maps = Appended::open(folder.join(MAPS), kept.maps, &manifest.header().to_bytes())?;
        let rows = Appended::open(folder.join(JOBS), kept.rows, &rows::heading(manifest))?;
        Ok(Self { checksum: rows::checksum(&rows.path, rows.position)?, rows: Some(rows), maps })
    }

    /// Keeps only the maps, in a file with no name that goes when the process does.
    pub fn scratch(manifest: &Manifest) -> Result<Self> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(|error| unwritable(&path, error))?;
        let mut maps = Appended { file, path, position: 0, old_length: 0, notice: None };
        maps.append(&manifest.header().to_bytes())?;
        Ok(Self { rows: None, maps, checksum: crc32fast::Hasher::new() })
    }

    pub fn append(&mut self, rows: &[u8], maps: &[u8]) -> Result<()> {
        self.maps.append(maps)?;
        self.checksum.update(rows);
        self.rows.iter_mut().try_for_each(|file| file.append(rows))
    }

    /// Whether the files still hold jobs of an earlier sitting that have not been run again.
    pub fn is_behind(&self) -> bool {
        self.rows.iter().chain([&self.maps]).any(|file| file.ahead() > 0)
    }

    /// Ends both files here.
    pub fn cut(&mut self) -> Result<()> {
        self.rows.iter_mut().chain([&mut self.maps]).try_for_each(Appended::cut)
    }

    /// What to tell the user of files that were copied aside.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.rows.iter().chain([&self.maps]).filter_map(|file| file.notice.clone())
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

/// Sets aside a jobs.csv that is not as it was sealed, and says so. A changed row may look sound, so none is trusted.
pub fn set_aside_edited_rows(folder: &Path, manifest: &Manifest) -> Result<Option<String>> {
    let path = folder.join(JOBS);
    if path.exists() && check_rows(folder, manifest).is_err() { backup::set_aside(&path).map(Some) } else { Ok(None) }
}

/// The sound maps that a folder holds.
#[derive(Default)]
pub struct StoredMaps {
    pub count: u64,
    /// From the first one's seed to the last one's.
    pub seeds: Option<RangeInclusive<u64>>,
}

pub fn stored_maps(folder: &Path, manifest: &Manifest) -> Result<StoredMaps> {
    let path = folder.join(MAPS);
    let mut stored = StoredMaps::default();
    if path.exists() {
        let mut maps = MapReader::open(&path, manifest.header(), None)?;
        let mut record = Record::default();
        while maps.next(&mut record)? {
            let first = stored.seeds.map_or(record.level.seed, |seeds| *seeds.start());
            stored.seeds = Some(first..=record.level.seed);
            stored.count += 1;
        }
    }
    Ok(stored)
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
    let mut rows = RowReader::open(&rows, manifest)?;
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

/// How many jobs the files hold, if each of their bytes belongs to a job of the run that `manifest` describes.
pub fn count_whole(folder: &Path, manifest: &Manifest) -> Result<Option<u64>> {
    let mut jobs = 0;
    let read = replay(folder, manifest, |_| {
        jobs += 1;
        Ok(())
    })?;
    let length = |name| folder.join(name).metadata().map_or(0, |file| file.len());
    Ok((read.rows == length(JOBS) && read.maps == length(MAPS)).then_some(jobs))
}
