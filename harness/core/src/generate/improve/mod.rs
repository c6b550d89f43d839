//! `--improve`: annealing a refined map toward goals on its metrics, beside the costs that keep its look.

mod cost;
mod goals;
mod shortage;

use wavemill_engine::refine::{Refinement, Resemblance};
use wavemill_engine::{Grid, Map, Random, Solver, TileId};

use self::cost::GoalCost;
pub(super) use self::goals::Goals;
use self::shortage::Shortage;
use super::Generator;

/// The seed's random streams for the places of changes, and from the next on for each goal's target.
const IMPROVE_STREAM: u64 = 14 << 32;
const TARGET_STREAM: u64 = IMPROVE_STREAM + 1;
/// The temperature at the first step and at the last, in refinement's units of cost.
const TEMPERATURES: [f64; 2] = [2.0, 0.1];
/// The same with an open-ended goal. The map has to melt, or its first layout would bound how far it gets.
const OPEN_TEMPERATURES: [f64; 2] = [60.0, 4.0];
/// Melting blurs the look, so one step in this many is kept for the end, and cools as far as refinement does.
const STEPS_PER_RESTORING_STEP: u64 = 6;
/// A step measures the whole map. One over this many cells takes about as long as a decision of the search.
const CELLS_PER_DECISION: u64 = 32;

/// One thread's improvement of map after map.
pub(super) struct Improver {
    grid: Grid,
    tile_count: usize,
    steps: u64,
    is_open_ended: bool,
    /// If the rules come from no sample, the look to keep is that of each map as it was solved:
    /// this has a factor of 1 for each tile.
    own_look: Option<Vec<f64>>,
    void: Option<TileId>,
    /// Whether there is a look to restore once the goals are met.
    has_look: bool,
    cost: GoalCost,
    step: u64,
    random: Random,
}

impl Improver {
    /// `None` if the generator has no goals.
    pub fn new(generator: &Generator) -> Option<Self> {
        let goals = generator.goals()?;
        let settings = &generator.settings().refine;
        let has_own_look = settings.resemble && generator.model().learned.is_none();
        Some(Self {
            grid: *generator.grid(),
            tile_count: generator.tileset().tiles.len(),
            steps: goals.steps,
            is_open_ended: goals.is_open_ended,
            own_look: has_own_look.then(|| vec![1.0; generator.tileset().tiles.len()]),
            void: generator.constraints().void_tile(),
            has_look: settings.resemble,
            cost: GoalCost::new(generator, goals),
            step: 0,
            random: Random::new(0, IMPROVE_STREAM),
        })
    }

    /// Turns to a job, whose seed draws the targets and places the markers.
    /// `exempt` has the tiles of the sites that the search leaves out.
    pub fn start_job(&mut self, seed: u64, pins: &[(usize, TileId)], exempt: &[(usize, TileId)]) {
        self.random = Random::new(seed, IMPROVE_STREAM);
        self.cost.start_job(seed, pins, exempt);
    }

    /// Begins on a map of that job, in which `filled` cells hold the filler.
    pub fn begin(&mut self, map: &Map, filled: usize) {
        let mut look = Vec::new();
        if let Some(factors) = &self.own_look {
            let is_side_view = map.size[2] > 1;
            look = Resemblance::new(std::slice::from_ref(map), factors, is_side_view, self.grid, self.void).costs(map);
        }
        if self.has_look && self.is_open_ended {
            look.push(Box::new(Shortage::new(map, self.tile_count)));
        }
        self.cost.begin(map, filled, look);
        self.step = if self.cost.is_met() { self.steps } else { 0 };
    }

    /// Works for about as long as that many decisions take, and says whether the map is done.
    /// How it is cut into calls never changes the map.
    pub fn advance(&mut self, refinement: &mut Refinement, solver: &mut Solver, decisions: u64) -> bool {
        let steps = decisions.saturating_mul(CELLS_PER_DECISION).div_ceil(self.grid.sites() as u64);
        let pause = self.step.saturating_add(steps).min(self.steps);
        while self.step < pause {
            self.step += 1;
            let progress = self.step as f64 / self.steps as f64;
            let position = self.grid.position(self.random.below(self.grid.sites()));
            self.cost.weigh(progress);
            refinement.step_at(solver, position, self.temperature(), &mut self.cost);
            if !self.has_look && self.cost.is_met() {
                self.step = self.steps;
            }
        }
        self.step == self.steps
    }

    fn temperature(&self) -> f64 {
        let restoring_steps = self.steps / STEPS_PER_RESTORING_STEP;
        let hot_steps = self.steps - restoring_steps;
        let ([first, last], step, steps) = if !self.is_open_ended {
            (TEMPERATURES, self.step, self.steps)
        } else if self.step <= hot_steps {
            (OPEN_TEMPERATURES, self.step, hot_steps)
        } else {
            ([OPEN_TEMPERATURES[1], TEMPERATURES[1]], self.step - hot_steps, restoring_steps)
        };
        first * libm::pow(last / first, step as f64 / steps as f64)
    }
}
