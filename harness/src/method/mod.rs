//! How a seed becomes a map. Every method runs on the one solver.

pub mod patch;
pub mod stages;
pub mod world;

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use wavemill_engine::{Grid, Outcome, Plan, Problem, Solver, Status};

use crate::model::Model;
use crate::recipe::Fix;
use crate::{Cancel, Level, Recipe, Result, Source};
use patch::DECISIONS_PER_LOOK;

/// A way to make maps, shared by all threads.
pub trait Method: Any + Send + Sync {
    /// A maker for one thread.
    fn maker(&self) -> Box<dyn Maker>;

    /// The plan, if one plan solves the whole map.
    fn plan(&self) -> Option<&Arc<Plan>> {
        None
    }
}

/// Makes map after map on one thread.
pub trait Maker: Send {
    /// Runs a job, and if it is solved puts its map in `level`. `None` if it was cancelled.
    fn make(&mut self, seed: u64, level: &mut Level, cancel: &Cancel) -> Option<Outcome>;
}

/// The source as its method takes it, unless it has options that the method cannot honour.
pub fn admit<'a>(source: &'a Source, model: &Model) -> Result<Cow<'a, Source>> {
    match (model.stages(), source.recipe.structure.origin) {
        (Some(_), _) => stages::refuse_options(&source.recipe).map(|()| Cow::Borrowed(source)),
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

/// The method that the recipe calls for.
pub fn choose(source: &Source, model: &Model, problem: Problem) -> Result<Box<dyn Method>> {
    Ok(match (model.stages(), source.recipe.structure.origin) {
        (Some(stages), _) => Box::new(stages::Staged::new(stages, &problem)?),
        (_, Some(origin)) => Box::new(world::Window::new(model, &problem, origin)?),
        _ => Box::new(Plan::new(problem)?),
    })
}

impl Method for Arc<Plan> {
    fn maker(&self) -> Box<dyn Maker> {
        Box::new(Solver::new(self.clone()))
    }

    fn plan(&self) -> Option<&Arc<Plan>> {
        Some(self)
    }
}

impl Maker for Solver {
    fn make(&mut self, seed: u64, level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        self.start(seed);
        let outcome = run(self, cancel)?;
        if outcome.status == Status::Solved {
            self.swap_map(&mut level.map);
        }
        Some(outcome)
    }
}

/// Runs a job that has been started to its end, unless it is cancelled.
pub fn run(solver: &mut Solver, cancel: &Cancel) -> Option<Outcome> {
    while !cancel.is_set() {
        if let Some(outcome) = solver.advance(DECISIONS_PER_LOOK) {
            return Some(outcome);
        }
    }
    None
}

/// Adds the effort that a part of a map took to that of the whole.
fn add_effort(whole: &mut Outcome, part: &Outcome) {
    whole.contradictions += part.contradictions;
    whole.decisions += part.decisions;
    whole.steps += part.steps;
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
