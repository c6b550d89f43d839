//! Keeping a map the right way up: what `ground` puts at its bottom and top.

use std::collections::BTreeSet;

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
/// Under an open sky the same goes for its sides, so that nothing hangs in from beyond them.
pub fn solid(learned: &Learned, grid: &Grid) -> Vec<Limit> {
    let sample = &learned.sample;
    let on_faces = |is_on: &dyn Fn([usize; 3], [usize; 3]) -> bool| {
        let found = sample.positions().zip(&sample.tiles).filter(|&(at, _)| is_on(at, sample.size));
        let tiles: BTreeSet<TileId> = found.map(|(_, &tile)| tile).collect();
        let sites = (0..grid.sites()).filter(|&site| is_on(grid.position(site), grid.size())).collect();
        Limit::Tiles { sites, tiles: tiles.into_iter().collect() }
    };
    let has_room = |axis: usize| grid.size()[axis] >= sample.size[axis] && !grid.wrap()[axis];
    let mut limits = vec![on_faces(&|at, _| at[2] == 0)];
    if has_room(2) {
        let sky = on_faces(&|at, size| at[2] + 1 == size[2]);
        if matches!(&sky, Limit::Tiles { tiles, .. } if tiles.len() == 1) && has_room(0) && has_room(1) {
            limits.push(on_faces(&|at, size| (0..2).any(|axis| at[axis] == 0 || at[axis] + 1 == size[axis])));
        }
        limits.push(sky);
    }
    limits
}
