//! Costs that keep a map from becoming its sample, which would otherwise be the best map of all.

use std::sync::Arc;

use super::Cost;
use crate::refine::Change;
use crate::{Grid, Map, TileId};

/// What one more copied cell costs once all are copied. It falls with the square of the copied share.
const COPY_COST: f64 = 3.0;
/// A map is cut into this many districts along x and y.
const DISTRICTS: usize = 8;
/// A tile whose home has more districts than this is at home everywhere, and may go anywhere.
const MAX_HOME: u32 = 40;
/// What a tile at home costs at first: more than it gains, so that all that can move does.
const FIRST_HOME_COST: f64 = 3.0;
/// What it costs from [`HOMECOMING`] on: less than it gains, so that all that cannot move comes back.
const LAST_HOME_COST: f64 = 0.3;
const HOMECOMING: f64 = 0.6;

/// The cells that hold what a sample of the same size holds there, apart from its commonest tile.
pub struct Copies {
    sample: Arc<Map>,
    commonest: TileId,
    copied: f64,
    copyable: f64,
}

impl Copies {
    pub fn new(sample: Arc<Map>, commonest: TileId, map: &Map) -> Self {
        let copyable = sample.tiles.iter().zip(&map.tiles).filter(|(tile, _)| **tile != commonest);
        let copied = copyable.clone().filter(|(theirs, ours)| theirs == ours).count() as f64;
        Self { copied, copyable: copyable.count().max(1) as f64, sample, commonest }
    }

    fn cost(&self) -> f64 {
        let share = self.copied / self.copyable;
        COPY_COST * self.copied * share * share / 3.0
    }

    fn more_copied(&self, changes: &[Change]) -> f64 {
        let is_copy = |site: usize, tile: TileId| i32::from(tile != self.commonest && self.sample.tiles[site] == tile);
        changes
            .iter()
            .map(|change| is_copy(change.site, change.to) - is_copy(change.site, change.from))
            .sum::<i32>()
            .into()
    }
}

impl Cost for Copies {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        let before = self.cost();
        self.copied += self.more_copied(changes);
        self.cost() - before
    }

    fn undo(&mut self, changes: &[Change]) {
        self.copied -= self.more_copied(changes);
    }
}

/// The tiles that stand in the part of the map where the sample has them: at home.
#[derive(Clone)]
pub struct Homes {
    /// Each tile's home, a bit per district.
    homes: Arc<[u64]>,
    grid: Grid,
    first_cost: f64,
    cost: f64,
}

fn district(size: [usize; 3], at: [usize; 3]) -> [usize; 2] {
    [0, 1].map(|axis| at[axis] * DISTRICTS / size[axis])
}

impl Homes {
    /// In a side view things belong at their height, so there only x counts.
    pub fn new(sample: &Map, tiles: usize, is_side_view: bool, grid: Grid) -> Self {
        let mut homes = vec![0u64; tiles];
        let around = |at: usize| at.saturating_sub(1)..DISTRICTS.min(at + 2);
        for (at, &tile) in sample.positions().zip(&sample.tiles) {
            let [x, y] = district(sample.size, at);
            let columns = around(x).fold(0, |columns, x| columns | 1 << x);
            for y in if is_side_view { 0..DISTRICTS } else { around(y) } {
                homes[usize::from(tile)] |= columns << (y * DISTRICTS);
            }
        }
        let homes = homes.into_iter().map(|home| if home.count_ones() > MAX_HOME { 0 } else { home }).collect();
        Self { homes, grid, first_cost: FIRST_HOME_COST, cost: FIRST_HOME_COST }
    }

    /// The same, never dear enough to drive out what is there.
    pub fn mild(self) -> Self {
        Self { first_cost: LAST_HOME_COST, ..self }
    }
}

impl Cost for Homes {
    fn apply(&mut self, changes: &[Change], _: &Map) -> f64 {
        let mut more_at_home = 0;
        for change in changes {
            let [x, y] = district(self.grid.size(), self.grid.position(change.site));
            let is_at_home = |tile: TileId| (self.homes[usize::from(tile)] >> (y * DISTRICTS + x) & 1) as i32;
            more_at_home += is_at_home(change.to) - is_at_home(change.from);
        }
        self.cost * f64::from(more_at_home)
    }

    fn undo(&mut self, _: &[Change]) {}

    fn set_progress(&mut self, progress: f64) {
        self.cost = LAST_HOME_COST + (self.first_cost - LAST_HOME_COST) * (1.0 - progress / HOMECOMING).max(0.0);
    }
}
