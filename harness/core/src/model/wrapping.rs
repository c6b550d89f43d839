//! Whether a drawn sample is read as wrapping when nobody has said.
//!
//! In a small drawing, a pond near the edge has no windows that lead back to open ground, so it
//! can never be placed. Wrapping supplies them and, unlike turning, keeps every tile's direction.

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Map, TileId, Windows};

use crate::import::patterns;

/// Larger samples have windows enough.
const MAX_CELLS: usize = 128 * 128;

/// Whether flat samples cannot fill a map as they are, and wrapping each adds nothing that it does not show.
pub fn is_needed(samples: &[Map], windows: Windows) -> bool {
    let may_wrap = |sample: &Map| sample.tiles.len() <= MAX_CELLS && has_background(sample) && seams_are_seen(sample);
    samples.iter().all(may_wrap) && is_stranded(samples, windows)
}

/// Whether one tile fills most of each of the four sides. A level with a floor and a sky has none.
pub fn has_background(sample: &Map) -> bool {
    let [width, height, _] = sample.size;
    let row = |y| (0..width).map(|x| sample.at([x, y, 0])).collect::<Vec<_>>();
    let column = |x| (0..height).map(|y| sample.at([x, y, 0])).collect::<Vec<_>>();
    let sides = [row(0), row(height - 1), column(0), column(width - 1)].map(majority);
    sides[0].is_some() && sides.iter().all(|side| *side == sides[0])
}

/// The tile that is more than half of `tiles`.
fn majority(mut tiles: Vec<TileId>) -> Option<TileId> {
    let middle = tiles.len() / 2;
    let median = *tiles.select_nth_unstable(middle).1;
    (tiles.iter().filter(|&&tile| tile == median).count() > middle).then_some(median)
}

/// Whether each pair of tiles that wrapping would join is such a pair within the sample too.
fn seams_are_seen(sample: &Map) -> bool {
    (0..2).all(|axis| {
        let mut within = FxHashSet::default();
        let mut across = FxHashSet::default();
        for at in sample.positions() {
            let mut next = at;
            next[axis] = (at[axis] + 1) % sample.size[axis];
            let pairs = if next[axis] == 0 { &mut across } else { &mut within };
            pairs.insert((sample.at(at), sample.at(next)));
        }
        across.is_subset(&within)
    })
}

/// Whether a tile, or most of the windows, could stand nowhere in the middle of a large map.
fn is_stranded(samples: &[Map], windows: Windows) -> bool {
    let Ok((found, _)) = patterns::learn(samples, &vec![1.0; samples.len()], windows) else { return false };
    let Ok(rules) = found.rules(2, &vec![1.0; found.patterns.len()]) else { return false };
    let mut is_alive = vec![true; rules.values()];
    let mut unchecked: Vec<usize> = (0..rules.values()).collect();
    while let Some(value) = unchecked.pop() {
        let lacks_neighbour = |&way: &Direction| !rules.neighbours(value, way).any(|next| is_alive[next]);
        if is_alive[value] && Direction::within(2).iter().any(lacks_neighbour) {
            is_alive[value] = false;
            unchecked.extend(Direction::within(2).iter().flat_map(|&way| rules.neighbours(value, way)));
        }
    }
    let alive: Vec<usize> = (0..rules.values()).filter(|&value| is_alive[value]).collect();
    let placed: FxHashSet<&TileId> = alive.iter().flat_map(|&value| rules.tiles_of(value)).collect();
    2 * alive.len() < rules.values()
        || samples.iter().flat_map(|sample| &sample.tiles).any(|tile| !placed.contains(tile))
}
