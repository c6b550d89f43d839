//! Keeping a map the right way up: what `ground` puts at its bottom and top.

use wavemill_engine::{Grid, Limit, Problem, TileId};

use super::Learned;

/// Keeps one pattern for the bottom row of a flat map.
pub fn flat(learned: &Learned, ground: usize, problem: &mut Problem) {
    let (grid, windows) = (problem.grid, learned.windows);
    // The ground pattern of a wrapped sample has the ground on top, and the sky below it.
    problem.overhang[1] = windows.wrap[1];
    let rows = if grid.wrap()[1] || windows.wrap[1] { 1 } else { windows.size[1] };
    let (bottom, rest) = (0..grid.sites()).partition(|&site| grid.position(site)[1] + rows >= grid.size()[1]);
    let others = (0..problem.rules.values()).filter(|&value| value != ground).collect();
    problem.limits.push(Limit::Values { sites: bottom, values: vec![ground] });
    problem.limits.push(Limit::Values { sites: rest, values: others });
}

/// Keeps a 3D map's bottom layer to the tiles of the sample's, and its top too if it is as tall as the sample.
pub fn solid(learned: &Learned, grid: &Grid) -> Vec<Limit> {
    let ([width, height, depth], sample) = (grid.size(), &learned.sample);
    let like = |layer: usize, sample_layer: usize| {
        let area = sample.size[0] * sample.size[1];
        let mut tiles: Vec<TileId> = sample.tiles[sample_layer * area..][..area].to_vec();
        tiles.sort_unstable();
        tiles.dedup();
        Limit::Tiles { sites: (layer * width * height..(layer + 1) * width * height).collect(), tiles }
    };
    let sky = (depth >= sample.size[2]).then(|| like(depth - 1, sample.size[2] - 1));
    [like(0, 0)].into_iter().chain(sky).collect()
}
