//! Choosing levels: requirements that filter them, and the ranking that picks winners.

mod ranking;
mod spread;

pub use self::ranking::Ranking;
pub use self::spread::{SpreadGrid, SpreadOver};
pub(crate) use wavemill_core::analysis::choose::{Filter, column_of};
pub use wavemill_core::analysis::choose::{Rank, Requirement};

/// Each metric that these options name, with its flag.
pub(crate) fn named_metrics<'a>(
    require: &'a [Requirement],
    ranking: &'a Ranking,
) -> impl Iterator<Item = (&'static str, &'a String)> {
    let required = require.iter().map(|requirement| ("--require", &requirement.metric));
    required.chain(ranking.metrics())
}
