//! Balancing: meeting counts by changing a finished map, one small box at a time.
//!
//! A search seldom lands on several tight counts at once, because each repair moves all of them by
//! chance. So the counts stand aside until the map is whole. Then a box is solved afresh, and kept
//! unless that leaves the counts further off.
//!
//! Invariant: between moves every cell is decided, and all other constraints hold.

use super::{Solver, Status, Tactic};
use crate::bits;

/// Boxes reach up to this many cells from their middle, and one more for every so many moves without a gain.
const MIN_REACH: usize = 4;
const IDLE_MOVES_PER_RING: usize = 250;
/// Balancing ends after this many moves without a gain, or fewer on a small map.
const MAX_IDLE_MOVES: usize = 1_000;

#[derive(Default)]
pub struct Balance {
    /// The cells of the move under way, and their domains before it. Empty between moves.
    cells: Vec<usize>,
    domains: Vec<u64>,
    /// How far off the counts were before the move.
    shortfall: usize,
    idle_moves: usize,
}

impl Balance {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.shortfall = 0;
        self.idle_moves = 0;
    }
}

impl Solver {
    /// Judges a map that is whole. `Ok(true)` if the search is to go on, as the counts are not yet met.
    pub(super) fn balance(&mut self) -> Result<bool, Status> {
        if !self.wave.is_balancing {
            return Ok(false);
        }
        let shortfall = self.watchers.shortfall().unwrap_or(0);
        if shortfall == 0 {
            self.wave.is_balancing = false;
            return Ok(false);
        }
        if shortfall > self.balance.shortfall && self.undo_move() {
            return Ok(true);
        }
        self.balance.cells.clear();
        self.balance.idle_moves = if shortfall < self.balance.shortfall { 0 } else { self.balance.idle_moves + 1 };
        self.balance.shortfall = shortfall;
        if !self.check_budget()? {
            return Ok(true);
        }
        if self.balance.idle_moves > MAX_IDLE_MOVES.min(4 * self.wave.cell_count()) {
            self.begin_next(Tactic::Backtrack)?;
            return Ok(true);
        }
        self.begin_move();
        Ok(true)
    }

    fn begin_move(&mut self) {
        let middle = self.random.below(self.wave.cell_count());
        let radius = 1 + self.random.below(MIN_REACH + self.balance.idle_moves / IDLE_MOVES_PER_RING);
        let Balance { cells, domains, .. } = &mut self.balance;
        cells.extend(self.wave.layout.cells.around(middle, radius));
        self.watchers.add_twins(&self.wave, cells);
        cells.retain(|&cell| !bits::is_empty(self.wave.domain(cell)));
        domains.clear();
        for &cell in cells.iter() {
            domains.extend_from_slice(self.wave.domain(cell));
        }
        self.wave.lenient = true;
        self.repair.reopen_cells(&mut self.wave, &self.plan.start, cells);
    }

    /// Puts back the cells of the move under way. False if there is none.
    pub(super) fn undo_move(&mut self) -> bool {
        if self.balance.cells.is_empty() {
            return false;
        }
        self.wave.queue.clear();
        let domains = self.balance.domains.chunks_exact(self.wave.words);
        for (cell, domain) in self.balance.cells.drain(..).zip(domains) {
            self.wave.restore(cell, domain);
        }
        true
    }
}
