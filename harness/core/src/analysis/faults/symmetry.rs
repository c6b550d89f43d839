//! The turns and mirror images under which rules stay the same. Dead ends that differ only by one of
//! them are one fault, and one new tile with its variants mends them all.

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Map, TileId};

use super::words;
use crate::model::Model;
use crate::tiles::transform::Transforms;

/// A transform that keeps the rules, and the value into which it turns each value.
pub struct Symmetry {
    /// Where each side goes, by [`Direction::index`].
    pub sides: [Direction; 6],
    /// What each value becomes under it.
    pub images: Vec<usize>,
}

/// The symmetries that can be told from the tiles' variants, the identity first. Each is checked
/// against the rules, so a wrong guess only leaves one out.
pub fn symmetries(model: &Model) -> Vec<Symmetry> {
    let (rules, transforms) = (&model.rules, Transforms(model.tileset.lattice));
    let values: FxHashMap<&[TileId], usize> = (0..rules.values()).map(|value| (rules.tiles_of(value), value)).collect();
    let symmetry = |transform: u8| {
        let sides = Direction::ALL.map(|way| transforms.direction(way, transform));
        let image = |value: usize| {
            let tiles = rules.tiles_of(value).iter().map(|&tile| variant(model, tile, transform)).collect();
            let turned = (0..transform % 4).fold(Map { size: rules.footprint(), tiles }, |map, _| map.turned());
            values.get(&*if transform < 4 { turned } else { turned.mirrored() }.tiles).copied()
        };
        let images: Vec<usize> = (0..rules.values()).map(image).collect::<Option<_>>()?;
        let keeps = |value: usize, way: Direction| {
            let mut turned: Vec<usize> = rules.neighbours(value, way).map(|next| images[next]).collect();
            turned.sort_unstable();
            rules.neighbours(images[value], sides[way.index()]).eq(turned)
        };
        let holds = (0..rules.values()).all(|value| rules.directions().iter().all(|&way| keeps(value, way)));
        holds.then_some(Symmetry { sides, images })
    };
    let identity = Symmetry { sides: Direction::ALL, images: (0..rules.values()).collect() };
    [identity]
        .into_iter()
        .chain((1..if rules.axes() > 1 { transforms.all().end } else { 1 }).filter_map(symmetry))
        .collect()
}

/// The variant that a tile most likely becomes under a transform.
fn variant(model: &Model, tile: TileId, by: u8) -> TileId {
    let (tileset, transforms) = (&model.tileset, Transforms(model.tileset.lattice));
    let wanted = transforms.compose(tileset[tile].transform, by);
    let with = |transform: u8| words::variants(tileset, tile).find(|&other| tileset[other].transform == transform);
    [wanted, wanted % transforms.turns(), wanted % (transforms.turns() / 2)].into_iter().find_map(with).unwrap_or(tile)
}
