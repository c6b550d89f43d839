//! Checking that a map learned with `ground` is the right way up.

use std::cmp::Ordering;
use std::convert::Infallible;

use rustc_hash::FxHashSet;
use wavemill_engine::{Map, TileId};

use super::rules::each_window;
use super::{Statement, Violation};
use crate::model::{Bottom, Learned};

const MISSING: &str = "the ground is missing";
const TOO_HIGH: &str = "the ground is above the bottom row";

pub fn check(statement: &Statement<'_>, map: &Map, exempt: &[bool], is_void: &[bool]) -> Result<(), Violation> {
    let model = statement.model;
    let wrap = statement.grid.wrap();
    let Some(learned) = model.learned.as_ref().filter(|learned| learned.ground.is_some() || learned.upright) else {
        return Ok(());
    };
    let shape = Shape { map, wrap, exempt, is_void };
    match learned.ground {
        Some(Bottom::Sample) => outline(&Expected::of_samples(learned), learned.windows.size, &shape),
        Some(Bottom::Pattern(value)) if is_void.contains(&true) => {
            let hangs_over = wrap[1] || learned.windows.wrap[1];
            let expected = Expected::of_pattern(model.rules.tiles_of(value), learned.windows.size[0], hangs_over);
            outline(&expected, learned.windows.size, &shape)
        }
        Some(Bottom::Pattern(value)) => flat(learned, model.rules.tiles_of(value), map, wrap, exempt),
        None => solid(&learned.samples, &shape, statement.has_sides),
    }
}

/// A map, and which of its sites count.
struct Shape<'a> {
    map: &'a Map,
    wrap: [bool; 3],
    exempt: &'a [bool],
    is_void: &'a [bool],
}

/// What the lowest cells of a flat map may hold.
struct Expected {
    /// The windows that may rest on a level stretch. With none, only `tiles` counts.
    resting: FxHashSet<Vec<TileId>>,
    /// The windows that may stand nowhere else.
    reserved: FxHashSet<Vec<TileId>>,
    /// The tiles of a lowest cell that no such window covers.
    tiles: FxHashSet<TileId>,
}

impl Expected {
    fn of_pattern(pattern: &[TileId], side: usize, hangs_over: bool) -> Self {
        let reserved = FxHashSet::from_iter([pattern.to_vec()]);
        let resting = if hangs_over { FxHashSet::default() } else { reserved.clone() };
        let row = if hangs_over { &pattern[..side] } else { &pattern[pattern.len() - side..] };
        Self { resting, reserved, tiles: row.iter().copied().collect() }
    }

    fn of_samples(Learned { samples, windows, .. }: &Learned) -> Self {
        let mut resting = FxHashSet::default();
        let mut higher = FxHashSet::default();
        let mut over_seam = FxHashSet::default();
        let mut tiles = FxHashSet::default();
        for sample in samples {
            let [width, height, _] = sample.size;
            let Ok(()) = each_window::<Infallible>(sample.size, windows.wrap, windows.size, |[_, y, _], sites| {
                let seen = match (y + windows.size[1]).cmp(&height) {
                    Ordering::Less => &mut higher,
                    Ordering::Equal => &mut resting,
                    Ordering::Greater => &mut over_seam,
                };
                let tiles: Vec<TileId> = sites.iter().map(|&site| sample.tiles[site]).collect();
                if windows.symmetry > 1 {
                    seen.insert(tiles.chunks(windows.size[0]).flat_map(|row| row.iter().rev().copied()).collect());
                }
                seen.insert(tiles);
                Ok(())
            });
            let is_most_of = |y: usize, tile| (0..width).filter(|&x| sample.at([x, y, 0]) == tile).count() > width / 2;
            let lowest: FxHashSet<TileId> = (0..width).map(|x| sample.at([x, height - 1, 0])).collect();
            let is_sky = |tile: TileId| is_most_of(0, tile) && !is_most_of(height - 1, tile);
            tiles.extend(lowest.into_iter().filter(|&tile| !is_sky(tile)));
        }
        let reserved = resting.union(&over_seam).filter(|&window| !higher.contains(window)).cloned().collect();
        Self { resting, reserved, tiles }
    }
}

