//! A recipe's constraints, resolved against the tiles and the grid.

use wavemill_engine::{Grid, Problem};

use crate::model::Model;
use crate::{Result, Source};

/// A recipe's constraints, in terms of sites and tile numbers.
#[derive(Debug, Clone, Default)]
pub struct Demands {}

impl Demands {
    /// Resolves the constraints. A filler or a mask may add a tile to the model.
    pub(crate) fn new(_source: &Source, _model: &mut Model, _grid: &Grid) -> Result<Self> {
        Ok(Self {})
    }

    /// Adds the constraints to a problem.
    pub(crate) fn apply(&self, _model: &Model, _problem: &mut Problem) {}
}
