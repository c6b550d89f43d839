//! The order in which `auto` tries its tactics, and when it moves on to the next.

use super::recover::Attempt;
use super::{Solver, Tactic};
use crate::{Recover, bits};

/// How many repairs in one place end an attempt of the first round, and how many more in each later one.
const PATIENCE: u32 = 10;
const PATIENCE_PER_ROUND: u32 = 12;
/// How many end a gentle sweep, at most. A shorter seam gets fewer.
const GENTLE_MAX_HEAT: usize = 200;
/// Between rounds, backtracking gets the steps spent so far divided by this.
const BACKTRACK_DIVISOR: u64 = 8;
/// How many cells tell how much of the map is decided.
const SAMPLED_CELLS: usize = 251;

impl Solver {
    /// Under `auto`, the attempt to make next if this one has stopped paying.
    pub(super) fn change_of_tactic(&self, dead: usize, by_constraint: bool) -> Option<Attempt> {
        if self.plan.problem().search.recover != Recover::Auto {
            return None;
        }
        let attempt = self.attempt;
        let spent = self.wave.steps - attempt.first_step;
        let overheated = |times: u32| {
            u32::from(self.repair.heat(dead))
                >= (times * (PATIENCE + PATIENCE_PER_ROUND * attempt.round)).min(u8::MAX.into())
        };
        match attempt.tactic {
            // Failing at once is the mark of rules with no solution, which takes little to prove.
            Tactic::Repair if attempt.number == 0 && self.wave.decisions == 1 => Some(attempt.then(Tactic::Backtrack)),
            // More repairs are worth it where a sweep would have a seam to close, or much to make again.
            Tactic::Repair if overheated(1) && !overheated(2) && (self.wraps() || self.is_mostly_decided()) => None,
            // A sweep cures holes in the rules, and is seldom what a constraint needs.
            Tactic::Repair if overheated(1) && by_constraint && attempt.round.is_multiple_of(2) => {
                Some(attempt.then(Tactic::Backtrack))
            }
            Tactic::Repair if overheated(1) => Some(attempt.then(Tactic::Sweep)),
            Tactic::Sweep if self.is_gentle_sweep() => {
                let max_heat = (self.wave.cell_count().isqrt() * 3 / 2).clamp(2 * PATIENCE as usize, GENTLE_MAX_HEAT);
                (usize::from(self.repair.heat(dead)) >= max_heat).then(|| attempt.then(Tactic::Backtrack))
            }
            // The larger the map, the more there is to lose by starting again.
            Tactic::Sweep if overheated(2 + self.wave.cell_count().isqrt() as u32 / 200) => {
                Some(attempt.then(Tactic::Backtrack))
            }
            Tactic::Backtrack
                if spent > attempt.first_step / BACKTRACK_DIVISOR + 4 * self.wave.cell_count() as u64 + 10_000 =>
            {
                Some(attempt.next_round())
            }
            _ => None,
        }
    }

    fn wraps(&self) -> bool {
        self.wave.layout.cells.wrap().contains(&true)
    }

    /// An estimate, from a few evenly spaced cells.
    fn is_mostly_decided(&self) -> bool {
        let cells = (0..self.wave.cell_count()).step_by(self.wave.cell_count().div_ceil(SAMPLED_CELLS));
        let decided = cells.clone().filter(|&cell| bits::count(self.wave.domain(cell)) <= 1).count();
        2 * decided > cells.len()
    }

    /// Whether this is a sweep that keeps its boxes small and never goes back. Where a map wraps,
    /// the last rows must meet the first, and many small repairs along that seam are what closes it.
    pub(super) fn is_gentle_sweep(&self) -> bool {
        self.attempt.tactic == Tactic::Sweep && self.wraps() && self.attempt.round % 3 < 2
    }
}
