//! The tiles that a mirrored map cannot hold, for want of a mirror image that fits.

use std::collections::BTreeSet;

use wavemill_engine::{Direction, Map, Rules, TileId};

use crate::analysis::faults::Severity::Warning;
use crate::analysis::faults::{Finding, words};
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::tiles::Tileset;
use crate::tiles::transform::Transforms;

/// The tiles that a mirror keeps out of the map, or to its seam.
pub fn findings(rules: &Rules, tileset: &Tileset, constraints: &ConstraintSet) -> Vec<Finding> {
    let mut findings = Vec::new();
    for constraint in &constraints.list {
        let ConstraintKind::Mirror { axis, images } = &constraint.kind else { continue };
        let lost = lost_tiles(rules, *axis, images);
        if !lost.is_empty() {
            let names = words::tiles(tileset, lost, "or");
            let message = format!("no mirror image was found for {names}, so `{}` leaves them out", constraint.label);
            let help = "add their flipped tiles to the source, beside the flipped tiles of their neighbours";
            findings.push(Warning.finding("no-mirror-image", message, help));
        }
    }
    findings
}

/// The tiles that can stand inside a map, but not inside one that is its own mirror image.
fn lost_tiles(rules: &Rules, axis: usize, images: &[TileId]) -> BTreeSet<TileId> {
    // Several values of such rules are one tile, so a value's image cannot be told from its tile.
    if rules.hex_patterns().is_some() {
        return BTreeSet::new();
    }
    let size = rules.footprint();
    let values: rustc_hash::FxHashMap<_, _> = (0..rules.values()).map(|value| (rules.tiles_of(value), value)).collect();
    let image_of = |value: usize| {
        let pattern = Map { size, tiles: rules.tiles_of(value).to_vec() };
        let mirrored = Map::from_fn(size, |mut at| {
            at[axis] = size[axis] - 1 - at[axis];
            images[usize::from(pattern.at(at))]
        });
        values.get(&*mirrored.tiles).copied()
    };
    let value_images: Vec<Option<usize>> = (0..rules.values()).map(image_of).collect();
    let transforms = Transforms(rules.lattice());
    let mirrors_fit = |value: usize, way: Direction, next: usize| {
        let way = match transforms.mirrors().get(axis) {
            Some(&flip) => transforms.direction(way, flip),
            None if way.axis() == axis => way.opposite(),
            None => way,
        };
        let images = value_images[value].zip(value_images[next]);
        images.is_some_and(|(image, next_image)| rules.neighbours(image, way).any(|other| other == next_image))
    };
    let plain = placeable_tiles(rules, |_, _, _| true);
    &plain - &placeable_tiles(rules, mirrors_fit)
}

/// The tiles of the values that keep a neighbour on every side, when only the pairs that `fit` are allowed.
fn placeable_tiles(rules: &Rules, fit: impl Fn(usize, Direction, usize) -> bool) -> BTreeSet<TileId> {
    let mut alive = vec![true; rules.values()];
    let mut unchecked: BTreeSet<usize> = (0..rules.values()).collect();
    let ways = rules.directions();
    while let Some(value) = unchecked.pop_first() {
        let is_supported =
            |&way: &Direction| rules.neighbours(value, way).any(|next| alive[next] && fit(value, way, next));
        if !ways.iter().all(is_supported) {
            alive[value] = false;
            unchecked.extend(ways.iter().flat_map(|&way| rules.neighbours(value, way)).filter(|&next| alive[next]));
        }
    }
    (0..rules.values()).filter(|&value| alive[value]).flat_map(|value| rules.tiles_of(value)).copied().collect()
}
