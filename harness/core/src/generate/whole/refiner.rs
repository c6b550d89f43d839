//! What a generator's maps are refined toward.

use std::sync::Arc;

use wavemill_engine::refine::{Examples, Refinement, Resemblance, Stretched};
use wavemill_engine::{Map, Picker, Problem, Random, Rules, Solver};

use super::finisher::{Course, Finisher};
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::model::{Learned, Model};
use crate::recipe::RefineSettings;

/// The seed's random streams for refinement, which the solver and the post-pass never reach.
const REFINE_STREAM: u64 = 2 << 32;
const STRETCH_STREAM: u64 = REFINE_STREAM + 1;
const FINISH_STREAM: u64 = REFINE_STREAM + 64;
/// The work that a site gets. Twice as much gains little.
const WORK_PER_SITE: u64 = 450;
/// A sample this many times as wide as it is high is seen from the side.
const SIDE_VIEW_RATIO: usize = 4;

/// How the search that refinement begins from picks its tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// By weight, which gives a new layout.
    Free,
    /// As the sample has them, stretched to the map. For rules so rigid that no other layout holds the sample's things.
    Stretched,
}

/// The shared part of a generator's refinement.
pub struct Refiner {
    examples: Arc<Examples>,
    resemblance: Option<Resemblance>,
    course: Option<Course>,
}

impl Refiner {
    /// `None` if the recipe asks for no refinement.
    pub fn new(
        settings: &RefineSettings,
        model: &Model,
        constraints: &ConstraintSet,
        problem: &Problem,
    ) -> Option<Self> {
        let course = if settings.finishable { Course::new(&model.tileset, constraints) } else { None };
        let mut refiner = Self { examples: Arc::default(), resemblance: None, course };
        if !settings.resemble && !settings.finishable && settings.goals.is_empty() {
            return None;
        }
        let Some(learned) = &model.learned else { return Some(refiner) };
        let (samples, weights): (Vec<Map>, Vec<f64>) = learned.images(learned.windows.symmetry).unzip();
        refiner.examples = Arc::new(Examples::weighted(&problem.rules, samples.iter().zip(weights.iter().copied())));
        if settings.resemble {
            let factors = tile_factors(learned, model.tileset.tiles.len(), constraints, problem);
            let is_side_view = model.tileset.platformer.is_some() || is_side_view(learned);
            let void = constraints.void_tile();
            refiner.resemblance =
                Some(Resemblance::weighted(&samples, &weights, &factors, is_side_view, problem.grid, void));
        }
        Some(refiner)
    }

    /// What makes a refined map finishable, if that is asked.
    pub fn finisher(&self, seed: u64) -> Option<Finisher> {
        Some(Finisher::new(self.course.clone()?, Random::new(seed, FINISH_STREAM)))
    }

    /// Begins to refine the map that `solver` has just solved.
    pub fn begin(&self, solver: &Solver, seed: u64, start: Start) -> Refinement {
        let (problem, map) = (solver.plan().problem(), solver.map());
        let mut costs = Vec::new();
        if let Some(resemblance) = &self.resemblance {
            costs.extend(resemblance.costs(map));
            costs.extend(resemblance.novelty_costs(map, start == Start::Stretched));
        }
        let budget = if costs.is_empty() { 0 } else { WORK_PER_SITE * problem.grid.sites() as u64 };
        let random = Random::new(seed, REFINE_STREAM);
        Refinement::new(solver, problem.rules.weights(), self.examples.clone(), costs, budget, random)
    }

    /// Whether a map of this size can begin as the stretched sample.
    pub fn can_stretch(&self) -> bool {
        self.resemblance.as_ref().is_some_and(Resemblance::can_share_layout)
    }

    /// The picker of [`Start::Stretched`].
    pub fn stretched_picker(&self, rules: &Rules, seed: u64) -> Box<dyn Picker> {
        Box::new(Stretched::new(self.examples.clone(), rules, Random::new(seed, STRETCH_STREAM)))
    }

    /// How far a map's mix of tiles is from the one aimed at, from 0 to 1.
    pub fn tile_distance(&self, map: &Map) -> f64 {
        self.resemblance.as_ref().map_or(0.0, |resemblance| resemblance.tile_distance(map))
    }
}

fn is_side_view(learned: &Learned) -> bool {
    let [width, height, depth] = learned.samples[0].size;
    learned.ground.is_some() || depth > 1 || height > 1 && width >= SIDE_VIEW_RATIO * height
}

/// What the recipe's weights, and the weights and bans that cover the whole map, do to each tile's share.
fn tile_factors(learned: &Learned, tiles: usize, constraints: &ConstraintSet, problem: &Problem) -> Vec<f64> {
    let mut factors = learned.factors.clone();
    factors.resize(tiles, 0.0);
    let cells = constraints.cells(&problem.grid);
    for constraint in &constraints.list {
        match &constraint.kind {
            ConstraintKind::Weight { sites, tiles, factor } if sites.len() == cells => {
                for &tile in tiles {
                    factors[usize::from(tile)] *= factor;
                }
            }
            ConstraintKind::Allow { sites, tiles } if sites.len() == cells => {
                for (tile, factor) in (0..).zip(&mut factors) {
                    if tiles.binary_search(&tile).is_err() {
                        *factor = 0.0;
                    }
                }
            }
            _ => {}
        }
    }
    factors
}
