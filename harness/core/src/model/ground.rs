//! Keeping a map the right way up: what `ground` puts at its bottom and top.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{CellConstraint, Direction, Grid, Map, Problem, Rules, TileId, Windows, Zone};

use super::Learned;

/// What lies along the bottom of a flat map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bottom {
    /// This value and no other, as in Gumin's program.
    Pattern(usize),
    /// The windows along the bottom of the sample, gaps and all.
    Sample,
}

/// A [`Bottom`] in terms of the rules' values.
struct Ground {
    /// How many rows of a bottom window lie in the map.
    rows: usize,
    /// The values of the bottom windows, and how many the samples have of each, by their weights.
    counts: FxHashMap<usize, f64>,
    /// The values that may stand anywhere else.
    others: Vec<usize>,
    /// The tiles of the lowest row, without the sky that shows in its gaps.
    tiles: Vec<TileId>,
}

impl Ground {
    fn of_pattern(value: usize, windows: Windows, rules: &Rules, grid: &Grid) -> Self {
        // The ground pattern of a wrapped sample has the ground on top, and the sky below it.
        let rows = if grid.wrap()[1] || windows.wrap[1] { 1 } else { windows.size[1] };
        let tiles = rules.tiles_of(value)[(rows - 1) * windows.size[0]..][..windows.size[0]].to_vec();
        let others = (0..rules.values()).filter(|&other| other != value).collect();
        Self { rows, counts: FxHashMap::from_iter([(value, 1.0)]), others, tiles }
    }

    fn of_samples(learned: &Learned, rules: &Rules) -> Self {
        let windows = learned.windows;
        let [side, rows, _] = windows.size;
        let values: FxHashMap<&[TileId], usize> =
            (0..rules.values()).map(|value| (rules.tiles_of(value), value)).collect();
        let mut counts = FxHashMap::default();
        let mut low = FxHashSet::default();
        let mut higher = FxHashSet::default();
        let mut window = Vec::new();
        // A mirror image is still the right way up.
        for (image, weight) in learned.images(windows.symmetry.min(2)) {
            let [width, height, _] = image.size;
            let columns = if windows.wrap[0] { width } else { width + 1 - side };
            let corner_rows = if windows.wrap[1] { height } else { height + 1 - rows };
            for (x, y) in (0..corner_rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
                window.clear();
                window.extend(
                    (0..side * rows).map(|at| image.at([(x + at % side) % width, (y + at / side) % height, 0])),
                );
                // An exception to the rules may have taken the window out.
                let Some(&value) = values.get(&window[..]) else { continue };
                if y + rows < height {
                    higher.insert(value);
                } else {
                    low.insert(value);
                }
                if y + rows == height {
                    *counts.entry(value).or_default() += weight;
                }
            }
        }
        let others = (0..rules.values()).filter(|value| higher.contains(value) || !low.contains(value)).collect();
        let tiles: BTreeSet<TileId> = learned.samples.iter().flat_map(lowest_tiles).collect();
        Self { rows, counts, others, tiles: tiles.into_iter().collect() }
    }
}

/// The tiles of a sample's lowest row, without the sky that shows in its gaps.
fn lowest_tiles(sample: &Map) -> BTreeSet<TileId> {
    let [width, height, _] = sample.size;
    let (top, lowest) = (&sample.tiles[..width], &sample.tiles[width * (height - 1)..]);
    let fills = |row: &[TileId], tile: TileId| 2 * row.iter().filter(|&&other| other == tile).count() > width;
    let mut tiles: BTreeSet<TileId> = lowest.iter().copied().collect();
    tiles.retain(|&tile| fills(lowest, tile) || !fills(top, tile));
    tiles
}

/// Lays the ground along the bottom of a flat map, or of its outline if the problem has a mask.
pub fn flat(learned: &Learned, bottom: Bottom, problem: &mut Problem) {
    let (grid, windows) = (problem.grid, learned.windows);
    let ground = match bottom {
        Bottom::Pattern(value) => Ground::of_pattern(value, windows, &problem.rules, &grid),
        Bottom::Sample => Ground::of_samples(learned, &problem.rules),
    };
    let (lowest, rest) = if bottom == Bottom::Sample || problem.void.is_some() {
        along_outline(&ground, windows, problem)
    } else {
        problem.overhang[1] = windows.wrap[1];
        (0..grid.sites()).partition(|&site| grid.position(site)[1] + ground.rows >= grid.size()[1])
    };
    if bottom == Bottom::Sample {
        // By the rules' own weights, which count the whole sky, one gap in the ground would never end.
        let mut weights = vec![0.0; problem.rules.values()];
        for (&value, &count) in &ground.counts {
            weights[value] = if problem.rules.weights()[value] > 0.0 { count } else { 0.0 };
        }
        if weights.iter().any(|&weight| weight > 0.0) {
            problem.zones.push(Zone { sites: lowest.clone(), weights });
        }
    }
    let mut values: Vec<usize> = ground.counts.into_keys().collect();
    values.sort_unstable();
    problem.limits.push(CellConstraint::Values { sites: lowest, values });
    problem.limits.push(CellConstraint::Values { sites: rest, values: ground.others });
}

