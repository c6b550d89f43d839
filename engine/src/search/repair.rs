//! Repair: take back the decision that failed. If that does not help, reopen the cells around the
//! dead one, further each time that the same place fails.
//!
//! Cells go back to what they were before the attempt's first decision, so no limit is ever undone.
//! Cells outside keep their bans, which can only leave out maps and never lets in a wrong one.

use super::watch::Watchers;
use crate::start::Start;
use crate::{Wave, bits};

/// How many decisions an attempt may take back that were made at one cell, or killed it.
const MAX_RETRACTIONS: u8 = 6;

#[derive(Default)]
pub struct Repair {
    /// How many repairs have covered each cell. Empty until the attempt's first.
    heat: Vec<u8>,
    /// The domains to go back to, where they are narrower than the plan's. Otherwise empty.
    floor: Vec<u64>,
    reopened: Vec<usize>,
    /// How many retractions each cell has had a part in. Empty until the attempt's first.
    retractions: Vec<u8>,
    /// How many decisions the job had made at the last dead cell.
    decisions: u64,
}

impl Repair {
    pub fn start(&mut self, floor: Option<&Wave>, decisions: u64) {
        self.decisions = decisions;
        self.retractions.clear();
        self.heat.clear();
        self.floor.clear();
        self.floor.extend_from_slice(floor.map_or(&[], Wave::all_domains));
    }

    /// What the cell could be before the attempt's first decision.
    pub fn floor<'a>(&'a self, start: &'a Start, cell: usize, words: usize) -> &'a [u64] {
        if self.floor.is_empty() { start.domain(cell) } else { &self.floor[cell * words..][..words] }
    }

    /// How many repairs have covered the cell.
    pub fn heat(&self, cell: usize) -> u8 {
        self.heat.get(cell).copied().unwrap_or(0)
    }

    /// The lowest cell that the last repair reopened.
    pub fn first_reopened(&self) -> usize {
        self.reopened.iter().copied().min().unwrap_or(0)
    }

    /// Takes back the last decision and bans its value, if that is what failed and neither its cell nor
    /// the dead one has failed too often. False if it did nothing.
    pub fn retract(&mut self, wave: &mut Wave, start: &Start, watchers: &Watchers, dead: usize) -> bool {
        let follows_decision = std::mem::replace(&mut self.decisions, wave.decisions) != wave.decisions;
        let cell = wave.last_decided;
        self.retractions.resize(wave.cell_count(), 0);
        if !follows_decision || self.retractions[cell].max(self.retractions[dead]) >= MAX_RETRACTIONS {
            return false;
        }
        self.retractions[cell] += 1;
        self.retractions[dead] += u8::from(dead != cell);
        self.list_touched(wave);
        self.reopened.push(cell);
        self.restore(wave, start, watchers);
        let words = wave.words;
        wave.domains[cell * words..][..words].copy_from_slice(&wave.passed_over);
        true
    }

    /// Reopens a box round the dead cell, which is a ring wider for every so many repairs there.
    pub fn reopen(&mut self, wave: &mut Wave, start: &Start, watchers: &Watchers, dead: usize, repairs_per_ring: u8) {
        self.heat.resize(wave.cell_count(), 0);
        let heat = self.heat[dead].saturating_add(1);
        let radius = 2 + usize::from(heat / repairs_per_ring);
        let grid = wave.layout.cells;

        // The box, and the undecided cells near it, whose bans came from inside it.
        self.list_touched(wave);
        self.reopened.extend(grid.around(dead, 2 * radius).filter(|&cell| bits::count(wave.domain(cell)) > 1));
        for cell in grid.around(dead, radius) {
            self.heat[cell] = self.heat[cell].max(heat);
            self.reopened.push(cell);
        }
        self.restore(wave, start, watchers);
    }

    /// Lists all that the failed propagation narrowed.
    fn list_touched(&mut self, wave: &Wave) {
        self.reopened.clear();
        self.reopened.extend(wave.queue.recent());
        wave.list_unqueued(&wave.queue.cells[..wave.queue.head], |cell| self.reopened.push(cell));
    }

    /// Reopens the listed cells, and those that constraints tie to them.
    fn restore(&mut self, wave: &mut Wave, start: &Start, watchers: &Watchers) {
        watchers.add_twins(wave, &mut self.reopened);
        self.reopen_cells(wave, start, &self.reopened);
    }

    /// Gives cells their floors, and drops all else from the queue.
    pub fn reopen_cells(&self, wave: &mut Wave, start: &Start, cells: &[usize]) {
        wave.queue.clear();
        cells.iter().for_each(|&cell| wave.domain_mut(cell).fill(0));
        // The rim goes first, while the reopened cells look inert, so that they are narrowed by it
        // before they are revised.
        for &cell in cells {
            (0..wave.tables.directions).for_each(|direction| wave.refresh(wave.neighbour(cell, direction)));
        }
        cells.iter().for_each(|&cell| wave.restore(cell, self.floor(start, cell, wave.words)));
    }
}
