//! What `forbid` and negative samples ask of a level that is kept. They are a newer word than the level is.

use wavemill_engine::{Direction, Grid, Status, TileId};

use super::edits::{self, Exclusion};
use super::trial::Trial;
use crate::base::Result;
use crate::model::rule_check::RuleCheck;
use crate::model::{Figure, Model, StatedRules};

/// The most rings of cells round what is forbidden that are solved again with it.
const MAX_RINGS: usize = 6;

type Forbids<'a> = Box<dyn Fn(TileId, Direction, TileId) -> bool + 'a>;

/// The pairs and figures that no map may hold.
pub struct Forbidden<'a> {
    model: &'a Model,
    grid: Grid,
    forbids: Forbids<'a>,
    figures: &'a [Figure],
}

impl<'a> Forbidden<'a> {
    /// `None` if the rules have no exceptions.
    pub fn new(model: &'a Model, grid: Grid) -> Result<Option<Self>> {
        let StatedRules::Excepted { exceptions, .. } = &model.stated else { return Ok(None) };
        Ok(Some(Self { model, grid, forbids: Box::new(model.forbids(exceptions)?), figures: &exceptions.figures }))
    }

    /// Frees the cells that hold something forbidden, and the fewest rings round them with which a map is found.
    /// Returns whether there were any.
    pub fn free(&self, tiles: &mut [Option<TileId>], rule_check: &RuleCheck, trial: &Trial<'_>) -> bool {
        let mut is_freed = self.offenders(tiles);
        if !is_freed.contains(&true) {
            return false;
        }
        let offenders = is_freed.clone();
        let kept = |is_freed: &[bool]| -> Vec<Option<TileId>> {
            tiles.iter().zip(is_freed).map(|(&tile, &is_freed)| if is_freed { None } else { tile }).collect()
        };
        for _ in 0..=MAX_RINGS {
            let rest = kept(&is_freed);
            let is_broken = edits::broken_sites(&self.model.rules, rule_check, &self.grid, &rest);
            if trial.run(&rest, &is_broken).status == Status::Solved {
                tiles.copy_from_slice(&rest);
                return true;
            }
            let grown = |site| self.grid.around(site, 1).any(|near| is_freed[near]);
            is_freed = (0..tiles.len()).map(grown).collect();
        }
        // The jobs will say where they fail.
        let least = kept(&offenders);
        tiles.copy_from_slice(&least);
        true
    }

    /// For each site, whether it is part of a forbidden pair or figure.
    fn offenders(&self, tiles: &[Option<TileId>]) -> Vec<bool> {
        let mut offends = vec![false; tiles.len()];
        for (site, &tile) in tiles.iter().enumerate() {
            let Some(tile) = tile else { continue };
            for &way in self.grid.directions() {
                let next = self.grid.neighbour(site, way).and_then(|next| tiles[next]);
                offends[site] |= next.is_some_and(|next| (self.forbids)(tile, way, next));
            }
            let holds = |(site, named): &(usize, Vec<TileId>)| tiles[*site].is_some_and(|tile| named.contains(&tile));
            offends[site] |= self.figures_through(site, tile).any(|figure| figure.iter().all(holds));
        }
        offends
    }

    /// Each way to lay a figure so that it has this tile at this site.
    fn figures_through(&self, site: usize, tile: TileId) -> impl Iterator<Item = Exclusion> {
        let lay = move |figure: &Figure, own: [usize; 3]| {
            let place = |(offset, tiles): &([usize; 3], Vec<TileId>)| {
                let shift = [0, 1, 2].map(|axis| offset[axis] as isize - own[axis] as isize);
                Some((self.grid.shifted(self.grid.position(site), shift)?, tiles.clone()))
            };
            figure.cells.iter().map(place).collect::<Option<Exclusion>>()
        };
        self.figures.iter().flat_map(move |figure| {
            let matching = figure.cells.iter().filter(move |(_, tiles)| tiles.contains(&tile));
            matching.filter_map(move |(own, _)| lay(figure, *own))
        })
    }

    /// What may not stand round this tile at this site.
    pub fn round(&self, site: usize, tile: TileId) -> Vec<Exclusion> {
        let pairs = edits::beside(self.model, &self.grid, site, tile, |way, next| (self.forbids)(tile, way, next));
        pairs.into_iter().chain(self.figures_through(site, tile)).collect()
    }
}
