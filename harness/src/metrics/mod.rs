//! Numbers measured on each level. A metric is one file here and one line in `BUILT_IN`.
//!
//! To add one of your own, implement [`Metric`] or write a [`Formula`], and pass it to [`Metrics::with`].

mod bias;
mod choice;
mod copied;
mod dead_ends;
mod divergence;
mod loops;
mod mended;
mod path_length;
mod prints;
mod regions;
mod share;
mod survey;
mod west_east;

use std::sync::Arc;

pub(crate) use share::tile_weights;
use survey::Notes;
pub use survey::Survey;

pub use crate::walk::{Regions, Routes};
use crate::{Generator, Level, Result};

/// Makes the metric of this name for a generator, or says why it cannot apply.
type Maker = fn(&Generator, &str) -> Result<Box<dyn Metric>>;

/// Each metric besides the shares: its name, whether it is in the default set, and its maker.
const BUILT_IN: &[(&str, bool, Maker)] = &[
    ("regions", true, regions::count),
    ("largest_region", true, regions::largest),
    ("connected", true, regions::connected),
    ("west_east", true, west_east::new),
    ("path_length", false, path_length::new),
    ("dead_ends", false, dead_ends::new),
    ("loops", false, loops::new),
    ("kl_divergence", false, divergence::new),
    ("copied", false, copied::new),
    ("bias", false, bias::new),
];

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

impl Column {
    /// A column with this name, kind and meaning.
    pub fn new(name: impl Into<String>, kind: Kind, about: impl Into<String>) -> Self {
        Self { name: name.into(), kind, about: about.into() }
    }
}

/// A number measured on each level. Each thread works on a copy, which may keep scratch memory.
pub trait Metric: Send + Sync {
    /// Its name, kind and meaning.
    fn column(&self) -> Column;

    /// A copy for one thread.
    fn fork(&self) -> Box<dyn Metric>;

    /// Its value, which should depend on the level alone. One that is not finite is recorded as 0.
    fn measure(&mut self, survey: &mut Survey<'_>) -> f64;
}

/// A metric made of a column and a closure.
#[derive(Clone)]
pub struct Formula<F>(Column, F);

impl<F: FnMut(&mut Survey<'_>) -> f64 + Clone + Send + Sync + 'static> Formula<F> {
    /// The metric whose value `measure` gives. Each thread gets a clone of the closure.
    pub fn boxed(column: Column, measure: F) -> Box<dyn Metric> {
        Box::new(Self(column, measure))
    }
}

impl<F: FnMut(&mut Survey<'_>) -> f64 + Clone + Send + Sync + 'static> Metric for Formula<F> {
    fn column(&self) -> Column {
        self.0.clone()
    }

    fn fork(&self) -> Box<dyn Metric> {
        Box::new(self.clone())
    }

    fn measure(&mut self, survey: &mut Survey<'_>) -> f64 {
        (self.1)(survey)
    }
}

/// A metric that needs walkable tiles.
fn walking(generator: &Generator, column: Column, measure: fn(&mut Survey<'_>) -> f64) -> Result<Box<dyn Metric>> {
    crate::walk::require_walkable(generator.tileset(), &column.name)?;
    Ok(Formula::boxed(column, measure))
}

/// The metrics of a batch, shared by its threads.
#[derive(Clone)]
pub struct Metrics {
    generator: Generator,
    columns: Arc<[Column]>,
    metrics: Arc<[Box<dyn Metric>]>,
}

impl Metrics {
    /// The metrics that the recipe asks for, or the default set, and also those named in `needed`.
    pub fn new(generator: &Generator, needed: &[String]) -> Result<Self> {
        Self::with(generator, needed, &[])
    }

    /// The same, and also metrics of your own, whose names the recipe and `needed` may then use.
    pub fn with(generator: &Generator, needed: &[String], own: &[Box<dyn Metric>]) -> Result<Self> {
        let metrics = choice::choose(generator, needed, own).map_err(|error| generator.source().locate(error))?;
        let columns = metrics.iter().map(|metric| metric.column()).collect();
        Ok(Self { generator: generator.clone(), columns, metrics: metrics.into() })
    }

    /// The columns, in the order in which they are measured.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// A measurer for one thread.
    pub fn measurer(&self) -> Measurer {
        Measurer {
            metrics: self.metrics.iter().map(|metric| metric.fork()).collect(),
            values: vec![0.0; self.metrics.len()],
            notes: Notes::new(&self.generator),
        }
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
pub struct Measurer {
    metrics: Vec<Box<dyn Metric>>,
    values: Vec<f64>,
    notes: Notes,
}

impl Measurer {
    /// A finite value for each column.
    ///
    /// # Panics
    /// If the level does not have the generator's size and tiles.
    pub fn measure(&mut self, level: &Level) -> &[f64] {
        let mut survey = self.notes.survey(level);
        for (metric, value) in self.metrics.iter_mut().zip(&mut self.values) {
            *value = Some(metric.measure(&mut survey)).filter(|value| value.is_finite()).unwrap_or(0.0);
        }
        &self.values
    }
}
