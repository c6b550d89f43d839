//! What is counted as jobs come in, in seed order and in fixed memory.

use rustc_hash::FxHashSet;
use wavemill_engine::Status;

use super::Spread;
use super::distinct::Sketch;
use super::finish::winner_ranking;
use super::piece::JobSummary;
use crate::choose::Filter;
use crate::store::Manifest;
use wavemill_core::base::Result;

/// The expressive range is drawn from this many solved jobs, or from as many as have `SAMPLE_VALUES`.
const SAMPLE_JOBS: usize = 20_000;
const SAMPLE_VALUES: usize = 1 << 19;

pub(super) struct Tally {
    pub jobs: u64,
    statuses: [u64; 4],
    pub contradicted: u64,
    /// How many jobs gave a map after a contradiction.
    pub recovered: u64,
    pub last_contradicted: bool,
    pub accepted: u64,
    /// The hashes of the first distinct maps, up to as many as there are to be winners.
    pub first_hashes: FxHashSet<u64>,
    winners: usize,
    pub filter: Filter,
    /// How many solved jobs failed each requirement.
    pub rejected: Vec<u64>,
    pub spreads: Vec<Spread>,
    pub sketch: Sketch,
    /// The metrics of the first solved jobs, one job after another.
    pub sample: Vec<f64>,
    sample_length: usize,
}

impl Tally {
    pub fn new(manifest: &Manifest, cells: usize) -> Result<Self> {
        Ok(Self {
            jobs: 0,
            statuses: [0; 4],
            contradicted: 0,
            recovered: 0,
            last_contradicted: false,
            accepted: 0,
            first_hashes: FxHashSet::default(),
            winners: winner_ranking(manifest).map_or(0, |ranking| ranking.wanted()),
            filter: Filter::new(&manifest.require, &manifest.columns)?,
            rejected: vec![0; manifest.require.len()],
            spreads: manifest.columns.iter().map(|column| Spread::new(column, cells.max(1))).collect(),
            sketch: Sketch::default(),
            sample: Vec::new(),
            sample_length: (SAMPLE_JOBS * manifest.columns.len()).min(SAMPLE_VALUES),
        })
    }

    /// Adds a job. One that was not solved has no `values`.
    #[inline]
    pub fn add(&mut self, job: JobSummary, values: &[f64]) {
        self.jobs += 1;
        self.statuses[job.status as usize] += 1;
        self.contradicted += u64::from(job.contradicted);
        self.last_contradicted = job.contradicted;
        self.recovered += u64::from(job.contradicted && job.status == Status::Solved);
        self.spreads.iter_mut().zip(values).for_each(|(spread, &value)| spread.add(value));
        if self.sample.len() < self.sample_length {
            self.sample.extend_from_slice(values);
        }
        if let Some(hash) = job.accepted {
            self.accepted += 1;
            self.sketch.add(hash);
            if self.first_hashes.len() < self.winners {
                self.first_hashes.insert(hash);
            }
        } else if job.status == Status::Solved {
            for ((requirement, column), rejected) in self.filter.0.iter().zip(&mut self.rejected) {
                *rejected += u64::from(!requirement.holds(values[*column]));
            }
        }
    }

    /// How many jobs ended so.
    pub fn count(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }
}
