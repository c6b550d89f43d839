//! Checking a map against `forbid`, `allow` and negative samples.

use wavemill_engine::{Direction, Map, TileId};

use super::Violation;
use super::rules::each_window;
use crate::model::stated::PAIRS;
use crate::model::{Exceptions, PairException, Verdict};

/// What the narrowest exception that speaks of `b` standing that `way` from `a` says.
pub fn verdict(exceptions: &Exceptions, a: TileId, way: Direction, b: TileId) -> Option<Verdict> {
    let names = |exception: &PairException, a, way, b| {
        exception.side == way && holds(&exception.first, a) && holds(&exception.second, b)
    };
    let speaks = |exception: &&PairException| names(exception, a, way, b) || names(exception, b, way.opposite(), a);
    let narrowest = exceptions.pairs.iter().filter(speaks).min_by_key(|exception| exception.breadth);
    narrowest.map(|exception| exception.verdict)
}

fn holds(tiles: &[TileId], tile: TileId) -> bool {
    tiles.binary_search(&tile).is_ok()
}

/// Checks that the second of two neighbouring sites may stand that `way` from the first, unless they are excused.
pub fn check_pair(
    exceptions: &Exceptions,
    map: &Map,
    (position, sites, way): ([usize; 3], &[usize], Direction),
    is_excused: &mut dyn FnMut(&[usize]) -> bool,
) -> Result<(), Violation> {
    let (a, b) = (map.tiles[sites[0]], map.tiles[sites[1]]);
    if verdict(exceptions, a, way, b) == Some(Verdict::Forbid) && !is_excused(sites) {
        return Err(Violation { position, reason: format!("tiles {a} and {b} are forbidden to meet like this") });
    }
    Ok(())
}

/// Finds each forbidden pair and figure on squares, and asks of its sites whether it `is_excused`.
pub fn check(
    exceptions: &Exceptions,
    map: &Map,
    axes: usize,
    wrap: [bool; 3],
    is_excused: &mut dyn FnMut(&[usize]) -> bool,
) -> Result<(), Violation> {
    for (axis, &shape) in PAIRS[..axes].iter().enumerate() {
        each_window(map.size, wrap, shape, |position, sites| {
            check_pair(exceptions, map, (position, sites, Direction::ALL[2 * axis]), is_excused)
        })?;
    }
    for figure in &exceptions.figures {
        let [width, height, _] = figure.size;
        each_window(map.size, wrap, figure.size, |position, sites| {
            let drawn = figure.cells.iter().map(|([x, y, z], tiles)| (sites[(z * height + y) * width + x], tiles));
            if drawn.clone().all(|(site, tiles)| holds(tiles, map.tiles[site]))
                && !is_excused(&drawn.map(|(site, _)| site).collect::<Vec<_>>())
            {
                return Err(Violation { position, reason: "a figure of the negative sample stands here".into() });
            }
            Ok(())
        })?;
    }
    Ok(())
}
