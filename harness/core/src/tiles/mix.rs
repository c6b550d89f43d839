//! A map's mix of tiles, and how far two mixes are apart.

use wavemill_engine::{Map, TileId};

/// Each tile's share of the cells of some maps, each of which counts by its weight. `void` has none.
pub fn shares<'a>(maps: impl IntoIterator<Item = (&'a Map, f64)>, tile_count: usize, void: Option<TileId>) -> Vec<f64> {
    let mut shares = vec![0.0; tile_count];
    for (map, weight) in maps {
        for &tile in map.tiles.iter().filter(|&&tile| Some(tile) != void) {
            shares[usize::from(tile)] += weight;
        }
    }
    let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    shares.into_iter().map(|cells| cells / total).collect()
}

/// Half the sum of the differences between two lists of shares: 0 if they are the same, and 1 at most.
pub fn distance(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).sum::<f64>() / 2.0
}
