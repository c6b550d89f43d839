//! One combination of a source and options, and the tally of its jobs.

use indexmap::IndexMap;
use wavemill_engine::Status;

use super::Timing;
use super::piece::{Job, PreparedRow};
use super::times::Times;
use wavemill_core::analysis::metrics::{Column, Kind};
use wavemill_core::analysis::stats::{Estimate, Mean};
use wavemill_core::base::words::word_of;
use wavemill_core::base::{Error, text};
use wavemill_core::recipe::{Size, Source};

pub(super) const CONTRADICTED: &str = "contradicted";
pub(super) const SOLVED: &str = "solved";
pub(super) const CONTRADICTIONS: &str = "contradictions";
pub(super) const DECISIONS: &str = "decisions";
pub(super) const STEPS: &str = "steps";
pub(super) const PER_ATTEMPT: &str = "seconds_per_attempt";
pub(super) const PER_MAP: &str = "seconds_per_map";
/// What is measured on every row, ahead of its metrics.
pub(super) const JOB_MEASURES: [(&str, Kind, &str); 7] = [
    (CONTRADICTED, Kind::Flag, "jobs that met a contradiction"),
    (SOLVED, Kind::Flag, "jobs that gave a map"),
    (CONTRADICTIONS, Kind::Count, "contradictions in a job"),
    (DECISIONS, Kind::Count, "cells decided in a job"),
    (STEPS, Kind::Count, "cells revised in a job"),
    (PER_ATTEMPT, Kind::Real, "time for a job, on one thread"),
    (PER_MAP, Kind::Real, "time for a valid map, with the failures before it, on one thread"),
];
/// The report shows the first few maps, and plots the metrics of the first few thousand.
const KEPT_SEEDS: usize = 4;
const KEPT_MAPS: usize = 2000;
const KEPT_VALUES: usize = 1 << 15;

/// How a job can end. Its record holds the index.
pub(super) const STATUSES: [Status; 4] = [Status::Solved, Status::Contradiction, Status::GaveUp, Status::Impossible];

pub(super) fn is_time(measure: &str) -> bool {
    [PER_ATTEMPT, PER_MAP].contains(&measure)
}

/// Why a row has no more jobs.
#[derive(Debug, Clone)]
pub enum Ending {
    /// The experiment was stopped first.
    Unfinished,
    /// It ran them all.
    Jobs,
    /// Its rate was known as closely as was asked.
    Margin,
    /// Its time ran out.
    TimeLimit,
    /// It could not start: its input is bad, or no map can exist.
    Failed(Error),
}

/// One number, measured on a row's jobs or maps.
#[derive(Debug, Clone)]
pub struct Measure {
    /// Its name, kind and meaning.
    pub column: Column,
    /// Its values.
    pub values: Mean,
}

impl Measure {
    /// A rate with its Wilson interval, or a mean with its t interval. `None` if there were no values.
    pub fn estimate(&self) -> Option<Estimate> {
        let estimate = if self.column.kind == Kind::Flag { self.values.rate() } else { self.values.estimate() };
        (self.values.count() > 0).then_some(estimate)
    }
}

/// One combination of a source and options, and what its jobs gave.
#[derive(Debug, Clone)]
pub struct Row {
    /// The settings in which it differs from other rows, in a few words.
    pub label: String,
    /// `source`, `size`, `heuristic`, `pick`, `recover`, and any other option that is varied.
    pub settings: IndexMap<String, String>,
    /// Its source and options.
    pub source: Source,
    /// Why it has no more jobs.
    pub ending: Ending,
    /// `contradicted`, `solved`, `contradictions`, `decisions`, `steps`, `seconds_per_attempt` and
    /// `seconds_per_map`, then its metrics.
    pub measures: Vec<Measure>,
    /// How many jobs spent their budget.
    pub gave_up: u64,
    /// How many jobs proved that no map exists.
    pub impossible: u64,
    /// Whether it ran all its jobs and its rate is still not within the margin.
    pub(super) missed_margin: bool,
    /// The index of its value on each axis of the grid.
    pub(super) place: Vec<usize>,
    pub(super) kept_seeds: Vec<u64>,
    kept_values: Vec<f64>,
    attempts: Times,
    maps: Times,
    /// The time spent since the last map.
    waited: f64,
}

impl Row {
    pub(super) fn new(name: &str, source: Source, place: Vec<usize>) -> Self {
        let search = source.recipe.solving.search();
        let settings = [
            ("source", name.to_owned()),
            ("size", source.recipe.shape.size.as_ref().map(Size::to_string).unwrap_or_default()),
            ("heuristic", word_of(search.heuristic)),
            ("pick", word_of(search.pick)),
            ("recover", word_of(search.recover)),
        ];
        let own = JOB_MEASURES.map(|(name, kind, about)| Column { name: name.into(), kind, about: about.into() });
        Self {
            label: String::new(),
            settings: settings.into_iter().map(|(key, value)| (key.to_owned(), value)).collect(),
            source,
            ending: Ending::Unfinished,
            measures: own.into_iter().map(|column| Measure { column, values: Mean::default() }).collect(),
            gave_up: 0,
            impossible: 0,
            missed_margin: false,
            place,
            kept_seeds: Vec::new(),
            kept_values: Vec::new(),
            attempts: Times::default(),
            maps: Times::default(),
            waited: 0.0,
        }
    }

    /// Takes in what is known only once the source has been read.
    pub(super) fn prepare(&mut self, prepared: &PreparedRow) {
        self.settings["size"] = Size::of(prepared.generator.grid()).to_string();
        let columns = prepared.metrics.columns().iter().cloned();
        self.measures.extend(columns.map(|column| Measure { column, values: Mean::default() }));
    }

