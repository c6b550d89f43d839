//! What a map should come near, without having to: shares of tiles, a guide, and a level to start from.

mod base_level;
mod distances;
mod guide;
mod heights;
mod level_json;

use wavemill_engine::{Grid, TileId};

use self::base_level::Drawn;
pub use self::base_level::{BaseLevel, Kept};
pub(crate) use self::distances::mean_distances;
pub use self::guide::Guide;
use super::{ConstraintSet, select};
use crate::base::{Error, Result};
use crate::model::Model;
use crate::recipe::Source;

/// Three times 33% is the whole.
const ROUNDING: f64 = 0.015;

/// A recipe's aims, in terms of sites and tile numbers.
#[derive(Debug, Clone, Default)]
pub struct Aims {
    /// The shares that some tiles should have.
    pub shares: Vec<ShareAim>,
    /// Which tiles should lie where.
    pub guide: Option<Guide>,
    /// The level of which a part is kept.
    pub base: Option<BaseLevel>,
}

/// Some tiles, and the share of the map's cells that they should have together.
#[derive(Debug, Clone)]
pub struct ShareAim {
    /// In rising order.
    pub tiles: Vec<TileId>,
    /// From 0 to 1.
    pub share: f64,
}

impl Aims {
    /// Reads the level to start from, which may add tiles and set the grid's size. It goes before the constraints.
    pub(super) fn read_level(source: &Source, model: &mut Model, grid: &mut Grid) -> Result<Option<Drawn>> {
        base_level::read(source, &mut model.tileset, grid).map_err(|error| error.at_key(&["from"]))
    }

    pub(super) fn new(
        source: &Source,
        level: Option<Drawn>,
        model: &Model,
        grid: &Grid,
        constraints: &ConstraintSet,
    ) -> Result<Self> {
        let base = level.map(|drawn| BaseLevel::new(&drawn, &source.recipe.refining, model, *grid, constraints));
        let guide = Guide::read(source, model, grid, constraints).map_err(|error| error.at_key(&["guide"]))?;
        let shares = shares(source, model).map_err(|error| error.at_key(&["share"]))?;
        Ok(Self { shares, guide, base: base.transpose()? })
    }
}

fn shares(source: &Source, model: &Model) -> Result<Vec<ShareAim>> {
    let mut shares = Vec::new();
    for asked in &source.recipe.refining.share {
        shares.push(ShareAim { tiles: select(&model.tileset, &asked.tiles)?, share: asked.share });
    }
    // Groups may overlap, so only those that share no tile are added up.
    let (mut counted, mut total) = (Vec::new(), 0.0);
    for aim in &shares {
        if !aim.tiles.iter().any(|tile| counted.contains(tile)) {
            counted.extend_from_slice(&aim.tiles);
            total += aim.share;
        }
    }
    let covers_all = model.tileset.iter().all(|(id, _)| counted.contains(&id));
    if total > 1.0 + ROUNDING || covers_all && total < 1.0 - ROUNDING {
        let error = Error::input(format!("the shares add up to {:.0}%", 100.0 * total));
        return Err(error.help("make them add up to 100%, or to less and leave a tile out"));
    }
    Ok(shares)
}
