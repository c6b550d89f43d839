//! What a generator's maps are refined toward.

use std::sync::Arc;

use wavemill_engine::refine::{Examples, Refinement, Resemblance, Stretched};
use wavemill_engine::{Map, Picker, Problem, Random, Rules, Solver, TileId};

use super::finisher::{Course, Finisher};
use super::steering::{Steering, Unchanged};
use crate::constraints::{ConstraintKind, ConstraintSet};
use crate::model::{Learned, Model, weight_factor};
use crate::recipe::RefineSettings;
use crate::tiles::mix;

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
    pub steering: Steering,
    /// How often each value is proposed.
    weights: Vec<f64>,
    /// The level that jobs start from.
    base: Option<Unchanged>,
    /// Whether the layout and the mix are the sample's to give: no guide, share or level has a say.
    is_free: bool,
    /// Whether shares are reached under rules alone, so that each map is its own sample.
    keeps_own_look: bool,
    void: Option<TileId>,
    tile_count: usize,
    cells: usize,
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
        let aims = &constraints.aims;
        let is_steered = !aims.shares.is_empty() || aims.guide.is_some();
        if !settings.resemble && !settings.finishable && settings.goals.is_empty() && !is_steered && aims.base.is_none()
        {
            return None;
        }
        let resembles = settings.resemble && model.learned.is_some();
        let steering = Steering::new(aims, constraints, model, problem.grid.sites(), resembles);
        let tile_weights = model.tile_weights();
        let steered = steering.factors(&tile_weights);
        let rules = &problem.rules;
        let weight = |value| rules.weights()[value] * weight_factor(rules.tiles_of(value), &steered);
        let commonest =
            (0..tile_weights.len()).max_by(|&a, &b| tile_weights[a].total_cmp(&tile_weights[b])).unwrap_or(0);
        let mut refiner = Self {
            examples: Arc::default(),
            resemblance: None,
            course,
            steering,
            weights: (0..rules.values()).map(weight).collect(),
            base: aims
                .base
                .as_ref()
                .map(|base| Unchanged { level: Arc::new(base.map.clone()), commonest: commonest as TileId }),
            is_free: !is_steered && aims.base.is_none(),
            keeps_own_look: !resembles && !aims.shares.is_empty() && aims.guide.is_none(),
            void: constraints.void_tile(),
            tile_count: model.tileset.tiles.len(),
            cells: constraints.cells(&problem.grid),
        };
        let Some(learned) = &model.learned else { return Some(refiner) };
        let (samples, weights): (Vec<Map>, Vec<f64>) = learned.images(learned.windows.symmetry).unzip();
        refiner.examples = Arc::new(Examples::weighted(&problem.rules, samples.iter().zip(weights.iter().copied())));
        if settings.resemble {
            let mut factors = tile_factors(learned, refiner.tile_count, constraints, problem);
            let amounts =
                mix::shares(learned.samples.iter().zip(learned.weights.iter().copied()), refiner.tile_count, None);
            let amounts: Vec<f64> = amounts.iter().zip(&factors).map(|(share, factor)| share * factor).collect();
            for (factor, steered) in factors.iter_mut().zip(refiner.steering.factors(&amounts)) {
                *factor *= steered;
            }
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
            match &self.base {
                Some(base) => costs.push(Box::new(base.clone())),
                None => costs.extend(resemblance.novelty_costs(map, start == Start::Stretched || !self.is_free)),
            }
        }
        if self.keeps_own_look {
            let factors = self.steering.factors(&mix::shares([(map, 1.0)], self.tile_count, self.void));
            let factors: Vec<f64> =
                (0..).zip(factors).map(|(tile, factor)| if Some(tile) == self.void { 0.0 } else { factor }).collect();
            costs.extend(
                Resemblance::new(std::slice::from_ref(map), &factors, false, problem.grid, self.void).costs(map),
            );
        }
        let budget =
            if costs.is_empty() && !self.steering.has_aims() { 0 } else { WORK_PER_SITE * problem.grid.sites() as u64 };
        costs.extend(self.steering.costs(map, self.cells));
        let random = Random::new(seed, REFINE_STREAM);
        Refinement::new(solver, &self.weights, self.examples.clone(), costs, budget, random)
    }

    /// Whether a map of this size can begin as the stretched sample.
    pub fn can_stretch(&self) -> bool {
        self.has_base() || self.is_free && self.resemblance.as_ref().is_some_and(Resemblance::can_share_layout)
    }

    /// Whether jobs start from a level. That level is then what is stretched, which always has a map.
    pub fn has_base(&self) -> bool {
        self.base.is_some()
    }

    /// The picker of [`Start::Stretched`].
    pub fn stretched_picker(&self, rules: &Rules, seed: u64) -> Box<dyn Picker> {
        let examples = match &self.base {
            Some(base) => Arc::new(Examples::new(rules, [&*base.level])),
            None => self.examples.clone(),
        };
        Box::new(Stretched::new(examples, rules, Random::new(seed, STRETCH_STREAM)))
    }

    /// How far a map's mix of tiles is from its sample's, from 0 to 1. It is 0 where that is not the aim.
    pub fn tile_distance(&self, map: &Map) -> f64 {
        self.resemblance.as_ref().filter(|_| self.is_free).map_or(0.0, |resemblance| resemblance.tile_distance(map))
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
