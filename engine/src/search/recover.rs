//! What follows a contradiction: the recovery modes.

use serde::{Deserialize, Serialize};

use super::{Solver, Status, Trouble};
use crate::lazy::{self, Backoff};
use crate::{Heuristic, Plan, Propagation, Random, Recover, bits};

/// Rows in the band that a sweep decides before it admits more.
const SWEEP_ROWS: usize = 2;
/// After this many repairs in one place, a sweep covers the reopened rows again.
const SWEEP_BACK_HEAT: u8 = 16;

/// Under `auto`, lazy attempts may spend the budget divided by this, before the job that has all of it.
const LAZY_BUDGET_DIVISOR: u64 = 4;

/// Under `auto`, an attempt that needs this many repairs leaves its counts to balancing.
const REPAIRS_BEFORE_BALANCING: u64 = 32;

/// A box grows by a ring after this many repairs in one place.
const REPAIRS_PER_RING: u8 = 2;
/// The same for a gentle sweep.
const GENTLE_REPAIRS_PER_RING: u8 = 8;

/// How one attempt deals with contradictions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tactic {
    /// It does not recover.
    #[default]
    Stop,
    /// It reopens the cells round the dead one.
    Repair,
    /// Repair, with the order narrowed to an advancing band, which encloses no holes.
    Sweep,
    /// It undoes decisions.
    Backtrack,
    /// It begins again.
    Restart,
}

impl Tactic {
    /// Every tactic.
    pub const ALL: [Self; 5] = [Self::Stop, Self::Repair, Self::Sweep, Self::Backtrack, Self::Restart];

    /// The name used in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stop => "none",
            Self::Repair => "repair",
            Self::Sweep => "sweep",
            Self::Backtrack => "backtrack",
            Self::Restart => "restart",
        }
    }
}

/// One pass over the grid, from the plan's start.
#[derive(Debug, Clone, Copy, Default)]
pub struct Attempt {
    /// Counted from 0 in each job. It picks the random stream.
    pub number: u64,
    pub tactic: Tactic,
    /// How many times `auto` has been through its tactics. Each round is more patient.
    pub round: u32,
    /// How many more conflicts that are not firm the job will heed, before it lets poor maps pass.
    refusals: usize,
    /// Whether this attempt has left out maps that are valid, so that it can prove nothing.
    pruned: bool,
    pub first_step: u64,
    /// How many contradictions it has repaired.
    repairs: u64,
    pub backoff: Backoff,
    /// While propagation is lazy, the most values that a narrowed cell may have and still be queued.
    lazy_threshold: Option<u32>,
}

impl Attempt {
    pub fn first(plan: &Plan) -> Self {
        let tactic = match plan.problem().search.recover {
            Recover::None => Tactic::Stop,
            Recover::Restart => Tactic::Restart,
            Recover::Backtrack => Tactic::Backtrack,
            Recover::Repair | Recover::Auto => Tactic::Repair,
        };
        let refusals = 200 + plan.layout.cells.sites() / 16;
        Self { tactic, refusals, lazy_threshold: plan.lazy_threshold, ..Self::default() }
    }

    pub fn propagation(&self) -> Propagation {
        if self.lazy_threshold.is_some() { Propagation::Lazy } else { Propagation::Full }
    }

    pub fn keeps_trail(&self) -> bool {
        self.tactic == Tactic::Backtrack
    }

    /// Stops recording, once the search is over.
    pub fn drop_trail(&mut self) {
        self.tactic = Tactic::Stop;
    }

    pub fn next_round(self) -> Self {
        Self { round: self.round + 1, ..self.then(Tactic::Repair) }
    }

    /// The next attempt, which is less lazy.
    pub fn then(self, tactic: Tactic) -> Self {
        let lazy_threshold = self.lazy_threshold.map(lazy::raised);
        Self { number: self.number + 1, tactic, pruned: false, lazy_threshold, ..self }
    }
}

