//! A finished experiment, and the tests of which rows differ by more than noise.

use std::ops::Range;

use indexmap::IndexMap;
use serde::Serialize;

use super::design::is_search;
use super::row::{PER_ATTEMPT, PER_MAP};
use super::{Ending, Experiment, Measure, Row};
use crate::metrics::Kind;
use crate::stats::{self, ALPHA, Pairs};
use crate::{Error, Exit, Result};

/// A setting with more values than this is a list to survey, and its rows are not tested pair by pair.
pub(super) const MOST_TESTED_VALUES: usize = 12;
/// A machine's speed drifts from row to row, which no test on single jobs can see.
const LEAST_TIME_RATIO: f64 = 1.25;

/// The rows of an experiment, and their differences.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// A row for each combination.
    pub rows: Vec<Row>,
    /// A test of each measure, for each two rows that differ in just one setting.
    pub differences: Vec<Difference>,
    pub(super) description: Option<String>,
    pub(super) command: String,
    pub(super) first_seed: u64,
    /// Each setting that spans the grid, with how many values it has.
    pub(super) axes: Vec<(String, usize)>,
}

/// A test of one measure on two rows.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// The two rows' indices.
    pub rows: [usize; 2],
    /// The one setting in which they differ.
    pub setting: String,
    /// The measure's name.
    pub measure: String,
    /// Its value in each row.
    pub values: [f64; 2],
    /// The two-sided p-value, after Holm's adjustment for all the tests made.
    pub p: f64,
    /// Whether `p` is below 5%, and for a time, whether the gap is also 25% or more.
    pub beyond_noise: bool,
}

/// Two rows that differ in one setting.
pub(super) struct Contrast {
    pub first: usize,
    pub second: usize,
    axis: usize,
    /// For each measure that both have, its index in each, and its values on the seeds that they share.
    measures: Vec<(usize, usize, Pairs)>,
}

impl Contrast {
    /// Adds one seed's values from each row.
    pub fn push(&mut self, first: &[f64], second: &[f64]) {
        for (a, b, pairs) in &mut self.measures {
            if !(first[*a] + second[*b]).is_nan() {
                pairs.push(first[*a], second[*b]);
            }
        }
    }
}

/// Each two of `rows` that differ in just one setting, if that is a `wanted` one.
pub(super) fn contrasts(all: &Comparison, rows: Range<usize>, wanted: impl Fn(&str) -> bool) -> Vec<Contrast> {
    let mut contrasts = Vec::new();
    let tested = all.axes.iter().enumerate().filter(|(_, (key, count))| wanted(key) && *count <= MOST_TESTED_VALUES);
    for (axis, _) in tested {
        for line in all.lines(axis, rows.clone()) {
            for (index, &first) in line.iter().enumerate() {
                for &second in &line[index + 1..] {
                    let others = &all.rows[second].measures;
                    let shared = all.rows[first].measures.iter().enumerate().filter_map(|(own, measure)| {
                        let other = others.iter().position(|other| other.column.name == measure.column.name)?;
                        Some((own, other, Pairs::default()))
                    });
                    contrasts.push(Contrast { first, second, axis, measures: shared.collect() });
                }
            }
        }
    }
    contrasts
}

pub(super) fn is_time(measure: &str) -> bool {
    [PER_ATTEMPT, PER_MAP].contains(&measure)
}

impl Comparison {
    pub(super) fn new(experiment: &Experiment, first_seed: u64) -> Result<Self> {
        let mut comparison = Self {
            rows: experiment.rows()?,
            differences: Vec::new(),
            description: experiment.description.clone(),
            command: experiment.command(),
            first_seed,
            axes: experiment.axes(),
        };
        comparison.label_rows();
        Ok(comparison)
    }

    /// The rows that could not start because their input is bad.
    pub fn faults(&self) -> impl Iterator<Item = (&Row, &Error)> {
        self.rows.iter().filter_map(|row| match &row.ending {
            Ending::Failed(error) if error.exit() != Exit::Impossible => Some((row, error)),
            _ => None,
        })
    }

    /// The axes that have more than one value, each with its setting.
    pub(super) fn varied(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.axes.iter().enumerate().filter(|(_, axis)| axis.1 > 1).map(|(index, axis)| (index, &*axis.0))
    }

    /// `rows` in sets that differ on this axis alone.
    pub(super) fn lines(&self, axis: usize, rows: Range<usize>) -> Vec<Vec<usize>> {
        let mut lines = IndexMap::<_, Vec<usize>>::new();
        for (row, place) in rows.map(|row| (row, &self.rows[row].place)) {
            lines.entry((&place[..axis], &place[axis + 1..])).or_default().push(row);
        }
        lines.into_values().collect()
    }

    /// What sets a row apart, leaving out one axis. Empty if nothing else is varied.
    pub(super) fn label_without(&self, row: &Row, left_out: Option<usize>) -> String {
        let kept = self.varied().filter(|&(axis, _)| Some(axis) != left_out);
        kept.map(|(_, key)| row.setting(key)).collect::<Vec<_>>().join(", ")
    }

    fn label_rows(&mut self) {
        for index in 0..self.rows.len() {
            let label = self.label_without(&self.rows[index], None);
            self.rows[index].label = if label.is_empty() { self.rows[index].setting("source") } else { label };
        }
    }

    /// Tests the rows that were paired, and those that could not be as independent samples.
    pub(super) fn conclude(&mut self, mut paired: Vec<Contrast>) {
        self.label_rows();
        paired.extend(contrasts(self, 0..self.rows.len(), |key| !is_search(key)));
        for Contrast { first, second, axis, measures } in paired {
            let (rows, [a, b]) = ([first, second], [first, second].map(|row| &self.rows[row]));
            for (own, other, pairs) in measures {
                let measure = a.measures[own].column.name.clone();
                let Some((x, y)) = a.estimate(&measure).zip(b.estimate(&measure)) else { continue };
                let (setting, p) = (self.axes[axis].0.clone(), test(&a.measures[own], &b.measures[other], &pairs));
                let values = [x.value, y.value];
                self.differences.push(Difference { rows, setting, measure, values, p, beyond_noise: false });
            }
        }
        // Times are adjusted apart, so that the other verdicts are the same on every run.
        for times in [false, true] {
            let family: Vec<_> = self.differences.iter_mut().filter(|each| is_time(&each.measure) == times).collect();
            let adjusted = stats::holm(&family.iter().map(|each| each.p).collect::<Vec<_>>());
            for (difference, p) in family.into_iter().zip(adjusted) {
                let [x, y] = difference.values;
                difference.p = p;
                difference.beyond_noise = p < ALPHA && (!times || x.max(y) >= LEAST_TIME_RATIO * x.min(y));
            }
        }
    }
}

fn test(first: &Measure, second: &Measure, pairs: &Pairs) -> f64 {
    let (a, b) = (&first.values, &second.values);
    match first.column.kind {
        Kind::Flag if pairs.count() == a.count().max(b.count()) => {
            let (only_first, only_second) = pairs.discordant();
            stats::mcnemar(only_first, only_second)
        }
        // The t-test needs more than a few of each outcome.
        Kind::Flag
            if pairs.count() == 0 || [a, b].iter().any(|rate| rate.ones().min(rate.count() - rate.ones()) < 10) =>
        {
            stats::fisher((a.ones(), a.count()), (b.ones(), b.count()))
        }
        _ => stats::t_test(a, b, pairs),
    }
}
