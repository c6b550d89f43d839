//! `tile_distance`: how far a map's mix of tiles is from its sample's.

use super::{Column, Formula, Inputs, Kind, Metric, fingerprint};
use crate::base::Result;
use crate::tiles::mix;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let learned = fingerprint::sample(inputs, name)?;
    let (tile_count, void) = (inputs.tileset.tiles.len(), inputs.void);
    let sample = mix::shares(learned.samples.iter().zip(learned.weights.iter().copied()), tile_count, None);
    let column = Column::new(name, Kind::Real, "half the sum of the differences from the sample's tile shares");
    Ok(Formula::boxed(column, move |survey| {
        mix::distance(&mix::shares([(&survey.level.map, 1.0)], tile_count, void), &sample)
    }))
}