impl Solver {
    /// Begins an attempt, and brings the wave to where the first decision is due.
    pub(super) fn begin(&mut self, attempt: Attempt) -> Result<(), Status> {
        let cells = self.wave.cell_count();
        let sweeps = attempt.tactic == Tactic::Sweep;
        self.attempt = Attempt {
            tactic: Tactic::Stop,
            first_step: self.wave.steps,
            repairs: 0,
            backoff: Backoff::new(&self.wave),
            ..attempt
        };
        self.random = Random::new(self.seed, attempt.number);
        let heuristic = self.plan.problem().search.heuristic;
        // A random order encloses holes even within a band, so its sweep goes cell by cell.
        let ranked = if sweeps { heuristic != Heuristic::Random } else { heuristic.is_ranked() };
        self.wave.reset(self.plan.start.runs(), ranked, if sweeps { 0 } else { cells });
        self.wave.logging = self.watchers.any();
        // What the limits force is no choice of the search, however poor it is.
        self.wave.lenient = true;
        self.wave.lazy_threshold = None;
        self.wave.is_balancing = false;
        self.balance.clear();
        self.watchers.decided();

        let narrowed = self.watchers.any() || !self.given.is_empty();
        if let Some(cell) = self.plan.start.dead {
            self.count(self.wave.layout.site_of(cell));
            return Err(self.exhausted());
        }
        if narrowed && let Err(site) = self.narrow_before_deciding() {
            self.count(site);
            return Err(self.exhausted());
        }

        (self.attempt.tactic, self.wave.lenient) = (attempt.tactic, attempt.refusals == 0);
        self.wave.lazy_threshold = attempt.lazy_threshold;
        self.order.iter_mut().for_each(|order| order.start(&self.wave));
        self.picker.iter_mut().for_each(|picker| picker.start(self.wave.rules()));
        self.repair.start(narrowed.then_some(&self.wave), self.wave.decisions);
        if self.attempt.keeps_trail() {
            self.wave.logging = true;
            self.trail.start(&self.wave);
        }
        Ok(())
    }

    /// Applies the job's own limits and starts the constraints. Fails with a site.
    fn narrow_before_deciding(&mut self) -> Result<(), usize> {
        // All are applied even after one fails, so that the wave shows what the job was given.
        let mut first_conflict = None;
        for (site, tiles) in &self.given {
            if let Err(conflict) = self.wave.keep(*site, tiles) {
                first_conflict.get_or_insert(conflict.site);
            }
        }
        if let Some(site) = first_conflict {
            return Err(site);
        }
        for index in 0.. {
            while let Err(cell) = self.wave.propagate() {
                self.fill(cell).then_some(()).ok_or(self.wave.layout.site_of(cell))?;
            }
            self.watchers.note(&self.wave);
            self.wave.log.clear();
            match self.watchers.start(index, &mut self.wave) {
                Some(started) => started.map_err(|conflict| conflict.site)?,
                None => break,
            }
        }
        while let Err(trouble) = self.settle() {
            match trouble {
                Trouble::Dead(cell) if self.fill(cell) => {}
                Trouble::Dead(cell) => return Err(self.wave.layout.site_of(cell)),
                Trouble::Conflict(conflict) => return Err(conflict.site),
            }
        }
        Ok(())
    }

    /// Deals with a contradiction so that the search can go on, or says how the job ends.
    pub(super) fn recover(&mut self, trouble: Trouble) -> Result<(), Status> {
        let (site, conflict) = match trouble {
            Trouble::Dead(cell) if self.fill(cell) => return Ok(()),
            Trouble::Dead(cell) => (self.wave.layout.site_of(cell), None),
            Trouble::Conflict(conflict) => (conflict.site, Some(conflict)),
        };
        self.count(site);
        if conflict.as_ref().is_some_and(|conflict| !conflict.firm) {
            self.attempt.pruned = true;
            self.attempt.refusals = self.attempt.refusals.saturating_sub(1);
            self.wave.lenient = self.attempt.refusals == 0;
        }
        let (cell, _) = self.wave.layout.place(site);
        let attempt = self.attempt;
        if attempt.tactic == Tactic::Stop {
            return Err(Status::Contradiction);
        }
        if !self.check_budget()? {
            return Ok(());
        }
        if let Some(next) = self.change_of_tactic(cell, conflict.is_some()) {
            self.outcome.tactic = next.tactic;
            return self.begin(next);
        }
        self.outcome.tactic = attempt.tactic;
        match attempt.tactic {
            Tactic::Stop | Tactic::Restart => self.begin(attempt.then(Tactic::Restart)),
            Tactic::Backtrack if self.trail.backtrack(&mut self.wave) => Ok(()),
            Tactic::Backtrack if attempt.pruned || self.trail.has_forgotten => {
                self.begin(Attempt { refusals: 0, ..attempt.then(Tactic::Backtrack) })
            }
            Tactic::Backtrack => Err(self.exhausted()),
            Tactic::Repair | Tactic::Sweep => {
                self.attempt.repairs += 1;
                if self.attempt.repairs == REPAIRS_BEFORE_BALANCING
                    && self.plan.problem().search.recover == Recover::Auto
                {
                    self.wave.is_balancing = self.watchers.shortfall().is_some();
                }
                self.attempt.backoff.note_contradiction(&mut self.wave);
                if conflict.is_none() && self.repair.retract(&mut self.wave, &self.plan.start, &self.watchers, cell) {
                    return Ok(());
                }
                let is_gentle = self.is_gentle_sweep();
                let repairs_per_ring = if is_gentle { GENTLE_REPAIRS_PER_RING } else { REPAIRS_PER_RING };
                self.repair.reopen(&mut self.wave, &self.plan.start, &self.watchers, cell, repairs_per_ring);
                // A large box would enclose holes of its own, so the sweep goes back to its top.
                if attempt.tactic == Tactic::Sweep && !is_gentle && self.repair.heat(cell) >= SWEEP_BACK_HEAT {
                    let width = self.wave.layout.cells.size()[0];
                    self.wave.agenda.horizon =
                        self.wave.agenda.horizon.min(self.repair.first_reopened() / width * width);
                }
                if let Some(mend) = conflict.and_then(|conflict| conflict.mend) {
                    // Advice only: if no such tile can stand there, the search goes on without it.
                    if self.wave.propagate().map_err(|cell| self.wave.queue.push(cell)).is_ok() {
                        self.wave.keep(site, &mend).ok();
                    }
                }
                Ok(())
            }
        }
    }

