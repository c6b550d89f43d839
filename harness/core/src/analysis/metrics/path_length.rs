//! `path_length`: the steps from the start to the goal, or else across the largest region.

use super::{Column, Formula, Inputs, Kind, Metric, Survey};
use crate::analysis::walk::{self, GOAL, START};
use crate::base::Result;
use crate::constraints::End;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    walk::require_walkable(inputs.tileset, name)?;
    let about = if inputs.has_start_and_goal || !inputs.path.is_empty() {
        "steps on the shortest walk from start to goal"
    } else {
        "steps between the two cells of the largest region that are farthest apart"
    };
    let path = inputs.path.to_vec();
    let column = Column::new(name, Kind::Count, about);
    Ok(Formula::boxed(column, move |survey| steps(survey, &path).map_or(0.0, f64::from)))
}

fn steps(survey: &mut Survey<'_>, path: &[End]) -> Option<u32> {
    let level = survey.level;
    let marked = |name| {
        let marker = level.markers.iter().find(|marker| marker.name == name)?;
        Some(survey.generator.grid().site(marker.position))
    };
    let ends = match (marked(START), marked(GOAL)) {
        (Some(start), Some(goal)) => Some([start, goal]),
        _ => walk::path_ends(path, survey.generator.tileset(), &level.map),
    };
    match ends {
        Some([start, goal]) => survey.routes().distance(start, goal),
        None => survey.walk().diameter(),
    }
}
