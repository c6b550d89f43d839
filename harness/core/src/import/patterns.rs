//! The windows of several samples, counted together. None spans two samples.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use wavemill_engine::{Error, MAX_VALUES, Map, Patterns, TileId, Windows};

/// The patterns of `samples` in the order in which they are met, and each one's count by the samples' `weights`.
pub fn learn(samples: &[Map], weights: &[f64], windows: Windows) -> Result<(Patterns, Vec<f64>), Error> {
    let mut totals = IndexMap::<Vec<TileId>, (u64, f64), FxBuildHasher>::default();
    for (sample, weight) in samples.iter().zip(weights) {
        let found = Patterns::learn(sample, windows)?;
        for (pattern, count) in found.patterns.into_iter().zip(found.counts) {
            let (plain, weighted) = totals.entry(pattern.tiles).or_default();
            *plain += count;
            *weighted += count as f64 * weight;
        }
        if totals.len() > MAX_VALUES {
            return Err(Error::Values(totals.len()));
        }
    }
    let (counts, weighted) = totals.values().copied().unzip();
    let patterns = totals.into_keys().map(|tiles| Map { size: windows.size, tiles }).collect();
    Ok((Patterns { patterns, counts }, weighted))
}
