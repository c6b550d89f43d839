//! Numbers measured on each level.

use std::sync::Arc;

use crate::{Generator, Level, Result};

/// What kind of number a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// 1 or 0.
    Flag,
    /// A whole number.
    Count,
    /// Any number.
    Real,
}

/// One column of jobs.csv.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Column {
    /// Its name, such as `regions` or `share.water`.
    pub name: String,
    /// What kind of number it holds.
    pub kind: Kind,
    /// What it means, in a few words. It says so if the number is approximate.
    pub about: String,
}

/// The metrics of a batch, shared by its threads.
#[derive(Clone)]
pub struct Metrics {
    columns: Arc<[Column]>,
}

impl Metrics {
    /// The metrics that the recipe asks for, or the default set, and also those named in `needed`.
    pub fn new(_generator: &Generator, _needed: &[String]) -> Result<Self> {
        Ok(Self { columns: Arc::new([]) })
    }

    /// The columns, in the order in which they are measured.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// A measurer for one thread.
    pub fn measurer(&self) -> Measurer {
        Measurer {}
    }

    /// One level's metrics, by name.
    pub fn of(&self, level: &Level) -> Vec<(String, f64)> {
        self.columns
            .iter()
            .map(|column| column.name.clone())
            .zip(self.measurer().measure(level).iter().copied())
            .collect()
    }
}

/// Measures level after level, reusing its memory.
pub struct Measurer {}

impl Measurer {
    /// A finite value for each column.
    pub fn measure(&mut self, _level: &Level) -> &[f64] {
        &[]
    }
}
