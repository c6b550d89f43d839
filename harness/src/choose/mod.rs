//! Choosing levels: requirements that filter them, and the ranking that picks winners.

mod rank;
mod require;
mod spread;

pub use self::rank::{Rank, Ranking};
pub(crate) use self::require::Filter;
pub use self::require::Requirement;
pub use self::spread::{SpreadGrid, SpreadOver};
use wavemill_core::analysis::metrics::Column;
use wavemill_core::base::{Error, Result};

/// The place of the metric with this name.
pub(crate) fn column_of(name: &str, columns: &[Column]) -> Result<usize> {
    let found = columns.iter().position(|column| column.name == name);
    found.ok_or_else(|| Error::unknown("metric", name, columns.iter().map(|column| &column.name)))
}

/// Each metric that these options name, with its flag.
pub(crate) fn named_metrics<'a>(
    require: &'a [Requirement],
    ranking: &'a Ranking,
) -> impl Iterator<Item = (&'static str, &'a String)> {
    let required = require.iter().map(|requirement| ("--require", &requirement.metric));
    required.chain(ranking.metrics())
}
