//! How far a sample's tiles lie from some of them.

use std::collections::VecDeque;

use wavemill_engine::{Grid, TileId};

use crate::model::Learned;

/// For each of `tile_count` tiles, the mean number of steps from its cells to the nearest of
/// `tiles`. Infinite if the sample lacks it, or them.
pub fn mean_distances(learned: &Learned, tiles: &[TileId], tile_count: usize) -> Vec<f64> {
    let mut totals = vec![(0.0, 0.0); tile_count];
    for sample in &learned.samples {
        let grid = Grid::new(&sample.size).expect("a sample has a valid size").on(learned.lattice);
        let mut is_reached: Vec<bool> = sample.tiles.iter().map(|tile| tiles.contains(tile)).collect();
        let mut queue: VecDeque<_> =
            (0..grid.sites()).filter(|&site| is_reached[site]).map(|site| (site, 0.0)).collect();
        while let Some((site, steps)) = queue.pop_front() {
            let (sum, cells) = &mut totals[usize::from(sample.tiles[site])];
            *sum += steps;
            *cells += 1.0;
            for next in grid.directions().iter().filter_map(|&way| grid.neighbour(site, way)) {
                if !std::mem::replace(&mut is_reached[next], true) {
                    queue.push_back((next, steps + 1.0));
                }
            }
        }
    }
    totals.into_iter().map(|(sum, cells)| if cells > 0.0 { sum / cells } else { f64::INFINITY }).collect()
}
