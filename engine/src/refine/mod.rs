//! Refinement: improving a solved map by many small changes, each of which leaves a valid map.
//!
//! A step plants a value somewhere and solves again the patch that it disturbs. The patch is kept
//! if the [`Cost`]s fall, or rise by less than a temperature that drops as the work goes on
//! (simulated annealing). Work is counted in cells, never timed, so a seed always gives one map.

mod costs;
mod editor;
mod examples;
mod moves;
mod patch;
mod stretch;

pub use costs::{Cost, Resemblance};
pub use editor::Change;
pub use examples::Examples;
pub use stretch::Stretched;

use std::sync::Arc;

use crate::{Map, Random, Solver};
use editor::Editor;
use moves::Moves;

/// The temperature at the start and at the end, in units of cost. A missing rare tile costs about 1.
const TEMPERATURES: [f64; 2] = [2.0, 0.1];
/// The temperature and the costs' schedules move on this many times.
const STAGES: u64 = 64;
/// What a proposal counts for, apart from the cells that it visits.
const WORK_PER_PROPOSAL: u64 = 2;

/// The refinement of one map.
pub struct Refinement {
    editor: Editor,
    moves: Moves,
    costs: Vec<Box<dyn Cost>>,
    random: Random,
    budget: u64,
    stage: Option<u64>,
    temperature: f64,
}

impl Refinement {
    /// Begins on the map that `solver` has just solved. Values are proposed in proportion to
    /// `weights`, and in pieces copied from `examples`. It ends after `budget` units of work, of
    /// which one is about a cell decided or scored.
    pub fn new(
        solver: &Solver,
        weights: &[f64],
        examples: Arc<Examples>,
        costs: Vec<Box<dyn Cost>>,
        budget: u64,
        random: Random,
    ) -> Self {
        let editor = Editor::new(solver);
        let moves = Moves::new(&editor, weights, examples);
        Self { editor, moves, costs, random, budget, stage: None, temperature: 0.0 }
    }

    /// The map so far. It keeps the rules, limits and constraints of the solver's plan.
    pub fn map(&self) -> &Map {
        self.editor.map()
    }

    /// The work done so far.
    pub fn work(&self) -> u64 {
        self.editor.work
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.work().min(self.budget) as f64 / self.budget.max(1) as f64
    }

    /// Does about this much work, and says whether the refinement has ended. How it is cut into
    /// calls never changes the map. `solver` checks the constraints, so it must be the one that
    /// this began on, and must have run no other job since.
    pub fn advance(&mut self, solver: &mut Solver, work: u64) -> bool {
        let pause = self.work().saturating_add(work).min(self.budget);
        while self.work() < pause {
            self.cool();
            let cell = self.random.below(self.editor.values.len());
            self.step(solver, cell, None);
        }
        self.work() >= self.budget
    }

    /// Tries one more change, near a position and under one more cost, once the refinement has ended.
    pub fn step_at(&mut self, solver: &mut Solver, position: [usize; 3], temperature: f64, extra: &mut dyn Cost) {
        let layout = &self.editor.plan.layout;
        let cell = layout.place(self.editor.plan.problem().grid.site(position)).0;
        self.temperature = temperature;
        self.step(solver, cell, Some(extra));
    }

    fn cool(&mut self) {
        let stage = self.work() / self.budget.div_ceil(STAGES);
        if self.stage.replace(stage) == Some(stage) {
            return;
        }
        let progress = stage as f64 / (STAGES - 1) as f64;
        let [first, last] = TEMPERATURES;
        self.temperature = first * libm::pow(last / first, progress);
        for cost in &mut self.costs {
            cost.set_progress(progress);
        }
    }

    fn step(&mut self, solver: &mut Solver, cell: usize, mut extra: Option<&mut dyn Cost>) {
        // The solver's kernels index their tables unchecked, by values that it is given here.
        assert!(Arc::ptr_eq(solver.plan(), &self.editor.plan), "the solver is of another plan");
        self.editor.work += WORK_PER_PROPOSAL;
        let Some(patch) = self.moves.propose(&mut self.editor, cell, &mut self.random) else { return };
        if !self.editor.apply(patch, solver) {
            return;
        }
        let allowed = -self.temperature * libm::log(self.random.fraction());
        let changes = self.editor.changes();
        let extra_gain = extra.as_ref().map_or(0.0, |cost| cost.max_gain(changes));
        let (mut rise, mut applied) = (0.0, 0);
        while applied < self.costs.len() {
            let gain = self.costs[applied..].iter().map(|cost| cost.max_gain(changes)).sum::<f64>();
            if rise - gain - extra_gain > allowed {
                break;
            }
            rise += self.costs[applied].apply(changes, self.editor.map());
            applied += 1;
        }
        let is_open = applied == self.costs.len() && rise - extra_gain <= allowed;
        match &mut extra {
            Some(cost) if is_open => rise += cost.apply(changes, self.editor.map()),
            _ => extra = None,
        }
        if is_open && rise <= allowed && self.editor.confirm(solver) {
            self.editor.keep();
        } else {
            for cost in &mut self.costs[..applied] {
                cost.undo(self.editor.changes());
            }
            if let Some(cost) = extra {
                cost.undo(self.editor.changes());
            }
            self.editor.undo(solver);
        }
    }
}
