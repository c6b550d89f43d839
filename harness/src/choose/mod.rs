//! Choosing levels: requirements that filter them, and the ranking that picks winners.

mod rank;
mod require;

pub use self::rank::{Rank, Ranking};
pub(crate) use self::require::Filter;
pub use self::require::Requirement;
use wavemill_core::analysis::metrics::Column;
use wavemill_core::base::{Error, Result};

/// The place of the metric with this name.
pub(crate) fn column_of(name: &str, columns: &[Column]) -> Result<usize> {
    let found = columns.iter().position(|column| column.name == name);
    found.ok_or_else(|| Error::unknown("metric", name, columns.iter().map(|column| &column.name)))
}

/// The metric before the last `operator` and the number after it. A tile's name may hold the sign too.
fn split_number<'a>(text: &'a str, operator: &str) -> Option<(&'a str, f64)> {
    let (metric, number) = text.rsplit_once(operator)?;
    let number = match number.trim() {
        "true" => 1.0,
        "false" => 0.0,
        // As an exponent, a percentage gives the very number that its decimal does.
        digits => digits.replace('%', "e-2").parse().ok().filter(|number: &f64| number.is_finite())?,
    };
    // The share of the tile that is a space keeps its space.
    let metric = if metric == "share. " { metric } else { metric.trim_end() };
    (!["", "share."].contains(&metric)).then_some((metric, number))
}
