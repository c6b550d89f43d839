//! The undo trail: each domain as it was before it changed, with a mark at every decision.
//!
//! Invariant: `recorded` holds each cell's domain as of its last entry, so the propagation loop need
//! only say which cells changed.
//!
//! The trail is bounded: when it is full it forgets its older half, whose decisions then stand.

use crate::limits::MAX_TRAIL_BYTES;
use crate::{Wave, bits};

/// How many cells at which decisions failed are remembered.
const SUSPECTS: usize = 16;
/// The bytes of an entry besides its domain, and of a level. Fixed, so that all platforms forget alike.
const ENTRY_BYTES: usize = 4;
const LEVEL_BYTES: usize = 24;

struct Level {
    entries: usize,
    cell: usize,
    value: usize,
}

#[derive(Default)]
pub struct Trail {
    recorded: Vec<u64>,
    cells: Vec<u32>,
    domains: Vec<u64>,
    levels: Vec<Level>,
    /// Cells at which a decision failed, the latest last.
    suspects: Vec<usize>,
    /// Whether nothing has been undone since the last decision.
    just_decided: bool,
    /// Whether some decisions can no longer be undone, so that running out of them proves nothing.
    pub has_forgotten: bool,
}

impl Trail {
    pub fn start(&mut self, wave: &Wave) {
        self.recorded.clear();
        self.recorded.extend_from_slice(wave.all_domains());
        self.cells.clear();
        self.domains.clear();
        self.levels.clear();
        self.suspects.clear();
        self.has_forgotten = false;
    }

    pub fn open_level(&mut self, cell: usize, value: usize) {
        let bytes = ENTRY_BYTES * self.cells.len() + 8 * self.domains.len() + LEVEL_BYTES * self.levels.len();
        if bytes > MAX_TRAIL_BYTES {
            self.forget_older_half();
        }
        self.levels.push(Level { entries: self.cells.len(), cell, value });
        self.just_decided = true;
    }

    fn forget_older_half(&mut self) {
        let words = self.domains.len() / self.cells.len().max(1);
        let levels = self.levels.partition_point(|level| level.entries < self.cells.len() / 2);
        let entries = self.levels.get(levels).map_or(self.cells.len(), |level| level.entries);
        self.levels.drain(..levels);
        self.cells.drain(..entries);
        self.domains.drain(..entries * words);
        for level in &mut self.levels {
            level.entries -= entries;
        }
        self.has_forgotten |= levels > 0;
    }

    /// The cell to decide next, if a failure is still unresolved. Going back there at once passes
    /// quickly over the decisions that had nothing to do with it.
    pub fn suspect(&self, wave: &Wave) -> Option<usize> {
        self.suspects.iter().rev().copied().find(|&cell| bits::count(wave.domain(cell)) > 1)
    }

    pub fn record(&mut self, wave: &Wave, cells: impl Iterator<Item = usize>) {
        for cell in cells {
            let (before, now) = (&mut self.recorded[cell * wave.words..][..wave.words], wave.domain(cell));
            if !bits::equal(before, now) {
                self.cells.push(cell as u32);
                for (before, now) in before.iter_mut().zip(now) {
                    self.domains.push(std::mem::replace(before, *now));
                }
            }
        }
    }

    /// Undoes the last decision and bans its value. False if there is no decision left to undo.
    pub fn backtrack(&mut self, wave: &mut Wave) -> bool {
        let Some(level) = self.levels.pop() else { return false };
        if std::mem::take(&mut self.just_decided) {
            self.suspects.retain(|&cell| cell != level.cell);
            self.suspects.drain(..self.suspects.len().saturating_sub(SUSPECTS - 1));
            self.suspects.push(level.cell);
        }
        self.record(wave, wave.queue.pending());
        let entries =
            self.cells[level.entries..].iter().zip(self.domains[level.entries * wave.words..].chunks_exact(wave.words));
        for (&cell, domain) in entries.rev() {
            self.recorded[cell as usize * wave.words..][..wave.words].copy_from_slice(domain);
            wave.restore(cell as usize, domain);
        }
        self.cells.truncate(level.entries);
        self.domains.truncate(level.entries * wave.words);
        bits::remove(wave.domain_mut(level.cell), level.value);
        wave.queue.push(level.cell);
        true
    }
}
