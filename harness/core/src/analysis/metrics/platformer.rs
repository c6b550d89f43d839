//! The metrics of walks under gravity. Most stand in for the top-down metric of the same name.

use super::{Column, Formula, Inputs, Kind, Maker, Metric};
use crate::analysis::platformer::{Leg, Platforms};
use crate::base::{Error, Result};

/// Each metric's name, whether it is in the default set, and its maker.
pub const METRICS: &[(&str, bool, Maker)] = &[
    ("regions", true, |inputs, name| {
        let column = Column::new(name, Kind::Count, "sets of standing places that all lead to each other");
        metric(inputs, column, |platforms, _| platforms.region_sizes().len())
    }),
    ("largest_region", true, |inputs, name| {
        let column = Column::new(name, Kind::Count, "the most standing places that all lead to each other");
        metric(inputs, column, |platforms, _| platforms.region_sizes().iter().copied().max().unwrap_or(0))
    }),
    ("connected", true, |inputs, name| {
        let column = Column::new(name, Kind::Flag, "every standing place leads to every other");
        metric(inputs, column, |platforms, _| (platforms.region_sizes().len() == 1).into())
    }),
    ("west_east", true, |inputs, name| {
        let column = Column::new(name, Kind::Flag, "a way leads from the west edge to the east edge");
        metric(inputs, column, |platforms, _| platforms.arrival(platforms.west_to_east()).is_some().into())
    }),
    ("path_length", false, |inputs, name| {
        let column = Column::new(name, Kind::Count, "cells covered on the shortest way from start to goal");
        metric(inputs, column, |platforms, legs| platforms.way(legs).map_or(0, |way| way.steps as usize))
    }),
    ("jumps", false, |inputs, name| {
        let column = Column::new(name, Kind::Count, "jumps on the shortest way from start to goal");
        metric(inputs, column, |platforms, legs| platforms.way(legs).map_or(0, |way| way.jumps as usize))
    }),
    ("dead_ends", false, |inputs, name| {
        let column = Column::new(name, Kind::Count, "standing places in reach from which no way leads to the goal");
        metric(inputs, column, |platforms, legs| legs.iter().map(|&leg| platforms.sort_reach(leg).1.len()).sum())
    }),
];

/// A metric of the walks on a level, and of the legs from its start to its goal.
fn metric(
    inputs: &Inputs<'_>,
    column: Column,
    measure: fn(&mut Platforms, &[Leg]) -> usize,
) -> Result<Box<dyn Metric>> {
    if inputs.tileset.platformer.is_none() {
        let error = Error::input(format!("`{}` is a metric of platformers", column.name));
        return Err(error.help("add --move platformer"));
    }
    let path = inputs.path.to_vec();
    Ok(Formula::boxed(column, move |survey| {
        let level = survey.level;
        let Some(platforms) = survey.platforms() else { return 0.0 };
        let legs = match Platforms::marked_leg(level) {
            Some(leg) if path.is_empty() => vec![leg],
            _ => platforms.legs(&path, &level.map),
        };
        measure(platforms, &legs) as f64
    }))
}
