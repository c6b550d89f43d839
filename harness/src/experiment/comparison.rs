//! A finished experiment: its rows, and how they lie on the grid.

use indexmap::IndexMap;

use super::job_log::{JobLog, Reader};
use super::{Difference, Ending, Experiment, Row, difference};
use wavemill_core::base::{Error, ErrorKind, Result};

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
    pub(super) log: JobLog,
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
            log: JobLog::new(),
        };
        comparison.label_rows();
        Ok(comparison)
    }

    /// The rows that could not start because their input is bad.
    pub fn faults(&self) -> impl Iterator<Item = (&Row, &Error)> {
        self.rows.iter().filter_map(|row| match &row.ending {
            Ending::Failed(error) if error.kind() != ErrorKind::Impossible => Some((row, error)),
            _ => None,
        })
    }

    /// The axes that have more than one value, each with its setting.
    pub(super) fn varied(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.axes.iter().enumerate().filter(|(_, axis)| axis.1 > 1).map(|(index, axis)| (index, &*axis.0))
    }

    /// The rows in sets that differ on this axis alone.
    pub(super) fn lines(&self, axis: usize) -> Vec<Vec<usize>> {
        let mut lines = IndexMap::<_, Vec<usize>>::new();
        for (index, Row { place, .. }) in self.rows.iter().enumerate() {
            lines.entry((&place[..axis], &place[axis + 1..])).or_default().push(index);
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

    /// A row's records, as [`Row::count`] made them.
    pub(super) fn jobs_of(&self, row: usize) -> Reader<'_> {
        self.log.reader(row, self.rows[row].record_width())
    }

    /// Tests the differences, once no more jobs will come.
    pub(super) fn conclude(&mut self) -> Result<()> {
        self.label_rows();
        self.differences = difference::test_all(self)?;
        Ok(())
    }
}