/// The corners of the windows that rest on a level stretch of the map's outline, and of those that
/// are clear of it. The rest of the outline is limited to the ground's tiles.
fn along_outline(ground: &Ground, windows: Windows, problem: &mut Problem) -> (Vec<usize>, Vec<usize>) {
    let grid = problem.grid;
    let [side, rows, _] = windows.size;
    let is_void = void_sites(problem);
    let is_floor = floor_sites(&grid, &is_void, Direction::South);
    let mut is_bare = is_floor.clone();
    let mut lowest = Vec::new();
    let mut rest = Vec::new();
    let mut sites = Vec::new();
    for corner in 0..grid.sites() {
        let site = |at: usize| grid.shifted(grid.position(corner), [(at % side) as isize, (at / side) as isize, 0]);
        sites.clear();
        sites.extend((0..side * rows).filter_map(site).filter(|&site| !is_void[site]));
        if sites.len() < side * rows {
            continue;
        }
        let last_row = &sites[side * (rows - 1)..];
        if !sites.iter().any(|&site| is_floor[site]) {
            rest.push(corner);
        } else if ground.rows == rows && last_row.iter().all(|&site| is_floor[site]) {
            lowest.push(corner);
            for &site in last_row {
                is_bare[site] = false;
            }
        }
    }
    let sites = (0..grid.sites()).filter(|&site| is_bare[site]).collect();
    problem.limits.push(CellConstraint::Tiles { sites, tiles: ground.tiles.clone() });
    (lowest, rest)
}

fn void_sites(problem: &Problem) -> Vec<bool> {
    let mut is_void = vec![false; problem.grid.sites()];
    for &site in problem.void.iter().flat_map(|(sites, _)| sites) {
        is_void[site] = true;
    }
    is_void
}

/// For each site, whether it is in the map and the one below it is not.
fn floor_sites(grid: &Grid, is_void: &[bool], down: Direction) -> Vec<bool> {
    let unwrapped = grid.wrapping([false; 3]);
    let is_floor = |site: usize| !is_void[site] && unwrapped.neighbour(site, down).is_none_or(|below| is_void[below]);
    (0..grid.sites()).map(is_floor).collect()
}

/// Keeps a 3D map's bottom to the tiles of the sample's, and its top too if it is as tall as the sample.
/// Under an open sky the same goes for its sides, so that nothing hangs in from beyond them.
pub fn solid(learned: &Learned, problem: &mut Problem) {
    type Face = fn([usize; 3], [usize; 3]) -> bool;
    let (samples, grid) = (&learned.samples, problem.grid);
    let tiles_on = |is_on: Face| {
        let mut found = BTreeSet::new();
        for sample in samples {
            found.extend(sample.positions().filter(|&at| is_on(at, sample.size)).map(|at| sample.at(at)));
        }
        Vec::from_iter(found)
    };
    let is_floor = floor_sites(&grid, &void_sites(problem), Direction::Down);
    let floor = (0..grid.sites()).filter(|&site| is_floor[site]).collect();
    problem.limits.push(CellConstraint::Tiles { sites: floor, tiles: tiles_on(|at, _| at[2] == 0) });

    let mut keep = |is_on: Face| {
        let sites = (0..grid.sites()).filter(|&site| is_on(grid.position(site), grid.size())).collect();
        problem.limits.push(CellConstraint::Tiles { sites, tiles: tiles_on(is_on) });
    };
    let has_room =
        |axis: usize| samples.iter().any(|sample| grid.size()[axis] >= sample.size[axis]) && !grid.wrap()[axis];
    if has_room(2) {
        let top: Face = |at, size| at[2] + 1 == size[2];
        if tiles_on(top).len() == 1 && has_room(0) && has_room(1) {
            keep(|at, size| (0..2).any(|axis| at[axis] == 0 || at[axis] + 1 == size[axis]));
        }
        keep(top);
    }
}
