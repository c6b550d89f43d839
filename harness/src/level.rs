//! What a solved job gives.

use serde::{Deserialize, Serialize};
use wavemill_engine::Map;

/// A finished map and what was placed on it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Level {
    /// The job's seed.
    pub seed: u64,
    /// The tiles.
    pub map: Map,
    /// The start, the goal and other things placed on the map.
    pub markers: Vec<Marker>,
    /// How many cells hold the filler.
    pub filled: usize,
    /// The sites, in rising order, at which the post-pass could not keep to the rules.
    pub broken: Vec<u32>,
}

/// A named thing at a site.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    /// `start`, `goal`, or a name from the recipe.
    pub name: String,
    /// x, y and z.
    pub position: [usize; 3],
}
