//! Every job's values, kept so that any two rows can be paired by seed, and for jobs.csv.
//!
//! A large log moves to a temporary file, so memory does not grow with the number of jobs.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use wavemill_core::base::{Error, Result};

const MAX_BYTES_IN_MEMORY: usize = 4 << 20;
/// How many values are read at a time.
const VALUES_PER_READ: usize = 1 << 15;
const VALUE_BYTES: usize = size_of::<f64>();

/// The rows' records, one row after another. A record is a fixed number of values for one job.
#[derive(Debug, Clone)]
pub(super) struct JobLog {
    file: Arc<Mutex<SpooledTempFile>>,
    /// The values of each row that has begun.
    spans: Vec<Range<u64>>,
}

impl JobLog {
    pub fn new() -> Self {
        Self { file: Arc::new(Mutex::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY))), spans: Vec::new() }
    }

    /// Whether a row can still grow, which it cannot once a later one has begun.
    pub fn is_open(&self, row: usize) -> bool {
        row + 1 >= self.spans.len()
    }

    /// Adds records to an open row.
    pub fn append(&mut self, row: usize, values: &[f64]) -> Result<()> {
        let end = self.spans.last().map_or(0, |span| span.end);
        self.spans.resize(row + 1, end..end);
        let mut bytes = Vec::with_capacity(values.len() * VALUE_BYTES);
        for value in values {
            bytes.extend_from_slice(&value.to_le_bytes());
        }
        self.at(end, |file| file.write_all(&bytes))?;
        self.spans[row].end += values.len() as u64;
        Ok(())
    }

    /// A row's records, each of `width` values, in seed order.
    pub fn reader(&self, row: usize, width: usize) -> Reader<'_> {
        let unread = self.spans.get(row).cloned().unwrap_or_default();
        Reader { log: self, unread, width, values: Vec::new(), next: 0 }
    }

    fn at(&self, value: u64, act: impl FnOnce(&mut SpooledTempFile) -> io::Result<()>) -> Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let done = file.seek(SeekFrom::Start(value * VALUE_BYTES as u64)).and_then(|_| act(&mut file));
        done.map_err(|error| {
            Error::io(&std::env::temp_dir(), error).help("set TMPDIR to a folder with room for the jobs' values")
        })
    }
}

pub(super) struct Reader<'a> {
    log: &'a JobLog,
    unread: Range<u64>,
    width: usize,
    values: Vec<f64>,
    next: usize,
}

impl Reader<'_> {
    pub fn next_record(&mut self) -> Result<Option<&[f64]>> {
        if self.next == self.values.len() {
            if self.unread.is_empty() {
                return Ok(None);
            }
            self.refill()?;
        }
        let start = self.next;
        self.next += self.width;
        Ok(Some(&self.values[start..self.next]))
    }

    fn refill(&mut self) -> Result<()> {
        let count = (VALUES_PER_READ.next_multiple_of(self.width) as u64).min(self.unread.end - self.unread.start);
        let mut bytes = vec![0; count as usize * VALUE_BYTES];
        self.log.at(self.unread.start, |file| file.read_exact(&mut bytes))?;
        self.values = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
        self.unread.start += count;
        self.next = 0;
        Ok(())
    }
}
