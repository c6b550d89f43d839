//! What a run of seeds gives: its rows and accepted maps, already in the form that the files hold.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use wavemill_engine::Status;
use xxhash_rust::xxh3::xxh3_64;

use crate::store::rows::Row;
use crate::store::{Manifest, codec};
use wavemill_core::analysis::metrics::Column;
use wavemill_core::base::{Error, Result};
use wavemill_core::tiles::Level;

/// The rows and accepted maps of consecutive seeds, for a [`Writer`](super::Writer).
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Piece {
    pub(super) layout: PieceLayout,
    first: u64,
    pub(super) marks: Vec<Mark>,
    /// The metrics of each solved job, one job after another.
    pub(super) values: Vec<f64>,
    pub(super) rows: Vec<u8>,
    pub(super) maps: Vec<u8>,
}

/// The run that a piece is for, and what that run keeps of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PieceLayout {
    run: u64,
    rows: bool,
    maps: bool,
    pub tactics: bool,
}

impl PieceLayout {
    pub fn new(manifest: &Manifest, rows: bool, maps: bool) -> Self {
        Self { run: xxh3_64(&manifest.header().to_bytes()), rows, maps, tactics: manifest.tactic_column }
    }
}

/// What the summary needs of a job, and where the job ends in a piece's bytes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mark {
    pub job: JobSummary,
    pub rows_end: usize,
    pub maps_end: usize,
}

/// How a job ended.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct JobSummary {
    pub status: Status,
    pub contradicted: bool,
    /// The hash of its map, if that was accepted.
    pub accepted: Option<u64>,
}

impl JobSummary {
    pub fn new(row: Row, packed: Option<&[u8]>) -> Self {
        Self { status: row.status, contradicted: row.contradictions > 0, accepted: packed.map(xxh3_64) }
    }
}

impl Piece {
    /// An empty piece, with room for what [`Self::lengths`] says of another.
    pub(super) fn new(layout: PieceLayout, first: u64, [marks, values, rows, maps]: [usize; 4]) -> Self {
        fn roomy<T>(length: usize) -> Vec<T> {
            Vec::with_capacity(length + length / 8)
        }
        Self { layout, first, marks: roomy(marks), values: roomy(values), rows: roomy(rows), maps: roomy(maps) }
    }

    pub(super) fn lengths(&self) -> [usize; 4] {
        [self.marks.len(), self.values.len(), self.rows.len(), self.maps.len()]
    }

    /// Adds a job, with its level and packed tiles if it was accepted.
    pub(super) fn push(&mut self, row: Row, columns: &[Column], values: &[f64], accepted: Option<(&Level, &[u8])>) {
        self.values.extend_from_slice(values);
        if self.layout.rows {
            row.append(columns, values, &mut self.rows);
        }
        if let Some((level, packed)) = accepted.filter(|_| self.layout.maps) {
            codec::append_record(&mut self.maps, level, values, packed);
        }
        let job = JobSummary::new(row, accepted.map(|(_, packed)| packed));
        self.marks.push(Mark { job, rows_end: self.rows.len(), maps_end: self.maps.len() });
    }

    /// Its seeds.
    pub fn seeds(&self) -> Range<u64> {
        self.first..self.first + self.marks.len() as u64
    }

    /// The piece as bytes with a checksum, to send to another process. They may take up to 1 GiB.
    pub fn to_bytes(&self) -> Vec<u8> {
        codec::to_bytes(self)
    }

    /// Reads what [`Self::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        codec::from_bytes(bytes).ok_or_else(|| Error::input("a piece of the run is damaged, or is over 1 GiB"))
    }
}
