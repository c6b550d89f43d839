//! Rules learned from samples of hexagons.

use rustc_hash::FxHashSet;
use wavemill_engine::{Grid, HexWindows, Lattice, Map, Rules, TileId, Windows};

use super::weight_factor;
use crate::base::Result;
use crate::recipe::check_seam;

/// The most cells across a pattern: a hexagon and the ring round it.
pub const MAX_PATTERN_SIZE: usize = 3;

/// `windows` of one tile stand for the adjacent model.
pub fn rules(samples: &[Map], weights: &[f64], lattice: Lattice, windows: Windows, factors: &[f64]) -> Result<Rules> {
    let Windows { size, wrap, symmetry } = windows;
    for sample in samples {
        check_seam(&Grid::new(&sample.size[..2])?.wrapping(wrap).on(lattice), "periodic-input", "the sample")?;
    }
    let sides = if size[0] == MAX_PATTERN_SIZE { HexWindows::RING } else { HexWindows::RHOMBUS };
    let windows = HexWindows { lattice, sides, wrap, symmetry };
    let samples: Vec<(&Map, f64)> = samples.iter().zip(weights.iter().copied()).collect();
    if size[0] == 1 {
        return adjacent(&samples, windows, factors);
    }
    let mut patterns = windows.count(samples)?;
    for (pattern, weight) in &mut patterns {
        *weight *= weight_factor(&pattern.tiles().collect::<Vec<TileId>>(), factors);
    }
    Ok(windows.rules(&patterns)?)
}

fn adjacent(samples: &[(&Map, f64)], windows: HexWindows, factors: &[f64]) -> Result<Rules> {
    let mut weights = vec![0.0; factors.len()];
    let mut pairs = FxHashSet::default();
    for &(sample, weight) in samples {
        for &tile in &sample.tiles {
            weights[usize::from(tile)] += weight * factors[usize::from(tile)];
        }
        for window in windows.read(sample) {
            for &way in windows.sides {
                pairs.extend(window.around[way.index()].map(|next| (window.centre.into(), way, next.into())));
            }
        }
    }
    Ok(Rules::from_pairs_on(windows.lattice, 2, &weights, pairs)?)
}
