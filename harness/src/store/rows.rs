//! jobs.csv: a row for each job in seed order, whose numbers read back exactly.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use wavemill_engine::{Status, Tactic};

use super::Manifest;
use wavemill_core::analysis::metrics::{Column, Kind};
use wavemill_core::base::{Error, Result, table};

/// No number takes more bytes than this, with its comma.
const MAX_BYTES_PER_CELL: usize = 32;

/// A job's row, less its metrics.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Row {
    pub seed: u64,
    pub status: Status,
    pub contradictions: u64,
    /// `None` if the file has no such column.
    pub tactic: Option<Tactic>,
}

/// The first line.
pub fn heading(manifest: &Manifest) -> Vec<u8> {
    let metrics = manifest.columns.iter().map(|column| column.name.as_str());
    let names = ["seed", "status", "contradictions"].into_iter().chain(metrics);
    let mut line = Vec::new();
    table::push_row(&mut line, names.chain(manifest.tactic_column.then_some("tactic")));
    line
}

impl Row {
    /// Appends the row. A job that was not solved has no `values`, and its cells are left empty.
    pub fn append(&self, columns: &[Column], values: &[f64], out: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        out.extend(digits.format(self.seed).as_bytes());
        out.push(b',');
        out.extend(self.status.name().as_bytes());
        out.push(b',');
        out.extend(digits.format(self.contradictions).as_bytes());
        for (at, column) in columns.iter().enumerate() {
            out.push(b',');
            match values.get(at) {
                Some(&value) if column.kind != Kind::Real && value as i64 as f64 == value => {
                    out.extend(digits.format(value as i64).as_bytes());
                }
                // The shortest digits that read back the same, several times faster than `write!`.
                Some(value) => serde_json::to_writer(&mut *out, value).expect("a number can be written to memory"),
                None => {}
            }
        }
        if let Some(tactic) = self.tactic {
            out.push(b',');
            out.extend(tactic.name().as_bytes());
        }
        out.push(b'\n');
    }

    fn parse(line: &[u8], columns: usize, has_tactic: bool, values: &mut Vec<f64>) -> Option<Self> {
        use Status::*;
        let mut cells = str::from_utf8(line.strip_suffix(b"\n")?).ok()?.split(',');
        let (seed, name) = (cells.next()?.parse().ok()?, cells.next()?);
        let status = [Solved, Contradiction, GaveUp, Impossible].into_iter().find(|status| status.name() == name)?;
        let contradictions = cells.next()?.parse().ok()?;
        values.clear();
        for _ in 0..columns {
            match cells.next()? {
                cell if status == Solved => values.push(cell.parse().ok().filter(|value: &f64| value.is_finite())?),
                cell => cell.is_empty().then_some(())?,
            }
        }
        let mut tactic = None;
        if has_tactic {
            let name = cells.next()?;
            tactic = Some(Tactic::ALL.into_iter().find(|tactic| tactic.name() == name)?);
        }
        cells.next().is_none().then_some(Self { seed, status, contradictions, tactic })
    }
}

/// Reads rows as far as they are whole and their seeds follow on.
pub struct RowReader {
    input: BufReader<File>,
    path: PathBuf,
    columns: usize,
    has_tactic: bool,
    next_seed: Option<u64>,
    line: Vec<u8>,
    /// The bytes read so far that are sound.
    pub offset: u64,
}

impl RowReader {
    pub fn open(path: &Path, manifest: &Manifest) -> Result<Self> {
        let failed = |error| Error::io(path, error);
        let mut input = BufReader::with_capacity(1 << 16, File::open(path).map_err(failed)?);
        let (wanted, mut line) = (heading(manifest), Vec::new());
        for part in wanted.split_inclusive(|&byte| byte == b'\n') {
            input.by_ref().take(part.len() as u64).read_until(b'\n', &mut line).map_err(failed)?;
        }
        // Format 1 has been written with fewer names in quotes.
        let unquoted = |line: &[u8]| Vec::from_iter(line.iter().copied().filter(|&byte| byte != b'"'));
        let (next_seed, offset) = if unquoted(&line) == unquoted(&wanted) {
            (Some(manifest.goal.seed), line.len() as u64)
        } else {
            (None, 0)
        };
        let (columns, has_tactic) = (manifest.columns.len(), manifest.tactic_column);
        Ok(Self { input, path: path.to_owned(), columns, has_tactic, next_seed, line, offset })
    }

    /// The next row, with its metrics put in `values`.
    pub fn next(&mut self, values: &mut Vec<f64>) -> Result<Option<Row>> {
        self.line.clear();
        let mut input = self.input.by_ref().take(((self.columns + 4) * MAX_BYTES_PER_CELL) as u64);
        input.read_until(b'\n', &mut self.line).map_err(|error| Error::io(&self.path, error))?;
        let row = Row::parse(&self.line, self.columns, self.has_tactic, values)
            .filter(|row| Some(row.seed) == self.next_seed);
        self.next_seed = row.and_then(|row| row.seed.checked_add(1));
        self.offset += row.map_or(0, |_| self.line.len() as u64);
        Ok(row)
    }
}

/// The running checksum of a file's first `length` bytes.
pub fn checksum(path: &Path, length: u64) -> Result<crc32fast::Hasher> {
    let read = || {
        let mut input = BufReader::with_capacity(1 << 16, File::open(path)?.take(length));
        let mut hasher = crc32fast::Hasher::new();
        while let bytes @ [_, ..] = input.fill_buf()? {
            let length = bytes.len();
            hasher.update(bytes);
            input.consume(length);
        }
        Ok(hasher)
    };
    read().map_err(|error: std::io::Error| Error::io(path, error))
}
