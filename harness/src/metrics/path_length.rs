//! `path_length`: the steps from the start to the goal, or else across the largest region.

use super::{Column, Kind, Metric, Survey, walking};
use crate::walk::{self, GOAL, START};
use crate::{Generator, Result};

pub fn new(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    let about = match (generator.demands().paths().next(), generator.source().recipe.finishing.start_goal) {
        (Some(_), _) | (_, Some(true)) => "steps on the shortest walk from start to goal",
        _ => "steps across the largest region (approximate: may fall short where the region has loops)",
    };
    walking(generator, Column::new(name, Kind::Count, about), |survey| steps(survey).map_or(0.0, f64::from))
}

fn steps(survey: &mut Survey<'_>) -> Option<u32> {
    let (generator, level) = (survey.generator, survey.level);
    let marked = |name| {
        level.markers.iter().find(|marker| marker.name == name).map(|marker| generator.grid().site(marker.position))
    };
    match marked(START).zip(marked(GOAL)).map(Into::into).or_else(|| walk::path_ends(generator, level)) {
        Some([start, goal]) => survey.routes().distance(start, goal),
        None => survey.walk().across().map(|(_, steps)| steps),
    }
}
