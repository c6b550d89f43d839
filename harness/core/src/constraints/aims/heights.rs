//! The tiles that can fill a region, and their order from low to high.

use wavemill_engine::{Direction, TileId};

use super::mean_distances;
use crate::base::{Error, Result};
use crate::constraints::select;
use crate::model::Model;

/// In a sample, a ground has at least this share of the cells.
const MIN_GROUND_SHARE: f64 = 0.02;
/// By how much twice the blue of water's colour exceeds its red and green.
const MIN_BLUENESS: i32 = 60;

/// The tiles that a region can be made of: a sample's common ones, or those that may touch themselves all round.
pub fn grounds(model: &Model) -> Vec<TileId> {
    let rules = &model.rules;
    let mut grounds: Vec<TileId> = match &model.learned {
        Some(_) => {
            let weights = model.tile_weights();
            let least = MIN_GROUND_SHARE * weights.iter().sum::<f64>();
            (0..).zip(weights).filter(|&(_, weight)| weight >= least).map(|(tile, _)| tile).collect()
        }
        None => {
            let repeats = |value, way: &Direction| rules.neighbours(value, *way).any(|next| next == value);
            let fills =
                |&value: &usize| rules.lattice().directions(rules.axes().min(2)).iter().all(|way| repeats(value, way));
            (0..rules.values()).filter(fills).map(|value| rules.tiles_of(value)[0]).collect()
        }
    };
    if grounds.len() < 2 {
        grounds = (0..rules.values()).flat_map(|value| rules.tiles_of(value)).copied().collect();
    }
    grounds.sort_unstable();
    grounds.dedup();
    grounds
}

/// The tiles of each band of a height map, from the lowest. Unless they are `asked` for, stated rules
/// have them in order, and in a sample they rise with their distance from the lowest.
pub fn order(asked: &[String], model: &Model) -> Result<Vec<Vec<TileId>>> {
    if !asked.is_empty() {
        let tiles = asked.iter().map(|names| select(&model.tileset, names));
        return tiles.collect::<Result<_>>().map_err(|error: Error| error.at_key(&["heights"]));
    }
    let mut grounds = grounds(model);
    if let Some(learned) = &model.learned {
        // Water is the lowest. Without any, the tile in the sample's corner is: it is what lies outside.
        let blueness = |&tile: &TileId| {
            let [red, green, blue, _] = model.tileset[tile].colour.0.map(i32::from);
            2 * blue - red - green
        };
        let water = grounds.iter().copied().max_by_key(blueness).filter(|tile| blueness(tile) > MIN_BLUENESS);
        let distances =
            mean_distances(learned, &[water.unwrap_or(learned.samples[0].tiles[0])], model.tileset.tiles.len());
        grounds.sort_by(|&a, &b| distances[usize::from(a)].total_cmp(&distances[usize::from(b)]));
    }
    Ok(grounds.into_iter().map(|tile| vec![tile]).collect())
}
