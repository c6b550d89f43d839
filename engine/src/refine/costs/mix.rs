//! How far a map's share of each tile is from the sample's.

use super::Cost;
use super::histogram::Histogram;
use crate::refine::Change;
use crate::{Map, TileId};

/// The cost of each tile too many or too few. The histogram alone is lax about the common ones.
const COST_PER_TILE: f64 = 0.4;

pub struct Mix {
    counts: Histogram,
    targets: Vec<f64>,
}

impl Mix {
    /// `targets` has a count for every tile that the map can hold.
    pub fn new(targets: Vec<f64>, map: &Map) -> Self {
        let mut counts = Histogram::new(targets.len());
        for (tile, &target) in targets.iter().enumerate() {
            counts.set_target(tile, target, 1.0);
        }
        for &tile in &map.tiles {
            counts.add(tile.into(), 1);
        }
        Self { counts, targets }
    }

    #[inline]
    fn add(&mut self, tile: TileId, amount: i32) -> f64 {
        let tile = usize::from(tile);
        let excess = f64::from(self.counts.count(tile)) - self.targets[tile];
        COST_PER_TILE * ((excess + f64::from(amount)).abs() - excess.abs()) + self.counts.add(tile, amount)
    }
}

impl Cost for Mix {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        changes.iter().map(|change| self.add(change.from, -1) + self.add(change.to, 1)).sum()
    }

    fn undo(&mut self, changes: &[Change]) {
        for change in changes {
            self.add(change.to, -1);
            self.add(change.from, 1);
        }
    }
}
