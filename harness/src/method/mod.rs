//! How a seed becomes a map. Every strategy runs on the one solver.

pub mod patch;
pub mod stages;
mod worker;
pub mod world;

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use wavemill_engine::{Grid, Outcome, Plan, Problem};

use crate::model::Model;
use crate::recipe::Fix;
use crate::{Recipe, Result, Source};

pub use worker::{Pin, Worker};

/// What a source defines: its tiles and rules, or its tiles and stages.
#[derive(Clone)]
pub struct Definition {
    pub model: Model,
    pub stages: Option<Arc<stages::Stages>>,
}

impl Definition {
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
    Whole(Arc<Plan>),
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
        source: &Source,
        model: &Model,
        stages: Option<Arc<stages::Stages>>,
        problem: Problem,
    ) -> Result<Self> {
        Ok(match (stages, source.recipe.structure.origin) {
            (Some(stages), _) => Self::Stages(stages::Staged::new(&stages, &problem)?),
            (_, Some(origin)) => Self::World(world::Window::new(model, &problem, origin)?),
            _ => Self::Whole(Plan::new(problem)?),
        })
    }
}

/// The source as its strategy takes it, unless it has options that the strategy cannot honour.
pub fn admit<'a>(source: &'a Source, model: &Model, has_stages: bool) -> Result<Cow<'a, Source>> {
    match (has_stages, source.recipe.structure.origin) {
        (true, _) => stages::refuse_options(&source.recipe).map(|()| Cow::Borrowed(source)),
        (_, Some(_)) => world::admit(source, model).map(Cow::Owned),
        _ => Ok(Cow::Borrowed(source)),
    }
}

/// The problem of filling `grid` under the rules alone. A world's window has no sides to limit.
pub fn problem(source: &Source, model: &Model, grid: Grid) -> Problem {
    match source.recipe.structure.origin {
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

/// The keys that a group of options sets, to anything but `false`.
fn keys_set(group: &impl Serialize) -> Vec<String> {
    use serde_json::Value;
    let is_set = |value: &Value| match value {
        Value::Null | Value::Bool(false) => false,
        Value::Array(items) => !items.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
        _ => true,
    };
    let options = serde_json::to_value(group).expect("a recipe is plain data");
    options.as_object().into_iter().flatten().filter(|(_, value)| is_set(value)).map(|(key, _)| key.clone()).collect()
}

fn wraps(recipe: &Recipe) -> bool {
    recipe.shape.periodic.is_some_and(|periodic| periodic.0.contains(&true))
}

/// The keys that ask for a post-pass.
fn post_pass_keys(recipe: &Recipe) -> impl Iterator<Item = String> {
    keys_set(&recipe.finishing).into_iter().filter(|key| key != "fix" || recipe.finishing.fix != Some(Fix::None))
}
