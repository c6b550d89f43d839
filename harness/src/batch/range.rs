//! The expressive range: how a batch's maps spread over two of its metrics.

use std::collections::BTreeMap;

use super::{Distribution, Summary};
use crate::report::{Axis, Plot, plot};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::analysis::stats::Mean;
use wavemill_core::base::text;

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

/// How many `points` lie in each pair of bins of two metrics. The axes cover all the bins, so plots can share them.
pub(crate) fn heat_map(
    (x_name, x): (&str, &Distribution),
    (y_name, y): (&str, &Distribution),
    points: impl Iterator<Item = (f64, f64)>,
) -> Plot {
    let bins_per_box = |metric: &Distribution| metric.histogram.counts.len().div_ceil(BOXES);
    let box_of = |metric: &Distribution, value: f64| metric.histogram.bin(value) / bins_per_box(metric);
    let span = |metric: &Distribution, index| metric.histogram.span(index * bins_per_box(metric), bins_per_box(metric));
    let mut counts = BTreeMap::from([((0, 0), 0), ((box_of(x, x.max), box_of(y, y.max)), 0)]);
    for (across, up) in points {
        *counts.entry((box_of(x, across), box_of(y, up))).or_insert(0) += 1;
    }
    let boxes: Vec<_> = counts.into_iter().map(|((across, up), count)| (span(x, across), span(y, up), count)).collect();
    plot::heat_map(axis(x_name, x), axis(y_name, y), &boxes)
}

/// The plot with its caption, unless fewer than two metrics vary. `sample` has each job's metrics in turn.
pub(super) fn expressive_range(summary: &Summary, sample: &[f64], asked: &[String]) -> Option<(String, Plot)> {
    let jobs: Vec<&[f64]> = sample.chunks(summary.metrics.len().max(1)).collect();
    let spread = summary.ranking.as_ref().and_then(|ranking| ranking.spread.as_ref()).filter(|_| asked.is_empty());
    let pair = match spread.map_or(asked, |spread| spread.metrics()) {
        [x, y] => [summary.metrics.get_index_of(x)?, summary.metrics.get_index_of(y)?],
        _ => telling_pair(summary, &jobs)?,
    };
    let [(x_name, x), (y_name, y)] = [summary.metrics.get_index(pair[0])?, summary.metrics.get_index(pair[1])?];
    let which = if (jobs.len() as u64) < summary.solved { "the first" } else { "all" };
    let count = text::count(jobs.len() as u64);
    let caption = format!("Expressive range: `{y_name}` against `{x_name}`, in {which} {count} solved maps");
    let points = jobs.iter().map(|job| (job[pair[0]], job[pair[1]]));
    Some((caption, heat_map((x_name, x), (y_name, y), points)))
}

/// The ranked metric or else one of shape, and the metric that follows it least.
fn telling_pair(summary: &Summary, jobs: &[&[f64]]) -> Option<[usize; 2]> {
    let ranked = summary.ordering_metrics().next();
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
