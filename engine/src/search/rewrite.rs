//! Changing the cells of a solved job, so that its constraints can judge the result.

use rustc_hash::FxHashSet;

use super::Solver;
use crate::bits;

impl Solver {
    /// What the cell could be before the job's first decision.
    pub(crate) fn floor(&self, cell: usize) -> &[u64] {
        self.repair.floor(&self.plan.start, cell, self.wave.words)
    }

    pub(crate) fn has_constraints(&self) -> bool {
        self.watchers.has_constraints()
    }

    /// The cells, other than these, that constraints tie to them.
    pub(crate) fn twins_of(&self, cells: &[usize]) -> Vec<usize> {
        let mut twins = cells.to_vec();
        self.watchers.add_twins(&self.wave, &mut twins);
        let mut twins = twins.split_off(cells.len());
        if !twins.is_empty() {
            let own: FxHashSet<usize> = cells.iter().copied().collect();
            twins.sort_unstable();
            twins.dedup();
            twins.retain(|twin| !own.contains(twin) && !bits::is_empty(self.wave.domain(*twin)));
        }
        twins
    }

    /// Gives cells other values and reopens others, and says whether the rules and constraints
    /// accept that. If not, the caller must write back the old values of these cells, and of the
    /// neighbours of those that were reopened.
    pub(crate) fn rewrite(&mut self, values: impl Iterator<Item = (usize, usize)>, reopened: &[usize]) -> bool {
        self.attempt.drop_trail();
        self.wave.lenient = true;
        self.wave.queue.clear();
        for (cell, value) in values {
            bits::assign(self.wave.domain_mut(cell), value);
            self.wave.refresh(cell);
        }
        for &cell in reopened {
            for direction in 0..self.wave.tables.directions {
                self.wave.refresh(self.wave.neighbour(cell, direction));
            }
            self.wave.restore(cell, self.repair.floor(&self.plan.start, cell, self.wave.words));
        }
        let is_accepted = self.settle().is_ok();
        if is_accepted {
            self.watchers.decided();
        }
        is_accepted
    }
}
