//! What the metrics that compare a map with its sample need on hexagons, where a box is not the same in every row.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Grid, HexPattern, HexWindows, Lattice, Map, Stagger, TileId, Windows};

use super::divergence::divergence;
use super::{Column, Formula, Metric};
use crate::base::Result;
use crate::model::Learned;

/// In a box round a turned sample, where the sample is not.
const OUTSIDE: TileId = TileId::MAX;

/// `kl_divergence` over the whole windows, or the pairs, that the rules were learned from.
pub fn window_divergence(column: Column, learned: &Learned, grid: Grid) -> Box<dyn Metric> {
    let Windows { size, wrap, symmetry } = learned.windows;
    let shapes: Vec<&[Direction]> = match size[0] {
        1 => HexWindows::RHOMBUS.chunks(1).collect(),
        2 => vec![HexWindows::RHOMBUS],
        _ => vec![HexWindows::RING],
    };
    let mut numbers = FxHashMap::default();
    let mut counts = Vec::new();
    for (sample, weight) in learned.samples.iter().zip(&learned.weights) {
        for &sides in &shapes {
            let windows = HexWindows { lattice: grid.lattice(), sides, wrap, symmetry };
            for pattern in windows.read(sample).filter(|pattern: &HexPattern| pattern.tiles().count() > sides.len()) {
                let number = *numbers.entry(pattern).or_insert(counts.len());
                counts.resize(counts.len().max(number + 1), 0.0);
                counts[number] += weight;
            }
        }
    }
    let total: f64 = counts.iter().sum();
    let logs: Arc<[f64]> = counts.iter().map(|count| libm::log(count / total)).collect();
    let numbers = Arc::new(numbers);
    let mut counts = vec![0; logs.len()];
    Formula::boxed(column, move |survey| {
        counts.fill(0);
        for &sides in &shapes {
            let windows = HexWindows { lattice: grid.lattice(), sides, wrap: grid.wrap(), symmetry: 1 };
            for &number in windows.read(&survey.level.map).filter_map(|pattern| numbers.get(&pattern)) {
                counts[number] += 1;
            }
        }
        divergence(&counts, &logs)
    })
}

/// The map with each tile marked by whether its line is moved, so that two boxes are equal only if they have one shape.
pub fn marked(map: &Map, stagger: Stagger) -> Map {
    Map::from_fn(map.size, |at| mark(map.at(at), at, stagger))
}

fn mark(tile: TileId, at: [usize; 3], stagger: Stagger) -> TileId {
    2 * tile + TileId::from(stagger.is_moved(at[stagger.axis()]))
}

/// A sample under one of its symmetries, moved on by some lines, and [`marked`].
pub fn marked_image(sample: &Map, stagger: Stagger, image: usize, lines: isize) -> Result<Map> {
    let lattice = Lattice::Hex(stagger);
    // Windows are read through a transform, so they show the sample under its inverse.
    let undone =
        |way| Direction::ALL.into_iter().find(|&side| lattice.transformed(side, image / 2, image % 2 == 1) == way);
    let [east, south] = [Direction::East, Direction::South].map(|way| lattice.step(undone(way).unwrap_or(way)));
    let turned = |at: [usize; 3]| {
        let [q, r, _] = lattice.axial(at);
        [0, 1, 2].map(|axis| q * east[axis] + r * south[axis])
    };
    let first_line = sample.positions().map(|at| turned(at)[stagger.axis()]).min().unwrap_or(0);
    let place = |at: [usize; 3]| {
        let mut axial = turned(at);
        axial[stagger.axis()] += lines - first_line;
        lattice.position(axial)
    };
    let mut low = [0, 1].map(|axis| sample.positions().map(|at| place(at)[axis]).min().unwrap_or(0));
    low[stagger.axis()] = 0;
    let inside = |at: [usize; 3]| {
        let [x, y, _] = place(at);
        [(x - low[0]) as usize, (y - low[1]) as usize, 0]
    };
    let size = [0, 1].map(|axis| sample.positions().map(|at| inside(at)[axis] + 1).max().unwrap_or(1));
    let grid = Grid::new(&size)?;
    let mut tiles = vec![OUTSIDE; grid.sites()];
    for at in sample.positions() {
        tiles[grid.site(inside(at))] = mark(sample.at(at), inside(at), stagger);
    }
    Ok(Map { size: grid.size(), tiles })
}
