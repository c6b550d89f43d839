//! What keeps a map's rarer tiles, and so the rooms or houses that they belong to, while it is melted.

use wavemill_engine::refine::{Change, Cost};
use wavemill_engine::{Map, TileId};

/// The cost of losing a tile that the map had one of. More keeps more, and holds the goals back.
const WEIGHT: f64 = 25.0;

/// The cost of having fewer of a tile than the map began with. Square roots make a few doors matter as much as many walls.
pub struct Shortage {
    first_counts: Vec<f64>,
    counts: Vec<f64>,
}

impl Shortage {
    pub fn new(map: &Map, tile_count: usize) -> Self {
        let mut counts = vec![0.0; tile_count];
        for &tile in &map.tiles {
            counts[usize::from(tile)] += 1.0;
        }
        Self { first_counts: counts.clone(), counts }
    }

    fn cost(&self, tile: usize) -> f64 {
        let missing = (self.first_counts[tile].sqrt() - self.counts[tile].sqrt()).max(0.0);
        WEIGHT * missing * missing
    }

    fn add(&mut self, tile: TileId, amount: f64) -> f64 {
        let before = self.cost(tile.into());
        self.counts[usize::from(tile)] += amount;
        self.cost(tile.into()) - before
    }
}

impl Cost for Shortage {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        changes.iter().map(|change| self.add(change.from, -1.0) + self.add(change.to, 1.0)).sum()
    }

    fn undo(&mut self, changes: &[Change]) {
        for change in changes.iter().rev() {
            self.add(change.to, -1.0);
            self.add(change.from, 1.0);
        }
    }
}
