//! A map that is solved whole: one search, within the sample's edges where they can be kept, and then refinement.

mod edges;
mod finisher;
mod platform_ends;
mod refiner;
mod runner;
mod steering;

use std::sync::Arc;

use wavemill_engine::{Plan, Problem};

use self::edges::EdgePlans;
pub(super) use self::finisher::Course;
use self::refiner::Refiner;
pub(super) use self::runner::Runner;
pub(super) use self::runner::replay::Stopped;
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
        mut problem: Problem,
    ) -> Result<Self> {
        let refiner = Refiner::new(settings, model, constraints, &problem);
        if let Some((refiner, guide)) = refiner.as_ref().zip(constraints.aims.guide.as_ref()) {
            // Of two zones the later counts, so the user's own stay on top.
            problem.zones.splice(..0, refiner.steering.guide_zones(guide, &problem.rules));
        }
        let plan = Plan::new(problem)?;
        let mut edges = match &model.learned {
            Some(learned) if settings.edges == Edges::Sample => {
                EdgePlans::new(&plan, &Vec::from_iter(&learned.samples), model.tileset.platformer.is_some())
            }
            _ => EdgePlans::default(),
        };
        if let Some((refiner, guide)) = refiner.as_ref().zip(constraints.aims.guide.as_ref()) {
            edges.prefer(refiner.steering.guide_limits(guide, &plan.problem().grid));
        }
        Ok(Self { plan, edges, refiner })
    }
}