    /// Whether the attempt may go on. If not, either the job ends or it has begun again with full propagation.
    pub(super) fn check_budget(&mut self) -> Result<bool, Status> {
        let is_auto = self.plan.problem().search.recover == Recover::Auto;
        if is_auto
            && self.attempt.lazy_threshold.is_some()
            && self.wave.steps > self.plan.budget() / LAZY_BUDGET_DIVISOR
        {
            self.begin_full_job()?;
            return Ok(false);
        }
        if self.wave.steps > self.plan.budget() { Err(Status::GaveUp) } else { Ok(true) }
    }

    pub(super) fn begin_next(&mut self, tactic: Tactic) -> Result<(), Status> {
        self.outcome.tactic = tactic;
        self.begin(self.attempt.then(tactic))
    }

    /// Gives up on lazy propagation. From here on the job is the one that full propagation makes of
    /// this seed, so it solves whatever that solves, and fails where that fails.
    fn begin_full_job(&mut self) -> Result<(), Status> {
        self.outcome.steps = std::mem::take(&mut self.wave.steps);
        self.outcome.decisions = std::mem::take(&mut self.wave.decisions);
        self.lazy_dead_site = self.outcome.dead_site.take();
        self.outcome.tactic = Tactic::Restart;
        self.begin(Attempt { lazy_threshold: None, ..Attempt::first(&self.plan) })
    }

    /// Admits the next band of a sweep. False when no cell is left outside.
    pub(super) fn widen_sweep(&mut self) -> bool {
        let (admitted, cells) = (self.wave.agenda.horizon, self.wave.cell_count());
        self.wave.agenda.horizon = cells.min(admitted + SWEEP_ROWS * self.wave.layout.cells.size()[0]);
        for cell in admitted..self.wave.agenda.horizon {
            if bits::count(self.wave.domain(cell)) > 1 {
                self.wave.queue.push(cell);
            }
        }
        self.wave.spend((self.wave.agenda.horizon - admitted) / 8);
        admitted < cells
    }

    /// Leaves a dead cell to the filler, if there is one and no limit forbids it there.
    fn fill(&mut self, cell: usize) -> bool {
        let Some(filler) = self.plan.problem().search.filler else { return false };
        let forbidden =
            self.given.iter().any(|(site, tiles)| self.wave.layout.place(*site).0 == cell && !tiles.contains(filler));
        let fills = self.plan.start.may_fill(cell) && !forbidden;
        if fills {
            self.count(self.wave.layout.site_of(cell));
        }
        fills
    }

    /// The status when nothing is left to try.
    fn exhausted(&self) -> Status {
        if self.plan.is_exact() { Status::Impossible } else { Status::GaveUp }
    }

    fn count(&mut self, site: usize) {
        self.outcome.contradictions += 1;
        self.outcome.dead_site.get_or_insert(site);
    }
}
