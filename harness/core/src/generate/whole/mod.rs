//! A map that is solved whole: one search, within the sample's edges where they can be kept, and then refinement.

mod edges;
mod finisher;
mod platform_ends;
mod refiner;
mod runner;

use std::sync::Arc;

use wavemill_engine::{Plan, Problem};

use self::edges::EdgePlans;
pub(super) use self::finisher::Course;
use self::refiner::Refiner;
pub(super) use self::runner::Runner;
use crate::base::Result;
use crate::constraints::ConstraintSet;
use crate::model::Model;
use crate::recipe::{Edges, RefineSettings};

/// The strategy of a map that is solved whole.
pub struct Whole {
    /// The recipe's own problem, with free edges.
    pub(super) plan: Arc<Plan>,
    edges: EdgePlans,
    refiner: Option<Refiner>,
}

impl Whole {
    pub(super) fn new(
        settings: &RefineSettings,
        model: &Model,
        constraints: &ConstraintSet,
        problem: Problem,
    ) -> Result<Self> {
        let plan = Plan::new(problem)?;
        let edges = match &model.learned {
            Some(learned) if settings.edges == Edges::Sample => {
                EdgePlans::new(&plan, &Vec::from_iter(&learned.samples), model.tileset.platformer.is_some())
            }
            _ => EdgePlans::default(),
        };
        let refiner = Refiner::new(settings, model, constraints, plan.problem());
        Ok(Self { plan, edges, refiner })
    }
}