    /// Counts a job, and adds to `record` its value of each measure, NaN where it has none, and then its status.
    pub(super) fn count(&mut self, seed: u64, job: &Job, metrics: &[f64], record: &mut Vec<f64>) {
        let solved = job.status == Status::Solved;
        let start = record.len();
        self.gave_up += u64::from(job.status == Status::GaveUp);
        self.impossible += u64::from(job.status == Status::Impossible);
        self.attempts.push(job.seconds);
        self.waited += job.seconds;
        record.extend([job.contradictions > 0, solved].map(f64::from));
        record.extend([job.contradictions as f64, job.decisions as f64, job.steps as f64, job.seconds]);
        if solved {
            self.maps.push(self.waited);
            record.push(std::mem::take(&mut self.waited));
            record.extend(metrics);
            if self.kept_seeds.len() < KEPT_SEEDS {
                self.kept_seeds.push(seed);
            }
            if self.kept_values.len() < KEPT_VALUES.min(KEPT_MAPS * metrics.len()) {
                self.kept_values.extend(metrics);
            }
        }
        for (measure, &value) in self.measures.iter_mut().zip(&record[start..]) {
            measure.values.push(value);
        }
        record.resize(start + self.measures.len(), f64::NAN);
        record.push(STATUSES.iter().position(|&status| status == job.status).unwrap_or_default() as f64);
    }

    /// How many values a job's record has.
    pub(super) fn record_width(&self) -> usize {
        self.measures.len() + 1
    }

    /// A job's value of a true-or-false measure, if it has one.
    pub(super) fn flag(&self, name: &str, job: &Job, metrics: &[f64]) -> Option<bool> {
        match name {
            CONTRADICTED => Some(job.contradictions > 0),
            SOLVED => Some(job.status == Status::Solved),
            _ => metrics.get(self.metric_index(name)?).map(|&value| value != 0.0),
        }
    }

    fn metric_index(&self, name: &str) -> Option<usize> {
        self.measure_index(name)?.checked_sub(JOB_MEASURES.len())
    }

    pub(super) fn is_running(&self) -> bool {
        matches!(self.ending, Ending::Unfinished)
    }

    /// The value of the measure at this index, without the cost of its interval.
    pub(super) fn mean(&self, index: usize) -> Option<f64> {
        let Measure { column, values } = &self.measures[index];
        match column.kind {
            _ if values.count() == 0 => None,
            Kind::Flag => Some(values.ones() as f64 / values.count() as f64),
            _ if column.name == PER_MAP => Some(values.mean() + self.unspent()),
            _ => Some(values.mean()),
        }
    }

    /// Each map's share of the time that the failures after the last map took.
    fn unspent(&self) -> f64 {
        self.waited / self.solved().ones().max(1) as f64
    }

    /// How many jobs ran.
    pub fn jobs(&self) -> u64 {
        self.contradicted().count()
    }

    /// For each job, 1 if it met a contradiction.
    pub fn contradicted(&self) -> &Mean {
        &self.measures[0].values
    }

    /// For each job, 1 if it gave a map.
    pub fn solved(&self) -> &Mean {
        &self.measures[1].values
    }

    /// The metrics of its maps.
    pub fn metrics(&self) -> &[Measure] {
        &self.measures[JOB_MEASURES.len()..]
    }

    /// The measure or metric of this name.
    pub fn measure(&self, name: &str) -> Option<&Measure> {
        Some(&self.measures[self.measure_index(name)?])
    }

    pub(super) fn measure_index(&self, name: &str) -> Option<usize> {
        self.measures.iter().position(|measure| measure.column.name == name)
    }

    /// The value and interval of a measure or metric, if there was anything to measure.
    pub fn estimate(&self, name: &str) -> Option<Estimate> {
        self.timing(name).map(|timing| timing.mean).or_else(|| self.measure(name)?.estimate())
    }

    /// `seconds_per_attempt` or `seconds_per_map`, with its median and tail.
    pub fn timing(&self, name: &str) -> Option<Timing> {
        let (times, unspent) = match name {
            PER_ATTEMPT => (&self.attempts, 0.0),
            PER_MAP => (&self.maps, self.unspent()),
            _ => return None,
        };
        let Estimate { value, low, high } = self.measure(name)?.estimate()?;
        times.timing(Estimate { value: value + unspent, low: low + unspent, high: high + unspent })
    }

    /// A setting's value, with its key where the value alone would say little.
    pub(super) fn setting(&self, key: &str) -> String {
        match key {
            "source" | "size" | "heuristic" | "pick" => self.settings[key].clone(),
            _ => format!("{key} {}", self.settings[key]),
        }
    }

    /// How many cells its maps have.
    pub(super) fn cells(&self) -> usize {
        self.settings["size"].parse().map_or(0, |size: Size| size.0.into_iter().fold(1, usize::saturating_mul))
    }

    /// A metric's values on the first maps.
    pub(super) fn kept(&self, name: &str) -> Vec<f64> {
        let Some(index) = self.metric_index(name) else {
            return Vec::new();
        };
        self.kept_values.iter().skip(index).step_by(self.metrics().len()).copied().collect()
    }

    /// What a reader should know about how it ended, if anything.
    pub fn note(&self) -> Option<String> {
        match &self.ending {
            Ending::Failed(error) => Some(error.message().to_owned()),
            Ending::TimeLimit => Some("stopped by the time limit".to_owned()),
            Ending::Unfinished => Some("interrupted".to_owned()),
            _ if self.missed_margin => Some("reached --jobs before the margin".to_owned()),
            _ if self.impossible > 0 => Some("proved impossible".to_owned()),
            _ => (self.gave_up > 0).then(|| format!("{} gave up", text::count(self.gave_up))),
        }
    }
}
