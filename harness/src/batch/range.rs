//! The expressive range: how a batch's maps spread over two of its metrics.

use std::collections::BTreeMap;

use super::{Distribution, Summary};
use crate::metrics::Kind;
use crate::report::{Axis, Plot, plot};
use crate::stats::Mean;

/// The most boxes along an axis.
const BOXES: usize = 32;
/// A metric with fewer filled bins than this makes a poor axis.
const ENOUGH_BINS: usize = 6;

/// The axis for a metric.
pub(crate) fn axis(name: &str, metric: &Distribution) -> Axis {
    match metric.kind {
        Kind::Real if name.starts_with("share.") => Axis::percent(name),
        Kind::Real => Axis::new(name),
        _ => Axis::whole(name),
    }
}

/// The plot with its caption, unless fewer than two metrics vary. `sample` has each job's metrics in turn.
pub(super) fn expressive_range(summary: &Summary, sample: &[f64], asked: &[String]) -> Option<(String, Plot)> {
    let jobs: Vec<&[f64]> = sample.chunks(summary.metrics.len().max(1)).collect();
    let pair = match asked {
        [x, y] => [summary.metrics.get_index_of(x)?, summary.metrics.get_index_of(y)?],
        _ => telling_pair(summary, &jobs)?,
    };
    let [(x_name, x), (y_name, y)] = [summary.metrics.get_index(pair[0])?, summary.metrics.get_index(pair[1])?];
    let joined = |metric: &Distribution| metric.histogram.counts.len().div_ceil(BOXES);
    let first_bin = |metric: &Distribution, value: f64| {
        ((value - metric.histogram.start) / metric.histogram.width) as usize / joined(metric) * joined(metric)
    };
    let mut counts = BTreeMap::new();
    jobs.iter()
        .for_each(|job| *counts.entry((first_bin(x, job[pair[0]]), first_bin(y, job[pair[1]]))).or_insert(0) += 1);
    let span = |metric: &Distribution, bin| metric.histogram.span(bin, joined(metric));
    let boxes: Vec<_> = counts.into_iter().map(|((i, j), count)| (span(x, i), span(y, j), count)).collect();
    let which = if (jobs.len() as u64) < summary.solved { "the first" } else { "all" };
    let count = crate::report::text::count(jobs.len() as u64);
    let caption = format!("Expressive range: `{y_name}` against `{x_name}`, in {which} {count} solved maps");
    Some((caption, plot::heat_map(axis(x_name, x), axis(y_name, y), &boxes)))
}

/// The ranked metric or else one of shape, and the metric that follows it least.
fn telling_pair(summary: &Summary, jobs: &[&[f64]]) -> Option<[usize; 2]> {
    let ranked = summary.ranking.as_ref().and_then(|ranking| ranking.rank.as_ref()).map(|rank| &rank.metric);
    let varied = || summary.metrics.iter().enumerate().filter(|(_, (_, metric))| metric.min < metric.max);
    let is_coarse = |metric: &Distribution| metric.histogram.counts.iter().filter(|&&n| n > 0).count() < ENOUGH_BINS;
    let (x, _) = varied()
        .min_by_key(|&(_, (name, metric))| (Some(name) != ranked, is_coarse(metric), name.starts_with("share.")))?;
    let likeness = |y: usize| {
        let (first, second) = (&summary.metrics[x], &summary.metrics[y]);
        let products: Mean = jobs.iter().map(|job| (job[x] - first.mean) * (job[y] - second.mean)).collect();
        (1000.0 * products.mean() / (first.deviation * second.deviation)).abs() as u64
    };
    let (y, _) = varied().filter(|&(y, _)| y != x).min_by_key(|&(y, (_, metric))| (is_coarse(metric), likeness(y)))?;
    Some([x, y])
}
