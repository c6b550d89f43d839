//! A platformer's level begins and ends as its samples do, so that a player is not put over a pit or into a wall.

use std::collections::BTreeSet;

use wavemill_engine::{CellConstraint, Direction, Map, Problem, TileId};

/// How many columns at each end follow the samples.
const COLUMNS: usize = 3;
/// A map or a sample must be this wide, so that it is more than its ends.
const MIN_WIDTH: usize = 4 * COLUMNS;

/// Limits each cell near the west or east side to the samples' tiles at the same height and distance
/// from that side. `None` for another side, under a mask, or if the map or a sample is too narrow.
pub fn end_limits(problem: &Problem, samples: &[&Map], side: Direction) -> Option<Vec<CellConstraint>> {
    let [width, height, _] = problem.grid.size();
    let is_too_small = |sample: &&Map| sample.size[0] < MIN_WIDTH;
    if side.axis() != 0 || problem.void.is_some() || width < MIN_WIDTH || samples.iter().any(is_too_small) {
        return None;
    }
    let column = |inset: usize, width: usize| if side.is_forward() { width - 1 - inset } else { inset };
    // The ground is at the bottom of both, and a taller map has more of the sample's top row.
    let row = |y: usize, sample: &Map| (y + sample.size[1]).saturating_sub(height);
    let mut limits = Vec::new();
    for inset in 0..COLUMNS {
        for y in 0..height {
            let tile = |sample: &&Map| sample.at([column(inset, sample.size[0]), row(y, sample), 0]);
            let tiles: BTreeSet<TileId> = samples.iter().map(tile).collect();
            let sites = vec![problem.grid.site([column(inset, width), y, 0])];
            limits.push(CellConstraint::Tiles { sites, tiles: tiles.into_iter().collect() });
        }
    }
    Some(limits)
}