/// The ground lies on each cell that has no cell of the map below it, and nowhere higher.
fn outline(expected: &Expected, window: [usize; 3], shape: &Shape<'_>) -> Result<(), Violation> {
    let Shape { map, wrap, exempt, is_void } = *shape;
    let is_lowest = |site: usize| !is_void[site] && is_void.get(site + map.size[0]).is_none_or(|&below| below);
    let mut is_covered = vec![false; map.tiles.len()];
    each_window(map.size, wrap, window, |position, sites| {
        if sites.iter().any(|&site| is_void[site]) {
            return Ok(());
        }
        let tiles: Vec<TileId> = sites.iter().map(|&site| map.tiles[site]).collect();
        let is_judged = !sites.iter().any(|&site| exempt[site]);
        let last_row = &sites[sites.len() - window[0]..];
        if !expected.resting.is_empty() && last_row.iter().all(|&site| is_lowest(site)) {
            for &site in last_row {
                is_covered[site] = true;
            }
            if is_judged && !expected.resting.contains(&tiles) {
                return Err(Violation { position, reason: MISSING.into() });
            }
        } else if is_judged && !sites.iter().any(|&site| is_lowest(site)) && expected.reserved.contains(&tiles) {
            return Err(Violation { position, reason: TOO_HIGH.into() });
        }
        Ok(())
    })?;
    for (site, position) in map.positions().enumerate() {
        if is_lowest(site) && !is_covered[site] && !exempt[site] && !expected.tiles.contains(&map.tiles[site]) {
            return Err(Violation { position, reason: MISSING.into() });
        }
    }
    Ok(())
}

/// The ground pattern begins all along the lowest row in which a pattern begins, and in no other.
fn flat(learned: &Learned, ground: &[TileId], map: &Map, wrap: [bool; 3], exempt: &[bool]) -> Result<(), Violation> {
    let (height, side) = (map.size[1], learned.windows.size[1]);
    let rows = if wrap[1] || learned.windows.wrap[1] { 1 } else { side.min(height) };
    let check = |shape: [usize; 3], is_bottom: bool| {
        each_window(map.size, wrap, shape, |position, sites| {
            let is_ground = sites.iter().zip(ground).all(|(&site, &tile)| map.tiles[site] == tile);
            let is_judged = (position[1] + rows == height) == is_bottom && !sites.iter().any(|&site| exempt[site]);
            if is_judged && is_ground != is_bottom {
                let reason = if is_bottom { MISSING } else { TOO_HIGH };
                return Err(Violation { position, reason: reason.into() });
            }
            Ok(())
        })
    };
    // Only the top row of the lowest patterns may lie in the map.
    check([side, rows, 1], true)?;
    check([side, side, 1], false)
}

/// Each face holds only tiles that the sample has on it. A world has no sides.
fn solid(samples: &[Map], shape: &Shape<'_>, has_sides: bool) -> Result<(), Violation> {
    let Shape { map, wrap, exempt, is_void } = *shape;
    type Face = fn([usize; 3], [usize; 3]) -> bool;
    let bottom: Face = |at, _| at[2] == 0;
    let top: Face = |at, size| at[2] + 1 == size[2];
    let sides: Face = |[x, y, _], size| x == 0 || y == 0 || x + 1 == size[0] || y + 1 == size[1];
    let seen = |face: Face| {
        let cells = samples.iter().flat_map(|sample| sample.positions().map(move |at| (sample, at)));
        let on_face = cells.filter(|&(sample, at)| face(at, sample.size));
        on_face.map(|(sample, at)| sample.at(at)).collect::<FxHashSet<TileId>>()
    };
    let fits = |axis: usize| samples.iter().any(|sample| map.size[axis] >= sample.size[axis]) && !wrap[axis];
    let is_walled = has_sides && (0..3).all(fits) && seen(top).len() == 1;
    let faces = [("bottom", bottom, true), ("top", top, fits(2)), ("sides", sides, is_walled)];
    for (name, face, _) in faces.into_iter().filter(|(.., is_kept)| *is_kept) {
        let allowed = seen(face);
        for (site, position) in map.positions().enumerate() {
            let is_over_void = name == "bottom" && position[2] > 0 && is_void[site - map.size[0] * map.size[1]];
            let is_on_face = face(position, map.size) || is_over_void;
            if is_on_face && !exempt[site] && !is_void[site] && !allowed.contains(&map.tiles[site]) {
                return Err(Violation { position, reason: format!("the sample has no such tile on its {name}") });
            }
        }
    }
    Ok(())
}
