//! How far a map is from its goals, as a cost for refinement.
//!
//! A map is measured as its job would hand it back, after the post-pass. Metrics come in any unit, so
//! each is counted in the size of the changes that it has shown so far.

use wavemill_engine::refine::{Change, Cost};
use wavemill_engine::{Map, TileId};

use super::goals::{Goal, Goals};
use crate::analysis::metrics::Measurer;
use crate::base::{Cancel, Result};
use crate::generate::Generator;
use crate::generate::post_pass::PostPass;
use crate::generate::whole::Course;
use crate::recipe::{Aim, Comparison};
use crate::tiles::Level;

/// What a usual change of a metric costs when its goal is open-ended. It trades against the look.
const OPEN_WEIGHT: f64 = 300.0;
/// The same at the first step and at the last for a goal that can be met, which in the end outweighs the look.
const BOUND_WEIGHTS: [f64; 2] = [2.0, 60.0];
/// The same beside an open-ended goal, which it must outweigh too.
const BOUND_WEIGHTS_BESIDE_OPEN: [f64; 2] = [300.0, 10_000.0];

pub struct GoalCost {
    generator: Generator,
    goals: Vec<Goal>,
    measurer: Measurer,
    post_pass: Option<PostPass>,
    /// The ways that a finishable level must keep.
    course: Option<Course>,
    never: Cancel,
    pins: Vec<(usize, TileId)>,
    exempt: Vec<(usize, TileId)>,
    filled: usize,
    level: Level,
    aims: Vec<Aim>,
    units: Vec<Unit>,
    bound_weights: [f64; 2],
    bound_weight: f64,
    look: Vec<Box<dyn Cost>>,
    /// The goals' metrics now and before the last change. Empty for a map that would give no level.
    values: Vec<f64>,
    earlier: Vec<f64>,
}

/// The geometric mean of a metric's changes, which a few huge ones do not sway.
#[derive(Clone, Copy, Default)]
struct Unit {
    log_sum: f64,
    changes: f64,
}

impl Unit {
    fn add(&mut self, change: f64) {
        self.log_sum += libm::log(change.abs());
        self.changes += 1.0;
    }

    fn size(self) -> f64 {
        libm::exp(self.log_sum / self.changes.max(1.0))
    }
}

impl GoalCost {
    pub fn new(generator: &Generator, goals: &Goals) -> Self {
        let course = Course::new(generator.tileset(), generator.constraints());
        Self {
            generator: generator.clone(),
            goals: goals.list.clone(),
            measurer: goals.metrics.measurer(),
            post_pass: generator.post_pass(),
            course: course.filter(|_| generator.settings().refine.finishable),
            never: Cancel::default(),
            pins: Vec::new(),
            exempt: Vec::new(),
            filled: 0,
            level: Level::default(),
            aims: Vec::new(),
            units: Vec::new(),
            bound_weights: if goals.is_open_ended { BOUND_WEIGHTS_BESIDE_OPEN } else { BOUND_WEIGHTS },
            bound_weight: 0.0,
            look: Vec::new(),
            values: Vec::new(),
            earlier: Vec::new(),
        }
    }

    pub fn start_job(&mut self, seed: u64, pins: &[(usize, TileId)], exempt: &[(usize, TileId)]) {
        self.level.seed = seed;
        self.pins = pins.to_vec();
        self.exempt = exempt.to_vec();
        self.aims = self.goals.iter().map(|goal| goal.aim(seed)).collect();
    }

    /// Begins on a map. `look` are costs to count beside the goals.
    pub fn begin(&mut self, map: &Map, filled: usize, look: Vec<Box<dyn Cost>>) {
        self.filled = filled;
        self.look = look;
        self.units = vec![Unit::default(); self.goals.len()];
        self.measure(map);
    }

    /// Sets the weights for this share of the steps.
    pub fn weigh(&mut self, progress: f64) {
        let [first, last] = self.bound_weights;
        self.bound_weight = first * libm::pow(last / first, progress);
    }

    /// Whether no map could be nearer to the goals.
    pub fn is_met(&self) -> bool {
        let is_met = |(aim, &value): (&Aim, &f64)| match *aim {
            Aim::Compared(comparison, bound) => comparison.holds(value, bound),
            _ => false,
        };
        !self.values.is_empty() && self.aims.iter().zip(&self.values).all(is_met)
    }

    fn measure(&mut self, map: &Map) {
        self.values.clear();
        self.level.map.clone_from(map);
        self.level.filled = self.filled;
        self.level.markers.clear();
        self.level.broken.clear();
        for &(site, tile) in &self.exempt {
            self.level.map.tiles[site] = tile;
            self.level.broken.push(site as u32);
        }
        let is_finishable = self.course.as_mut().is_none_or(|course| course.is_finishable(&self.level.map));
        if is_finishable && self.run_post_pass().is_ok() {
            self.values.extend_from_slice(self.measurer.measure(&self.level));
        }
    }

    fn run_post_pass(&mut self) -> Result<()> {
        let Some(post_pass) = &mut self.post_pass else { return Ok(()) };
        post_pass.connect(&mut self.level, &self.pins, &self.never)?;
        let path_ends = self.generator.path_ends(&self.level.map);
        post_pass.place_markers(&mut self.level, path_ends, &self.never)
    }

    fn cost(&self, goal: usize, value: f64) -> f64 {
        let unit = self.units[goal].size();
        match self.aims[goal] {
            Aim::Highest => -OPEN_WEIGHT * value / unit,
            Aim::Lowest => OPEN_WEIGHT * value / unit,
            Aim::Compared(comparison, bound) if comparison.holds(value, bound) => 0.0,
            Aim::Compared(Comparison::Equal, target) => self.bound_weight * (value - target).abs() / unit,
            // A value on a strict bound is no distance from it, and still fails.
            Aim::Compared(_, bound) => self.bound_weight * (1.0 + (value - bound).abs() / unit),
            Aim::Range(..) => unreachable!("the job has drawn its target"),
        }
    }
}

impl Cost for GoalCost {
    fn apply(&mut self, changes: &[Change], map: &Map) -> f64 {
        let mut rise = self.look.iter_mut().map(|cost| cost.apply(changes, map)).sum();
        std::mem::swap(&mut self.values, &mut self.earlier);
        self.measure(map);
        match (self.earlier.is_empty(), self.values.is_empty()) {
            (false, true) => return f64::INFINITY,
            (true, false) => return f64::NEG_INFINITY,
            _ => {}
        }
        for (goal, (&before, &after)) in self.earlier.iter().zip(&self.values).enumerate() {
            if after != before {
                self.units[goal].add(after - before);
                rise += self.cost(goal, after) - self.cost(goal, before);
            }
        }
        rise
    }

    fn undo(&mut self, changes: &[Change]) {
        for cost in &mut self.look {
            cost.undo(changes);
        }
        std::mem::swap(&mut self.values, &mut self.earlier);
    }

    fn max_gain(&self, _: &[Change]) -> f64 {
        let is_bounded = self.aims.iter().all(|aim| matches!(aim, Aim::Compared(..)));
        if !is_bounded || !self.look.is_empty() || self.values.is_empty() {
            return f64::INFINITY;
        }
        self.values.iter().enumerate().map(|(goal, &value)| self.cost(goal, value)).sum()
    }
}
