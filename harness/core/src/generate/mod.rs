//! How a seed becomes a map. Every strategy runs on the one solver.

mod generator;
mod improve;
pub mod jobs;
pub mod patch;
mod post_pass;
pub mod stages;
mod whole;
mod worker;
pub mod world;

use std::sync::Arc;

use wavemill_engine::{Grid, Outcome, Problem};

pub use self::generator::Generator;
pub use self::stages::Stages;
pub use self::worker::{Pin, Worker};
pub use self::world::World;
use crate::base::Result;
use crate::constraints::ConstraintSet;
use crate::model::Model;
use crate::recipe::Origin;
use crate::recipe::Settings;
use crate::recipe::Source;

/// What a source defines: its tiles and rules, or its tiles and stages.
#[derive(Clone)]
pub struct Definition {
    /// The tiles, with rules unless there are stages.
    pub model: Model,
    /// The layout and the kinds of room.
    pub stages: Option<Arc<stages::Stages>>,
}

impl Definition {
    /// Reads a source.
    pub fn read(source: &Source) -> Result<Self> {
        let structure = &source.recipe.structure;
        if structure.layout.is_some() || !structure.rooms.is_empty() {
            return stages::read(source);
        }
        Ok(Self { model: Model::build(source)?, stages: None })
    }
}

/// How a generator makes its maps. It is shared by all threads.
pub enum Strategy {
    /// One search over the whole map.
    Whole(Arc<whole::Whole>),
    /// A window on an endless world, solved block by block.
    World(world::Window),
    /// A layout, and then room after room.
    Stages(stages::Staged),
    /// The generator only describes stored maps, and every job gives up.
    None,
}

impl Strategy {
    /// The strategy that the recipe calls for.
    pub fn choose(
        settings: &Settings,
        model: &Model,
        constraints: &ConstraintSet,
        stages: Option<Arc<stages::Stages>>,
        problem: Problem,
    ) -> Result<Self> {
        Ok(match (stages, settings.origin) {
            (Some(stages), _) => Self::Stages(stages::Staged::new(&stages, &problem)?),
            (_, Some(origin)) => Self::World(world::Window::new(model, &problem, origin)?),
            _ => Self::Whole(Arc::new(whole::Whole::new(&settings.refine, model, constraints, problem)?)),
        })
    }
}

/// The problem of filling `grid` under the rules alone. A world's window has no sides to limit.
pub(crate) fn problem(origin: Option<Origin>, model: &Model, grid: Grid) -> Problem {
    match origin {
        Some(_) => Problem { grid, ..model.problem(grid.wrapping([true, true, false])) },
        None => model.problem(grid),
    }
}

/// Adds the effort that a part of a map took to that of the whole.
fn add_effort(whole: &mut Outcome, part: &Outcome) {
    whole.contradictions += part.contradictions;
    whole.decisions += part.decisions;
    whole.steps += part.steps;
    whole.tactic = whole.tactic.max(part.tactic);
}
