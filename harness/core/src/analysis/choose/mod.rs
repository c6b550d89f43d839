//! Judging a map by its metrics: the requirements that it must pass, and its rank.

mod rank;
mod require;

pub use self::rank::Rank;
pub use self::require::{Filter, Requirement};
use super::metrics::Column;
use crate::base::{Error, Result};

/// The place of the metric with this name.
pub fn column_of(name: &str, columns: &[Column]) -> Result<usize> {
    let found = columns.iter().position(|column| column.name == name);
    found.ok_or_else(|| Error::unknown("metric", name, columns.iter().map(|column| &column.name)))
}
