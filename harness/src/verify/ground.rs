//! Checking that a map learned with `ground` is the right way up.

use wavemill_engine::{Map, TileId};

use super::Violation;
use super::law::each_window;
use crate::Generator;
use crate::model::Learned;

pub fn check(generator: &Generator, map: &Map, exempt: &[bool]) -> Result<(), Violation> {
    let (model, wrap) = (generator.model(), generator.grid().wrap());
    match &model.learned {
        Some(learned @ Learned { ground: Some(ground), .. }) => {
            flat(learned, model.rules.tiles_of(*ground), map, wrap, exempt)
        }
        Some(Learned { upright: true, sample, .. }) => solid(sample, map, wrap, exempt, generator.plan().is_some()),
        _ => Ok(()),
    }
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
                let reason = if is_bottom { "the ground is missing" } else { "the ground is above the bottom row" };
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
fn solid(sample: &Map, map: &Map, wrap: [bool; 3], exempt: &[bool], has_sides: bool) -> Result<(), Violation> {
    type Face = fn([usize; 3], [usize; 3]) -> bool;
    let bottom: Face = |at, _| at[2] == 0;
    let top: Face = |at, size| at[2] + 1 == size[2];
    let sides: Face = |[x, y, _], size| x == 0 || y == 0 || x + 1 == size[0] || y + 1 == size[1];
    let seen = |face: Face| {
        let on_face = sample.positions().filter(|&at| face(at, sample.size));
        on_face.map(|at| sample.at(at)).collect::<rustc_hash::FxHashSet<TileId>>()
    };
    let fits = |axis: usize| map.size[axis] >= sample.size[axis] && !wrap[axis];
    let is_walled = has_sides && (0..3).all(fits) && seen(top).len() == 1;
    let faces = [("bottom", bottom, true), ("top", top, fits(2)), ("sides", sides, is_walled)];
    for (name, face, _) in faces.into_iter().filter(|(.., is_kept)| *is_kept) {
        let allowed = seen(face);
        let is_wrong =
            |&(at, &exempt): &([usize; 3], &bool)| face(at, map.size) && !allowed.contains(&map.at(at)) && !exempt;
        if let Some((position, _)) = map.positions().zip(exempt).find(is_wrong) {
            return Err(Violation { position, reason: format!("the sample has no such tile on its {name}") });
        }
    }
    Ok(())
}
