//! A job from its seed to its outcome: observe, propagate, recover.

mod balance;
mod ladder;
mod observe;
mod recover;
mod repair;
mod rewrite;
mod trail;
mod watch;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::choice::LeastUsed;
use crate::constraints::Conflict;
use crate::propagate::Stop;
use crate::{CellOrder, Map, Pick, Picker, Plan, Propagation, Random, TileMask, Wave};
use balance::Balance;
use recover::Attempt;
pub use recover::Tactic;
use repair::Repair;
use trail::Trail;
use watch::Watchers;

/// How a job ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// There is a map.
    #[default]
    Solved,
    /// A cell died or a constraint failed, and the job was not allowed to recover.
    Contradiction,
    /// The budget ran out, or a filler or a narrow mask spoiled the proof. A map may still exist.
    GaveUp,
    /// It was proved that no map exists, for any seed.
    Impossible,
}

impl Status {
    /// The name used in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::Contradiction => "contradiction",
            Self::GaveUp => "gave_up",
            Self::Impossible => "impossible",
        }
    }
}

/// How a job ended, and what it took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Outcome {
    /// How it ended.
    pub status: Status,
    /// How many contradictions it met.
    pub contradictions: u64,
    /// How many cells it chose a value for.
    pub decisions: u64,
    /// How many cell revisions it spent.
    pub steps: u64,
    /// The site of its first contradiction. If it fell back to full propagation, the first after that.
    pub dead_site: Option<usize>,
    /// How it last recovered from a contradiction: [`Tactic::Stop`] if it never did.
    pub tactic: Tactic,
    /// How it propagated in the end: a lazy job may have fallen back to full propagation.
    pub propagation: Propagation,
    /// How many sites of the map hold the filler.
    pub filled: usize,
}

/// Something that went wrong in an attempt.
enum Trouble {
    Dead(usize),
    Conflict(Conflict),
}

/// Solves one job after another of a plan, on one thread, reusing its memory.
pub struct Solver {
    plan: Arc<Plan>,
    wave: Wave,
    map: Map,
    seed: u64,
    random: Random,
    outcome: Outcome,
    /// The first contradiction of a job that has since begun again with full propagation.
    lazy_dead_site: Option<usize>,
    finished: bool,
    attempt: Attempt,
    /// Limits of this job alone.
    given: Vec<(usize, Arc<TileMask>)>,
    watchers: Watchers,
    order: Option<Box<dyn CellOrder>>,
    picker: Option<Box<dyn Picker>>,
    trail: Trail,
    repair: Repair,
    balance: Balance,
}

impl Solver {
    /// A solver for the plan.
    pub fn new(plan: Arc<Plan>) -> Self {
        let problem = plan.problem();
        let least_used = || (problem.search.pick == Pick::LeastUsed).then(|| LeastUsed::default().fork());
        let mut solver = Self {
            wave: Wave::new(
                problem.rules.clone(),
                problem.void.as_ref(),
                &problem.fixed,
                problem.search.filler,
                plan.layout.clone(),
                plan.tables.clone(),
                plan.tour.clone(),
            ),
            map: Map::default(),
            seed: 0,
            random: Random::new(0, 0),
            outcome: Outcome { status: Status::GaveUp, ..Outcome::default() },
            lazy_dead_site: None,
            finished: true,
            attempt: Attempt::default(),
            given: Vec::new(),
            watchers: Watchers::new(&plan),
            order: problem.order.as_ref().map(|order| order.fork()),
            picker: problem.picker.as_ref().map(|picker| picker.fork()).or_else(least_used),
            trail: Trail::default(),
            repair: Repair::default(),
            balance: Balance::default(),
            plan,
        };
        solver.map.size = solver.wave.grid().size();
        solver
    }

    /// The plan being solved.
    pub fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// The map of the last job that was solved.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Trades the map of the last job that was solved for another, whose memory is then reused.
    pub fn swap_map(&mut self, map: &mut Map) {
        std::mem::swap(&mut self.map, map);
    }

    /// The wave as it stands: between calls of [`Self::advance`], or as the last job left it.
    pub fn wave(&self) -> &Wave {
        &self.wave
    }

    /// Trades the picker for another, which is not started. `None` stands for the weighted draw.
    pub fn swap_picker(&mut self, picker: &mut Option<Box<dyn Picker>>) {
        std::mem::swap(&mut self.picker, picker);
    }

    /// Runs a job to its end.
    pub fn solve(&mut self, seed: u64) -> Outcome {
        self.solve_given(seed, [])
    }

    /// Runs a job in which some sites are limited to some tiles, besides the plan's own limits.
    /// [`Status::Impossible`] then speaks of these limits, which admit no tile of weight 0.
    ///
    /// # Panics
    /// If a site lies outside the grid.
    pub fn solve_given(&mut self, seed: u64, given: impl IntoIterator<Item = (usize, Arc<TileMask>)>) -> Outcome {
        self.start_given(seed, given);
        loop {
            if let Some(outcome) = self.advance(u64::MAX) {
                return outcome;
            }
        }
    }

    /// Begins a job, to be run by [`Self::advance`].
    pub fn start(&mut self, seed: u64) {
        self.start_given(seed, []);
    }

    /// Begins a job with limits of its own, as in [`Self::solve_given`].
    pub fn start_given(&mut self, seed: u64, given: impl IntoIterator<Item = (usize, Arc<TileMask>)>) {
        self.given.clear();
        self.given.extend(given);
        assert!(self.given.iter().all(|(site, _)| *site < self.wave.grid().sites()), "a site lies outside the grid");
        (self.seed, self.outcome, self.finished) = (seed, Outcome::default(), false);
        self.lazy_dead_site = None;
        (self.wave.steps, self.wave.decisions) = (0, 0);
        if let Err(status) = self.begin(Attempt::first(&self.plan)) {
            self.finish(status);
        }
    }

    /// Makes up to `decisions` decisions, stopping early after a recovery, and returns the outcome
    /// if the job has ended. How a job is cut into calls never changes it.
    pub fn advance(&mut self, decisions: u64) -> Option<Outcome> {
        let last = self.decisions().saturating_add(decisions);
        while !self.finished {
            match self.observe(last - self.decisions()) {
                Ok(Stop::Done) if self.widen_sweep() => {}
                Ok(Stop::Done) => match self.balance() {
                    Ok(true) => {}
                    Ok(false) => self.finish(Status::Solved),
                    Err(status) => self.finish(status),
                },
                Ok(_) => return None,
                Err(_) if self.undo_move() => {}
                Err(trouble) => match self.recover(trouble) {
                    Ok(()) => return None,
                    Err(status) => self.finish(status),
                },
            }
        }
        Some(self.outcome)
    }

    /// How many decisions the job has made, with those before it fell back to full propagation.
    fn decisions(&self) -> u64 {
        self.outcome.decisions + self.wave.decisions
    }

    fn finish(&mut self, status: Status) {
        if status == Status::Solved {
            self.outcome.filled = self.wave.decode(&mut self.map);
        }
        self.outcome.status = status;
        self.outcome.propagation = self.attempt.propagation();
        self.outcome.decisions += self.wave.decisions;
        self.outcome.steps += self.wave.steps;
        self.outcome.dead_site = self.outcome.dead_site.or(self.lazy_dead_site.take());
        self.finished = true;
    }
}
